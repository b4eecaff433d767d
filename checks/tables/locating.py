"""Finding the tables that an entry means. Whether it would pass on one has no say."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import astuple
from functools import cached_property
from itertools import takewhile
from math import fsum

from tagcorpus.checks.outline.titles import Closeness, Titles
from tagcorpus.checks.shared.entries import Assignment, likeness, words_of
from tagcorpus.checks.shared.expected import Matches, Text, holds, phrase_of
from tagcorpus.checks.shared.values import box_from
from tagcorpus.checks.tables.entry import TableEntry
from tagcorpus.checks.tables.faults import last_row, row_has
from tagcorpus.engine.analysis.joined_tables import (
    WholeTable,
    has_text,
    is_header_row,
    next_page_tables,
    row_key,
    whole_table_of,
    whole_tables,
)
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.geometry import Box, area, grown, intersection, iou, union
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.tables import grid_of, rows_of
from tagcorpus.engine.phrases import FUZZY_FROM
from tagcorpus.engine.text import key_of

IN_BOX = 0.5
"""A Table is in a box if this much of it is, or if it covers this much of the box and is not much larger."""
AREA_RATIO = 4
_SLACK = 2.0
_SHORTEST_TITLE = 3
_SAME_BOX = 0.8
_PLACED = 100.0
"""A box or a number fits better than any text does."""
_ELSEWHERE_IN_IT = 0.8
"""What a text counts for that is in the table, but not as the cell or in the row that it should be."""
_RECOGNISED = 0.4
"""A table that nothing else locates has at least this share of the entry's text."""


def text_box(table: Node, page: int) -> Box | None:
    """Without rules, shading and caption, which taggers may leave out."""
    if not (on_page := table.pieces.among(table.view.pieces_on(page))):
        return None
    first = bisect_right(table.children, on_page[0].index, key=lambda child: child.pieces.stop)
    last = bisect_right(table.children, on_page[-1].index, key=lambda child: child.pieces.start)
    rows = (child for child in table.children[first:last] if child.role == "TR")
    pieces = (piece for row in rows for piece in row.pieces.among(on_page))
    return union([piece.content.box for piece in pieces if piece.content.runs or piece.hidden])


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
        self._view = view
        self.on_page: dict[int, list[Node]] = defaultdict(list)
        self._placed: dict[int, BoxIndex[tuple[Node, Box]]] = {}
        for table in view.with_role("Table"):
            for page in pages_of(table):
                self.on_page[page].append(table)

    def starts_on(self, page: int | None) -> list[Node]:
        """A Table for each table: its first on a page, or in the document."""
        if page is None:
            return [table.parts[0] for table in whole_tables(self._view)]
        firsts = {whole_table_of(part): part for part in reversed(self.on_page.get(page, ()))}
        return sorted(firsts.values(), key=lambda part: part.order)

    def in_box(self, page: int, wanted: Box) -> dict[Node, float]:
        """The Tables in a box, with how well each fits it."""
        box = grown(wanted, _SLACK)
        fits: dict[Node, float] = {}
        covering: dict[Node, float] = {}
        for table, found in self._touching(page, box):
            shared = area(intersection(box, found))
            if shared >= IN_BOX * area(found):
                fits[table] = max(fits.get(table, 0), iou(box, found))
            elif shared >= IN_BOX * area(box) and area(found) <= AREA_RATIO * area(box):
                covering[table] = iou(box, found)
        return fits or covering

    def _touching(self, page: int, box: Box) -> list[tuple[Node, Box]]:
        """A table comes with the box of its text, and again with that of all that it paints."""
        if page not in self._placed:
            tables = self.on_page.get(page, ())
            found = (
                (table, each) for table in tables for each in (text_box(table, page), table.box_on(page))
            )
            placed = ((table, grown(each, _SLACK)) for table, each in found if each is not None)
            self._placed[page] = BoxIndex((pair[1], pair) for pair in placed)
        return self._placed[page].touching(box)


class _Words:
    """A table's text, for telling how much of an entry's it has."""

    def __init__(self, table: WholeTable) -> None:
        self.table = table

    @cached_property
    def text(self) -> str:
        return " ".join(
            key_of(form) + "".join(form.split()) for part in self.table.parts for form in part.forms
        )

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(cell.node.quote for cell in self.table.grid.cells)

    def has(self, text: Text, context: Context) -> bool:
        if isinstance(text, Matches):
            return any(holds(context, text, cell.node) for cell in self.table.grid.cells)
        is_long = len(phrase_of(text).squashed) >= FUZZY_FROM
        return key_of(text) in self.text or (
            is_long and any(holds(context, text, p) for p in self.table.parts)
        )


