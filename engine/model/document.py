"""What a reader makes of a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model.content import Annotation, Content, Page
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
from tagcorpus.engine.model.view import View


class Breach(StrEnum):
    """A rule on how tagging is written, which a `Problem` breaks."""

    MARK_LEFT_OPEN = "mark_left_open"
    """A marked-content sequence has no EMC."""
    MARK_CROSSES_TEXT_OBJECT = "mark_crosses_text_object"
    """A sequence opens between BT and ET and ends outside them."""
    MARK_NEVER_OPENED = "mark_never_opened"
    """An EMC closes nothing."""
    MCID_OPENED_TWICE = "mcid_opened_twice"
    MCID_IN_MCID = "mcid_in_mcid"
    ARTIFACT_IN_MCID = "artifact_in_mcid"
    MCID_IN_ARTIFACT = "mcid_in_artifact"
    FORM_DRAWN_TWICE = "form_drawn_twice"
    """A form XObject that holds MCIDs is drawn more than once."""
    REFERENCE_XOBJECT = "reference_xobject"
    """A form stands for a page of another file, whose tags are not in this tree."""
    WRONG_PARENT = "wrong_parent"
    """An element's P is missing, or is not the element that has it as a kid."""
    OBJECT_MISSING = "object_missing"
    """An object reference leads to nothing that is on a page."""
    REF_DANGLING = "ref_dangling"
    """A Ref leads to no element of the tree."""
    ELEMENT_CUT_OFF = "element_cut_off"
    """The ParentTree leads to an element that the root does not."""
    NO_PARENT_TREE = "no_parent_tree"
    """The document has no ParentTree, or that has no array for a page or form."""
    ID_NOT_LISTED = "id_not_listed"
    """The IDTree does not lead from an element's ID to that element."""


@dataclass(frozen=True, slots=True)
class Problem:
    message: str
    page: int | None = None
    breach: Breach | None = None
    about: Content | Annotation | None = field(default=None, compare=False, repr=False)
    uid: int = 0
    """Of the element concerned, if there is one."""


class Bookmark(NamedTuple):
    title: str
    level: int
    """From 1."""
    page: int | None = None
    element: int | None = None
    """The `uid` of the element that its structure destination names."""


class QualifiedTag(NamedTuple):
    tag: str
    namespace: str | None = None


class GaveUp(Problem):
    """Reading stopped at a limit. A renderer has none, and might never finish."""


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
    """Where the ParentTree does not lead back to the claiming element."""
    breaches: tuple[Problem, ...] = ()
    """Each with its `breach`: what is wrong with marked content, and with the ties between elements."""
    index_breaches: Sequence[Problem] = ()
    """The same for ELEMENT_CUT_OFF and ID_NOT_LISTED."""
    bookmarks: Sequence[Bookmark] = ()
    """In order."""
    page_labels: Mapping[int, str] = field(default_factory=dict)
    """The label of each page at which a way of numbering starts, such as `iv` or `A-1`."""
    version: str | None = None
    """Of PDF, such as `1.7`; None for other formats."""
    ua_part: int | None = None
    """The part of PDF/UA that its metadata claims."""
    marked: bool = True
    """MarkInfo's Marked. Without it, viewers may ignore the tree."""
    suspects: bool = False
    """MarkInfo's Suspects: the producer itself doubts the tags."""
    displays_title: bool = True
    """DisplayDocTitle: the window is named, and announced, by the title and not by the file."""
    role_map: Mapping[QualifiedTag, QualifiedTag] = field(default_factory=dict)
    """Each step of the RoleMap and of every namespace's RoleMapNS, used or not."""
    _views: dict[frozenset[str], View] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<Document {self.name!r} with {len(self.pages)} pages>"

    @property
    def is_tagged(self) -> bool:
        """Whether there is a tree, and it holds anything outside Artifact elements."""
        return self.why_untagged is None

    @property
    def why_untagged(self) -> str | None:
        """The cause, as a clause; None if it is tagged."""
        if self.root is None:
            return "there is no structure tree"
        cause = "the structure tree holds nothing"
        pending = [(self.root, False)]
        while pending:
            element, in_artifact = pending.pop()
            for kid in element.kids:
                if isinstance(kid, Element):
                    pending.append((kid, in_artifact or kid.role == "Artifact"))
                elif isinstance(kid, Annotation) or kid.runs or kid.graphics:
                    if not in_artifact:
                        return None
                    cause = "all that the structure tree holds is in Artifact elements"
        return cause

    def view(self, wrappers: frozenset[str] = DEFAULT_WRAPPERS) -> View:
        """The document normalised for these wrapper roles, built once."""
        if wrappers not in self._views:
            with paused_collection():
                self._views[wrappers] = View(self, wrappers)
        return self._views[wrappers]
