"""Changes to what is said beside the text: summaries, descriptions, decoration, the inside of formulas."""

from collections.abc import Iterator
from itertools import islice

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.analysis.details import details_of
from tagcorpus.engine.analysis.details.comparing import mismatches
from tagcorpus.engine.analysis.lookup import unit_index
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Node, Passage, View

_FIRST_PIECES = 4
"""An element is known by its first words, so a change further on leaves its details to be compared."""


def detail_changes(expected: View, actual: View, touched: set[Unit]) -> Iterator[Difference]:
    """`touched` are the blocks that other changes name. Those take their details along."""
    every = list(mismatches(details_of(expected), details_of(actual)))
    # What is lost with a changed block may turn up as new beside it.
    taken_along = {
        (each.name, each.value)
        for found in (every if touched else ())
        for view, each in zip((expected, actual), found, strict=True)
        if each and any(_is_touched(view, at, touched) for at in (each.at, each.leads_to) if at)
    }
    for found in every:
        detail = found.detail
        if any(each and (each.name, each.value) in taken_along for each in found):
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


def _is_touched(view: View, at: Passage, touched: set[Unit]) -> bool:
    units = units_of(view)
    start = at.pieces.start if isinstance(at, Node) else at.pieces[0].index
    spoken = [piece.index for piece in islice(at.pieces, _FIRST_PIECES) if piece.spoken.strip()]
    indexes = {unit_index(view, each) for each in spoken or [start]}
    return any(units[index] in touched for index in indexes - {-1})