class Located:
    """The tables of all of a spec's entries."""

    def __init__(self, context: Context) -> None:
        self._context, self._index = context, context.view.derived(TableIndex)
        self._words = {table: _Words(table) for table in whole_tables(context.view)}
        self.assignment: Assignment[TableEntry, Node] = Assignment(context, "tables", self._fits)
        self._placed = {part for part, entry in self.assignment.holders.items() if _is_placed(entry)}

    def starts(self, entry: TableEntry) -> list[Node]:
        """The Table at which the entry finds each table that it is judged on."""
        own, holders = self.assignment.of(entry), self.assignment.holders
        if not own and (fits := self.assignment.fits[entry]):
            best = max(fits.values())
            own = [
                part for part in fits if fits[part] == best and self._may_share(entry, holders[part], part)
            ]
        # A table that fills the one cell of another has that one's box and text, and is the one that is meant.
        own = [part for part in own if not any(other is not part and part.holds(other) for other in own)]
        return own[:1] if entry.bbox_first_page is not None and entry.pages else own

    def pieces(self, entry: TableEntry, start: Node) -> list[Node]:
        """The outermost Tables in the entry's box that no other entry means. More than one is a table cut up."""
        if entry.bbox_first_page is None or not entry.pages:
            return [start]
        holders, outermost = self.assignment.holders, list[Node]()
        for part in sorted(self.assignment.fits[entry], key=lambda part: part.order):
            is_free = holders.get(part, entry) is entry and not part.holds(start)
            if (part is start or is_free) and not any(each.holds(part) for each in outermost):
                outermost.append(part)
        return outermost

    def table(self, entry: TableEntry, pieces: list[Node]) -> WholeTable:
        """The whole table, short of any part that another entry has placed as a table of its own."""
        first, last = whole_table_of(pieces[0]), whole_table_of(pieces[-1])
        before = first.parts[: first.parts.index(pieces[0])]
        parts = [*([] if self._placed.intersection(before) else before)]
        for piece in pieces[:-1]:
            whole = whole_table_of(piece).parts
            rest = whole[whole.index(piece) + 1 :]
            parts += [piece, *takewhile(lambda part: part not in self._placed and part not in pieces, rest)]
        parts.append(pieces[-1])
        following = self._context.view.derived(next_page_tables)
        while (part := following.get(parts[-1])) and part not in self._placed:
            if part not in last.parts and not _is_listed_part(part, parts, entry):
                break
            parts.append(part)
            last = whole_table_of(part)
        return first if parts == list(first.parts) else WholeTable(parts)

    def closeness(self, entry: TableEntry, start: Node) -> Closeness:
        title = entry.caption_or_heading
        if title is None:
            return Closeness.UNDER
        titles, parts = self._context.shared(Titles), whole_table_of(start).parts
        closeness = max(titles.closeness(title, part) for part in dict.fromkeys([start, parts[0], parts[-1]]))
        # Past the first table, only a heading's section is known to go on.
        is_sure = _is_placed(entry) or any(each.title.level is not None for each in titles.sections(title))
        return Closeness.OUTSIDE if closeness is Closeness.FURTHER and not is_sure else closeness

    def _fits(self, entry: TableEntry) -> Mapping[Node, float]:
        if entry.wants_none:
            return {}
        if entry.pages or entry.bbox_first_page is not None:
            self._context.require_pages()
        if entry.bbox_first_page is not None:
            box, pages = box_from(entry.bbox_first_page), entry.pages[:1] or sorted(self._index.on_page)
            found = (each for page in pages for each in self._index.in_box(page, box).items())
            in_box = {
                part: _PLACED + round(fit, 3) for part, fit in sorted(found, key=lambda each: each[0].order)
            }
            if entry.nth is not None:
                return {part: in_box[part] for part in self._numbered(entry) if part in in_box}
            if entry.pages:
                return in_box
            parts = list(in_box)
        elif entry.nth is not None:
            return dict.fromkeys(self._numbered(entry), _PLACED + 1)
        elif entry.pages:
            parts = [part for page in entry.pages for part in self._index.on_page.get(page, ())]
        else:
            parts = self._index.starts_on(None)
        starts = sorted({whole_table_of(part).parts[0] for part in parts}, key=lambda part: part.order)
        return self._fits_by_text(entry, starts)

    def _numbered(self, entry: TableEntry) -> list[Node]:
        number = entry.nth or 1
        return self._index.starts_on(entry.pages[0] if entry.pages else None)[number - 1 : number]

    def _fits_by_text(self, entry: TableEntry, starts: list[Node]) -> dict[Node, float]:
        titled = {start: closeness for start in starts if (closeness := self.closeness(entry, start))}
        is_located = entry.caption_or_heading is not None or (len(titled) == 1 and not entry.optional)
        fits = {}
        for start, closeness in titled.items():
            share = self._share_of_text(entry, whole_table_of(start))
            if share >= _RECOGNISED or not entry.has_text or is_located:
                is_nested = start.parent is not None and start.parent.nearest("Table") is not None
                is_free = entry.has_text or (
                    not is_nested and any(map(has_text, whole_table_of(start).parts))
                )
                fits[start] = (
                    round(10 * share, 3) + (closeness * bool(entry.caption_or_heading) + is_free) / 1e4
                )
        return fits

    def _share_of_text(self, entry: TableEntry, table: WholeTable) -> float:
        context, words, shares = self._context, self._words[table], []
        if texts := entry.must_contain_row:
            share = sum(words.has(text, context) for text in texts) / len(texts)
            is_a_row = share == 1 and any(row_has(context, row, texts) for row in table.grid.rows)
            shares.append(1 if is_a_row else share * _ELSEWHERE_IN_IT)
        if (end := entry.last_row_contains) is not None:
            last = last_row(table)
            is_last = last is not None and holds(context, end, last)
            shares.append(1 if is_last else words.has(end, context) * _ELSEWHERE_IN_IT)
        if entry.cells is not None and entry.cells.words:
            shares.append(likeness(entry.cells.words, words.words, is_all=entry.cells.is_literal))
        elif entry.cells is not None and entry.cells.is_literal:
            # A table without a word is known only by its size.
            is_as_large = sum(len(row.cells) for row in entry.cells.rows) == len(table.grid.cells)
            shares.append(0 if words.words else 1 if is_as_large else _ELSEWHERE_IN_IT)
        return fsum(shares) / len(shares) if shares else 0

    def _may_share(self, entry: TableEntry, holder: TableEntry, part: Node) -> bool:
        """Two entries may say different things of one table. Two that describe a table each may not."""
        if (entry.cells and holder.cells) or astuple(entry) == astuple(holder):
            return False
        if entry.bbox_first_page is not None and holder.bbox_first_page is not None:
            is_same_box = iou(entry.bbox_first_page, holder.bbox_first_page) > _SAME_BOX
            return is_same_box and entry.pages[:1] == holder.pages[:1]
        is_titled = entry.caption_or_heading is not None and not holder.has_text
        return (
            _is_placed(entry)
            or is_titled
            or not entry.has_text
            or self._share_of_text(entry, whole_table_of(part)) == 1
        )


