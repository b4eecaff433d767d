"""What a tagging has in common with its source, glyph by glyph. It uses no spec, check or fault."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from tagcorpus.engine.model import Content, Document, Marking, Piece

Glyph = tuple[int, int, int]
Fact = tuple[Glyph, str]

_STRUCTURES = ("Table", "TR", "L", "LI", "Figure", "Formula")
_FAMILIES = {"cell": {"TH", "TD"}, "heading": {"Title", "H", *(f"H{level}" for level in range(1, 7))}}
_ROLES = {*_STRUCTURES, "Caption", *_FAMILIES["cell"], *_FAMILIES["heading"]}


def _glyphs(content: Content) -> Iterator[Glyph]:
    for run in content.runs:
        yield from ((run.page, round(g.box[0]), round(g.box[1])) for g in run.glyphs() if g.text.strip())


def _claims(document: Document) -> dict[Glyph, list[Piece]]:
    """In reading order."""
    claims: dict[Glyph, list[Piece]] = {}
    for piece in document.view().pieces:
        for glyph in _glyphs(piece.content):
            claims.setdefault(glyph, []).append(piece)
    return claims


def _unmarked(document: Document) -> set[Glyph]:
    view, contents = document.view(), (content for page in document.pages for content in page.contents)
    return {glyph for each in contents if view.marking(each) is Marking.UNMARKED for glyph in _glyphs(each)}


@lru_cache(1024)
def _roles(piece: Piece) -> set[str]:
    own = {role for role in _ROLES if _holder(piece, role)}
    return own | {name for name, family in _FAMILIES.items() if own & family}


def _holder(piece: Piece, role: str) -> object:
    return piece.node if piece.node.role == role else piece.node.nearest(role)


class SourceFacts:
    def __init__(self, source: Document) -> None:
        self._claims, self._unmarked = _claims(source), _unmarked(source)

    def wrong_in(self, document: Document) -> set[Fact]:
        """All that could be said of a glyph that is not in the tree is wrong, so to drop one rights no fact of it."""
        ours, theirs = self._claims, _claims(document)
        wrong = {(glyph, "is not read") for glyph in theirs.keys() - ours.keys()}
        wrong.update((glyph, "is tagged or an artifact") for glyph in _unmarked(document) - self._unmarked)
        for glyph, pieces in ours.items():
            found = theirs.get(glyph, [])
            if len(found) != len(pieces):
                wrong.add((glyph, "is read once"))
            own = _roles(pieces[0])
            differing = own ^ _roles(found[0]) if found else {*_ROLES, *_FAMILIES}
            wrong.update((glyph, f"is in a {role}, or is not") for role in differing)
            if not found or found[0].lang != pieces[0].lang:
                wrong.add((glyph, "has its language"))
        position = {glyph: number for number, glyph in enumerate(theirs)}
        for last, glyph in pairwise(ours):
            one, other = ours[last][0], ours[glyph][0]
            pair = (theirs[last][0], theirs[glyph][0]) if last in theirs and glyph in theirs else None
            if not pair or position[last] > position[glyph]:
                wrong.add((glyph, "is read after the one before"))
            if not pair or (pair[0].block is pair[1].block) != (one.block is other.block):
                wrong.add((glyph, "begins a block, or goes on with one"))
            for role in _STRUCTURES if not pair or pair[0] is not pair[1] or one is not other else ():
                if (shared := _shares(one, other, role)) is not None and (
                    not pair or _shares(*pair, role) != shared
                ):
                    wrong.add((glyph, f"begins a {role}, or goes on with one"))
        return wrong


def _shares(one: Piece, other: Piece, role: str) -> bool | None:
    """None unless both are in an element of that role."""
    first, second = _holder(one, role), _holder(other, role)
    return None if first is None or second is None else first is second
