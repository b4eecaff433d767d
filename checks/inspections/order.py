"""Flags on reading order that contradicts the layout, and on paragraphs that are cut."""

from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.analysis.layout import in_one_column, is_right_to_left, side_by_side
from tagcorpus.engine.analysis.margin_text import BAND_SHARE
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.analysis.typography import ends_sentence, is_free_paragraph
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import upright
from tagcorpus.engine.model import Run, View, roles
from tagcorpus.engine.model.spacing import gap_between
from tagcorpus.engine.text import quoted, squash

NEAR = 2.5
"""In ems: blocks this close, one under the other, are read one after the other."""
LOOK_AHEAD = 4
LABEL_LENGTH = 10
_APART = (*roles.NOTES, "Caption", "Figure", "Table", "TOC")


def _main_text(view: View) -> list[Placed]:
    """Notes, captions and tables have orders of their own, and so have the one-word labels of a diagram."""
    return [
        each
        for each in view.derived(placed_blocks)
        if not each.block.node.nearest(*_APART) and not _is_label(each)
    ]


def _is_label(placed: Placed) -> bool:
    text = placed.block.text
    return placed.block.role == "P" and len(text.split(maxsplit=2)) < 3 and len(squash(text)) < LABEL_LENGTH


def _in_margin(view: View, placed: Placed) -> bool:
    page = view.document.pages[placed.page - 1]
    return not placed.angle and (
        placed.box[3] < BAND_SHARE * page.height / 2 or placed.box[1] > (1 - BAND_SHARE / 2) * page.height
    )


@inspection(advisories=["order_against_layout"])
def order_between_blocks(view: View) -> Iterator[Violation]:
    blocks = [each for each in view.derived(_main_text) if not _in_margin(view, each)]
    for index, (first, second) in enumerate(pairwise(blocks)):
        if not first.shares_plane(second) or first.block.node is second.block.node:
            continue
        texts = quoted(first.block.text, 40), quoted(second.block.text, 40)
        earlier = blocks[max(index - LOOK_AHEAD, 0) : index + 1]
        if second.is_above(first) and any(
            second.is_above(each, NEAR) and _aligned(second, each) for each in earlier
        ):
            yield Violation(
                "{} is read before {}, which stands above it".format(*texts),
                page=first.page,
                code="order_against_layout",
            )
        elif _is_earlier_column(second, first):
            yield Violation(
                "{} is read before {}, in the column before it".format(*texts),
                page=first.page,
                code="order_against_layout",
            )
        elif _interrupts(second, first, blocks[index + 2 : index + 2 + LOOK_AHEAD]):
            yield Violation(
                "the column of {} is interrupted by {} beside it".format(*texts),
                page=first.page,
                code="order_against_layout",
            )


def _aligned(a: Placed, b: Placed) -> bool:
    shared = min(a.box[2], b.box[2]) - max(a.box[0], b.box[0])
    return shared > 0.7 * min(a.box[2] - a.box[0], b.box[2] - b.box[0])


def _is_earlier_column(second: Placed, first: Placed) -> bool:
    """Two columns of one width and type, with the later one read first."""
    widths = sorted(each.box[2] - each.box[0] for each in (first, second))
    alike = (
        first.look == second.look
        and widths[0] > 0.8 * widths[1]
        and min(len(first.lines), len(second.lines)) > 1
    )
    backwards = is_right_to_left(first.block.text + second.block.text)
    behind = second.box[0] >= first.box[2] if backwards else second.box[2] <= first.box[0]
    return alike and behind and second.box[3] >= first.box[3] - first.look.size


def _interrupts(aside: Placed, first: Placed, later: list[Placed]) -> bool:
    """Prose beside a column is read between two of its paragraphs, though it stands higher than both."""
    if (
        in_one_column(aside.box, first.box)
        or aside.box[3] < first.box[3] + first.look.size
        or len(aside.lines) < 2
    ):
        return False
    resumed = next((each for each in later if in_one_column(each.box, first.box)), None)
    if (
        resumed is None
        or in_one_column(resumed.box, aside.box)
        or resumed.block.role != "P"
        or first.block.role != "P"
    ):
        return False
    return first.is_above(resumed, NEAR) and first.look == resumed.look


@inspection(advisories=["order_inside_block"])
def order_inside_blocks(view: View) -> Iterator[Violation]:
    # On a page with right-to-left text, even numbers and Latin words may be read leftward.
    mixed_pages = {piece.content.page for piece in view.pieces if is_right_to_left(piece.content.painted)}
    for placed in view.derived(placed_blocks):
        pieces = (
            each for each in placed.block.pieces if each.content.page == placed.page and not each.hidden
        )
        own = [each for each in pieces if each.replacement is None and each.node.role != "Lbl"]
        inked = [runs for each in own if (runs := [run for run in each.content.runs if squash(run.text)])]
        backwards = placed.page in mixed_pages
        for before, after in pairwise(inked):
            if _goes_back(before[-1], after[0], backwards):
                texts = f"{quoted(before[-1].text, 30)} is read before {quoted(after[0].text, 30)}"
                yield Violation(
                    f"in one {placed.block.role}, {texts}, which is painted ahead of it",
                    page=placed.page,
                    code="order_inside_block",
                )
                break


def _goes_back(first: Run, second: Run, backwards: bool) -> bool:
    angle, size = first.style.angle, first.style.size
    if first.text == second.text or angle != second.style.angle or abs(size - second.style.size) > 0.1 * size:
        return False
    a, b = upright(first.box, angle), upright(second.box, angle)
    if gap_between(first, second) is not None:
        return not backwards and b[2] <= a[0] + 0.1 * size and abs(a[1] - b[1]) < 0.1 * size
    in_next_column = b[2] <= a[0] if backwards else b[0] >= a[2]
    return b[1] > a[1] and not side_by_side(a, b) and (not in_next_column or b[0] - a[2] < 0)


@inspection(advisories=["paragraph_split"])
def split_paragraphs(view: View) -> Iterator[Violation]:
    for first, second in pairwise(view.derived(_main_text)):
        a, b = first.block, second.block
        if (
            a.node is b.node
            or not (is_free_paragraph(a) and is_free_paragraph(b))
            or first.look != second.look
        ):
            continue
        ends_open = not ends_sentence(a.text) and (a.text[-1].isalpha() or a.text[-1] in ",-")
        is_prose = (
            len(a.text.split()) >= 6
            and len(b.text.split()) >= 2
            and b.text.split()[0].isalpha()
            and b.text[0].islower()
        )
        follows = (
            first.is_above(second, 1)
            or not first.shares_plane(second)
            or not in_one_column(first.box, second.box)
        )
        if ends_open and is_prose and follows:
            message = f"a sentence runs from one P into the next: {quoted('…' + a.text[-30:])}, {quoted(b.text, 30)}"
            yield Violation(message, page=first.page, code="paragraph_split")
