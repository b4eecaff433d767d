"""The tree that selectors see: the normalised one, with each table and list that page breaks cut made whole."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from tagcorpus.engine.analysis.joined_lists import whole_lists
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.model import Node, Passage, View
from tagcorpus.engine.model.lists import compared_text


class Position(NamedTuple):
    """A place among siblings, counted from 1 at either end."""

    first: int
    last: int


class Tree:
    """The first part of what was cut stands for all of it, and has the children of the other parts."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.rests: dict[Node, list[Node]] = {}
        """The later parts of each element that was cut."""
        self.copies: dict[Node, list[Node]] = {}
        """Where later pages repeat an element of a table's header or caption."""
        self._moved: dict[Node, list[Node]] = {}
        self._gone: set[Node] = set()
        self._join_tables()
        self._join_lists()
        self.nodes: list[Node] = []
        """In tree order, from the root."""
        self.parent: dict[Node, Node | None] = {view.root: None}
        self.order: dict[Node, int] = {}
        self.end: dict[Node, int] = {}
        """Just past the order of each node's last descendant."""
        self._number()

    def _join_tables(self) -> None:
        for table in whole_tables(self.view):
            captions = [child for part in table.parts for child in part.children if child.role == "Caption"]
            later = {each: captions[0] for each in captions if each.parent is not captions[0].parent}
            for copy, original in (table.repeats | later).items():
                # A copy that is tagged differently stays, so that an assertion can find fault with it.
                if _tagging(copy) == _tagging(original):
                    self._gone.add(copy)
                    for one, other in zip(_subtree(original), _subtree(copy), strict=True):
                        self.copies.setdefault(one, []).append(other)
            self._join(table.parts)

    def _join_lists(self) -> None:
        for whole in whole_lists(self.view):
            self._join(whole.parts)
            for parts in whole.item_parts if len(whole.parts) > 1 else ():
                self._join(parts)
                if len(parts) > 1:
                    self._join(child for part in parts for child in part.children if child.role == "LBody")

    def _join(self, parts: Iterable[Node]) -> None:
        first, *rest = list(parts) or [self.view.root]
        if rest:
            self.rests[first] = rest
            self._gone.update(rest)

    def _number(self) -> None:
        pending = [self.view.root]
        while pending:
            node = pending.pop()
            self.order[node] = len(self.nodes)
            self.nodes.append(node)
            if node in self.rests or (self._gone and not self._gone.isdisjoint(node.children)):
                every = (child for part in self.parts(node) for child in part.children)
                self._moved[node] = [child for child in every if child not in self._gone]
            if children := self.children(node):
                self.parent.update(dict.fromkeys(children, node))
                pending += reversed(children)
        for node in reversed(self.nodes):
            children = self.children(node)
            self.end[node] = self.end[children[-1]] if children else self.order[node] + 1

    def children(self, node: Node) -> list[Node]:
        return self._moved.get(node, node.children)

    def parts(self, node: Node) -> list[Node]:
        return [node, *self.rests.get(node, ())]

    def passage(self, node: Node) -> Passage:
        """The text that selectors compare: that of all its parts, with a repeated header once."""
        if node not in self._moved:
            return compared_text(node)
        parts = self.parts(node)
        gone = (child for part in parts for child in part.children if child in self._repeats)
        repeated = {piece for child in gone for piece in child.pieces}
        return Passage(
            [piece for part in parts for piece in compared_text(part).pieces if piece not in repeated]
        )

    def pages(self, node: Node) -> list[int]:
        if node not in self.rests and node not in self.copies:
            return node.pages
        return sorted(
            {page for each in (*self.parts(node), *self.copies.get(node, ())) for page in each.pages}
        )

    @cached_property
    def _repeats(self) -> set[Node]:
        return {copy for copies in self.copies.values() for copy in copies}

    @cached_property
    def by_role(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes[1:]:
            index[node.role].append(node)
        return dict(index)

    @cached_property
    def among_siblings(self) -> dict[Node, Position]:
        return _positions([[self.view.root], *map(self.children, self.nodes)])

    @cached_property
    def among_role(self) -> dict[Node, Position]:
        groups = defaultdict(list)
        for node in self.nodes:
            groups[self.parent[node], node.role].append(node)
        return _positions(groups.values())


def _positions(groups: Iterable[list[Node]]) -> dict[Node, Position]:
    return {node: Position(at, len(group) + 1 - at) for group in groups for at, node in enumerate(group, 1)}


def _subtree(node: Node) -> list[Node]:
    return [node, *node.descendants]


def _tagging(node: Node) -> list[tuple[object, ...]]:
    return [(each.role, len(each.children), each.element.attributes.get("Scope")) for each in _subtree(node)]
