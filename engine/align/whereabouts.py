"""What became of text that a side lacks, and where text that it gained comes from."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.align.matches import Match
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.surroundings import figure_around, settings_of
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.geometry import grown, intersection
from tagcorpus.engine.model import Content, Marking, Node, Piece, View
from tagcorpus.engine.text import with_article

TELLING_LENGTH = 3
"""Shorter text is found on any page by chance."""
MAX_SEARCHES = 200
"""Each search reads the whole document, and only the first few reasons are shown."""


class Fate(NamedTuple):
    kind: Kind = Kind.MISSING
    phrase: str = ""
    """What stands there instead."""
    page: int | None = None


class Whereabouts(Protocol):
    def fate(self, match: Match, text: str) -> Fate:
        """Of this text of the match's expected side."""

    def origin(self, match: Match) -> str:
        """Of what only its actual side has; "" if unknown."""

    def figure_fate(self, figure: Node) -> Fate | None:
        """None if it is still the same figure, or if that is unknown."""


def _fate_of(content: Content, view: View) -> Fate:
    piece = view.claims.get(content)
    if piece is None:
        if view.marking(content) is Marking.ARTIFACT:
            return Fate(Kind.ARTIFACT, "it is an artifact", content.page)
        return Fate(Kind.MISSING, "it is painted but not in the tree", content.page)
    if figure := figure_around(piece):
        return Fate(Kind.HIDDEN, f"it is hidden in {with_article(figure.role)}", content.page or None)
    if not piece.spoken.strip() and content.painted.strip():
        return Fate(Kind.MISSING, "an ActualText leaves it out", content.page or None)
    return Fate(Kind.MISSING, f"it is part of {with_article(_role_around(piece))}", content.page or None)


def _role_around(piece: Piece) -> str:
    return (settings_of(piece.node.view)[piece.node.order].owner or piece.block.node).role


def _commonest(fates: Iterable[tuple[Fate, int]]) -> Fate | None:
    weights: Counter[Fate] = Counter()
    for fate, weight in fates:
        weights[fate] += weight
    return weights.most_common(1)[0][0] if weights else None


class GlyphWhereabouts:
    def __init__(self, glyphs: GlyphMap, expected: View, actual: View) -> None:
        self._glyphs, self._expected, self._actual = glyphs, expected, actual

    def fate(self, match: Match, text: str) -> Fate:
        return _strays(match.expected, match.actual, self._glyphs.forward, self._actual) or Fate()

    def origin(self, match: Match) -> str:
        fate = _strays(match.actual, match.expected, self._glyphs.backward, self._expected)
        if fate is None:
            return ""
        twice = any(self._actual.claims[piece.content] is not piece for piece in self._twins(match))
        return "its content is claimed twice" if twice else fate.phrase.replace("it is ", "it was ")

    def _twins(self, match: Match) -> list[Piece]:
        contents = {piece.content for unit in match.actual for piece in unit.pieces}
        pages = {content.page for content in contents}
        return [
            piece for page in pages for piece in self._actual.pieces_on(page) if piece.content in contents
        ]

    def figure_fate(self, figure: Node) -> Fate | None:
        fates = []
        for own in figure.pieces:
            for content, weight in self._glyphs.forward(own.content).items() if own.hidden else ():
                piece = self._actual.claims.get(content)
                if piece is None:
                    fates.append((_fate_of(content, self._actual), weight))
                    continue
                role = piece.node.role if piece.hidden else piece.block.role
                if role == figure.role:
                    return None
                fates.append((Fate(Kind.RETAGGED, role, content.page), weight))
        return _commonest(fates)


def _strays(
    units: Sequence[Unit], partners: Sequence[Unit], across: Callable[[Content], Counter[Content]], view: View
) -> Fate | None:
    """What most of the content of these blocks is on the other side, where their partners do not say it."""
    kept = {
        (piece.content, piece.hidden) for unit in partners for piece in unit.pieces if piece.replacement != ""
    }
    return _commonest(
        (_fate_of(content, view), weight)
        for unit in units
        for piece in unit.pieces
        if piece.content.runs or piece.hidden
        for content, weight in across(piece.content).items()
        if (content, piece.hidden) not in kept and not (partners and piece.hidden)
    )


class TextWhereabouts:
    """Looks for the text itself, among all that the actual document paints."""

    def __init__(self, actual: View) -> None:
        self._view = actual
        self._searches = 0

    def fate(self, match: Match, text: str) -> Fate:
        self._searches += 1
        unit = match.expected[0]
        if not unit.is_text and unit.place:
            return self._at_place(unit)
        needle = exact_text(text).replace("-", "")
        if len(needle) < TELLING_LENGTH or self._searches > MAX_SEARCHES:
            return Fate()
        for fate, haystack in self._outside.items():
            if needle in haystack:
                return fate
        # Blocks that a spec leaves to another check are the only ones that the aligner has not seen.
        for other in () if match.actual or unit.block else units_of(self._view):
            if other.slot and len(needle) >= 3 * TELLING_LENGTH and needle in other.key.replace("-", ""):
                return Fate(Kind.MISSING, f"that text is in {with_article(other.role)}", other.page)
        return Fate()

    @cached_property
    def _outside(self) -> dict[Fate, str]:
        texts: dict[Fate, list[str]] = {}
        for page in self._view.document.pages:
            for content in page.contents:
                piece = self._view.claims.get(content)
                if content.runs and (piece is None or figure_around(piece) or not piece.spoken):
                    texts.setdefault(_fate_of(content, self._view), []).append(content.painted)
        return {fate: exact_text("".join(parts)).replace("-", "") for fate, parts in texts.items()}

    def _at_place(self, unit: Unit) -> Fate:
        pages = self._view.document.pages
        if unit.place is None or unit.place[0] > len(pages):
            return Fate()
        area = grown(unit.place[1], 1.0)
        contents = pages[unit.place[0] - 1].contents
        inside = [each for each in contents if each.box and intersection(each.box, area) == each.box]
        return _commonest((_fate_of(each, self._view), 1) for each in inside) or Fate()

    def origin(self, match: Match) -> str:
        claims = self._view.claims
        again = all(claims[piece.content] is not piece for unit in match.actual for piece in unit.pieces)
        return "its content is claimed twice" if again else ""

    def figure_fate(self, figure: Node) -> Fate | None:
        return None
