"""Quality: the share of what a spec asks that a document gets right, weighted by impact."""

import math
from collections.abc import Iterable

from tagcorpus.engine.faults import Fault, is_whole

_KNEE = 0.8
"""Up to here a share counts as it is. Faults can outnumber what is asked, so beyond it the share only nears 1."""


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
        fault.impact.weight * (asks if is_whole(fault.subject) else 1 + len(fault.covers)) for fault in faults
    )
    share, rest = wrong / asks, 1 - _KNEE
    return share if share <= _KNEE else 1 - rest * rest / (share - _KNEE + rest)
