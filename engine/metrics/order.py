"""How much of the text is read in the same order."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from tagcorpus.engine.align.order import common_order
from tagcorpus.engine.metrics.score import Score

EXACT_UP_TO = 4_000_000_000
"""Characters of one side times the distance. Past it, blocks that are equal and in order are taken to match."""
_PART = 20_000


def order_similarity(expected: Sequence[str], actual: Sequence[str]) -> Score:
    """1 − insertions and deletions ÷ both lengths, of two texts that are given block by block."""
    first, second = " ".join(expected), " ".join(actual)
    if not first or not second:
        return Score.f1(len(first), len(second), 0)
    limit = EXACT_UP_TO // max(len(first), len(second))
    distance = sum(Indel.distance(a, b) for a, b in _differing_parts(expected, actual))
    # That is a bound, which narrows the exact search; text that is only lost or only added meets it already.
    if abs(len(first) - len(second)) < distance <= limit:
        distance = min(distance, Indel.distance(first, second, score_cutoff=distance))
    return Score.f1(len(first), len(second), max(len(first) + len(second) - distance, 0) // 2)


def _differing_parts(expected: Sequence[str], actual: Sequence[str]) -> Iterator[tuple[str, str]]:
    i = j = 0
    for stop_i, stop_j in [*common_order(expected, actual), (len(expected), len(actual))]:
        if stop_i > i or stop_j > j:
            first = "".join(f"{text} " for text in expected[i:stop_i])
            second = "".join(f"{text} " for text in actual[j:stop_j])
            parts = min(len(first), len(second)) // _PART + 1
            yield from ((_share(first, part, parts), _share(second, part, parts)) for part in range(parts))
        i, j = stop_i + 1, stop_j + 1


def _share(text: str, part: int, parts: int) -> str:
    return text[len(text) * part // parts : len(text) * (part + 1) // parts]
