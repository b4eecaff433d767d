"""Counts numbered paragraphs as Word does, since their labels are not in the file."""

import re
from typing import NamedTuple

from tagcorpus.engine.readers.docx.markup import Xml, attribute, child, children, switch, value
from tagcorpus.engine.readers.docx.number_formats import NUMBERING, spell_number
from tagcorpus.engine.readers.docx.styles import Format, Styles, indent_of
from tagcorpus.engine.readers.numerals import BULLET, whole_number

_PLACE = re.compile(r"%([1-9])")
_LEVELS = range(9)
_CHECK_BOXES = frozenset("☐☑☒")


class Item(NamedTuple):
    list_id: str
    level: int
    indent: int
    numbering: str
    label: str
    """Empty for a further paragraph of the item before it."""


class _Definition(NamedTuple):
    shared_id: str | None
    """Lists with the same abstract definition count on from one another."""
    levels: dict[int, Xml]
    restarts: dict[int, int]


class Numbering:
    def __init__(self, xml: Xml | None, styles: Styles) -> None:
        self._styles = styles
        self._abstract = {attribute(item, "abstractNumId"): item for item in children(xml, "abstractNum")}
        self._lists = {attribute(item, "numId"): item for item in children(xml, "num")}
        self._definitions: dict[str, _Definition] = {}
        self._counts: dict[str | None, dict[int, int]] = {}

    def next_item(self, form: Format) -> Item | None:
        """Count a paragraph; None if it is not numbered."""
        if form.list_id is None or form.list_id not in self._lists:
            return None
        if form.list_id not in self._definitions:
            self._definitions[form.list_id] = self._define(self._lists[form.list_id])
        shared_id, levels, restarts = self._definitions[form.list_id]
        level = form.list_level
        if level is None:
            level = next((number for number, xml in levels.items() if value(xml, "pStyle") == form.style), 0)
        if level not in levels:
            return None
        counts = self._counts.setdefault(shared_id, {})
        for above in range(level):
            counts.setdefault(above, _start(levels.get(above)))
        counts[level] = restarts.pop(level, counts[level] + 1 if level in counts else _start(levels[level]))
        for below in _LEVELS[level + 1 :]:
            if level < whole_number(value(levels.get(below), "lvlRestart"), below):
                counts.pop(below, None)
        indent = form.indent if form.indent is not None else indent_of(child(levels[level], "pPr")) or 0
        numbering = NUMBERING.get(value(levels[level], "numFmt") or "", "Decimal")
        return Item(form.list_id, level, indent, numbering, _label(levels, level, counts))

    def _define(self, xml: Xml) -> _Definition:
        shared_id = value(xml, "abstractNumId")
        if linked_style := value(self._abstract.get(shared_id), "numStyleLink"):
            shared_id = value(self._lists.get(self._styles.list_id_of(linked_style)), "abstractNumId")
        levels = {_level(level): level for level in children(self._abstract.get(shared_id), "lvl")}
        restarts = {}
        for override in children(xml, "lvlOverride"):
            if (replacement := child(override, "lvl")) is not None:
                levels[_level(override)] = replacement
            if (start := value(override, "startOverride")) is not None:
                restarts[_level(override)] = whole_number(start, 1)
        return _Definition(shared_id, {n: level for n, level in levels.items() if n in _LEVELS}, restarts)


def _level(xml: Xml) -> int:
    return whole_number(attribute(xml, "ilvl"), 0)


def _start(level: Xml | None) -> int:
    return whole_number(value(level, "start"), 0)


def _label(levels: dict[int, Xml], level: int, counts: dict[int, int]) -> str:
    pattern = (value(levels[level], "lvlText") or "").strip()
    if value(levels[level], "numFmt") == "bullet":
        # A bullet is a code in a symbol font, which says nothing as text.
        return pattern if not pattern or pattern in _CHECK_BOXES else BULLET
    in_digits = switch(levels[level], "isLgl")

    def spell(place: re.Match[str]) -> str:
        which = int(place[1]) - 1
        style = "decimal" if in_digits else value(levels.get(which), "numFmt")
        return spell_number(counts.get(which, _start(levels.get(which))), style or "decimal")

    return _PLACE.sub(spell, pattern)
