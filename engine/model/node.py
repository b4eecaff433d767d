"""The normalised tree: what checks see. Nothing here changes once its view is built."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, final, overload

from tagcorpus.engine.geometry import Box, union
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.placeholders import is_placeholder as is_placeholder
from tagcorpus.engine.model.reading import Form, keeps_words, read
from tagcorpus.engine.model.roles import heading_level
from tagcorpus.engine.model.runs import Run
from tagcorpus.engine.text import collapse, squash

if TYPE_CHECKING:
    from tagcorpus.engine.model.view import View

_LONG = 200
"""Pieces. A longer node is read through the view's indexes, or nested ones would cost the document times its depth."""
_INDEX, _IS_REPLACED = attrgetter("index"), attrgetter("is_replaced")
_SHORT_WAY = 8
"""The steps up the tree that are quicker to take than to look up."""


@final
class Piece:
    """One claim of the tree on some content, or the place of text that only an element supplies."""

    __slots__ = (
        "block",
        "content",
        "hidden",
        "index",
        "is_replaced",
        "lang",
        "node",
        "replaced_by",
        "replacement",
        "spoken",
    )

    index: int
    """Its place in `View.pieces`."""
    node: "Node"
    """The nearest visible element around it."""
    block: "Block"

    def __init__(self, content: Content, lang: str | None, hidden: bool) -> None:
        self.content = content
        self.lang = lang
        self.hidden = hidden
        """Inside a Figure or Formula, which reads as its alt text instead."""
        self.replaced_by: Element | None = None
        """The element whose ActualText, Alt or E is read in its place."""
        self.replacement: str | None = None
        """That text on the first piece that it covers, and "" on the others."""
        self.spoken = content.spoken
        self.is_replaced = self.spoken is not content.painted
        """Something is read in place of what it paints, whether the tree or the content says so."""

    def replace(self, element: Element, text: str) -> None:
        """For the view's builder only."""
        self.replaced_by, self.replacement, self.spoken, self.is_replaced = element, text, text, True

    def lang_of(self, run: Run) -> str | None:
        """The language that one of its runs is read in; empty if that is declared unknown."""
        return self.lang if run.lang is None else run.lang


class Passage:
    """Pieces that are read as one text."""

    __slots__ = ("_forms", "_page", "_text", "pieces")

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.pieces = pieces
        self._text: str | None = None
        self._forms: tuple[str, ...] | None = None
        self._page: int | None = None

    @property
    def text(self) -> str:
        """What a screen reader gets: ActualText, Alt and E for what they cover, and alt text for a figure."""
        if self._text is None:
            self._text = self._find_text()
        return self._text

    @property
    def painted(self) -> str:
        """The glyphs' own text, that inside figures included."""
        return self._read(Form.ALL_PAINTED) if self._has_replacement() else self.text

    @property
    def forms(self) -> tuple[str, ...]:
        """Every wording that a string or pattern may match, with `quote` first."""
        if self._forms is None:
            self._forms = self._find_forms()
        return self._forms

    @property
    def quote(self) -> str:
        """What a draft writes: the painted text, unless ActualText changes its words; never alt text."""
        if self._forms is None:
            self._forms = self._find_forms()
        return self._forms[0]

    @property
    def squashed_forms(self) -> list[str]:
        return [squash(form) for form in self.forms]

    def _find_text(self) -> str:
        return collapse(self.pieces[0].spoken) if len(self.pieces) == 1 else self._read(Form.SPOKEN)

    def _read(self, form: Form) -> str:
        if len(self.pieces) < _LONG:
            return read(self.pieces, form)
        first, last = self.pieces[0], self.pieces[-1]
        view = first.node.view
        if first.block is last.block or not isinstance(self.pieces, _Stretch):
            return read(self.pieces, form)
        head = read(view.pieces[first.index : first.block.pieces[-1].index + 1], form)
        tail = read(view.pieces[last.block.pieces[0].index : last.index + 1], form)
        between = view.block_texts(form)[first.block.index + 1 : last.block.index]
        return " ".join(filter(None, (head, *between, tail)))

    def _has_replacement(self) -> bool:
        pieces = self.pieces
        if len(pieces) >= _LONG and isinstance(pieces, _Stretch):
            return bool(pieces.among(pieces[0].node.view.replaced_pieces))
        return any(map(_IS_REPLACED, pieces))

    def _find_forms(self) -> tuple[str, ...]:
        if not self._has_replacement():
            return (self.text,)
        hidden = [piece for piece in self.pieces if piece.hidden]
        forms = [self._read(Form.WITHOUT_ALT), self.text] if hidden else [self.text]
        if keeps_words(self.pieces):
            forms.insert(0, self._read(Form.PAINTED))
            if any(piece.node.role == "Formula" for piece in hidden):
                forms.append(self.painted)
        return tuple(dict.fromkeys(forms))

    @property
    def runs(self) -> list[Run]:
        """Its text runs, less those hidden in a figure."""
        return [run for piece in self.pieces if not piece.hidden for run in piece.content.runs]

    @property
    def pages(self) -> list[int]:
        return sorted({piece.content.page for piece in self.pieces} - {0})

    @property
    def page(self) -> int | None:
        """The first page on which it paints something visible, else the first that it is on."""
        if self._page is None:
            pages = self.pages or [0]
            shown = (piece.content.page for piece in self.pieces if piece.content.box is not None)
            self._page = (len(pages) > 1 and min(shown, default=0)) or pages[0]
        return self._page or None

    def box_on(self, page: int) -> Box | None:
        pieces = self.pieces
        if len(pieces) >= _LONG and isinstance(pieces, _Stretch):
            pieces = pieces.among(pieces[0].node.view.pieces_on(page))
        return union([piece.content.box for piece in pieces if piece.content.page == page])

    @property
    def bbox(self) -> Box | None:
        """Its box on `page`."""
        page = self.page
        return None if page is None else self.box_on(page)


