"""An entry of `lists`, and what is wrong with a list for it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tagcorpus.checks.lists.items import ITEMS_SCHEMA, ExpectedItem, expected_items, item_faults
from tagcorpus.engine.analysis.text_search import anchor_of, on_page, quoted_apart
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.lists import items_of, label_of, own_text
from tagcorpus.engine.text import FUZZY_FROM, counted, quoted, same, squash

ENTRY_SCHEMA = shapes.assertion(
    "One list.",
    {
        "pages": shapes.array("The pages that it is on.", shapes.page(), minimum=1),
        "after_heading": shapes.or_null(shapes.anchor("The heading of its section.")),
        "role": shapes.choice("What must be there.", "L"),
        "min_items": shapes.count("The fewest items of its own."),
        "min_full_items": shapes.count("The fewest items of its own that are not empty."),
        "first_item": shapes.anchor("Its first item. One that ends in … is only the beginning."),
        "last_item": shapes.anchor("Its last item. One that ends in … is only the beginning."),
        "each_item_matches": shapes.pattern(
            "A pattern for each item as it is read, label first.", squashed=False
        ),
        "items": ITEMS_SCHEMA,
    },
)


@dataclass(frozen=True, slots=True, eq=False)
class ListEntry:
    pages: tuple[int, ...] = ()
    after_heading: str | None = None
    min_items: int = 0
    min_full_items: int = 0
    first_item: str | None = None
    last_item: str | None = None
    each_item_matches: str | None = None
    items: tuple[ExpectedItem, ...] | None = None

    @classmethod
    def from_value(cls, value: Mapping[str, Any]) -> "ListEntry":
        known: dict[str, Any] = {key: item for key, item in value.items() if key in cls.__slots__}
        known["pages"] = tuple(value.get("pages", ()))
        if "items" in value:
            known["items"] = expected_items(value["items"])
        return cls(**known)

    @property
    def samples(self) -> list[str]:
        """Texts of the list, by which to know it."""
        own = [item.text for item in self.items or () if item.depth == 1]
        texts = [self.first_item, self.last_item, *own[:20]]
        return [text for text in texts if text and squash(text)]


def item_reads(item: Node, text: str) -> bool:
    """With its label or without. A long text, or one that ends in an ellipsis, may be just the beginning."""
    needle, label = squash(text), label_of(item)
    forms = own_text(item).squashed_forms
    forms += [form.removeprefix(squash(label.quote)) for form in forms] if label else []
    if text.endswith(("…", "...")) or len(needle) >= 2 * FUZZY_FROM:
        forms += [form[: len(needle)] for form in forms]
    return any(same(needle, form) for form in forms)


def full_items(items: list[Node]) -> list[Node]:
    """Those that say or show anything. An empty one is a producer's habit."""
    return [item for item in items if any(piece.hidden or piece.spoken.strip() for piece in item.pieces)]


def list_faults(entry: ListEntry, node: Node, context: Context) -> Iterator[Violation]:
    items = items_of(node)
    if entry.items is not None:
        yield from item_faults(entry.items, node)
    if len(items) < entry.min_items:
        reason = f"has {counted(len(items), 'item')}, expected at least {entry.min_items}: items are merged or missing"
        yield Violation(f"the list{on_page(node.page)} {reason}", node, path=("min_items",))
    full = full_items(items)
    if len(full) < entry.min_full_items:
        reason = f"has {counted(len(full), 'item')} with content, expected at least {entry.min_full_items}"
        reason += ": items are merged or missing"
        yield Violation(f"the list{on_page(node.page)} {reason}", node, path=("min_full_items",))
    for key, text, ends in (
        ("first_item", entry.first_item, full[:1]),
        ("last_item", entry.last_item, full[-1:]),
    ):
        if text is not None and anchor_of(text, key) and not any(item_reads(item, text) for item in ends):
            at = ends[0] if ends else node
            found, wanted = quoted_apart(own_text(at).text, text) if ends else ("absent", quoted(text))
            reason = (
                f"the {key.replace('_', ' ')} of the list{on_page(at.page)} is {found}, expected {wanted}"
            )
            yield Violation(reason, at, path=(key,))
    if entry.each_item_matches is not None:
        pattern, path = context.pattern(entry.each_item_matches), ("each_item_matches",)
        if not items:
            yield Violation(f"the list{on_page(node.page)} has no items to match", node, path=path)
        for item in items:
            if not any(map(pattern.search, own_text(item).forms)):
                name = f"list item {quoted(own_text(item).text)}{on_page(item.page)}"
                reason = f"{name} does not match /{pattern.source}/"
                yield Violation(reason, item, path=path)
