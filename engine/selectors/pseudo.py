"""The pseudo-classes that take no selector."""

from collections.abc import Callable

from tagcorpus.engine.model import Annotation, Node, Piece, View, roles
from tagcorpus.engine.selectors.tree import Tree
from tagcorpus.grammar.syntax import Formula

WITH_SELECTOR = ("has", "is", "not")
SCOPE = "scope"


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


ROLE_GROUPS: dict[str, Callable[[str], bool]] = {
    "heading": roles.is_heading,
    "cell": roles.CELLS.__contains__,
}

PLAIN: dict[str, Callable[[Tree, Node], bool]] = {
    "root": lambda tree, node: node is tree.view.root,
    "heading": lambda _, node: roles.is_heading(node.role),
    "cell": lambda _, node: node.role in roles.CELLS,
    "block": lambda tree, node: roles.always_block(node.role) or node in tree.view.derived(_block_nodes),
    "empty": lambda _, node: _is_empty(node),
    "first-child": lambda tree, node: tree.among_siblings[node].first == 1,
    "last-child": lambda tree, node: tree.among_siblings[node].last == 1,
    "only-child": lambda tree, node: tree.among_siblings[node] == (1, 1),
    "first-of-type": lambda tree, node: tree.among_role[node].first == 1,
    "last-of-type": lambda tree, node: tree.among_role[node].last == 1,
    "only-of-type": lambda tree, node: tree.among_role[node] == (1, 1),
}

WITH_FORMULA: dict[str, Callable[[Tree, Node], int]] = {
    "nth-child": lambda tree, node: tree.among_siblings[node].first,
    "nth-last-child": lambda tree, node: tree.among_siblings[node].last,
    "nth-of-type": lambda tree, node: tree.among_role[node].first,
    "nth-last-of-type": lambda tree, node: tree.among_role[node].last,
}

PSEUDO_CLASSES = (*PLAIN, SCOPE, *WITH_FORMULA, *WITH_SELECTOR)


def fits(formula: Formula, place: int) -> bool:
    if not formula.step:
        return place == formula.offset
    turns, rest = divmod(place - formula.offset, formula.step)
    return turns >= 0 and not rest
