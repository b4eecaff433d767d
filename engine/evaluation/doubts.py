"""Places where a draft doubts its source, and so accepts a second reading beside the source's own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.faults import Fault, Place
from tagcorpus.engine.geometry import Box, area, centre, contains, grown, intersection, iou, union
from tagcorpus.engine.model.roles import CELLS

LEAST_INSIDE = 0.5
"""The share of a fault's box that must lie in the doubted boxes."""

SAME_EXTENT = 0.7
"""The least intersection over union of a joined block and the doubted blocks that it touches."""
LEVELS = ("H1", "H2", "H3", "H4", "H5", "H6")

_OF_NEW_TABLE = ("headers_undetermined", "table_parts_misplaced", "table_ragged_rows")
_ROW = 30.0
"""In points: the height of a row or two."""
_LOST = ("heading_missing", "figure_missing", "formula_missing", "caption_missing")

CODES_OF_READING: Mapping[str, Sequence[str]] = {
    "heading": ("heading_extra", "heading_level_wrong"),
    **dict.fromkeys(LEVELS, ("heading_level_wrong",)),
    "paragraph": ("heading_missing", "caption_missing", "role_changed"),
    "paragraphs": ("list_missing", "list_item_missing", "table_missing", "paragraph_split"),
    "list": ("list_extra", "list_item_extra", "list_nesting_wrong", "list_items_merged"),
    "sublist": ("list_nesting_wrong", "list_item_missing", "list_extra"),
    "table": ("table_extra", "order_changed", "paragraph_split", *_OF_NEW_TABLE),
    "header_cells": ("data_cell_as_header", "cell_headers_wrong", "headers_undetermined"),
    "other_rows": (
        "table_row_missing",
        "header_cell_as_data",
        "cells_fused",
        "cell_text_wrong",
        *_OF_NEW_TABLE,
    ),
    "caption": ("role_changed",),
    "note": ("role_changed", "note_without_id"),
    "figure": ("figure_extra", "figure_without_alt"),
    "artifact": ("text_made_artifact", "text_missing", "cell_text_wrong", *_LOST),
    "content": ("text_extra", "heading_extra", "figure_extra", "list_item_extra"),
    "joined": ("blocks_merged", "list_items_merged", "lists_merged", "tables_merged"),
    "split": ("paragraph_split", "heading_split", "list_item_extra"),
    "moved": ("order_changed",),
    "other_language": ("language_wrong",),
}
"""For each second reading, the faults that a spec of the source finds in a tagging that has it."""


class Doubt(NamedTuple):
    reading: str
    page: int
    box: Box


def doubts_of(spec: Mapping[str, Any]) -> Iterator[Doubt]:
    """What the flags of a spec accept. Review narrows a draft: by removing a flag, or by signing the whole."""
    for flag in () if spec.get("reviewed_by") else spec.get("review_flags") or ():
        for reading, by_page in flag.get("accepts", {}).items():
            for page, boxes in by_page.items():
                yield from (Doubt(reading, int(page), (x0, y0, x1, y1)) for x0, y0, x1, y1 in boxes)


class Doubts:
    def __init__(self, doubts: Iterable[Doubt] = ()) -> None:
        self._by_page: dict[int | None, list[Doubt]] = {}
        for doubt in doubts:
            self._by_page.setdefault(doubt.page, []).append(doubt)
        self._placed = {
            page: BoxIndex((grown(each.box, _ROW), each) for each in found)
            for page, found in self._by_page.items()
        }

    def _near(self, page: int | None, box: Box | None) -> Sequence[Doubt]:
        if box is None or page not in self._placed:
            return self._by_page.get(page, ())
        return self._placed[page].touching(box)

    def cover(self, page: int | None, box: Box | None, *readings: str) -> bool:
        """Whether one of these readings is accepted for what stands in a box."""
        return _is_inside(box, [each for each in self._near(page, box) if each.reading in readings])

    def accept(self, fault: Fault) -> bool:
        """Whether a fault is only the second reading of a doubted place."""
        accepted = sum(self._accept_at(place, fault.code) for place in fault.places)
        # A whole column that moves is not excused by one doubted block in it.
        return accepted > 0 and (fault.code != "order_changed" or 2 * accepted >= len(fault.places))

    def _accept_at(self, place: Place, code: str) -> bool:
        # What has left the tree is no other reading of it, unless it should leave. A row that is joined to
        # another is missing too; `tree_text_coverage` tells that from a lost one.
        in_tree = place.path is not None and not place.expected
        doubts = [
            doubt
            for doubt in self._near(place.page, place.box)
            if code in CODES_OF_READING[doubt.reading]
            and (in_tree or doubt.reading in ("artifact", "other_rows"))
        ]
        if code in _OF_NEW_TABLE:
            # These are at one row or cell, which may be empty, or a header above what was doubted.
            return any(place.box is None or intersection(place.box, grown(each.box, _ROW)) for each in doubts)
        box, role = place.box, (place.path or "").rpartition(" > ")[2].partition("[")[0]
        if box is None:
            return False
        if code == "order_changed" and role not in CELLS:
            # A source without the table has no order of cells, but it has one of paragraphs.
            doubts = [each for each in doubts if each.reading != "table"]
        joined = [each.box for each in doubts if each.reading == "joined" and intersection(box, each.box)]
        if joined and iou(grown(box, 1), grown(union(joined) or box, 1)) >= SAME_EXTENT:
            return True
        # A count of rows or items is at fault in the whole table or list around the doubted ones.
        parts = [each for each in doubts if each.reading in ("other_rows", "sublist")]
        if role in ("Table", "L") and any(contains(box, centre(each.box)) for each in parts):
            return True
        others = [each for each in doubts if each.reading != "joined"]
        return _is_inside(
            box, [each for each in others if each.reading not in LEVELS or each.reading == role]
        )


def _is_inside(box: Box | None, doubts: Sequence[Doubt]) -> bool:
    if box is None or not doubts:
        return False
    box = grown(box, 0.1)  # A rule has no area.
    return sum(area(intersection(box, grown(each.box, 1))) for each in doubts) >= LEAST_INSIDE * area(box)
