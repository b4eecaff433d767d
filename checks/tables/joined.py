"""A table as a reader meets it: the Table elements that continue one another, as one grid."""

from collections.abc import Sequence
from functools import cached_property

from tagcorpus.engine.analysis.text_search import key_of
from tagcorpus.engine.geometry import Box, union
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.tables import Cell, Grid, Row, build_grid, rows_of


def has_text(node: Node) -> bool:
    """Whether a cell says or shows anything; a figure counts, whatever its alt text."""
    return any(piece.hidden or piece.spoken.strip() for piece in node.pieces)


def is_header_row(cells: Sequence[Node]) -> bool:
    """All TH, but for empty cells: an empty corner is rightly a TD."""
    return any(cell.role == "TH" for cell in cells) and all(c.role == "TH" or not has_text(c) for c in cells)


def cells_of(row: Node) -> list[Node]:
    return [child for child in row.children if child.role in CELLS]


def row_key(row: Node) -> tuple[str, ...]:
    return tuple(key_of(cell.quote) for cell in cells_of(row))


def text_box(table: Node, page: int) -> Box | None:
    """Without rules, shading and caption, which taggers may leave out."""
    pieces = (piece for row in rows_of(table) for piece in row.pieces if piece.content.page == page)
    return union(piece.content.box for piece in pieces if piece.content.runs or piece.hidden)


class JoinedTable:
    def __init__(self, parts: Sequence[Node]) -> None:
        self.parts = parts
        self.repeats: list[tuple[Node, Node]] = []
        """Each header row at the top of a later page, with the row that it repeats."""
        self.grid: Grid = build_grid(self._rows_once([row for part in parts for row in rows_of(part)]))

    def _rows_once(self, rows: list[Node]) -> list[Node]:
        if not rows or rows[0].page == rows[-1].page:
            return rows
        header = rows[:1]
        while len(header) < len(rows) and is_header_row(cells_of(rows[len(header)])):
            header.append(rows[len(header)])
        header = [row for row in header if row.page in (None, rows[0].page)]
        originals = {key: row for row in header if any(key := row_key(row))}
        kept, page, at_top = [], rows[0].page, False
        for row in rows:
            here = row.page or page
            at_top = (at_top or (page is not None and here != page)) and row_key(row) in originals
            if at_top:
                self.repeats.append((row, originals[row_key(row)]))
            else:
                kept.append(row)
            page = here
        return kept

    @cached_property
    def rows(self) -> list[Row]:
        """Less each TR with nothing in it, not even a cell, which is a producer's habit."""
        return [row for row in self.grid.rows if row.width or has_text(row.node)]

    @cached_property
    def filled(self) -> set[Cell]:
        return {cell for cell in self.grid.cells if has_text(cell.node)}

    def is_full(self, row: Row) -> bool:
        covered = sum(cell.colspan for cell in row.cells + row.from_above if cell in self.filled)
        return bool(row.cells) and covered >= self.grid.columns

    @property
    def full_rows(self) -> int:
        return sum(map(self.is_full, self.grid.rows))

    @property
    def header_cells(self) -> list[Cell]:
        return [cell for cell in self.grid.cells if cell.is_header and cell in self.filled]

    @property
    def has_header_row(self) -> bool:
        return bool(self.rows) and is_header_row(cells_of(self.rows[0].node))

    @property
    def body(self) -> Sequence[Row]:
        """The rows below the leading header rows."""
        rows = self.rows
        return rows[
            next((n for n, row in enumerate(rows) if not is_header_row(cells_of(row.node))), len(rows)) :
        ]

    @property
    def rows_led_by_header(self) -> int:
        leaders = (
            min(row.cells + row.from_above, key=lambda cell: cell.column, default=None) for row in self.body
        )
        return sum(cell is not None and cell.is_header for cell in leaders)

    @property
    def has_row_headers(self) -> bool:
        return 2 * self.rows_led_by_header > len(self.body)

    @property
    def short_rows(self) -> list[Row]:
        return [row for row in self.rows if row.width < self.grid.columns]

    @property
    def implicit_headers(self) -> list[Cell]:
        """The TH cells that have no Scope and that no cell names."""
        named: set[object] = set()
        for cell in self.grid.cells:
            headers = cell.node.element.attributes.get("Headers")
            named.update(headers if isinstance(headers, tuple) else ())
        elements = ((cell, cell.node.element) for cell in self.header_cells)
        return [
            cell
            for cell, element in elements
            if not element.attributes.get("Scope") and element.id not in named
        ]
