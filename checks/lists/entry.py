"""An entry of `lists`."""

from collections.abc import Mapping
from typing import Any

from tagcorpus.checks.lists.expected_items import ITEMS_SCHEMA, ExpectedItems
from tagcorpus.checks.shared.expected import Text, literal, or_pattern, text_from
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.records import record
from tagcorpus.engine.text import squash

ENTRY_SCHEMA = shapes.assertion(
    "One list.",
    {
        "pages": shapes.array("The pages that it is on.", shapes.page(), minimum=1),
        "after_heading": or_pattern(shapes.or_null(shapes.anchor("The heading of its section."))),
        "role": shapes.choice("What must be there.", "L"),
        "optional": shapes.boolean("It may be absent, with its text."),
        "min_items": shapes.count("The fewest items of its own."),
        "max_items": shapes.count("The most items of its own.", minimum=1),
        "min_full_items": shapes.count("The fewest items of its own that are not empty."),
        "first_item": or_pattern(shapes.anchor("Its first item. One that ends in … is only the beginning.")),
        "last_item": or_pattern(shapes.anchor("Its last item. One that ends in … is only the beginning.")),
        "each_item_matches": shapes.pattern(
            "A pattern for each item as it is read, label first.", squashed=False
        ),
        "allow_empty_items": shapes.count("How many empty items it may have beyond those of `items`."),
        "items": ITEMS_SCHEMA,
    },
)


@record
class ListEntry:
    pages: tuple[int, ...] = ()
    after_heading: Text | None = None
    optional: bool = False
    min_items: int = 0
    max_items: int | None = None
    min_full_items: int = 0
    first_item: Text | None = None
    last_item: Text | None = None
    each_item_matches: str | None = None
    allow_empty_items: int = 0
    items: ExpectedItems | None = None
    item_count: int | None = None
    """`items`, where that is a number."""
    wants_none: bool = False
    """It stands for `lists: []`."""

    @classmethod
    def from_value(cls, value: Mapping[str, Any]) -> "ListEntry":
        known: dict[str, Any] = {key: item for key, item in value.items() if key in cls.__annotations__}
        known["pages"] = tuple(sorted(set(value.get("pages", ()))))
        for key in ("after_heading", "first_item", "last_item"):
            known[key] = None if value.get(key) is None else text_from(value[key])
        if isinstance(items := known.pop("items", None), list):
            known["items"] = ExpectedItems.from_value(items)
        elif items is not None:
            known["item_count"] = items
        return cls(**known)

    @property
    def fewest_items(self) -> int:
        return max(self.min_items, self.item_count or 0)

    @property
    def most_items(self) -> int | None:
        return min(filter(None, (self.item_count, self.max_items)), default=None)

    @property
    def ends(self) -> list[Text]:
        return [text for text in (self.first_item, self.last_item) if text is not None]

    @property
    def has_text(self) -> bool:
        return bool(self.ends or (self.items and self.items.words))

    @property
    def sample(self) -> str | None:
        """Some text of the list, to say where it went."""
        texts = [*self.ends, *(item.text for item in (self.items.items if self.items else ()))]
        return next((text for text in map(literal, texts) if squash(text)), None)
