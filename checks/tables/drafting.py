"""Drafting table entries."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tagcorpus.checks.shared.values import drafted_box, present
from tagcorpus.checks.tables.cells import draft_cells
from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.checks.tables.faults import repeat_faults
from tagcorpus.checks.tables.joined import JoinedTable, cells_of, has_text, is_header_row, row_key, text_box
from tagcorpus.checks.tables.locating import TableIndex, pages_of
from tagcorpus.engine.analysis.text_search import key_of, opening
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Check, Context, Source
from tagcorpus.engine.ir import Assertion
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.node import Passage
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.tables import Row, grid_of, rows_of
from tagcorpus.engine.text import quoted, squash

SAMPLE_CELL_LENGTH = 80
SAMPLE_CELLS = 6
MOSTLY_EMPTY = 0.3
"""A table is flagged when fewer than this share of its cells hold anything."""
_TITLE_WITHIN = 6
_TOUCHING = 3.0
"""In points: the boxes of two rows may overlap by this much."""


def draft_tables(source: Source, check: Check[TableEntry]) -> list[dict[str, Any]]:
    tables = [JoinedTable(parts) for parts in _continued_tables(source.view)]
    drafts = [(table, _entry(table, source)) for table in tables if table.filled or table.parts[0].bbox]
    params = [TableEntry.from_value(entry) for _, entry in drafts]
    context = Context(source.view, [Assertion("", check.key, each) for each in params])
    entries: list[dict[str, Any]] = []
    for table, entry in drafts:
        variants = (entry, _by_number(entry, table.parts[0]))
        passing = next((each for each in variants if _passes(check, each, context)), None)
        if passing is None:
            message = f"the table {quoted(table.parts[0].text, 40)} cannot be told from its neighbours"
            source.flag("left_out", table.parts[0].page, message)
            continue
        entries.append({"id": f"table-{len(entries) + 1}", **passing})
        for code, message in _doubts(table):
            source.flag(code, table.parts[0].page, f"{entries[-1]['id']} {message}")
    return entries


def _by_number(entry: dict[str, Any], start: Node) -> dict[str, Any]:
    """Where tables overlap, a box cannot tell them apart, and by its text one could answer for another."""
    index = start.view.derived(TableIndex)
    tables = index.on_page[entry["pages"][0]] if entry.get("pages") else list(index.pages)
    place = present(pages=entry.get("pages"), nth=tables.index(start) + 1 if start in tables else None)
    return place | {key: value for key, value in entry.items() if key != "bbox_first_page"}


def _passes(check: Check[TableEntry], entry: dict[str, Any], context: Context) -> bool:
    try:
        return not any(check.evaluate(TableEntry.from_value(entry), context))
    except CannotEvaluate:
        return False


def _continued_tables(view: View) -> list[list[Node]]:
    """A source that makes one Table per page has a habit which other taggers need not share."""
    index = view.derived(TableIndex)
    groups: list[list[Node]] = []
    group_of: dict[Node, list[Node]] = {}
    for table in view.with_role("Table"):
        if table not in group_of:
            groups.append(group_of.setdefault(table, []))
        group = group_of[table]
        group.append(table)
        following = index.following.get(table)
        if following is not None and _continues(group, following, index):
            group_of[following] = group
    return groups


def _continues(group: list[Node], table: Node, index: TableIndex) -> bool:
    first, last = group[0], group[-1]
    if not (index.pages[last] and index.pages[table] and rows_of(first) and rows_of(table)):
        return False
    between = table.view.pieces[last.pieces.stop : table.pieces.start]
    if index.pages[table][0] != index.pages[last][-1] + 1 or any(piece.spoken.strip() for piece in between):
        return False
    top, header = rows_of(table)[0], rows_of(first)[0]
    headed, repeats = is_header_row(cells_of(top)), row_key(top) == row_key(header)
    same_header = headed == is_header_row(cells_of(header)) if repeats else not headed
    return same_header and grid_of(table).columns == grid_of(first).columns


def _entry(table: JoinedTable, source: Source) -> dict[str, Any]:
    start, grid = table.parts[0], table.grid
    pages = sorted({page for part in table.parts for page in pages_of(part) if page >= (start.page or 0)})
    box = (text_box(start, pages[0]) or start.box_on(pages[0])) if pages else None
    place = present(pages=pages, caption_or_heading=_title(start), role="Table")
    boxed = present(bbox_first_page=box and drafted_box(box))
    if source.strict and grid.rows:
        explicit = bool(table.header_cells) and not table.implicit_headers
        repeated = bool(table.repeats) and table.has_header_row and not any(repeat_faults(table))
        facts = present(header_row=repeated or None, explicit_headers=explicit or None)
        return {**place, **boxed, **facts, "cells": draft_cells(grid)}
    repeats_are_headers = all(is_header_row(cells_of(row)) for row, _ in table.repeats)
    header_row, row_headers = table.has_header_row and repeats_are_headers, table.has_row_headers
    other_headers = any(
        not (header_row and c.row == 0) and not (row_headers and c.column == 0) for c in table.header_cells
    )
    facts = present(
        min_rows=len(table.rows),
        columns=grid.columns or None,
        min_full_rows=table.full_rows or None,
        min_cells=len(table.filled) or None,
        regular=(grid.columns > 1 and not table.short_rows) or None,
        header_row=header_row or None,
        row_headers=row_headers or None,
        min_header_cells=len(table.header_cells) if other_headers else None,
        must_contain_row=max(map(_sample, (table.body or grid.rows)[:50]), key=len, default=None),
        last_row_contains=_last_row_text(table),
    )
    return {**place, **facts, **boxed}


def _one_copy(cell: Node) -> Passage:
    """The cell, or its first page if it holds what a repeated row paints on every page."""
    if len(cell.pieces) < 2 or cell.pieces[0].content.page == cell.pieces[-1].content.page:
        return cell
    copies = [Passage(list(part)) for _, part in groupby(cell.pieces, key=lambda piece: piece.content.page)]
    return copies[0] if len({copy.quote for copy in copies}) == 1 and copies[0].quote else cell


def _sample(row: Row) -> list[str]:
    texts = (cell.node.quote for cell in row.cells if _one_copy(cell.node) is cell.node)
    return [text for text in texts if key_of(text) and len(text) <= SAMPLE_CELL_LENGTH][:SAMPLE_CELLS]


def _last_row_text(table: JoinedTable) -> str | None:
    last = next((row for row in reversed(table.grid.rows) if has_text(row.node)), None)
    if last is not None and _has_row_below(last.node, table):
        return None
    texts = (opening(_one_copy(cell.node).quote, 40) for cell in last.cells) if last else ()
    return next((text for text in texts if squash(text)), None)


def _has_row_below(last: Node, table: JoinedTable) -> bool:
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


def _doubts(table: JoinedTable) -> Iterator[tuple[str, str]]:
    grid = table.grid
    cells = grid.cells
    if not any(cell.is_header for cell in cells):
        yield "table_without_th", "has no header cell"
    if len(grid.rows) == 1:
        yield "single_row_table", "has one row, as a table for layout would"
    if table.short_rows:
        yield (
            "table_ragged_rows",
            f"has {len(table.short_rows)} of {len(grid.rows)} rows short of its {grid.columns} columns",
        )
    if copied := next((cell.node for cell in cells if _one_copy(cell.node) is not cell.node), None):
        yield "table_cell_copies", f"has a cell that reads its copy on every page: {quoted(copied.text, 60)}"
    used = sum(cell in table.filled or bool(cell.node.annotations) for cell in cells)
    if used < MOSTLY_EMPTY * len(cells):
        yield "table_mostly_empty", f"has something in only {used} of its {len(cells)} cells"
