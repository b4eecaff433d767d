"""The adjacency relations of the ICDAR 2013 Table Competition."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from tagcorpus.engine.align.pairing import pair_by_overlap
from tagcorpus.engine.metrics.grids import CellGrid
from tagcorpus.engine.metrics.score import Score

Relation = tuple[str, str, str, int]
"""Two texts, "right" or "below", and the number of blanks between them."""

_Extent = tuple[int, int]


def relations(cells: CellGrid) -> Counter[Relation]:
    filled = [(text, cell) for cell in cells if (text := "".join(cell.text.split()).upper())]
    rows = [(cell.row, cell.row + cell.rowspan) for _, cell in filled]
    columns = [(cell.column, cell.column + cell.colspan) for _, cell in filled]
    return Counter(
        (filled[first][0], filled[second][0], direction, blanks)
        for direction, across, along in (("right", rows, columns), ("below", columns, rows))
        for first, second, blanks in set(_neighbours(across, along))
    )


def _neighbours(across: list[_Extent], along: list[_Extent]) -> Iterator[tuple[int, int, int]]:
    # Lines are numbered by the edges that occur, so that a huge span costs no more than a small one.
    edges = {edge: place for place, edge in enumerate(sorted({edge for pair in across for edge in pair}))}
    lines = defaultdict(list)
    for index in sorted(range(len(along)), key=along.__getitem__):
        for line in range(edges[across[index][0]], edges[across[index][1]]):
            lines[line].append(index)
    for members in lines.values():
        for first, second in pairwise(members):
            yield first, second, max(along[second][0] - along[first][1], 0)


def grid_adjacency(expected: Sequence[CellGrid], found: Sequence[CellGrid]) -> Score:
    """F1 over the relations of one document's tables, which pair one to one. Unpaired tables count."""
    known = cache(relations)
    wanted, given = ([known(tuple(table)) for table in side] for side in (expected, found))
    matched = sum(
        (wanted[a] if wanted[a] is given[b] else wanted[a] & given[b]).total()
        for a, b in pair_by_overlap(wanted, given)
    )
    return Score.f1(sum(bag.total() for bag in wanted), sum(bag.total() for bag in given), matched)
