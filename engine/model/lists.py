"""The items of a list."""

from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.node import Node, Passage, Piece
from tagcorpus.engine.model.view import View


def items_of(list_node: Node) -> list[Node]:
    """The list's own items, not those of its sublists."""
    return [child for child in list_node.children if child.role == "LI"]


def numbering_of(list_node: Node) -> str | None:
    """A list's ListNumbering, its own or inherited from any element above it."""
    return list_node.view.derived(_numberings).get(list_node.element)


def _numberings(view: View) -> dict[Element, str]:
    found: dict[Element, str] = {}
    pending: list[tuple[Element, object]] = [(view.root.element, None)]
    while pending:
        element, inherited = pending.pop()
        numbering = element.attributes.get("ListNumbering", inherited)
        if element.role == "L" and isinstance(numbering, str):
            found[element] = numbering
        pending += [(child, numbering) for child in element.children]
    return found


def sublists_of(item: Node) -> list[Node]:
    """The outermost lists inside an item."""
    nodes, found = item.view.nodes, []
    order = item.order + 1
    while order < item.end:
        node = nodes[order]
        if node.role == "L":
            found.append(node)
        order = node.end if node.role == "L" else order + 1
    return found


def own_text(item: Node) -> Passage:
    """An item as it is read, label included, less its sublists."""
    sublists = sublists_of(item)
    if not sublists:
        return item
    all_pieces = item.view.pieces
    pieces: list[Piece] = []
    start = item.pieces.start
    for sublist in sublists:
        pieces += all_pieces[start : sublist.pieces.start]
        start = sublist.pieces.stop
    return Passage(pieces + all_pieces[start : item.pieces.stop])


def compared_text(node: Node) -> Passage:
    """All of an element's text, but only an item's own."""
    return own_text(node) if node.role == "LI" else node


def label_of(item: Node) -> Node | None:
    return next((child for child in item.children if child.role == "Lbl"), None)
