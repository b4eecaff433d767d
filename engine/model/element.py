"""The structure tree as it is written."""

from collections.abc import Iterator, Mapping
from dataclasses import field
from operator import attrgetter
from typing import Any

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model.attributes import IgnoredAttribute
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.records import record


@record
class Element:
    """An element knows no parent, so an edited copy of a tree shares all that did not change."""

    role: str
    """The standard role that `tag` resolves to; the tag itself if it resolves to none.

    A standard name in a private namespace is no standard role, and is given as `{namespace}H1`."""
    kids: "tuple[Element | Content | Annotation, ...]" = ()
    tag: str = ""
    """The role as written in the file."""
    uid: int = 0
    """Unique in its document and kept by edited copies: what `refs` and links point at."""
    alt: str | None = None
    actual_text: str | None = None
    lang: str | None = None
    """An empty one says that the language is unknown."""
    id: str | None = None
    page: int = 0
    """The page that it names or inherits; 0 if none. Only a fallback for an element that paints nothing."""
    attributes: Mapping[str, object] = field(default_factory=dict)
    """By their PDF names, with classes applied: those in `attributes.py`, where they are under their owner and
    well formed. A count is an int, Headers a tuple of ids, BBox a box as displayed, and a name a str."""
    refs: tuple[int, ...] = ()
    mathml: bool = False
    """It is a MathML element, or has MathML as an associated file."""
    mathml_file: str | None = None
    """The markup of that file."""
    namespace: str | None = None
    """The URI of the namespace that `tag` is in, if it names one."""
    role_namespace: str | None = None
    """The same for `role`, where the mapping ends."""
    unmapped: bool = False
    """Its tag leads to no role that is standard in its namespace. `Title` outside PDF 2.0's is such a tag."""
    ignored_attributes: tuple[IgnoredAttribute, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Element, _FIELDS(self)

    def __repr__(self) -> str:
        return f"<Element {self.role} with {len(self.kids)} kids>"

    @property
    def children(self) -> "list[Element]":
        return [kid for kid in self.kids if isinstance(kid, Element)]

    @property
    def expansion(self) -> str | None:
        """Its E."""
        text = self.attributes.get("E")
        return text if isinstance(text, str) else None

    @property
    def declared_box(self) -> Box | None:
        box = self.attributes.get("BBox")
        return box if isinstance(box, tuple) and len(box) == 4 else None

    def descend(self) -> "Iterator[Element | Content | Annotation]":
        """Itself and everything beneath it, in tree order."""
        stack: list[Element | Content | Annotation] = [self]
        while stack:
            item = stack.pop()
            yield item
            if isinstance(item, Element):
                stack.extend(reversed(item.kids))

    def elements(self) -> "Iterator[Element]":
        stack = [self]
        while stack:
            yield (element := stack.pop())
            for kid in element.kids[::-1]:
                if isinstance(kid, Element):
                    stack.append(kid)

    def contents(self) -> Iterator[Content]:
        return (item for item in self.descend() if isinstance(item, Content))


_FIELDS = attrgetter(*Element.__match_args__)
