"""Faults that keep others from being seen, also those of another assertion: nobody checks a table that is missing."""

from collections import defaultdict
from collections.abc import Iterable

from tagcorpus.engine.faults import Fault
from tagcorpus.engine.geometry import Box, area, grown, intersection

_HIDING = (
    *("_missing", "_extra", "_merged", "_fused", "_split", "_made_artifact", "_hidden", "_hides_structure"),
    *("untagged_text", "role_changed", "text_changed", "list_nesting_wrong", "table_columns_wrong"),
)
"""How the codes end which say that content is absent, or is tagged as something else."""
_ANY = ""
_BAND = 50
"""Points. Boxes are looked up by the bands of a page that they cross."""
_LOWEST_BAND = 300
_MARGIN = 2


class HiddenAreas:
    """The parts of the pages that some faults hide."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self._boxes: dict[tuple[int | None, int, str], list[tuple[Box, int]]] = defaultdict(list)
        for fault in faults:
            hidden_code = _ANY if fault.code.endswith(_HIDING) else fault.code
            for page, box in _boxes(fault):
                for band in range(_band(box[1]), _band(box[3]) + 1):
                    self._boxes[page, band, hidden_code].append((box, fault.impact.rank))

    def hide(self, fault: Fault) -> bool:
        """Whether most of the fault's first box lies under a fault that is at least as grave.

        Any fault hides those of its own code: that is the same fault, on content that is cut or painted otherwise.
        """
        return any(
            rank >= fault.impact.rank and 2 * area(intersection(box, hiding)) > area(box)
            for page, box in _boxes(fault)[:1]
            for code in (_ANY, fault.code)
            for hiding, rank in self._boxes.get((page, _band((box[1] + box[3]) / 2), code), ())
        )


def _boxes(fault: Fault) -> list[tuple[int | None, Box]]:
    return [(place.page, grown(place.box, _MARGIN)) for place in fault.places if place.box]


def _band(y: float) -> int:
    return int(min(max(y / _BAND, 0), _LOWEST_BAND))
