"""The table part of the composite: were the tables found, and is the right text in each cell?"""

import unicodedata
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from tagcorpus.engine.align.pairing import pair_by_overlap
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.geometry import Box, iou
from tagcorpus.engine.metrics import Score, cells_of, multiset_f1
from tagcorpus.engine.model import View

SAME_TABLE_IOU = 0.5


class _Table(NamedTuple):
    cells: dict[tuple[int, int], list[str]]
    """The tokens at each row and column."""
    page: int | None
    box: Box | None

    @property
    def tokens(self) -> Counter[str]:
        """A blank table has one blank token, so that it is found in another blank table."""
        return Counter(token for cell in self.cells.values() for token in cell) or Counter([""])


def table_scores(expected: View, actual: View) -> dict[str, Score]:
    wanted, given = _tables(expected), _tables(actual)
    by_box = all(table.box for table in wanted + given)
    pairs = _pair_by_box(wanted, given) if by_box else _pair_by_tokens(wanted, given)
    cells = [sum(len(table.cells) for table in side) for side in (wanted, given)]
    paired = [
        multiset_f1(tokens, given[b].cells[place]).value
        for a, b in pairs
        for place, tokens in wanted[a].cells.items()
        if place in given[b].cells
    ]
    # Two blank cells hold nothing to measure, and a cell with no partner scores 0.
    values = [value for value in paired if value is not None] + [0.0] * (sum(cells) - 2 * len(paired))
    return {
        "table_detection": Score.f1(len(wanted), len(given), len(pairs)),
        "table_cells": Score(fmean(values) if values else None, cells[0], cells[1], len(paired)),
    }


def _tables(view: View) -> list[_Table]:
    return [
        _Table(
            {(c.row, c.column): unicodedata.normalize("NFKC", c.text).split() for c in cells_of(table.grid)},
            table.parts[0].page,
            table.parts[0].bbox,
        )
        for table in whole_tables(view)
    ]


def _pair_by_tokens(wanted: list[_Table], given: list[_Table]) -> list[tuple[int, int]]:
    left, right = [table.tokens for table in wanted], [table.tokens for table in given]
    return [
        (a, b)
        for a, b in pair_by_overlap(left, right)
        if (left[a] & right[b]).total() >= SAME_TABLE_IOU * (left[a] | right[b]).total()
    ]


def _pair_by_box(wanted: list[_Table], given: list[_Table]) -> list[tuple[int, int]]:
    on_page: dict[int | None, dict[int, Box]] = defaultdict(dict)
    for index, table in enumerate(given):
        if table.box:
            on_page[table.page][index] = table.box
    pairs = []
    for index, table in enumerate(wanted):
        free = on_page[table.page]
        overlaps = ((iou(table.box, box), other) for other, box in free.items() if table.box)
        overlap, other = max(overlaps, default=(0.0, 0))
        if overlap >= SAME_TABLE_IOU:
            pairs.append((index, other))
            del free[other]
    return pairs
