"""Writing the objects of a structure tree over content that is already marked."""

from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from tagcorpus.corpus_tools.pdf.writer.annotations import Annotations
from tagcorpus.corpus_tools.pdf.writer.attributes import id_bytes, mathml_file, write_properties
from tagcorpus.corpus_tools.pdf.writer.marking import Marker, Place
from tagcorpus.corpus_tools.pdf.writer.objects import name_object
from tagcorpus.corpus_tools.pdf.writer.originals import Originals
from tagcorpus.corpus_tools.pdf.writer.roles import Roles, is_mathml_element
from tagcorpus.engine.model import Annotation, Content, Element
from tagcorpus.engine.readers.pdf.matrices import IDENTITY
from tagcorpus.engine.readers.pdf.pages import read_sheets


class TreeWriter:
    def __init__(
        self,
        pdf: pikepdf.Pdf,
        roles: Roles,
        marker: Marker,
        annotations: Annotations,
        originals: Originals | None,
    ) -> None:
        self._originals = originals
        self._pdf, self._roles, self._marker, self._annotations = pdf, roles, marker, annotations
        self._pages = {number: page.obj for number, page in enumerate(pdf.pages, 1)}
        self._matrices = {sheet.number: sheet.matrix for sheet in read_sheets(pdf)}
        self._parents: list[Any] = []
        """The ParentTree's values, by key."""
        self._written: list[tuple[Element, Any]] = []

    def write(self, root: Element) -> dict[int, Any]:
        """Returns each element's object by its uid."""
        top = self._pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        first_pages = _first_pages(root)
        stack: list[tuple[Element, Any, int]] = [(root, top, 0)]
        while stack:
            element, target, page = stack.pop()
            if element is not root:
                self._describe(element, target, page)
            kids: list[Any] = []
            children = []
            for kid in element.kids:
                if isinstance(kid, Element):
                    kids.append(self._object_for(kid, target))
                    children.append((kid, kids[-1], first_pages[kid] or page))
                elif isinstance(kid, Content):
                    kids += self._content(kid, target, page)
                else:
                    kids.append(self._annotation(kid, target))
            target["/K"] = Array(kids)
            stack += reversed(children)
        by_uid = {element.uid: target for element, target in reversed(self._written)}
        self._cross_refer(top, by_uid)
        self._write_parent_tree(top)
        if self._originals:
            self._originals.restore_root(top)
        self._roles.declare(top)
        self._pdf.Root["/StructTreeRoot"] = top
        return by_uid

    def _object_for(self, element: Element, parent: Any) -> Any:
        target = self._originals.take_object(element) if self._originals else None
        if target is None:
            target = self._pdf.make_indirect(Dictionary())
        target["/Type"], target["/P"] = Name.StructElem, parent
        return target

    def _describe(self, element: Element, target: Any, page: int) -> None:
        self._written.append((element, target))
        target["/S"] = name_object(self._roles.tag(element))
        if (namespace := self._roles.namespace(element)) is not None:
            target["/NS"] = namespace
        if page in self._pages:
            target["/Pg"] = self._pages[page]
        write_properties(target, element, self._matrices.get(page, IDENTITY))
        if element.mathml and not is_mathml_element(element):
            target["/AF"] = Array([mathml_file(self._pdf, element)])
        if self._originals:
            self._originals.restore(element, target)

    def _content(self, content: Content, owner: Any, page: int) -> Iterator[Any]:
        for _, _, numbering, mcid in _in_reading_order(self._marker.places[content], content):
            if numbering.owners[mcid] is None:
                numbering.owners[mcid] = owner
            if numbering.form is None and numbering.page == page:
                yield mcid
                continue
            reference = Dictionary(Type=Name.MCR, Pg=self._pages[numbering.page], MCID=mcid)
            if numbering.form is not None:
                reference["/Stm"] = numbering.form
            if numbering.annotation is not None:
                reference["/StmOwn"] = numbering.annotation
            yield reference

    def _annotation(self, annotation: Annotation, owner: Any) -> Any:
        target = self._annotations.object_of(annotation)
        if "/StructParent" not in target:
            target["/StructParent"] = self._new_parent_key(owner)
        reference = Dictionary(Type=Name.OBJR, Obj=target)
        if annotation.page in self._pages:
            reference["/Pg"] = self._pages[annotation.page]
        return reference

    def _new_parent_key(self, value: Any) -> int:
        self._parents.append(value)
        return len(self._parents) - 1

    def _write_parent_tree(self, top: Any) -> None:
        for numbering in self._marker.numberings:
            holder = self._pages[numbering.page] if numbering.form is None else numbering.form
            holder["/StructParents"] = self._new_parent_key(self._pdf.make_indirect(Array(numbering.owners)))
        pairs = [half for pair in enumerate(self._parents) for half in pair]
        top["/ParentTree"] = self._pdf.make_indirect(Dictionary(Nums=Array(pairs)))
        top["/ParentTreeNextKey"] = len(self._parents)

    def _cross_refer(self, top: Any, by_uid: dict[int, Any]) -> None:
        by_id: dict[bytes, Any] = {}
        for element, target in self._written:
            if element.id is not None:
                by_id.setdefault(id_bytes(element.id), target)
            if references := [by_uid[uid] for uid in element.refs if uid in by_uid]:
                target["/Ref"] = Array(references)
        if by_id:
            pairs = [half for key in sorted(by_id) for half in (String(key), by_id[key])]
            top["/IDTree"] = self._pdf.make_indirect(Dictionary(Names=Array(pairs)))


def _first_pages(root: Element) -> dict[Element, int]:
    """The page on which each element begins; its own `page` if it holds nothing."""
    pages: dict[Element, int] = {}
    for element in reversed(list(root.elements())):
        of_kids = (pages[kid] if isinstance(kid, Element) else kid.page for kid in element.kids)
        pages[element] = next(filter(None, of_kids), element.page)
    return pages


def _in_reading_order(places: list[Place], content: Content) -> list[Place]:
    """The order of painting, unless the content's glyphs say otherwise, as right-to-left ones do."""
    if len(places) < 2:
        return places
    serials = (glyph.serial for run in content.runs for glyph in run.glyphs())
    ranks = {serial: rank for rank, serial in enumerate(serials)}
    keyed, rank = [], -1
    for place in sorted(places, key=lambda place: place[:2]):
        rank = ranks.get(place.serial, rank)
        keyed.append((rank, place))
    return [place for _, place in sorted(keyed, key=lambda pair: pair[0])]
