"""What two sequences have in the same order."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

EXACT_UP_TO = 100_000_000
"""Pairs of items that one exact comparison may take on; it needs a bit of memory for each."""
_CHUNK = 10_000

Pair = tuple[int, int]


def longest_rising(values: Sequence[int]) -> list[int]:
    """The indexes of a longest strictly rising subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    previous: list[int] = []
    for index, value in enumerate(values):
        length = bisect_left(tails, value)
        previous.append(ends[length - 1] if length else -1)
        tails[length : length + 1] = [value]
        ends[length : length + 1] = [index]
    chain = ends[-1:]
    while chain and previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return chain[::-1]


def common_order(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[Pair]:
    """Index pairs of a common subsequence: a longest one, short of huge inputs."""
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (first, second))
    if a == b:
        return [(index, index) for index in range(len(a))]
    anchors = _unique_anchors(a, b) if len(a) * len(b) > EXACT_UP_TO else []
    pairs: list[Pair] = []
    start = (0, 0)
    for stop in [*anchors, (len(a), len(b))]:
        between = _chunked(a[start[0] : stop[0]], b[start[1] : stop[1]])
        pairs += [(start[0] + i, start[1] + j) for i, j in between]
        pairs.append(stop)
        start = (stop[0] + 1, stop[1] + 1)
    return pairs[:-1]


def _unique_anchors(a: list[int], b: list[int]) -> list[Pair]:
    in_a, in_b = Counter(a), Counter(b)
    places = {item: index for index, item in enumerate(b) if in_b[item] == 1}
    pairs = [(index, places[item]) for index, item in enumerate(a) if in_a[item] == 1 and item in places]
    return [pairs[index] for index in longest_rising([place for _, place in pairs])]


def _chunked(a: list[int], b: list[int]) -> Iterator[Pair]:
    from rapidfuzz.distance import LCSseq

    i = j = 0
    while i < len(a) and j < len(b):
        whole = (len(a) - i) * (len(b) - j) <= EXACT_UP_TO
        size = len(a) + len(b) if whole else _CHUNK
        blocks = LCSseq.opcodes(a[i : i + size], b[j : j + size]).as_matching_blocks()
        pairs = [(i + block.a + step, j + block.b + step) for block in blocks for step in range(block.size)]
        # Matches near the end of a chunk may be forced by where it was cut, so they are looked at again.
        kept = pairs if whole else [pair for pair in pairs if max(pair[0] - i, pair[1] - j) < _CHUNK // 2]
        yield from kept
        if whole:
            return
        last = kept[-1] if kept else (i, j)
        stuck = max(last[0] - i, last[1] - j) < _CHUNK // 4
        i, j = (i + _CHUNK // 2, j + _CHUNK // 2) if stuck else (last[0] + 1, last[1] + 1)
