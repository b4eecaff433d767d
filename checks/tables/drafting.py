"""Drafting table entries."""

from itertools import groupby
from typing import Any

from tagcorpus.checks.shared.entries import passing_entries
from tagcorpus.checks.shared.values import drafted_box, present
from tagcorpus.checks.tables.cells import without_empty_rows
from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.checks.tables.faults import full_rows, has_row_headers, repeat_faults
from tagcorpus.checks.tables.locating import TableIndex, pages_of, text_box
from tagcorpus.engine.analysis.joined_tables import WholeTable, has_text, is_header_row, whole_tables
from tagcorpus.engine.analysis.text_search import opening
from tagcorpus.engine.evaluation.check import Check, Source
from tagcorpus.engine.ir import is_rest
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.headers import Place, header_cells, positional_scopes, slots_of
from tagcorpus.engine.model.node import Passage
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.tables import Grid, Row, rows_of
from tagcorpus.engine.text import key_of, quoted, squash

SAMPLE_CELL_LENGTH = 80
SAMPLE_CELLS = 6
_TITLE_WITHIN = 6
_TOUCHING = 3.0
"""In points: the boxes of two rows may overlap by this much."""


def draft_tables(source: Source, check: Check[TableEntry]) -> list[dict[str, Any]]:
    tables = [table for table in whole_tables(source.view) if table.filled or table.parts[0].bbox]
    drafted = passing_entries(check, source.view, [_variants(table, source) for table in tables])
    entries: list[dict[str, Any]] = []
    for table, entry in zip(tables, drafted, strict=True):
        if entry is None:
            message = f"the table {quoted(table.parts[0].text, 40)} cannot be told from its neighbours"
            source.flag("left_out", table.parts[0].page, message)
        else:
            entries.append({"id": f"table-{len(entries) + 1}", **entry})
    return entries


def _variants(table: WholeTable, source: Source) -> list[dict[str, Any]]:
    """The last goes by number: where tables overlap, a box cannot tell them apart."""
    start = next((part for part in table.parts if rows_of(part)), table.parts[0])
    own_pages = {page for part in table.parts for page in pages_of(part) if page >= (start.page or 0)}
    pages = [] if source.portable else sorted(own_pages)
    box = (text_box(start, pages[0]) or start.box_on(pages[0])) if pages else None
    boxed = present(bbox_first_page=box and drafted_box(box))
    facts = _every_cell(table, source) if source.strict and table.grid.rows else _sampled(table)
    rest = {"role": "Table", **boxed, **facts} if source.strict else {"role": "Table", **facts, **boxed}
    among = source.view.derived(TableIndex).starts_on(pages[0] if pages else None)
    nth = next((number for number, part in enumerate(among, 1) if part in table.parts), None)
    # `flow` holds a table to its place among the headings, and one fault should fail once.
    titles = [None] if source.strict else dict.fromkeys([_title(table.parts[0]), None])
    found = [{**present(pages=pages, caption_or_heading=title), **rest} for title in titles]
    numbered = {**present(pages=pages, nth=nth), "role": "Table", **facts}
    return [*found, numbered]


def _every_cell(table: WholeTable, source: Source) -> dict[str, Any]:
    grid = without_empty_rows(table.grid) if table.filled else table.grid
    explicit = bool(table.header_cells) and not table.implicit_headers
    # In another layout, any table may run over a page and repeat its header row.
    repeated = (
        (bool(table.repeats) or source.portable) and _has_header_row(table) and not any(repeat_faults(table))
    )
    return present(
        header_row=repeated or None,
        explicit_headers=explicit or None,
        allow_empty_rows=len(table.grid.rows) - len(grid.rows) or None,
        cells=_cells(grid),
    )


def _has_header_row(table: WholeTable) -> bool:
    return bool(table.rows) and is_header_row(table.rows[0].node)


