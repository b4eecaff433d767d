"""The shape of a table's grid, and its headers."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from tagcorpus.engine.analysis.joined_tables import WholeTable, has_text, is_header_row, whole_tables
from tagcorpus.engine.analysis.placed import face_of
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact
from tagcorpus.engine.model import Node, Passage, View
from tagcorpus.engine.model.tables import Cell, Row, span_of
from tagcorpus.engine.text import counted, quoted

MOSTLY_EMPTY = 0.3
"""A table is doubted when fewer than this share of its cells hold anything."""


def _name(table: WholeTable) -> str:
    return f"the table {quoted(table.parts[0].text, 30)}"


def _covered(row: Row) -> int:
    return sum([cell.colspan for cell in row.cells + row.from_above])


@inspection(errors=["table_ragged_rows"])
def irregular_grids(view: View) -> Iterator[Violation]:
    code = "table_ragged_rows"
    for table in whole_tables(view):
        rows = table.rows
        if not rows:
            continue
        usual = Counter(map(_covered, rows)).most_common(1)[0][0]
        for (covered, width), stretch in groupby(rows, key=lambda row: (_covered(row), row.width)):
            if covered != usual or width != usual:
                first, *others = stretch
                fault = f"has {counted(covered, 'column')}, where most have {usual}"
                fault = fault if covered == width else "has cells that overlap, or a hole between them"
                more = f", as do the next {len(others)}" * bool(others)
                yield Violation(f"the row {quoted(first.node.text, 40)} {fault}{more}", first.node, code=code)
        for cell in table.grid.cells:
            if "RowSpan" in cell.node.element.attributes and span_of(cell.node, "RowSpan") > cell.rowspan:
                yield Violation(
                    f"the cell {quoted(cell.node.text, 40)} spans past the last row", cell.node, code=code
                )


@inspection(
    advisories=[
        "single_row_table",
        "table_extra",
        "table_mostly_empty",
        "table_row_extra",
        "table_cell_copies",
    ]
)
def doubtful_grids(view: View) -> Iterator[Violation]:
    for table in whole_tables(view):
        node, cells = table.parts[0], table.grid.cells
        if not table.filled:
            continue
        if _is_for_layout(table):
            code, shape = ("single_row_table", "row") if len(table.rows) == 1 else ("table_extra", "column")
            message = f"{_name(table)} has one {shape}, as a table for layout would"
            yield Violation(message, node, code=code, corrections=fix(node, make="paragraphs"))
            continue
        used = sum(cell in table.filled or bool(cell.node.annotations) for cell in cells)
        # A table with headers may be one to fill in.
        if used < MOSTLY_EMPTY * len(cells) and len(table.header_cells) < 2:
            message = f"{_name(table)} has something in only {used} of its {len(cells)} cells"
            yield Violation(message, node, code="table_mostly_empty")
        for number, row in enumerate(table.rows):
            is_blank = not row.from_above and not has_text(row.node) and not row.node.annotations
            # Further down, a row of empty cells may be one to fill in.
            if is_blank and (len(row.cells) == 1 or number == 0):
                yield Violation(f"row {number + 1} of {_name(table)} is empty", node, code="table_row_extra")
                break
        if bare := [row for row in table.grid.rows if not row.width and not has_text(row.node)]:
            message = f"{_name(table)} has {counted(len(bare), 'TR')} with no cell"
            yield Violation(message, node, code="table_row_extra", impact=Impact.MINOR)
        if copied := next((cell.node for cell in cells if _holds_copies(cell.node)), None):
            message = f"a cell reads its copy on every page: {quoted(copied.text)}"
            yield Violation(message, copied, code="table_cell_copies")


def _is_for_layout(table: WholeTable) -> bool:
    return len(table.rows) == 1 or (table.grid.columns == 1 and not table.header_cells)


def _holds_copies(cell: Node) -> bool:
    if len(cell.pieces) < 2 or cell.pieces[0].content.page == cell.pieces[-1].content.page:
        return False
    copies = [
        Passage(list(part)).quote for _, part in groupby(cell.pieces, key=lambda piece: piece.content.page)
    ]
    return len(set(copies)) == 1 and bool(copies[0])


@inspection(advisories=["table_split", "tables_merged"])
def cuts_and_joins(view: View) -> Iterator[Violation]:
    for table in whole_tables(view):
        for copy in {each.page: each for each in reversed(table.repeats)}.values():
            message = f"the header row {quoted(copy.text, 40)} is read again on p{copy.page}, as if a table began there"
            yield Violation(message, copy, code="table_split", impact=Impact.MINOR)
        for above, row in pairwise(row for row in table.body if has_text(row.node)):
            is_fresh = (
                row.node.page != above.node.page and is_header_row(row.node) and not is_header_row(above.node)
            )
            if (
                is_fresh
                and 1 < len(row.cells) != len(table.rows[0].cells)
                and len(row.cells) != len(above.cells)
            ):
                message = (
                    f"{_name(table)} goes on with other columns and headers: {quoted(row.node.text, 40)}"
                )
                yield Violation(message, row.node, code="tables_merged")


def _scope(cell: Cell) -> object:
    return cell.node.element.attributes.get("Scope")


def _named(cell: Cell) -> tuple[str, ...]:
    ids = cell.node.element.attributes.get("Headers")
    return ids if isinstance(ids, tuple) else ()


@inspection(errors=["headers_undetermined"])
def undetermined_headers(view: View) -> Iterator[Violation]:
    for table in whole_tables(view) if view.paged else ():
        cells = table.grid.cells
        ids = {node.element.id for part in table.parts for node in part.descendants}
        data = [cell for cell in cells if not cell.is_header]
        if broken := next(((c, each) for c in data for each in _named(c) if each not in ids), None):
            message = (
                f"the Headers of {quoted(broken[0].node.text, 30)} name {quoted(broken[1])}, which no cell is"
            )
            yield Violation(message, broken[0].node, code="headers_undetermined")
            continue
        bare = [cell for cell in cells if cell.is_header and not _scope(cell)]
        scoped = [cell for cell in cells if cell.is_header and _scope(cell)]
        columns = {n for c in scoped if _scope(c) != "Row" for n in range(c.column, c.column + c.colspan)}
        rows = {n for c in scoped if _scope(c) != "Column" for n in range(c.row, c.row + c.rowspan)}
        lost = (c for c in data if not _named(c) and c.column not in columns and c.row not in rows)
        if bare and any(cell.row or cell.column for cell in lost):
            message = f"{counted(len(bare), 'TH')} of {_name(table)}: no Scope, and no Headers in the cells"
            yield Violation(message, bare[0].node, code="headers_undetermined")


@inspection(advisories=["table_without_th", "header_cell_as_data", "cell_headers_wrong"])
def header_cells(view: View) -> Iterator[Violation]:
    for table in whole_tables(view):
        node = table.parts[0]
        rows = [[cell for cell in row.cells if cell in table.filled] for row in table.rows]
        rows = [cells for cells in rows if cells]
        if not rows or _is_for_layout(table):
            continue
        if not table.header_cells:
            corrections = fix(node, **_likely_headers(rows))
            yield Violation(
                f"{_name(table)} has no header cell", node, code="table_without_th", corrections=corrections
            )
            continue
        for cells, action in (
            (_demoted_in_top_row(rows) or _demoted_among_headers(rows), "header_rows"),
            (_demoted_in_column(rows), "header_columns"),
        ):
            if cells:
                message = f"{quoted(cells[0].node.text, 40)} stands as a header, but is a TD"
                corrections = fix(node, **{action: cells[0].row + 1 if action == "header_rows" else 1})
                yield Violation(message, cells[0].node, code="header_cell_as_data", corrections=corrections)
        for cell, fault in _misfitting_scopes(table, rows)[:1]:
            yield Violation(
                f"the TH {quoted(cell.node.text, 40)} {fault}", cell.node, code="cell_headers_wrong"
            )


def _is_bold(cell: Cell) -> bool:
    runs = [run for run in cell.node.runs if run.text.strip()]
    return bool(runs) and face_of(runs).bold


def _likely_headers(rows: list[list[Cell]]) -> dict[str, int]:
    """The first row, unless only the first column is bold."""
    is_column = all(_is_bold(cells[0]) for cells in rows[:20]) and not all(map(_is_bold, rows[0]))
    return {"header_columns": 1} if is_column else {"header_rows": rows[0][0].row + 1}


def _demoted_in_top_row(rows: list[list[Cell]]) -> list[Cell]:
    top, below = rows[0], rows[1:]
    data = [cell for cell in top if not cell.is_header]
    if not data or not below:
        return []
    heads_rows = 2 * sum(cells[0].is_header for cells in below) > len(below)
    headers = [
        cell
        for cell in top
        if cell.is_header and not (cell.column == 0 and heads_rows and _scope(cell) != "Column")
    ]
    if len(headers) >= len(data) or any(_scope(cell) == "Column" for cell in headers):
        return data
    others = [cell for cells in below[:10] for cell in cells if not cell.is_header]
    stands_out = all(map(_is_bold, top)) and 2 * sum(map(_is_bold, others)) < len(others)
    return data if stands_out and len(top) > 1 else []


def _demoted_among_headers(rows: list[list[Cell]]) -> list[Cell]:
    """In a second or third row of headers."""
    for cells in rows[1:3][: len(rows) - 2]:
        data = [cell for cell in cells if not cell.is_header]
        if data:
            is_mostly_headers = len(cells) - len(data) >= (
                len(data) if cells[0].column else 2 * len(data)
            ) and not any(c.is_header for c in rows[-1][1:])
            return data if is_mostly_headers else []
    return []


def _demoted_in_column(rows: list[list[Cell]]) -> list[Cell]:
    firsts = [cells[0] for cells in rows[1:] if cells[0].column == 0 and not all(c.is_header for c in cells)]
    headers = sum(cell.is_header for cell in firsts)
    data = [cell for cell in firsts if not cell.is_header and cell.colspan == 1]
    return data if headers >= 2 * len(data) else []


def _misfitting_scopes(table: WholeTable, rows: list[list[Cell]]) -> list[tuple[Cell, str]]:
    found = []
    in_head = True
    for number, cells in enumerate(rows):
        in_head = in_head and all(cell.is_header for cell in cells)
        # Under the first row, one wide cell may head a group of rows.
        is_top = in_head and len(cells) * (1 if number else cells[0].colspan) > 1
        for cell in (cell for cell in cells if cell.is_header):
            if (
                is_top
                and _scope(cell) == "Row"
                and (
                    cell.column or len(cells) == 1 or not any(row[0].is_header for row in rows[number + 1 :])
                )
            ):
                found.append((cell, "heads a column, but has Scope Row"))
            elif (
                number
                and _scope(cell) == "Column"
                and cell is cells[0]
                and not any(c.is_header for c in cells[1:])
                and cells[1:]
            ):
                found.append((cell, "heads a row, but has Scope Column"))
    return found


@inspection(advisories=["data_cell_as_header"])
def data_as_headers(view: View) -> Iterator[Violation]:
    for table in whole_tables(view):
        last = table.rows[-1].cells if len(table.rows) > 2 else ()
        # One last row may be the totals or the headers again.
        are_headers = all(cell.is_header for row in table.rows[-2:] for cell in row.cells)
        if len(last) > 1 and are_headers and last[-1] in table.filled:
            message = f"the last rows of {_name(table)} are all TH, and head nothing"
            yield Violation(message, last[-1].node, code="data_cell_as_header")
