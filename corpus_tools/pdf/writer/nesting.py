"""Where marks can open and close in a content stream, so that they nest with all that is there."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from tagcorpus.corpus_tools.pdf.writer.labels import Label

Key = TypeVar("Key", bound=Hashable)

_OPENER_OF = {b"Q": b"q", b"ET": b"BT", b"EMC": b"BDC"}
_OPENERS = {b"q": b"q", b"BT": b"BT", b"BDC": b"BDC", b"BMC": b"BDC"}
_TANGLED = -1


class Step(NamedTuple):
    """An operator with its operands, or a whole path."""

    operator: bytes
    source: bytes
    label: Label | None = None
    """Says how it is to be marked. None if it paints nothing."""
    serial: int = 0


def wrap(
    steps: Sequence[Step],
    key_of: Callable[[Label], Key | None],
    opener: Callable[[Key, Sequence[Step]], bytes],
) -> list[Step]:
    """The steps with a mark around each stretch that paints under one key; a key of None stays unmarked.

    A stretch takes as few marks as nest properly. `opener` gives each one's BDC, in painting order.
    """
    depths = _Depths(steps)
    paints = [index for index, step in enumerate(steps) if step.label is not None]
    keys = [key_of(step.label) for step in steps if step.label is not None]
    result: list[Step] = []
    done = 0
    for key, start, end in _stretches(paints, keys, depths):
        inside = steps[start:end]
        result += [*steps[done:start], Step(b"BDC", opener(key, inside)), *inside, Step(b"EMC", b"EMC")]
        done = end
    result += steps[done:]
    return result


class _Depths:
    """How deep each gap between steps lies in q, BT and marks. Gap n is the one before step n."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.at = [0]
        self._tangled: set[int] = set()
        """Steps that close something other than the innermost opener. No new mark may hold one."""
        stack: list[bytes] = []
        open_count = dict.fromkeys(_OPENER_OF.values(), 0)
        for index, step in enumerate(steps):
            if kind := _OPENERS.get(step.operator):
                stack.append(kind)
                open_count[kind] += 1
            elif kind := _OPENER_OF.get(step.operator):
                if not stack or stack[-1] != kind:
                    self._tangled.add(index)
                if open_count[kind]:
                    open_count[kind] -= 1
                    del stack[next(at for at in range(len(stack) - 1, -1, -1) if stack[at] == kind)]
            self.at.append(len(stack))

    def lowest_between(self, first: int, second: int) -> int:
        if self._tangled and not self._tangled.isdisjoint(range(first, second)):
            return _TANGLED
        return min(self.at[first + 1 : second + 1])

    def gaps(self, gap: int, limit: int, direction: int) -> dict[int, int]:
        """The nearest gap at each depth, going from `gap` as far as `limit`."""
        nearest = {self.at[gap]: gap}
        while gap != limit and min(gap, gap + direction) not in self._tangled:
            gap += direction
            nearest.setdefault(self.at[gap], gap)
        return nearest


def _stretches(paints: list[int], keys: list[Key | None], depths: _Depths) -> Iterator[tuple[Key, int, int]]:
    bounds = [*paints, len(depths.at) - 1]
    first, free_from = 0, 0
    while first < len(paints):
        key, last = keys[first], first
        if key is None:
            free_from = paints[first] + 1
        else:
            starts = depths.gaps(paints[first], free_from, -1)
            level = depths.at[paints[first]]
            start, end = paints[first], paints[first] + 1
            for candidate in range(first + 1, len(paints)):
                level = min(level, depths.lowest_between(paints[candidate - 1], paints[candidate]))
                if keys[candidate] != key or level not in starts:
                    break
                ends = depths.gaps(paints[candidate] + 1, bounds[candidate + 1], 1)
                if level in ends:
                    last, start, end = candidate, starts[level], ends[level]
            yield key, start, end
            free_from = end
        first = last + 1
