"""Edits that copy only the path to what changes, so the source and its mutants share the rest."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from tagcorpus.engine.model import Annotation, Content, Document, Element, Page, Problem, View

Kid = Element | Content | Annotation
Transform = Callable[[Any], Sequence[Kid]]


class Ancestry:
    """What the tree as written does not say of itself: who holds what."""

    def __init__(self, view: View) -> None:
        self.root = view.root.element
        self.holders: dict[Kid, list[Element]] = defaultdict(list)
        """Content that is claimed twice has two."""
        self.depth = {self.root: 0}
        self.replaced: set[Element] = set()
        """Elements beneath an ActualText, which is read whatever becomes of them."""
        for element in self.root.elements():
            covers = element.actual_text is not None or element in self.replaced
            for kid in element.kids:
                self.holders[kid].append(element)
                if isinstance(kid, Element):
                    self.depth[kid] = self.depth[element] + 1
                    if covers:
                        self.replaced.add(kid)
        self.last_uid = max(element.uid for element in self.depth)


class Edit:
    """Changes to one document, collected and then applied from the leaves upward."""

    def __init__(self, view: View, random: Random) -> None:
        self.view = view
        self.random = random
        self.ancestry = view.derived(Ancestry)
        self._uids = itertools.count(self.ancestry.last_uid + 1)
        self._transforms: dict[Kid, Transform] = {}
        self._repainted: dict[Content, Sequence[Content]] = {}
        self.parent_tree_problems: list[Problem] = []
        """Those that no file with the edited tree could avoid."""

    def __len__(self) -> int:
        """The number of places changed."""
        return len(self._transforms)

    def new(self, role: str, kids: Iterable[Kid] = (), **fields: Any) -> Element:
        return Element(role, tuple(kids), role, next(self._uids), **fields)

    def twin(self, element: Element, kids: Iterable[Kid]) -> Element:
        """A second element like this one, less what may be said only once."""
        return replace(element, kids=tuple(kids), uid=next(self._uids), id=None, alt=None, actual_text=None)

    def transform(self, item: Kid, transform: Transform) -> None:
        """Put `transform(item)` in the item's place, after the changes beneath it."""
        self._transforms[item] = transform

    def put(self, item: Kid, *instead: Kid) -> None:
        self.transform(item, lambda _: instead)

    def remove(self, item: Kid) -> None:
        self.put(item)

    def update(self, element: Element, **fields: Any) -> None:
        self.transform(element, lambda now: [replace(now, **fields)])

    def retag(self, element: Element, role: str, **fields: Any) -> None:
        self.update(element, role=role, tag=role, **fields)

    def add_after(self, item: Kid, *added: Kid) -> None:
        self.transform(item, lambda now: [now, *added])

    def reorder(self, places: Sequence[Element], order: Sequence[Element]) -> None:
        for place, element in zip(places, order, strict=True):
            self.put(place, element)

    def swap(self, first: Element, second: Element) -> None:
        self.reorder([first, second], [second, first])

    def repaint(self, content: Content, parts: Sequence[Content]) -> None:
        """Mark the same glyphs and graphics of a page another way. The tree is for the caller to change."""
        self._repainted[content] = parts

    def make_artifacts(self, contents: Iterable[Content]) -> None:
        for content in contents:
            self.repaint(content, [replace(content, artifact=True, mcid=None)])
            self.remove(content)

    def finish(self) -> Document:
        document = self.view.document
        if self.parent_tree_problems:
            problems = (*document.parent_tree_problems, *self.parent_tree_problems)
            document = replace(document, parent_tree_problems=problems)
        touched = {content.page for content in self._repainted}
        pages = tuple(self._repaint(page) if page.number in touched else page for page in document.pages)
        return replace(document, root=self._rebuild(), pages=pages)

    def _repaint(self, page: Page) -> Page:
        parts = (part for content in page.contents for part in self._repainted.get(content, [content]))
        return replace(page, contents=tuple(parts))

    def _rebuild(self) -> Element:
        holders, root = self.ancestry.holders, self.ancestry.root
        stale: set[Element] = set()
        pending = list(self._transforms)
        while pending:
            unseen = set(holders.get(pending.pop(), ())) - stale
            stale |= unseen
            pending.extend(unseen)
        rebuilt: dict[Kid, Element] = {}
        for element in sorted(stale, key=lambda each: (-self.ancestry.depth[each], each.uid)):
            kids: list[Kid] = []
            for kid in element.kids:
                now, transform = rebuilt.get(kid, kid), self._transforms.get(kid)
                kids.extend([now] if transform is None else transform(now))
            rebuilt[element] = replace(element, kids=tuple(kids))
        return rebuilt.get(root, root)
