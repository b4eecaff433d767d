"""A document's lists as a reader meets them, however they are cut at page breaks."""

from collections.abc import Sequence
from functools import cached_property

from tagcorpus.engine.analysis.joined_tables import has_text
from tagcorpus.engine.analysis.labels import follows, leading_label
from tagcorpus.engine.analysis.page_breaks import only_a_break_between
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.lists import items_of, label_of, own_text
from tagcorpus.engine.model.roles import CELLS


class WholeList:
    """L elements that continue one another."""

    def __init__(self, parts: Sequence[Node]) -> None:
        self.parts = parts

    @cached_property
    def item_parts(self) -> list[list[Node]]:
        """Each of its own items, as the LI elements that hold it: several, if a page break cut it too."""
        items: list[list[Node]] = []
        for part in self.parts:
            own = items_of(part)
            if items and own and _is_the_rest(own[0], items[-1][0]):
                items[-1].append(own.pop(0))
            items += [[item] for item in own]
        return items

    @property
    def items(self) -> list[Node]:
        return [parts[0] for parts in self.item_parts]


def whole_lists(view: View) -> list[WholeList]:
    """The document's lists in reading order, sublists among them."""
    return view.derived(_join_lists)


def whole_list_of(part: Node) -> WholeList:
    return part.view.derived(_by_part)[part]


def _by_part(view: View) -> dict[Node, WholeList]:
    return {part: whole for whole in whole_lists(view) for part in whole.parts}


def _join_lists(view: View) -> list[WholeList]:
    groups: list[list[Node]] = []
    latest: dict[Node | None, list[Node]] = {}
    last_items: dict[Node | None, Node] = {}
    carried: dict[Node | None, Node] = {}
    for node in view.with_role("L"):
        around = node.parent and node.parent.nearest("LI", *CELLS)
        around, items = carried.get(around, around), items_of(node)
        if around in last_items and items and _continues(latest[around][-1], last_items[around], node):
            latest[around].append(node)
            if _is_the_rest(items[0], last_items[around]):
                carried[items.pop(0)] = last_items[around]
        else:
            groups.append([node])
            latest[around] = groups[-1]
            last_items.pop(around, None)
        if items:
            last_items[around] = items[-1]
    return list(map(WholeList, groups))


def _continues(before: Node, last: Node, node: Node) -> bool:
    """Whether it begins the next page, and its labels go on where those of the list before it stopped."""
    page, items = node.page, items_of(node)
    if page is None or not before.pages or not (last.page or page) < page <= before.pages[-1] + 1:
        return False
    if not only_a_break_between(before, node, page):
        return False
    if _is_the_rest(items[0], last):
        return len(items) == 1 or _goes_on(last, items[1])
    return _goes_on(last, items[0])


def _goes_on(last: Node, item: Node) -> bool:
    before, after = _label(last), _label(item)
    if before is None or after is None:
        return before is after
    # In "2.9" and "2.10" only the last number counts on.
    (stem, _, end), (next_stem, _, next_end) = (each.rstrip(".").rpartition(".") for each in (before, after))
    return follows(before, after) or (
        stem == next_stem and follows(f"{end.strip('[]')}.", f"{next_end.strip('[]')}.")
    )


def _label(item: Node) -> str | None:
    label = label_of(item)
    return (label.quote if label else None) or leading_label(own_text(item).quote)


def _is_the_rest(item: Node, last: Node) -> bool:
    """Whether a part's first item only goes on with the last one: it lacks the label, or holds just a sublist."""
    return has_text(item) and _label(item) is None and (_label(last) is not None or not own_text(item).quote)
