"""One thing that is said of some text, an element, an annotation or a page."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

from tagcorpus.engine.analysis.details.kinds import KINDS, DetailKind
from tagcorpus.engine.analysis.exact import solid_text
from tagcorpus.engine.faults import IN_CATALOG, Place, Subject, painted_subject, places_of
from tagcorpus.engine.model import Annotation, Block, Element, Node, Passage, Piece, View
from tagcorpus.engine.text import squash

OPENING = 24
"""The letters and digits by which an element is known."""


@dataclass(frozen=True, eq=False)
class Detail:
    name: str
    """Of its kind."""
    value: str
    of: str = ""
    """The text, an element's first words, a link's target, a field's name, or an annotation's type."""
    page: int | None = None
    _: KW_ONLY
    at: Passage | None = None
    annotation: Annotation | None = None
    leads_to: Passage | None = None
    """The start of what a reference leads to."""
    after: str = ""
    """The words that are read before it."""
    heard: bool = True
    """False if something else keeps it from being said, as with an annotation outside the tree."""
    may_be_new: bool = False
    """Where the other side has none, it only makes up for a lack."""
    is_apt: bool = False
    """Its words repeat what it describes, and so are right whatever the other side has."""
    line: tuple[int, int] | None = None
    """The index of its line in a spec, and which of that line's `times` it is."""

    @property
    def kind(self) -> DetailKind:
        return KINDS[self.name]

    @cached_property
    def key(self) -> str:
        """The form of `of` that is compared."""
        if self.kind.of == "text":
            return solid_text(self.of).replace("-", "")
        return self.of if self.kind.of == "annotation" else squash(self.of)[:OPENING]

    @property
    def subject(self) -> Subject:
        painted = self.annotation or self.at
        return (self.name, *(painted_subject(painted) if painted else [("page", self.page or 0)]))

    @property
    def places(self) -> tuple[Place, ...]:
        if self.annotation:
            page, box = self.annotation.page or None, self.annotation.box
            return places_of(self.at, page, box) if self.at else (Place(page, box),)
        if self.at is not None and (found := places_of(self.at, self.page)):
            return found
        return (Place(self.page) if self.page else IN_CATALOG,)


def as_block(pieces: list[Piece]) -> Block:
    """Some pieces, with the place in the tree of the block that they begin in."""
    return Block(pieces[0].block.node, pieces[0].block.index, pieces)


def first_pieces(view: View, *elements: Element) -> list[Piece]:
    """As many as it takes to know an element by."""
    pieces, letters = [], 0
    for content in (content for element in elements for content in element.contents()):
        if piece := view.claims.get(content):
            pieces.append(piece)
            if (letters := letters + len(squash(content.painted))) >= OPENING:
                break
    return pieces


def first_words(pieces: list[Piece]) -> str:
    """By what is painted, which no other detail changes."""
    return " ".join(_enough(Passage(pieces).painted.split(" ")))


def words_before(view: View, index: int) -> str:
    """The last few that are painted before a piece, in reading order."""
    start, letters = index, 0
    while start > max(index - _MOST_PIECES_BACK, 0) and letters < _CONTEXT:
        start -= 1
        letters += len(squash(view.pieces[start].content.painted))
    words = Passage(view.pieces[start:index]).painted.split(" ")
    return " ".join(_enough(reversed(words), _CONTEXT)[::-1])


_CONTEXT = 8
_MOST_PIECES_BACK = 50


def _enough(words: Iterable[str], letters: int = OPENING) -> list[str]:
    taken = []
    for word in words:
        taken.append(word)
        if (letters := letters - len(squash(word))) <= 0:
            break
    return taken


def page_of(pieces: Iterable[Piece], node: Node | None = None) -> int | None:
    pages = (piece.content.page for piece in pieces if piece.content.box)
    return next(pages, None) or next((each.page for each in node.annotations) if node else iter(()), None)
