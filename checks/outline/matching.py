"""Lining a document's headings up with a spec's."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from tagcorpus.checks.shared.expected import Matches, Text, literal, phrase_of, reads, shown
from tagcorpus.checks.shared.sequences import Pairs, cheapest_pairs, common_pairs, stretches
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.roles import heading_level
from tagcorpus.engine.phrases import FUZZY_FROM
from tagcorpus.engine.text import key_of

CUT_AT = 300
"""Drafts cut a heading at this many characters, and only one so cut may match by prefix."""

_FIGURE = "\0figure"
_WRONG_LEVEL = 0.5
"""What a pair at the wrong level costs, where a missing heading costs 1."""


class Heading(NamedTuple):
    role: str
    text: Text
    optional: bool = False
    figure: bool = False
    line: int = 0
    """Its place in the spec's list."""

    @property
    def key(self) -> str:
        if isinstance(self.text, Matches):
            return f"\0{self.text.source}"
        return _FIGURE if self.figure else key_of(self.text)

    @property
    def is_plain(self) -> bool:
        """Whether only a heading with its key can have its text."""
        return isinstance(self.text, str) and not self.figure and len(self.key) < FUZZY_FROM

    def __str__(self) -> str:
        return f"{self.role} {shown(self.text)}"

    def has_text_of(self, node: Node, context: Context) -> bool:
        if self.figure:
            return _FIGURE in _keys_of(node)
        if abs(len(text := literal(self.text)) - CUT_AT) <= 1:
            return any(phrase_of(text + "…").begins(phrase_of(form)) for form in node.forms)
        return reads(context, self.text, node)


class Sequenced(NamedTuple):
    headings: tuple[Heading, ...]
    gaps: Collection[int]
    """Where other headings may stand: before each of these, and at the end for their number."""
    allow_missing: int = 0
    allow_extra: int = 0
    level_tolerance: int = 0

    @property
    def among_others(self) -> bool:
        return len(self.gaps) > len(self.headings)


def _keys_of(node: Node) -> list[str]:
    return [key_of(form) or _FIGURE for form in node.forms]


