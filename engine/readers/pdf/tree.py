"""Reading the structure tree, and joining it to what the pages paint."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import ROOT_ROLE, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.attributes import AttributeReader, Attributes, has_mathml_file, read_id
from tagcorpus.engine.readers.pdf.matrices import transform_box
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.roles import RoleResolver
from tagcorpus.engine.readers.pdf.written import Written, WrittenObjects
from tagcorpus.engine.text import with_article

DIRECT_UIDS = 2**31
"""An element's uid is its object number. Those without one count on from here."""

_RARE_KEYS = frozenset([b"Alt", b"ActualText", b"Lang", b"ID", b"T", b"E", b"Ref", b"AF"])

Kid = Element | Content | Annotation


@dataclass(slots=True)
class _Open:
    entries: Written
    uid: int
    """0 for an array, whose members stand in its place."""
    page: int
    waiting: Iterator[Any]
    kids: list[Kid]


class TreeReader:
    def __init__(
        self, root: Any, written: WrittenObjects, painted: Painted, name: str, limits: Limits
    ) -> None:
        self._written, self._painted, self._name, self._limits = written, painted, name, limits
        self._root_number, self._root = written.open(root)
        self._pages = {sheet.object_number: sheet.number for sheet in painted.sheets}
        self._roles = RoleResolver(written.value(self._root.get(b"RoleMap")))
        self._attributes = AttributeReader(written.value(self._root.get(b"ClassMap")), written)
        self._tags: dict[tuple[bytes | None, bytes | None], tuple[str, str, bool]] = {}
        self._seen: set[int] = set()
        self._ancestors: set[int] = set()
        self._elements = 0
        self.problems: list[Problem] = []
        self.dangling: list[Problem] = []

    def read(self) -> Element:
        uid = self._root_number or DIRECT_UIDS
        stack = [self._open(self._root, uid, 0)]
        while True:
            parent = stack[-1]
            for kid in parent.waiting:
                if type(kid) is bytes and kid.isdigit():
                    self._claim(parent, parent.page, 0, int(kid))
                elif (opened := self._visit(kid, parent)) is not None:
                    stack.append(opened)
                    break
            else:
                stack.pop()
                if not stack:
                    return Element(ROOT_ROLE, tuple(parent.kids), ROOT_ROLE, uid)
                if parent.uid:
                    self._ancestors.discard(parent.uid)
                    stack[-1].kids.append(self._close(parent))

    def _open(self, entries: Written, uid: int, page: int) -> _Open:
        self._seen.add(uid)
        self._ancestors.add(uid)
        kids = entries.get(b"K")
        if type(kids) is bytes and kids[0] == 91:  # A bracket: the usual direct array.
            if (only := kids[1:-1].strip()).isdigit():
                return _Open(entries, uid, page, iter((only,)), [])
            members = self._written.open(kids)[1]
            return _Open(entries, uid, page, iter(members if type(members) is list else ()), [])
        return _Open(entries, uid, page, iter(() if kids is None else (kids,)), [])

    def _visit(self, kid: Any, parent: _Open) -> _Open | None:
        """Takes in a kid that is not a bare MCID. An element or an array is opened."""
        number, found = self._written.open(kid)
        page = parent.page
        if type(found) is not dict:
            if type(found) is list:
                return self._open_array(number, found, parent)
            if (mcid := objects.integer(found)) is not None:
                self._claim(parent, page, 0, mcid)
            return None
        if b"Pg" in found:
            page = self._pages.get(self._written.number(found[b"Pg"]), 0)
        if b"S" not in found:
            if b"MCID" in found:
                given = found[b"MCID"]
                mcid = int(given) if given.isdigit() else objects.integer(self._written.value(given))
                self._claim(parent, page, self._written.number(found.get(b"Stm")), mcid)
                return None
            if b"Obj" in found:
                parent.kids += self._painted.claim_object(self._written.number(found[b"Obj"]), page)
                return None
            if b"K" not in found:
                return None
        if number in self._seen:
            fault = "is its own ancestor" if number in self._ancestors else "has two parents"
            self.problems.append(Problem(f"{self._called(found)} (object {number}) {fault}", page or None))
            return None
        self._elements += 1
        limits = self._limits
        if self._elements > limits.elements:
            raise LimitError(f"{self._name}: has more than the limit of {limits.elements:,} elements")
        if len(self._ancestors) > limits.tree_depth:
            raise LimitError(
                f"{self._name}: its tree is nested deeper than the limit of {limits.tree_depth:,} (tree_depth)"
            )
        return self._open(found, number or DIRECT_UIDS + self._elements, page)

    def _open_array(self, number: int, members: list[Any], parent: _Open) -> _Open | None:
        if number in self._seen:
            if members:
                message = f"the kids of {self._called(parent.entries)} (object {number}) have two parents"
                self.problems.append(Problem(message, parent.page or None))
            return None
        if number:
            self._seen.add(number)
        return _Open(parent.entries, 0, parent.page, iter(members), parent.kids)

    def _claim(self, parent: _Open, page: int, stream: int, mcid: int | None) -> None:
        content = None if mcid is None or mcid < 0 else self._painted.claim(page, stream, mcid)
        if content is not None:
            parent.kids.append(content)
        else:
            fault = "which the page does not have" if page else "but names no page of the document"
            message = f"{self._called(parent.entries)} claims MCID {mcid}, {fault}"
            self.dangling.append(Problem(message, page or None))

    def _tag(self, entries: Written) -> tuple[str, str, bool]:
        """The tag, its role, and whether it is MathML."""
        key = entries.get(b"S"), entries.get(b"NS")
        found = self._tags.get(key)
        if found is None:
            tag = objects.name(self._written.value(key[0])) or ""
            found = self._tags[key] = tag, *self._roles.resolve(tag, self._written.value(key[1]))
        return found

    def _called(self, entries: Written) -> str:
        return with_article(self._tag(entries)[0] or "element")

    def _close(self, opened: _Open) -> Element:
        entries, kids, page = opened.entries, tuple(opened.kids), opened.page
        tag, role, mathml = self._tag(entries)
        attributes = self._attributes.read(entries.get(b"A"), entries.get(b"C"))
        if role in CELLS and ("ColSpan" in attributes or "RowSpan" in attributes):
            self._check_spans(attributes)
        if "BBox" in attributes:
            attributes = self._display_box(attributes, opened)
        if _RARE_KEYS.isdisjoint(entries):
            return Element(role, kids, tag, opened.uid, None, None, None, None, page, attributes, (), mathml)
        rare = {key: self._written.value(entries[key]) for key in _RARE_KEYS.intersection(entries)}
        for key in (b"T", b"E"):
            if text := objects.text(rare.get(key)):
                attributes = attributes | {key.decode(): text}
        return Element(
            role,
            kids,
            tag,
            opened.uid,
            alt=objects.text(rare.get(b"Alt")),
            actual_text=objects.text(rare.get(b"ActualText")),
            lang=objects.text(rare.get(b"Lang")),
            id=read_id(rare.get(b"ID")),
            page=page,
            attributes=attributes,
            refs=tuple(filter(None, map(objects.object_number, objects.items(rare.get(b"Ref"))))),
            mathml=mathml or has_mathml_file(rare.get(b"AF")),
        )

    def _check_spans(self, attributes: dict[str, Any]) -> None:
        limit = self._limits.table_span
        if max(attributes.get("RowSpan", 1), attributes.get("ColSpan", 1)) > limit:
            raise LimitError(
                f"{self._name}: has a cell that spans more than the limit of {limit:,} (table_span)"
            )

    def _display_box(self, attributes: dict[str, Any], opened: _Open) -> Attributes:
        page = opened.page if b"Pg" in opened.entries else _first_page(opened.kids) or opened.page
        if not page:
            return attributes
        return attributes | {"BBox": transform_box(attributes["BBox"], self._painted.sheets[page - 1].matrix)}


def _first_page(kids: list[Kid]) -> int:
    first = kids[0] if kids else None
    while isinstance(first, Element) and first.kids:
        first = first.kids[0]
    return first.page if first else 0
