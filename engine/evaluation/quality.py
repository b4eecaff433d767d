"""Quality: the share of what a spec asks that a document gets right, weighted by impact."""

import math
from collections.abc import Iterable

from tagcorpus.engine.faults import Fault, is_whole
from tagcorpus.engine.faults.subjects import spot_of

_KNEE = 0.8
"""Up to here a share counts as it is. Faults can outnumber what is asked, so beyond it the share only nears 1."""
_COVERED = 0.9
"""Under 1, so that two faults cost more than one that covers both, as when an invented list is also cut in two."""
_FURTHER_ASPECT = 0.02
"""Or a block that is wrong in several ways would cost several times as much as one that is missing."""


def quality_of(assertions: Iterable[tuple[int, Iterable[Fault]]]) -> float:
    """From how many subjects each assertion asks about, and its faults. It is above 0, unless nothing is asked.

    An assertion weighs the root of what it asks, so that one about a thousand words does not drown ten headings.
    """
    right = total = 0.0
    for asks, faults in assertions:
        lost = _share_lost(max(asks, 1), faults)
        right += math.sqrt(asks) * (1 - lost)
        total += math.sqrt(asks) if asks else lost  # A fault that no assertion asked about still costs.
    return right / total if total else 0.0


def _share_lost(asks: int, faults: Iterable[Fault]) -> float:
    wrong = sum(
        fault.impact.weight * (asks if is_whole(fault.subject) else _extent(fault)) for fault in faults
    )
    share, rest = wrong / asks, 1 - _KNEE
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
