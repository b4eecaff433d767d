"""Lining up the rows, cells or items of a spec with those of a document, and naming what differs."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from tagcorpus.checks.shared.expected import Text, shown
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.records import record
from tagcorpus.engine.text import key_of, quoted

Pairs = list[tuple[int, int]]

_MOST_COMPARED = 2_000_000
"""Past so many pairs of things, what lies between the common beginning and end is not searched."""
_ALIKE = 0.6
_LOOK_AHEAD = 30


class Step(NamedTuple):
    kind: Literal["same", "changed", "moved", "missing", "extra", "merged", "split"]
    expected: range
    found: range
    """An empty range stands where the other side's things would."""


def cheapest_pairs(
    expected: int,
    found: int,
    misfit: Callable[[int, int], float],
    gaps: Collection[int] = (),
    optional: Collection[int] = (),
) -> Pairs:
    """The pairs, in order, that cost least. A thing without a partner costs 1, unless it is optional or in a gap.

    A gap has the number of the expected thing that follows it.
    """
    start, shorter = 0, min(expected, found)
    while start < shorter and start not in gaps and start not in optional and not misfit(start, start):
        start += 1
    rows, columns = expected, found
    while start < min(rows, columns) and rows not in gaps and rows - 1 not in optional:
        if misfit(rows - 1, columns - 1):
            break
        rows, columns = rows - 1, columns - 1
    head = [(n, n) for n in range(start)]
    tail = list(zip(range(rows, expected), range(columns, found), strict=True))
    if (rows - start) * (columns - start) > _MOST_COMPARED:
        if any(start <= gap <= rows for gap in gaps):
            raise CannotEvaluate(f"with `...`, at most {_MOST_COMPARED:,} pairs of things are compared")
        return head + tail
    # costs[e][f] is that of what is left from there on.
    costs = {rows: [float(columns - f) * (rows not in gaps) for f in range(columns + 1)]}
    for e in reversed(range(start, rows)):
        below, loss, stray = costs[e + 1], e not in optional, e not in gaps
        costs[e] = row = [cost + loss for cost in below]
        for f in reversed(range(start, columns)):
            row[f] = min(row[f], row[f + 1] + stray, below[f + 1] + misfit(e, f))
    e = f = start
    while e < rows and f < columns:
        if costs[e][f] == costs[e + 1][f + 1] + misfit(e, f):
            head.append((e, f))
            e, f = e + 1, f + 1
        elif costs[e][f] == costs[e][f + 1] + (e not in gaps):
            f += 1
        else:
            e += 1
    return head + tail


def common_pairs(expected: Sequence[Hashable], found: Sequence[Hashable]) -> Pairs:
    """The longest common subsequence. None matches nothing."""
    from rapidfuzz.distance import LCSseq

    numbers: dict[Hashable, int] = {}
    a = [0 if key is None else numbers.setdefault(key, len(numbers) + 2) for key in expected]
    b = [1 if key is None else numbers.setdefault(key, len(numbers) + 2) for key in found]
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return [(block.a + n, block.b + n) for block in blocks for n in range(block.size)]


def stretches(pairs: Pairs, expected: range, found: range) -> Iterator[tuple[range, range]]:
    """What has no partner, before each pair and after the last."""
    ends = [(expected.start - 1, found.start - 1), *pairs, (expected.stop, found.stop)]
    return ((range(e + 1, next_e), range(f + 1, next_f)) for (e, f), (next_e, next_f) in pairwise(ends))


