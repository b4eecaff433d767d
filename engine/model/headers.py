"""Which header cells a cell has: by Headers, by Scope, or by position."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tagcorpus.engine.model.node import Node
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.tables import Cell, Grid
from tagcorpus.engine.model.view import View
from tagcorpus.engine.text import squash

Place = tuple[int, int]
"""A row and a column, from 0."""

MOST_STACKED = 8
"""A cell's headers in one direction are the nearest unbroken stack of them, up to this many."""


class Slot(NamedTuple):
    place: Place
    rowspan: int
    colspan: int
    is_header: bool
    is_empty: bool
    scope: str | None
    headers: frozenset[Place] | None
    """What its Headers attribute names, if it has one."""


def positional_scopes(rows: Sequence[Sequence[Slot]]) -> list[str]:
    """For each row, the scope of a TH that has none: it heads its column in a row of headers, else its row.

    In the leading rows the corner does not count, even as a TD with text (ISO 32000-2, Table 384).
    """
    found: list[str] = []
    leading = True
    for row in rows:
        data = [slot for slot in row if not slot.is_header and not slot.is_empty]
        leading = leading and all(slot.place[1] == 0 for slot in data)
        found.append("Column" if not data or (leading and not found) else "Both" if leading else "Row")
    return found


def scopes(rows: Sequence[Sequence[Slot]]) -> dict[Place, str]:
    paired = zip(rows, positional_scopes(rows), strict=True)
    return {slot.place: slot.scope or default for row, default in paired for slot in row if slot.is_header}


def header_cells(rows: Sequence[Sequence[Slot]]) -> dict[Place, frozenset[Place]]:
    """The non-empty header cells of each non-empty data cell."""
    scope_of = scopes(rows)
    starts = sorted({slot.place[1] for row in rows for slot in row})
    above: list[list[Slot]] = [[] for _ in starts]
    broken = [False] * len(starts)
    spanning: list[Slot] = []
    speaking = {slot.place for row in rows for slot in row if not slot.is_empty}
    named_by = {slot.place: slot.headers for row in rows for slot in row if slot.headers}
    found: dict[Place, frozenset[Place]] = {}
    for number, row in enumerate(rows):
        spanning = [slot for slot in spanning if slot.place[0] + slot.rowspan > number]
        spanning += [
            slot for slot in row if not slot.is_empty and scope_of.get(slot.place) in ("Row", "Both")
        ]
        for slot in row:
            column = slot.place[1]
            columns = range(bisect_left(starts, column), bisect_left(starts, column + slot.colspan))
            if not slot.is_header and not slot.is_empty:
                beside = [each for each in spanning if each.place[1] < column][-MOST_STACKED:] or spanning[:1]
                derived = [*beside, *(each for index in columns for each in above[index])]
                named = (
                    _with_their_headers(slot.headers, named_by) & speaking - {slot.place}
                    if slot.headers
                    else None
                )
                found[slot.place] = named or frozenset(each.place for each in derived)
            for index in columns if not slot.is_empty else ():
                if scope_of.get(slot.place) in ("Column", "Both"):
                    above[index] = [*([] if broken[index] else above[index][1 - MOST_STACKED :]), slot]
                broken[index] = not slot.is_header
    return found


def _with_their_headers(named: frozenset[Place], named_by: dict[Place, frozenset[Place]]) -> frozenset[Place]:
    """Headers is recursive: the headers of a cell's header are its own too."""
    reached = newest = named
    for _ in range(MOST_STACKED):
        newest = frozenset(place for each in newest for place in named_by.get(each, ())) - reached
        if not newest:
            break
        reached |= newest
    return reached


def _cells_by_id(view: View) -> dict[str, Node]:
    return {node.element.id: node for role in CELLS for node in view.with_role(role) if node.element.id}


def _likenesses(rows: Iterable[Node | None]) -> dict[Node, tuple[int, int]]:
    """What each cell shares with its copy in a repeated header row: the row's text, and its place in it."""
    found: dict[Node, tuple[int, int]] = {}
    for row in filter(None, dict.fromkeys(rows)):
        text = hash(tuple(squash(cell.quote) for cell in row.children))
        found |= {cell: (text, index) for index, cell in enumerate(row.children)}
    return found


def _places_by_id(grid: Grid) -> dict[str, Place]:
    """The ID of a cell in a header row that a later page repeats stands for the cell that it repeats."""
    cells = grid.cells
    places = {cell.node.element.id: (cell.row, cell.column) for cell in cells if cell.node.element.id}
    lists = (cell.node.element.attributes.get("Headers") for cell in cells)
    outside = {each for ids in lists if isinstance(ids, tuple) for each in ids} - places.keys()
    if outside:
        elsewhere = cells[0].node.view.derived(_cells_by_id)
        top = [cell for row in grid.rows[:MOST_STACKED] for cell in row.cells]
        copies = {name: elsewhere[name] for name in outside if name in elsewhere}
        like = _likenesses(node.parent for node in [*(cell.node for cell in top), *copies.values()])
        originals = {like[cell.node]: (cell.row, cell.column) for cell in reversed(top)}
        places |= {name: originals[like[node]] for name, node in copies.items() if like[node] in originals}
    return places


def slots_of(grid: Grid) -> list[list[Slot]]:
    places = _places_by_id(grid)

    def slot(cell: Cell) -> Slot:
        attributes = cell.node.element.attributes
        scope, ids = attributes.get("Scope"), attributes.get("Headers")
        headers = (
            frozenset(places[each] for each in ids if each in places) if isinstance(ids, tuple) else None
        )
        legal_scope = str(scope) if scope in ("Row", "Column", "Both") else None
        is_empty = not cell.node.quote and not any(piece.hidden for piece in cell.node.pieces)
        return Slot(
            (cell.row, cell.column),
            cell.rowspan,
            cell.colspan,
            cell.is_header,
            is_empty,
            legal_scope,
            headers or None,
        )

    return [[slot(cell) for cell in row.cells] for row in grid.rows]
