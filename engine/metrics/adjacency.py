"""The adjacency relations of the ICDAR 2013 Table Competition."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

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
        [
            (filled[first][0], filled[second][0], direction, blanks if blanks > 0 else 0)
            for direction, across, along in (("right", rows, columns), ("below", columns, rows))
            for first, second in _neighbours(across, along)
            for blanks in [along[second][0] - along[first][1]]
        ]
    )


def _neighbours(across: list[_Extent], along: list[_Extent]) -> set[tuple[int, int]]:
    # Lines are numbered by the edges that occur, so that a huge span costs no more than a small one.
    edges = {edge: place for place, edge in enumerate(sorted(set(chain.from_iterable(across))))}
    lines = defaultdict(list)
    for index in sorted(range(len(along)), key=along.__getitem__):
        start, stop = across[index]
        for line in range(edges[start], edges[stop]):
            lines[line].append(index)
    return set(chain.from_iterable(map(pairwise, lines.values())))


def _shared(first: Counter[Relation], second: Counter[Relation]) -> int:
    differing = () if first is second else first.items() - second.items()
    return first.total() - sum(max(times - second[relation], 0) for relation, times in differing)


def grid_adjacency(expected: Sequence[CellGrid], found: Sequence[CellGrid]) -> Score:
    """F1 over the relations of one document's tables, which pair one to one. Unpaired tables count."""
    known = cache(relations)
    wanted, given = ([known(tuple(table)) for table in side] for side in (expected, found))
    matched = sum(_shared(wanted[a], given[b]) for a, b in pair_by_overlap(wanted, given))
    return Score.f1(sum(bag.total() for bag in wanted), sum(bag.total() for bag in given), matched)
