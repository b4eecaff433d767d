"""A document's tables, however they are cut at page breaks."""

from collections.abc import Hashable
from dataclasses import dataclass

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.tables import Grid, build_grid, grid_of, rows_of, spans_of


@dataclass(frozen=True, slots=True, eq=False)
class WholeTable:
    parts: list[Node]
    """The Table elements that continue one another."""
    grid: Grid
    repeated: list[Node]
    """Header rows that a later part repeats. They are not in the grid."""


def whole_tables(view: View) -> list[WholeTable]:
    """In reading order. A Table continues the one right before it if it begins on a later page."""
    return view.derived(_join_tables)


def _join_tables(view: View) -> list[WholeTable]:
    groups: list[list[Node]] = []
    latest: dict[Node | None, list[Node]] = {}
    for table in view.with_role("Table"):
        group = latest.get(table.parent)
        if group is None or not _continues(group[-1], table):
            group = latest[table.parent] = []
            groups.append(group)
        group.append(table)
    return [_joined(group) for group in groups]


def _continues(first: Node, second: Node) -> bool:
    pieces = first.view.pieces
    if any(pieces[place].spoken.strip() for place in range(first.pieces.stop, second.pieces.start)):
        return False
    ends = next((page for row in reversed(rows_of(first)) if (page := row.page)), None)
    begins = next((page for row in rows_of(second) if (page := row.page)), None)
    return ends is not None and begins is not None and begins > ends


def _header_key(row: Node) -> Hashable | None:
    cells = [cell for cell in row.children if cell.role in CELLS]
    texts = tuple(exact_text(cell.quote) for cell in cells)
    is_header = all(cell.role == "TH" or not text for cell, text in zip(cells, texts, strict=True))
    if not is_header or not any(texts):
        return None
    return texts, tuple(map(spans_of, cells))


def _joined(parts: list[Node]) -> WholeTable:
    if len(parts) == 1 and len({piece.content.page for piece in parts[0].pieces}) < 2:
        return WholeTable(parts, grid_of(parts[0]), [])
    rows = [row for part in parts for row in rows_of(part)]
    first_page = next((page for row in rows if (page := row.page)), None)
    headers = set()
    for row in rows:
        # In a table that is all TH, the rows of later pages are no headers to repeat.
        if (key := _header_key(row)) is None or row.page not in (None, first_page):
            break
        headers.add(key)
    repeated: list[Node] = []
    page = None
    at_top = False
    for row in rows if headers else ():
        here = row.page or page
        at_top = (at_top or (page is not None and here != page)) and _header_key(row) in headers
        if at_top:
            repeated.append(row)
        page = here
    if len(parts) == 1 and not repeated:
        return WholeTable(parts, grid_of(parts[0]), [])
    skipped = set(repeated)
    return WholeTable(parts, build_grid([row for row in rows if row not in skipped]), repeated)
