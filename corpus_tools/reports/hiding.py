"""Where subjects cannot tell that a fault is not new, its place can.

A fault can keep another from being seen: nobody checks the words of a table that is missing. And a subject that
stands on the page moves a little when a tagger cuts or paints that content otherwise.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tagcorpus.engine.faults import Fault, wholes_of
from tagcorpus.engine.faults.subjects import spot_of
from tagcorpus.engine.geometry import Box, area, grown, intersection, iou

Found = tuple[str, Fault]
"""A fault, after the id of its assertion."""

_HIDING = frozenset(
    [
        *(f"{what}_missing" for what in ("text", "heading", "list", "table", "figure", "formula")),
        *(f"{what}_missing" for what in ("caption", "link", "note", "field")),
        *("untagged_text", "text_made_artifact", "figure_made_artifact", "text_hidden", "text_changed"),
        *("role_changed", "blocks_merged", "figure_extra", "formula_extra", "figure_hides_structure"),
    ]
)
"""These say that all which is at their place is absent, or is read as something else."""
_BAND = 50
"""Points. Boxes are looked up by the bands of a page that they cross."""
_LAST_BAND = 300
_MARGIN = 2


class HiddenAreas:
    """The parts of the pages under those faults of one run that the other run does not have."""

    def __init__(self, faults: Iterable[Found], of_other_run: Sequence[Found]) -> None:
        self._still_there = {(fault.subject, fault.code) for _, fault in of_other_run}
        unchanged = {(fault.subject, fault.code, fault.covers) for _, fault in of_other_run}
        self._boxes: dict[tuple[int | None, int], list[tuple[Box, Found]]] = defaultdict(list)
        self._spots: dict[str, int] = defaultdict(int)
        for assertion, fault in faults:
            if fault.code in _HIDING and (fault.subject, fault.code) not in self._still_there:
                for spot in filter(None, (_spot(each, fault) for each in (fault.subject, *fault.covers))):
                    self._spots[spot] = max(self._spots[spot], fault.impact.rank)
            if (fault.subject, fault.code, fault.covers) not in unchanged:
                for page, box in _boxes(fault):
                    for band in range(_band(box[1]), _band(box[3]) + 1):
                        self._boxes[page, band].append((box, (assertion, fault)))

    def hide(self, assertion: str, fault: Fault) -> bool:
        """Whether the other run's fault lies under these. One of order needs only one of its blocks to."""
        hidden = [self._hide_box(assertion, fault, page, box) for page, box in _boxes(fault)]
        return any(hidden) and (all(hidden) or fault.topic == "order")

    def _hide_box(self, assertion: str, fault: Fault, page: int | None, box: Box) -> bool:
        return any(
            2 * area(intersection(box, upper_box)) > area(box)
            and self._accounts_for(upper, fault, owner == assertion, iou(box, upper_box) > 0.5)
            for upper_box, (owner, upper) in self._boxes.get((page, _band((box[1] + box[3]) / 2)), ())
        )

    def hide_part(self, subject: str, fault: Fault) -> bool:
        """The same for one of the subjects that a fault covers, which has no box of its own."""
        return self._spots.get(_spot(subject, fault) or "", -1) >= fault.impact.rank

    def _accounts_for(self, upper: Fault, fault: Fault, same_assertion: bool, same_place: bool) -> bool:
        if upper.impact.rank < fault.impact.rank:
            return False
        if same_assertion and upper.code == fault.code:
            return len(fault.covers) <= len(upper.covers) or (same_place and upper.code in _HIDING)
        is_graver = upper.impact.rank > fault.impact.rank
        # Something missing may be placed at its first words only, so its box does not tell its size.
        if (upper.subject, upper.code) in self._still_there or (fault.code in _HIDING and not is_graver):
            return False
        if is_graver and upper.code in _HIDING and upper.subject in wholes_of(fault.subject):
            return True
        if fault.code == "table_split" and upper.code not in _HIDING:
            return False  # A cut shows whatever else is wrong with a table that is there.
        if same_assertion:
            # Faults with covers may be counts, which all have the place of their whole table or list.
            return same_place and (is_graver or not fault.covers)
        return upper.code in _HIDING or (same_place and is_graver and upper.topic == fault.topic == "tables")


def _spot(subject: str, fault: Fault) -> str | None:
    return spot_of(subject, (place.page for place in fault.places if place.page))


def _boxes(fault: Fault) -> Iterator[tuple[int | None, Box]]:
    return ((place.page, grown(place.box, _MARGIN)) for place in fault.places if place.box)


def _band(y: float) -> int:
    return int(min(max(y / _BAND, 0), _LAST_BAND))
