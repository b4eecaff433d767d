"""Which table a caption belongs to. Unlike a heading, it does not reach those that follow."""

from tagcorpus.engine.analysis.captions import CAPTIONED
from tagcorpus.engine.analysis.typography import CAPTION_START
from tagcorpus.engine.model import Node


def holder_of(title: Node) -> Node | None:
    """What the tree itself says that it is the caption of."""
    parent = title.parent
    return parent if title.role == "Caption" and parent is not None and parent.role in CAPTIONED else None


def is_numbered_caption(node: Node) -> bool:
    return node.level is None and CAPTION_START.match(node.quote) is not None


def has_own_caption(table: Node) -> bool:
    return any(child.role == "Caption" and is_numbered_caption(child) for child in table.children)


def side_of(caption: Node) -> int:
    """-1 if its table is read before it, 1 if after it, and 0 if that is open.

    Where tables and captions take turns, the two ends of the row tell which comes first.
    """
    first, last = (_end_of_turns(caption, step).role == "Table" for step in (-1, 1))
    return last - first


def _end_of_turns(node: Node, step: int) -> Node:
    view = node.view
    while True:
        places = range(node.pieces.stop, len(view.pieces)) if step > 0 else range(node.pieces.start)[::-1]
        piece = next((view.pieces[place] for place in places if view.pieces[place].spoken.strip()), None)
        if piece is None:
            return node
        table = piece.node.nearest("Table")
        if node.role == "Table":
            following = piece.node.nearest("Caption") or piece.block.node
            if table is not None or not is_numbered_caption(following):
                return node
        elif table is None or table.holds(node) or has_own_caption(table):
            return node
        else:
            following = table
        if (following.order - node.order) * step <= 0:
            return node
        node = following
