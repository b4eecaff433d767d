"""Giving each difference what a fault has: a code, an impact, subjects and places."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagcorpus.engine.align.aspects import Aspect, block_subject, wrong_aspects
from tagcorpus.engine.align.codes import code_of
from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.analysis.surroundings import GROUPS
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Impact, Place, Subject, builtin_codes, places_of

_OF_ASPECTS = frozenset(
    [
        *(Kind.RETAGGED, Kind.SPLIT, Kind.MERGED, Kind.CELL_FUSED, Kind.MOVED, Kind.REORDERED, Kind.TEXT),
        *(Kind.MISSING, Kind.EXTRA, Kind.ARTIFACT, Kind.HIDDEN),
    ]
)
"""The kinds that tell of the aspects of blocks. Each of the others is an aspect of its own."""


class LocatedDifference(NamedTuple):
    difference: Difference
    code: str
    impact: Impact
    subjects: list[Subject]
    """Its own, and then those that it covers."""
    places: list[Place]


def describe(
    alignment: Alignment, differences: Sequence[Difference], *, same_pages: bool
) -> Iterator[LocatedDifference]:
    """With `same_pages`, an expected block's own place is where it should be in the actual document."""
    if not differences:
        return
    aspects = _aspects_by_difference(alignment, differences)
    before = _blocks_before(alignment)
    for found in differences:
        code, own = code_of(found), aspects[found]
        impact = builtin_codes()[code].impact
        if found.kind is Kind.RETAGGED and found.expected and found.expected[0].role in GROUPS:
            # How many blocks a lost table or list has become is no further fault.
            own = [each for each in own if each.kind is not Kind.EXTRA]
        if found.kind is Kind.MISSING and found.expected and found.actual:
            impact = min(impact, Impact.SERIOUS, key=_rank)  # Only a part is lost, and more can be.
        impact = max([impact, *(each.impact for each in own)], key=_rank)
        subjects = list(found.subjects) or [each.subject for each in own] or _own_subjects(alignment, found)
        yield LocatedDifference(
            found, code, impact, list(dict.fromkeys(subjects)), _places(found, before, same_pages)
        )


def _rank(impact: Impact) -> int:
    return impact.rank


def _aspects_by_difference(
    alignment: Alignment, differences: Sequence[Difference]
) -> dict[Difference, list[Aspect]]:
    naming: dict[Unit, list[Difference]] = defaultdict(list)
    for found in differences:
        for unit in (*found.expected, *found.actual) if found.kind in _OF_ASPECTS else ():
            naming[unit].append(found)
    aspects: dict[Difference, list[Aspect]] = defaultdict(list)
    for aspect in wrong_aspects(alignment) if naming else ():
        near = [found for unit in aspect.units for found in naming.get(unit, ())]
        if near:
            # A block's move is no fault of its role or text, unless nothing else names the block.
            best = min(near, key=lambda found: (found.kind is not aspect.kind, found.kind is Kind.MOVED))
            aspects[best].append(aspect)
    return aspects


def _own_subjects(alignment: Alignment, found: Difference) -> list[Subject]:
    units = found.expected or found.actual
    return [(*block_subject(alignment, unit), found.kind.value) for unit in units] or [(code_of(found),)]


def _blocks_before(alignment: Alignment) -> dict[Unit, Unit | None]:
    """For each expected block, the last actual one up to its place; at the start, the first."""
    before: dict[Unit, Unit | None] = {}
    last = next(iter(alignment.actual), None)
    for match in alignment.matches:
        last = match.actual[-1] if match.actual else last
        before.update(dict.fromkeys(match.expected, last))
    return before


def _places(found: Difference, before: dict[Unit, Unit | None], same_pages: bool) -> list[Place]:
    places = [*found.places, *(place for unit in found.actual for place in _places_of(unit))]
    # A figure's box says where it should be, also when something else stands for it.
    for line in found.expected if same_pages else ():
        if line.place:
            places.append(Place(*line.place, expected=True))
        elif not found.actual:
            places += [Place(each.page, each.box, expected=True) for each in _places_of(line) if each.page]
    if not places and found.expected and (neighbour := before.get(found.expected[0])):
        *_, last = _places_of(neighbour) or [Place()]
        if found.page in (None, last.page) or not same_pages:
            # Something is missing right under this.
            under = last.box and (last.box[0], last.box[1] - 2, last.box[2], last.box[1])
            places.append(Place(last.page, under, last.path, expected=True))
    if not places and found.page:
        places.append(Place(found.page, expected=not found.actual))
    return sorted(dict.fromkeys(places), key=lambda place: place.page != found.page)


def _places_of(unit: Unit) -> tuple[Place, ...]:
    if unit.block is None:
        return ()
    return places_of(unit.block.node if unit.role in GROUPS else unit.block)
