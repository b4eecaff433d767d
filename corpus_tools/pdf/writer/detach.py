"""Cutting a structure tree, and every reference to it, out of a PDF's objects."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name

from tagcorpus.corpus_tools.pdf.writer.objects import MAPPINGS, ObjectId, containers, entry, remove
from tagcorpus.engine.readers.pdf.objects import items

STRUCTURE_TYPES = ("/StructTreeRoot", "/StructElem", "/MCR", "/OBJR")
STRUCTURE_KEYS = ("/StructTreeRoot", "/MarkInfo", "/StructParent", "/StructParents")
_PAGE_LABEL_STYLES = ("/D", "/R", "/r", "/A", "/a")


class Detached(NamedTuple):
    elements: int
    references: int
    """How many pointed at an element from outside the tree."""


def detach_tree(pdf: pikepdf.Pdf, successors: Mapping[ObjectId, Any] | None = None) -> Detached:
    """With `successors`, a reference to an element leads to its successor, and attached files stay listed."""
    tree = _Tree(pdf)
    remove(pdf.Root, "/StructTreeRoot")
    if successors is None:
        _drop_attachments(pdf, tree.attachments)
    else:
        _redirect(pdf, successors)
    references = 0
    for container in containers([pdf.trailer]):
        if isinstance(container, Array):
            references += _cut_from_array(container, tree)
            continue
        if successors is None or any(map(tree.holds, items(container.get("/SD")))):
            references += _cut_structure_destination(container)
        references += _cut(container, tree)
    return Detached(tree.count, references)


def _redirect(pdf: pikepdf.Pdf, successors: Mapping[ObjectId, Any]) -> None:
    for container in containers([pdf.trailer]):
        for key, value in list(enumerate(container) if isinstance(container, Array) else container.items()):
            if isinstance(value, Dictionary) and value.objgen in successors:
                container[key] = successors[value.objgen]


def looks_like_structure(item: Any) -> bool:
    """For an object that no tree leads to. An element need not say its type."""
    if not isinstance(item, Dictionary):
        return False
    kind, role = item.get("/Type"), item.get("/S")
    if isinstance(kind, Name):
        return kind in STRUCTURE_TYPES
    if not isinstance(role, Name):
        return False
    if "/Pg" in item:
        return True
    # Transparency groups have an /S and a /K too, and page labels and renditions an /S and a /P.
    parent = item.get("/P")
    in_tree = entry(parent, "/K") is not None or entry(parent, "/Type") in STRUCTURE_TYPES
    return in_tree and role not in _PAGE_LABEL_STYLES


class _Tree:
    """The objects of the tree, and the page on which each begins."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self.count = 0
        self.attachments: set[ObjectId] = set()
        self._first_page = pdf.pages[0].obj if len(pdf.pages) else None
        self._pages: dict[ObjectId, Any] = {}
        root = pdf.Root.get("/StructTreeRoot")
        if isinstance(root, Dictionary):
            self._survey(root)

    def holds(self, item: Any) -> bool:
        return isinstance(item, Dictionary) and (item.objgen in self._pages or looks_like_structure(item))

    def page_of(self, element: Any) -> Any:
        for page in (self._pages.get(element.objgen), element.get("/Pg")):
            if entry(page, "/Type") == Name.Page:
                return page
        return self._first_page

    def _survey(self, root: Any) -> None:
        # An element is met before its content, so it waits to learn the page from that.
        waiting: list[ObjectId] = []
        for item, page, is_element in self._walk(root):
            if is_element:
                self.count += item is not root
                self.attachments.update(f.objgen for f in items(item.get("/AF")) if isinstance(f, Dictionary))
                if item.is_indirect:
                    self._pages[item.objgen] = page
                    waiting.append(item.objgen)
                if not items(item.get("/K")) and page is not None and item.is_indirect:
                    waiting.pop()
            elif page is not None:
                self._pages.update(dict.fromkeys(waiting, page))
                waiting.clear()

    def _walk(self, root: Any) -> Iterator[tuple[Any, Any, bool]]:
        stack: list[tuple[Any, Any]] = [(root, None)]
        while stack:
            item, page = stack.pop()
            if isinstance(item, Dictionary) and item.objgen in self._pages:
                continue
            own = entry(item, "/Pg")
            page = page if own is None else own
            is_element = item is root or (isinstance(item, Dictionary) and isinstance(item.get("/S"), Name))
            yield item, page, is_element
            if is_element:
                stack.extend((kid, page) for kid in reversed(items(item.get("/K"))))


def _cut_structure_destination(holder: Any) -> int:
    count = 0
    destination = holder.get("/SD")
    if destination is not None and ("/D" in holder or holder.get("/S") == Name.GoTo):
        # The page destination beside a structure destination is the producer's own fallback.
        if "/D" not in holder:
            holder["/D"] = destination
        else:
            count += 1
        del holder["/SD"]
    return count


def _cut(holder: Any, tree: _Tree) -> int:
    remove(holder, *STRUCTURE_KEYS)
    keys = [key for key, value in holder.items() if tree.holds(value)]
    remove(holder, *keys)
    return len(keys)


def _cut_from_array(array: Any, tree: _Tree) -> int:
    found = [index for index, item in enumerate(array) if isinstance(item, MAPPINGS) and tree.holds(item)]
    for index in found:
        is_destination = index == 0 and len(array) > 1 and isinstance(array[1], Name)
        array[index] = tree.page_of(array[index]) if is_destination else None
    return len(found)


def _drop_attachments(pdf: pikepdf.Pdf, attachments: set[ObjectId]) -> None:
    """A formula's MathML may be listed among the embedded files too."""

    def is_markup(item: Any) -> bool:
        relationship = entry(item, "/AFRelationship")
        return (
            relationship in ("/Supplement", "/Alternative")
            and item.is_indirect
            and item.objgen in attachments
        )

    if not attachments:
        return
    for node in containers([entry(pdf.Root, "/Names", "/EmbeddedFiles")]):
        names = items(entry(node, "/Names"))
        if any(map(is_markup, names)):
            pairs = zip(names[::2], names[1::2], strict=False)
            node["/Names"] = Array([half for pair in pairs if not is_markup(pair[1]) for half in pair])
    files = items(pdf.Root.get("/AF"))
    if any(map(is_markup, files)):
        pdf.Root["/AF"] = Array([file for file in files if not is_markup(file)])
