"""From YAML text to plain values and their spots, straight from ruamel.yaml's events.

Scalars follow the core schema of YAML 1.2 whatever the file's directive says: `no` and dates stay text.
"""

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tagcorpus.engine.decoding import EncodingError, decode_text, normalise_text
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.ir import Diagnostic, Span, SpecError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.spec.source import SpecSource, Spot
from tagcorpus.engine.spec.yaml.hints import syntax_diagnostic

SECOND_OPINION_UP_TO = 200_000
"""Characters. The pure parser words errors better, but is too slow to be asked about a longer file for that."""
MAX_ERRORS = 1000

_ONLY_IN_1_2 = re.compile(r":\S|\?|(?<=\\u)[dD][89abAB]")
"""What the C parser stops at in a valid file: a colon or question mark in brackets, or a surrogate's escape."""

_WORDS: dict[str, Any] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_NUMBER = re.compile(r"[-+]?(?:([0-9]{1,18})|(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)")
_CORE_TAG = "tag:yaml.org,2002:"
_TAGS = {
    "ScalarEvent": ("str", "int", "float", "bool", "null", "timestamp", "merge"),
    "SequenceStartEvent": ("seq",),
    "MappingStartEvent": ("map",),
}
# The C parser follows YAML 1.1 in breaking lines at the first three, and does not count the last.
_NEEDS_PURE_PARSER = "\x85\u2028\u2029\ufeff"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


def read_yaml(content: str | bytes, file: str, limits: Limits = DEFAULT_LIMITS) -> SpecSource:
    """Raises `SpecError` if it is not YAML, and `LimitError` if it is too large or too deep."""
    from ruamel.yaml.error import YAMLError

    source = SpecSource(file, _text_of(content, file, limits))
    try:
        if not _read_as_yaml_1_1(source, limits):
            source.repeated_keys.clear()
            _Builder(source, limits).read(pure_events(source.text))
    except YAMLError as error:
        raise SpecError((*source.repeated_keys, syntax_diagnostic(source, error))) from None
    return source


def _read_as_yaml_1_1(source: SpecSource, limits: Limits) -> bool:
    """Read with the fast C parser. False if the text may be YAML 1.2 beyond it, as `[tagcorpus:recommended]` is."""
    from _ruamel_yaml import CParser
    from ruamel.yaml.error import MarkedYAMLError

    text = source.text
    if any(character in text for character in _NEEDS_PURE_PARSER):
        return False
    try:
        _Builder(source, limits).read(iter(CParser(text).get_event, None))
    except MarkedYAMLError as error:
        if len(text) > SECOND_OPINION_UP_TO and not _ONLY_IN_1_2.match(text, error.problem_mark.index):
            raise
        return False
    return True


def _text_of(content: str | bytes, file: str, limits: Limits) -> str:
    if len(content) > limits.spec_bytes:
        raise LimitError(f"{file}: is larger than the limit of {limits.spec_bytes:,} bytes (spec_bytes)")
    try:
        if isinstance(content, bytes) and content.startswith(b"%PDF-"):
            raise SpecError((Diagnostic(Span(file), "error", "yaml-syntax", "this is a PDF, not a spec"),))
        text = normalise_text(content) if isinstance(content, str) else decode_text(content, file)
    except EncodingError as error:
        place, hint = Span(file, error.line), "save the file as UTF-8"
        raise SpecError((Diagnostic(place, "error", "encoding", error.cause, hint),)) from None
    if control := _UNPRINTABLE.search(text):
        source = SpecSource(file, text)
        message = f"YAML does not allow the control character U+{ord(control[0]):04X}"
        place = source.span_between(*control.span())
        raise SpecError((source.diagnostic(place, "yaml-syntax", message, "remove it"),))
    return text


def pure_events(text: str) -> Iterator[Any]:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError

    loader = YAML(typ="base", pure=True)
    try:
        with warnings.catch_warnings(action="ignore"):
            for event in loader.parse(text):
                if getattr(event, "style", None) == '"':
                    # JSON writes a character past U+FFFF as two escapes.
                    event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield event
    except (ValueError, OverflowError, AssertionError, NotImplementedError) as error:
        # An escape past U+10FFFF or an unknown %YAML version gets no error of ruamel's own.
        raise MarkedYAMLError(problem=str(error) or "this cannot be read") from None


def resolve(spelling: str) -> Any:
    """The value of a scalar without quotes. What JSON has no number for stays text."""
    if spelling in _WORDS:
        return _WORDS[spelling]
    match = _NUMBER.fullmatch(spelling)
    if match is None:
        return spelling
    number = int(spelling) if match[1] else float(spelling)
    return number if math.isfinite(number) else spelling


class _Anchored(NamedTuple):
    value: Any
    spot: Spot
    size: int
    height: int


class _Open:
    """A list or mapping whose end has not come yet."""

    def __init__(self, value: Any, spot: Spot, anchor: str | None = None, expanded_before: int = 0) -> None:
        self.value, self.spot, self.anchor, self.expanded_before = value, spot, anchor, expanded_before
        self.height = 0
        self.key: str | None = None
        self.key_spot: Spot | None = None
        self.merges: list[tuple[Any, Spot]] = []


