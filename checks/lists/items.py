"""`lists[].items`: every item, with its text, its depth and its label."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tagcorpus.checks.shared.sequences import differences, text_difference
from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.text_search import on_page, whereabouts
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.model import Node, Passage
from tagcorpus.engine.model.lists import items_of, label_of, own_text, sublists_of
from tagcorpus.engine.text import quoted

_ITEM = shapes.mapping(
    'An item as its text, or a mapping: {label: "1.", text: "Buy a ticket", depth: 2}.',
    {
        "label": shapes.text("Its bullet or number, which must be in a Lbl before the text."),
        "text": shapes.text("Its text, without its sublists."),
        "depth": shapes.count(
            "1 for the list's own items, 2 for those of their sublists, and so on.", minimum=1
        ),
        "new_list": shapes.boolean("It begins a further sublist of the same item."),
        "after_sublist": shapes.boolean("Its text is read after its sublist."),
    },
    required=["text"],
)
ITEMS_SCHEMA = shapes.array("Every item, those of sublists too.", {**_ITEM, "type": ["string", "object"]}, 1)


@dataclass(frozen=True, slots=True)
class ExpectedItem:
    text: str
    label: str = ""
    depth: int = 1
    new_list: bool = False
    after_sublist: bool = False

    def __str__(self) -> str:
        return quoted(f"{self.label} {self.text}")


class FoundItem:
    def __init__(self, node: Node, depth: int, new_list: bool) -> None:
        self.node, self.depth, self.new_list = node, depth, new_list
        self.whole = own_text(node)
        label = label_of(node)
        pieces = list(self.whole.pieces)
        self.label = label if label is not None and label.quote else None
        self.body = self.whole if label is None else Passage([p for p in pieces if not label.holds(p.node)])
        spoken = next((piece.index for piece in self.body.pieces if piece.spoken.strip()), -1)
        self.label_is_late = self.label is not None and 0 <= spoken < self.label.pieces.start
        self.after_sublist = any(
            0 <= sublist.pieces.start < spoken for sublist in sublists_of(node) if sublist.text
        )


def expected_items(values: Sequence[str | Mapping[str, Any]]) -> tuple[ExpectedItem, ...]:
    return tuple(ExpectedItem(value) if isinstance(value, str) else ExpectedItem(**value) for value in values)


def found_items(top: Node) -> list[FoundItem]:
    found = []
    pending = [(item, 1, False) for item in reversed(items_of(top))]
    while pending:
        node, depth, new_list = pending.pop()
        found.append(FoundItem(node, depth, new_list))
        sublists = [items for sublist in sublists_of(node) if (items := items_of(sublist))]
        pending += [
            (item, depth + 1, items is not sublists[0] and item is items[0])
            for items in sublists
            for item in items
        ][::-1]
    return found


def _wording(item: FoundItem, known: set[str]) -> str:
    """The wording that the spec uses, if any: with the label first, or without it."""
    labels = (*item.label.forms, "") if item.label else ("",)
    texts = [exact_text(f"{label} {body}") for label in labels for body in item.body.forms]
    return next((text for text in texts if text in known), texts[0])


def item_faults(expected: Sequence[ExpectedItem], top: Node) -> Iterator[Violation]:
    found = found_items(top)
    wanted = [exact_text(f"{item.label} {item.text}") for item in expected]
    known = set(wanted)
    got = [_wording(item, known) for item in found]
    if wanted == got:
        yield from _structure_faults(expected, found)
        return
    last_missing = last_extra = -2
    for kind, e, f in differences(wanted, got):
        node = found[f].node if f < len(found) else top
        # Items that go missing, or turn up, right after another did are the same fault.
        is_sequel = (kind, e - 1) == ("missing", last_missing) or (kind, f - 1) == ("extra", last_extra)
        last_missing = e if kind in ("changed", "missing") else last_missing
        last_extra = f if kind in ("changed", "extra") else last_extra
        if is_sequel:
            continue
        if kind == "moved":
            reason = f"list item {expected[e]}{on_page(node.page)} is moved"
        elif kind == "missing":
            reason = _missing(expected[e], top)
        elif kind == "extra":
            reason = f"extra list item {quoted(found[f].whole.text)}{on_page(node.page)}"
        else:
            reason = _changed(expected[e : e + 2], found[f : f + 2], wanted[e : e + 2], got[f : f + 2])
        yield Violation(reason, node, path=("items", min(e, len(expected) - 1)))


def _missing(item: ExpectedItem, top: Node) -> str:
    pages = top.pages and [*top.pages, top.pages[-1] + 1]
    cause, piece = whereabouts(top.view, item.text, pages)
    other = piece.node.nearest("L") if piece else None
    if other is not None and not top.holds(other):
        return f"the list is split: its item {item} is in another L{on_page(other.page)}"
    return f"missing list item {item}; {cause}"


def _changed(
    expected: Sequence[ExpectedItem], found: Sequence[FoundItem], wanted: list[str], got: list[str]
) -> str:
    """Each argument is the item that differs and the one after it, if any."""
    where = on_page(found[0].node.page)
    if len(wanted) > 1 and not Counter(exact_text("".join(wanted))) - Counter(got[0]):
        if expected[1].depth > expected[0].depth:
            return f"list item {expected[0]}{where} has no sublist (L): {expected[1]} is merged into its text"
        return f"list items {expected[0]} and {expected[1]}{where} are merged"
    if exact_text("".join(got)) == wanted[0]:
        return f"list item {expected[0]}{where} is split in two"
    text = f"{expected[0].label} {expected[0].text}".strip()
    return f"a list item{where} {text_difference(text, found[0].whole.text)}"


def _structure_faults(expected: Sequence[ExpectedItem], found: Sequence[FoundItem]) -> Iterator[Violation]:
    last_fault = None
    for index, (wanted, item) in enumerate(zip(expected, found, strict=True)):
        fault = None
        if wanted.depth != item.depth:
            flattened = " (the nesting is flattened)" if item.depth < wanted.depth else ""
            fault = f"is at depth {item.depth}, expected {wanted.depth}{flattened}"
        elif wanted.label and item.label is None:
            fault = f"has no Lbl for its label {quoted(wanted.label)}"
        elif (
            wanted.label and item.label and exact_text(wanted.label) not in map(exact_text, item.label.forms)
        ):
            fault = f"has {quoted(item.label.text)} in its Lbl, expected {quoted(wanted.label)}"
        elif wanted.label and item.label_is_late:
            fault = "is reordered inside: its Lbl comes after its text"
        elif wanted.new_list != item.new_list:
            fault = (
                "begins another L: its list is split"
                if item.new_list
                else "is merged into the list before it"
            )
        elif wanted.after_sublist != item.after_sublist:
            fault = f"is out of order: its sublist is moved {'before' if item.after_sublist else 'after'} its text"
        # The items that follow with the same fault are the same fault.
        if fault and fault[:12] != last_fault:
            yield Violation(
                f"list item {wanted}{on_page(item.node.page)} {fault}", item.node, path=("items", index)
            )
        last_fault = fault and fault[:12]


def draft_items(top: Node) -> list[Any]:
    drafted: list[Any] = []
    for item in found_items(top):
        label = item.label.quote if item.label and not item.label_is_late else None
        marks = {"new_list": item.new_list or None, "after_sublist": item.after_sublist or None}
        rest = present(depth=item.depth if item.depth > 1 else None, **marks)
        drafted.append(
            {**present(label=label), "text": item.body.quote, **rest} if label or rest else item.body.quote
        )
    return drafted