class Block(Passage):
    """What a reader takes in as a unit. An element that another block interrupts gives two."""

    __slots__ = ("index", "node")

    def __init__(self, node: "Node", index: int, pieces: Sequence[Piece]) -> None:
        self._text = self._forms = self._page = None
        self.pieces = pieces
        self.node = node
        self.index = index
        """Its place in `View.blocks`."""

    @property
    def role(self) -> str:
        return self.node.role

    def _find_forms(self) -> tuple[str, ...]:
        if len(self.pieces) == 1 and not self.pieces[0].is_replaced:  # As most are, in a table.
            self._text = self._text or collapse(self.pieces[0].spoken)
            return (self._text,)
        return super()._find_forms()

    def __repr__(self) -> str:
        return f"<Block {self.role} {self.text[:40]!r}>"


class _Stretch(Sequence[Piece]):
    """Part of a view's pieces. Copying them for each node would cost the document times its depth."""

    __slots__ = ("pieces", "start", "stop")

    def __init__(self, pieces: list[Piece], start: int) -> None:
        self.pieces = pieces
        self.start = self.stop = start

    def __len__(self) -> int:
        return self.stop - self.start

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces[self.start : self.stop])

    def among(self, pieces: list[Piece]) -> list[Piece]:
        """Those of some pieces, which are in reading order, that it holds."""
        return pieces[
            bisect_left(pieces, self.start, key=_INDEX) : bisect_left(pieces, self.stop, key=_INDEX)
        ]

    @overload
    def __getitem__(self, index: int) -> Piece: ...
    @overload
    def __getitem__(self, index: slice) -> list[Piece]: ...
    def __getitem__(self, index: int | slice) -> Piece | list[Piece]:
        places = range(self.start, self.stop)[index]
        return self.pieces[places] if isinstance(places, int) else [self.pieces[place] for place in places]


