"""The structure tree as it is written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model.content import Annotation, Content


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Element:
    """An element knows no parent, so an edited copy of a tree shares all that did not change."""

    role: str
    """The standard role that `tag` resolves to; the tag itself if it resolves to none."""
    kids: "tuple[Element | Content | Annotation, ...]" = ()
    tag: str = ""
    """The role as written in the file."""
    uid: int = 0
    """Unique in its document and kept by edited copies: what `refs` and links point at."""
    alt: str | None = None
    actual_text: str | None = None
    lang: str | None = None
    id: str | None = None
    page: int = 0
    """The page that it names or inherits; 0 if none. Only a fallback for an element that paints nothing."""
    attributes: Mapping[str, object] = field(default_factory=dict)
    """By their PDF names, with classes applied: RowSpan and ColSpan (int), Scope, ListNumbering and Summary
    (str), Headers (a tuple of ids), BBox (a box as displayed), and also T and E (str) from the element."""
    refs: tuple[int, ...] = ()
    mathml: bool = False
    """It is a MathML element, or has MathML as an associated file."""

    def __repr__(self) -> str:
        return f"<Element {self.role} with {len(self.kids)} kids>"

    @property
    def children(self) -> "list[Element]":
        return [kid for kid in self.kids if isinstance(kid, Element)]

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
        return (item for item in self.descend() if isinstance(item, Element))

    def contents(self) -> Iterator[Content]:
        return (item for item in self.descend() if isinstance(item, Content))