class _Builder:
    def __init__(self, source: SpecSource, limits: Limits) -> None:
        self.source = source
        self.limits = limits
        self.anchors: dict[str, _Anchored] = {}
        self.expanded = 0
        """How many characters the aliases so far stand for. Their values are shared, never copied."""
        documents = _Open([], Spot(0, 0))
        documents.spot.kids = []
        self.stack = [documents]

    def read(self, events: Iterable[Any]) -> None:
        handlers = {
            "ScalarEvent": self._scalar,
            "AliasEvent": self._alias,
            "SequenceStartEvent": self._open,
            "MappingStartEvent": self._open,
            "SequenceEndEvent": self._close,
            "MappingEndEvent": self._close,
        }
        for event in events:
            if handler := handlers.get(type(event).__name__):
                handler(event)
        top = self.stack[0]
        documents = [pair for pair in zip(top.value, top.spot.kids, strict=True) if pair[0] is not None]
        if len(documents) > 1:
            raise self._error(documents[1][1], "a second YAML document starts here", "remove the --- above")
        self.source.value, self.source.root = documents[0] if documents else (None, Spot(0, 0, ""))

    def _error(self, spot: Spot, message: str, hint: str | None = None) -> SpecError:
        place = self.source.span_between(spot.start, spot.end)
        return SpecError(
            (*self.source.repeated_keys, self.source.diagnostic(place, "yaml-syntax", message, hint))
        )

    def _tag(self, event: Any, spot: Spot) -> str:
        tag = str(event.ctag).removeprefix(_CORE_TAG)
        if tag not in _TAGS[type(event).__name__]:
            raise self._error(spot, "a spec takes no YAML tags", "put text that starts with ! in quotes")
        return tag

    def _scalar(self, event: Any) -> None:
        value = text = event.value
        spot = Spot(event.start_mark.index, event.end_mark.index)
        if not event.style if event.ctag is None else self._tag(event, spot) != "str":
            spot.spelling, value = text, resolve(text)
        if event.anchor:
            self.anchors[event.anchor] = _Anchored(value, spot, spot.end - spot.start, 0)
        self._add(value, spot)

    def _alias(self, event: Any) -> None:
        spot = Spot(event.start_mark.index, event.end_mark.index)
        anchored = self.anchors.get(event.anchor)
        if anchored is None:
            message = f"the alias *{event.anchor} has no anchor &{event.anchor} that ends before it"
            raise self._error(spot, message, "put text that starts with * in quotes")
        self.expanded += anchored.size
        if len(self.source.text) + self.expanded > self.limits.spec_bytes:
            raise LimitError(
                f"{self.source.file}: with its aliases expanded it is larger than the limit of "
                f"{self.limits.spec_bytes:,} bytes (spec_bytes)"
            )
        self._check_depth(anchored.height)
        spot.spelling, spot.kids = anchored.spot.spelling, anchored.spot.kids
        if spot.kids is None:
            spot.start, spot.end = anchored.spot.start, anchored.spot.end
        self.stack[-1].height = max(self.stack[-1].height, anchored.height)
        self._add(anchored.value, spot)

    def _check_depth(self, height: int) -> None:
        if len(self.stack) - 1 + height > self.limits.spec_depth:
            raise too_deep(self.source.file, self.limits)

    def _open(self, event: Any) -> None:
        self._check_depth(1)
        spot = Spot(event.start_mark.index, event.end_mark.index)
        if event.ctag is not None:
            self._tag(event, spot)
        kind = list if type(event).__name__ == "SequenceStartEvent" else dict
        spot.kids = kind()
        if event.anchor:
            self.anchors.pop(event.anchor, None)
        self.stack.append(_Open(kind(), spot, event.anchor, self.expanded))

    def _close(self, event: Any) -> None:
        done = self.stack.pop()
        spot, parent = done.spot, self.stack[-1]
        spot.end = event.end_mark.index
        for merged, merged_spot in done.merges:
            self._merge(done, merged, merged_spot)
        if done.anchor:
            size = spot.end - spot.start + self.expanded - done.expanded_before
            self.anchors[done.anchor] = _Anchored(done.value, spot, size, done.height + 1)
        parent.height = max(parent.height, done.height + 1)
        self._add(done.value, spot)

    def _merge(self, target: _Open, merged: Any, spot: Spot) -> None:
        parts = zip(merged, spot.kids, strict=True) if isinstance(merged, list) else [(merged, spot)]
        for part, part_spot in parts:
            if not isinstance(part, dict):
                raise self._error(part_spot, "<< merges a mapping or a list of mappings, and this is neither")
            for key in part:
                if key not in target.value:
                    target.value[key], target.spot.kids[key] = part[key], part_spot.kids[key]

    def _add(self, value: Any, spot: Spot) -> None:
        parent = self.stack[-1]
        if type(parent.value) is list:
            parent.value.append(value)
            parent.spot.kids.append(spot)
        elif parent.key_spot is None:
            if spot.kids is not None:
                hint = "put text that starts with { or [ in quotes"
                raise self._error(spot, "a key must be text, not a list or a mapping", hint)
            parent.key, parent.key_spot = value if spot.spelling is None else spot.spelling, spot
        else:
            spot.key, parent.key_spot = parent.key_spot, None
            if spot.key.spelling == "<<":
                if parent.merges:
                    self._repeated("<<", spot.key, parent.merges[0][1])
                parent.merges.append((value, spot))
            elif parent.key in parent.value:
                self._repeated(str(parent.key), spot.key, parent.spot.kids[parent.key])
            else:
                parent.value[parent.key], parent.spot.kids[parent.key] = value, spot

    def _repeated(self, key: str, spot: Spot, first: Spot) -> None:
        source = self.source
        if len(source.repeated_keys) < MAX_ERRORS:
            start = (first.key or first).start
            line = source.span_between(start, start).line
            message = f"the key `{key}` is repeated: it first stands on line {line}"
            place = source.span_between(spot.start, spot.end)
            source.repeated_keys.append(
                source.diagnostic(place, "duplicate-key", message, "keep one of them")
            )


def too_deep(file: str, limits: Limits) -> LimitError:
    return LimitError(f"{file}: is nested deeper than the limit of {limits.spec_depth} levels (spec_depth)")
