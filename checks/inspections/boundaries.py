"""Flags on where blocks begin and end: one that is cut in two, or two that are tagged as one."""

from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.checks.inspections.headings import LARGER
from tagcorpus.engine.analysis.labels import follows, leading_label
from tagcorpus.engine.analysis.layout import Segment, in_one_column, whole_line
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.analysis.typography import body_look, ends_sentence, is_free_paragraph, look_of
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.spacing import gap_between
from tagcorpus.engine.text import quoted

WORD_SPACE = 0.5
"""In ems, at most."""
PARAGRAPH_SPACE = 0.5
"""In ems: how much further apart two paragraphs stand than the lines of one, at least."""


@inspection(advisories=["heading_split", "paragraph_split"])
def cut_in_mid_line(view: View) -> Iterator[Violation]:
    for first, second in pairwise(view.derived(placed_blocks)):
        a, b = first.block, second.block
        if a.node is b.node or a.role != b.role or first.look != second.look:
            continue
        gap = gap_between(first.lines[-1][-1].runs[-1], second.lines[0][0].runs[0])
        if gap is None or not -0.1 <= gap <= WORD_SPACE:
            continue
        texts = f"{quoted('…' + a.text[-30:])} and {quoted(b.text, 30)}"
        if is_heading(a.role):
            yield Violation(f"{texts} are two {a.role}s on one line", page=second.page, code="heading_split")
        elif is_free_paragraph(a) and is_free_paragraph(b) and a.text[-1:].isalpha() and b.text[:1].islower():
            yield Violation(f"{texts} are two Ps on one line", page=second.page, code="paragraph_split")


@inspection(advisories=["blocks_merged"])
def merged_blocks(view: View) -> Iterator[Violation]:
    for placed in view.derived(placed_blocks):
        block = placed.block
        if placed.angle or len(placed.lines) < 2 or any(piece.hidden for piece in block.pieces):
            continue
        lines = [whole_line(line) for line in placed.lines]
        if any(len(line) > 1 for line in placed.lines[1:] if block.role != "LI") or _changes_column(lines):
            continue
        if is_heading(block.role):
            second = _body_text_below(lines, view)
        elif block.role == "LI":
            second = _next_item(lines)
        else:
            second = _next_paragraph(lines, placed) if is_free_paragraph(block) else None
        if second is not None:
            message = f"the {block.role} {quoted(lines[0].text, 30)} also holds {quoted(second.text, 30)}"
            yield Violation(
                f"{message}, which looks like a block of its own", page=placed.page, code="blocks_merged"
            )


def _changes_column(lines: list[Segment]) -> bool:
    return not all(in_one_column(above.box, below.box) for above, below in pairwise(lines))


def _body_text_below(lines: list[Segment], view: View) -> Segment | None:
    body, top = view.derived(body_look), look_of(lines[0].runs)
    if body is None or top is None or not (top.size >= LARGER * body.size or top.bold > body.bold):
        return None
    return next((line for line in lines[1:] if look_of(line.runs) == body and " " in line.text), None)


def _next_item(lines: list[Segment]) -> Segment | None:
    own = leading_label(lines[0].text)
    aligned = (line for line in lines[1:] if abs(line.box[0] - lines[0].box[0]) < line.size)
    labelled = ((line, leading_label(line.text)) for line in aligned)
    return next((line for line, label in labelled if own and label and follows(own, label)), None)


def _next_paragraph(lines: list[Segment], placed: Placed) -> Segment | None:
    steps = [(above.box[1] - below.box[1], above, below) for above, below in pairwise(lines)]
    usual, size = min(step for step, _, _ in steps), placed.look.size
    if usual < size:  # Not lines, but raised and lowered characters.
        return None
    wide = ((a, b) for step, a, b in steps if step >= usual + PARAGRAPH_SPACE * size)
    return next((below for above, below in wide if ends_sentence(above.text)), None)
