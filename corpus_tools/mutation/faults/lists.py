"""Faults of lists."""

from dataclasses import replace

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described, spoken_text
from tagcorpus.engine.edit.cutting import cut, run_together, unwrapped
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.lists import items_of, label_of, own_text, sublists_of


def _spoken_items(list_node: Node) -> list[Node]:
    return [item for item in items_of(list_node) if sites.is_editable(item) and spoken_text(own_text(item))]


def _lists(view: View) -> list[Node]:
    """Of two items or more: a single item is as well tagged as a paragraph."""
    return [node for node in sites.editable(view, "L") if len(_spoken_items(node)) > 1]


def _items(view: View) -> list[Node]:
    return [item for node in sites.editable(view, "L") for item in _spoken_items(node)]


def _item_pairs(view: View) -> list[tuple[Node, Node]]:
    return [pair for node in view.derived(_lists) for pair in sites.neighbours(_spoken_items(node))]


def _leaf_item_pairs(view: View) -> list[tuple[Node, Node]]:
    return [pair for pair in view.derived(_item_pairs) if not any(map(sublists_of, pair))]


def _sublists(view: View) -> list[tuple[Node, Node]]:
    return [(item, inner) for item in _items(view) for inner in sublists_of(item) if _spoken_items(inner)]


def _labels(view: View) -> list[Node]:
    labels = (label_of(item) for item in _items(view))
    return [label for label in labels if label and sites.is_editable(label) and spoken_text(label)]


@fault(_lists, codes=["list_missing"], diff="retagged")
def list_made_paragraphs(edit: RandomEdit, list_node: Node) -> Damage:
    """A list is made a paragraph for each item."""
    for item in items_of(list_node):
        edit.put(item.element, edit.new("P", run_together(edit, item.element)))
    edit.retag(list_node.element, "Div", attributes={})
    return Damage(f"{described(list_node)} made paragraphs", (list_node,))


@fault(_item_pairs, codes=["list_items_merged"], diff="merged")
def items_merged(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """Two items of a list are made one."""
    first, second = pair
    if sublists_of(first):
        return None
    label = label_of(first)
    kept = [label.element] if label is not None and label.element in first.element.kids else []
    rest = replace(first.element, kids=tuple(kid for kid in first.element.kids if kid not in kept))
    body = edit.new("LBody", run_together(edit, rest, second.element))
    edit.put(first.element, edit.new("LI", [*kept, body]))
    edit.remove(second.element)
    return Damage(f"{described(first)} merged with {described(second)}", pair)


@fault(_leaf_item_pairs, codes=["order_changed"], diff="moved", strict_only=True)
def items_swapped(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """Two items of a list change places."""
    if not sites.differ(*pair):
        return None
    edit.swap(pair[0].element, pair[1].element)
    return Damage(f"{described(pair[0])} swapped with {described(pair[1])}", pair)


@fault(_leaf_item_pairs, codes=["list_split"], diff="split", strict_only=True)
def list_cut(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """A list is cut in two between items on one page."""
    first, second = pair
    list_node = second.parent or second
    if first.pages[-1:] != second.pages[:1] or list_node.element.actual_text is not None:
        return None
    edit.put(list_node.element, *cut(edit, list_node.element, {second.element}))
    return Damage(f"list cut in two before {described(second)}", (second, list_node))


@fault(_sublists, codes=["list_nesting_wrong"], diff="nesting changed", strict_only=True)
def nesting_flattened(edit: RandomEdit, site: tuple[Node, Node]) -> Damage:
    """The items of a sublist join the list around it."""
    item, sublist = site
    if any(element is sublist.element for element in item.element.elements()):
        edit.remove(sublist.element)
        edit.add_after(item.element, *unwrapped(edit, sublist.element))
    else:
        edit.put(sublist.element, *unwrapped(edit, sublist.element))
    return Damage(f"the sublist of {described(item)} flattened", (sublist, item))


@fault(_labels, codes=["list_label_wrong"], diff="label changed", strict_only=True)
def label_lost(edit: RandomEdit, label: Node) -> Damage:
    """An item's bullet or number is in no Lbl."""
    edit.retag(label.element, "Span")
    item = label.parent or label
    return Damage(f"the Lbl of {described(item)} made plain text", (item,))
