"""Looking things up in WordprocessingML."""

from collections.abc import Iterator
from typing import TypeAlias

from lxml import etree

Xml: TypeAlias = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

_OFF = ("0", "false", "off")
_SEE_THROUGH = frozenset(["sdt", "sdtContent", "customXml", "ins", "moveTo"])


def name_of(xml: Xml) -> str:
    """Its tag without the namespace; empty for a comment."""
    return xml.tag.rpartition("}")[2] if isinstance(xml.tag, str) else ""


def child(xml: Xml | None, *path: str) -> Xml | None:
    for name in path:
        xml = None if xml is None else next(xml.iterchildren(W + name), None)
    return xml


def children(xml: Xml | None, name: str) -> Iterator[Xml]:
    """Those of this name, also inside content controls and tracked insertions."""
    pending = [] if xml is None else list(reversed(xml))
    while pending:
        item = pending.pop()
        if item.tag == W + name:
            yield item
        elif name_of(item) in _SEE_THROUGH:
            pending.extend(reversed(item))


def attribute(xml: Xml | None, name: str) -> str | None:
    return None if xml is None else xml.get(W + name)


def value(xml: Xml | None, *path: str) -> str | None:
    return attribute(child(xml, *path), "val")


def is_on(text: str | None) -> bool:
    return text not in _OFF


def switch(xml: Xml | None, name: str) -> bool | None:
    """An on or off property; None if it is not set here."""
    found = child(xml, name)
    return None if found is None else is_on(attribute(found, "val"))
