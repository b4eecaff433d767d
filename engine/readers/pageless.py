"""Builds the model of a format without pages from a stream of opened elements and text."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tagcorpus.engine.document import Document
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Annotation, Content, Element, Graphic, Problem, Run, Style, roles
from tagcorpus.engine.model.roles import ROOT_ROLE

_BLANKS = re.compile(r"[ \t\r\n\f]+")
_IN_A_LINE = roles.INLINE | roles.OPAQUE


class Look(NamedTuple):
    bold: bool = False
    italic: bool = False


@dataclass(slots=True)
class _Text:
    parts: list[str]
    look: Look


@dataclass(slots=True, eq=False)
class Branch:
    """An element that is still being read."""

    role: str
    tag: str
    uid: int
    inline: bool
    in_block: bool
    """Whether text right here has a block around it."""
    in_heading: bool
    """Headings and header cells are bold by nature, so bold there is no emphasis."""
    kids: "list[Branch | _Text | Content | Annotation]" = field(default_factory=list)
    attributes: dict[str, object] = field(default_factory=dict)
    alt: str | None = None
    lang: str | None = None
    id: str | None = None
    mathml: bool = False
    cites: str | None = None
    """The anchor of the note that it refers to."""


class TreeBuilder:
    def __init__(self, name: str, limits: Limits) -> None:
        self.name = name
        self.limits = limits
        self.unread: list[Problem] = []
        self._branches = [Branch(ROOT_ROLE, ROOT_ROLE, 0, False, False, False)]
        self._open = self._branches[:]
        self._anchors: dict[str, int] = {}
        self._last_text: _Text | None = None
        self._uids = self._serial = self._annotations = 0
        self.open("Document")

    @property
    def current(self) -> Branch:
        return self._open[-1]

    def open(self, role: str, tag: str | None = None, *, inline: bool = False) -> Branch:
        self.check_depth(len(self._open))
        parent = self.current
        inline = inline or role in _IN_A_LINE
        in_block = (
            parent.in_block if inline or role in roles.DEFAULT_WRAPPERS else role not in roles.CONTAINERS
        )
        in_heading = parent.in_heading or role == "TH" or roles.is_heading(role)
        branch = Branch(role, tag or role, self._new_uid(), inline, in_block, in_heading)
        self._edge(branch)
        parent.kids.append(branch)
        self._branches.append(branch)
        self._open.append(branch)
        return branch

    def close(self, branch: Branch) -> None:
        """Close an open element, and all that is still open inside it."""
        while True:
            self._edge(self.current)
            if self._open.pop() is branch:
                return

    def check_depth(self, depth: int) -> None:
        if depth > self.limits.tree_depth:
            raise LimitError(
                f"{self.name}: is nested deeper than the limit of {self.limits.tree_depth:,} (tree_depth)"
            )

    def set_spans(self, cell: Branch, rows: int, columns: int) -> None:
        if max(rows, columns) > self.limits.table_span:
            raise LimitError(
                f"{self.name}: has a cell that spans more than the limit of "
                f"{self.limits.table_span:,} (table_span)"
            )
        cell.attributes.update({name: n for name, n in (("RowSpan", rows), ("ColSpan", columns)) if n > 1})

    def text(self, text: str, look: Look = Look(), *, verbatim: bool = False) -> None:  # noqa: B008
        """Add text. Unless `verbatim`, blanks collapse as a browser's do."""
        if not verbatim:
            text = _BLANKS.sub(" ", text)
            if self._last_text is None or self._last_text.parts[-1][-1:] in " \n":
                text = text.lstrip(" ")
        if not text:
            return
        kids = self.current.kids
        if kids and kids[-1] is self._last_text and (self._last_text.look == look or text == " "):
            self._last_text.parts.append(text)
        else:
            self._last_text = _Text([text], look)
            kids.append(self._last_text)

    def label(self, text: str) -> None:
        """The number or bullet of a list item, heading or note."""
        branch = self.open("Lbl")
        self.text(text + " ")
        self.close(branch)
        self._last_text = None  # Its space must outlast the start of a paragraph.

    def figure(self, tag: str, alt: str | None) -> Branch:
        branch = self.open("Figure", tag)
        branch.alt = alt
        branch.kids.append(Content(graphics=(Graphic("image", 0, self._serial, None),)))
        self._serial += 1
        self.close(branch)
        return branch

    def annotate(self, annotation: Annotation) -> None:
        self.current.kids.append(replace(annotation, index=self._annotations))
        self._annotations += 1

    def anchor(self, name: str) -> None:
        """Let links and references to `name` lead to the current element."""
        self._anchors.setdefault(name, self.current.uid)

    def finish(self, *, lang: str | None = None, title: str | None = None) -> Document:
        self.close(self._open[1])
        frozen: dict[Branch, Element] = {}
        # An element is opened after its parent, so going backwards meets kids first.
        for branch in reversed(self._branches):
            frozen[branch] = self._freeze(branch, frozen)
        root = frozen[self._branches[0]]
        return Document(
            root, name=self.name, lang=lang or None, title=title or None, unread=tuple(self.unread)
        )

    def _new_uid(self) -> int:
        self._uids += 1
        if self._uids > self.limits.elements:
            raise LimitError(
                f"{self.name}: has more elements than the limit of {self.limits.elements:,} (elements)"
            )
        return self._uids

    def _edge(self, branch: Branch) -> None:
        if branch.inline:
            return
        if branch.in_block and branch.role in roles.DEFAULT_WRAPPERS:
            # The model sees through a wrapper in a block, so only a space keeps its words apart.
            self.text(" ")
        elif self._last_text is not None:
            parts = self._last_text.parts
            parts[-1] = parts[-1].rstrip(" \n")
            self._last_text = None

    def _freeze(self, branch: Branch, frozen: dict[Branch, Element]) -> Element:
        kids: list[Element | Content | Annotation] = []
        for kid in branch.kids:
            if isinstance(kid, Branch):
                element = frozen.pop(kid)
                kids.extend(element.kids if _holds_only_figures(element) else [element])
            elif isinstance(kid, _Text):
                if any(kid.parts):
                    kids.append(self._content(kid, emphasis=not branch.in_heading))
            elif isinstance(kid, Annotation) and (kid.target or "").startswith("#"):
                kids.append(replace(kid, target_element=self._anchors.get((kid.target or "")[1:])))
            else:
                kids.append(kid)
        cited = self._anchors.get(branch.cites or "")
        return Element(
            branch.role,
            tuple(kids),
            branch.tag,
            branch.uid,
            alt=branch.alt,
            lang=branch.lang,
            id=branch.id,
            attributes=branch.attributes,
            refs=() if cited is None else (cited,),
            mathml=branch.mathml,
        )

    def _content(self, text: _Text, *, emphasis: bool) -> Element | Content:
        string, (bold, italic) = "".join(text.parts), text.look
        item: Element | Content = Content(
            runs=(Run(string, serial=self._serial, style=Style(bold=bold, italic=italic)),)
        )
        self._serial += len(string)
        for role, applies in (("Em", italic), ("Strong", bold and emphasis)):
            if applies and not string.isspace():
                item = Element(role, (item,), role, self._new_uid())
        return item


def _holds_only_figures(element: Element) -> bool:
    """Markdown and Word can place a picture or a formula only in a paragraph, where a PDF needs none."""
    return (
        element.role == "P"
        and element.lang is None
        and bool(element.kids)
        and all(isinstance(kid, Element) and kid.role in roles.OPAQUE for kid in element.kids)
    )
