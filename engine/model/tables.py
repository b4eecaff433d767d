"""The grid of a table. Spans are kept as ranges, so a huge one costs no more than a small one."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagcorpus.engine.model.node import Node
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.view import View
from tagcorpus.engine.records import record


@dataclass(slots=True, eq=False)
class Cell:
    node: Node
    row: int
    column: int
    """Rows and columns count from 0."""
    rowspan: int
    colspan: int

    @property
    def is_header(self) -> bool:
        return self.node.role == "TH"


@dataclass(slots=True, eq=False)
class Row:
    node: Node
    cells: tuple[Cell, ...]
    """Those that start in this row."""
    from_above: tuple[Cell, ...]
    """Those that span down into it."""

    @property
    def width(self) -> int:
        return max([cell.column + cell.colspan for cell in self.cells[-1:] + self.from_above] or [0])


@record
class Grid:
    rows: tuple[Row, ...]
    columns: int

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row.cells]


def span_of(node: Node, name: str) -> int:
    """A cell's RowSpan or ColSpan."""
    value = node.element.attributes.get(name)
    return value if isinstance(value, int) and value > 0 else 1


def spans_of(cell: Node) -> tuple[int, int]:
    return span_of(cell, "RowSpan"), span_of(cell, "ColSpan")


def grid_of(table: Node) -> Grid:
    grids = table.view.derived(_no_grids)
    if table not in grids:
        grids[table] = build_grid(rows_of(table))
    return grids[table]


def _no_grids(view: View) -> dict[Node, Grid]:
    return {}


def rows_of(table: Node) -> list[Node]:
    return [child for child in table.children if child.role == "TR"]


def build_grid(row_nodes: Sequence[Node]) -> Grid:
    """Lay out TR elements, which may come from several Tables that continue one another."""
    rows: list[Row] = []
    above: list[Cell] = []
    width = 0
    for index, row_node in enumerate(row_nodes):
        cells: list[Cell] = []
        column = passed = 0
        for node in row_node.children:
            if node.role not in CELLS:
                continue
            while passed < len(above) and above[passed].column <= column:
                column = max(column, above[passed].column + above[passed].colspan)
                passed += 1
            rowspan = colspan = 1
            if "RowSpan" in node.element.attributes or "ColSpan" in node.element.attributes:
                rowspan = min(span_of(node, "RowSpan"), len(row_nodes) - index)
                colspan = span_of(node, "ColSpan")
            cells.append(Cell(node, index, column, rowspan, colspan))
            column += colspan
        width = max(width, column)
        rows.append(Row(row_node, tuple(cells), tuple(above)))
        if above := [cell for cell in above + cells if cell.row + cell.rowspan > index + 1]:
            above.sort(key=lambda cell: cell.column)
    return Grid(tuple(rows), width)
