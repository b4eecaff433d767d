"""Captions, and the figures and tables that they announce."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from tagcorpus.engine.analysis.captions import captions_of
from tagcorpus.engine.analysis.drawings import DIAGRAM_SHAPES, edges_across, graphics_in
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.analysis.typography import CAPTION_START
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact
from tagcorpus.engine.geometry import Box, grown, intersection, union
from tagcorpus.engine.model import Marking, Node, View, roles
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import quoted

CAPTION_REACH = 3.0
"""In ems: how far from its figure or table a caption stands, at most."""
MARGIN_OF_FIGURE = 8.0
"""In ems: the same, to what the figure paints, which may have blank space around it."""

_OF_TABLE = lazy_regex(r"tab|表", re.IGNORECASE)
_OF_FIGURE = lazy_regex(r"fig|abb|chart|photo|图|図", re.IGNORECASE)
_LEADERS = lazy_regex(r"(?:\. ?){4}")


def _exhibits(view: View) -> dict[int, list[tuple[Node, Box]]]:
    found = defaultdict(list)
    for node in (*view.with_role("Figure"), *view.with_role("Table")):
        pages = groupby(node.pieces, key=lambda piece: piece.content.page)
        boxes = [(page, union(piece.content.box for piece in pieces)) for page, pieces in pages]
        for page, box in [*boxes, (node.page or 0, node.element.declared_box)]:
            if box:
                found[page].append((node, box))
    return found


def _exhibits_near(view: View, placed: Placed, reach: float) -> set[str]:
    near = grown(placed.page_box, reach * placed.face.size)
    return {
        node.role for node, box in view.derived(_exhibits).get(placed.page, ()) if intersection(near, box)
    }


def _is_beside_exhibit(view: View, placed: Placed) -> bool:
    drawn = graphics_in(view, placed.page, grown(placed.page_box, CAPTION_REACH * placed.face.size))
    return bool(_exhibits_near(view, placed, CAPTION_REACH)) or any(each.kind == "image" for each, _ in drawn)


def _numbered_captions(view: View) -> list[Placed]:
    """Blocks that begin as `Table 2:` does, however they are tagged."""
    return [
        each
        for each in view.derived(placed_blocks)
        if each.setting in (None, "Figure", "Table", "Caption")
        and CAPTION_START.match(each.block.text)
        and each.runs[0] in each.block.runs[:3]
        and not each.block.node.nearest(*roles.CELLS)
        and not _is_listed(each)
    ]


def _is_listed(placed: Placed) -> bool:
    """An entry in a list of figures or tables ends in a page number, after leaders or a gap."""
    last = placed.lines[-1]
    return _LEADERS.search(placed.block.text) is not None or (len(last) > 1 and last[-1].text.isdigit())


@inspection(advisories=["caption_missing"])
def paragraphs_like_captions(view: View) -> Iterator[Violation]:
    for placed in view.derived(_numbered_captions):
        block = placed.block
        if block.role == "P" and placed.setting != "Caption" and _is_beside_exhibit(view, placed):
            message = f"the P {quoted(block.text)} is worded and placed as a caption"
            yield Violation(message, block, code="caption_missing", corrections=fix(block, role="Caption"))


@inspection(advisories=["table_missing", "figure_missing"])
def captions_of_nothing(view: View) -> Iterator[Violation]:
    for placed in view.derived(_numbered_captions):
        block, size = placed.block, placed.face.size
        tagged = _exhibits_near(view, placed, MARGIN_OF_FIGURE)
        near = grown(placed.page_box, CAPTION_REACH * size)
        drawn = [each for each, _ in graphics_in(view, placed.page, near)]
        if _OF_TABLE.match(block.text) and "Table" not in tagged and not _table_follows(view, placed):
            is_picture = "Figure" in _exhibits_near(view, placed, CAPTION_REACH)
            if (
                is_picture
                or any(each.kind == "image" for each in drawn)
                or any(edges_across(view, placed.page, near))
            ):
                message = (
                    f"beside the caption {quoted(block.text, 40)} is {'a Figure, but ' * is_picture}no Table"
                )
                yield Violation(message, block, code="table_missing", impact=Impact.SERIOUS)
        elif _OF_FIGURE.match(block.text) and not tagged:
            shapes = graphics_in(view, placed.page, grown(placed.page_box, MARGIN_OF_FIGURE * size))
            # A picture that is unmarked or in a paragraph is a fault of its own.
            if sum(view.marking(content) is Marking.ARTIFACT for _, content in shapes) >= DIAGRAM_SHAPES:
                yield Violation(
                    f"beside the caption {quoted(block.text, 40)} is no Figure", block, code="figure_missing"
                )


def _table_follows(view: View, placed: Placed) -> bool:
    """A page break may part a caption from its table."""
    index = placed.block.index
    near = view.blocks[max(index - 2, 0) : index + 4]
    return any(block.page != placed.page and block.node.nearest("Table") for block in near)


@inspection(advisories=["caption_detached"])
def detached_captions(view: View) -> Iterator[Violation]:
    placed = (each for each in reversed(view.derived(placed_blocks)) if each.setting == "Caption")
    first_parts = {each.block.node.nearest("Caption"): each for each in placed}
    for caption in captions_of(view):
        node, first = caption.node, first_parts.get(caption.node)
        if any(
            each.holds(node) or each.page == node.page or node.page in each.pages for each in caption.owners
        ):
            continue
        beside = (
            *view.pieces[max(node.pieces.start - 1, 0) : node.pieces.start],
            *view.pieces[node.pieces.stop : node.pieces.stop + 2],
        )
        if any(each.hidden and each.content.page == node.page for each in beside):
            continue  # A figure that says nothing is no neighbour in the text.
        # The caption of a theorem or a listing has no figure or table to be read with.
        if first is None or _exhibits_near(
            view, first, MARGIN_OF_FIGURE if CAPTION_START.match(caption.text) else 1.5
        ):
            message = f"the Caption {quoted(caption.text)} is not read beside its figure or table"
            yield Violation(message, node, code="caption_detached")
