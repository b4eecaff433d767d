"""`no_element_spans_columns`: no block joins text that stands side by side across a gutter."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import ALLOWANCE, LINES_OF_A_PAGE, Allowance, drafted_allowance
from tagcorpus.engine.analysis.gutters import Gutter, find_gutters
from tagcorpus.engine.analysis.layout import in_one_column, inked, is_right_to_left, side_by_side
from tagcorpus.engine.analysis.typography import ends_sentence
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.geometry import NO_BOX, Box, union
from tagcorpus.engine.model import Block, Run, View
from tagcorpus.engine.text import quoted, squash, with_article

COLUMN_END = 2.0
"""In lines: a column ends where this much is free below its last line, or above its first."""
_WORD_SPACE = 0.7
"""In ems: a line that crosses a gutter leaves no wider gap in it."""
_LABEL_LENGTH = 2
_FLUSH = 2.0
"""In ems: how near the edge of the page's text a line that is set against the margin stands."""
_CLEAR_OF_GUTTER = 6.0
"""In ems: a column's line, however indented, begins nearer to its gutter than this."""
_EVEN = 0.08
"""In ems: how much the spaces of a justified line differ."""


class Columns(NamedTuple):
    gutters: Mapping[int, Sequence[Gutter]]
    allowance: Allowance


def fused_blocks(view: View, page: int, gutter: Gutter) -> Iterator[Violation]:
    middle = (gutter[0] + gutter[1]) / 2
    for block, pieces in groupby(view.pieces_on(page), key=lambda piece: piece.block):
        contents = [piece.content for piece in pieces if not piece.hidden and piece.node.role != "Lbl"]
        box = union(content.box for content in contents)
        if box is None or not box[0] < middle < box[2]:
            continue
        runs = [
            run for run in inked(run for content in contents for run in content.runs) if run.style.angle == 0
        ]
        runs = [run for run in _off_full_lines(runs, middle) if squash(run.text)]
        left = [run for run in runs if run.box[2] <= middle]
        right = [run for run in runs if run.box[0] >= middle]
        pairs = ((a, b) for a in left for b in right if side_by_side(a.box, b.box))
        pair = next((pair for pair in pairs if not _is_justified(pair[0], left, right)), None)
        if pair is None or _is_spread_line(left, right, view, gutter):
            continue
        if not _runs_on(runs, middle, view, block):
            texts = f"{quoted(pair[0].text, 30)} and {quoted(pair[1].text, 30)}"
            reason = f"{with_article(block.role)} on p{page} joins two columns: {texts} are fused across the gutter"
            # Each fused line is a subject, so that a block that takes in more is seen to.
            heights = {round(b.box[1]) for b in right if any(side_by_side(a.box, b.box) for a in left)}
            subject, *covers = ((("page", page), (round(middle), y)) for y in sorted(heights, reverse=True))
            code, box = "element_spans_columns", block.box_on(page)
            yield Violation(reason, block, page, box, code=code, subject=subject, covers=covers)


def _off_full_lines(runs: list[Run], middle: float) -> list[Run]:
    """Less the lines that run through the gutter, as those of a title do."""
    near = [
        run
        for run in runs
        if run.box[0] - _WORD_SPACE * run.style.size < middle < run.box[2] + _WORD_SPACE * run.style.size
    ]
    crossing = [run.box for run in near if run.box[0] < middle < run.box[2]]
    crossing += [
        a.box
        for a in near
        for b in near
        if a.box[2] <= middle <= b.box[0]
        and b.box[0] - a.box[2] < _WORD_SPACE * a.style.size
        and side_by_side(a.box, b.box)
    ]
    return [run for run in runs if not any(side_by_side(run.box, box) for box in crossing)]


def _is_justified(on_line: Run, left: list[Run], right: list[Run]) -> bool:
    """Whether the gap over the gutter is one of the stretched spaces of a line, which are all alike."""
    before, after = (
        sorted((run for run in side if side_by_side(run.box, on_line.box)), key=lambda run: run.box[0])
        for side in (left, right)
    )
    gap = after[0].box[0] - before[-1].box[2]
    return any(
        abs(b.box[0] - a.box[2] - gap) < _EVEN * on_line.style.size and " " not in inner.text.strip()
        for words, inner in ((before[-2:], before[-1]), (after[:2], after[0]))
        for a, b in pairwise(words)
    )


def _is_spread_line(left: list[Run], right: list[Run], view: View, gutter: Gutter) -> bool:
    """One line that belongs to no column: a title after its number, or a header set against both margins."""
    first, size = left[0], left[0].style.size
    if not all(side_by_side(first.box, run.box) for run in left + right):
        return False
    backwards = is_right_to_left("".join(run.text for run in left + right))
    leading = right if backwards else left
    if len(squash("".join(run.text for run in leading))) <= _LABEL_LENGTH:
        return True
    a, b = (union(run.box for run in side) or NO_BOX for side in (left, right))
    contents = view.document.pages[first.page - 1].contents
    text = union(run.box for each in contents for run in inked(each.runs) if not run.style.angle) or NO_BOX
    outward = a[0] - text[0] <= _FLUSH * size and text[2] - b[2] <= _FLUSH * size
    return outward and (gutter[0] - a[2] if backwards else b[0] - gutter[1]) >= _CLEAR_OF_GUTTER * size


