"""A diff as one offline HTML page, with the two sides next to each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from tagcorpus.cli.formats.html.templates import load_template
from tagcorpus.cli.formats.text.diff import Outcome, rounded_down
from tagcorpus.engine.align.diff import Change, alignment_of
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.align.matches import Alignment, Match
from tagcorpus.engine.analysis.units import Unit

CONTEXT = 2
"""Unchanged blocks that are shown on each side of a change."""
MARKED_UP_TO = 5_000
"""Words in a block past which those that differ are not marked."""


class Shown(NamedTuple):
    unit: Unit
    words: list[tuple[str, bool]]
    """Stretches of its text, and whether the other side lacks each."""


@dataclass(slots=True)
class Row:
    expected: list[Shown]
    actual: list[Shown]
    changed: bool
    starting: list[tuple[int, Change]] = field(default_factory=list)
    """The changes that begin here, with their numbers."""


def diff_page(outcome: Outcome) -> str:
    rows = list(_rows(alignment_of(outcome.diff), outcome.diff.changes))
    template = load_template(Path(__file__).with_name("diff_page.html"))
    placed = {number for row in rows for number, _ in row.starting}
    return template.render(
        outcome=outcome, sections=_sections(rows), placed=placed, rounded_down=rounded_down
    )


def _rows(alignment: Alignment, changes: Sequence[Change]) -> Iterator[Row]:
    """In the expected order. A block that moved has a row for each of its two places."""
    touched = {unit for each in changes for unit in (*each.expected, *each.actual)}
    moved = {alignment.match_of[unit] for each in changes if each.kind is Kind.MOVED for unit in each.actual}
    moved = {match for match in moved if match.one_to_one and match.actual[0] in alignment.gap}
    starts = defaultdict(list)
    for number, each in enumerate(changes, 1):
        for unit in (each.expected or each.actual)[:1]:
            starts[unit].append((number, each))
    arrivals: dict[Match | None, list[Unit]] = defaultdict(list)
    before = None
    for unit in alignment.actual:
        if alignment.match_of[unit] in moved:
            arrivals[before].append(unit)
        else:
            before = alignment.match_of[unit]
    yield from (Row([], _shown([unit], []), True) for unit in arrivals[None])
    for match in alignment.matches:
        expected, actual = match.expected, [] if match in moved else match.actual
        units = [*expected, *actual]
        starting = [start for unit in units for start in starts.get(unit, ())]
        changed = not touched.isdisjoint(units)
        yield Row(
            _shown(expected, actual if changed else []),
            _shown(actual, expected if changed else []),
            changed,
            starting,
        )
        yield from (Row([], _shown([unit], []), True) for unit in arrivals.get(match, ()))


def _shown(units: Sequence[Unit], others: Sequence[Unit]) -> list[Shown]:
    words = [word for unit in units for word in unit.text.split()]
    other_words = [word for unit in others for word in unit.text.split()]
    if not others or len(words) + len(other_words) > MARKED_UP_TO:
        return [Shown(unit, [(unit.text, False)]) for unit in units]
    lacking = {edit.src_pos for edit in Indel.editops(words, other_words) if edit.tag == "delete"}
    shown, start = [], 0
    for unit in units:
        stop = start + len(unit.text.split())
        stretches = groupby(range(start, stop), key=lacking.__contains__)
        shown.append(
            Shown(unit, [(" ".join(words[at] for at in places), lacks) for lacks, places in stretches])
        )
        start = stop
    return shown


def _sections(rows: list[Row]) -> list[tuple[bool, list[Row]]]:
    """Stretches of rows, and whether each is folded away."""
    near = {at + step for at, row in enumerate(rows) if row.changed for step in range(-CONTEXT, CONTEXT + 1)}
    stretches = groupby(range(len(rows)), key=lambda at: bool(near) and at not in near)
    return [(folded, [rows[at] for at in places]) for folded, places in stretches]
