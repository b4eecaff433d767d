"""Matching a selector, a whole set of nodes at a time, so that each step is linear in the document."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from operator import attrgetter

from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors import pseudo
from tagcorpus.engine.selectors.attributes import ATTRIBUTES, attribute_test
from tagcorpus.grammar.syntax import DESCENDANT, Attribute, Chain, Compound, Formula, Pseudo, Selector

Nodes = list[Node]
"""Always in tree order, each once. They may be the view's own lists, and are never changed."""

_ORDER = attrgetter("order")


class Matcher:
    """For selectors that vetting has passed."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.view = context.view
        self._everything = self.view.nodes[1:]

    def select(self, selector: Selector, among: Nodes | None = None) -> Nodes:
        if any(attribute.name.text == "page" for attribute in selector.attributes()):
            self.context.require_pages()
        return _merged([self._chain(chain, among) for chain in selector.chains])

    def _chain(self, chain: Chain, among: Nodes | None) -> Nodes:
        found: Nodes = []
        for index, compound in enumerate(chain.compounds):
            pool = self._with_role(compound, among if index == len(chain.compounds) - 1 else None)
            found = self._filter(compound, _FORWARD[compound.combinator](found, pool) if index else pool)
            if not found:
                break
        return found

    def _with_role(self, compound: Compound, among: Nodes | None) -> Nodes:
        if compound.role is not None:
            role = compound.role.text
            return (
                self.view.with_role(role) if among is None else [node for node in among if node.role == role]
            )
        if among is not None:
            return among
        for each in compound.filters:
            if isinstance(each, Pseudo) and (in_group := pseudo.ROLE_GROUPS.get(each.name.text)):
                return _merged([nodes for role, nodes in self.view.by_role.items() if in_group(role)])
        return self._everything

    def _filter(self, compound: Compound, nodes: Nodes) -> Nodes:
        for each in sorted(compound.filters, key=_reads_text):
            if not nodes:
                break
            if isinstance(each, Attribute):
                nodes = list(filter(attribute_test(each, self.context), nodes))
            else:
                nodes = self._pseudo(each.name.text, each.argument, nodes)
        return nodes

    def _pseudo(self, name: str, argument: Selector | Formula | None, nodes: Nodes) -> Nodes:
        if argument is None:
            return list(filter(pseudo.PLAIN[name], nodes))
        if isinstance(argument, Formula):
            place = pseudo.WITH_FORMULA[name]
            return [node for node in nodes if pseudo.fits(argument, place(node))]
        if name == "has":
            return _merged([self._anchors(chain, nodes) for chain in argument.chains])
        matching = _merged([self._chain(chain, nodes) for chain in argument.chains])
        return matching if name == "is" else without(nodes, matching)

    def _anchors(self, chain: Chain, nodes: Nodes) -> Nodes:
        """The nodes from which a relative chain leads to a match: forward to its end, then back."""
        stages = [nodes]
        for compound in chain.compounds:
            step = _FORWARD[compound.combinator or DESCENDANT]
            stages.append(self._filter(compound, step(stages[-1], self._with_role(compound, None))))
        found = stages.pop()
        for compound in reversed(chain.compounds):
            found = _BACKWARD[compound.combinator or DESCENDANT](found, stages.pop())
        return found


def without(nodes: Nodes, others: Iterable[Node]) -> Nodes:
    excluded = set(others)
    return [node for node in nodes if node not in excluded]


def _reads_text(test: Attribute | Pseudo) -> bool:
    """Text is dear to build, so other tests go first."""
    return isinstance(test, Attribute) and ATTRIBUTES[test.name.text].kind == "prose"


def _merged(lists: list[Nodes]) -> Nodes:
    return lists[0] if len(lists) == 1 else sorted({node for nodes in lists for node in nodes}, key=_ORDER)


def _descendants(found: Nodes, pool: Nodes) -> Nodes:
    inside: Nodes = []
    covered = 0
    for node in found:
        if node.order >= covered:
            covered = node.end
            inside += pool[
                bisect_left(pool, node.order + 1, key=_ORDER) : bisect_left(pool, covered, key=_ORDER)
            ]
    return inside


def _children(found: Nodes, pool: Nodes) -> Nodes:
    parents = set(found)
    return [node for node in pool if node.parent in parents]


def _next_siblings(found: Nodes, pool: Nodes) -> Nodes:
    starts = {(node.parent, node.end) for node in found}
    return [node for node in pool if (node.parent, node.order) in starts]


def _later_siblings(found: Nodes, pool: Nodes) -> Nodes:
    first = {node.parent: node.order for node in reversed(found)}
    return [node for node in pool if node.order > first.get(node.parent, node.order)]


def _ancestors(found: Nodes, pool: Nodes) -> Nodes:
    orders = [node.order for node in found]
    return [node for node in pool if bisect_left(orders, node.order + 1) < bisect_left(orders, node.end)]


def _parents(found: Nodes, pool: Nodes) -> Nodes:
    parents = {node.parent for node in found}
    return [node for node in pool if node in parents]


def _previous_siblings(found: Nodes, pool: Nodes) -> Nodes:
    starts = {(node.parent, node.order) for node in found}
    return [node for node in pool if (node.parent, node.end) in starts]


def _earlier_siblings(found: Nodes, pool: Nodes) -> Nodes:
    last = {node.parent: node.order for node in found}
    return [node for node in pool if node.order < last.get(node.parent, 0)]


_Step = Callable[[Nodes, Nodes], Nodes]
"""From the nodes found so far to those of a pool that stand so to one of them."""

_FORWARD: dict[str, _Step] = {
    DESCENDANT: _descendants,
    ">": _children,
    "+": _next_siblings,
    "~": _later_siblings,
}
_BACKWARD: dict[str, _Step] = {
    DESCENDANT: _ancestors,
    ">": _parents,
    "+": _previous_siblings,
    "~": _earlier_siblings,
}
