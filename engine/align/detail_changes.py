"""Changes to what is said beside the text: summaries, descriptions, decoration, the inside of formulas."""

from collections.abc import Iterator
from itertools import islice

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.analysis.details import Detail, details_of
from tagcorpus.engine.analysis.details.comparing import mismatches
from tagcorpus.engine.analysis.lookup import unit_index
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Node, View

_FIRST_PIECES = 4
"""An element is known by its first words, so a change further on leaves its details to be compared."""


def detail_changes(expected: View, actual: View, touched: set[Unit]) -> Iterator[Difference]:
    """`touched` are the blocks that other changes name. Those take their details along."""
    for found in mismatches(details_of(expected), details_of(actual)):
        detail = found.detail
        if _is_touched(expected, found.expected, touched) or _is_touched(actual, found.actual, touched):
            continue
        # A description that is new is a change, as alt text is. The other lacks are made up for in silence.
        if found.expected or not detail.may_be_new or detail.name in ("link_description", "mathml"):
            places = (found.actual or detail).places
            if found.actual is None:
                places = tuple(place._replace(path=None, expected=True) for place in places)
            code, subjects = detail.kind.code, [detail.subject]
            yield Difference(
                Kind.DETAIL, found.message, detail.page, code=code, subjects=subjects, places=places
            )


def _is_touched(view: View, detail: Detail | None, touched: set[Unit]) -> bool:
    if not touched or detail is None or detail.at is None:
        return False
    at, units = detail.at, units_of(view)
    start = at.pieces.start if isinstance(at, Node) else at.pieces[0].index
    spoken = [piece.index for piece in islice(at.pieces, _FIRST_PIECES) if piece.spoken.strip()]
    indexes = {unit_index(view, each) for each in spoken or [start]}
    return any(units[index] in touched for index in indexes - {-1})
