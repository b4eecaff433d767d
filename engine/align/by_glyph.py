"""Aligning the blocks of two PDFs with the same pages, by the glyphs that they hold."""

from collections.abc import Hashable, Sequence

from tagcorpus.engine.align.by_text import link_by_text
from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.units import Unit, role_class
from tagcorpus.engine.align.wordings import agree
from tagcorpus.engine.model import Content


def align_by_glyph(expected: Sequence[Unit], actual: Sequence[Unit], glyphs: GlyphMap) -> Alignment:
    first, second = agree(expected, actual)
    alignment = Alignment(first, second, ([*map(_signature, first)], [*map(_signature, second)]))
    holders: dict[Content, tuple[Unit, bool]] = {}
    for unit in alignment.loose_actual:
        for piece in unit.pieces:
            holders.setdefault(piece.content, (unit, piece.hidden))
    crossing: list[tuple[Unit, Unit]] = []
    seen: set[Content] = set()
    for unit in alignment.loose_expected:
        for piece in unit.pieces:
            if piece.content in seen:
                continue
            seen.add(piece.content)
            for content in glyphs.forward(piece.content):
                other, hidden = holders.get(content, (None, False))
                if other is None:
                    continue
                if hidden != piece.hidden:
                    crossing += [(unit, other)] if _has_text(piece.content) and _has_text(content) else []
                elif hidden or (_has_text(piece.content) and _has_text(content)):
                    alignment.link(unit, other)
    # Text that went into a figure or came out of one makes them the same block only if nothing else does.
    lone = [pair for pair in crossing if any(not unit.is_text and alignment.is_single(unit) for unit in pair)]
    for pair in lone:
        alignment.link(*pair)
    link_by_text(alignment, lambda unit: unit.key, lambda unit: not _is_anchored(unit, glyphs))
    return alignment


def _has_text(content: Content) -> bool:
    return bool(content.painted.strip())


def _is_anchored(unit: Unit, glyphs: GlyphMap) -> bool:
    """Whether the other document paints any of it, and so has already said where it went."""
    return any(glyphs.forward(piece.content) or glyphs.backward(piece.content) for piece in unit.pieces)


def _signature(unit: Unit) -> Hashable:
    start: Hashable = unit.place
    if unit.is_text:
        runs = (run for piece in unit.pieces for run in piece.content.runs if not run.text.isspace())
        start = next(((run.page, run.box[0], run.box[1]) for run in runs), unit.page)
    return role_class(unit.role), unit.key, start
