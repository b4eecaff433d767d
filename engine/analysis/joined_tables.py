"""A document's tables as a reader meets them, however they are cut at page breaks."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import dropwhile

from tagcorpus.engine.analysis.page_breaks import only_a_break_between, says_continued
from tagcorpus.engine.model import Node, Passage, View
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.tables import Cell, Grid, Row, build_grid, grid_of, rows_of
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.text import key_of

_MOST_HEADER_ROWS = 4
"""So many first rows may be a header that is not tagged as one."""


def has_text(passage: Passage) -> bool:
    """Whether it says or shows anything; a figure counts, whatever its alt text."""
    for piece in passage.pieces:  # noqa: SIM110 (`any` takes twice as long, for each cell)
        if piece.hidden or piece.spoken.strip():
            return True
    return False


def cells_of(row: Node) -> list[Node]:
    return [child for child in row.children if child.role in CELLS]


def is_header_row(row: Node) -> bool:
    """Whether it is all TH, but for empty cells: an empty corner is rightly a TD."""
    cells = cells_of(row)
    return any(cell.role == "TH" for cell in cells) and all(c.role == "TH" or not has_text(c) for c in cells)


def row_key(row: Node) -> tuple[str, ...]:
    return tuple(key_of(cell.quote) for cell in cells_of(row))


class WholeTable:
    """Table elements that continue one another, as one grid."""

    def __init__(self, parts: Sequence[Node]) -> None:
        self.parts = parts
        rows = [row for part in parts for row in rows_of(part)]
        self.repeats = _repeats(rows)
        """Each header row at the top of a later page, with the row that it repeats. It is not in the grid."""
        self.grid: Grid = (
            build_grid([row for row in rows if row not in self.repeats])
            if self.repeats or len(parts) > 1
            else grid_of(parts[0])
        )

    @cached_property
    def rows(self) -> list[Row]:
        """The grid's rows less each TR with nothing in it, not even a cell, which is a producer's habit."""
        return [row for row in self.grid.rows if row.width or has_text(row.node)]

    @cached_property
    def filled(self) -> set[Cell]:
        return {cell for cell in self.grid.cells if has_text(cell.node)}

    @property
    def header_cells(self) -> list[Cell]:
        return [cell for cell in self.grid.cells if cell.is_header and cell in self.filled]

    @property
    def body(self) -> list[Row]:
        """The rows below the leading header rows."""
        return list(dropwhile(lambda row: is_header_row(row.node), self.rows))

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
        for row, original in self.repeats.items():
            pairs = zip(cells_of(row), cells_of(original), strict=True)
            named.update([first.element.id for cell, first in pairs if cell.element.id in named])
        elements = ((cell, cell.node.element) for cell in self.header_cells)
        return [
            cell
            for cell, element in elements
            if not element.attributes.get("Scope") and element.id not in named
        ]


def whole_tables(view: View) -> list[WholeTable]:
    """The document's tables, in reading order."""
    return view.derived(_join_tables)


def whole_table_of(part: Node) -> WholeTable:
    return part.view.derived(_by_part)[part]


def next_page_tables(view: View) -> dict[Node, Node]:
    """For each Table, the one after it, if that begins on a later page and so could be the rest of it."""
    following: dict[Node, Node] = {}
    latest: dict[Node | None, Node] = {}
    for table in view.with_role("Table"):
        around = table.parent and table.parent.nearest("Table", "LI", *CELLS)
        if (before := latest.get(around)) is not None:
            ends, begins = _first_page(reversed(rows_of(before))), _first_page(rows_of(table))
            if not rows_of(before) and _caption(before):
                ends = before.page or 0
            if 0 < ends < begins:
                following[before] = table
        latest[around] = table
    return following


def _first_page(rows: Iterable[Node]) -> int:
    return next((page for row in rows if (page := row.page)), 0)


def _by_part(view: View) -> dict[Node, WholeTable]:
    return {part: table for table in whole_tables(view) for part in table.parts}


