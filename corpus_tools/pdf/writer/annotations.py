"""The objects behind a document's annotations, and what an edit may change in them."""

from collections.abc import Iterable
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name

from tagcorpus.corpus_tools.pdf.writer.objects import indirect_annotation, name_object, remove, set_text
from tagcorpus.engine.model import Annotation
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.annotations import AnnotationReader
from tagcorpus.engine.readers.pdf.pages import read_sheets

_INTERNAL = "#page="


class Annotations:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._sheets = read_sheets(pdf)
        self._pages = [page.obj for page in pdf.pages]
        self._reader = AnnotationReader(objects.entries(pdf.Root), self._sheets)

    def object_of(self, annotation: Annotation) -> Any:
        """One that is on no page is made anew."""
        listed = self._pages[annotation.page - 1].get("/Annots") if annotation.page else None
        found = (
            listed[annotation.index]
            if isinstance(listed, Array) and annotation.index < len(listed)
            else listed
        )
        if not isinstance(found, Dictionary):
            return self._pdf.make_indirect(
                Dictionary(Type=Name.Annot, Subtype=name_object(annotation.subtype))
            )
        return indirect_annotation(self._pdf, self._pages[annotation.page - 1], annotation.index)

    def update(self, annotations: Iterable[Annotation], elements: dict[int, Any]) -> None:
        """Of two copies of one annotation, the later counts. `elements` are the tree's objects by uid."""
        for annotation in {(each.page, each.index): each for each in annotations if each.page}.values():
            target = self.object_of(annotation)
            found = self._reader.read(target, self._sheets[annotation.page - 1], annotation.index, None)
            if annotation.contents != found.contents:
                set_text(target, "/Contents", annotation.contents)
            if annotation.accessible_name != found.accessible_name:
                _rename(target, annotation.accessible_name)
            if annotation.target != found.target:
                self._retarget(target, annotation.target)
            if annotation.target_element in elements:
                element = elements[annotation.target_element or 0]
                if (found.target, found.target_element) != (annotation.target, element.objgen[0]):
                    _lead_to_element(target, element)

    def _retarget(self, link: Any, target: str | None) -> None:
        remove(link, "/A", "/Dest")
        number = (target or "").removeprefix(_INTERNAL)
        if target != number and number.isdecimal() and 0 < int(number) <= len(self._pages):
            link["/Dest"] = Array([self._pages[int(number) - 1], Name.Fit])
        elif target is not None:
            link["/A"] = Dictionary(S=Name.URI, URI=target.encode())


def _rename(widget: Any, name: str | None) -> None:
    set_text(widget, "/TU", name)
    if name is None and "/T" not in widget:
        remove(widget.get("/Parent"), "/TU")


def _lead_to_element(link: Any, element: Any) -> None:
    action = {key: value for key, value in objects.entries(link.get("/A")).items() if value is not None}
    destination = link.get("/Dest", action.get("/D"))
    if destination is not None:
        remove(link, "/Dest")
        link["/A"] = Dictionary(
            {**action, "/S": Name.GoTo, "/D": destination, "/SD": Array([element, Name.Fit])}
        )
