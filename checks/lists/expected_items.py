"""The value of `lists[].items`: every item, with its text, its depth and its label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tagcorpus.checks.shared.entries import words_of
from tagcorpus.checks.shared.expected import (
    MATCHES,
    Matches,
    Text,
    literal,
    or_pattern,
    shown,
    split_rest,
    text_from,
)
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes

_ITEM = shapes.mapping(
    'An item as its text, or a mapping: {label: "1.", text: "Buy a ticket", depth: 2}.',
    {
        "label": shapes.text("Its bullet or number, which must be in a Lbl before the text."),
        "text": or_pattern(shapes.text("Its text, without its sublists.")),
        "matches": {**MATCHES, "description": "A pattern for its text, with its label or without."},
        "depth": shapes.count(
            "1 for the list's own items, 2 for those of their sublists, and so on.", minimum=1
        ),
        "new_list": shapes.boolean("It begins a further sublist of the same item."),
        "after_sublist": shapes.boolean("Its text is read after its sublist."),
    },
)
ITEMS_SCHEMA = {
    **shapes.array(
        "Every item, those of sublists too, with `...` for any further ones; or the number of its own items.",
        {**_ITEM, "type": ["string", "object"]},
        1,
    ),
    "type": ["array", "integer"],
    "minimum": 1,
}


class ExpectedItem(NamedTuple):
    line: int
    """Its place in the spec's list."""
    text: Text
    label: str = ""
    depth: int = 1
    new_list: bool = False
    after_sublist: bool = False

    @classmethod
    def from_value(cls, line: int, value: str | Mapping[str, Any]) -> "ExpectedItem":
        if isinstance(value, str):
            return cls(line, value)
        if ("text" in value) == ("matches" in value):
            raise CannotEvaluate("an item has exactly one of text and matches")
        rest = {key: each for key, each in value.items() if key not in ("text", "matches")}
        return cls(line, text_from(value.get("text", value)), **rest)

    @property
    def whole(self) -> Text:
        return self.text if isinstance(self.text, Matches) else f"{self.label} {self.text}".strip()

    def __str__(self) -> str:
        return shown(self.whole)


@dataclass(frozen=True)
class ExpectedItems:
    items: tuple[ExpectedItem, ...]
    gaps: frozenset[int]

    @classmethod
    def from_value(cls, values: Sequence[str | Mapping[str, Any]]) -> "ExpectedItems":
        listed, gaps = split_rest(values)
        return cls(tuple(ExpectedItem.from_value(*each) for each in listed), gaps)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(literal(item.whole) for item in self.items)

    @property
    def has_patterns(self) -> bool:
        return any(isinstance(item.text, Matches) for item in self.items)
