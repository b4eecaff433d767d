"""Reading the structure tree, and joining it to what the pages paint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.attributes import OWN_ENTRIES
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import Breach, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.roles import CELLS, MATHML_NAMESPACE, ROOT_ROLE
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.attributes import AttributeReader, Attributes, read_id, read_mathml_file
from tagcorpus.engine.readers.pdf.matrices import transform_box
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.roles import Resolved, RoleResolver
from tagcorpus.engine.readers.pdf.written import Written, WrittenObjects
from tagcorpus.engine.text import with_article

DIRECT_UIDS = 2**31
"""An element's uid is its object number. Those without one count on from here."""

_RARE_KEYS = frozenset([b"Alt", b"ActualText", b"Lang", b"Ref", b"AF", *map(str.encode, OWN_ENTRIES)])

Kid = Element | Content | Annotation


@dataclass(slots=True)
class _Open:
    entries: Written
    uid: int
    """0 for an array, whose members stand in its place."""
    page: int
    waiting: Iterator[Any]
    kids: list[Kid]
    number: int = 0
    """The object that its kids name as their parent; 0 if it is a direct one."""
    gives_lang: bool = False
    """Whether it or an ancestor has a Lang."""
    reference: Any = None
    """How its own parent wrote `number`, as its kids nearly always do too."""


