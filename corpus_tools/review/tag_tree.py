"""The tag tree as it is in the file, or as corrected, with its elements numbered in tree order."""

from collections.abc import Iterator
from typing import TypedDict

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.model import Annotation, Content, Document, Element, Node, roles
from tagcorpus.engine.model.node import is_placeholder
from tagcorpus.engine.model.reading import Form, read
from tagcorpus.engine.text import collapse, shorten

LABEL_LENGTH = 90
DETAIL_LENGTH = 2000


class TreeJson(TypedDict):
    """A list for each field, by element, which is a third of the size of an object for each element."""

    lang: str | None
    kinds: list[dict[str, str]]
    kind: list[int]
    uid: list[int]
    parent: list[int]
    end: list[int]
    page: list[int]
    label: list[str]


class TagTree:
    """Element 0 is the root. An element's descendants and its content are ranges, so nothing recurses."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.elements: list[Element] = []
        self.parents: list[int] = []
        self.ends: list[int] = []
        self.owners: dict[Content | Annotation, int] = {}
        self._numbers: dict[Element, int] = {}
        self._held: list[Content | Annotation] = []
        self._ranges: list[list[int]] = []
        stack = [self._open(document.root or Element(""), -1)]
        while stack:
            number, kids = stack[-1]
            for kid in kids:
                if isinstance(kid, Element):
                    stack.append(self._open(kid, number))
                    break
                self.owners.setdefault(kid, number)
                self._held.append(kid)
            else:
                stack.pop()
                self.ends[number], self._ranges[number][1] = len(self.elements), len(self._held)

    def _open(self, element: Element, parent: int) -> tuple[int, Iterator[Element | Content | Annotation]]:
        number = self._numbers[element] = len(self.elements)
        self.elements.append(element)
        self.parents.append(parent)
        self.ends.append(0)
        self._ranges.append([len(self._held), 0])
        return number, iter(element.kids)

    def known(self, number: int) -> int:
        if not 0 < number < len(self.elements):
            raise InputError(f"{self.document.name}: has no element {number}")
        return number

    def number_of(self, node: Node) -> int:
        """An anonymous block has no element, and goes by the one that holds its text."""
        if node.element in self._numbers:
            return self._numbers[node.element]
        return next((self.owners[each.content] for each in node.pieces if each.content in self.owners), 0)

    def holds(self, outer: int, inner: int) -> bool:
        return outer <= inner < self.ends[outer]

    def held(self, number: int, most: int | None = None) -> list[Content | Annotation]:
        start, stop = self._ranges[number]
        return self._held[start : stop if most is None else min(stop, start + most)]

    def reads_as(self, other: "TagTree") -> bool:
        """Whether both have the same elements in the same order, around the same content."""

        def gist(tree: TagTree) -> list[object]:
            said = [(each.role, each.alt, each.lang, each.attributes) for each in tree.elements]
            return [tree.document.lang, tree.parents, tree._ranges, said, list(map(id, tree._held))]

        return gist(self) == gist(other)

    def first_page(self, number: int) -> int:
        held = self.held(number, 20)
        return next(
            (each.page for each in held if each.box), held[0].page if held else self.elements[number].page
        )

    def text(self, number: int, length: int) -> str:
        """Its first words, with those that a figure hides."""
        element, claims = self.elements[number], self.document.view().claims
        if element.actual_text is not None:
            return shorten(element.actual_text, length)
        contents = [each for each in self.held(number, 2 * length) if isinstance(each, Content)]
        if len(contents) == 1:
            return shorten(contents[0].spoken, length)
        text = read([claims[each] for each in contents if each in claims], Form.WITH_HIDDEN)
        return shorten(text or " ".join(each.spoken for each in contents), length)

    def to_json(self) -> TreeJson:
        kinds: dict[tuple[str, str], int] = {}
        numbers = range(len(self.elements))
        return {
            "kind": [kinds.setdefault((each.role, each.tag), len(kinds)) for each in self.elements],
            "kinds": [{"role": role, "tag": tag, "family": family_of(role)} for role, tag in kinds],
            "lang": self.document.lang,
            "uid": [each.uid for each in self.elements],
            "parent": self.parents,
            "end": self.ends,
            "page": [self.first_page(number) for number in numbers],
            "label": [self._label(number) for number in numbers],
        }

    def _label(self, number: int) -> str:
        element = self.elements[number]
        if element.alt and element.alt.strip():
            return shorten(element.alt, LABEL_LENGTH)
        is_group = element.role in roles.CONTAINERS and element.role != "TR"
        if not number or (is_group and not any(isinstance(kid, Content) for kid in element.kids)):
            return ""
        fields = (
            kid.accessible_name or kid.field_name for kid in element.kids if isinstance(kid, Annotation)
        )
        return self.text(number, LABEL_LENGTH) or shorten(next(filter(None, fields), ""), LABEL_LENGTH)

    def properties(self, number: int) -> list[tuple[str, str]]:
        """What Acrobat's Properties dialog shows, as names and values."""
        element = self.elements[self.known(number)]
        pages = sorted({each.page for each in self.held(number)} - {0})
        lacks_alt = element.role in roles.OPAQUE and not element.actual_text and not element.mathml
        facts: dict[str, object] = {
            "Role": element.role + ("" if roles.is_standard(element.role) else " (not standard)"),
            "Tag": element.tag if element.tag != element.role else None,
            "Pages": pages and "–".join(dict.fromkeys(map(str, (pages[0], pages[-1])))),
            "Alt": _alt(element) or ("(none)" if lacks_alt else None),
            "ActualText": "(empty)" if element.actual_text == "" else element.actual_text,
            "Lang": element.lang,
            "ID": element.id,
            "MathML": "yes" if element.mathml else None,
            **element.attributes,
        }
        listed = list(facts.items())
        for kid in element.kids:
            if isinstance(kid, Annotation):
                listed += [("Leads to", kid.target), ("Field", kid.field_name), ("Name", kid.accessible_name)]
        listed.append(("Text", self.text(number, DETAIL_LENGTH)))
        return [(name, _shown(value)) for name, value in listed if value]


def family_of(role: str) -> str:
    """What its colour goes by."""
    if roles.is_heading(role):
        return "heading"
    for family, members in (
        ("table", roles.TABLE_PARTS),
        ("list", roles.LIST_PARTS | {"TOC", "TOCI"}),
        ("figure", roles.OPAQUE | {"Caption"}),
        ("link", {"Link", "Form", "Annot", "Reference"}),
        ("wrapper", roles.DEFAULT_WRAPPERS | {"Artifact"}),
    ):
        if role in members:
            return family
    return "text"


def _alt(element: Element) -> str | None:
    alt = collapse(element.alt or "")
    return f"{alt} (a placeholder, which counts as none)" if alt and is_placeholder(alt) else alt


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{each:.0f}" if isinstance(each, float) else str(each) for each in value)
    return shorten(str(value), DETAIL_LENGTH)
