"""Pairing things one to one by what they have in common."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import TypeVar

Feature = TypeVar("Feature", bound=Hashable)

COMMON_FEATURE = 50
"""A feature of more things than this tells none of them apart, and following it would be quadratic."""


def pair_by_overlap(
    expected: Sequence[Counter[Feature]], found: Sequence[Counter[Feature]]
) -> list[tuple[int, int]]:
    """Pairs of indexes: equal bags first, then those that share most. Bags that share nothing stay single."""
    if len(expected) == len(found) == 1:
        return [] if expected[0].keys().isdisjoint(found[0]) else [(0, 0)]
    twins: dict[frozenset[tuple[Feature, int]], deque[int]] = defaultdict(deque)
    for index, bag in enumerate(found):
        twins[frozenset(bag.items())].append(index)
    pairs: dict[int, int] = {}
    for index, bag in enumerate(expected):
        if bag and (waiting := twins.get(frozenset(bag.items()))):
            pairs[index] = waiting.popleft()
    taken = set(pairs.values())
    holders: dict[Feature, list[int]] = defaultdict(list)
    for index, bag in enumerate(found):
        for feature in () if index in taken else bag:
            holders[feature].append(index)
    shared: Counter[tuple[int, int]] = Counter()
    for index, bag in enumerate(expected):
        for feature, number in () if index in pairs else bag.items():
            if len(others := holders.get(feature, ())) <= COMMON_FEATURE:
                for other in others:
                    shared[index, other] += min(number, found[other][feature])
    for index, other in sorted(shared, key=lambda pair: (-shared[pair], abs(pair[0] - pair[1]), pair)):
        if index not in pairs and other not in taken:
            pairs[index] = other
            taken.add(other)
    return sorted(pairs.items())
