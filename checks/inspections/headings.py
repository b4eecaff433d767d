"""Flags on headings, from how they look beside the text around them."""

from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.analysis.margin_text import running_contents
from tagcorpus.engine.analysis.placed import Placed, placed_blocks
from tagcorpus.engine.analysis.typography import (
    BULLET_START,
    CAPTION_START,
    Look,
    body_look,
    ends_sentence,
    is_free_paragraph,
    look_of,
)
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.text import quoted, squash

LARGER = 1.15
"""How many times the size of the text below it a heading has, unless it is bold."""
HEADING_LENGTH = 90
TITLE_TO_H1 = 1.5


@inspection(advisories=["paragraph_looks_like_heading"])
def paragraphs_like_headings(view: View) -> Iterator[Violation]:
    blocks, body = view.derived(placed_blocks), view.derived(body_look)
    margins = view.derived(running_contents)
    first_heading = view.headings[0].pieces.start if view.headings else None
    for index, (above, below) in enumerate(pairwise(blocks)):
        block = above.block
        if body is None or not is_free_paragraph(block) or block.pieces[0].content in margins:
            continue
        # A title and its subtitle may be paragraphs, in a document that has headings for its sections.
        on_cover = first_heading is not None and block.pieces[0].index < first_heading
        subtitle = index == 1 and blocks[0].look.size > above.look.size and blocks[0].is_above(above)
        if on_cover or subtitle or "title" in block.node.tag.lower():
            continue
        if _worded_like_heading(above) and _stands_out(above, below, body):
            look = f"{above.look.size:g} pt{', bold' * above.look.bold}"
            yield Violation(
                f"the P {quoted(block.text)} ({look}) heads smaller or lighter text",
                page=above.page,
                code="paragraph_looks_like_heading",
            )


def _worded_like_heading(placed: Placed) -> bool:
    text = placed.block.text
    is_short = len(squash(text)) >= 3 and len(text) <= HEADING_LENGTH and len(placed.lines) <= 2
    is_other = (
        BULLET_START.match(text) or CAPTION_START.match(text) or any(len(line) > 1 for line in placed.lines)
    )
    return (
        is_short
        and not is_other
        and not text.endswith((".", ":", ",", ";", "。"))
        and any(map(str.isalpha, text))
    )


def _stands_out(above: Placed, below: Placed, body: Look) -> bool:
    if not above.is_above(below, within=3) or below.block.role not in ("P", "LI"):
        return False
    if (
        not ends_sentence(below.block.text)
        and below.block.role == "P"
        and len(below.lines) < 2
        and below.look != body
    ):
        return False
    larger = above.look.size >= LARGER * max(below.look.size, body.size)
    all_bold = all(run.style.bold for run in above.block.runs if run.text.strip())
    return larger or (
        all_bold
        and not below.look.bold
        and not body.bold
        and above.look.size >= max(below.look.size, body.size)
    )


@inspection(advisories=["heading_looks_like_paragraph"])
def headings_like_paragraphs(view: View) -> Iterator[Violation]:
    body = view.derived(body_look)
    for node in view.headings:
        look, text = look_of(node.runs), node.text
        if body and look and look.size <= body.size and look.bold <= body.bold:
            is_sentence = text.endswith((".", "。")) and len(text.split()) >= 4
            if is_sentence or len(text) > 2 * HEADING_LENGTH:
                yield Violation(
                    f"the {node.role} {quoted(text)} is a sentence in body type",
                    page=node.page,
                    code="heading_looks_like_paragraph",
                )


@inspection(advisories=["heading_split"])
def split_headings(view: View) -> Iterator[Violation]:
    for first, second in pairwise(view.derived(placed_blocks)):
        same_kind = (
            is_heading(first.block.role)
            and first.block.role == second.block.role
            and first.look == second.look
        )
        if same_kind and first.block.node is not second.block.node and first.is_above(second, within=0.7):
            texts = f"{quoted(first.block.text, 40)} and {quoted(second.block.text, 40)}"
            yield Violation(
                f"{texts} look like the lines of one {first.block.role}",
                page=first.page,
                code="heading_split",
            )


@inspection(advisories=["heading_level_against_size"])
def levels_against_sizes(view: View) -> Iterator[Violation]:
    sized = [(node, look.size) for node in view.headings if node.level and (look := look_of(node.runs))]
    tops = [(node, size) for node, size in sized if node.level == 1]
    if (
        len(tops) > 1
        and tops[0][0].page == 1
        and tops[0][1] >= TITLE_TO_H1 * max(size for _, size in tops[1:])
    ):
        message = f"the H1 {quoted(tops[0][0].text)} is far larger than the other H1s, as a title above them would be"
        yield Violation(message, page=1, code="heading_level_against_size")
    for (outer, outer_size), (inner, size) in pairwise(sized):
        if (
            (inner.level or 0) > (outer.level or 0)
            and size >= LARGER * outer_size
            and inner.page == outer.page
        ):
            message = f"the {inner.role} {quoted(inner.text)} is larger than the {outer.role} above it"
            yield Violation(message, page=inner.page, code="heading_level_against_size")


@inspection(advisories=["mixed_headings"])
def mixed_headings(view: View) -> Iterator[Violation]:
    unnumbered = view.with_role("H")
    if unnumbered and any(node.level for node in view.headings):
        message = f"{quoted(unnumbered[0].text)} is an H, in a document with numbered headings"
        yield Violation(message, page=unnumbered[0].page, code="mixed_headings")
