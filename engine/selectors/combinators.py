"""Stepping along a combinator, from a whole set of nodes at a time, in time that is linear in the document."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import overload

from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors.tree import Tree

Nodes = Sequence[Node]
"""Always in tree order, each once."""


class _Slice(Sequence[Node]):
    """Part of a list, not copied: `each` may take one for every match only to count it."""

    def __init__(self, nodes: Nodes, places: range) -> None:
        self._nodes, self._places = nodes, places

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Node]:
        return map(self._nodes.__getitem__, self._places)

    @overload
    def __getitem__(self, index: int) -> Node: ...
    @overload
    def __getitem__(self, index: slice) -> Nodes: ...
    def __getitem__(self, index: int | slice) -> Node | Nodes:
        places = self._places[index]
        return self._nodes[places] if isinstance(places, int) else _Slice(self._nodes, places)


class Pool:
    """Nodes to choose from. Once its indexes are built, a step costs only what it starts from and finds."""

    def __init__(self, tree: Tree, nodes: Nodes) -> None:
        self.tree, self.nodes = tree, nodes
        self._order = tree.order.__getitem__

    @cached_property
    def members(self) -> set[Node]:
        return set(self.nodes)

    @cached_property
    def _by_parent(self) -> dict[Node | None, list[Node]]:
        groups, parent = defaultdict(list), self.tree.parent
        for node in self.nodes:
            groups[parent[node]].append(node)
        return dict(groups)

    def after(self, found: Nodes, combinator: str) -> Nodes:
        """Its nodes that the combinator leads to from one of those found."""
        tree, order = self.tree, self._order
        if combinator == ">":
            return merged(tree, [self._by_parent[node] for node in found if node in self._by_parent])
        if combinator == "+":
            following = (each for node in found if (each := _next_sibling(tree, node)) in self.members)
            return sorted(filter(None, following), key=order)
        if combinator == "~":
            first = {tree.parent[node]: order(node) for node in reversed(found)}
            groups = ((self._by_parent.get(parent, []), start) for parent, start in first.items())
            later = [
                _Slice(each, range(bisect_right(each, start, key=order), len(each))) for each, start in groups
            ]
            return merged(tree, later)
        inside, covered = [], 0
        for node in found:
            if order(node) >= covered:
                covered = tree.end[node]
                places = (bisect_left(self.nodes, each, key=order) for each in (order(node) + 1, covered))
                inside.append(_Slice(self.nodes, range(*places)))
        return inside[0] if len(inside) == 1 else [node for part in inside for node in part]


def before(tree: Tree, nodes: Nodes, combinator: str, found: Nodes) -> Nodes:
    """Those of the nodes from which the combinator leads to one of those found."""
    order, parent = tree.order, tree.parent
    if combinator == ">":
        parents = {parent[node] for node in found}
        return [node for node in nodes if node in parents]
    if combinator == "+":
        members = set(found)
        return [node for node in nodes if _next_sibling(tree, node) in members]
    if combinator == "~":
        last = {parent[node]: order[node] for node in found}
        return [node for node in nodes if order[node] < last.get(parent[node], 0)]
    orders = [order[node] for node in found]
    return [node for node in nodes if bisect_right(orders, order[node]) < bisect_left(orders, tree.end[node])]


def _next_sibling(tree: Tree, node: Node) -> Node | None:
    following = tree.nodes[tree.end[node] : tree.end[node] + 1]
    return following[0] if following and tree.parent[following[0]] is tree.parent[node] else None


def merged(tree: Tree, lists: Sequence[Nodes]) -> Nodes:
    if len(lists) == 1:
        return lists[0]
    return sorted({node for nodes in lists for node in nodes}, key=tree.order.__getitem__)


def without(nodes: Nodes, others: Nodes) -> list[Node]:
    excluded = set(others)
    return [node for node in nodes if node not in excluded]
