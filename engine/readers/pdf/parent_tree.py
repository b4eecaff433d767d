"""Whether the ParentTree leads from content back to the element that claims it, and the IDTree from an ID."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from tagcorpus.engine.model.content import Annotation, Content, Page
from tagcorpus.engine.model.document import Breach, Problem
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.attributes import read_id
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.written import WrittenObjects
from tagcorpus.engine.text import quoted, with_article


class ParentTree:
    def __init__(self, top: Any, written: WrittenObjects, sheets: list[Sheet], root: Element) -> None:
        self._written, self._sheets = written, sheets
        entries = written.open(top)[1]
        self._tree, self._id_tree = entries.get(b"ParentTree"), entries.get(b"IDTree")
        self._entries: dict[int, Any] = {}
        self._arrays: dict[int, list[int] | None] = {}
        self._of_pages: dict[int, list[int]] = {}
        self._holders: dict[int, str] = {}
        """Who has each key."""
        self._keys: dict[str, int | None] = {}
        self._annotations: dict[int, list[Any]] = {}
        self._elements = list(root.elements())
        self._problems: list[Problem] = []

    @cached_property
    def _roles(self) -> dict[int, str]:
        return {element.uid: element.tag for element in self._elements}

    def problems(self) -> list[Problem]:
        claims = ((each, kid) for each in self._elements for kid in each.kids if not isinstance(kid, Element))
        if self._tree is None:
            return (
                [Problem("the document has no ParentTree", breach=Breach.NO_PARENT_TREE)]
                if next(claims, None)
                else []
            )
        self._read()
        for sheet in self._sheets:
            if "/StructParents" in sheet.entries:
                self._key(f"page {sheet.number}", sheet.entries, "StructParents", sheet.number)
        for element, kid in claims:
            if isinstance(kid, Annotation):
                self._check_annotation(element, kid)
            elif not self._is_led_to(element, kid):
                self._check_content(element, kid)
        return self._problems

    def breaches(self, pages: Sequence[Page]) -> Iterator[Problem]:
        """After `problems`: elements that only the ParentTree knows, and IDs that the IDTree does not."""
        claimed = {kid for each in self._elements for kid in each.kids if isinstance(kid, Content)}
        for sheet, page in zip(self._sheets, pages, strict=True):
            loose = [each for each in page.contents if each.mcid is not None and each not in claimed]
            key = objects.integer(sheet.entries.get("/StructParents"))
            owners = self._written.open(self._entries.get(key))[1] if loose and key is not None else None
            for content in loose if isinstance(owners, list) else ():
                if owners and not content.stream and content.mcid is not None and content.mcid < len(owners):
                    yield from self._cut_off(owners[content.mcid], content)
        pairs = self._pairs(self._id_tree, b"Names")
        listed = {(read_id(key), self._written.number(value)) for key, value in pairs}
        for element in self._elements:
            if element.id is not None and (element.id, element.uid) not in listed:
                message = f"the IDTree does not lead from {quoted(element.id)} to its {element.tag}"
                yield Problem(message, element.page or None, Breach.ID_NOT_LISTED, uid=element.uid)

    def _cut_off(self, owner: Any, content: Content) -> Iterator[Problem]:
        number, entries = self._written.open(owner)
        if isinstance(entries, dict) and number not in self._roles:
            tag = objects.name(self._written.value(entries.get(b"S"))) or "element"
            text = f" ({quoted(content.painted, 40)})" if content.painted.strip() else ""
            message = f"{with_article(tag)}{text} is not reached from the root of the tree"
            yield Problem(message, content.page, Breach.ELEMENT_CUT_OFF, content, number)

    def _read(self) -> None:
        for written, value in self._pairs(self._tree, b"Nums"):
            if (key := objects.integer(written)) is not None:
                if key in self._entries:
                    self._problems.append(Problem(f"the ParentTree has the key {key} twice"))
                self._entries.setdefault(key, value)

    def _pairs(self, tree: Any, leaves: bytes) -> Iterator[tuple[Any, Any]]:
        """The keys of a number or name tree, with their values as written: qpdf would parse each element."""
        stack, seen = [tree], set()
        while stack:
            number, node = self._written.open(stack.pop())
            if number in seen:
                continue
            if number:
                seen.add(number)
            if isinstance(node, list):
                stack += reversed(node)
            elif isinstance(node, dict):
                stack.append(node.get(b"Kids"))
                if isinstance(flat := self._written.open(node.get(leaves))[1], list):
                    for key, value in zip(flat[::2], flat[1::2], strict=False):
                        yield self._written.open(key)[1], value

    def _key(self, holder: str, entries: objects.Entries, name: str, page: int) -> int | None:
        """The key of a page, form or annotation. What is wrong with it is said once, and gives None."""
        if holder not in self._keys:
            key, fault = objects.integer(entries.get("/" + name)), None
            if key is None:
                fault = f"{holder} has no {name} key"
            elif self._holders.setdefault(key, holder) != holder:
                fault = f"{self._holders[key]} and {holder} share the ParentTree key {key}"
            self._keys[holder] = None if fault else key
            if fault:
                self._problems.append(Problem(fault, page))
        return self._keys[holder]

    def _is_led_to(self, element: Element, content: Content) -> bool:
        """The usual case, once the page's array has been found."""
        owners, mcid = None if content.stream else self._of_pages.get(content.page), content.mcid
        return owners is not None and mcid is not None and mcid < len(owners) and owners[mcid] == element.uid

    def _check_annotation(self, element: Element, annotation: Annotation) -> None:
        page = annotation.page
        if page not in self._annotations:
            self._annotations[page] = objects.items(self._sheets[page - 1].entries.get("/Annots"))
        value = self._annotations[page][annotation.index]
        holder = f"{annotation.subtype} annotation {annotation.index + 1} of page {page}"
        key = self._key(holder, objects.entries(value), "StructParent", page)
        if key is not None:
            found = self._written.number(self._entries.get(key))
            itself = found == objects.object_number(value)
            self._compare(holder, found, element, annotation, "the annotation itself" if itself else None)

    def _check_content(self, element: Element, content: Content) -> None:
        page = content.page
        holder = f"the XObject {content.stream}" if content.stream else f"page {page}"
        entries = self._sheets[page - 1].entries
        if content.stream and holder not in self._keys:
            entries = objects.entries(self._written.object(content.stream))
        key = self._key(holder, entries, "StructParent" if content.mcid is None else "StructParents", page)
        if key is None:
            return
        if content.mcid is None:
            self._compare(holder, self._written.number(self._entries.get(key)), element, content)
            return
        if key not in self._arrays:
            members = self._written.open(self._entries.get(key))[1]
            self._arrays[key] = (
                list(map(self._written.number, members)) if isinstance(members, list) else None
            )
            if self._arrays[key] is None:
                message = f"the ParentTree has no array for {holder} (key {key})"
                self._problems.append(Problem(message, page, Breach.NO_PARENT_TREE))
        owners = self._arrays[key]
        if owners is not None:
            if not content.stream:
                self._of_pages[page] = owners
            found = owners[content.mcid] if content.mcid < len(owners) else 0
            if found != element.uid:
                text = f" ({quoted(content.painted, 40)})" if content.painted.strip() else ""
                self._compare(f"MCID {content.mcid} of {holder}{text}", found, element, content)

    def _compare(
        self, what: str, found: int, element: Element, kid: Content | Annotation, instead: str | None = None
    ) -> None:
        if found != element.uid:
            if instead is None:
                tag = self._roles.get(found)
                instead = with_article(tag) if tag else "something outside the tree" if found else "nothing"
                instead = f"another {tag}" if tag == element.tag else instead
            message = (
                f"the ParentTree leads from {what} to {instead}, not to the {element.tag} that claims it"
            )
            self._problems.append(Problem(message, kid.page, None, kid, element.uid))
