"""Telling figures apart, though their wording is free."""

from collections import defaultdict
from collections.abc import Sequence

from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.geometry import grown, iou
from tagcorpus.engine.model.roles import OPAQUE

SAME_PLACE = 0.8
"""The least intersection over union of two boxes of one figure."""
_SLACK = 2.0
"""Points added to each side first, so that rounding cannot part two boxes of a thin figure."""


def identify_figures(expected: Sequence[Unit], actual: Sequence[Unit]) -> dict[Unit, int]:
    """A shared number for figures at the same place, or else with the same alt text."""
    wanted = [unit for unit in expected if unit.role in OPAQUE]
    given = [unit for unit in actual if unit.role in OPAQUE]
    on_page: dict[int, list[Unit]] = defaultdict(list)
    for unit in given:
        if unit.place:
            on_page[unit.place[0]].append(unit)
    numbers: dict[Unit, int] = {}
    for unit in wanted:
        others = on_page[unit.place[0]] if unit.place else []
        if (other := _at_same_place(unit, others)) is not None:
            others.remove(other)
            numbers[unit] = numbers[other] = len(numbers) + 1
    alts = {unit.text for unit in wanted if unit not in numbers}
    alts &= {unit.text for unit in given if unit not in numbers}
    by_alt = {alt: -number for number, alt in enumerate(alts - {""}, 1)}
    return {unit: by_alt[unit.text] for unit in (*wanted, *given) if unit.text in by_alt} | numbers


def _at_same_place(unit: Unit, others: list[Unit]) -> Unit | None:
    if unit.place is None:
        return None
    box = unit.place[1]
    best, best_overlap = None, SAME_PLACE
    for other in others:
        if other.place:
            if all(abs(a - b) <= 0.51 for a, b in zip(box, other.place[1], strict=True)):
                return other
            if (overlap := iou(grown(box, _SLACK), grown(other.place[1], _SLACK))) > best_overlap:
                best, best_overlap = other, overlap
    return best
