"""Aligning blocks by their text, with the surest evidence used first."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from rapidfuzz.distance import Indel

from tagcorpus.engine.align.equivalent_texts import with_shared_wording
from tagcorpus.engine.align.figures import identify_figures
from tagcorpus.engine.align.matches import Alignment, Match
from tagcorpus.engine.analysis.units import Unit, role_class
from tagcorpus.engine.geometry import centre, contains
from tagcorpus.engine.model.roles import OPAQUE

SHINGLE = 12
"""Characters in a row that two blocks do not share by chance."""
SHARED_SHINGLES = 30
"""Blocks are related if they share this many shingles, or half of those of the shorter one."""
SIMILAR = 0.5
NEARBY = 20
"""How many loose blocks each way are tried for one that is too short for shingles."""


def align_by_text(expected: Sequence[Unit], actual: Sequence[Unit]) -> Alignment:
    first, second = with_shared_wording(expected, actual)
    names = identify_figures(first, second)

    def content(unit: Unit) -> Hashable:
        return unit.key if unit.is_text else names.get(unit) or (unit.role, unit.key)

    def signature(unit: Unit) -> Hashable:
        return role_class(unit.role), content(unit)

    alignment = Alignment(first, second, ([*map(signature, first)], [*map(signature, second)]))
    link_by_text(alignment, content)
    return alignment


def link_by_text(
    alignment: Alignment, content: Callable[[Unit], Hashable], eligible: Callable[[Unit], bool] = bool
) -> None:
    """Link the eligible blocks that are still single."""

    def singles() -> tuple[list[Unit], list[Unit]]:
        expected, actual = alignment.singles()
        return [*filter(eligible, expected)], [*filter(eligible, actual)]

    sames: list[Callable[[Unit], Hashable]] = [
        lambda unit: (alignment.gap[unit], content(unit)),
        lambda unit: (unit.role, content(unit)),
        content,
        lambda unit: _letters(unit, alignment.gap[unit]),
    ]
    for same in sames:
        _link_equal(alignment, *singles(), same)
    expected, actual = ([unit for unit in side if unit.is_text] for side in singles())
    _link_shingles(alignment, expected, actual)
    _link_contained(alignment, expected, actual)
    _link_in_gaps(alignment, *singles())
    _link_opened_figures(alignment, *singles())


def unhyphenated(unit: Unit) -> str:
    """Its key with no hyphen at all, so that the keys of two halves add up to that of the whole."""
    return unit.key.replace("-", "")


def _letters(unit: Unit, gap: int) -> Hashable:
    return (
        (gap if len(unit.key) < SHINGLE else 0, "".join(sorted(unhyphenated(unit)))) if unit.is_text else unit
    )


def _link_equal(
    alignment: Alignment, expected: list[Unit], actual: list[Unit], same: Callable[[Unit], Hashable]
) -> None:
    waiting: dict[Hashable, deque[Unit]] = defaultdict(deque)
    for unit in actual:
        waiting[same(unit)].append(unit)
    for unit in expected:
        if twins := waiting.get(same(unit)):
            alignment.link(unit, twins.popleft())


def _shingles(units: list[Unit]) -> dict[str, Unit | None]:
    """The block that has each shingle; None for one that several have."""
    holders: dict[str, Unit | None] = {}
    for unit in units:
        text = unhyphenated(unit)
        for shingle in {text[start : start + SHINGLE] for start in range(len(text) - SHINGLE + 1)}:
            holders[shingle] = None if shingle in holders else unit
    return holders


def _link_shingles(alignment: Alignment, expected: list[Unit], actual: list[Unit]) -> None:
    if not expected or not actual:
        return
    given = _shingles(actual)
    shared = Counter((unit, given.get(shingle)) for shingle, unit in _shingles(expected).items())
    for (first, second), number in shared.items():
        if first and second:
            shorter = min(len(first.key), len(second.key)) - SHINGLE + 1
            if number >= min(SHARED_SHINGLES, shorter / 2):
                alignment.link(first, second)


def _surplus(match: Match) -> int:
    return sum(len(unhyphenated(unit)) for unit in match.actual) - sum(
        len(unhyphenated(unit)) for unit in match.expected
    )


def _link_contained(alignment: Alignment, expected: list[Unit], actual: list[Unit]) -> None:
    """A single block joins a nearby one that holds its text and has that much text unaccounted for."""
    gap = alignment.gap
    for parts, wholes, sign in ((expected, actual, 1), (actual, expected, -1)):
        at = 0
        for part in parts:
            while at < len(wholes) and gap[wholes[at]] < gap[part]:
                at += 1
            text = unhyphenated(part)
            if not text or not alignment.is_single(part):
                continue
            nearby = [*range(at, min(at + NEARBY, len(wholes))), *range(max(at - NEARBY, 0), at)]
            for place in nearby:
                whole = wholes[place]
                if text in unhyphenated(whole):
                    room = sign * _surplus(alignment.match_of[whole])
                    distance = abs(gap[whole] - gap[part])
                    if room == len(text) or (room > len(text) and distance <= 1):
                        alignment.link(part, whole)
                        at = max(at, place) if distance == 0 else at
                        break


def _family(unit: Unit) -> str:
    return "text" if unit.is_text else "figure" if unit.role in OPAQUE else unit.role


def _link_in_gaps(alignment: Alignment, expected: list[Unit], actual: list[Unit]) -> None:
    """What is left at one place on both sides is taken to be the same block, changed."""
    gaps: dict[Hashable, tuple[list[Unit], list[Unit]]] = defaultdict(lambda: ([], []))
    for side, units in enumerate((expected, actual)):
        for unit in units:
            gaps[alignment.gap[unit], _family(unit)][side].append(unit)
    for first, second in gaps.values():
        if [unit.role for unit in first] == [unit.role for unit in second] or not (first or second)[
            0
        ].is_text:
            for pair in zip(first, second, strict=False):
                alignment.link(*pair)
            continue
        at = 0
        for unit in first:
            for place in range(at, min(at + NEARBY, len(second))):
                if Indel.normalized_similarity(unit.key, second[place].key, score_cutoff=SIMILAR):
                    alignment.link(unit, second[place])
                    at = place + 1
                    break


def _link_opened_figures(alignment: Alignment, expected: list[Unit], actual: list[Unit]) -> None:
    """New text right where a figure is gone is that figure's own."""
    figures = {(alignment.gap[unit], unit.place[0]): unit for unit in expected if unit.place}
    for unit in actual if figures else ():
        figure = figures.get((alignment.gap[unit], unit.page or 0))
        box = unit.block.bbox if unit.block and unit.is_text else None
        if figure and figure.place and box and contains(figure.place[1], centre(box)):
            alignment.link(figure, unit)