class TreeReader:
    def __init__(
        self, root: Any, written: WrittenObjects, painted: Painted, name: str, limits: Limits
    ) -> None:
        self._written, self._painted, self._name, self._limits = written, painted, name, limits
        self._root_number, self._root = written.open(root)
        self._pages = {sheet.object_number: sheet.number for sheet in painted.sheets}
        self._page_numbers: dict[bytes, int] = {}
        self.roles = RoleResolver(
            *(written.value(self._root.get(key)) for key in (b"RoleMap", b"Namespaces"))
        )
        self._attributes = AttributeReader(written.value(self._root.get(b"ClassMap")), written)
        self._tags: dict[tuple[bytes | None, bytes | None], Resolved] = {}
        self._seen: set[int] = set()
        self._ancestors: set[int] = set()
        self._elements = 0
        self.problems: list[Problem] = []
        self.dangling: list[Problem] = []
        self.breaches: list[Problem] = []
        self._referring: list[Element] = []

    def read(self) -> Element:
        uid = self._root_number or DIRECT_UIDS
        self._seen.add(uid)
        self._ancestors.add(uid)
        stack = [_Open(self._root, uid, 0, iter(self._kids(self._root)), [], self._root_number)]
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
                    self._check_refs()
                    return Element(ROOT_ROLE, tuple(parent.kids), ROOT_ROLE, uid)
                if parent.uid:
                    self._ancestors.discard(parent.uid)
                    stack[-1].kids.append(self._close(parent))

    def _kids(self, entries: Written) -> Sequence[Any]:
        kids = entries.get(b"K")
        if type(kids) is bytes and kids[0] == 91:  # A bracket: the usual direct array.
            if (only := kids[1:-1].strip()).isdigit():
                return (only,)
            members = self._written.open(kids)[1]
            return members if type(members) is list else ()
        return () if kids is None else (kids,)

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
        if (named := found.get(b"Pg")) is not None:
            page = self._page_numbers.get(named) or self._page_number(named)
        if b"S" not in found:
            if b"MCID" in found:
                given = found[b"MCID"]
                mcid = int(given) if given.isdigit() else objects.integer(self._written.value(given))
                self._claim(parent, page, self._written.number(found.get(b"Stm")), mcid)
                return None
            if b"Obj" in found:
                claimed = self._painted.claim_object(self._written.number(found[b"Obj"]), page)
                parent.kids += claimed
                if not claimed:
                    self._note(Breach.OBJECT_MISSING, parent, "refers to an object that is on no page")
                return None
            if b"K" not in found:
                return None
        if number in self._seen:
            fault = "is its own ancestor" if number in self._ancestors else "has two parents"
            self.problems.append(
                Problem(f"{self._called(found)} (object {number}) {fault}", page or None, uid=number)
            )
            return None
        self._elements += 1
        limits = self._limits
        if self._elements > limits.elements:
            raise LimitError(f"{self._name}: has more than the limit of {limits.elements:,} elements")
        if len(self._ancestors) > limits.tree_depth:
            raise LimitError(
                f"{self._name}: its tree is nested deeper than the limit of {limits.tree_depth:,} (tree_depth)"
            )
        uid, gives_lang = number or DIRECT_UIDS + self._elements, parent.gives_lang or b"Lang" in found
        self._seen.add(uid)
        self._ancestors.add(uid)
        reference = kid if type(kid) is bytes else None
        opened = _Open(found, uid, page, iter(self._kids(found)), [], number, gives_lang, reference)
        named = found.get(b"P", b"null")
        if parent.number and named != parent.reference and self._written.number(named) != parent.number:
            fault = (
                "names another parent than the element that holds it" if b"P" in found else "names no parent"
            )
            self._note(Breach.WRONG_PARENT, opened, fault)
        return opened

    def _page_number(self, written: bytes) -> int:
        self._page_numbers[written] = page = self._pages.get(self._written.number(written), 0)
        return page

    def _note(self, breach: Breach, opened: _Open, fault: str) -> None:
        message = f"{self._called(opened.entries)} {fault}"
        self.breaches.append(Problem(message, opened.page or None, breach, uid=opened.uid or opened.number))

    def _check_refs(self) -> None:
        for element in self._referring:
            if not self._seen.issuperset(element.refs):
                message = f"the Ref of {with_article(element.tag)} leads to no element of the tree"
                self.breaches.append(
                    Problem(message, element.page or None, Breach.REF_DANGLING, uid=element.uid)
                )

    def _open_array(self, number: int, members: list[Any], parent: _Open) -> _Open | None:
        if number in self._seen:
            if members:
                message = f"the kids of {self._called(parent.entries)} (object {number}) have two parents"
                self.problems.append(Problem(message, parent.page or None))
            return None
        if number:
            self._seen.add(number)
        return replace(parent, uid=0, waiting=iter(members))

    def _claim(self, parent: _Open, page: int, stream: int, mcid: int | None) -> None:
        content = None if mcid is None or mcid < 0 else self._painted.claim(page, stream, mcid)
        if content is not None:
            parent.kids.append(content)
            if parent.gives_lang:
                self._painted.lang_around.pop(content, None)
        else:
            fault = "which the page does not have" if page else "but names no page of the document"
            message = f"{self._called(parent.entries)} claims MCID {mcid}, {fault}"
            self.dangling.append(Problem(message, page or None, uid=parent.uid or parent.number))

    def _tag(self, entries: Written) -> Resolved:
        key = entries.get(b"S"), entries.get(b"NS")
        found = self._tags.get(key)
        if found is None:
            tag = objects.name(self._written.value(key[0])) or ""
            found = self._tags[key] = self.roles.resolve(tag, self._written.value(key[1]))
        return found

    def _called(self, entries: Written) -> str:
        return with_article(self._tag(entries).tag or "element")

    def _close(self, opened: _Open) -> Element:
        entries, kids, page = opened.entries, tuple(opened.kids), opened.page
        tag, role, namespace, role_namespace, unmapped = self._tag(entries)
        mathml = role_namespace == MATHML_NAMESPACE
        attributes, ignored = self._attributes.read(entries.get(b"A"), entries.get(b"C"))
        if role in CELLS and ("ColSpan" in attributes or "RowSpan" in attributes):
            self._check_spans(attributes)
        if "BBox" in attributes:
            attributes = self._display_box(attributes, opened)
        given_id = read_id(self._written.value(entries[b"ID"])) if b"ID" in entries else None
        if _RARE_KEYS.isdisjoint(entries):
            plain = (None, None, None, given_id, page, attributes, (), mathml, None)
            return Element(role, kids, tag, opened.uid, *plain, namespace, role_namespace, unmapped, ignored)
        rare = {key: self._written.value(entries[key]) for key in _RARE_KEYS.intersection(entries)}
        for key in OWN_ENTRIES:
            value = rare.get(key.encode())
            if text := objects.name(value) if key == "PhoneticAlphabet" else objects.text(value):
                attributes = attributes | {key: text}
        markup = read_mathml_file(rare.get(b"AF"))
        element = Element(
            role,
            kids,
            tag,
            opened.uid,
            alt=objects.text(rare.get(b"Alt")),
            actual_text=objects.text(rare.get(b"ActualText")),
            lang=objects.text(rare.get(b"Lang")),
            id=given_id,
            page=page,
            attributes=attributes,
            refs=tuple(filter(None, map(objects.object_number, objects.items(rare.get(b"Ref"))))),
            mathml=mathml or markup is not None,
            mathml_file=markup,
            namespace=namespace,
            role_namespace=role_namespace,
            unmapped=unmapped,
            ignored_attributes=ignored,
        )
        if element.refs:
            self._referring.append(element)
        return element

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
