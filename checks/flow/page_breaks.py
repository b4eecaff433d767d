"""Blocks that a page or column break cuts in two, in the document or in the source that a flow was drafted from."""

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import replace

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.layout import inked, is_right_to_left
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.geometry import centre

_MOST_PARTS = 6


def may_go_on(before: Unit, unit: Unit) -> bool:
    """Whether only a page or column break parts two blocks of one role that are in no cell or item."""
    ends = before.block.pages[-1:] if before.block else []
    is_alike = unit.is_text and unit.role == before.role and unit.slot is None and before.slot is None
    return is_alike and bool(ends) and ((unit.page or 0) > ends[0] or _begins_a_column(before, unit))


def _begins_a_column(before: Unit, unit: Unit) -> bool:
    """Whether it begins higher up than the block before it ends, and wholly to the side where reading goes on."""
    earlier, later = (list(inked(each.block.runs)) if each.block else [] for each in (before, unit))
    if not (earlier and later) or earlier[-1].page != later[0].page:
        return False
    end, start = earlier[-1].box, later[0].box
    if is_right_to_left(before.text):
        is_beyond = all(start[2] <= run.box[0] for run in earlier if run.page == later[0].page)
    else:
        is_beyond = all(start[0] >= run.box[2] for run in earlier if run.page == later[0].page)
    return is_beyond and start[1] > centre(end)[1]


def _joined(parts: Sequence[Unit]) -> Unit:
    text = " ".join(part.text for part in parts)
    return replace(parts[0], text=text, key=exact_text(text), other_keys=())


def _joinings(
    units: Sequence[Unit], start: int, is_linked: Callable[[int], bool]
) -> Iterator[tuple[int, Unit]]:
    """Each longer block that could begin at `start`, with the place after it."""
    for last in range(start + 1, min(start + _MOST_PARTS, len(units))):
        if not is_linked(last):
            return
        yield last + 1, _joined(units[start : last + 1])


def _with_joins(
    units: Sequence[Unit], is_linked: Callable[[int], bool], wanted: Container[str]
) -> list[Unit]:
    joined, place = [], 0
    while place < len(units):
        known = [each for each in _joinings(units, place, is_linked) if each[1].key in wanted]
        place, unit = known[-1] if known else (place + 1, units[place])
        joined.append(unit)
    return joined


def rejoined(
    lines: Sequence[Unit], units: Sequence[Unit], joinable: Collection[int], *, over_pages: bool
) -> tuple[Sequence[Unit], Sequence[Unit]]:
    """Both sides, with parts joined wherever that gives a text of the other. `joinable` are lines with `may_join`."""

    def is_joinable(place: int) -> bool:
        return lines[place].line in joinable and lines[place].role == lines[place - 1].role

    if over_pages:
        keys = {line.key for line in lines}
        keys |= {line.key for start in range(len(lines)) for _, line in _joinings(lines, start, is_joinable)}
        found = units
        units = _with_joins(found, lambda place: may_go_on(found[place - 1], found[place]), keys)
    return _with_joins(lines, is_joinable, {unit.key for unit in units}) if joinable else lines, units
