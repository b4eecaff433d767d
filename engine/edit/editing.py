"""Edits that copy only the path to what changes, so the source and its mutants share the rest."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from tagcorpus.engine.model import Annotation, Content, Document, Element, Page, Problem, View, roles

Kid = Element | Content | Annotation
Transform = Callable[[Any], Sequence[Kid]]


def retagged(element: Element, role: str) -> Element:
    return replace(element, role=role, tag=role, namespace=None, role_namespace=None, unmapped=False)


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

    def __init__(self, view: View, *, prune: bool = False) -> None:
        """With `prune`, an element that the changes leave empty goes too, unless it is a cell."""
        self.view = view
        self._prune = prune
        self.ancestry = view.derived(Ancestry)
        self._uids = itertools.count(self.ancestry.last_uid + 1)
        self._originals: dict[int, int] = {}
        self._transforms: dict[Kid, Transform] = {}
        self._repainted: dict[Content, Sequence[Content]] = {}
        self._annotations: dict[Annotation, Annotation] = {}
        self.parent_tree_problems: list[Problem] = []
        """Those that no file with the edited tree could avoid."""

    def __len__(self) -> int:
        """The number of places changed."""
        return len(self._transforms)

    def new(self, role: str, kids: Iterable[Kid] = (), **fields: Any) -> Element:
        return Element(role, tuple(kids), role, next(self._uids), **fields)

    def twin(self, element: Element, kids: Iterable[Kid]) -> Element:
        """A second element like this one, less what may be said only once."""
        uid = next(self._uids)
        self._originals[uid] = self._originals.get(element.uid, element.uid)
        return replace(element, kids=tuple(kids), uid=uid, id=None, alt=None, actual_text=None)

    def rejoined(self, kids: Iterable[Kid]) -> list[Kid]:
        """The kids, with neighbours that were cut from one element, such as a link, made one again."""
        joined: list[Kid] = []
        for kid in kids:
            last = joined[-1] if joined else None
            original = self._originals.get(kid.uid) if isinstance(kid, Element) else None
            if (
                isinstance(kid, Element)
                and isinstance(last, Element)
                and original == self._originals.get(last.uid, last.uid)
            ):
                joined[-1] = replace(last, kids=last.kids + kid.kids)
            else:
                joined.append(kid)
        return joined

    def transform(self, item: Kid, transform: Transform) -> None:
        """Put `transform(item)` in the item's place, after the changes beneath it."""
        self._transforms[item] = transform

    def then(self, item: Kid, transform: Transform) -> None:
        """Transform whatever earlier changes put in the item's place."""
        earlier = self._transforms.get(item, lambda now: [now])
        self._transforms[item] = lambda now: [last for first in earlier(now) for last in transform(first)]

    def put(self, item: Kid, *instead: Kid) -> None:
        self.transform(item, lambda _: instead)

    def remove(self, item: Kid) -> None:
        self.put(item)

    def update(self, element: Element, **fields: Any) -> None:
        self.transform(element, lambda now: [replace(now, **fields)])

    def retag(self, element: Element, role: str, **fields: Any) -> None:
        self.transform(element, lambda now: [replace(retagged(now, role), **fields)])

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

    def change_annotation(self, annotation: Annotation, changed: Annotation) -> None:
        """In the tree and on its page."""
        self._annotations[annotation] = changed
        self.put(annotation, changed)

    def make_artifacts(self, contents: Iterable[Content]) -> None:
        for content in contents:
            self.repaint(content, [replace(content, artifact=True, mcid=None)])
            self.remove(content)

    def finish(self) -> Document:
        document = self.view.document
        if self.parent_tree_problems:
            problems = (*document.parent_tree_problems, *self.parent_tree_problems)
            document = replace(document, parent_tree_problems=problems)
        touched = {each.page for each in self._repainted} | {each.page for each in self._annotations}
        pages = tuple(self._repaint(page) if page.number in touched else page for page in document.pages)
        return replace(document, root=self._rebuild(), pages=pages)

    def _repaint(self, page: Page) -> Page:
        contents: list[Content] = []
        pending = list(reversed(page.contents))
        while pending:
            parts = self._repainted.get(content := pending.pop(), [content])
            # A part may have been cut again.
            if content in parts:
                contents += parts
            else:
                pending += reversed(parts)
        annotations = tuple(self._annotations.get(each, each) for each in page.annotations)
        return replace(page, contents=tuple(contents), annotations=annotations)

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
                made = [now] if transform is None else transform(now)
                emptied = self._prune and kid in rebuilt and not rebuilt[kid].kids
                emptied = emptied and rebuilt[kid].role not in roles.CELLS
                kids.extend(each for each in made if not (emptied and each is now))
            rebuilt[element] = replace(element, kids=tuple(kids))
        return rebuilt.get(root, root)
