"""Where the values of a YAML text stand, down to their dashes, colons and commas."""

import re
from collections.abc import Iterator
from typing import Any

from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.source import SpecSource, Spot

_BLANK = re.compile(r"(?:\s|#[^\n]*)*")
_COMMENT = re.compile(r"# ?([^\n]*)")
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")


class Layout:
    def __init__(self, source: SpecSource) -> None:
        self.source, self.text = source, source.text

    def spot(self, path: KeyPath) -> Spot:
        spot = self.source.spot(path)
        if spot is None:
            raise LookupError(path)
        return spot

    def next_token(self, index: int) -> int:
        """Past whitespace and comments."""
        return _past(_BLANK, self.text, index)

    def opening(self, spot: Spot) -> int:
        """Past a value's anchor and tag."""
        return _past(_PROPERTIES, self.text, spot.start)

    def is_block(self, spot: Spot) -> bool:
        return bool(spot.kids) and self.text[self.opening(spot)] not in "[{*"

    def end(self, spot: Spot) -> int:
        """Just past its last character. The parser lets a block run on over the comments after it."""
        while self.is_block(spot):
            spot = max(members(spot), key=lambda member: member.start)
        return spot.start + len(self.text[spot.start : spot.end].rstrip())

    def start(self, parent: Spot, index: int) -> int:
        """Where a member begins: at its key, its dash or itself."""
        kids = members(parent)
        if (key := kids[index].key) is not None and isinstance(parent.kids, dict):
            return key.start
        if not self.is_block(parent):
            return kids[index].start
        return self.next_token(self.end(kids[index - 1]) if index else self.opening(parent))

    def after_colon(self, key: Spot) -> int:
        return self.next_token(key.end) + 1

    def line_start(self, index: int) -> int:
        return self.source.line_span(index)[0]

    def line_end(self, index: int) -> int:
        return self.source.line_span(index)[1]

    def column(self, index: int) -> int:
        return index - self.line_start(index)

    def begins_line(self, index: int) -> bool:
        return not self.text[self.line_start(index) : index].strip()

    def lines(self, path: KeyPath) -> tuple[int, int]:
        """The first and the last line of a value with its key or dash, counted from 1."""
        parent, spot = self.spot(path[:-1]), self.spot(path)
        start = self.start(parent, position(parent, path[-1]))
        first, last = (self.source.span_between(at, at).line for at in (start, max(start, self.end(spot))))
        return first, last

    def comments(self, within: Spot | None = None) -> Iterator[tuple[int, str]]:
        """Where each comment between the scalars of a value, or of the whole text, starts, and its words."""
        at, end = (within.start, self.end(within)) if within else (0, len(self.text))
        for scalar in (
            *sorted(_scalars(within or self.spot(())), key=lambda each: each.start),
            Spot(end, end),
        ):
            yield from ((each.start(), each[1]) for each in _COMMENT.finditer(self.text, at, scalar.start))
            at = max(at, scalar.end)

    def has_comment(self, spot: Spot) -> bool:
        return next(self.comments(spot), None) is not None


def members(spot: Spot) -> list[Spot]:
    return list(spot.kids.values()) if isinstance(spot.kids, dict) else spot.kids or []


def position(parent: Spot, step: Any) -> int:
    return list(parent.kids).index(step) if isinstance(parent.kids, dict) else int(step)


def _scalars(spot: Spot) -> Iterator[Spot]:
    if spot.kids is None:
        yield spot
    for member in members(spot):
        yield from [member.key] if member.key else []
        yield from _scalars(member)


def _past(pattern: re.Pattern[str], text: str, index: int) -> int:
    match = pattern.match(text, index)
    return match.end() if match else index