@record
class Lineup:
    expected: Sequence[Hashable]
    found: Sequence[Hashable]
    """Things are the same if their keys are, unless `fits` is given."""
    expected_text: Callable[[int], str]
    found_text: Callable[[int], str]
    """Words tell which things are changed, merged or split, and not missing and extra."""
    fits: Callable[[int, int], bool] | None = None
    gaps: Collection[int] = ()

    def steps(self) -> list[Step]:
        """All the things of both sides, less those in gaps, in the spec's order."""
        expected, found = range(len(self.expected)), range(len(self.found))
        if self.fits is not None or self.gaps:
            pairs = cheapest_pairs(
                len(expected), len(found), lambda e, f: 0 if self._fits(e, f) else math.inf, self.gaps
            )
        elif self.expected == self.found:
            return [_pair("same", n, n) for n in expected]
        else:
            pairs = common_pairs(self.expected, self.found)
        unpaired = [sides for sides in stretches(pairs, expected, found) if any(sides)]
        moves = self._moves(unpaired)
        steps = [_pair("same", *pair) for pair in pairs] + [_pair("moved", *pair) for pair in moves.items()]
        arrived = set(moves.values())
        for lost, new in unpaired:
            is_open = any(e in self.gaps for e in range(lost.start, lost.stop + 1))
            left = deque(e for e in lost if e not in moves), deque(f for f in new if f not in arrived)
            steps += self._changes(*left, (lost.stop, new.stop), is_open)
        return sorted(steps, key=lambda step: (step.expected.start, step.expected.stop))

    def _fits(self, e: int, f: int) -> bool:
        return self.fits(e, f) if self.fits else self.expected[e] == self.found[f]

    def _moves(self, unpaired: list[tuple[range, range]]) -> dict[int, int]:
        """A blank or a pattern fits by chance, so only what has words is said to have moved."""
        lost = [e for each, _ in unpaired for e in each if self.expected_text(e)]
        strays: dict[Hashable, deque[int]] = defaultdict(deque)
        for f in (f for _, each in unpaired for f in each):
            strays[None if self.fits else self.found[f]].append(f)
        moves = {}
        for e in lost if not self.fits or len(lost) * len(strays[None]) <= _MOST_COMPARED else ():
            options = strays[None if self.fits else self.expected[e]]
            if (place := next((f for f in options if self._fits(e, f)), None)) is not None:
                options.remove(place)
                moves[e] = place
        return moves

    def _changes(
        self, lost: deque[int], new: deque[int], end: tuple[int, int], is_open: bool
    ) -> Iterator[Step]:
        wanted, given = (
            {e: key_of(self.expected_text(e)) for e in lost},
            {f: key_of(self.found_text(f)) for f in new},
        )
        while lost and new:
            e, f = lost[0], new[0]
            if (count := _parts_in(given[f], wanted, e)) > 1:
                step = Step("merged", range(e, e + count), range(f, f + 1))
            elif (count := _parts_in(wanted[e], given, f)) > 1:
                step = Step("split", range(e, e + 1), range(f, f + count))
            elif (kind := _first_change(wanted, given, lost, new, is_open)) == "changed":
                step = _pair(kind, e, f)
            else:
                step = Step(kind, range(e, e + (kind == "missing")), range(f, f + (kind == "extra")))
            for side, taken in ((lost, step.expected), (new, step.found)):
                for _ in taken:
                    side.popleft()
            if not (is_open and step.kind == "extra"):
                yield step
        yield from (Step("missing", range(e, e + 1), range(end[1], end[1])) for e in lost)
        yield from (Step("extra", range(end[0], end[0]), range(f, f + 1)) for f in new if not is_open)


def _pair(kind: Literal["same", "changed", "moved"], e: int, f: int) -> Step:
    return Step(kind, range(e, e + 1), range(f, f + 1))


def _parts_in(whole: str, texts: dict[int, str], first: int) -> int:
    """How many texts in a row, from the first on, are parts of the whole. Blank ones count only between others."""
    count, place, rest = 0, first, whole
    while texts[first] and place in texts and texts[place] in rest:
        rest = rest.replace(texts[place], "", 1)
        count = place + 1 - first if texts[place] else count
        place += 1
    return count if 2 * len(rest) <= len(whole) else 0


def _first_change(
    wanted: dict[int, str], given: dict[int, str], lost: deque[int], new: deque[int], is_open: bool
) -> Literal["changed", "missing", "extra"]:
    """The first of each side are one thing, unless one of them is more like a later one of the other side."""
    from rapidfuzz.distance import Indel

    def likeness(e: int, f: int) -> float:
        return Indel.normalized_similarity(wanted[lost[e]], given[new[f]])

    own = likeness(0, 0)
    further = len(new) if is_open else len(new) - len(lost) + 1
    later_found = max((likeness(0, f) for f in range(1, min(further, _LOOK_AHEAD))), default=0)
    later_lost = max(
        (likeness(e, 0) for e in range(1, min(len(lost) - len(new) + 1, _LOOK_AHEAD))), default=0
    )
    if max(later_found, later_lost) > max(own, _ALIKE):
        return "extra" if later_found >= later_lost else "missing"
    return "missing" if is_open and own < _ALIKE else "changed"


def text_code(expected: Text, found: str, otherwise: str) -> str:
    """The code of a text that differs: its own if its characters are in another order, or all gone."""
    if not isinstance(expected, str):
        return otherwise
    if Counter(exact_text(expected)) == Counter(exact_text(found)):
        return "order_inside_block"
    return otherwise if found.strip() else "text_missing"


def text_difference(expected: Text, found: str) -> str:
    """How a text differs from the expected one, quoted from where they part."""
    if not isinstance(expected, str):
        return f"is {quoted(found)}, which does not match {shown(expected)}"
    pairs = enumerate(zip(expected, found, strict=False))
    start = max(next((n for n, (a, b) in pairs if a != b), min(len(expected), len(found))) - 15, 0)
    lead = "…" if start else ""
    sides = f"{quoted(lead + found[start:])}, expected {quoted(lead + expected[start:])}"
    wanted, got = Counter(exact_text(expected)), Counter(exact_text(found))
    if wanted == got:
        return f"is reordered inside: {sides}"
    return (
        f"has missing text: {sides}"
        if got < wanted
        else f"has extra text: {sides}"
        if wanted < got
        else f"is {sides}"
    )
