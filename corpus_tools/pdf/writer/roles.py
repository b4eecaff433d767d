"""The name, and if need be the namespace, under which each element is written."""

from collections.abc import Iterable
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name

from tagcorpus.corpus_tools.pdf.writer.objects import name_object
from tagcorpus.engine.model import Element
from tagcorpus.engine.model.roles import heading_level, is_standard

_MATHML = "http://www.w3.org/1998/Math/MathML"
_PDF_2 = "http://iso.org/pdf2/ssn"
_ONLY_IN_PDF_2 = ("Aside", "Artifact", "DocumentFragment", "Em", "FENote", "Strong", "Sub", "Title")


class Roles:
    """The role decides. A tag is kept where the RoleMap can lead from it to that role."""

    def __init__(self, pdf: pikepdf.Pdf, elements: Iterable[Element]) -> None:
        self._pdf = pdf
        self._namespaces: dict[str, Any] = {}
        listed = [element for element in elements if not is_mathml_element(element)]
        self._role_of = {element.role: element.role for element in listed}
        for element in listed:
            custom = not is_standard(element.tag) or (_is_new(element.tag) and pdf.pdf_version < "2.0")
            if element.tag and custom and is_standard(element.role):
                self._role_of.setdefault(element.tag, element.role)

    def tag(self, element: Element) -> str:
        return element.tag if self._role_of.get(element.tag) == element.role else element.role

    def namespace(self, element: Element) -> Any:
        tag = self.tag(element)
        if is_mathml_element(element):
            uri = _MATHML
        elif self._pdf.pdf_version >= "2.0" and _is_new(tag):
            uri = _PDF_2
        else:
            return None
        if uri not in self._namespaces:
            self._namespaces[uri] = self._pdf.make_indirect(Dictionary(Type=Name.Namespace, NS=uri))
        return self._namespaces[uri]

    def declare(self, root: Any) -> None:
        mapped = {f"/{tag}": name_object(role) for tag, role in self._role_of.items() if tag != role}
        if mapped:
            root["/RoleMap"] = Dictionary(mapped)
        if self._namespaces:
            root["/Namespaces"] = Array(self._namespaces.values())


def _is_new(tag: str) -> bool:
    return tag in _ONLY_IN_PDF_2 or (heading_level(tag) or 0) > 6


def is_mathml_element(element: Element) -> bool:
    return element.mathml and not is_standard(element.role)
