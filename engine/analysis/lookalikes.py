"""Paragraphs that look like list items or captions, which a tagger is right to take for such."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tagcorpus.engine.analysis.labels import follows, leading_label
from tagcorpus.engine.analysis.typography import (
    BULLET_START,
    CAPTION_START,
    body_look,
    is_free_paragraph,
    look_of,
)
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Block, View

CAPTION_GAP = 1.5
"""In ems: how far below its picture a caption begins, at most."""


def items_and_captions_by_look(view: View) -> set[Block]:
    paragraphs = [block for block in view.blocks if is_free_paragraph(block)]
    return {
        *_counting_on(paragraphs),
        *(
            block
            for block in paragraphs
            if BULLET_START.match(block.quote)
            or CAPTION_START.match(block.quote)
            or _is_small_below_picture(block, view)
        ),
    }


def _counting_on(paragraphs: Sequence[Block]) -> Iterator[Block]:
    """One label alone may be an initial or a dash, so the next labelled paragraph must continue it."""
    # On a form, a label may have nothing after it but a field.
    labelled = [(block, label) for block in paragraphs if (label := leading_label(f"{block.quote} _"))]
    for (first, label), (second, next_label) in pairwise(labelled):
        if follows(label, next_label):
            yield from (first, second)


def _is_small_below_picture(block: Block, view: View) -> bool:
    body, look, box = view.derived(body_look), look_of(block.runs), block.bbox
    if not (body and look and box and block.page) or look.size >= body.size:
        return False
    return any(
        x0 - look.size <= box[0]
        and box[2] <= x1 + look.size
        and -0.5 <= (y0 - box[3]) / look.size <= CAPTION_GAP
        for x0, y0, x1, _ in view.derived(_pictures)[block.page]
    )


def _pictures(view: View) -> dict[int, list[Box]]:
    return {
        page.number: [
            graphic.visible
            for content in page.contents
            for graphic in content.graphics
            if graphic.kind == "image" and graphic.visible
        ]
        for page in view.document.pages
    }
