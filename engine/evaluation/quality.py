"""Quality: the share of what a spec asks that a document gets right, weighted by impact."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tagcorpus.engine.faults import Fault, is_whole
from tagcorpus.engine.faults.subjects import spot_of

CONTENT = "content"
"""What an assertion asks about if that is all that the pages paint. However many do, it counts once."""
LINES_OF_A_PAGE = 20
"""To count the lines would cost more than it tells."""

_LINES_OF_A_BLOCK = 4
"""The most lines that one subject stands for, where an assertion counts the content by larger things."""
_KNEE = 0.8
"""Up to here a share counts as it is. Faults can outnumber what is asked, so beyond it the share only nears 1."""
_COVERED = 0.9
"""Under 1, so that two faults cost more than one that covers both, as when an invented list is also cut in two."""
_FURTHER_ASPECT = 0.02
"""Or a block that is wrong in several ways would cost several times as much as one that is missing."""


class _Asked(NamedTuple):
    """What one assertion asks of one kind, and what is wrong with that."""

    subjects: int
    faults: list[Fault]


def quality_of(assertions: Iterable[tuple[Mapping[str, int], Iterable[Fault]]]) -> float:
    """The mean share that is right of each kind of thing. It is above 0, unless nothing is asked.

    A kind weighs the logarithm of its number, so that a thousand lines do not drown three headings.
    """
    kinds: dict[str | None, list[_Asked]] = defaultdict(list)
    for numbers, faults in assertions:
        parts = {about: _Asked(number, []) for about, number in numbers.items()}
        others = parts.get(CONTENT) or next(iter(parts.values()))
        for fault in faults:
            parts.get(fault.topic, others).faults.append(fault)
        for about, part in parts.items():
            kinds[about if part.subjects else None].append(part)
    right, total = (
        0.0,
        sum(_share(_wrong(each), 1) for each in kinds.pop(None, ())),
    )  # Unasked faults cost too.
    for kind, group in kinds.items():
        if kind == CONTENT:
            number = max(len(group), *(each.subjects for each in group))
            lines = (_wrong(each) * min(number / each.subjects, _LINES_OF_A_BLOCK) for each in group)
            lost = _share(sum(lines), number)
        else:
            number = sum(each.subjects for each in group)
            lost = sum(each.subjects * _share(_wrong(each), each.subjects) for each in group) / number
        weight = math.log2(1 + number)
        right, total = right + weight * (1 - lost), total + weight
    return right / total if total else 0.0


def _wrong(asked: _Asked) -> float:
    return sum(
        fault.impact.weight * (max(asked.subjects, 1) if is_whole(fault.subject) else _extent(fault))
        for fault in asked.faults
    )


def _share(wrong: float, number: int) -> float:
    share, rest = wrong / number, 1 - _KNEE
    return share if share <= _KNEE else 1 - rest * rest / (share - _KNEE + rest)


def _extent(fault: Fault) -> float:
    """How many of the things that are asked about it makes wrong."""
    pages = {place.page for place in fault.places if place.page}
    extent, wholes = 1.0, {fault.subject, fault.subject.rpartition(".")[0]}
    for subject in fault.covers:
        whole = subject.rpartition(".")[0]
        # Spots on one page have that as their whole, and are things of their own.
        is_aspect = whole in wholes and not is_whole(whole) and not spot_of(subject, pages)
        extent += _FURTHER_ASPECT if is_aspect else _COVERED
        wholes.add(whole)
    return extent
