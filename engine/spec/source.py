"""A spec as it was given: plain values, and where each stands in the text."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from tagcorpus.engine.ir import Diagnostic, Fix, KeyPath, Severity, Span
from tagcorpus.engine.ir import value_at as value_at
from tagcorpus.engine.regexes import lazy_regex

MAX_EXCERPT = 10_000
"""Every diagnostic holds its line, and a generated spec may be a single line of megabytes."""

_ESCAPE_LENGTHS = {"x": 4, "u": 6, "U": 10}
_ESCAPED_SPACES = "nrtvfNLP_ \t"
_PROPERTIES = lazy_regex(r"(?:[&!]\S*\s+)*")


class Spot:
    """The characters of one value, with the spots of the values inside it."""

    __slots__ = ("end", "filled", "key", "kids", "spelling", "start")

    def __init__(self, start: int, end: int, spelling: str | None = None) -> None:
        self.start = start
        self.end = end
        self.spelling = spelling
        """The text of a scalar that has no quotes."""
        self.filled = False
        """A template's data went into it, so its value is not what is written."""
        self.key: Spot | None = None
        self.kids: Any = None
        """A list or a dict of spots, as the value is."""

    def items(self) -> "Iterator[tuple[str | int, Spot]]":
        return iter(self.kids.items()) if isinstance(self.kids, dict) else enumerate(self.kids or ())


class SpecSource:
    def __init__(self, file: str, text: str = "", value: Any = None) -> None:
        self.file, self.text, self.value = file, text, value
        self.root: Spot | None = None
        """None for a spec that was given as a dict."""
        self.repeated_keys: list[Diagnostic] = []
        self.is_template = False
        self.guessed_values: set[KeyPath] = set()
        """In a template that lacks its data, the texts that stand in for some."""
        self.guessed_sizes: set[KeyPath] = set()
        """Likewise the lists whose length, and the assertions whose numbers, are made up."""

    def spot(self, path: KeyPath) -> Spot | None:
        spot = self.root
        try:
            for step in path:
                spot = spot and spot.kids[step]
        except (LookupError, TypeError):
            return None
        return spot

    def spelling(self, path: KeyPath) -> str | None:
        spot = self.spot(path)
        return None if spot is None else spot.spelling

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_span(self, index: int) -> tuple[int, int]:
        """Where the line that holds a character starts and ends."""
        starts = self._line_starts
        line = bisect_right(starts, index)
        return starts[line - 1], starts[line] - 1 if line < len(starts) else len(self.text)

    def span_between(self, start: int, end: int) -> Span:
        first, last = self.line_span(start)
        line = bisect_right(self._line_starts, start)
        return Span(self.file, line, start - first + 1, max(min(end, last) - start, 1))

    def whole_line(self, line: int) -> Span:
        start, end = self.line_span(self._line_starts[min(line, len(self._line_starts)) - 1])
        return self.span_between(end - len(self.text[start:end].lstrip(" -")), end)

    def span(self, path: KeyPath, *, on_key: bool = False) -> Span | None:
        """Where a value stands, or failing that the nearest one around it."""
        spot = self.spot(path)
        if spot is None:
            return self.span(path[:-1]) if path else None
        if spot.key is not None:
            below_key = spot.kids is not None and spot.start > self.line_span(spot.key.start)[1]
            if on_key or below_key or spot.start == spot.end:
                spot = spot.key
        return self.span_between(spot.start, spot.end)

    def span_inside(self, path: KeyPath, value: str, span: tuple[int, int]) -> Span | None:
        """Where some characters of a string stand, through its quotes, escapes and folded lines."""
        spot = self.spot(path)
        if spot is None:
            return self.span(path)
        if spot.filled:
            part, whole = value[slice(*span)], self.text[spot.start : spot.end]
            if not part or whole.count(part) != 1:
                return self.span(path)
            return self.span_between(
                spot.start + whole.index(part), spot.start + whole.index(part) + len(part)
            )
        # Folding changes only whitespace, so the other characters pair up one to one.
        written = list(_visible_characters(self.text, spot))
        first, last = (sum(not character.isspace() for character in value[:edge]) for edge in span)
        if not written:
            return self.span(path)
        if first >= len(written):
            return self.span_between(written[-1][1], written[-1][1])
        return self.span_between(written[first][0], written[min(max(last - 1, first), len(written) - 1)][1])

    def diagnostic(
        self,
        place: Span | KeyPath | None,
        code: str,
        message: str,
        hint: str | None = None,
        severity: Severity = "error",
        fix: Fix | None = None,
    ) -> Diagnostic:
        if not isinstance(place, Span):
            if self.root is None and place:
                message = f"{path_name(place)}: {message}"
            place = self.span(place or ()) or Span(self.file)
        start, end = self.line_span(self._line_starts[min(place.line, len(self._line_starts)) - 1])
        excerpt = self.text[start : min(end, start + MAX_EXCERPT)]
        at = start + place.column - 1
        if fix and self.text.startswith((f'"{fix.old}"', f"'{fix.old}'"), at):
            fix = Fix(self.text[at] + fix.old, self.text[at] + fix.new)
        if fix and not self.text.startswith(fix.old, at):
            fix = None  # The word is not written as it is read: it has an escape, or came from data.
        return Diagnostic(place, severity, code, message, hint, excerpt, fix)

    def spots(self, *, through_aliases: bool = True) -> Iterator[tuple[KeyPath, Spot]]:
        """Every value in the order of the file."""
        entered: set[int] = set()
        stack: list[tuple[KeyPath, Spot]] = [((), self.root)] if self.root else []
        while stack:
            path, spot = stack.pop()
            yield path, spot
            if spot.kids and (through_aliases or id(spot.kids) not in entered):
                entered.add(id(spot.kids))
                stack.extend(reversed([((*path, step), kid) for step, kid in spot.items()]))


class Spans(Mapping[KeyPath, Span]):
    """Worked out on demand: a strict spec has tens of thousands, and scoring asks for a few."""

    def __init__(self, source: SpecSource) -> None:
        self._source = source

    def __getitem__(self, path: KeyPath) -> Span:
        place = self._source.span(path) if self._source.spot(path) else None
        if place is None:
            raise KeyError(path)
        return place

    def __iter__(self) -> Iterator[KeyPath]:
        return (path for path, _ in self._source.spots())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return self._source.root is not None


def path_name(path: KeyPath) -> str:
    """Such as `tables[0].min_rows`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def _visible_characters(text: str, spot: Spot) -> Iterator[tuple[int, int]]:
    """The start and end in the file of each character of a scalar that is not whitespace."""
    properties = _PROPERTIES.match(text, spot.start, spot.end)
    index, end = properties.end() if properties else spot.start, spot.end
    style = text[index : index + 1] if spot.spelling is None else ""
    if style in ("'", '"'):
        index, end = index + 1, end - 1
    elif style in ("|", ">"):
        index = text.find("\n", index, end) + 1 or end
    while index < end:
        character, length = text[index], 1
        if style == '"' and character == "\\":
            letter = text[index + 1]
            length = _ESCAPE_LENGTHS.get(letter, 2)
            if length > 2:
                character = chr(int(text[index + 2 : index + length], 16))
            elif letter in _ESCAPED_SPACES or letter == "\n":
                character = " "
        elif style == "'" and character == "'":
            length = 2
        if not character.isspace():
            yield index, index + length
        index += length
