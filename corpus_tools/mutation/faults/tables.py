"""Faults of tables."""

from collections.abc import Mapping
from functools import partial
from itertools import pairwise

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described, spoken_text
from tagcorpus.engine.edit.cutting import cut, run_together, unwrapped
from tagcorpus.engine.model import Element, Node, View, roles
from tagcorpus.engine.model.tables import Cell, Row, grid_of


def _spoken_rows(table: Node) -> list[Row]:
    return [row for row in grid_of(table).rows if any(spoken_text(cell.node) for cell in row.cells)]


def _tables(view: View) -> list[Node]:
    tables = sites.editable(view, "Table")
    return [table for table in tables if table.element.actual_text is None and _spoken_rows(table)]


def _rows(view: View) -> list[Node]:
    """Less a header row that is said again on a later page, which adds nothing."""
    found: list[Node] = []
    for table in view.derived(_tables):
        seen = set()
        for row in _spoken_rows(table):
            if spoken_text(row.node) not in seen or not all(cell.is_header for cell in row.cells):
                found.append(row.node)
            seen.add(spoken_text(row.node))
    return found


def _row_pairs(view: View) -> list[tuple[Node, Node]]:
    return [(above, below) for above, below in pairwise(_rows(view)) if above.parent is below.parent]


def _first_page_rows(view: View) -> list[Node]:
    return [
        row.node
        for table in view.derived(_tables)
        for page in [table.page]
        for row in _spoken_rows(table)[1:]
        if row.node.page == page and not row.from_above
    ]


def _cells(view: View) -> list[Cell]:
    cells = (cell for table in view.derived(_tables) for cell in grid_of(table).cells)
    return [cell for cell in cells if sites.is_editable(cell.node) and spoken_text(cell.node)]


def _cell_pairs(view: View) -> list[tuple[Cell, Cell]]:
    return [
        (left, right)
        for left, right in pairwise(view.derived(_cells))
        if left.node.parent is right.node.parent and left.column + left.colspan == right.column
    ]


def _header_cells(view: View) -> list[Cell]:
    return [cell for cell in view.derived(_cells) if cell.is_header]


def _tables_with_headers(view: View) -> list[Node]:
    holders = {cell.node.nearest("Table") for cell in _header_cells(view)}
    return [table for table in view.derived(_tables) if table in holders]


def _column_headers_by_scope(view: View) -> list[Cell]:
    """Header cells whose Scope alone ties the cells below to them."""
    return [
        header
        for table in _tables_with_headers(view)
        for cells in [grid_of(table).cells]
        if not any(cell.node.element.attributes.get("Headers") for cell in cells)
        for columns in [
            {cell.column for cell in cells if cell.row and not cell.is_header and spoken_text(cell.node)}
        ]
        for header in grid_of(table).rows[0].cells
        if header.is_header
        and header.column in columns
        and header.node.element.attributes.get("Scope") == "Column"
        and spoken_text(header.node)
    ]


def _remake(edit: RandomEdit, table: Node, role: str, parts: Mapping[Element, Element]) -> None:
    """Put something else for a table's rows or cells, and keep whatever else it holds."""
    for part, instead in parts.items():
        edit.put(part, instead)
    pending = table.element.children
    while pending:
        element = pending.pop()
        if element not in parts:
            pending += element.children
            if element.role == "TR" or element.role in roles.ROW_GROUPS:
                edit.transform(element, partial(unwrapped, edit))
    edit.retag(table.element, role, attributes={})


def _with(element: Element, **attributes: object) -> dict[str, object]:
    return {**element.attributes, **attributes}


def _demote(edit: RandomEdit, cell: Cell) -> None:
    attributes = {key: value for key, value in cell.node.element.attributes.items() if key != "Scope"}
    edit.retag(cell.node.element, "TD", attributes=attributes)


@fault(_tables, codes=["table_missing"], diff="retagged")
def table_made_list(edit: RandomEdit, table: Node) -> Damage:
    """A table is made a list, with an item for each row."""
    rows = [row.node.element for row in grid_of(table).rows]
    _remake(
        edit, table, "L", {row: edit.new("LI", [edit.new("LBody", run_together(edit, row))]) for row in rows}
    )
    return Damage(f"{described(table)} made a list", (table,))


@fault(_tables, codes=["table_missing"], diff="retagged")
def table_made_paragraphs(edit: RandomEdit, table: Node) -> Damage:
    """A table is made a paragraph for each row or for each cell."""
    grid, unit = grid_of(table), edit.random.choice(["row", "cell"])
    parts = [row.node for row in grid.rows] if unit == "row" else [cell.node for cell in grid.cells]
    _remake(
        edit, table, "Div", {part.element: edit.new("P", run_together(edit, part.element)) for part in parts}
    )
    return Damage(f"{described(table)} made a P for each {unit}", (table,))


