"""The pseudo-classes that take no selector."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from tagcorpus.engine.model import Annotation, Node, Piece, View, roles
from tagcorpus.grammar.syntax import Formula

WITH_SELECTOR = ("has", "is", "not")


class Position(NamedTuple):
    """Places among siblings, counted from 1."""

    first: int
    last: int


def _positions(groups: list[list[Node]]) -> dict[Node, Position]:
    return {node: Position(at, len(group) + 1 - at) for group in groups for at, node in enumerate(group, 1)}


def among_siblings(view: View) -> dict[Node, Position]:
    return _positions([node.children for node in view.nodes])


def _among_role(view: View) -> dict[Node, Position]:
    groups = defaultdict(list)
    for node in view.nodes[1:]:
        groups[node.parent, node.role].append(node)
    return _positions(list(groups.values()))


def _block_nodes(view: View) -> set[Node]:
    return {
        block.node
        for block in view.blocks
        if block.role not in roles.INLINE and block.role not in roles.CONTAINERS
    }


def _is_empty(node: Node) -> bool:
    """As in CSS, whitespace is nothing. A drawing or an annotation is something."""
    return not node.children and not any(
        _shows(item) if isinstance(item, Piece) else isinstance(item, Annotation) for item in node.items
    )


def _shows(piece: Piece) -> bool:
    return bool(piece.content.graphics or piece.spoken.strip() or piece.content.painted.strip())


def _sibling(node: Node) -> Position:
    return node.view.derived(among_siblings)[node]


def _of_role(node: Node) -> Position:
    return node.view.derived(_among_role)[node]


ROLE_GROUPS: dict[str, Callable[[str], bool]] = {
    "heading": roles.is_heading,
    "cell": roles.CELLS.__contains__,
}

PLAIN: dict[str, Callable[[Node], bool]] = {
    "heading": lambda node: roles.is_heading(node.role),
    "cell": lambda node: node.role in roles.CELLS,
    "block": lambda node: roles.always_block(node.role) or node in node.view.derived(_block_nodes),
    "empty": _is_empty,
    "first-child": lambda node: _sibling(node).first == 1,
    "last-child": lambda node: _sibling(node).last == 1,
    "only-child": lambda node: _sibling(node) == (1, 1),
    "first-of-type": lambda node: _of_role(node).first == 1,
    "last-of-type": lambda node: _of_role(node).last == 1,
    "only-of-type": lambda node: _of_role(node) == (1, 1),
}

WITH_FORMULA: dict[str, Callable[[Node], int]] = {
    "nth-child": lambda node: _sibling(node).first,
    "nth-last-child": lambda node: _sibling(node).last,
    "nth-of-type": lambda node: _of_role(node).first,
    "nth-last-of-type": lambda node: _of_role(node).last,
}


def fits(formula: Formula, place: int) -> bool:
    if not formula.step:
        return place == formula.offset
    turns, rest = divmod(place - formula.offset, formula.step)
    return turns >= 0 and not rest
