"""Giving each entry of a spec an element of its own."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, product
from typing import TypeVar

Entry = TypeVar("Entry", bound=Hashable)
Found = TypeVar("Found", bound=Hashable)


def share_out(
    ranks: Sequence[Sequence[Entry]], fits: Mapping[Entry, Mapping[Found, float]]
) -> dict[Entry, list[Found]]:
    """The elements that each entry is judged on. `fits` says how well each has its anchors, in reading order.

    Whether an entry would pass has no say. Entries that fit the same elements take them in order, and an element
    that is left over goes as well to the last entry that fits it as well as its own.
    """
    best = {entry: max(each.values()) for entry, each in fits.items() if each}
    alike: dict[tuple[Found, ...], tuple[Found, ...]] = {}
    tops = {}
    for entry, most in best.items():
        top = tuple(found for found, fit in fits[entry].items() if fit == most)
        tops[entry] = alike.setdefault(top, top)
    served: dict[Entry, Found] = {}
    taken: set[Found] = set()
    for rank in ranks:
        waiting = sorted((entry for entry in rank if entry in best), key=lambda entry: -best[entry])
        served |= assign([waiting], tops.__getitem__, lambda _, found: found not in taken)
        taken.update(served.values())
        for entry in (entry for entry in waiting if entry not in served):
            if free := [found for found in fits[entry] if found not in taken]:
                served[entry] = max(free, key=fits[entry].__getitem__)
                taken.add(served[entry])
    judged = {entry: [found] for entry, found in served.items()}
    for rank in ranks:
        for entry in (entry for entry in reversed(rank) if entry in served):
            own = fits[entry][served[entry]]
            rivals = tops[entry] if own == best[entry] else fits[entry]
            judged[entry] += [each for each in rivals if each not in taken and fits[entry][each] == own]
            taken.update(judged[entry])
    return judged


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


def assign_even_if_faulty(
    ranks: Sequence[Sequence[Entry]],
    candidates: Callable[[Entry], Iterable[Found]],
    passes: Callable[[Entry, Found], bool],
) -> dict[Entry, Found]:
    """Each takes its first free candidate that it passes on. Those left then take any, to name its fault."""
    assigned: dict[Entry, Found] = {}
    taken: set[Found] = set()
    for must_pass, entry in product((True, False), chain.from_iterable(ranks)):
        for found in () if entry in assigned else candidates(entry):
            if found not in taken and (not must_pass or passes(entry, found)):
                assigned[entry] = found
                taken.add(found)
                break
    return assigned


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
