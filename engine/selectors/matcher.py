"""Matching selectors. What does not depend on the match of an `each` is worked out once for all of them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.model import Node
from tagcorpus.engine.selectors import pseudo
from tagcorpus.engine.selectors.attributes import ATTRIBUTES
from tagcorpus.engine.selectors.combinators import Nodes, Pool, before, merged, without
from tagcorpus.engine.selectors.comparing import Attributes
from tagcorpus.engine.selectors.reasoning import names_root
from tagcorpus.engine.selectors.tree import Tree
from tagcorpus.engine.selectors.value_index import ValueIndex
from tagcorpus.grammar.syntax import (
    DESCENDANT,
    Attribute,
    Chain,
    Compound,
    Formula,
    Name,
    Number,
    Pseudo,
    Selector,
    String,
    Syntax,
    This,
    references,
)

MAX_VISITS = 50_000_000
"""How many elements one assertion may look at inside `each`. Only one that relates each to most others nears it."""
_MOST_WORDINGS = 64


class _Split(NamedTuple):
    fixed: Compound
    """What holds or not whichever element `each` is at."""
    varying: tuple[Attribute | Pseudo, ...]


@lru_cache(4096)
def varies(part: Syntax) -> bool:
    """Whether it says `:scope` or `${this.…}`."""
    return any(references(part))


@lru_cache(4096)
def _values_taken(selector: Selector) -> tuple[This, ...] | None:
    """All that it takes from the match of an `each`; None if it needs the element itself."""
    found = list(references(selector))
    values = tuple(each for each in found if isinstance(each, This))
    return values if len(values) == len(found) else None


@lru_cache(4096)
def _split(compound: Compound) -> _Split:
    fixed = tuple(each for each in compound.filters if not varies(each))
    return _Split(Compound("", compound.role, fixed), tuple(filter(varies, compound.filters)))


@lru_cache(4096)
def _fixed_start(chain: Chain) -> tuple[Chain, int]:
    """The chain up to the first compound that varies, less what varies in that; and that compound's place."""
    place = next(index for index, each in enumerate(chain.compounds) if varies(each))
    last, fixed = chain.compounds[place], _split(chain.compounds[place]).fixed
    return Chain((*chain.compounds[:place], Compound(last.combinator, fixed.role, fixed.filters))), place


