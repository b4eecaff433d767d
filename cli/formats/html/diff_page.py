"""A diff as one offline HTML page, with the two sides next to each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from tagcorpus.cli.formats.html.album import Album, Shot, shots_of
from tagcorpus.cli.formats.html.pictures import Outline
from tagcorpus.cli.formats.html.templates import load_template
from tagcorpus.cli.formats.text.diff import Outcome, rounded_down
from tagcorpus.corpus_tools.reports.evidence import Evidence
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.align.matches import Alignment, Match
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.diff import Change, alignment_of
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.limits import Limits

CONTEXT = 2
"""Unchanged blocks that are shown on each side of a change."""
MARKED_UP_TO = 5_000
"""Words in a block past which those that differ are not marked."""
MOST_PICTURED = 200
"""Changes that are shown on their pages."""
_ALBUM_BYTES = 10_000_000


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
    part_of: list[int] = field(default_factory=list)
    """The numbers of all the changes that touch it."""


def diff_page(outcome: Outcome, expected: Evidence, actual: Evidence, limits: Limits) -> str:
    changes = outcome.diff.changes
    rows = list(_rows(alignment_of(outcome.diff), changes))
    placed = {number for row in rows for number, _ in row.starting}
    # A change to the document as a whole, or to what no block holds, gets a row of its own.
    rows[:0] = [Row([], [], True, [start]) for start in enumerate(changes, 1) if start[0] not in placed]
    shots = {number: _shots(number, each) for number, each in enumerate(changes[:MOST_PICTURED], 1)}
    albums = Album("e"), Album("a")
    for side, (album, evidence) in enumerate(zip(albums, (expected, actual), strict=True)):
        album.take((shot for both in shots.values() for shot in both[side]), evidence, _ALBUM_BYTES, limits)
    return load_template("diff_page.html").render(
        outcome=outcome,
        sections=_sections(rows),
        shots=shots,
        albums=albums,
        unpictured=len(changes) - len(shots),
        rounded_down=rounded_down,
    )


def _shots(number: int, change: Change) -> tuple[list[Shot], list[Shot]]:
    """The first page of the change on the expected side, and on the actual one."""
    before = (
        place._replace(expected=True)
        for unit in change.expected
        if unit.block
        for place in places_of(unit.block)
    )
    expected, actual = (
        shots_of(
            (place, place.box and Outline("expected" if place.expected else "found", place.box, str(number)))
            for place in places
        )[:1]
        for places in (before, change.places)
    )
    return expected, actual


def _rows(alignment: Alignment, changes: Sequence[Change]) -> Iterator[Row]:
    """In the expected order. A block that moved has a row for each of its two places."""
    touched = defaultdict(list)
    for number, each in enumerate(changes, 1):
        for unit in (*each.expected, *each.actual):
            touched[unit].append(number)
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
    yield from (Row([], _shown([unit], []), True, part_of=touched[unit]) for unit in arrivals[None])
    for match in alignment.matches:
        expected, actual = match.expected, [] if match in moved else match.actual
        units = [*expected, *actual]
        starting = [start for unit in units for start in starts.get(unit, ())]
        part_of = sorted({number for unit in units for number in touched.get(unit, ())})
        changed = bool(part_of)
        yield Row(
            _shown(expected, actual if changed else []),
            _shown(actual, expected if changed else []),
            changed,
            starting,
            part_of,
        )
        yield from (
            Row([], _shown([unit], []), True, part_of=touched[unit]) for unit in arrivals.get(match, ())
        )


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
