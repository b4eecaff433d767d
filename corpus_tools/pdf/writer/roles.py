"""The name, and if need be the namespace, under which each element is written."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name

from tagcorpus.corpus_tools.pdf.writer.objects import name_object
from tagcorpus.engine.model import Element
from tagcorpus.engine.model.roles import heading_level, is_standard, is_standard_in
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.roles import RoleResolver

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
        return self._namespace_named(uri)

    def _namespace_named(self, uri: str) -> Any:
        if uri not in self._namespaces:
            self._namespaces[uri] = self._pdf.make_indirect(Dictionary(Type=Name.Namespace, NS=uri))
        return self._namespaces[uri]

    def declare(self, root: Any) -> None:
        mapped = {f"/{tag}": name_object(role) for tag, role in self._role_of.items() if tag != role}
        if mapped:
            root["/RoleMap"] = Dictionary(mapped)
        if self._namespaces:
            root["/Namespaces"] = Array(self._namespaces.values())


class KeptRoles(Roles):
    """For a tree that keeps the role maps and namespaces of the file's own, which has `elements` and `root`."""

    def __init__(self, pdf: pikepdf.Pdf, elements: Sequence[Element], root: Any) -> None:
        super().__init__(pdf, ())
        self._role_map = objects.named_entries(root.get("/RoleMap"))
        self._declared = objects.items(root.get("/Namespaces"))
        self._resolver = RoleResolver(root.get("/RoleMap"), root.get("/Namespaces"))
        for each in (*self._declared, *_namespaces_in(root)):
            if uri := objects.text(objects.entries(each).get("/NS")):
                self._namespaces.setdefault(uri, each)
        self._before = {element.uid: (element.tag, element.namespace) for element in elements}
        self._uses_pdf_2 = any(element.role_namespace == _PDF_2 for element in elements)
        self._names: dict[tuple[str, str | None, str, bool], tuple[str, Any]] = {}

    def tag(self, element: Element) -> str:
        return self._name(element)[0]

    def namespace(self, element: Element) -> Any:
        return self._name(element)[1]

    def _name(self, element: Element) -> tuple[str, Any]:
        key = element.tag, element.namespace, element.role, self._is_retagged(element)
        if key not in self._names:
            self._names[key] = self._choose(*key)
        return self._names[key]

    def _is_retagged(self, element: Element) -> bool:
        return self._before.get(element.uid) != (element.tag, element.namespace)

    def _choose(self, own_tag: str, uri: str | None, role: str, is_retagged: bool) -> tuple[str, Any]:
        is_new = self._pdf.pdf_version >= "2.0" and _is_new(role)
        standard = _PDF_2 if is_new or (self._uses_pdf_2 and is_standard_in(role, _PDF_2)) else None
        # One that a correction made has no namespace yet, and is given that of the others.
        for tag, name in ((own_tag, standard if is_retagged and uri is None else uri), (role, standard)):
            namespace = self._namespace_named(name) if name else None
            if self._resolver.resolve(tag, namespace).role == role:
                return tag, namespace
        # The file's RoleMap leads this role's own name elsewhere.
        if not is_standard_in(role, None):
            return role, self._namespace_named(_PDF_2)
        alias = next(name for n in count(1) if f"/{(name := f'{role}-{n}')}" not in self._role_map)
        self._role_of[alias] = role
        return alias, None

    def declare(self, root: Any) -> None:
        if self._role_of:
            aliases = {f"/{tag}": name_object(role) for tag, role in self._role_of.items()}
            root["/RoleMap"] = Dictionary({**self._role_map, **aliases})
        declared = [each.objgen for each in self._declared if isinstance(each, Dictionary)]
        if added := [each for each in self._namespaces.values() if each.objgen not in declared]:
            root["/Namespaces"] = Array([*self._declared, *added])


def _namespaces_in(root: Any) -> Iterator[Any]:
    """Those that elements name, which a producer may not have declared."""
    stack, seen = objects.items(root.get("/K")), set()
    while stack:
        if isinstance(item := stack.pop(), Dictionary) and not (item.is_indirect and item.objgen in seen):
            seen.add(item.objgen)
            stack += objects.items(item.get("/K"))
            if "/NS" in item:
                yield item["/NS"]


def _is_new(tag: str) -> bool:
    return tag in _ONLY_IN_PDF_2 or (heading_level(tag) or 0) > 6


def is_mathml_element(element: Element) -> bool:
    return element.mathml and not is_standard(element.role)
