"""Which blocks of one side hold the text of which blocks of the other."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tagcorpus.engine.align.order import common_order
from tagcorpus.engine.analysis.units import Unit


@dataclass(slots=True, eq=False)
class Match:
    """Blocks that share text, each side in reading order. One side is empty for what is missing or extra."""

    expected: list[Unit] = field(default_factory=list)
    actual: list[Unit] = field(default_factory=list)

    @property
    def one_to_one(self) -> bool:
        return len(self.expected) == len(self.actual) == 1


class Alignment:
    """Starts from the blocks that are equal and in order; an aligner then links the loose ones."""

    def __init__(
        self,
        expected: Sequence[Unit],
        actual: Sequence[Unit],
        signatures: tuple[Sequence[Hashable], Sequence[Hashable]],
    ) -> None:
        self.expected, self.actual = expected, actual
        self.index = {unit: at for side in (expected, actual) for at, unit in enumerate(side)}
        self.match_of: dict[Unit, Match] = {}
        self.gap: dict[Unit, int] = {}
        """For a loose block, how many of those equal blocks come before it."""
        for a, b in common_order(*signatures):
            self.match_of[expected[a]] = self.match_of[actual[b]] = Match([expected[a]], [actual[b]])
        self.loose_expected, self.loose_actual = self._loose(expected), self._loose(actual)
        self.match_of.update({unit: Match(expected=[unit]) for unit in self.loose_expected})
        self.match_of.update({unit: Match(actual=[unit]) for unit in self.loose_actual})

    def _loose(self, units: Sequence[Unit]) -> list[Unit]:
        loose: list[Unit] = []
        for at, unit in enumerate(units):
            if unit not in self.match_of:
                self.gap[unit] = at - len(loose)
                loose.append(unit)
        return loose

    def link(self, first: Unit, second: Unit) -> None:
        small, large = sorted((self.match_of[first], self.match_of[second]), key=_size)
        if small is not large:
            large.expected += small.expected
            large.actual += small.actual
            self.match_of.update(dict.fromkeys(small.expected + small.actual, large))

    def is_single(self, unit: Unit) -> bool:
        return _size(self.match_of[unit]) == 1

    def singles(self) -> tuple[list[Unit], list[Unit]]:
        """The blocks of each side that are linked to nothing so far."""
        return list(filter(self.is_single, self.loose_expected)), list(
            filter(self.is_single, self.loose_actual)
        )

    @cached_property
    def matches(self) -> list[Match]:
        """In the expected order, with what is extra after the match that it follows. Linking must be over."""
        extras: dict[Match | None, list[Match]] = {}
        before: Match | None = None
        for unit in self.actual:
            match = self.match_of[unit]
            if match.expected:
                before = match
            else:
                extras.setdefault(before, []).append(match)
        ordered = extras.get(None, [])
        for match in dict.fromkeys(self.match_of[unit] for unit in self.expected):
            if not match.one_to_one:
                match.expected.sort(key=self.index.__getitem__)
                match.actual.sort(key=self.index.__getitem__)
            ordered += [match, *extras.get(match, ())]
        return ordered


def _size(match: Match) -> int:
    return len(match.expected) + len(match.actual)
