"""The declared content of the synthetic corpus, from which every file and every answer is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

SPLITS = ("development", "frozen")

_FOLDER = Path(__file__).parent
_MARKUP = re.compile(
    r"(?P<mark>\*\*?)"
    r"|\[(?P<link>[^]]+)\]\((?P<target>[^)]+)\)"
    r"|\{(?P<record>\w+)\.(?P<field>\w+)(?:=(?P<value>[^|]+))?\|(?P<literal>[^}]+)\}"
    r"|(?P<text>[^*[{]+)"
)


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    target: str | None = None


class Fact(NamedTuple):
    record: str
    """Its record's type, and a number that tells the records of a case apart."""
    field: str
    value: str
    literal: str
    offset: int
    """Where the literal starts in its text."""


@dataclass(frozen=True, slots=True, eq=False)
class Text:
    spans: tuple[Span, ...]
    facts: tuple[Fact, ...] = ()

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans)


class Paragraph(NamedTuple):
    role: str
    text: Text
    lang: str | None = None
    unresolved: bool = False
    field: str | None = None
    """The name of a form field that stands after the text."""


class Item(NamedTuple):
    label: str
    text: Text
    sublist: "ItemList | None"


class ItemList(NamedTuple):
    ordered: bool
    items: tuple[Item, ...]


class Table(NamedTuple):
    rows: tuple[tuple[Text, ...], ...]
    """The first holds the header cells."""


class Picture(NamedTuple):
    alt: str


class Formula(NamedTuple):
    text: Text


Block = Paragraph | ItemList | Table | Picture | Formula


class Unit(NamedTuple):
    """What a reader takes in as one block."""

    role: str
    text: Text
    label: str = ""

    @property
    def spoken(self) -> str:
        return f"{self.label} {self.text.plain}".strip()


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    split: str
    type: str
    lang: str
    title: str
    layout: str
    """portrait, columns, slides or scan."""
    features: tuple[str, ...]
    blocks: tuple[Block, ...]

    def units(self) -> Iterator[Unit]:
        for block in self.blocks:
            if isinstance(block, Paragraph):
                yield Unit(block.role, block.text)
            elif isinstance(block, ItemList):
                yield from (Unit("LI", item.text, item.label) for _, item in items_of(block))
            elif isinstance(block, Table):
                for index, row in enumerate(block.rows):
                    yield from (Unit("TD" if index else "TH", cell) for cell in row)
            elif isinstance(block, Formula):
                yield Unit("Formula", block.text)
            else:
                yield Unit("Figure", Text((Span(block.alt),)))


def items_of(outer: ItemList, depth: int = 0) -> Iterator[tuple[int, Item]]:
    """Each item with its depth, in reading order."""
    for item in outer.items:
        yield depth, item
        if item.sublist:
            yield from items_of(item.sublist, depth + 1)


def load_cases() -> list[Case]:
    return [_case(split, entry) for split in SPLITS for entry in _load(split)]


def load_record_types() -> dict[str, Any]:
    return dict(_load("record_types"))


def _load(name: str) -> Any:
    return YAML(typ="base").load((_FOLDER / f"{name}.yaml").read_text("utf-8"))


def _case(split: str, entry: dict[str, Any]) -> Case:
    layout, features = entry.get("layout", "portrait"), tuple(entry["features"])
    blocks = tuple(map(_block, entry["blocks"]))
    return Case(entry["id"], split, entry["type"], entry["lang"], entry["title"], layout, features, blocks)


def _block(entry: dict[str, Any]) -> Block:
    kind, body = next(iter(entry.items()))
    if kind in ("bullets", "numbers"):
        return _list(kind, body)
    if kind == "table":
        return Table(tuple(tuple(_text(cell.strip()) for cell in row.split(" ¦ ")) for row in body))
    if kind == "picture":
        return Picture(body)
    if kind == "formula":
        return Formula(Text((Span(body),)))
    role = "P" if kind == "unresolved" else kind
    return Paragraph(role, _text(body), entry.get("lang"), kind == "unresolved", entry.get("field"))


def _list(kind: str, entries: list[Any]) -> ItemList:
    items: list[Item] = []
    for entry in entries:
        if isinstance(entry, str):
            items.append(Item(f"{len(items) + 1}." if kind == "numbers" else "•", _text(entry), None))
        else:
            items[-1] = items[-1]._replace(sublist=_list(*next(iter(entry.items()))))
    return ItemList(kind == "numbers", tuple(items))


def _text(source: str) -> Text:
    """`**bold**`, `*italic*`, `[text](target)`, and a fact as `{job1.start=2019-03|March 2019}`."""
    spans: list[Span] = []
    facts: list[Fact] = []
    bold = italic = False
    for match in _MARKUP.finditer(source):
        if match["mark"]:
            bold, italic = (not bold, italic) if match["mark"] == "**" else (bold, not italic)
            continue
        if literal := match["literal"]:
            offset = sum(len(span.text) for span in spans)
            facts.append(Fact(match["record"], match["field"], match["value"] or literal, literal, offset))
        span = Span(literal or match["link"] or match["text"], bold, italic, match["target"])
        if spans and spans[-1][1:] == span[1:]:
            span = span._replace(text=spans.pop().text + span.text)
        spans.append(span)
    return Text(tuple(spans), tuple(facts))