def _runs_on(runs: list[Run], middle: float, view: View, block: Block) -> bool:
    """Whether it is one paragraph that runs from the foot of one column to the head of the next."""
    parts = [list(part) for _, part in groupby(runs, key=lambda run: run.box[0] >= middle)]
    if len(parts) != 2:
        return False
    first, second = (union(run.box for run in part) or NO_BOX for part in parts)
    line = parts[0][-1].box[3] - parts[0][-1].box[1]
    rises = second[3] > parts[0][-1].box[3] + line / 2
    starts_higher = second[3] > first[3] + line / 2
    mid_sentence = not ends_sentence(_text_up_to(block, parts[0][-1]))
    if starts_higher and mid_sentence:
        return True
    below = (first[0], first[1] - COLUMN_END * line, first[2], first[1] - line / 3)
    above = (second[0], second[3] + line / 3, second[2], second[3] + COLUMN_END * line)
    at_ends = not any(_column_goes_on(view, parts[0][0].page, space, middle) for space in (below, above))
    return rises and at_ends and (starts_higher or mid_sentence)


def _text_up_to(block: Block, last: Run) -> str:
    """The end of the line of a run: its full stop may be a run of its own."""
    return "".join(
        run.text
        for run in block.runs
        if run.page == last.page
        and last.box[0] <= run.box[0] <= last.box[2] + 1
        and side_by_side(run.box, last.box)
    )


def _column_goes_on(view: View, page: int, space: Box, middle: float) -> bool:
    return any(
        in_one_column(run.box, space)
        and space[1] < (run.box[1] + run.box[3]) / 2 < space[3]
        and not run.box[0] < middle < run.box[2]
        for piece in view.pieces_on(page)
        if piece.block.role in ("P", "LI")
        for run in piece.content.runs
        if run.text.strip()
    )


def _require_on_page(gutter: Gutter, width: float, page: str) -> None:
    if not 0 < (gutter[0] + gutter[1]) / 2 < width:
        raise CannotEvaluate(f"the gutter {list(gutter)} is outside {page}, so nothing can cross it")


class ColumnsCheck(Check[Columns]):
    key = "no_element_spans_columns"
    section = "invariants"
    order = 100
    topics = ("order",)
    schema = shapes.assertion(
        "No block joins two columns.",
        {
            "gutters": {
                **shapes.by_page(
                    "The gutters of each page.",
                    shapes.array(
                        "The page's gutters.",
                        {**shapes.numbers("[left, right] in points.", 2), "format": "gutter"},
                        minimum=1,
                    ),
                ),
                "minProperties": 1,
            },
            **ALLOWANCE,
        },
        required=["gutters"],
    )
    manual = Manual(
        "No block joins two columns.",
        "No block joins text that stands side by side across a gutter. A line that runs through the gutter, as a "
        "full-width title does, is fine, as are a title after its number and a lone line that is set against both "
        "margins, like a running header. So is a paragraph that runs from the foot of one column to the head of the "
        "next: it crosses once, going up, and either in mid-sentence or with no text below and above it. "
        "`allow` gives the number of known faults by page.",
        "invariants:\n  - no_element_spans_columns: {gutters: {1: [[288, 306]]}}",
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Columns]]:
        gutters = {int(page): [(a, b) for a, b in each] for page, each in value["gutters"].items()}
        for gutter in (gutter for each in gutters.values() for gutter in each):
            if gutter[0] > gutter[1]:
                raise CannotEvaluate(f"the gutter {list(gutter)} is inverted: it is [left, right]")
            _require_on_page(gutter, math.inf, "any page")
        yield Rule(Columns(gutters, Allowance.of(value)))

    def evaluate(self, params: Columns, context: Context) -> Iterator[Violation]:
        context.require_pages()
        view, pages = context.view, context.view.document.pages
        faults: list[Violation] = []
        for page, gutters in params.gutters.items():
            if page > len(pages):
                raise CannotEvaluate(f"there is no page {page}")
            for gutter in gutters:
                width = pages[page - 1].width
                _require_on_page(gutter, width, f"p{page}, which is {width:g} points wide")
                faults += fused_blocks(view, page, gutter)
        return params.allowance.exceeded_by(faults, context, one_a_line=True)

    def asks(self, params: Columns, context: Context) -> int:
        return LINES_OF_A_PAGE * sum(map(len, params.gutters.values()))

    def draft(self, source: Source) -> Iterator[Any]:
        if source.portable:
            return
        view = source.view
        drafted: dict[int, list[list[float]]] = {}
        faults: list[Violation] = []
        for page in view.document.pages:
            pieces = [
                each
                for each in view.pieces_on(page.number)
                if not each.hidden and not each.node.nearest("Table")
            ]
            for x0, x1 in find_gutters(run for piece in pieces for run in piece.content.runs):
                gutter = math.ceil(x0), math.floor(x1)
                faults += fused_blocks(view, page.number, gutter)
                drafted.setdefault(page.number, []).append(list(gutter))
        if drafted:
            yield {"gutters": drafted, **drafted_allowance(faults)}


CHECK = ColumnsCheck()