class Reading:
    """One way to read the headings: with an optional title or without, and with all levels shifted or not."""

    def __init__(
        self, outline: Sequenced, context: Context, title: int | None = None, shift: int = 0
    ) -> None:
        self.outline, self._context, self._shift = outline, context, shift
        expected, found = outline.headings, context.view.headings
        titled = [] if title is None else [(0, title)]
        e, f = (0, 0) if title is None else (1, title + 1)
        pairs = [(a + e, b + f) for a, b in self._align(expected[e:], found[f:], e)]
        self.pairs: Pairs = titled + pairs
        self.wrong_levels = [(a, b) for a, b in pairs if not self._fits(expected[a], found[b])]
        self.stretches = list(stretches(self.pairs, range(len(expected)), range(len(found))))
        missing = [a for lost, _ in self.stretches for a in lost if not expected[a].optional]
        extra = [
            found[b]
            for lost, new in self.stretches
            if not any(a in outline.gaps for a in range(lost.start, lost.stop + 1))
            for b in new
        ]
        self.missing = missing if len(missing) > outline.allow_missing else []
        self.extra = extra if len(extra) > outline.allow_extra else []

    @property
    def faults(self) -> int:
        return len(self.wrong_levels) + len(self.missing) + len(self.extra)

    def expected_role(self, heading: Heading) -> str:
        level = (heading_level(heading.role) or 0) + self._shift
        return f"H{level}" if level > 0 else "Title"

    def _fits(self, heading: Heading, node: Node) -> bool:
        return _level_fits(heading, node, self._shift, self.outline.level_tolerance)

    def _misfit(self, heading: Heading, node: Node) -> float:
        if not heading.has_text_of(node, self._context):
            return math.inf
        return 0 if self._fits(heading, node) else _WRONG_LEVEL

    def _align(self, expected: Sequence[Heading], found: Sequence[Node], skipped: int) -> Pairs:
        outline = self.outline
        if (pairs := self._in_turn(expected, found)) is not None:
            return pairs
        if (outline.gaps and not outline.among_others) or any(isinstance(e.text, Matches) for e in expected):
            return cheapest_pairs(
                len(expected),
                len(found),
                lambda e, f: self._misfit(expected[e], found[f]),
                {gap - skipped for gap in outline.gaps},
                {e for e, each in enumerate(expected) if each.optional},
            )
        # Required headings at their level first, then at any level, then optional ones in what is left.
        keys = [each.key for each in expected]
        texts = list(self._expected_keys(expected, found))
        levels = [(heading_level(each.role) or 0) + self._shift for each in expected]
        required = [None if each.optional else key for each, key in zip(expected, keys, strict=True)]
        pairs = common_pairs(
            [key and (key, level) for key, level in zip(required, levels, strict=True)],
            [(text, node.level or 0) for text, node in zip(texts, found, strict=True)],
        )
        pairs = _with_more_pairs(_with_more_pairs(pairs, required, texts), keys, texts)
        return [(e, f) for e, f in pairs if expected[e].has_text_of(found[f], self._context)]

    def _in_turn(self, expected: Sequence[Heading], found: Sequence[Node]) -> Pairs | None:
        """The pairs, if each heading simply is the next one or, among others, the next that fits."""
        if not self.outline.among_others:
            same = len(expected) == len(found) and not any(map(self._misfit, expected, found))
            return [(n, n) for n in range(len(found))] if same else None
        nodes, pairs = enumerate(found), []
        for e, each in enumerate(expected):
            if not each.optional:
                if (f := next((f for f, node in nodes if not self._misfit(each, node)), None)) is None:
                    return None
                pairs.append((e, f))
        return pairs

    def _expected_keys(self, expected: Sequence[Heading], found: Sequence[Node]) -> Iterator[str | None]:
        """For each heading of the document, the key of an expected one that has its text."""
        known: dict[str, dict[Text, Heading]] = defaultdict(dict)
        for each in expected:
            known[each.key][each.text] = each
        met = {key for node in found for key in _keys_of(node)}
        inexact = [each for each in expected if each.key not in met and not each.is_plain]
        for node in found:
            alike = [each for key in _keys_of(node) for each in known.get(key, {}).values()]
            yield next((each.key for each in alike + inexact if each.has_text_of(node, self._context)), None)


def best_reading(outline: Sequenced, context: Context) -> Reading:
    """The reading with the fewest faults."""
    expected, found = outline.headings, context.view.headings
    ways: list[tuple[int | None, int]] = [(None, 0)]
    if expected and expected[0].optional:
        firsts = enumerate(found if 0 in outline.gaps else found[: 1 + outline.allow_extra])
        title = next((place for place, node in firsts if expected[0].has_text_of(node, context)), None)
        if title is not None and _is_title(expected[0], found[title], outline.level_tolerance):
            ways[:0] = [(title, shift) for shift in (0, 1, -1)]
    readings = []
    for way in ways:
        readings.append(Reading(outline, context, *way))
        if not readings[-1].faults:
            break
    return min(readings, key=lambda reading: reading.faults)


def _is_title(heading: Heading, node: Node, tolerance: int) -> bool:
    """Taggers make a title a Title or an H1, and both are right."""
    titles = ("Title", "H1")
    return (heading.role in titles and node.role in titles) or _level_fits(heading, node, 0, tolerance)


def _level_fits(heading: Heading, node: Node, shift: int, tolerance: int) -> bool:
    level = heading_level(heading.role)
    return level is None or (node.level is not None and abs(node.level - level - shift) <= tolerance)


def _with_more_pairs(pairs: Pairs, left: Sequence[Hashable], right: Sequence[Hashable]) -> Pairs:
    """Add the longest common subsequence of each stretch between pairs."""
    more = [
        (lost.start + e, new.start + f)
        for lost, new in stretches(pairs, range(len(left)), range(len(right)))
        if lost and new
        for e, f in common_pairs(left[lost.start : lost.stop], right[new.start : new.stop])
    ]
    return sorted(pairs + more)