@fault(_first_page_rows, codes=["table_split"], diff="split")
def table_cut(edit: RandomEdit, row: Node) -> Damage:
    """A table is cut in two on its first page."""
    table = row.parent or row
    edit.put(table.element, *cut(edit, table.element, {row.element}))
    return Damage(f"Table cut in two before {described(row)}", (table, row))


@fault(_tables_with_headers, codes=["header_cell_as_data", "table_without_th"], diff="retagged")
def table_headers_lost(edit: RandomEdit, table: Node) -> Damage:
    """All header cells of a table are made data cells."""
    for cell in grid_of(table).cells:
        if cell.is_header:
            _demote(edit, cell)
    return Damage(f"every TH of {described(table)} made a TD", (table,))


@fault(_rows, codes=["table_row_missing"], diff="missing")
def row_dropped(edit: RandomEdit, row: Node) -> Damage:
    """A row is left out of the tree."""
    edit.remove(row.element)
    return Damage(f"{described(row)} dropped", (row,))


@fault(_cell_pairs, codes=["cells_fused"], diff="cell fused")
def cells_fused(edit: RandomEdit, pair: tuple[Cell, Cell]) -> Damage:
    """Two cells side by side are made one, which spans both, leaves an empty cell or shortens the row."""
    left, right = (cell.node for cell in pair)
    way = edit.random.choice(["spanning both", "leaving an empty cell", "shortening the row"])
    width = pair[0].colspan + (pair[1].colspan if way == "spanning both" else 0)
    kids = tuple(run_together(edit, left.element, right.element))
    attributes = _with(left.element, ColSpan=width)
    edit.update(left.element, kids=kids, attributes=attributes, actual_text=None, lang=None)
    if way == "leaving an empty cell":
        edit.update(right.element, kids=(), actual_text=None)
    else:
        edit.remove(right.element)
    return Damage(f"{described(left)} fused with {described(right)}, {way}", (left, right))


@fault(_row_pairs, codes=["order_changed"], diff="moved", strict_only=True)
def rows_swapped(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """Two rows change places."""
    if not sites.differ(*pair):
        return None
    edit.swap(pair[0].element, pair[1].element)
    return Damage(f"{described(pair[0])} swapped with {described(pair[1])}", pair)


@fault(_cell_pairs, codes=["order_changed"], diff="moved", strict_only=True)
def cells_swapped(edit: RandomEdit, pair: tuple[Cell, Cell]) -> Damage | None:
    """Two cells of a row change places."""
    left, right = (cell.node for cell in pair)
    if not sites.differ(left, right):
        return None
    edit.swap(left.element, right.element)
    return Damage(f"{described(left)} swapped with {described(right)}", (left, right))


@fault(_cells, codes=["cell_span_wrong"], diff="span changed", strict_only=True)
def span_changed(edit: RandomEdit, cell: Cell) -> Damage:
    """A cell spans one row or column more, or one fewer."""
    table = cell.node.nearest("Table") or cell.node
    spans = [("ColSpan", cell.colspan + 1), ("ColSpan", cell.colspan - 1), ("RowSpan", cell.rowspan - 1)]
    if cell.row + cell.rowspan < len(grid_of(table).rows):
        spans.append(("RowSpan", cell.rowspan + 1))
    attribute, span = edit.random.choice([option for option in spans if option[1] > 0])
    edit.update(cell.node.element, attributes=_with(cell.node.element, **{attribute: span}))
    return Damage(f"{attribute} of {described(cell.node)} made {span}", (cell.node,))


@fault(_header_cells, codes=["header_cell_as_data"], diff="retagged", strict_only=True)
def header_cell_demoted(edit: RandomEdit, cell: Cell) -> Damage:
    """One header cell is made a data cell."""
    _demote(edit, cell)
    return Damage(f"{described(cell.node)} made a TD", (cell.node,))


@fault(_column_headers_by_scope, codes=["cell_headers_wrong"], diff="headers changed", strict_only=True)
def scope_changed(edit: RandomEdit, cell: Cell) -> Damage:
    """The header of a column is made the header of its row."""
    edit.update(cell.node.element, attributes=_with(cell.node.element, Scope="Row"))
    return Damage(f"Scope of {described(cell.node)} made Row", (cell.node,))
