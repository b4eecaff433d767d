"""Finding the Table elements that an entry means."""

from collections import defaultdict
from collections.abc import Iterator

from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.checks.tables.joined import cells_of, is_header_row, row_key, text_box
from tagcorpus.engine.analysis.text_search import anchor_of, holds_text
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.geometry import Box, area, grown, intersection, iou
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.tables import rows_of
from tagcorpus.engine.text import squash

IN_BOX = 0.5
"""A Table is in a box if this much of it is, or if it covers this much of the box and is not much larger."""
AREA_RATIO = 4
_SLACK = 2.0


def pages_of(table: Node) -> list[int]:
    """Chrome puts the rules of all pages after the last row. A table does not begin where it has only those."""
    pages = table.pages
    if len(pages) < 2:
        return pages
    held = (piece.content.page for piece in table.pieces if piece.content.runs or piece.node is not table)
    first = min(held, default=0)
    return [page for page in pages if page >= first]


class TableIndex:
    def __init__(self, view: View) -> None:
        self.pages = {table: pages_of(table) for table in view.with_role("Table")}
        self.on_page: dict[int, list[Node]] = defaultdict(list)
        self.following: dict[Node, Node] = {}
        """The next Table within the same table or cell, or within none."""
        self._placed: dict[int, BoxIndex[tuple[Node, Box]]] = {}
        latest: dict[Node | None, Node] = {}
        for table, pages in self.pages.items():
            for page in pages:
                self.on_page[page].append(table)
            around = table.parent and table.parent.nearest("Table", "TD", "TH")
            if around in latest:
                self.following[latest[around]] = table
            latest[around] = table

    def touching(self, page: int, box: Box) -> list[tuple[Node, Box]]:
        """A table comes with the box of its text, and again with that of all that it paints."""
        if page not in self._placed:
            tables = self.on_page.get(page, ())
            found = (
                (table, each) for table in tables for each in (text_box(table, page), table.box_on(page))
            )
            placed = ((table, grown(each, _SLACK)) for table, each in found if each is not None)
            self._placed[page] = BoxIndex((pair[1], pair) for pair in placed)
        return self._placed[page].touching(box)


def in_box(view: View, page: int, wanted: Box) -> list[list[Node]]:
    """Each outermost Table in the box, as itself and the tables in it that fit, best fit first."""
    index, box = view.derived(TableIndex), grown(wanted, _SLACK)
    fits: dict[Node, float] = {}
    covering: dict[Node, float] = {}
    for table, found in index.touching(page, box):
        shared = area(intersection(box, found))
        if shared >= IN_BOX * area(found):
            fits[table] = max(fits.get(table, 0), iou(box, found))
        elif shared >= IN_BOX * area(box) and area(found) <= AREA_RATIO * area(box):
            covering[table] = iou(box, found)
    fits = fits or covering
    families: list[list[Node]] = []
    for table in fits:
        if families and families[-1][0].holds(table):
            families[-1].append(table)
        else:
            families.append([table])
    best = [max(fits[table] for table in family) for family in families]
    return [[t for t in family if fits[t] >= 0.9 * top] for family, top in zip(families, best, strict=True)]


def by_box(entry: TableEntry, view: View) -> list[list[Node]]:
    if entry.bbox_first_page is None:
        return []
    pages = entry.pages[:1] or sorted(view.derived(TableIndex).on_page)
    found = [families for page in pages if (families := in_box(view, page, entry.bbox_first_page))]
    # With no page given, the box may mean any page's table.
    return (
        found[0]
        if len(found) == 1
        else [[table for families in found for table in families[0]]]
        if found
        else []
    )


