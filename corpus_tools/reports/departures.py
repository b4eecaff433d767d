"""Where an output's tagging departs from the answer key, and which way it has moved since the baseline.

Faults cannot say what was right in the baseline, since a check that finds a table missing is silent on its cells,
and one that pairs blocks may pair them otherwise after a fix. Departures come from the trees alone.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tagcorpus.engine.faults import Fault, wholes_of

LACKS = "-"
"""The value of an aspect that the key has and the output has not. Nothing can be said of its parts."""
REDRAWN = "redrawn"
"""The aspect of a page on which the output reads glyphs that the key does not paint, so that it is no guide there."""
_UNREAD, _PARTED = f"read={LACKS}", f"read.after.next={LACKS}"

_OF_THE_TAGGING = frozenset(
    [
        *("flow", "outline", "tables", "lists", "figures", "formulas", "captions", "counts", "languages"),
        *("reading_order", "order_follows_layout", "no_element_spans_columns", "no_extra"),
        *("opaque_text", "not_in_role", "margin_text_is_artifact"),
        *("words_intact", "no_duplicate_text", "tree_text_coverage"),
    ]
)
"""The checks that read nothing which departures leave out, such as annotations, styles or metadata."""
_RAGGED = "table_ragged_rows"
"""So does this inspection, whose faults move from row to row with the commonest width."""
_FAMILIES_OF_TOPICS = {
    "headings": ["heading"],
    "lists": ["L", "LI"],
    "tables": ["Table", "TR", "cell"],
    "figures": ["Figure"],
    "formulas": ["Formula"],
}
_ASPECTS_OF_TOPICS = {
    "order": ["read.after.reversed", "read.gap.reversed"],
    "language": ["read.lang"],
    **{
        topic: [f"{kind}.{family}" for kind in ("read", "empty") for family in families]
        for topic, families in _FAMILIES_OF_TOPICS.items()
    },
}

_WITHIN = {
    **dict.fromkeys(["read.LI", "read.Lbl", "read.LBody"], "read.L"),
    **dict.fromkeys(["read.TR", "read.cell"], "read.Table"),
}

_Masks = dict[str, int]


@dataclass(frozen=True, slots=True)
class Departures:
    pages: Mapping[str, Mapping[str, str]]
    """By page, and then by `aspect=value`: the start and stop of each stretch of the key's glyphs that has it.

    An aspect is written from its whole to its part: `read.cell.ColSpan`."""
    key_fails: Sequence[str] = ()
    """The assertions that the key fails, for which it is no guide."""

    def to_json(self) -> dict[str, Any]:
        return {"pages": self.pages, "key_fails": list(self.key_fails)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Departures":
        return cls(data["pages"], data["key_fails"])


@dataclass(frozen=True)
class Movement:
    """From one output to another, under one key."""

    before: Departures
    now: Departures

    @classmethod
    def between(cls, before: Departures | None, now: Departures | None) -> "Movement | None":
        return cls(before, now) if before and now else None

    def reversed(self) -> "Movement":
        return Movement(self.now, self.before)

    def only_mends(self, assertion: str, check: str, fault: Fault) -> bool:
        """Whether all that changed, in the document or at least around the fault, now agrees with the key."""
        if not self._guides(assertion, check, fault):
            return False
        mended, harmed = self._pages
        if not harmed:
            return bool(mended)
        # What a table or a list has lost may be on the page beside those that it still has.
        around = {place.page + step for place in fault.places if place.page for step in (-1, 0, 1)}
        return not (around.isdisjoint(mended) or around & harmed.keys())

    def harms(self, assertion: str, check: str, fault: Fault) -> bool:
        """Whether one of the fault's pages newly departs from the key in what the fault is about."""
        aspects = _ASPECTS_OF_TOPICS.get(fault.topic, ())
        gained = self._pages[1]
        return self._guides(assertion, check, fault) and any(
            not gained.get(place.page or 0, set()).isdisjoint(aspects) for place in fault.places
        )

    def _guides(self, assertion: str, check: str, fault: Fault) -> bool:
        is_of_the_tagging = check in _OF_THE_TAGGING or fault.code == _RAGGED
        return (
            is_of_the_tagging and fault.code != "could_not_evaluate" and assertion not in self.now.key_fails
        )

    @cached_property
    def _pages(self) -> tuple[set[int], dict[int, set[str]]]:
        """Those that only lost departures, and those that gained some, with their aspects and the wholes of these."""
        mended: set[int] = set()
        harmed: dict[int, set[str]] = {}
        for page in {*self.before.pages, *self.now.pages}:
            old, new = self.before.pages.get(page, {}), self.now.pages.get(page, {})
            if old == new:
                continue
            if any(name.startswith(REDRAWN) for name in (*old, *new)):
                harmed[int(page)] = set()
                continue
            before, now = _masks(old), _masks(new)
            if before.get(_UNREAD, 0) & ~now.get(_UNREAD, 0):
                now.pop(_PARTED, None)  # What is read again may stand between any two glyphs.
            if gained := set(_beyond(now, before)):
                harmed[int(page)] = gained.union(*map(wholes_of, gained))
            elif any(_beyond(before, now)):
                mended.add(int(page))
        return mended, harmed


def _masks(departures: Mapping[str, str]) -> _Masks:
    return {name: _mask([int(end) for end in ends.split()]) for name, ends in departures.items()}


def _mask(ends: Sequence[int]) -> int:
    """A bit for each glyph."""
    return sum((1 << stop) - (1 << start) for start, stop in zip(ends[::2], ends[1::2], strict=False))


def _beyond(ours: _Masks, theirs: _Masks) -> Iterator[str]:
    """The aspect of each departure of ours that is not theirs too, nor a part of something that they lack."""
    for name, glyphs in ours.items():
        aspect = name.partition("=")[0]
        wholes = [*wholes_of(aspect), aspect]
        wholes += [_WITHIN[each] for each in wholes if each in _WITHIN]
        for known in (name, *(f"{whole}={LACKS}" for whole in wholes)):
            glyphs &= ~theirs.get(known, 0)
        if glyphs:
            yield aspect
