"""Tables as plain cells, which a document or a ground-truth file can give."""

from collections.abc import Sequence
from typing import NamedTuple

from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.tables import Grid


class GridCell(NamedTuple):
    text: str
    row: int
    column: int
    rowspan: int = 1
    colspan: int = 1
    header: bool = False


CellGrid = Sequence[GridCell]


def _text(cell: Node) -> str:
    # Most cells are one block, whose text has been read already.
    start, stop, pieces = cell.pieces.start, cell.pieces.stop, cell.view.pieces
    block = pieces[start].block if stop > start else None
    return block.quote if block and block.node is cell and len(block.pieces) == stop - start else cell.quote


def cells_of(grid: Grid) -> list[GridCell]:
    return [
        GridCell(_text(cell.node), cell.row, cell.column, cell.rowspan, cell.colspan, cell.is_header)
        for cell in grid.cells
    ]


def grids_of(view: View) -> list[list[GridCell]]:
    """Every table in reading order, with one that is cut at page breaks joined."""
    return [cells_of(table.grid) for table in whole_tables(view)]