class Node(Passage):
    """A visible element, or an anonymous block (a `P` whose `tag` is empty)."""

    __slots__ = (
        "children",
        "element",
        "end",
        "items",
        "lang",
        "order",
        "parent",
        "raw_alt",
        "role",
        "swallowed",
        "view",
    )

    pieces: _Stretch
    view: "View"
    order: int
    """Its place in `View.nodes`."""
    end: int
    """Just past the `order` of its last descendant."""
    parent: "Node | None"
    children: "list[Node]"

    def __init__(self, element: Element, lang: str | None) -> None:
        self._text = self._forms = self._page = None
        self.element = element
        self.role = element.role
        self.lang = lang
        """Its own or inherited, the document's included."""
        self.items: list[Node | Piece | Annotation] = []
        """Its children, with the content and annotations between them."""
        self.raw_alt = element.alt
        """Its Alt, placeholders included; for a figure, else that of its content or of a wrapper around it alone."""
        self.swallowed: tuple[Element, ...] = ()
        """The elements that it hides, if it is a Figure or Formula."""

    def __repr__(self) -> str:
        return f"<{self.role} {self.text[:40]!r}>"

    def open(self, view: "View", parent: "Node | None") -> None:
        """Give it the next place in a view, and start its stretch of pieces; for the view's builder only."""
        self.view, self.parent, self.order, self.children = view, parent, len(view.nodes), []
        self.pieces = _Stretch(view.pieces, len(view.pieces))
        view.nodes.append(self)
        if parent is not None:
            parent.children.append(self)

    def _same_block(self) -> Block | None:
        """The block that has just its pieces, and so its text."""
        start, stop = self.pieces.start, self.pieces.stop
        block = self.view.pieces[start].block if start < stop else None
        return (
            block if block and block.pieces[0].index == start and len(block.pieces) == stop - start else None
        )

    def _find_text(self) -> str:
        return block.text if (block := self._same_block()) else super()._find_text()

    def _find_forms(self) -> tuple[str, ...]:
        return block.forms if (block := self._same_block()) else super()._find_forms()

    @property
    def tag(self) -> str:
        return self.element.tag

    @property
    def anonymous(self) -> bool:
        return self.element.uid < 0

    @property
    def level(self) -> int | None:
        return heading_level(self.role)

    @property
    def alt(self) -> str | None:
        """Its alt text, from Alt or ActualText. A placeholder counts as none."""
        texts = (self.raw_alt, self.element.actual_text)
        return next((collapse(text) for text in texts if text and not is_placeholder(text)), None)

    @property
    def has_mathml(self) -> bool:
        return self.element.mathml or any(element.mathml for element in self.swallowed)

    @property
    def descendants(self) -> "list[Node]":
        return self.view.nodes[self.order + 1 : self.end]

    def ancestors(self) -> "Iterator[Node]":
        """From its parent outward, short of the root."""
        node = self.parent
        while node is not None and node.parent is not None:
            yield node
            node = node.parent

    def nearest(self, *roles: str) -> "Node | None":
        """Itself or the closest ancestor with one of these roles."""
        if self.role in roles:
            return self
        node = self.parent
        for _ in range(_SHORT_WAY):
            if node is None or node.parent is None:
                return None
            if node.role in roles:
                return node
            node = node.parent
        known, passed = self.view.nearest_above.setdefault(roles, {}), []
        while node is not None and node.role not in roles and node not in known:
            passed.append(node)
            node = node.parent
        found = None if node is None else known.get(node, node if node.parent else None)
        known.update(dict.fromkeys(passed, found))
        return found

    def holds(self, other: "Node") -> bool:
        return self.order <= other.order < self.end

    @property
    def annotations(self) -> list[Annotation]:
        """Those that it or a descendant owns."""
        owned = self.view.owned_annotations
        return [
            each for _, each in owned[bisect_left(owned, (self.order,)) : bisect_left(owned, (self.end,))]
        ]

    @property
    def path(self) -> str:
        """Such as `Table[2] > TR[5] > TD`: a number where siblings share the role."""
        return " > ".join(self.view.step_name(node) for node in reversed([self, *self.ancestors()]))

    @property
    def pages(self) -> list[int]:
        """Where it paints; failing that, where its annotations are, or the page that it names."""
        return super().pages or sorted(
            ({each.page for each in self.annotations} or {self.element.page}) - {0}
        )

    def box_on(self, page: int) -> Box | None:
        """What it paints on a page. Its annotations and its BBox count only if it paints nothing."""
        box = super().box_on(page)
        if box is not None or any(piece.content.box for piece in self.pieces):
            return box
        box = union(annotation.box for annotation in self.annotations if annotation.page == page)
        return box or (self.element.declared_box if page in self.pages[:1] else None)
