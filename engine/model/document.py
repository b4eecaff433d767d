"""What a reader makes of a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS

if TYPE_CHECKING:
    from tagcorpus.engine.model.node import Node
    from tagcorpus.engine.model.view import View

ROOT_ROLE = "StructTreeRoot"


class Problem(NamedTuple):
    message: str
    page: int | None = None


class GaveUp(Problem):
    """Reading stopped at a limit. A renderer has none, and might never finish."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Page:
    number: int
    width: float
    height: float
    contents: tuple[Content, ...] = ()
    """All that it paints, whether tagged, artifact or unmarked. The tree holds these same objects."""
    annotations: tuple[Annotation, ...] = ()
    tab_order: str | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Document:
    root: Element | None
    """Has the role `ROOT_ROLE` and the top elements as kids. None if there is no structure tree."""
    pages: tuple[Page, ...] = ()
    """Empty in a format without pages."""
    name: str = ""
    lang: str | None = None
    title: str | None = None
    unread: tuple[Problem, ...] = ()
    """Content that could not be read."""
    tree_problems: tuple[Problem, ...] = ()
    """Elements that are their own ancestors or have two parents. The tree holds each once."""
    dangling: tuple[Problem, ...] = ()
    """MCIDs that the tree claims, with no page or no content."""
    parent_tree_problems: Sequence[Problem] = ()
    """Where the ParentTree does not lead back to the claiming element; found on first use."""
    _views: "dict[frozenset[str], View]" = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Document {self.name!r} with {len(self.pages)} pages>"

    @property
    def is_tagged(self) -> bool:
        """Whether there is a tree, and it holds anything."""
        return self.root is not None and any(
            bool(item.runs or item.graphics) if isinstance(item, Content) else isinstance(item, Annotation)
            for item in self.root.descend()
        )

    def view(self, wrappers: frozenset[str] = DEFAULT_WRAPPERS) -> "View":
        """The document normalised for these wrapper roles, built once."""
        from tagcorpus.engine.model.view import View

        if wrappers not in self._views:
            with paused_collection():
                self._views[wrappers] = View(self, wrappers)
        return self._views[wrappers]

    def select(self, selector: str) -> "list[Node]":
        """The elements of the normalised tree that match a selector, in tree order."""
        from tagcorpus.engine.selectors import select

        return select(self.view(), selector)
