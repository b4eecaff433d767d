"""Finding what a box touches among many, without looking at each."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Generic, TypeVar

from tagcorpus.engine.geometry import Box, intersection

T = TypeVar("T")

_FAR = 1e30
"""A spec may give a box without end."""
_FEW = 300
"""So many boxes are looked through sooner than their grids."""


class BoxIndex(Generic[T]):
    """A grid for each size of box, in powers of two. A box lies in the cell of its lower left corner."""

    def __init__(self, items: Iterable[tuple[Box, T]]) -> None:
        self._items = list(items)
        self._grids: dict[tuple[float, float], dict[tuple[int, int], list[int]]] = {}
        for number, ((x0, y0, x1, y1), _) in enumerate(self._items if len(self._items) > _FEW else ()):
            width, height = size = _cell_side(x1 - x0), _cell_side(y1 - y0)
            grid = self._grids.setdefault(size, defaultdict(list))
            grid[_cell(x0, width), _cell(y0, height)].append(number)

    def touching(self, box: Box) -> list[T]:
        """In the order in which they were given."""
        _, bottom, _, top = box
        items = self._near(box) if self._grids else self._items
        return [
            item
            for found, item in items
            if found[1] <= top and found[3] >= bottom and intersection(box, found)
        ]

    def _near(self, box: Box) -> list[tuple[Box, T]]:
        near: list[int] = []
        for (width, height), grid in self._grids.items():
            left, right = _cell(box[0], width) - 1, _cell(box[2], width) + 1
            bottom, top = _cell(box[1], height) - 1, _cell(box[3], height) + 1
            few = min(right - left, top - bottom) > 0 and (right - left) * (top - bottom) < len(grid)
            for cell in product(range(left, right), range(bottom, top)) if few else grid:
                near += grid.get(cell, ())
        return [self._items[number] for number in sorted(near)]


def _cell_side(length: float) -> float:
    return math.ldexp(1, math.frexp(min(max(length, 1.0), _FAR))[1])


def _cell(position: float, side: float) -> int:
    return math.floor(max(-_FAR, min(position, _FAR)) / side)
