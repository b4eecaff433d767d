"""Which header cells a cell has: by Headers, by Scope, or by position."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from tagcorpus.engine.model.tables import Cell, Grid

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
    """For each row, the scope of a TH that has none: it heads its column in a row of headers, else its row."""
    return ["Column" if all(slot.is_header or slot.is_empty for slot in row) else "Row" for row in rows]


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
                named = slot.headers & speaking if slot.headers else None
                found[slot.place] = named or frozenset(each.place for each in derived)
            for index in columns if not slot.is_empty else ():
                if scope_of.get(slot.place) in ("Column", "Both"):
                    above[index] = [*([] if broken[index] else above[index][1 - MOST_STACKED :]), slot]
                broken[index] = not slot.is_header
    return found


def slots_of(grid: Grid) -> list[list[Slot]]:
    places = {cell.node.element.id: (cell.row, cell.column) for cell in grid.cells if cell.node.element.id}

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
