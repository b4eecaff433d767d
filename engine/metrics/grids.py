"""Tables as plain cells, which a document or a ground-truth file can give."""

from collections.abc import Sequence
from typing import NamedTuple

from tagcorpus.engine.align.tables import whole_tables
from tagcorpus.engine.model import View
from tagcorpus.engine.model.tables import Grid


class GridCell(NamedTuple):
    text: str
    row: int
    column: int
    rowspan: int = 1
    colspan: int = 1
    header: bool = False


CellGrid = Sequence[GridCell]


def cells_of(grid: Grid) -> list[GridCell]:
    return [
        GridCell(cell.node.quote, cell.row, cell.column, cell.rowspan, cell.colspan, cell.is_header)
        for cell in grid.cells
    ]


def grids_of(view: View) -> list[list[GridCell]]:
    """Every table in reading order, with one that is cut at page breaks joined."""
    return [cells_of(table.grid) for table in whole_tables(view)]