class Matcher:
    """For selectors that vetting has passed. `this` is the element that the innermost `each` is at."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.tree = context.view.derived(Tree)
        self.attributes = Attributes(context)
        self.visits = 0
        self._everything = self.tree.nodes[1:]
        self._pools: dict[Compound | Chain, Pool] = {}
        self._indexes: dict[tuple[Chain, str], ValueIndex] = {}
        self._selected: dict[object, Nodes] = {}

    def select(self, selector: Selector, this: Node | None = None) -> Nodes:
        values = _values_taken(selector)
        if values is None:
            return self._select(selector, this, None)
        key = (selector, *(tuple(self.values_of(each, this)) for each in values))
        if key not in self._selected:
            self.attributes.require(each.name.text for each in selector.attributes())
            self._selected[key] = self._select(selector, this, None)
        return self._selected[key]

    def matching(self, nodes: Nodes, selector: Selector, this: Node | None = None) -> Nodes:
        """Those of the nodes that match."""
        return self._select(selector, this, nodes)

    def values_of(self, value: This, this: Node | None) -> Iterator[String | Number]:
        """What it stands for: nothing if the element lacks the attribute, and several for, say, its pages."""
        assert this is not None
        choices = (
            self.attributes.of(this, each.text) if isinstance(each, Name) else [each] for each in value.pieces
        )
        if len(value.pieces) > 1:
            yield from (String("".join(map(str, each))) for each in islice(product(*choices), _MOST_WORDINGS))
        else:
            yield from (
                String(each) if isinstance(each, str) else Number(str(each)) for each in next(choices)
            )

    def _select(self, selector: Selector, this: Node | None, among: Nodes | None) -> Nodes:
        found = [self._chain(chain, this, among) for chain in selector.chains]
        if this is not None and len(found) > 1:
            self.visit(sum(map(len, found)))
        return merged(self.tree, found)

    def visit(self, count: int) -> None:
        self.visits += count
        if self.visits > MAX_VISITS:
            raise CannotEvaluate(
                f"`each` would look at more than {MAX_VISITS:,} elements; narrow its selectors"
            )

    def _chain(self, chain: Chain, this: Node | None, among: Nodes | None) -> Nodes:
        if not varies(chain):
            if among is None:
                return self._fixed(chain).nodes
            if len(chain.compounds) == 1 and this is None:
                return self._filter(
                    self._with_role(chain.compounds[0], among), chain.compounds[0].filters, None
                )
            self.visit(len(among) * (this is not None))
            return list(filter(self._fixed(chain).members.__contains__, among))
        start, place = _fixed_start(chain)
        varying = _split(chain.compounds[place]).varying
        if among is not None and place == len(chain.compounds) - 1:
            return self._filter(self._chain(start, this, among), varying, this)
        found = self._filter(self._candidates(start, varying, this), varying, this)
        for compound in chain.compounds[place + 1 :]:
            found = self._step(found, compound, this)
        if among is None:
            return found
        self.visit(len(found) + len(among))
        return list(filter(set(found).__contains__, among))

    def _fixed(self, chain: Chain) -> Pool:
        if chain not in self._pools:
            first, *others = chain.compounds
            found = self._pool(first).nodes
            for compound in others:
                found = self._step(found, compound, None)
            self._pools[chain] = Pool(self.tree, found)
        return self._pools[chain]

    def _pool(self, compound: Compound) -> Pool:
        fixed = _split(compound).fixed
        if fixed not in self._pools:
            self._pools[fixed] = Pool(self.tree, self._filter(self._with_role(fixed), fixed.filters, None))
        return self._pools[fixed]

    def _step(self, found: Nodes, compound: Compound, this: Node | None) -> Nodes:
        if not found:
            return found
        combinator = compound.combinator or DESCENDANT
        if this is None:
            # Outside `each` a step is taken once, so only what it reaches is worth testing.
            reached = Pool(self.tree, self._with_role(compound)).after(found, combinator)
            return self._filter(reached, compound.filters, None)
        reached = self._pool(compound).after(found, combinator)
        self.visit(len(found) + len(reached) * (len(found) > 1))
        return self._filter(reached, _split(compound).varying, this)

    def _candidates(self, start: Chain, tests: tuple[Attribute | Pseudo, ...], this: Node | None) -> Nodes:
        """The matches of a fixed chain that could pass these tests, without looking at them all."""
        pool = self._fixed(start)
        if this is not None and any(
            each.name.text == pseudo.SCOPE and isinstance(each, Pseudo) for each in tests
        ):
            if this.parent is None and len(start.compounds) == 1:  # No pool has the root unless it names it.
                return self._filter(
                    self._with_role(start.compounds[0], [this]), start.compounds[0].filters, None
                )
            return [this] if this in pool.members else []
        for test in tests:
            if (
                isinstance(test, Attribute)
                and isinstance(test.value, This)
                and test.operator in ValueIndex.OPERATORS
            ):
                name = test.name.text
                if (start, name) not in self._indexes:
                    self._indexes[start, name] = ValueIndex(pool.nodes, name, self.attributes)
                index = self._indexes[start, name]
                near = {
                    node
                    for each in self.values_of(test.value, this)
                    for node in index.near(test.operator, each)
                }
                return sorted(near, key=self.tree.order.__getitem__)
        return pool.nodes

    def _with_role(self, compound: Compound, among: Nodes | None = None) -> Nodes:
        if compound.role is not None:
            role = compound.role.text
            return self.tree.by_role.get(role, []) if among is None else [n for n in among if n.role == role]
        if among is not None:
            return among
        for each in compound.filters:
            if isinstance(each, Pseudo) and (in_group := pseudo.ROLE_GROUPS.get(each.name.text)):
                return merged(
                    self.tree, [nodes for role, nodes in self.tree.by_role.items() if in_group(role)]
                )
        return self.tree.nodes if names_root(compound) else self._everything

    def _filter(self, nodes: Nodes, tests: tuple[Attribute | Pseudo, ...], this: Node | None) -> Nodes:
        for test in sorted(tests, key=_reads_text):
            if not nodes:
                break
            if this is not None:
                self.visit(len(nodes))
            if isinstance(test, Pseudo):
                nodes = self._pseudo(test.name.text, test.argument, nodes, this)
            elif isinstance(test.value, This):
                nodes = list(
                    filter(self.attributes.test_with(test, list(self.values_of(test.value, this))), nodes)
                )
            else:
                nodes = list(filter(self.attributes.test(test), nodes))
        return nodes

    def _pseudo(
        self, name: str, argument: Selector | Formula | None, nodes: Nodes, this: Node | None
    ) -> Nodes:
        tree = self.tree
        if name == pseudo.SCOPE:
            return [node for node in nodes if node is this]
        if argument is None:
            holds = pseudo.PLAIN[name]
            return [node for node in nodes if holds(tree, node)]
        if isinstance(argument, Formula):
            place = pseudo.WITH_FORMULA[name]
            return [node for node in nodes if pseudo.fits(argument, place(tree, node))]
        if name == "has":
            return merged(tree, [self._anchors(chain, nodes, this) for chain in argument.chains])
        matching = self._select(argument, this, nodes)
        return matching if name == "is" else without(nodes, matching)

    def _anchors(self, chain: Chain, nodes: Nodes, this: Node | None) -> Nodes:
        """The nodes from which a relative chain leads to a match: forward to its end, then back."""
        stages = [nodes]
        for compound in chain.compounds:
            stages.append(self._step(stages[-1], compound, this))
        found = stages.pop()
        for compound in reversed(chain.compounds):
            self.visit(len(found) * (this is not None))
            found = before(self.tree, stages.pop(), compound.combinator or DESCENDANT, found)
        return found


def _reads_text(test: Attribute | Pseudo) -> bool:
    """Text is dear to build, so other tests go first."""
    return isinstance(test, Attribute) and ATTRIBUTES[test.name.text].kind == "prose"
