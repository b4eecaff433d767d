"""What became of text that a side lacks, and where text that it gained comes from."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple, Protocol

from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.kinds import Kind
from tagcorpus.engine.align.matches import Match
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.surroundings import figure_around, surroundings_of
from tagcorpus.engine.analysis.units import Unit, text_unit, units_of
from tagcorpus.engine.faults import Place
from tagcorpus.engine.geometry import Box, grown, intersection, union
from tagcorpus.engine.model import Content, Marking, Node, Piece, View
from tagcorpus.engine.text import with_article

TELLING_LENGTH = 3
"""Shorter text is found on any page by chance."""
MAX_SEARCHES = 200
"""For each search that reads the whole tree. Past them, what is missing is placed by its neighbours."""
MAX_SEARCHED = 400_000_000
"""The same for text outside the tree, in characters: there is mostly little of it."""


class Fate(NamedTuple):
    kind: Kind = Kind.MISSING
    phrase: str = ""
    """What stands there instead."""
    page: int | None = None
    box: Box | None = None
    """Where it is painted, if only a search could tell."""


class Origin(NamedTuple):
    phrase: str = ""
    code: str | None = None
    """Of the fault, if its origin tells more than that it is extra."""


_CLAIMED_TWICE = Origin("its content is claimed twice", "mcid_referenced_twice")


class Whereabouts(Protocol):
    def fate(self, match: Match, text: str) -> Fate:
        """What became of this text of the match's expected side."""

    def origin(self, match: Match) -> Origin:
        """Where the text comes from that only the match's actual side has."""

    def figure_fate(self, figure: Node) -> Fate | None:
        """What became of a figure: None if it is still the same figure, or if that is unknown."""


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
    return (surroundings_of(piece.node.view)[piece.node.order].owner or piece.block.node).role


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

    def origin(self, match: Match) -> Origin:
        fate = _strays(match.actual, match.expected, self._glyphs.backward, self._expected)
        if fate is None:
            return Origin()
        twice = any(self._actual.claims[piece.content] is not piece for piece in self._twins(match))
        phrase = fate.phrase.replace("it is ", "it was ")
        return _CLAIMED_TWICE if twice else Origin(phrase, _running_text_code(match, self._actual))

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


def _running_text_code(match: Match, view: View) -> str | None:
    unit, running = match.actual[0], view.derived(running_contents)
    is_running = (
        not match.expected and unit.role == "P" and any(each.content in running for each in unit.pieces)
    )
    return "margin_text_tagged" if is_running else None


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


class _Painted:
    """The text of some contents, in which a search leads back to them."""

    def __init__(self, contents: list[Content]) -> None:
        parts = [exact_text(content.painted).replace("-", "") for content in contents]
        self._contents, self._ends = contents, list(accumulate(map(len, parts)))
        self.text = "".join(parts)

    def find(self, needle: str) -> list[Content]:
        if (start := self.text.find(needle)) < 0:
            return []
        first, last = (bisect_right(self._ends, at) for at in (start, start + len(needle) - 1))
        return self._contents[first : last + 1]


class TextWhereabouts:
    """Looks for the text itself, among all that the actual document paints."""

    def __init__(self, actual: View) -> None:
        self._view = actual
        self._searches = self._searched = 0

    def fate(self, match: Match, text: str) -> Fate:
        unit = match.expected[0]
        if not unit.is_text and unit.place:
            return self._at_place(unit)
        needle = exact_text(text).replace("-", "")
        if len(needle) < TELLING_LENGTH or self._searched > MAX_SEARCHED:
            return Fate()
        for fate, outside in self._outside.items():
            self._searched += len(outside.text)
            if contents := outside.find(needle):
                return fate._replace(box=union(content.box for content in contents))
        self._searches += 1
        if self._searches > MAX_SEARCHES:
            return Fate()
        # Blocks that a spec leaves to another check are the only ones that the aligner has not seen.
        for other in () if match.actual or unit.block else units_of(self._view):
            if other.slot and len(needle) >= 3 * TELLING_LENGTH and needle in other.key.replace("-", ""):
                return Fate(
                    Kind.MISSING,
                    f"that text is in {with_article(other.role)}",
                    other.page,
                    other.block.bbox if other.block else None,
                )
        return Fate()

    @cached_property
    def _outside(self) -> dict[Fate, _Painted]:
        texts: dict[Fate, list[Content]] = {}
        for page in self._view.document.pages:
            for content in page.contents:
                piece = self._view.claims.get(content)
                if content.runs and (piece is None or figure_around(piece) or not piece.spoken):
                    texts.setdefault(_fate_of(content, self._view), []).append(content)
        return {fate: _Painted(contents) for fate, contents in texts.items()}

    def _at_place(self, unit: Unit) -> Fate:
        pages = self._view.document.pages
        if unit.place is None or unit.place[0] > len(pages):
            return Fate()
        area = grown(unit.place[1], 1.0)
        contents = pages[unit.place[0] - 1].contents
        inside = [each for each in contents if each.box and intersection(each.box, area) == each.box]
        return _commonest((_fate_of(each, self._view), 1) for each in inside) or Fate()

    def origin(self, match: Match) -> Origin:
        claims = self._view.claims
        again = all(claims[piece.content] is not piece for unit in match.actual for piece in unit.pieces)
        return _CLAIMED_TWICE if again else Origin("", _running_text_code(match, self._view))

    def figure_fate(self, figure: Node) -> Fate | None:
        return None


def missing_text_places(view: View, text: str, page: int | None = None) -> list[Place]:
    """Where text that no block has is painted, or else the page on which it is expected."""
    fate = view.derived(TextWhereabouts).fate(Match([text_unit("P", text)]), text)
    return [Place(fate.page or page, fate.box, expected=True)] if fate.page or page else []
