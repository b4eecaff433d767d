"""What is wrong with a table that has been found."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tagcorpus.checks.shared.expected import Text, holds, literal, reads, shown
from tagcorpus.checks.shared.violations import miscounted
from tagcorpus.checks.tables.cells import CellComparison, extra_row, role_fault_code
from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.engine.analysis.joined_tables import WholeTable, cells_of, has_text, is_header_row
from tagcorpus.engine.analysis.layout import lines
from tagcorpus.engine.analysis.text_search import on_page, stray_text, whereabouts
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import Place, Subject, painted_subject
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.tables import Row, spans_of
from tagcorpus.engine.text import counted, quoted, squash


def row_has(context: Context, row: Row, texts: Sequence[Text]) -> bool:
    cells = iter(sorted(row.cells + row.from_above, key=lambda cell: cell.column))
    return all(any(reads(context, text, cell.node) for cell in cells) for text in texts)


def last_row(table: WholeTable) -> Node | None:
    return next((row.node for row in reversed(table.grid.rows) if has_text(row.node)), None)


def full_rows(table: WholeTable) -> int:
    def is_full(row: Row) -> bool:
        covered = sum(cell.colspan for cell in row.cells + row.from_above if cell in table.filled)
        return bool(row.cells) and covered >= table.grid.columns

    return sum(map(is_full, table.grid.rows))


def _rows_not_led_by_header(table: WholeTable) -> list[Row]:
    def is_led(row: Row) -> bool:
        leader = min(row.cells + row.from_above, key=lambda cell: cell.column, default=None)
        return leader is not None and leader.is_header

    return [row for row in table.body if not is_led(row)]


def has_row_headers(table: WholeTable) -> bool:
    return 2 * len(_rows_not_led_by_header(table)) < len(table.body)


def table_faults(entry: TableEntry, table: WholeTable, context: Context) -> Iterator[Violation]:
    """Most telling first."""
    if entry.cells is not None:
        faults = CellComparison(entry.cells, table, entry.allow_empty_rows, context).faults()
        yield from faults
        if entry.header_row:
            said = {fault.at for fault in faults}
            repeated = [fault for fault in repeat_faults(table, said) if fault.at not in said]
            yield from repeated
            entry = replace(entry, header_row=not (faults or repeated))  # It would say the same again.
    sizes = list(_size_fault(entry, table, context))
    rows_lost = [fault for fault in sizes if fault.code == "table_row_missing"]
    yield from rows_lost
    yield from _header_faults(entry, table)
    if entry.must_contain_row:
        yield from _row_text_faults(entry.must_contain_row, table, context)
    yield from (fault for fault in sizes if fault not in rows_lost)
    yield from _extra_rows(entry, table)
    if entry.last_row_contains is not None:
        yield from _last_row_faults(entry.last_row_contains, table, context)


def repeat_faults(table: WholeTable, faulty: Container[object] = ()) -> Iterator[Violation]:
    """A repeated header row is not in the grid, but a reader still meets it. A faulty cell is no model for it."""
    for row, original in table.repeats.items():
        for cell, first in zip(cells_of(row), cells_of(original), strict=True):
            name = f"cell {quoted(cell.text)} of the header row repeated{on_page(row.page)}"
            if first in faulty:
                continue
            if spans_of(cell) != spans_of(first):
                yield _on_cell(
                    f"{name} has another span than at first", cell, "header_row", "cell_span_wrong"
                )
            elif cell.role != first.role and has_text(cell):
                reason = f"{name} is tagged as {cell.role}, not {first.role}"
                yield _on_cell(reason, cell, "header_row", role_fault_code(first.role))


def _on_cell(reason: str, cell: Node, key: str, code: str) -> Violation:
    return Violation(reason, cell, path=(key,), code=code, subject=(key, *painted_subject(cell)))


def _name(table: WholeTable) -> str:
    return f"the table{on_page(table.parts[0].page)}"


def _header_row_faults(table: WholeTable) -> Iterator[Violation]:
    rows = [row.node for row in table.rows]
    first = next((number for number, row in enumerate(rows) if has_text(row) or is_header_row(row)), None)
    if first is None:
        reason = f"{_name(table)} has no header row, nor any other with text"
        yield Violation(
            reason, table.parts[0], path=("header_row",), code="table_without_th", subject=("header_row",)
        )
        return
    if not (rows and is_header_row(rows[0])):
        for number, row in enumerate(rows[:first]):
            fault = extra_row(row, number)
            reason = f"{_name(table)} has an empty row before its header row"
            yield replace(fault, reason=reason, path=("header_row",))
    for row in [rows[first], *(each for each, original in table.repeats.items() if original is rows[first])]:
        for cell in (cell for cell in cells_of(row) if cell.role != "TH" and has_text(cell)):
            reason = f"the header row{on_page(row.page)} is not all TH: {quoted(cell.text)} is a {cell.role}"
            yield _on_cell(reason, cell, "header_row", "header_cell_as_data")
        if has_text(row) and not any(map(has_text, cells_of(row))):
            reason = f"the header row{on_page(row.page)} has its text in no cell"
            yield _on_cell(reason, row, "header_row", "header_cell_as_data")


def _header_faults(entry: TableEntry, table: WholeTable) -> Iterator[Violation]:
    start = table.parts[0]
    if entry.header_row:
        yield from _header_row_faults(table)
    lacking: list[Subject] = []
    if (headers := len(table.header_cells)) < entry.min_header_cells:
        lacking += miscounted("min_header_cells", headers, entry.min_header_cells)
    if entry.row_headers and not has_row_headers(table):
        body, unled = len(table.body), _rows_not_led_by_header(table)
        reason = f"lacks row headers: {body - len(unled)} of {counted(body, 'body row')} begin with a TH"
        key, lacking = "row_headers", [("row_headers",), *lacking]
    else:
        reason = f"has {counted(headers, 'header cell')} (TH), expected at least {entry.min_header_cells}"
        key = "min_header_cells"
    if lacking:
        yield Violation(
            f"{_name(table)} {reason}",
            start,
            path=(key,),
            code="header_cell_as_data",
            subject=lacking[0],
            covers=lacking[1:],
        )
    for cell in table.implicit_headers if entry.explicit_headers else ():
        node = cell.node
        reason = f"header cell {quoted(node.text)}{on_page(node.page)} has no Scope, and no cell's Headers names it"
        yield _on_cell(reason, node, "explicit_headers", "headers_undetermined")


def _row_text_faults(texts: Sequence[Text], table: WholeTable, context: Context) -> Iterator[Violation]:
    rows = table.grid.rows
    if any(row_has(context, row, texts) for row in rows):
        return
    wanted = " | ".join(shown(text, 30) for text in texts)
    needles = [needle for text in texts if (needle := squash(literal(text)))]

    def nearness(row: Row) -> int:
        held = sum(needle in form for needle in needles for form in row.node.squashed_forms[:1])
        return held + sum(any(reads(context, text, cell.node) for cell in row.cells) for text in texts)

    closest = max(rows, key=nearness, default=None)
    pairs = [squash(literal(first) + literal(second)) for first, second in pairwise(texts)]
    fused = (
        cell.node
        for cell in (closest.cells if closest else ())
        if any(pair and pair in squash(cell.node.quote) for pair in pairs)
        and not any(reads(context, text, cell.node) for text in texts)
    )
    if closest is None or not nearness(closest):
        at, code, reason = (
            table.parts[0],
            "table_row_missing",
            f"missing row: {_name(table)} has no row {wanted}",
        )
    elif cell := next(fused, None):
        at, code = cell, "cells_fused"
        reason = f"row not in separate cells (fused: {quoted(cell.text)}){on_page(cell.page)}"
    else:
        at, code = closest.node, "cell_text_wrong"
        found = " | ".join(quoted(cell.node.text, 30) for cell in closest.cells)
        reason = f"no row {wanted}; the nearest{on_page(at.page)} is {found}"
    yield Violation(reason, at, path=("must_contain_row",), code=code, subject=("must_contain_row",))


def _last_row_faults(text: Text, table: WholeTable, context: Context) -> Iterator[Violation]:
    last = last_row(table)
    if last is None or not holds(context, text, last):
        found = f"; it is {quoted(last.text)}{on_page(last.page)}" if last else ""
        is_earlier = any(holds(context, text, part) for part in table.parts)
        yield Violation(
            f"the last row lacks {shown(text)}{found}",
            last or table.parts[0],
            path=("last_row_contains",),
            code="order_changed" if is_earlier else "cell_text_wrong",
            subject=("last_row_contains",),
        )


def _extra_rows(entry: TableEntry, table: WholeTable) -> Iterator[Violation]:
    rows, most = table.rows, entry.most_rows
    if most is not None and len(rows) > most:
        first, *others = miscounted("max_rows", len(rows), most)
        bound = f"{most}" if most == entry.rows else f"at most {most}"
        doubled = (row.node for above, row in pairwise(rows) if row.node.quote == above.node.quote)
        yield Violation(
            f"extra rows: {_name(table)} has {counted(len(rows), 'row')}, expected {bound}",
            next(doubled, table.parts[0]),
            path=("rows" if most == entry.rows else "max_rows",),
            code="table_row_extra",
            subject=first,
            covers=others,
        )


class _Shortfall(NamedTuple):
    key: str
    fact: str
    subjects: Sequence[Subject]


def _shortfalls(entry: TableEntry, table: WholeTable) -> Iterator[_Shortfall]:
    grid, deficit = table.grid, entry.allow_row_deficit
    if (rows := len(table.rows if entry.rows else grid.rows)) < entry.fewest_rows - deficit:
        key, bound = ("rows", "") if entry.rows == entry.fewest_rows else ("min_rows", "at least ")
        fact = f"{counted(rows, 'row')}, expected {bound}{entry.fewest_rows}"
        yield _Shortfall(key, fact, miscounted("min_rows", rows, entry.fewest_rows - deficit))
    if entry.columns is not None and abs(grid.columns - entry.columns) > entry.columns_tolerance:
        fact = f"{counted(grid.columns, 'column')}, expected {entry.columns}"
        yield _Shortfall("columns", fact, miscounted("columns", grid.columns, entry.columns))
    if entry.min_cells and (cells := len(table.filled)) < (least := entry.min_cells - deficit * grid.columns):
        fact = f"{counted(cells, 'cell')} with text, expected {entry.min_cells}"
        yield _Shortfall("min_cells", fact, miscounted("min_cells", cells, least))
    if entry.min_full_rows and (full := full_rows(table)) < entry.min_full_rows - deficit:
        fact = f"{counted(full, 'full row')}, expected {entry.min_full_rows}"
        yield _Shortfall(
            "min_full_rows", fact, miscounted("min_full_rows", full, entry.min_full_rows - deficit)
        )
    if entry.regular and (short := table.short_rows):
        fact = f"a row of {counted(short[0].width, 'column')} among rows of {grid.columns}"
        yield _Shortfall("regular", fact, miscounted("short rows", len(short), 0))


def _size_fault(entry: TableEntry, table: WholeTable, context: Context) -> Iterator[Violation]:
    """One lost row or fused cell upsets several counts, so they make one fault."""
    shortfalls = list(_shortfalls(entry, table))
    if not shortfalls:
        return
    subject, *covers = (subject for each in shortfalls for subject in each.subjects)
    (key, fact, _), at, places = shortfalls[0], table.parts[0], []
    reason = f"{_name(table)} has {fact}"
    if key in ("rows", "min_rows"):
        code, reason, last = "table_row_missing", f"missing rows: {reason}", table.parts[-1]
        if (end := literal(entry.last_row_contains)) and not holds(context, end, last):
            seen = whereabouts(context.view, end, entry.pages[::-1])
            reason += f"; {seen.clause}"
            places = [Place(seen.page, seen.box, expected=True)] if seen.box else []
    elif len(table.grid.rows) < entry.fewest_rows:
        code = "table_row_missing"
    elif key != "columns" and not table.short_rows and (stray := stray_text(table.parts)):
        code, places = "table_row_missing", [Place(stray.page, stray.box, expected=True)]
        reason += f"; {quoted(stray.painted, 40)} stands among its rows and is in none"
    elif suspect := _fused_cell(table):
        code, at = "cells_fused", suspect
        reason += f"; cells are fused or lost, such as {quoted(suspect.text)}{on_page(suspect.page)}"
    elif key == "columns":
        code = "table_columns_wrong"
    else:
        code, reason = "cells_fused", f"{reason}; cells are fused or lost"
        at = next((row.node for row in table.short_rows if entry.regular and row.node.bbox), at)
    yield Violation(reason, at, path=(key,), code=code, subject=subject, covers=covers, places=places)


def _fused_cell(table: WholeTable) -> Node | None:
    """A cell with a wide gap in it, in a short row or spanning columns."""
    cells = [cell for row in table.short_rows for cell in row.cells]
    cells += [cell for cell in table.grid.cells if cell.colspan > 1]
    return next(
        (cell.node for cell in cells if any(len(line) > 1 for line in lines(cell.node.runs, gap=0.6))), None
    )
