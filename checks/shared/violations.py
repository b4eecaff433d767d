"""Parts of the faults that several checks give."""

from collections.abc import Sequence
from typing import Any

from tagcorpus.engine.analysis.text_search import Sighting
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.faults import Place, Subject

MOST_COUNTED = 2000
"""A spec may ask for any number, so a count has this many subjects at most."""


def absence(
    reason: str, seen: Sighting, code: str, subject: Subject = (), page: int | None = None, **more: Any
) -> Violation:
    """The fault of something missing, located where its text is painted and at what stands there instead."""
    page = seen.page or page
    places = [Place(page, expected=True)] if page and not seen.box else []
    at = seen.piece and seen.piece.block
    return Violation(
        reason,
        at,
        page if at or seen.box else None,
        None,
        seen.box,
        code=code,
        subject=subject,
        places=places,
        **more,
    )


def miscounted(name: str, found: int, bound: int) -> Sequence[Subject]:
    """A subject for each that is lacking or too many, so that a count that gets worse is seen."""
    numbers = range(bound, found, -1) if found < bound else range(bound + 1, found + 1)
    return [((name, number),) for number in numbers[:MOST_COUNTED]]
