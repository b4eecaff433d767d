"""A backstop is a check that reports only the faults that no other assertion of the spec has found."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace

from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.geometry import Box

_Position = tuple[int, int]
"""Of a result among the results, and of a fault among its faults."""


def without_repeats(
    results: Sequence[Result], backstops: Sequence[int], of_any_topic: Container[str] = ()
) -> list[Result]:
    """Moves each fault of a backstop under a required one of its topic at its place, which then covers its subjects."""
    if not any(results[at].faults for at in backstops):
        return list(results)
    told: dict[tuple[str | None, int | None], list[tuple[Box, _Position]]] = defaultdict(list)
    for at, result in enumerate(results):
        if at not in backstops and not result.advisory and result.expected_failure is None:
            for number, fault in enumerate(result.faults):
                for place in fault.places:
                    for topic in (fault.topic, None):
                        told[topic, place.page] += [(place.box, (at, number))] if place.box else []
    placed = {key: BoxIndex(boxes) for key, boxes in told.items()}
    covered: dict[_Position, list[str]] = defaultdict(list)
    settled = list(results)
    for at in backstops:
        new = []
        for fault in results[at].faults:
            topic = None if results[at].kind in of_any_topic else fault.topic
            if position := _telling(fault, placed.get((topic, fault.page))):
                covered[position] += (fault.subject, *fault.covers)
            else:
                new.append(fault)
        settled[at] = replace(results[at], faults=tuple(new), passed=not new)
    for at in {at for at, _ in covered}:
        faults = (
            replace(fault, covers=(*fault.covers, *covered[at, number]))
            for number, fault in enumerate(results[at].faults)
        )
        settled[at] = replace(results[at], faults=tuple(faults))
    return settled


def _telling(fault: Fault, told: BoxIndex[_Position] | None) -> _Position | None:
    box = fault.places[0].box if fault.places else None
    return next(iter(told.touching(box)), None) if told and box else None
