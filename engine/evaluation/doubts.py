"""Places where a draft doubts its source, and so accepts a second reading beside the source's own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.engine.faults import Fault, Place
from tagcorpus.engine.geometry import Box, area, grown, intersection

LEAST_INSIDE = 0.5
"""The share of a fault's box that must lie in the doubted boxes."""

_OF_NEW_TABLE = ("headers_undetermined", "table_ragged_rows")
_LOST = ("heading_missing", "figure_missing", "formula_missing", "caption_missing")

CODES_OF_READING: Mapping[str, Sequence[str]] = {
    "heading": ("heading_extra",),
    "other_level": ("heading_level_wrong",),
    "paragraph": ("heading_missing", "caption_missing", "role_changed"),
    "paragraphs": ("list_missing", "list_item_missing", "table_missing", "paragraph_split"),
    "list": ("list_extra", "list_item_extra", "list_nesting_wrong", "list_items_merged"),
    "sublist": ("list_nesting_wrong", "list_item_missing", "list_extra"),
    "table": ("table_extra", "paragraph_split", *_OF_NEW_TABLE),
    "header_cells": ("data_cell_as_header", "cell_headers_wrong", "headers_undetermined"),
    "other_rows": ("table_row_missing", "cells_fused", "cell_text_wrong", "cell_span_wrong", *_OF_NEW_TABLE),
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
    """What the flags of a spec accept. A flag that is removed accepts nothing, which is how review narrows a draft."""
    for flag in spec.get("review_flags") or ():
        for reading, by_page in flag.get("accepts", {}).items():
            for page, boxes in by_page.items():
                yield from (Doubt(reading, int(page), (x0, y0, x1, y1)) for x0, y0, x1, y1 in boxes)


class Doubts:
    def __init__(self, doubts: Iterable[Doubt] = ()) -> None:
        self._by_page: dict[int | None, list[Doubt]] = {}
        for doubt in doubts:
            self._by_page.setdefault(doubt.page, []).append(doubt)

    def cover(self, page: int | None, box: Box | None, *readings: str) -> bool:
        """Whether one of these readings is accepted for what stands in a box."""
        return _is_inside(box, [each for each in self._by_page.get(page, ()) if each.reading in readings])

    def accept(self, fault: Fault) -> bool:
        """Whether a fault is only the second reading of a doubted place."""
        return any(self._accept_at(place, fault.code) for place in fault.places)

    def _accept_at(self, place: Place, code: str) -> bool:
        # What has left the tree is no other reading of it, unless it should leave.
        in_tree = place.path is not None and not place.expected
        doubts = [
            doubt
            for doubt in self._by_page.get(place.page, ())
            if code in CODES_OF_READING[doubt.reading] and (in_tree or doubt.reading == "artifact")
        ]
        return _is_inside(place.box, doubts)


def _is_inside(box: Box | None, doubts: Sequence[Doubt]) -> bool:
    if box is None or not doubts:
        return False
    box = grown(box, 0.1)  # A rule has no area.
    return sum(area(intersection(box, grown(each.box, 1))) for each in doubts) >= LEAST_INSIDE * area(box)
