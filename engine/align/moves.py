"""Naming changes of order by the fewest blocks that explain them."""

from collections.abc import Iterator, Sequence

from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.align.matches import Alignment, Match
from tagcorpus.engine.align.order import longest_rising
from tagcorpus.engine.text import counted

SHUFFLED = 0.2
"""Where this share of a stretch is out of place, in several spots, it is one change and not many."""


def name_moves(alignment: Alignment, matches: Sequence[Match]) -> Iterator[Difference]:
    pairs = [match for match in matches if match.expected and match.actual]
    places = [alignment.index[match.actual[0]] for match in pairs]
    if places == sorted(places):
        return
    rank_of = {place: rank for rank, place in enumerate(sorted(places))}
    ranks = [rank_of[place] for place in places]
    as_read = dict(zip(ranks, pairs, strict=True))
    start = furthest = 0
    for index, rank in enumerate(ranks):
        furthest = max(furthest, rank)
        if furthest == index:
            if index > start:
                yield from _name_tangle(pairs[start : index + 1], ranks[start : index + 1], as_read)
            start = index + 1


def _name_tangle(pairs: list[Match], ranks: list[int], as_read: dict[int, Match]) -> Iterator[Difference]:
    """A stretch whose blocks change places only among themselves."""
    staying = set(longest_rising(ranks))
    runs: list[list[int]] = []
    for index, rank in enumerate(ranks):
        if index not in staying:
            if runs and runs[-1][-1] == index - 1 and ranks[index - 1] == rank - 1:
                runs[-1].append(index)
            else:
                runs.append([index])
    moved = [[pairs[index] for index in run] for run in runs]
    if len(runs) == 2 and runs[0][0] == 0 and runs[1][-1] == len(pairs) - 1 and _are_swapped(runs, ranks):
        yield _moved(
            moved[0] + moved[1], f"{_subject(moved[0])} moved: swapped with {moved[1][0].expected[0].name}"
        )
    elif len(runs) > 1 and len(pairs) - len(staying) >= SHUFFLED * len(pairs):
        early = as_read[min(ranks)].expected[0]
        message = f"{len(pairs)} blocks are moved out of order: {early.name} is read before "
        yield _moved([match for run in moved for match in run], message + pairs[0].expected[0].name)
    else:
        lowest = min(ranks)
        for run, matches in zip(runs, moved, strict=True):
            earlier = ranks[run[0]] - lowest < run[0]
            after, before = as_read.get(ranks[run[-1]] + 1), as_read.get(ranks[run[0]] - 1)
            side, neighbour = ("before", after) if after and (earlier or not before) else ("after", before)
            where = f" {side} {neighbour.expected[0].name}" if neighbour else ""
            yield _moved(matches, f"{_subject(matches)} moved{where}")


def _are_swapped(runs: list[list[int]], ranks: list[int]) -> bool:
    return ranks[runs[0][-1]] == max(ranks) and ranks[runs[1][0]] == min(ranks)


def _subject(matches: list[Match]) -> str:
    name = matches[0].expected[0].name
    others = counted(len(matches) - 1, "block").removeprefix("1 ")
    return f"{name} and the next {others} are" if matches[1:] else f"{name} is"


def _moved(matches: list[Match], message: str) -> Difference:
    return difference(
        Kind.MOVED, message, [each.expected[0] for each in matches], [each.actual[0] for each in matches]
    )
