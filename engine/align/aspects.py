"""What is wrong with each block of an alignment, one aspect at a time.

How differences are named and joined depends on what else is wrong nearby. Aspects do not, so they are the
subjects by which two outputs are compared: a further fault adds one, and a partial fix only takes some away.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from tagcorpus.engine.align.by_text import unhyphenated
from tagcorpus.engine.align.codes import role_code
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.align.matches import Alignment, Match
from tagcorpus.engine.align.naming import same_role
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Impact, Subject, builtin_codes, painted_subject

_AMOUNTS = (1, 4, 16, 64, 256, 1024)
"""Characters. Each that a loss or gain reaches is a subject, so that one that grows is seen."""
_MOST_CUTS = 32
_LONGEST_COMPARED = 20_000


class Aspect(NamedTuple):
    subject: Subject
    impact: Impact
    kind: Kind
    """Of the difference that tells it best."""
    units: tuple[Unit, ...]


def block_subject(alignment: Alignment, unit: Unit) -> Subject:
    """An expected block is known by its number, and any other by where it is painted."""
    index = alignment.index.get(unit, len(alignment.expected))
    if index < len(alignment.expected) and alignment.expected[index] is unit:
        return (("block", index),)
    return ("extra", *painted_subject(unit.block)) if unit.block else ("extra",)


def wrong_aspects(alignment: Alignment) -> Iterator[Aspect]:
    for match in alignment.matches:
        if not match.expected:
            unit = match.actual[0]
            yield Aspect(block_subject(alignment, unit), Impact.MINOR, Kind.EXTRA, (unit,))
        elif not match.actual:
            yield from _absent(alignment, match.expected[0])
        elif not (
            match.one_to_one
            and match.expected[0].key == match.actual[0].key
            and match.expected[0].role == match.actual[0].role
        ):
            for line, step, impact, kind in (*_roles(match), *_extents(match), *_texts(match)):
                yield Aspect((*block_subject(alignment, line), step), impact, kind, (line,))
    yield from _order(alignment)


_Part = tuple[Unit, str | tuple[str, int], Impact, Kind]


def _absent(alignment: Alignment, line: Unit) -> Iterator[Aspect]:
    impact = Impact.CRITICAL if line.is_text else Impact.MINOR
    yield Aspect(block_subject(alignment, line), impact, Kind.MISSING, (line,))
    # Whether the next block is read after this one cannot be told.
    at = alignment.index[line]
    for following in alignment.expected[at + 1 : at + 2]:
        if alignment.match_of[following].actual:
            subject = (*block_subject(alignment, following), "order")
            yield Aspect(subject, Impact.SERIOUS, Kind.MISSING, (line,))


def _roles(match: Match) -> Iterator[_Part]:
    wanted, given = ({unit.role: unit for unit in side}.values() for side in (match.expected, match.actual))
    strangers = [unit for unit in given if not any(same_role(line, unit) for line in wanted)]
    for line in match.expected:
        if strangers or not any(same_role(line, unit) for unit in given):
            code = role_code(line.role, (strangers or match.actual)[0].role)
            yield line, "role", builtin_codes()[code].impact, Kind.RETAGGED


def _extents(match: Match) -> Iterator[_Part]:
    for line in match.expected[1:]:
        yield line, "joined", Impact.MODERATE, Kind.MERGED
    if match.actual[1:]:
        for line in _not_within(match, "\0") or match.expected[:1]:
            for number in range(1, min(len(match.actual), _MOST_CUTS)):
                yield line, ("cut", number), Impact.MINOR, Kind.SPLIT


def _texts(match: Match) -> Iterator[_Part]:
    before, after = (
        "".join(unhyphenated(unit) for unit in side if unit.is_text)
        for side in (match.expected, match.actual)
    )
    if before == after:
        return
    wanted, given = Counter(before), Counter(after)
    lost, gained = (wanted - given).total(), (given - wanted).total()
    shuffled = len(before) < _LONGEST_COMPARED and LCSseq.similarity(before, after) < len(before) - lost
    for line in _not_within(match, "") or match.expected[:1]:
        yield from ((line, ("lost", at), Impact.SERIOUS, Kind.MISSING) for at in _AMOUNTS if at <= lost)
        yield from ((line, ("gained", at), Impact.MODERATE, Kind.EXTRA) for at in _AMOUNTS if at <= gained)
        if shuffled:
            yield line, "shuffled", Impact.SERIOUS, Kind.REORDERED


def _not_within(match: Match, joint: str) -> list[Unit]:
    """The expected blocks whose text the actual ones do not have in one piece."""
    text, cursor, broken = joint.join(map(unhyphenated, match.actual)), 0, []
    for line in match.expected:
        if (place := text.find(unhyphenated(line), cursor)) >= 0:
            cursor = place
        elif unhyphenated(line) not in text:
            broken.append(line)
    return broken


def _order(alignment: Alignment) -> Iterator[Aspect]:
    """Each block that is read before the one that it should follow."""
    index, match_of = alignment.index, alignment.match_of
    present = (line for line in alignment.expected if match_of[line].actual)
    for first, second in pairwise(present):
        if index[match_of[second].actual[0]] < index[match_of[first].actual[0]]:
            line, step = (second, "order") if index[second] == index[first] + 1 else (first, "order ahead")
            yield Aspect((*block_subject(alignment, line), step), Impact.SERIOUS, Kind.MOVED, (second, first))
