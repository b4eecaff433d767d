"""Captions, and what they may belong to."""

from tagcorpus.engine.analysis.joined_tables import whole_table_of
from tagcorpus.engine.analysis.lookup import unit_index, units_in
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.records import record

CAPTIONED = ("Figure", "Table", "Formula", "L", "TOC", "Code")


@record
class Caption:
    node: Node
    text: str
    owners: list[Node]
    """What holds it; failing that, what it refers to and what is read next to it, the nearest first."""


def captions_of(view: View) -> list[Caption]:
    return view.derived(_find_captions)


def captions_across_pages(view: View) -> set[Node]:
    """Those that stand at one end of a table of several pages, and are read at its other end."""
    found = set()
    for caption in captions_of(view):
        for table in (owner for owner in caption.owners if owner.role == "Table"):
            rows = [row.node for row in whole_table_of(table).rows if row.node.pieces and row.node.pages]
            if not rows or (page := caption.node.page) is None:
                continue
            first, last = rows[0].pages[0], rows[-1].pages[-1]
            start = caption.node.pieces.start
            if (start < rows[0].pieces.start and first < page and page - last in (0, 1)) or (
                start >= rows[-1].pieces.stop and page < last and first - page in (0, 1)
            ):
                found.add(caption.node)
    return found


def _find_captions(view: View) -> list[Caption]:
    nodes = view.with_role("Caption")
    by_uid = {node.element.uid: node for role in CAPTIONED for node in view.with_role(role)} if nodes else {}
    captions = []
    for node in nodes:
        if text := " ".join(unit.text for unit in units_in(node) if unit.is_text):
            referred = [by_uid[uid] for uid in node.element.refs if uid in by_uid]
            captions.append(Caption(node, text, _holder(node) or referred + _neighbours(node)))
    return captions


def _holder(caption: Node) -> list[Node]:
    """Only what holds it directly: a caption in a cell belongs to a figure in that cell, not to the table."""
    holder = next((node for node in caption.ancestors() if node.role not in ("P", "Link")), None)
    return [holder] if holder and holder.role in CAPTIONED else []


def _neighbours(caption: Node) -> list[Node]:
    units = units_of(caption.view)
    before = unit_index(caption.view, caption.pieces.start - 1)
    after = unit_index(caption.view, caption.pieces.stop - 1) + 1
    found = [
        node
        for index, edge in ((before, -1), (after, 0))
        if 0 <= index < len(units)
        for node in _wholes(units[index], edge)
        if not node.holds(caption)
    ]
    return sorted(found, key=lambda node: _distance(caption, node))


def _wholes(unit: Unit, edge: int) -> list[Node]:
    """The things that a block is or is part of, outermost first, and a figure at its edge."""
    node = unit.pieces[edge].node
    around = [each for each in (node, *node.ancestors()) if each.role in CAPTIONED][::-1]
    return around + [
        figure for figure in (unit.figures[edge:] if edge else unit.figures[:1]) if figure not in around
    ]


def _distance(caption: Node, other: Node) -> tuple[bool, float]:
    page = caption.page or 0
    a, b = caption.box_on(page), other.box_on(page)
    gap = max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3]) if a and b else float("inf")
    return other.role not in CAPTIONED[:2], gap