def _sampled(table: WholeTable) -> dict[str, Any]:
    grid = table.grid
    header_row = _has_header_row(table) and all(map(is_header_row, table.repeats))
    other_headers = any(not (header_row and cell.row == 0) for cell in table.header_cells)
    return present(
        min_rows=min(len(without_empty_rows(grid).rows), len(table.rows)),
        columns=grid.columns or None,
        min_full_rows=full_rows(table) or None,
        min_cells=len(table.filled) or None,
        regular=(grid.columns > 1 and not table.short_rows) or None,
        header_row=header_row or None,
        row_headers=has_row_headers(table) or None,
        min_header_cells=len(table.header_cells) if other_headers else None,
        must_contain_row=max(map(_sample, (table.body or grid.rows)[:50]), key=len, default=None),
        last_row_contains=_last_row_text(table),
    )


def _cells(grid: Grid) -> list[list[Any]]:
    """Scopes and headers are written only where position does not give them."""
    slots = slots_of(grid)
    by_name: dict[Place, frozenset[Place]] = {}
    by_scope = by_name
    if any(slot.headers for row in slots for slot in row):
        by_name = header_cells(slots)
        by_scope = header_cells([[slot._replace(headers=None) for slot in row] for row in slots])
    rows = []
    for row, row_slots, default in zip(grid.rows, slots, positional_scopes(slots), strict=True):
        drafted: list[Any] = []
        for cell, slot in zip(row.cells, row_slots, strict=True):
            entry: dict[str, Any] = {cell.node.role: cell.node.quote}
            entry.update(
                {name: n for name, n in (("rowspan", cell.rowspan), ("colspan", cell.colspan)) if n > 1}
            )
            if slot.is_header and slot.scope not in (None, default):
                entry["scope"] = slot.scope
            if by_name.get(slot.place) != by_scope.get(slot.place):
                entry["headers"] = [[r + 1, c + 1] for r, c in sorted(by_name[slot.place])]
            drafted.append(entry["TD"] if list(entry) == ["TD"] and not is_rest(entry["TD"]) else entry)
        rows.append(drafted)
    return rows


def _one_copy(cell: Node) -> Passage:
    """The cell, or its first page if it holds what a repeated row paints on every page."""
    if len(cell.pieces) < 2 or cell.pieces[0].content.page == cell.pieces[-1].content.page:
        return cell
    copies = [Passage(list(part)) for _, part in groupby(cell.pieces, key=lambda piece: piece.content.page)]
    return copies[0] if len({copy.quote for copy in copies}) == 1 and copies[0].quote else cell


def _sample(row: Row) -> list[str]:
    texts = (cell.node.quote for cell in row.cells if _one_copy(cell.node) is cell.node)
    return [text for text in texts if key_of(text) and not is_rest(text) and len(text) <= SAMPLE_CELL_LENGTH][
        :SAMPLE_CELLS
    ]


def _last_row_text(table: WholeTable) -> str | None:
    last = next((row for row in reversed(table.grid.rows) if has_text(row.node)), None)
    if last is not None and _has_row_below(last.node, table):
        return None
    texts = (opening(_one_copy(cell.node).quote, 40) for cell in last.cells) if last else ()
    return next((text for text in texts if squash(text)), None)


def _has_row_below(last: Node, table: WholeTable) -> bool:
    """Some producers put a TFoot before the body, but a tagger is right to read it where it stands."""
    page = max(last.pages, default=0)
    own = last.box_on(page)
    others = (row.node.box_on(page) for row in table.grid.rows if has_text(row.node))
    return own is not None and any(box is not None and box[3] < own[1] + _TOUCHING for box in others)


def _title(table: Node) -> str | None:
    captions = [child for child in table.children if child.role == "Caption"]
    first = table.pieces[0].block.index if len(table.pieces) else 0
    before = reversed(table.view.blocks[max(first - _TITLE_WITHIN, 0) : first])
    titles = [*captions, *(block for block in before if block.role == "Caption" or is_heading(block.role))]
    text = opening(titles[0].quote, 60) if titles else ""
    return text if squash(text) else None
