"""Reading the structure tree, and joining it to what the pages paint."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pikepdf import Array, Dictionary

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import ROOT_ROLE, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.attributes import AttributeReader, has_mathml_file, read_id
from tagcorpus.engine.readers.pdf.matrices import transform_box
from tagcorpus.engine.readers.pdf.objects import Entries
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.roles import RoleResolver
from tagcorpus.engine.text import with_article

DIRECT_UIDS = 2**31
"""An element's uid is its object number. Those without one count on from here."""

_PLAIN_KEYS = frozenset(["/Type", "/S", "/P", "/K", "/Pg", "/A", "/C", "/NS"])

Kid = Element | Content | Annotation


@dataclass(slots=True)
class _Open:
    entries: Entries
    uid: int
    page: int
    waiting: Iterator[Any]
    kids: list[Kid] = field(default_factory=list)


class TreeReader:
    def __init__(self, root: Dictionary, painted: Painted, name: str, limits: Limits) -> None:
        self._root, self._painted, self._name, self._limits = root, painted, name, limits
        self._pages = {sheet.object_number: sheet.number for sheet in painted.sheets}
        self._roles = RoleResolver(root.get("/RoleMap"))
        self._plain_roles: dict[str, tuple[str, bool]] = {}
        self._attributes = AttributeReader(root.get("/ClassMap"))
        self._seen: set[int] = set()
        self._ancestors: set[int] = set()
        self._elements = 0
        self.problems: list[Problem] = []
        self.dangling: list[Problem] = []

    def read(self) -> Element:
        uid = objects.object_number(self._root) or DIRECT_UIDS
        stack = [self._open(objects.entries(self._root), uid, 0)]
        while True:
            parent = stack[-1]
            for kid in parent.waiting:
                if type(kid) is int:
                    self._claim(parent, parent.page, 0, kid)
                elif (opened := self._visit(kid, parent)) is not None:
                    stack.append(opened)
                    if len(stack) > self._limits.tree_depth + 1:
                        limit = self._limits.tree_depth
                        raise LimitError(
                            f"{self._name}: its structure tree is nested past the limit of {limit:,}"
                        )
                    break
            else:
                stack.pop()
                self._ancestors.discard(parent.uid)
                if not stack:
                    return Element(ROOT_ROLE, tuple(parent.kids), ROOT_ROLE, uid)
                if parent.uid:
                    stack[-1].kids.append(self._close(parent))

    def _open(self, entries: Entries, uid: int, page: int) -> _Open:
        self._seen.add(uid)
        self._ancestors.add(uid)
        kids = entries.get("/K")
        waiting = [kids] if type(kids) is int else self._flatten(kids, entries, page)
        return _Open(entries, uid, page, iter(waiting), [])

    def _flatten(self, kids: Any, entries: Entries, page: int) -> list[Any]:
        if not isinstance(kids, Array):
            return objects.items(kids)
        number = kids.objgen[0]
        if number and number in self._seen:
            # Shared by reference, direct elements could be met without end.
            if len(kids):
                self.problems.append(
                    Problem(f"the kids of {_called(entries)} have two parents", page or None)
                )
            return []
        self._seen.add(number)
        return list(kids)

    def _visit(self, kid: Any, parent: _Open) -> _Open | None:
        """Takes in a kid that is not a bare MCID. An element is opened."""
        if not isinstance(kid, Dictionary):
            if isinstance(kid, Array):
                # An array inside /K is read as if its members stood in its place.
                members = iter(self._flatten(kid, parent.entries, parent.page))
                return _Open(parent.entries, 0, parent.page, members, parent.kids)
            if (mcid := objects.integer(kid)) is not None:
                self._claim(parent, parent.page, 0, mcid)
            return None
        entries: Entries = dict(kid.items())
        page = parent.page
        if "/Pg" in entries:
            page = self._pages.get(objects.object_number(entries["/Pg"]), 0)
        if "/S" not in entries:
            if "/MCID" in entries:
                stream = objects.object_number(entries["/Stm"]) if "/Stm" in entries else 0
                self._claim(parent, page, stream, objects.integer(entries["/MCID"]))
                return None
            if "/Obj" in entries:
                parent.kids += self._painted.claim_object(entries["/Obj"], page)
                return None
            if "/K" not in entries:
                return None
        uid = kid.objgen[0] or DIRECT_UIDS + self._elements + 1
        if uid in self._seen:
            fault = "is its own ancestor" if uid in self._ancestors else "has two parents"
            self.problems.append(Problem(f"{_called(entries)} (object {uid}) {fault}", page or None))
            return None
        self._elements += 1
        if self._elements > self._limits.elements:
            raise LimitError(f"{self._name}: has more than the limit of {self._limits.elements:,} elements")
        return self._open(entries, uid, page)

    def _claim(self, parent: _Open, page: int, stream: int, mcid: int | None) -> None:
        content = self._painted.claim(page, stream, mcid)
        if content is not None:
            parent.kids.append(content)
        else:
            fault = "which the page does not have" if page else "but names no page"
            self.dangling.append(
                Problem(f"{_called(parent.entries)} claims MCID {mcid}, {fault}", page or None)
            )

    def _close(self, opened: _Open) -> Element:
        entries = opened.entries
        tag = objects.name(entries.get("/S")) or ""
        if "/NS" in entries:
            role, mathml = self._roles.resolve(tag, entries["/NS"])
        else:
            if tag not in self._plain_roles:
                self._plain_roles[tag] = self._roles.resolve(tag, None)
            role, mathml = self._plain_roles[tag]
        attributes = self._attributes.read(entries)
        if "BBox" in attributes:
            attributes = self._display_box(attributes, opened)
        kids, page = tuple(opened.kids), opened.page
        if _PLAIN_KEYS.issuperset(entries):
            return Element(role, kids, tag, opened.uid, None, None, None, None, page, attributes, (), mathml)
        for key in ("T", "E"):
            if text := objects.text(entries.get("/" + key)):
                attributes = attributes | {key: text}
        return Element(
            role,
            kids,
            tag,
            opened.uid,
            alt=objects.text(entries.get("/Alt")),
            actual_text=objects.text(entries.get("/ActualText")),
            lang=objects.text(entries.get("/Lang")),
            id=read_id(entries.get("/ID")),
            page=page,
            attributes=attributes,
            refs=tuple(filter(None, map(objects.object_number, objects.items(entries.get("/Ref"))))),
            mathml=mathml or has_mathml_file(entries.get("/AF")),
        )

    def _display_box(self, attributes: dict[str, Any], opened: _Open) -> dict[str, Any]:
        page = opened.page if "/Pg" in opened.entries else _first_page(opened.kids) or opened.page
        if not page:
            return attributes
        return attributes | {"BBox": transform_box(attributes["BBox"], self._painted.sheets[page - 1].matrix)}


def _first_page(kids: list[Kid]) -> int:
    first = kids[0] if kids else None
    while isinstance(first, Element) and not first.page and first.kids:
        first = first.kids[0]
    return first.page if first else 0


def _called(entries: Entries) -> str:
    tag = objects.name(entries.get("/S"))
    return with_article(tag) if tag else "the root"