def _join_tables(view: View) -> list[WholeTable]:
    following = view.derived(next_page_tables)
    groups: list[list[Node]] = []
    continued: dict[Node, list[Node]] = {}
    for table in view.with_role("Table"):
        parts = continued.pop(table, [])
        if not parts:
            groups.append(parts)
        parts.append(table)
        if table in following and _continues(parts, following[table]):
            continued[following[table]] = parts
    return list(map(WholeTable, groups))


def _continues(parts: list[Node], table: Node) -> bool:
    """Whether it has the table's header again, or its columns and no header or caption of its own."""
    first, last, page = parts[0], parts[-1], _first_page(rows_of(table))
    if page > last.pages[-1] + 1 or not only_a_break_between(last, table, page):
        return False
    if _has_another_caption(table, first, page):
        return says_continued(_caption(table))
    # A caption may be all that found room on the first page.
    first = next((part for part in parts if rows_of(part)), table)
    if first is table:
        return True
    top, rows = rows_of(table)[0], rows_of(first)
    if any(_says_the_same(top, row) for row in rows[:_MOST_HEADER_ROWS]):
        return True
    # A header row begins a group of rows if it is one of many down the table, or one cell under column headers.
    has_groups = any(map(is_header_row, rows[_MOST_HEADER_ROWS:])) or any(
        map(is_header_row, dropwhile(is_header_row, rows))
    )
    is_one_cell = sum(map(has_text, cells_of(top))) == 1 < sum(map(has_text, cells_of(rows[0])))
    if is_header_row(top) and not (has_groups or is_one_cell):
        return False
    return not _widths(table).isdisjoint(_widths(first) | _widths(last))


def _caption(table: Node) -> str:
    return next((child.text for child in table.children if child.role == "Caption"), "")


def _has_another_caption(table: Node, first: Node, page: int) -> bool:
    """Under the last part, a caption may be that of the whole. Above it, it may repeat the title of the first."""
    caption = next((child for child in table.children if child.role == "Caption"), None)
    if caption is None or not caption.text:
        return False
    if own := _caption(first):
        return key_of(own) != key_of(caption.text)
    before = first.view.pieces[first.pieces.start - 1].block if first.pieces.start else None
    if before is not None and key_of(before.text) == key_of(caption.text):
        return False
    if before is not None and (outer := before.node.nearest("Caption")) and outer.parent is first.parent:
        return key_of(outer.text) != key_of(caption.text)
    box, top = caption.box_on(page), rows_of(table)[0].box_on(page)
    return box is not None and top is not None and box[1] > top[1]


def _widths(table: Node) -> set[int]:
    grid = grid_of(table)
    return {row.width for row in grid.rows if 2 * row.width > grid.columns}


def _says_the_same(row: Node, other: Node) -> bool:
    key = row_key(row)
    pairs = zip(cells_of(row), cells_of(other), strict=False)
    return (
        any(key) and key == row_key(other) and all(Phrase(a.quote).equals(Phrase(b.quote)) for a, b in pairs)
    )


def _repeats(rows: list[Node]) -> dict[Node, Node]:
    """A header is known by its text, so that one which has lost its TH on some page still counts once."""
    page = _first_page(rows)
    if page == _first_page(reversed(rows)):
        return {}
    first_rows = [row for row in rows if row.page in (None, page)]
    depth = next((n for n, row in enumerate(first_rows) if n and not is_header_row(row)), len(first_rows))
    repeats: dict[Node, Node] = {}
    unmet: dict[Node, bool] = {}
    for row in rows:
        if row.page not in (None, page):
            page = row.page or page
            unmet = {each: n < depth for n, each in enumerate(first_rows[: max(depth, _MOST_HEADER_ROWS)])}
        headers = (each for each, is_header in unmet.items() if is_header or is_header_row(row))
        if original := next((each for each in headers if _says_the_same(row, each)), None):
            repeats[row] = original
            del unmet[original]
        else:
            unmet = {}
    return repeats
