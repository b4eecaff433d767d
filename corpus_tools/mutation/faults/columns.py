"""Faults of pages that are set in columns."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described
from tagcorpus.engine.analysis.layout import is_right_to_left, side_by_side
from tagcorpus.engine.edit.cutting import lines_of
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Content, Node, View

COLUMN_LINES = 3
"""Paragraphs side by side make columns when both have this many lines, and share that much height."""
COLUMN_LINE_LENGTH = 20
"""And this many characters to a line: labels beside their values are no columns."""
LOOK_AHEAD = 40
"""No column has more paragraphs than this."""


class Placed(NamedTuple):
    node: Node
    box: Box


class Columns(NamedTuple):
    first: list[Placed]
    second: list[Placed]
    """The parts of the body in the column that is read first, and in the one beside it."""
    abreast: tuple[Node, Node]
    """A paragraph from each, side by side."""


def _is_prose(part: Placed) -> bool:
    size = sites.type_size(part.node)
    if part.node.role != "P" or not size or not sites.is_text_block(part.node):
        return False
    lines = len({round(run.box[1] / size) for run in part.node.runs if not run.text.isspace()})
    upright = all(run.style.angle == 0 for run in part.node.runs)
    return upright and lines >= COLUMN_LINES and len(part.node.quote) >= lines * COLUMN_LINE_LENGTH


def _gutter_between(a: Placed, b: Placed) -> float | None:
    shared = min(a.box[3], b.box[3]) - max(a.box[1], b.box[1])
    left, right = min(a.box[2], b.box[2]), max(a.box[0], b.box[0])
    return (left + right) / 2 if left < right and shared >= COLUMN_LINES * sites.type_size(a.node) else None


def _side(part: Placed, gutter: float) -> int:
    return -1 if part.box[2] <= gutter else 1 if part.box[0] >= gutter else 0


def _stretch(parts: Sequence[Placed], at: int, gutter: float) -> list[Placed]:
    """The parts read around this one that stay on its side of the gutter."""
    side, start, stop = _side(parts[at], gutter), at, at + 1
    while start and _side(parts[start - 1], gutter) == side:
        start -= 1
    while stop < len(parts) and _side(parts[stop], gutter) == side:
        stop += 1
    return list(parts[start:stop])


def _columns_among(parts: Sequence[Placed]) -> list[Columns]:
    prose = [index for index, part in enumerate(parts) if _is_prose(part)]
    found = []
    for rank, index in enumerate(prose):
        for other in prose[rank + 1 : rank + LOOK_AHEAD]:
            gutter = _gutter_between(parts[index], parts[other])
            if gutter is not None:
                first, second = _stretch(parts, index, gutter), _stretch(parts, other, gutter)
                found.append(Columns(first, second, (parts[index].node, parts[other].node)))
                break
    return found


def _columns(view: View) -> list[Columns]:
    by_page: dict[int, list[Placed]] = defaultdict(list)
    for node in view.root.children:
        if sites.is_editable(node) and node.text and len(node.pages) == 1 and node.bbox is not None:
            by_page[node.pages[0]].append(Placed(node, node.bbox))
    return [columns for parts in by_page.values() for columns in _columns_among(parts)]


def _distinct_columns(view: View) -> list[Columns]:
    columns = filter(_follow_the_script, view.derived(_columns))
    return list({(each.first[0].node, each.second[0].node): each for each in columns}.values())


def _follow_the_script(columns: Columns) -> bool:
    """A margin note that is read after the text to its right may as well be read before it."""
    leftward = columns.second[0].box[0] < columns.first[0].box[0]
    return leftward == is_right_to_left(" ".join(node.quote for node in columns.abreast))


def _reorder(edit: RandomEdit, columns: Columns, order: Sequence[Placed]) -> None:
    places = [part.node.element for part in columns.first + columns.second]
    edit.reorder(places, [part.node.element for part in order])


@fault(_columns, codes=["element_spans_columns", "blocks_merged"], diff="merged")
def columns_fused(edit: RandomEdit, columns: Columns) -> Damage | None:
    """Two paragraphs side by side are made one, read line by line across the gutter."""
    first, second = columns.abreast
    # The box of a paragraph that runs on into a third column is beside text that none of its lines is.
    if not any(side_by_side(a.box, b.box) for a, b in product(first.runs, second.runs)):
        return None
    lines: list[Content] = []
    for content in dict.fromkeys([*first.element.contents(), *second.element.contents()]):
        parts = lines_of(content)
        edit.repaint(content, parts)
        lines += parts
    size = sites.type_size(first)
    lines.sort(key=lambda line: -round(line.runs[0].box[1] / size) if line.runs else 0)
    edit.put(first.element, edit.new("P", lines, lang=first.element.lang))
    edit.remove(second.element)
    return Damage(f"{described(first)} fused with {described(second)} across the gutter", columns.abreast)


@fault(_distinct_columns, codes=["order_changed"], diff="moved")
def columns_swapped(edit: RandomEdit, columns: Columns) -> Damage:
    """The second column is read before the first."""
    _reorder(edit, columns, columns.second + columns.first)
    first, second = columns.abreast
    return Damage(
        f"the column of {described(second)} read before that of {described(first)}", columns.abreast
    )


@fault(_distinct_columns, codes=["order_changed"], diff="moved")
def columns_interleaved(edit: RandomEdit, columns: Columns) -> Damage | None:
    """The blocks of two columns are read from top to bottom, whichever column they are in."""
    lowest, highest = min(columns.first, key=_top), max(columns.second, key=_top)
    if _top(highest) <= _top(lowest) + sites.type_size(lowest.node):
        return None
    _reorder(edit, columns, sorted(columns.first + columns.second, key=lambda part: -round(_top(part))))
    message = (
        f"two columns read from top to bottom, so {described(highest.node)} before {described(lowest.node)}"
    )
    return Damage(message, (lowest.node, highest.node))


def _top(part: Placed) -> float:
    return part.box[3]
