"""What is wrong with a table that has been found."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tagcorpus.checks.tables.cells import cell_faults
from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.checks.tables.joined import JoinedTable, cells_of, has_text, is_header_row
from tagcorpus.engine.analysis.layout import lines
from tagcorpus.engine.analysis.text_search import anchor_of, holds_text, key_of, on_page, whereabouts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.tables import Row, spans_of
from tagcorpus.engine.numbers import agree_in_value
from tagcorpus.engine.text import counted, quoted, same, squash


def cell_reads(node: Node, text: str) -> bool:
    key = key_of(text)
    return any(same(key, key_of(form)) and agree_in_value(text, form) for form in node.forms)


def row_has(row: Row, texts: Sequence[str]) -> bool:
    cells = iter(sorted(row.cells + row.from_above, key=lambda cell: cell.column))
    return all(any(cell_reads(cell.node, text) for cell in cells) for text in texts)


def table_faults(entry: TableEntry, table: JoinedTable) -> Iterator[Violation]:
    """Most telling first."""
    if entry.continuation == "forbid" and len(table.parts) > 1:
        second = table.parts[1]
        reason = f"the table is cut into {len(table.parts)} Tables, and its continuation is forbidden"
        yield Violation(f"{reason}; the second begins{on_page(second.page)}", second, path=("continuation",))
    if entry.cells is not None:
        faults = list(cell_faults(entry.cells, table.grid, table.parts[0]))
        if entry.header_row and not faults:
            faults = list(repeat_faults(table))
        yield from faults
        if faults:
            entry = replace(entry, header_row=False)  # It would say the same again.
    yield from _row_count_faults(entry, table)
    yield from _header_faults(entry, table)
    if entry.must_contain_row:
        yield from _row_text_faults(entry.must_contain_row, table)
    yield from _shape_faults(entry, table)
    if entry.last_row_contains is not None:
        needle, last = anchor_of(entry.last_row_contains, "last_row_contains"), _last_row(table)
        if last is None or not holds_text(last, needle):
            reason = f"the last row lacks {quoted(entry.last_row_contains)}"
            found = f"; it is {quoted(last.text)}{on_page(last.page)}" if last else ""
            yield Violation(reason + found, last or table.parts[0], path=("last_row_contains",))


def repeat_faults(table: JoinedTable) -> Iterator[Violation]:
    """A repeated header row is not in the grid, but a reader still meets it."""
    for row, original in table.repeats:
        for cell, first in zip(cells_of(row), cells_of(original), strict=True):
            name = f"cell {quoted(cell.text)} of the header row repeated{on_page(row.page)}"
            if spans_of(cell) != spans_of(first):
                yield Violation(f"{name} has another span than at first", cell, path=("header_row",))
            elif cell.role != first.role and has_text(cell):
                yield Violation(
                    f"{name} is tagged as {cell.role}, not {first.role}", cell, path=("header_row",)
                )


def _last_row(table: JoinedTable) -> Node | None:
    return next((row.node for row in reversed(table.grid.rows) if has_text(row.node)), None)


def _name(table: JoinedTable) -> str:
    return f"the table{on_page(table.parts[0].page)}"


def _row_count_faults(entry: TableEntry, table: JoinedTable) -> Iterator[Violation]:
    rows = len(table.grid.rows)
    if rows < entry.min_rows - entry.allow_row_deficit:
        reason = (
            f"missing rows: {_name(table)} has {counted(rows, 'row')}, expected at least {entry.min_rows}"
        )
        last = table.parts[-1]
        if entry.last_row_contains and not holds_text(last, squash(entry.last_row_contains)):
            reason += f"; {whereabouts(last.view, entry.last_row_contains, entry.pages[::-1])[0]}"
        yield Violation(reason, table.parts[0], path=("min_rows",))


def _header_faults(entry: TableEntry, table: JoinedTable) -> Iterator[Violation]:
    start = table.parts[0]
    if entry.header_row:
        repeats = [row for row, original in table.repeats if original is table.rows[0].node]
        for row in [row.node for row in table.rows[:1]] + repeats:
            if not is_header_row(cells_of(row)):
                cell = next((cell for cell in cells_of(row) if cell.role != "TH" and has_text(cell)), row)
                reason = (
                    f"the header row{on_page(row.page)} is not all TH: {quoted(cell.text)} is a {cell.role}"
                )
                yield Violation(reason, cell, path=("header_row",))
        if not table.rows:
            yield Violation(f"{_name(table)} has no header row, nor any other", start, path=("header_row",))
    if entry.row_headers and not table.has_row_headers:
        reason = f"{table.rows_led_by_header} of {counted(len(table.body), 'body row')} begin with a TH"
        yield Violation(f"{_name(table)} lacks row headers: {reason}", start, path=("row_headers",))
    if entry.min_header_cells and (headers := len(table.header_cells)) < entry.min_header_cells:
        reason = f"has {counted(headers, 'header cell')} (TH), expected at least {entry.min_header_cells}"
        yield Violation(f"{_name(table)} {reason}", start, path=("min_header_cells",))
    if entry.explicit_headers and (implicit := table.implicit_headers):
        node = implicit[0].node
        reason = f"header cell {quoted(node.text)}{on_page(node.page)} has no Scope, and no cell's Headers names it"
        yield Violation(reason, node, path=("explicit_headers",))


def _row_text_faults(texts: Sequence[str], table: JoinedTable) -> Iterator[Violation]:
    if not any(map(key_of, texts)):
        raise CannotEvaluate("must_contain_row has no text to look for")
    rows, path = table.grid.rows, ("must_contain_row",)
    if any(row_has(row, texts) for row in rows):
        return
    needles = [squash(text) for text in texts if squash(text)]
    closest = max(rows, key=lambda row: sum(holds_text(row.node, needle) for needle in needles), default=None)
    wanted = " | ".join(quoted(text, 30) for text in texts)
    if closest is None or not any(holds_text(closest.node, needle) for needle in needles):
        yield Violation(f"missing row: {_name(table)} has no row {wanted}", table.parts[0], path=path)
        return
    neighbours = [squash(first + second) for first, second in pairwise(texts)]
    for cell in closest.cells:
        alone = any(cell_reads(cell.node, text) for text in texts)
        if not alone and any(pair and holds_text(cell.node, pair) for pair in neighbours):
            reason = f"row not in separate cells (fused: {quoted(cell.node.text)}){on_page(cell.node.page)}"
            yield Violation(reason, cell.node, path=path)
            return
    found = " | ".join(quoted(cell.node.text, 30) for cell in closest.cells)
    yield Violation(
        f"no row {wanted}; the nearest{on_page(closest.node.page)} is {found}", closest.node, path=path
    )


def _shape_faults(entry: TableEntry, table: JoinedTable) -> Iterator[Violation]:
    grid, deficit = table.grid, entry.allow_row_deficit
    facts = []
    if entry.columns is not None and abs(grid.columns - entry.columns) > entry.columns_tolerance:
        facts.append(("columns", f"{counted(grid.columns, 'column')}, expected {entry.columns}"))
    if entry.min_cells and len(table.filled) < entry.min_cells - deficit * grid.columns:
        facts.append(
            ("min_cells", f"{counted(len(table.filled), 'cell')} with text, expected {entry.min_cells}")
        )
    if entry.min_full_rows and table.full_rows < entry.min_full_rows - deficit:
        facts.append(
            ("min_full_rows", f"{counted(table.full_rows, 'full row')}, expected {entry.min_full_rows}")
        )
    if entry.regular and (short := table.short_rows):
        facts.append(
            ("regular", f"a row of {counted(short[0].width, 'column')} among rows of {grid.columns}")
        )
    if not facts:
        return
    key, fact = facts[0]
    rows_lost = len(grid.rows) < entry.min_rows
    suspect = None if rows_lost else _fused_cell(table)
    cause = (
        f"; cells are fused or lost, such as {quoted(suspect.text)}{on_page(suspect.page)}" if suspect else ""
    )
    if key != "columns" and not (suspect or rows_lost):
        cause = "; cells are fused or lost"
    yield Violation(f"{_name(table)} has {fact}{cause}", suspect or table.parts[0], path=(key,))


def _fused_cell(table: JoinedTable) -> Node | None:
    """A cell with a wide gap in it, in a short row or spanning columns."""
    cells = [cell for row in table.short_rows for cell in row.cells]
    cells += [cell for cell in table.grid.cells if cell.colspan > 1]
    return next(
        (cell.node for cell in cells if any(len(line) > 1 for line in lines(cell.node.runs, gap=0.6))), None
    )
