"""Trees as JSON: the tree as it is in the file for `walk`, and normalised nodes for `query`."""

from dataclasses import dataclass, field
from typing import Any

from tagcorpus.engine.geometry import Box, rounded, union
from tagcorpus.engine.model import roles
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import Document
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.node import Node
from tagcorpus.engine.model.reading import Form, read
from tagcorpus.engine.model.runs import Run
from tagcorpus.engine.model.spacing import separator
from tagcorpus.engine.text import collapse

Json = dict[str, Any]

_ATTRIBUTES = {
    "Scope": "scope",
    "RowSpan": "rowspan",
    "ColSpan": "colspan",
    "Headers": "headers",
    "ListNumbering": "list_numbering",
    "Summary": "summary",
    "T": "title",
    "E": "expansion",
}


@dataclass(slots=True)
class _Summary:
    """What an element holds, gathered from its kids."""

    parts: list[str] = field(default_factory=list)
    first_run: Run | None = None
    last_run: Run | None = None
    boxes: dict[int, Box | None] = field(default_factory=dict)
    children: list[Json] = field(default_factory=list)

    def add(self, text: str, first_run: Run | None, last_run: Run | None) -> None:
        if self.last_run is not None and first_run is not None:
            self.parts.append(separator(self.last_run, first_run))
        self.parts.append(text)
        self.first_run = self.first_run or first_run
        self.last_run = last_run or self.last_run

    def cover(self, page: int, box: Box | None) -> None:
        if page:
            self.boxes[page] = union((self.boxes.get(page), box))


def document_json(document: Document) -> Json:
    root = document.root and element_json(document.root)
    return {"pages": len(document.pages), "lang": document.lang, "title": document.title, "root": root}


def element_json(top: Element) -> Json:
    stack = [(top, iter(top.kids), _Summary())]
    while True:
        element, kids, summary = stack[-1]
        for kid in kids:
            if isinstance(kid, Element):
                stack.append((kid, iter(kid.kids), _Summary()))
                break
            if isinstance(kid, Content):
                summary.add(kid.spoken, *((kid.runs[0], kid.runs[-1]) if kid.runs else (None, None)))
                summary.cover(kid.page, kid.box)
        else:
            stack.pop()
            text = "".join(summary.parts) if element.actual_text is None else element.actual_text
            node = _as_written(element, collapse(text), summary)
            if not stack:
                return node
            parent = stack[-1][2]
            stands_apart = roles.always_block(element.role) or element.role in roles.CONTAINERS
            parent.add(f" {node['text']} " if stands_apart else text, summary.first_run, summary.last_run)
            parent.children.append(node)
            for page, box in summary.boxes.items():
                parent.cover(page, box)


def _as_written(element: Element, text: str, summary: _Summary) -> Json:
    annotations = [kid for kid in element.kids if isinstance(kid, Annotation)]
    pages = sorted(summary.boxes) or sorted(({each.page for each in annotations} or {element.page}) - {0})
    box = next((summary.boxes[page] for page in pages if summary.boxes.get(page)), None)
    box = box or union(each.box for each in annotations) or element.declared_box
    return {**_fields(element, text, pages, box, annotations), "children": summary.children}


def _fields(
    element: Element, text: str, pages: list[int], box: Box | None, annotations: list[Annotation]
) -> Json:
    optional: Json = {
        "alt": element.alt,
        "actual_text": element.actual_text,
        "lang": element.lang,
        "id": element.id,
        "mathml": element.mathml or None,
        "href": next((each.target for each in annotations if each.target), None),
        "field": next((each.field_name for each in annotations if each.field_name), None),
    }
    for attribute, name in _ATTRIBUTES.items():
        value = element.attributes.get(attribute)
        optional[name] = list(value) if isinstance(value, tuple) else value
    node = {
        "role": element.role,
        "tag": element.tag,
        "text": text,
        "pages": pages,
        "bbox": box and rounded(box),
    }
    return {**node, **{name: value for name, value in optional.items() if value is not None}}


def node_json(top: Node) -> Json:
    """A normalised node with its descendants, in the shape of `walk`'s nodes, and its path."""
    made: dict[Node, Json] = {}
    for node in [top, *top.descendants]:
        annotations = [item for item in node.items if isinstance(item, Annotation)]
        text = read(node.pieces, Form.WITH_HIDDEN)
        made[node] = {**_fields(node.element, text, node.pages, node.bbox, annotations), "children": []}
        if node.raw_alt is not None:
            made[node]["alt"] = node.raw_alt
        if node is not top and node.parent is not None:
            made[node.parent]["children"].append(made[node])
    return {**made[top], "path": top.path}
