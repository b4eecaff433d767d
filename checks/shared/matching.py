"""Giving each entry of a spec an element of its own."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Entry = TypeVar("Entry", bound=Hashable)
Found = TypeVar("Found", bound=Hashable)


def assign(
    ranks: Iterable[Iterable[Entry]],
    candidates: Callable[[Entry], Iterable[Found]],
    fits: Callable[[Entry, Found], bool],
) -> dict[Entry, Found]:
    """As many served as can be, rank by rank. Each takes its first free fit, and moves only to make room."""
    holders: dict[Found, Entry] = {}
    shared: Iterable[Found] = ()
    untaken: deque[Found] = deque()
    for entries in ranks:
        waiting = []
        for entry in entries:
            # Entries in a row often share their candidates, and take them from the front.
            if (options := candidates(entry)) is not shared:
                shared, untaken = options, deque(options)
            while untaken and untaken[0] in holders:
                untaken.popleft()
            free = next((each for each in untaken if each not in holders and fits(entry, each)), None)
            if free is None:
                waiting.append(entry)
            else:
                holders[free] = entry
        tried: set[Found] = set()
        for entry in waiting:
            if _make_room(entry, candidates, fits, holders, tried):
                tried.clear()
    return {entry: found for found, entry in holders.items()}


def _make_room(
    entry: Entry,
    candidates: Callable[[Entry], Iterable[Found]],
    fits: Callable[[Entry, Found], bool],
    holders: dict[Found, Entry],
    tried: set[Found],
) -> bool:
    """Search for a chain of moves that ends on a free element."""
    chain: list[tuple[Entry, Iterator[Found]]] = [(entry, iter(candidates(entry)))]
    wanted: list[Found] = []
    while chain:
        mover, options = chain[-1]
        option = next((each for each in options if each not in tried and fits(mover, each)), None)
        if option is None:
            chain.pop()
            del wanted[-1:]
            continue
        tried.add(option)
        wanted.append(option)
        if option not in holders:
            holders.update(zip(wanted, (moved for moved, _ in chain), strict=True))
            return True
        chain.append((holders[option], iter(candidates(holders[option]))))
    return False
