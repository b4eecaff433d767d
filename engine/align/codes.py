"""The fault code of a difference: the one that a check gives the same fault."""

from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.model.reading import replacements, respells
from tagcorpus.engine.model.roles import CELLS, is_heading
from tagcorpus.engine.model.runs import Described

_HEADING = "H"

MISSING = {
    _HEADING: "heading_missing",
    "Figure": "figure_missing",
    "Formula": "formula_missing",
    "Table": "table_missing",
    "L": "list_missing",
    "LI": "list_item_missing",
    "TOC": "toc_entry_missing",
    "TOCI": "toc_entry_missing",
    "Caption": "caption_missing",
    "Note": "note_missing",
    "FENote": "note_missing",
}
EXTRA = {
    _HEADING: "heading_extra",
    "Figure": "figure_extra",
    "Formula": "formula_extra",
    "Table": "table_extra",
    "L": "list_extra",
    "LI": "list_item_extra",
    "TOC": "toc_entry_extra",
    "TOCI": "toc_entry_extra",
}
SPLIT = {
    _HEADING: "heading_split",
    "Figure": "figure_split",
    "Formula": "figure_split",
    "Table": "table_split",
    "L": "list_split",
    "TOC": "list_split",
}
MERGED = {"LI": "list_items_merged", "Table": "tables_merged", "L": "lists_merged", "TOC": "lists_merged"}

_OF_KIND = {
    Kind.MOVED: "order_changed",
    Kind.UNMARKED: "untagged_text",
    Kind.HIDDEN: "text_hidden",
    Kind.CELL_FUSED: "cells_fused",
    Kind.ALT: "alt_changed",
    Kind.REORDERED: "order_inside_block",
    Kind.SPACING: "words_not_intact",
    Kind.SPAN: "cell_span_wrong",
    Kind.HEADERS: "cell_headers_wrong",
    Kind.GRID: "table_columns_wrong",
    Kind.NESTING: "list_nesting_wrong",
    Kind.LABEL: "list_label_wrong",
    Kind.LINK: "link_broken",
    Kind.NOTE: "note_not_tied",
    Kind.CAPTION: "caption_detached",
    Kind.FIELD: "field_broken",
    Kind.LANGUAGE: "language_wrong",
    Kind.UNREADABLE: "content_unread",
}


def code_of(found: Difference) -> str:
    if code := found.code or _OF_KIND.get(found.kind):
        return code
    before, after = (_family(side[0].role) if side else "" for side in (found.expected, found.actual))
    match found.kind:
        case Kind.RETAGGED:
            return role_code(before, after)
        case Kind.SPLIT:
            return SPLIT.get(before or after, "paragraph_split")
        case Kind.MERGED:
            return MERGED.get(before, "blocks_merged")
        case Kind.EXTRA:
            return "text_extra" if before else EXTRA.get(after, "text_extra")
        case Kind.TEXT if _is_read_as_alt(found):
            return "text_hidden"
        case Kind.TEXT:
            return "cell_text_wrong" if before in CELLS else "text_changed"
    lost = "text_made_artifact" if found.kind is Kind.ARTIFACT else "text_missing"
    if before in CELLS:
        return "table_row_missing" if _is_whole_row(found) else "cell_text_wrong"
    return lost if after else MISSING.get(before, lost)


def role_code(expected: str, actual: str) -> str:
    """The code of a block that has another role."""
    before, after = _family(expected), _family(actual)
    if before == after == _HEADING:
        return "heading_level_wrong"
    if {before, after} == CELLS:
        return "header_cell_as_data" if before == "TH" else "data_cell_as_header"
    return MISSING.get(before) or EXTRA.get(after, "role_changed")


def _is_read_as_alt(found: Difference) -> bool:
    """Whether an Alt or E that says something else is read in place of the block's text."""
    replaced = (each for unit in found.actual for each in replacements(unit.pieces))
    return any(
        isinstance(actual, Described) and not respells(painted, actual) for painted, actual in replaced
    )


def _family(role: str) -> str:
    return _HEADING if is_heading(role) else role


def _is_whole_row(found: Difference) -> bool:
    cells = [unit.slot.node for unit in found.expected if unit.slot]
    if found.actual or not cells:
        return not found.actual and len(found.expected) > 1
    row = cells[0].parent
    return row is not None and {cell for cell in row.children if cell.quote} <= set(cells)
