"""What is drawn over the image of one page."""

from collections.abc import Iterator
from itertools import islice
from typing import TypedDict

from tagcorpus.corpus_tools.review.tag_tree import TagTree, family_of
from tagcorpus.engine.geometry import Box, rounded, union, upright
from tagcorpus.engine.model import Annotation, Block, Content, Marking, Node, Piece
from tagcorpus.engine.text import shorten

LINE_GAP = 1.5
"""In ems. Text that is further than this from the rest of its block gets an outline of its own."""
MOST_LOOSE = 2000
"""Artifacts and unmarked content: a map may have a hundred thousand strokes."""

_SET_APART = frozenset(["Link", "Figure", "Formula"])
"""Outlined even inside a block."""


class Outline(TypedDict):
    element: int
    role: str
    family: str
    boxes: list[list[float]]


class BlockOutline(Outline):
    block: int
    """Its index in the reading order."""
    table: int
    """The element of the outermost table around it, or 0."""
    text_boxes: list[list[float]]
    """Where no label may lie. A graphic does not count: it may be the backdrop of the whole page."""


class Loose(TypedDict):
    marking: str
    box: list[float]
    text: str


class PageOutlines(TypedDict):
    width: float
    height: float
    blocks: list[BlockOutline]
    inline: list[Outline]
    marks: list[list[float]]
    """Each an element, and the box of some content of its own."""
    loose: list[Loose]


def page_outlines(tree: TagTree, number: int) -> PageOutlines:
    view, page = tree.document.view(), tree.document.pages[number - 1]
    pieces: dict[Block, list[Piece]] = {}
    inline: dict[Node, list[Piece]] = {}
    for piece in view.pieces_on(number):
        if piece.content.box:
            pieces.setdefault(piece.block, []).append(piece)
            if piece.node is not piece.block.node and piece.node.role in _SET_APART:
                inline.setdefault(piece.node, []).append(piece)
    fields = [
        _outline(tree, view.annotation_owners[each], each, [each.box])
        for each in page.annotations
        if each.box and each.subtype == "Widget" and each in view.annotation_owners
    ]
    loose = [(view.marking(each), each) for each in page.contents if each.box]
    loose = sorted(
        (pair for pair in loose if pair[0] is not Marking.TAGGED), key=lambda pair: not pair[1].runs
    )
    held: list[Content | Annotation] = [*page.contents, *page.annotations]
    return {
        "width": page.width,
        "height": page.height,
        "blocks": [_of_block(tree, block, own) for block, own in pieces.items()],
        "inline": [
            *(_outline(tree, node, own[0].content, _boxes(own)) for node, own in inline.items()),
            *fields,
        ],
        "marks": [
            [tree.owners[each], *rounded(each.box, 1)] for each in held if each.box and each in tree.owners
        ],
        "loose": list(islice(_loose(loose), MOST_LOOSE)),
    }


def _of_block(tree: TagTree, block: Block, pieces: list[Piece]) -> BlockOutline:
    outline = _outline(tree, block.node, pieces[0].content, _boxes(pieces))
    text = [rounded(box, 1) for box in _text_boxes([piece.content for piece in pieces])]
    number, table = outline["element"], 0
    while number > 0:
        table = number if tree.elements[number].role == "Table" else table
        number = tree.parents[number]
    return {**outline, "block": block.index, "table": table, "text_boxes": text}


def _loose(contents: list[tuple[Marking, Content]]) -> Iterator[Loose]:
    """One unmarked stretch may hold a header and a footer, so its text is not boxed as a whole."""
    for marking, content in contents:
        for box in _text_boxes([content]) or filter(None, [content.box]):
            yield {"marking": marking.value, "box": rounded(box, 1), "text": shorten(content.painted)}


def _outline(tree: TagTree, node: Node, first: Content | Annotation, boxes: list[Box]) -> Outline:
    """With the role that the file has: a spec sees loose text as a P, but the reviewer must see that it is none."""
    number = tree.number_of(node) or tree.owners.get(first, 0)
    role = tree.elements[number].role
    return {
        "element": number,
        "role": role,
        "family": family_of(role),
        "boxes": [rounded(box, 1) for box in boxes],
    }


def _is_text(pieces: list[Piece]) -> bool:
    return not any(piece.hidden or piece.content.graphics for piece in pieces)


def _boxes(pieces: list[Piece]) -> list[Box]:
    """One box, or one for each column that a block runs through."""
    if not _is_text(pieces):
        return [box] if (box := union(piece.content.box for piece in pieces)) else []
    return _text_boxes([piece.content for piece in pieces])


def _text_boxes(contents: list[Content]) -> list[Box]:
    boxes: list[Box] = []
    last: Box | None = None
    for box, angle, size in _visible_runs(contents):
        if last and _continues(upright(boxes[-1], angle), upright(last, angle), upright(box, angle), size):
            boxes[-1] = union([boxes[-1], box]) or box
        else:
            boxes.append(box)
        last = box
    return boxes


def _visible_runs(contents: list[Content]) -> Iterator[tuple[Box, int, float]]:
    for run in (run for content in contents for run in content.runs):
        if run.visible and not run.text.isspace():
            yield run.visible, run.style.angle, run.style.size


def _continues(so_far: Box, last: Box, box: Box, size: float) -> bool:
    on_same_line = box[1] < last[3] and last[1] < box[3]
    across, down = (max(so_far[low] - box[low + 2], box[low] - so_far[low + 2]) for low in (0, 1))
    return on_same_line or (across < 0 and down < LINE_GAP * size)
