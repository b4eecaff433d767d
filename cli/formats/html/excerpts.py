"""The lines of the spec, and the part of the tree, that a failure is about."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tagcorpus.cli.formats.wording import clipped
from tagcorpus.engine.faults import Place
from tagcorpus.engine.geometry import Box, centre
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.text import counted, shorten

_AROUND = 2
"""Lines, or siblings, on each side."""
_ANCESTORS, _CHILDREN = 3, 4
_LONGEST_LINE, _LONGEST_TEXT, _LONGEST_ROLE = 240, 70, 40
_ATTRIBUTES = ("Scope", "RowSpan", "ColSpan")


class SpecLine(NamedTuple):
    number: int
    text: str
    marked: bool


class Branch(NamedTuple):
    depth: int
    role: str
    """Empty in a line that stands for elements left out."""
    text: str = ""
    note: str = ""
    marked: bool = False


def spec_excerpt(lines: Sequence[str], line: int | None) -> list[SpecLine]:
    if line is None or not 1 <= line <= len(lines):
        return []
    numbers = range(max(line - _AROUND, 1), min(line + _AROUND, len(lines)) + 1)
    return [SpecLine(n, clipped(lines[n - 1], _LONGEST_LINE), n == line) for n in numbers]


def tree_excerpt(view: View, places: Sequence[Place], *, mark_nearest: bool = False) -> list[Branch]:
    """The tree around the element at fault, which is marked; failing that, around the block nearest to a box."""
    path = next((place.path for place in places if place.path), None)
    boxed = next((place for place in places if place.box), Place())
    node = view.at_path(path) if path else _nearest(view, boxed.page, boxed.box)
    return list(_around(node, bool(path) or mark_nearest)) if node and node.parent else []


def _nearest(view: View, page: int | None, box: Box | None) -> Node | None:
    if page is None or box is None:
        return None
    x, y = centre(box)
    distances = {
        piece: math.hypot(max(other[0] - x, x - other[2], 0), max(other[1] - y, y - other[3], 0))
        for piece in view.pieces_on(page)
        if (other := piece.content.box)
    }
    return min(distances, key=distances.__getitem__).block.node if distances else None


def _around(node: Node, marked: bool) -> Iterator[Branch]:
    ancestors = list(islice(node.ancestors(), _ANCESTORS + 1))
    if len(ancestors) > _ANCESTORS:
        yield Branch(0, "", "further up")
    shown = ancestors[:_ANCESTORS][::-1]
    yield from (_branch(each, depth, with_text=False) for depth, each in enumerate(shown))
    depth, siblings = len(shown), node.parent.children if node.parent else [node]
    at = siblings.index(node)
    first, stop = max(at - _AROUND, 0), at + _AROUND + 1
    if first:
        yield Branch(depth, "", f"{first} before")
    for sibling in siblings[first:stop]:
        yield _branch(sibling, depth)._replace(marked=marked and sibling is node)
        if sibling is node:
            yield from (_branch(child, depth + 1) for child in node.children[:_CHILDREN])
            if len(node.children) > _CHILDREN:
                yield Branch(depth + 1, "", counted(len(node.children) - _CHILDREN, "more element"))
    if len(siblings) > stop:
        yield Branch(depth, "", f"{len(siblings) - stop} after")


def _branch(node: Node, depth: int, *, with_text: bool = True) -> Branch:
    notes = [f"tagged {node.tag}"] if node.tag and node.tag != node.role else []
    attributes = node.element.attributes
    notes += [f"{name} {attributes[name]}" for name in _ATTRIBUTES if name in attributes]
    text = node.text if with_text else ""
    if node.role in roles.OPAQUE:
        text = node.raw_alt or node.alt or ""
        notes.append("alt text" if text else "no alt text")
    role = clipped(node.view.step_name(node), _LONGEST_ROLE)
    return Branch(depth, role, shorten(text, _LONGEST_TEXT), clipped(", ".join(notes), _LONGEST_TEXT))