def _is_placed(entry: TableEntry) -> bool:
    return entry.nth is not None or (entry.bbox_first_page is not None and bool(entry.pages))


def are_stacked(pieces: list[Node]) -> bool:
    """Whether the Tables are runs of rows of one table."""
    return len({grid_of(piece).columns for piece in pieces}) == 1


def _is_listed_part(table: Node, parts: list[Node], entry: TableEntry) -> bool:
    """Whether it begins on a later page of the entry's, and has no heading and header row of its own."""
    rows = rows_of(table)
    page = next((row.page for row in rows if row.page), 0)
    if not (entry.pages and entry.pages[0] < page <= entry.pages[-1]):
        return False
    headings = [node for node in table.view.nodes[parts[-1].end : table.order] if is_heading(node.role)]
    if not (headings and is_header_row(rows[0])):
        return True
    is_repeated = row_key(rows[0]) in map(row_key, rows_of(parts[0]))
    return is_repeated and (entry.caption_or_heading is None or not any(map(_begins_a_section, headings)))


def _begins_a_section(heading: Node) -> bool:
    """Whether it is neither a running header nor an earlier title again, as "Charges (continued)" is."""
    view, key = heading.view, key_of(heading.quote)
    if all(piece.content in view.derived(running_contents) for piece in heading.pieces):
        return False
    earlier = (key_of(block.quote) for block in view.blocks[: view.pieces[heading.pieces.start].block.index])
    return not any(len(each) >= _SHORTEST_TITLE and key.startswith(each) for each in earlier)
