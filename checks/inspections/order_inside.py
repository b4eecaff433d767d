"""Text that is read against the direction of its lines, inside one block or cell."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from tagcorpus.engine.analysis.drawings import is_diagram
from tagcorpus.engine.analysis.formulas import is_math
from tagcorpus.engine.analysis.layout import is_right_to_left, side_by_side
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import (
    Placed,
    leftward_pages,
    placed_blocks,
)
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import upright
from tagcorpus.engine.model import Block, Node, Run, View, roles
from tagcorpus.engine.model.spacing import gap_between
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted, squash

_CLUSTER = lazy_regex("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u109f\u1780-\u17ff]{1,4}")


@inspection(advisories=["order_inside_block"])
def order_inside_blocks(view: View) -> Iterator[Violation]:
    for whole, stretch in groupby(view.derived(placed_blocks), key=_read_as_one):
        parts = list(stretch)
        blocks = list(dict.fromkeys(part.block for part in parts))
        if (len(parts) == 1 and len(parts[0].runs) == 1) or not all(map(_is_read_as_painted, blocks)):
            continue
        pieces = (piece for block in blocks for piece in block.pieces)
        labels = {id(run) for piece in pieces if piece.node.role == "Lbl" for run in piece.content.runs}
        runs = [run for part in parts for run in part.runs if id(run) not in labels and _is_written(run)]
        has_leftward = not whole.text.isascii() and any(is_right_to_left(run.text) for run in runs)
        if not has_leftward and len(whole.text) < 30 and parts[0].page in view.derived(leftward_pages):
            continue  # A date or a code takes its direction from the text around it.
        for before, after in pairwise(runs):
            if _goes_back(before, after, has_leftward):
                texts = f"{quoted(before.text, 30)} is read before {quoted(after.text, 30)}"
                message = f"in one {whole.role}, {texts}, which is painted ahead of it"
                yield Violation(message, whole, after.page, code="order_inside_block")
                break


def _read_as_one(placed: Placed) -> Block | Node:
    """A cell is heard as a whole, whatever paragraphs it has."""
    return (placed.setting == "Table" and placed.block.node.nearest(*roles.CELLS)) or placed.block


def _is_read_as_painted(block: Block) -> bool:
    is_replaced = any(piece.replacement is not None and not piece.hidden for piece in block.pieces)
    is_running = block.pieces[0].content in block.node.view.derived(running_contents)
    return not (is_replaced or is_running or is_diagram(block))


def _is_written(run: Run) -> bool:
    """Accents and the vowels of Indic scripts stand over and before their letters, and mathematics goes up and down."""
    return not _CLUSTER.fullmatch(run.text) and bool(squash(run.text)) and not is_math(run)


def _goes_back(first: Run, second: Run, has_leftward: bool) -> bool:
    angle, size = first.style.angle, first.style.size
    if first.text == second.text or abs(size - second.style.size) > 0.1 * size:
        return False
    if first.page != second.page:
        return second.page < first.page
    a, b = upright(first.box, angle), upright(second.box, angle)
    if not has_leftward and b[1] <= a[1] and b[2] > a[0] + 0.1 * size:
        return False  # It is neither higher nor behind, as nearly every run.
    if gap_between(first, second) is not None:
        if abs(a[1] - b[1]) >= 0.1 * size or len(first.text) + len(second.text) < 3:
            return False
        if not has_leftward:
            return b[2] <= a[0] + 0.1 * size
        # Among right-to-left text, even numbers and Latin words may be read leftward.
        return is_right_to_left(first.text) and is_right_to_left(second.text) and b[0] >= a[2] - 0.1 * size
    in_next_column = b[2] <= a[0] if has_leftward else b[0] >= a[2]
    is_words = max(len(first.text), len(second.text)) > 3
    return b[1] > a[1] and not side_by_side(a, b) and not in_next_column and is_words
