"""Tree edit distance similarity of tables, as PubTabNet defines it.

A table is a forest of rows that hold cells. At that fixed depth Zhang and Shasha's recurrence needs one
matrix, which can be cut to a band; a general implementation takes minutes on a few hundred rows.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf

from rapidfuzz.distance import Indel, Levenshtein

from tagcorpus.engine.align.pairing import pair_by_overlap
from tagcorpus.engine.metrics.grids import CellGrid
from tagcorpus.engine.metrics.score import NOTHING, Score

EXACT_UP_TO = 250_000
"""Pairs of nodes, after equal first and last rows are set aside. Past it the distance is an upper bound."""
NARROWEST_BAND = 12

_Cell = tuple[tuple[bool, int, int], str]
_Row = tuple[_Cell, ...]
_Node = tuple[_Cell | None, _Row]
"""A cell, or a row with its cells."""


def grid_teds(expected: Sequence[CellGrid], found: Sequence[CellGrid], *, structure: bool = False) -> Score:
    """The mean over tables, where one without a partner scores 0. The counts are of tables."""
    expected, found = [table for table in expected if table], [table for table in found if table]
    if not expected and not found:
        return NOTHING
    pairs = pair_by_overlap([_words(table) for table in expected], [_words(table) for table in found])
    single = sorted(set(range(len(expected))) - {a for a, _ in pairs})
    spare = sorted(set(range(len(found))) - {b for _, b in pairs})
    pairs += zip(single, spare, strict=False)
    total = sum(table_similarity(expected[a], found[b], structure=structure) for a, b in pairs)
    return Score(total / max(len(expected), len(found)), len(expected), len(found), len(pairs))


def _words(table: CellGrid) -> Counter[str]:
    return Counter(" ".join([cell.text for cell in table]).split())


def table_similarity(expected: CellGrid, found: CellGrid, *, structure: bool = False) -> float:
    if expected == found:
        return 1.0
    first, second = _rows(expected, structure), _rows(found, structure)
    nodes = max(_size(first), _size(second), 1)
    return max(1 - _table_distance(first, second) / nodes, 0.0)


def _rows(cells: CellGrid, structure: bool) -> list[_Row]:
    top = min((cell.row for cell in cells), default=0)
    bottom = max((cell.row + cell.rowspan for cell in cells), default=0)
    rows: list[list[_Cell]] = [[] for _ in range(top, bottom)]
    for cell in sorted(cells, key=lambda cell: cell.column):
        rows[cell.row - top].append(
            ((cell.header, cell.rowspan, cell.colspan), "" if structure else cell.text)
        )
    return [tuple(row) for row in rows]


def _size(rows: Sequence[_Row]) -> int:
    return len(rows) + sum(map(len, rows))


def _table_distance(first: list[_Row], second: list[_Row]) -> float:
    for _ in range(2):
        while first and second and first[-1] == second[-1]:
            del first[-1], second[-1]
        first, second = first[::-1], second[::-1]
    if _size(first) * _size(second) <= EXACT_UP_TO:
        return _distance(_postorder(first), _postorder(second), EXACT_UP_TO)
    # Rows that are the same in both tables are taken to match, which leaves short stretches between them.
    numbers: dict[_Row, int] = {}
    coded = [[numbers.setdefault(row, len(numbers)) for row in rows] for rows in (first, second)]
    total = 0.0
    a = b = 0
    for block in Indel.opcodes(coded[0], coded[1]).as_matching_blocks():
        left, right = _postorder(first[a : block.a]), _postorder(second[b : block.b])
        total += _distance(left, right, EXACT_UP_TO * (block.a - a) // len(first))
        a, b = block.a + block.size, block.b + block.size
    # Where few rows are alike, as in a table's bare structure, those few can be poor anchors.
    return min(total, _distance(_postorder(first), _postorder(second), 0)) if total > len(first) else total


def _postorder(rows: Sequence[_Row]) -> list[_Node]:
    return [node for row in rows for node in (*_leaves(row), (None, row))]


def _leaves(row: _Row) -> list[_Node]:
    return [(cell, ()) for cell in row]


def _distance(first: list[_Node], second: list[_Node], budget: int) -> float:
    """Between two forests in postorder, looking at about `budget` pairs of nodes around the diagonal."""
    if len(first) < len(second):
        first, second = second, first
    if not second:
        return len(first)
    reach = max(budget // len(first), NARROWEST_BAND)
    above: dict[int, float] = {j: j for j in range(min(reach, len(second)) + 1)}
    before_row = above
    for i, (cell, row) in enumerate(first, 1):
        middle = i * len(second) // len(first)
        before = above if cell else before_row
        line: dict[int, float] = {}
        best = inf
        for j in range(max(middle - reach, 0), min(middle + reach, len(second)) + 1):
            best = min(best, above.get(j, inf)) + 1
            if j:
                other, other_row = second[j - 1]
                base = before.get(j - 1 - len(other_row), inf)
                if base < best:
                    best = min(best, base + _match_cost(cell, row, other, other_row))
            line[j] = best
        above = line
        if cell is None:
            before_row = line
    return above[len(second)]


def _match_cost(cell: _Cell | None, row: _Row, other: _Cell | None, other_row: _Row) -> float:
    if cell and other:
        return 1.0 if cell[0] != other[0] else Levenshtein.normalized_distance(cell[1], other[1])
    if cell or other:
        return 1 + len(row) + len(other_row)
    return 0.0 if row == other_row else _distance(_leaves(row), _leaves(other_row), EXACT_UP_TO)
