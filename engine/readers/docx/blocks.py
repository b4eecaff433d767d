"""From Word's flat sequence of paragraphs and tables to a tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from tagcorpus.engine.model import Problem, roles
from tagcorpus.engine.readers.docx.inline import InlineReader
from tagcorpus.engine.readers.docx.markup import (
    W,
    Xml,
    attribute,
    child,
    children,
    is_on,
    name_of,
    switch,
    value,
)
from tagcorpus.engine.readers.docx.numbering import Item, Numbering
from tagcorpus.engine.readers.docx.package import Package
from tagcorpus.engine.readers.docx.styles import Format, Styles
from tagcorpus.engine.readers.numerals import whole_number
from tagcorpus.engine.readers.pageless import Branch, TreeBuilder

Task: TypeAlias = "Iterator[Task]"
"""Yields the tasks that must run before it goes on, which keeps nested tables off the call stack."""

_CONTAINERS = frozenset(["sdt", "sdtContent", "customXml", "ins", "moveTo", "AlternateContent", "Choice"])
_SHOWN = (W + "drawing", W + "pict", W + "object", W + "sym", "{*}oMath", W + "footnoteReference")
_FIRST_ROW_BIT = 0x20


@dataclass(slots=True)
class _Level:
    """An open list, table of contents or quotation."""

    branch: Branch
    item: Item
    entry: Branch | None = None


class _Groups:
    """The elements that Word only implies, around the paragraphs of one body, cell or note."""

    def __init__(self, builder: TreeBuilder) -> None:
        self._builder = builder
        self._levels: list[_Level] = []

    def close(self, keep: int = 0) -> None:
        while len(self._levels) > keep:
            self._builder.close(self._levels.pop().branch)

    def enter(self, role: str, item: Item) -> _Level:
        """Get to the group that `item` belongs in, opening it if need be."""
        levels = self._levels
        if levels and levels[0].branch.role != role:
            self.close()
        while levels and (depth := _depth_against(item, levels[-1].item)) <= 0:
            if depth == 0 and (item.list_id == levels[-1].item.list_id or not item.label):
                return levels[-1]
            self.close(len(levels) - 1)
        levels.append(_Level(self._builder.open(role), item))
        return levels[-1]

    def enter_item(self, item: Item) -> None:
        level = self.enter("L", item)
        level.branch.attributes.setdefault("ListNumbering", item.numbering)
        if item.label or level.entry is None:
            if level.entry is not None:
                self._builder.close(level.entry)
            level.entry = self._builder.open("LI")
            if item.label:
                self._builder.label(item.label)
            self._builder.open("LBody")


def _depth_against(item: Item, other: Item) -> int:
    """Positive if it is nested deeper. Styles such as List Bullet 2 nest by their indent alone."""
    if item.level != other.level or item.list_id == other.list_id or not item.label:
        return item.level - other.level
    return item.indent - other.indent


class BlockReader:
    def __init__(self, package: Package, builder: TreeBuilder) -> None:
        self.styles = Styles(package.styles)
        self._package = package
        self._builder = builder
        self._numbering = Numbering(package.numbering, self.styles)
        self._inline = InlineReader(builder, self.styles)

    def read(self) -> None:
        tasks = [self._document()]
        while tasks:
            task = next(tasks[-1], None)
            if task is None:
                tasks.pop()
            else:
                tasks.append(task)

    def _document(self) -> Task:
        self._inline.targets = self._package.body.targets
        yield self._story(self._package.body.xml)
        notes = {
            (kind, attribute(xml, "id")): (xml, story.targets)
            for kind, story in self._package.notes.items()
            for xml in children(story.xml, kind)
        }
        for (kind, note_id), label in list(self._inline.cited.items()):
            if (kind, note_id) not in notes:
                self._builder.unread.append(Problem(f"{kind} {label} is cited but is not in the file"))
                continue
            xml, self._inline.targets = notes[kind, note_id]
            note = self._builder.open("Note", kind)
            self._builder.anchor(f"{kind}:{note_id}")
            self._builder.label(label)
            yield self._story(xml)
            self._builder.close(note)

    def _story(self, xml: Xml) -> Task:
        groups = _Groups(self._builder)
        yield self._blocks(xml, groups)
        groups.close()

    def _blocks(self, xml: Xml, groups: _Groups) -> Task:
        carried: list[Xml] = []
        for item in list(xml):
            name = name_of(item)
            if name == "p" and _runs_into_next(item):
                carried += [each for each in item if name_of(each) != "pPr"]
            elif name == "p":
                while carried:
                    item.insert(0, carried.pop())
                yield from map(self._story, self._paragraph(item, groups))
            elif name == "tbl":
                groups.close()
                yield self._table(item)
            elif name in _CONTAINERS:
                yield self._blocks(item, groups)
            elif name == "altChunk":
                self._builder.unread.append(
                    Problem("an embedded file (altChunk) is not read; save it in Word")
                )

    def _paragraph(self, xml: Xml, groups: _Groups) -> list[Xml]:
        form = self.styles.format_of(xml)
        shows = _shows_anything(xml)
        removed = not shows and child(xml, "pPr", "rPr", "del") is not None
        item = None if removed else self._numbering.next_item(form)
        if not shows and not (item and item.label):
            # A blank line is spacing, but it may hold the end of a field.
            return self._inline.read(xml, form.style)
        paragraph = self._open_paragraph(form, item, groups)
        text_boxes = self._inline.read(xml, form.style)
        self._builder.close(paragraph)
        return text_boxes

    def _open_paragraph(self, form: Format, item: Item | None, groups: _Groups) -> Branch:
        role = form.role
        if item is not None and not roles.is_heading(role) and role not in ("Caption", "TOCI"):
            groups.enter_item(item)
            return self._builder.open("Code" if role == "Code" else "P", form.style)
        if role in ("TOCI", "BlockQuote"):
            groups.enter("TOC" if role == "TOCI" else role, Item("", form.toc_level, 0, "", ""))
        else:
            groups.close()
        paragraph = self._builder.open("P" if role == "BlockQuote" else role, form.style)
        if item is not None and item.label:
            self._builder.label(item.label)
        return paragraph

    def _table(self, xml: Xml) -> Task:
        table = self._builder.open("Table", "tbl")
        if summary := value(xml, "tblPr", "tblDescription"):
            table.attributes["Summary"] = summary
        rows = [row for row in children(xml, "tr") if child(row, "trPr", "del") is None]
        above: dict[int, Branch] = {}
        for index, row in enumerate(rows):
            header = bool(switch(child(row, "trPr"), "tblHeader")) or (index == 0 and _has_header_row(xml))
            yield self._row(row, "TH" if header else "TD", above)
        self._builder.close(table)

    def _row(self, xml: Xml, role: str, above: dict[int, Branch]) -> Task:
        """`above` holds, by column, the cells that a vertical merge may continue."""
        builder = self._builder
        row = builder.open("TR", "tr")
        column = max(whole_number(value(xml, "trPr", "gridBefore"), 0), 0)
        if column:
            builder.set_spans(filler := builder.open(role, "gridBefore"), 1, column)
            builder.close(filler)
        previous = dict(above)
        above.clear()
        cell = None
        for item in children(xml, "tc"):
            properties = child(item, "tcPr")
            width = max(whole_number(value(properties, "gridSpan"), 1), 1)
            if _continues(properties, "vMerge") and column in previous:
                cell = above[column] = previous[column]
                builder.set_spans(cell, _span(cell, "RowSpan") + 1, 1)
            elif _continues(properties, "hMerge") and cell is not None:
                builder.set_spans(cell, 1, _span(cell, "ColSpan") + width)
            else:
                cell = above[column] = builder.open(role, "tc")
                builder.set_spans(cell, 1, width)
                yield self._story(item)
                builder.close(cell)
            column += width
        builder.close(row)


def _runs_into_next(paragraph: Xml) -> bool:
    """With its mark deleted, a paragraph's text begins the next paragraph, whose format it takes."""
    if all(child(paragraph, "pPr", "rPr", change) is None for change in ("del", "moveFrom")):
        return False
    return (
        next((name_of(each) for each in paragraph.itersiblings(W + "p", W + "tbl", W + "sdt")), None) == "p"
    )


def _shows_anything(paragraph: Xml) -> bool:
    return any((item.text or "").strip() for item in paragraph.iter(W + "t")) or any(
        True for _ in paragraph.iter(*_SHOWN)
    )


def _has_header_row(table: Xml) -> bool:
    """Whether Header Row is ticked in the table's design, which older files keep as a bit."""
    look = child(table, "tblPr", "tblLook")
    if (ticked := attribute(look, "firstRow")) is not None:
        return is_on(ticked)
    try:
        return bool(int(attribute(look, "val") or "0", 16) & _FIRST_ROW_BIT)
    except ValueError:
        return False


def _continues(properties: Xml | None, merge: str) -> bool:
    return child(properties, merge) is not None and value(properties, merge) != "restart"


def _span(cell: Branch, name: str) -> int:
    span = cell.attributes.get(name)
    return span if isinstance(span, int) else 1
