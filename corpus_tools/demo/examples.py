"""The example documents that ship with the package, and a wrong version of each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import resources
from typing import NamedTuple

from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.model import Annotation, Content, Document, Element
from tagcorpus.engine.readers.pdf.reader import read_pdf

Change = Callable[[Element, Document], Sequence[Element | Content | Annotation]]
"""Gives what stands in an element's place."""


class Example(NamedTuple):
    name: str
    doc_type: str
    producer: str
    fault: str
    """What `change` does to the tree."""
    change: Change

    def read(self, suffix: str) -> bytes:
        return resources.files("tagcorpus.examples").joinpath(self.name + suffix).read_bytes()

    def wrong_version(self) -> bytes:
        """The same pixels, with the fault in its tags."""
        data = self.read(".pdf")
        document = read_pdf(data, self.name)
        assert document.root is not None
        changed: dict[object, Sequence[Element | Content | Annotation]] = {}
        for element in reversed(list(document.root.elements())):
            kids = tuple(new for kid in element.kids for new in changed.get(kid, [kid]))
            changed[element] = self.change(replace(element, kids=kids), document)
        (root,) = changed[document.root]
        assert isinstance(root, Element)
        return write_tagged(data, replace(document, root=root))


def _text(element: Element) -> str:
    return " ".join(content.painted for content in element.contents())


def _retagged(element: Element, role: str) -> Element:
    return replace(element, role=role, tag=role, attributes={})


def _demote_heading_and_tag_footer(element: Element, document: Document) -> list[Element]:
    if element.role == "H2" and "Winter" in _text(element):
        return [_retagged(element, "P")]
    if element.role == "H2" and "boats" in _text(element):
        footer = [
            replace(each, artifact=False)
            for each in document.pages[0].contents
            if each.artifact and each.runs
        ]
        return [Element("P", tuple(footer), "P", uid=-1), element]
    return [element]


def _lose_header_cells(element: Element, document: Document) -> list[Element]:
    return [_retagged(element, "TD") if element.role == "TH" else element]


def _list_to_paragraphs(element: Element, document: Document) -> list[Element]:
    if element.role == "L" and "Sweep" in _text(element):
        return [replace(_retagged(item, "P"), kids=tuple(item.contents())) for item in element.children]
    return [element]


def _lose_formula_alt(element: Element, document: Document) -> list[Element]:
    return [replace(element, alt=None) if element.role == "Formula" else element]


def _lose_tick_boxes(element: Element, document: Document) -> list[Element]:
    widgets = [kid for kid in element.kids if isinstance(kid, Annotation)]
    return [] if any(widget.field_name in ("bicycle", "news") for widget in widgets) else [element]


EXAMPLES = (
    Example(
        "newsletter",
        "newsletter",
        "Typst",
        "a heading and a running footer are paragraphs",
        _demote_heading_and_tag_footer,
    ),
    Example(
        "fares", "financial-schedule", "LibreOffice", "the header cells are data cells", _lose_header_cells
    ),
    Example("checklist", "checklist", "WeasyPrint", "a list is three paragraphs", _list_to_paragraphs),
    Example("formulas", "formula-handout", "Typst", "the formulas have no alt text", _lose_formula_alt),
    Example("form", "form", "WeasyPrint", "two tick boxes are left out of the tree", _lose_tick_boxes),
)
