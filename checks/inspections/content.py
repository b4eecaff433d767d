"""Flags on what is content and what is decoration."""

import re
from collections import Counter
from collections.abc import Iterator

from tagcorpus.checks.shared.opaque_entries import own_box
from tagcorpus.engine.analysis.layout import Segment, segments
from tagcorpus.engine.analysis.margin_text import BAND_SHARE
from tagcorpus.engine.analysis.placed import placed_blocks
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.geometry import Box, area, centre, contains, grown
from tagcorpus.engine.model import Marking, Node, Page, View
from tagcorpus.engine.text import quoted, squash

REAL_TEXT_WORDS = 4
RULE_THICKNESS = 4.0
FRAME_PATHS = 4
_DECORATIVE = re.compile(
    r"\W*(decorati\w+|ornament\w*|spacer|background|border|(horizontal |vertical )?(line|rule))( \w+)?\W*",
    re.IGNORECASE,
)


def _artifact_lines(view: View, page: Page) -> list[Segment]:
    runs = (run for each in page.contents if view.marking(each) is Marking.ARTIFACT for run in each.runs)
    inner = (run for run in runs if run.visible and run.style.angle == 0)
    low, high = BAND_SHARE * page.height / 1.5, (1 - BAND_SHARE / 1.5) * page.height
    return [each for each in segments(inner) if low < centre(each.box)[1] < high]


@inspection(advisories=["text_made_artifact"])
def text_made_artifact(view: View) -> Iterator[Violation]:
    found = [each for page in view.document.pages for each in _artifact_lines(view, page)]
    repeats = Counter(re.sub(r"\d", "", squash(each.text)) for each in found)
    wordy = [each for each in found if len(re.findall(r"[^\W\d_]{2,}", each.text)) >= REAL_TEXT_WORDS]
    spoken = squash(view.root.text) if wordy else ""
    flagged = set()
    for segment in wordy:
        key = squash(segment.text)
        if (
            segment.page not in flagged
            and repeats[re.sub(r"\d", "", key)] == 1
            and key not in spoken
            and not _on_figure(view, segment)
        ):
            flagged.add(segment.page)
            yield Violation(
                f"{quoted(segment.text)} is an artifact, and is said nowhere else",
                page=segment.page,
                code="text_made_artifact",
            )


def _on_figure(view: View, segment: Segment) -> bool:
    """The labels of a figure are told by its alt text."""
    figures = {piece.node for piece in view.pieces_on(segment.page) if piece.hidden and piece.node.alt}
    return any(
        (box := own_box(node, segment.page)) and contains(grown(box, 5), centre(segment.box))
        for node in figures
    )


@inspection(advisories=["decoration_made_figure"])
def decoration_made_figure(view: View) -> Iterator[Violation]:
    for node in view.with_role("Figure"):
        box = node.bbox
        if (
            box is not None
            and node.page is not None
            and not node.painted
            and (cause := _decoration(node, node.page, box))
        ):
            yield Violation(
                f"a Figure looks like decoration: {cause}", page=node.page, code="decoration_made_figure"
            )


def _decoration(node: Node, page: int, box: Box) -> str | None:
    graphics = [graphic for piece in node.pieces for graphic in piece.content.graphics]
    thickness, length = sorted((box[2] - box[0], box[3] - box[1]))
    if node.raw_alt and _DECORATIVE.fullmatch(node.raw_alt):
        return f"its alt text is {quoted(node.raw_alt)}"
    if graphics and thickness <= RULE_THICKNESS and length >= 10 * max(thickness, 1):
        return "it is a thin line"
    if 0 < len(graphics) <= FRAME_PATHS and all(graphic.kind != "image" for graphic in graphics):
        texts = (
            piece.content.box
            for piece in node.view.pieces_on(page)
            if not piece.hidden and piece.content.runs
        )
        if any(each and contains(box, each[:2]) and contains(box, each[2:]) for each in texts):
            return "it is a frame or a background around tagged text"
    return None


@inspection(advisories=["untagged_graphics"])
def untagged_graphics(view: View) -> Iterator[Violation]:
    for page in view.document.pages:
        unmarked = (
            each for each in page.contents if each.graphics and view.marking(each) is Marking.UNMARKED
        )
        shown = (graphic for each in unmarked for graphic in each.graphics if graphic.visible)
        # Office programs begin each page with a blank rectangle of its size.
        sized = (g for g in shown if g.kind == "image" or area(g.visible) < 0.95 * page.width * page.height)
        if graphic := next(sized, None):
            name = "an image" if graphic.kind == "image" else "a drawing"
            yield Violation(
                f"{name} is neither tagged nor an artifact", page=page.number, code="untagged_graphics"
            )


@inspection(advisories=["margin_text_tagged"])
def tagged_page_numbers(view: View) -> Iterator[Violation]:
    """In a longer document, a page number shows itself by recurring."""
    pages = view.document.pages
    for placed in view.derived(placed_blocks) if len(pages) == 1 else ():
        at_foot = not placed.angle and placed.box[3] < BAND_SHARE * pages[0].height
        is_number = re.fullmatch(r"(?i)\W*(page\W*)?1(\W*(of)?\W+1)?\W*", placed.block.text)
        if at_foot and is_number and not placed.block.node.nearest("Table", "L", "Note", "FENote"):
            yield Violation(
                f"the page number {quoted(placed.block.text)} is no artifact",
                page=1,
                code="margin_text_tagged",
            )