def by_text(entry: TableEntry, view: View) -> list[Node]:
    """The tables on the entry's pages that have its row text, else those under its caption or heading."""
    index = view.derived(TableIndex)
    tables = list(index.pages)
    if entry.nth is not None:
        return (index.on_page.get(entry.pages[0], []) if entry.pages else tables)[entry.nth - 1 : entry.nth]
    if entry.pages:
        tables = list(dict.fromkeys(table for page in entry.pages for table in index.on_page.get(page, ())))
    needles = [
        squash(text) for text in entry.must_contain_row or [entry.last_row_contains or ""] if squash(text)
    ]
    titled = list(_under_title(entry.caption_or_heading, tables, view)) if entry.caption_or_heading else []
    with_rows = [table for table in tables if needles and all(holds_text(table, each) for each in needles)]
    starts = [_first_part(table, entry, index) for table in with_rows]
    if starts or titled:
        return [table for table in starts if table in titled] or starts or titled
    return [] if entry.caption_or_heading else tables


def _first_part(table: Node, entry: TableEntry, index: TableIndex) -> Node:
    """The row text may be in a later part of a table that is cut at page breaks."""
    if entry.pages and index.pages[table] and index.pages[table][0] > entry.pages[0]:
        for start in reversed(index.on_page.get(entry.pages[0], ())):
            if table in with_continuations(start, entry, set(), index):
                return start
    return table


def _under_title(title: str, tables: list[Node], view: View) -> Iterator[Node]:
    needle = anchor_of(title, "caption_or_heading")
    wanted = set(tables)
    open_title = False
    previous: Node | None = None
    for block in view.blocks:
        table = block.node.nearest("Table")
        is_caption = block.node.nearest("Caption") is not None
        if (table is None or is_caption) and holds_text(block, needle):
            open_title = True
            if is_caption and table is None and previous in wanted and previous is not None:
                yield previous
        elif table is None and is_heading(block.role):
            open_title = False
        if open_title and table is not None and table in wanted:
            wanted.remove(table)
            yield table
        previous = table


def claimed_starts(context: Context) -> set[Node]:
    """The tables that entries point at with a box. None of them continues another entry's table by accident."""
    entries: list[TableEntry] = context.peers("tables")
    return {family[0] for entry in entries for family in by_box(entry, context.view)}


def best_entries(context: Context) -> dict[Node, TableEntry]:
    """For each Table, the entry whose box it fits best."""
    index, best = context.view.derived(TableIndex), {}
    fits: dict[Node, float] = defaultdict(float)
    for entry in context.peers("tables"):
        if entry.pages and entry.bbox_first_page is not None:
            box = grown(entry.bbox_first_page, _SLACK)
            for table, found in index.touching(entry.pages[0], box):
                if (fit := iou(box, found)) > max(fits[table], IN_BOX):
                    fits[table], best[table] = fit, entry
    return best


def with_continuations(start: Node, entry: TableEntry, claimed: set[Node], index: TableIndex) -> list[Node]:
    parts = [start]
    while (following := index.following.get(parts[-1])) and index.pages[following] and index.pages[parts[-1]]:
        begins, ends = index.pages[following][0], index.pages[parts[-1]][-1]
        if not _is_later_page(begins, entry) or begins < ends or _is_another(following, parts):
            break
        if begins == ends and (following in claimed or not _last_row_straddles(parts[-1], ends)):
            break
        parts.append(following)
    return parts


def _is_later_page(page: int, entry: TableEntry) -> bool:
    """A table skips no page, so `[2, 4]` takes in page 3."""
    return page in entry.pages[1:] or (bool(entry.pages) and entry.pages[0] < page < entry.pages[-1])


def _is_another(table: Node, parts: list[Node]) -> bool:
    """After a heading, a table with a header row of its own continues nothing."""
    between = table.view.nodes[parts[-1].end : table.order]
    if not (any(is_heading(node.role) for node in between) and (rows := rows_of(table))):
        return False
    return is_header_row(cells_of(rows[0])) and row_key(rows[0]) not in map(row_key, rows_of(parts[0]))


def _last_row_straddles(table: Node, page: int) -> bool:
    """A Table cut at page breaks keeps a row that runs over one, and so shares a page with the next."""
    starts = (row.pages[0] for row in reversed(rows_of(table)) if row.pages)
    return next(starts, page) < page
