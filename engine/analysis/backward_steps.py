"""Places where the reading order goes back over the page: up a column, along a row, or to an earlier page."""

from collections.abc import Iterator, Sequence
from itertools import compress, count, pairwise
from typing import NamedTuple

from tagcorpus.engine.analysis.captions import captions_across_pages
from tagcorpus.engine.analysis.layout import in_one_column, is_right_to_left, side_by_side
from tagcorpus.engine.analysis.lost_text import is_at_edge
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.units import Unit, each_unit, role_class
from tagcorpus.engine.geometry import NO_BOX, Box, union, upright
from tagcorpus.engine.model import Run, View
from tagcorpus.engine.records import new_tuple

NEAR = 36.0
"""In points. A figure may float, so it is out of order only if it stands this close above what it is read after."""
_SLACK = 3.0
"""In points: how far the boxes of two lines that stand one above the other may overlap."""


class Step(NamedTuple):
    first: Unit
    second: Unit
    """Read next, though it stands before the first. Inside a block, the two are one."""
    relation: str
    runs: tuple[Run, Run] | None = None
    """Inside a block: the two that are read one after the other."""


class _End(NamedTuple):
    """The part of a block that is in its first column, or in its last."""

    page: int
    angle: int
    box: Box


class _Laid(NamedTuple):
    unit: Unit
    head: _End
    tail: _End


def backward_steps(view: View) -> Iterator[Step]:
    leftward = {
        page.number
        for page in view.document.pages
        if any(map(is_right_to_left, {piece.content.painted for piece in view.pieces_on(page.number)}))
    }
    earlier, afar = None, view.derived(captions_across_pages)
    for unit in each_unit(view):
        runs = [
            run
            for piece in unit.pieces
            if not piece.hidden
            for run in piece.content.runs
            if run.visible and run.text.strip()
        ]
        if len(runs) > 1:
            yield from _inside(unit, runs, leftward)
        if afar and unit.block and unit.block.node.nearest("Caption") in afar:
            continue
        # A note may be read where it is cited or where it stands.
        if role_class(unit.role) != "Note" and (laid := _laid_out(unit, runs)):
            relation = earlier and _relation(earlier, laid, laid.head.page in leftward)
            if earlier and relation and not any(_is_furniture(each, view) for each in (earlier, laid)):
                yield Step(earlier.unit, unit, relation)
            earlier = laid


def _inside(unit: Unit, runs: Sequence[Run], leftward: set[int]) -> Iterator[Step]:
    for first, second in pairwise(runs):
        # What is painted in one go is mostly read so by any tagger, however odd its order.
        if second.page > first.page or (second.page == first.page and second.serial > first.serial):
            continue
        if second.page < first.page or _goes_back(first, second, first.page in leftward):
            yield Step(unit, unit, "ahead of it", (first, second))
            return


def _goes_back(first: Run, second: Run, leftward: bool) -> bool:
    if first.style.angle != second.style.angle:
        return False
    a, b = upright(first.box, first.style.angle), upright(second.box, first.style.angle)
    if side_by_side(a, b):
        return not leftward and b[2] <= a[0] + _SLACK and abs(a[1] - b[1]) < _SLACK / 2
    return b[1] > a[1] and (b[2] > a[0] if leftward else b[0] < a[2])


def _laid_out(unit: Unit, runs: Sequence[Run]) -> _Laid | None:
    if unit.place:
        end = _End(unit.place[0], 0, unit.place[1])
        return _Laid(unit, end, end)
    if not runs:
        return None
    turns = list(compress(count(1), map(_turns, runs, runs[1:]))) if len(runs) > 1 else ()
    head = _end(runs[: turns[0]] if turns else runs)
    return new_tuple(_Laid, (unit, head, _end(runs[turns[-1] :]) if turns else head))


def _turns(first: Run, second: Run) -> bool:
    """Whether the second begins another page or column."""
    return first.page != second.page or (
        not first.style.angle and second.box[1] > first.box[3] + first.style.size
    )


def _end(runs: Sequence[Run]) -> _End:
    angle = runs[0].style.angle
    box = runs[0].box if len(runs) == 1 else union([run.box for run in runs]) or NO_BOX
    return new_tuple(_End, (runs[0].page, angle, upright(box, angle) if angle else box))


def _relation(first: _Laid, second: _Laid, leftward: bool) -> str | None:
    """How the second stands to the first, if that is before it."""
    if second.head.page < first.head.page:
        return "on an earlier page"
    if first.tail[:2] != second.head[:2]:
        return None
    a, b, units = first.tail.box, second.head.box, (first.unit, second.unit)
    is_above = b[1] >= a[3] - _SLACK and b[3] > a[3]
    is_behind = b[0] >= a[2] - _SLACK if leftward else b[2] <= a[0] + _SLACK
    if not (is_above or is_behind):
        return None
    cells = [unit.slot for unit in units if unit.slot and unit.slot.group and unit.slot.group.role == "Table"]
    if len(cells) == 2 and cells[0].group is cells[1].group and cells[0] is not cells[1]:
        if cells[0].node.parent is not cells[1].node.parent:
            return "in a row above it" if is_above else None
        return "ahead of it in its row" if is_behind else None
    if not is_above:
        return None
    floats = [unit for unit in units if not unit.is_text or unit.role == "Caption"]
    if any(unit.role == "Caption" for unit in units) and (len(floats) == 2 or cells):
        return None  # A caption may be read before its figure or table, or after it.
    if floats and (b[1] - a[3] > NEAR or first.head != first.tail):
        return None
    return "above it" if in_one_column(_extent(first, first.tail), _extent(second, second.head)) else None


def _extent(laid: _Laid, end: _End) -> Box:
    """A cell stands for its whole row."""
    row = laid.unit.slot.node.parent if laid.unit.slot else None
    box = row.box_on(end.page) if row and row.role == "TR" else None
    return upright(box, end.angle) if box else end.box


def _is_furniture(laid: _Laid, view: View) -> bool:
    """A header or footer that is tagged may be read at either end of its page."""
    box = laid.unit.block.bbox if laid.unit.block else None
    if box and is_at_edge(box, view.document.pages[laid.head.page - 1]):
        return True
    return any(piece.content in view.derived(running_contents) for piece in laid.unit.pieces)
