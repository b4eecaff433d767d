"""What pages draw, as evidence: pictures, rulings and bullets."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Block, Content, Graphic, View

DIAGRAM_SHAPES = 5
BULLET_REACH = 3.0
"""In ems: how far before its item a bullet stands, at most."""


def _indexes(view: View) -> dict[int, BoxIndex[tuple[Graphic, Content]]]:
    return {}


def graphics_in(view: View, page: int, box: Box) -> list[tuple[Graphic, Content]]:
    """The visible graphics that touch a box, each with its content."""
    indexes = view.derived(_indexes)
    if page not in indexes:
        contents = view.document.pages[page - 1].contents
        drawn = ((graphic, content) for content in contents for graphic in content.graphics)
        indexes[page] = BoxIndex(
            (graphic.visible, (graphic, content)) for graphic, content in drawn if graphic.visible
        )
    return indexes[page].touching(box)


def edges_across(view: View, page: int, box: Box) -> Iterator[Box]:
    """The rules, and the tops and bottoms of shapes, that lie in a box. Each is given as a box of no height."""
    for graphic, _ in graphics_in(view, page, box):
        if graphic.kind == "path" and (found := graphic.visible) and found[2] - found[0] > 8:
            yield from ((found[0], y, found[2], y) for y in {found[1], found[3]} if box[1] <= y <= box[3])


def has_drawn_bullet(view: View, page: int, line: Box, size: float, *, leftward: bool = False) -> bool:
    """Whether a small shape or picture stands just before a line."""
    reach = BULLET_REACH * size
    x0, x1 = (line[2], line[2] + reach) if leftward else (line[0] - reach, line[0])
    for graphic, _ in graphics_in(view, page, (x0, line[1] + 0.2 * size, x1, line[3] - 0.2 * size)):
        a, b, c, d = graphic.visible or line
        if min(c - a, d - b) > 1 and max(c - a, d - b) <= 1.5 * size and x0 - 1 <= a and c <= x1 + 1:
            return True
    return False


def rules_across(view: View, page: int, box: Box) -> list[float]:
    """The heights in a box at which rules or edges run over most of its width, though drawn cell by cell."""
    spans: dict[int, list[tuple[float, float]]] = defaultdict(list)
    for x0, y, x1, _ in edges_across(view, page, box):
        spans[round(y)].append((max(x0, box[0]), min(x1, box[2])))
    heights: list[float] = []
    for y, found in sorted(spans.items()):
        covered, reached = 0.0, box[0]
        for x0, x1 in sorted(found):
            covered, reached = covered + max(x1 - max(x0, reached), 0), max(reached, x1)
        if covered >= 0.8 * (box[2] - box[0]) and not (heights and y - heights[-1] < 4):
            heights.append(y)
    return heights


def is_diagram(block: Block) -> bool:
    """Whether it draws more shapes than underlines and borders would be."""
    return block in block.node.view.derived(_diagrams)


def _diagrams(view: View) -> set[Block]:
    shapes = Counter(
        piece.block
        for piece in view.pieces
        for graphic in piece.content.graphics
        if not piece.hidden and graphic.visible is not None and graphic.visible[3] - graphic.visible[1] > 15
    )
    return {block for block, count in shapes.items() if count >= DIAGRAM_SHAPES}
