"""Where a document's figures and formulas are, and what they hold."""

from collections import defaultdict

from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.geometry import Box, area, grown, intersection, iou, union
from tagcorpus.engine.model import Node, View, roles

AREA_RATIO = 4
_HAIRLINE = 1.0
"""Boxes are grown by this before they are compared, so that a rule has an area."""


def own_box(node: Node, page: int) -> Box | None:
    """Without its caption, which taggers may put inside it or beside it."""
    hidden = (piece.content.box for piece in node.pieces if piece.hidden and piece.content.page == page)
    return union(hidden) or node.box_on(page)


def _with_area(box: Box) -> Box:
    """Only a thin box is grown, or two that merely touch would overlap."""
    return grown(box, _HAIRLINE) if min(box[2] - box[0], box[3] - box[1]) < 2 * _HAIRLINE else box


def _overlap(box: Box, node: Node, page: int) -> float:
    """How well an element fills a box: 0 unless they overlap and their areas are alike."""
    wanted, best = grown(box, _HAIRLINE), 0.0
    for found in {own_box(node, page), node.box_on(page)}:
        if found is not None and area(intersection(_with_area(box), _with_area(found))):
            found = grown(found, _HAIRLINE)
            small, large = sorted((area(wanted), area(found)))
            best = max(best, iou(wanted, found)) if large <= AREA_RATIO * small else best
    return best


def by_role_and_page(view: View) -> dict[tuple[str, int], list[Node]]:
    index = defaultdict(list)
    for role in roles.OPAQUE:
        for node in view.with_role(role):
            for page in node.pages:
                index[role, page].append(node)
    return index


def _by_place(view: View) -> dict[tuple[str, int], BoxIndex[Node]]:
    return {
        (role, page): BoxIndex((box, node) for node in nodes if (box := node.box_on(page)))
        for (role, page), nodes in view.derived(by_role_and_page).items()
    }


def filling_box(box: Box, role: str, page: int | None, view: View) -> dict[Node, float]:
    """The elements that overlap a box and are of about its size, with how well each fills it."""
    if page is None:
        nodes = view.with_role(role)
    else:
        placed = view.derived(_by_place).get((role, page))
        nodes = placed.touching(grown(box, 2 * _HAIRLINE)) if placed else []
    pages = {node: [page] if page else node.pages for node in sorted(nodes, key=lambda node: node.order)}
    fits = {node: max((_overlap(box, node, each) for each in pages[node]), default=0) for node in pages}
    return {node: fit for node, fit in fits.items() if fit}


def structure_in(node: Node) -> str | None:
    """The heading, list or table that a Figure hides, if any."""
    hidden = (element.role for element in node.swallowed)
    return next((role for role in hidden if role in ("L", "Table") or roles.is_heading(role)), None)


def doubled_figures(view: View) -> set[Node]:
    """Where a Figure and one inside it are the same picture, the one that a draft leaves out."""
    doubled = set()
    for inner in view.with_role("Figure"):
        outer, page = inner.parent and inner.parent.nearest("Figure"), inner.page
        if outer and page and (box := outer.box_on(page)) and _overlap(box, inner, page):
            doubled.add(inner if inner.alt is None and outer.alt is not None else outer)
    return doubled


def lying_in(box: Box, role: str, page: int, view: View) -> list[Node]:
    """The elements of which at least half is in a box."""
    placed, wider = view.derived(_by_place).get((role, page)), grown(box, 2 * _HAIRLINE)
    boxes = ((node, own_box(node, page)) for node in (placed.touching(wider) if placed else ()))
    inside = (
        node
        for node, own in boxes
        if own and 2 * area(intersection(wider, _with_area(own))) >= area(_with_area(own))
    )
    return sorted(inside, key=lambda node: node.order)
