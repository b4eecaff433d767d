"""Giving a page to figures that paint nothing and name none."""

from collections.abc import Sequence

from tagcorpus.engine.geometry import Box, centre, contains
from tagcorpus.engine.model.content import Content, Page
from tagcorpus.engine.model.node import Piece


def place_empty_figures(pieces: Sequence[Piece], pages: Sequence[Page]) -> None:
    """Typst marks a drawing as an artifact, and leaves its Figure only a BBox. Its neighbours tell the page."""
    unplaced: list[Piece] = []
    before = 1
    for piece in [*pieces, None]:
        if piece is not None and not piece.content.page:
            if piece.hidden and piece.node.element.declared_box and not piece.node.element.page:
                unplaced.append(piece)
            continue
        after = len(pages) if piece is None else piece.content.page
        for figure in unplaced:
            box = figure.node.element.declared_box
            candidates = [pages[number - 1] for number in sorted({before, min(before + 1, after), after})]
            figure.content = Content(max(candidates, key=lambda page: _drawn_in(page, box)).number)
        unplaced, before = [], after


def _drawn_in(page: Page, box: Box | None) -> int:
    artifacts = (graphic for content in page.contents if content.artifact for graphic in content.graphics)
    return sum(
        bool(box and graphic.visible and contains(box, centre(graphic.visible))) for graphic in artifacts
    )
