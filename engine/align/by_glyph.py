"""Aligning the blocks of two PDFs with the same pages, by the glyphs that they hold."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from tagcorpus.engine.align.by_text import link_by_text
from tagcorpus.engine.align.equivalent_texts import with_shared_wording
from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.analysis.surroundings import figure_around
from tagcorpus.engine.analysis.units import Unit, role_class
from tagcorpus.engine.model import Content, Piece

_Claim = tuple[Unit, Piece]


def align_by_glyph(expected: Sequence[Unit], actual: Sequence[Unit], glyphs: GlyphMap) -> Alignment:
    first, second = with_shared_wording(expected, actual)
    alignment = Alignment(first, second, ([*map(_signature, first)], [*map(_signature, second)]))
    hiding: list[tuple[Unit, Unit]] = []
    showing: list[tuple[Unit, Unit]] = []
    for (unit, piece), (other, twin) in _shared_content(alignment, glyphs):
        both_text = _has_text(piece.content) and _has_text(twin.content)
        was_in_figure, is_in_figure = (figure_around(each) is not None for each in (piece, twin))
        if was_in_figure == is_in_figure and (was_in_figure or both_text):
            alignment.link(unit, other)
        elif both_text:
            (hiding if is_in_figure else showing).append((unit, other))
    _link_blank_figures(alignment)
    # Text that went into a figure, or came out of one, makes them one block only where nothing else does.
    crossing = [pair for pair in hiding if not pair[1].is_text and alignment.is_single(pair[1])]
    for pair in crossing + [pair for pair in showing if any(map(alignment.is_single, pair))]:
        alignment.link(*pair)
    link_by_text(alignment, lambda unit: unit.key, lambda unit: not _is_anchored(unit, glyphs))
    return alignment


def _link_blank_figures(alignment: Alignment) -> None:
    """A figure that paints nothing is known by its alt text."""
    expected, actual = alignment.singles()
    blank = {unit.text: unit for unit in expected if unit.text and not unit.is_text and unit.place is None}
    for unit in actual:
        if not unit.is_text and unit.text in blank:
            alignment.link(blank.pop(unit.text), unit)


def _claims(units: list[Unit]) -> dict[Content, list[_Claim]]:
    claims: dict[Content, list[_Claim]] = defaultdict(list)
    for unit in units:
        for piece in unit.pieces:
            claims[piece.content].append((unit, piece))
    return claims


def _shared_content(alignment: Alignment, glyphs: GlyphMap) -> Iterator[tuple[_Claim, _Claim]]:
    """Where content is claimed more than once, its claims pair up in order."""
    given = _claims(alignment.loose_actual)
    for content, claims in _claims(alignment.loose_expected).items():
        for twin in glyphs.forward(content):
            yield from zip(claims, given.get(twin, ()), strict=False)


def _has_text(content: Content) -> bool:
    return bool(content.painted.strip())


def _is_anchored(unit: Unit, glyphs: GlyphMap) -> bool:
    """Whether the other document paints any of it, and so has already said where it went."""
    return any(glyphs.forward(piece.content) or glyphs.backward(piece.content) for piece in unit.pieces)


def _signature(unit: Unit) -> Hashable:
    """Equal for blocks that have the same text and begin at the same place."""
    if not unit.is_text:
        return unit.role, unit.place
    for piece in unit.pieces:
        for run in piece.content.runs:
            if not run.text.isspace():
                return role_class(unit.role), unit.key, run.page, run.box[:2]
    return role_class(unit.role), unit.key, unit.page
