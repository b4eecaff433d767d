"""Blocks whose role the page leaves open. That is too little for an inspection to call them wrong, but
enough for a default draft not to insist."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tagcorpus.engine.analysis.layout import in_one_column, side_by_side
from tagcorpus.engine.analysis.placed import Face, Placed, body_face, placed_blocks
from tagcorpus.engine.evaluation.check import Flag
from tagcorpus.engine.evaluation.doubts import Doubt, Doubts
from tagcorpus.engine.geometry import NO_BOX, union
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.text import quoted

_CODE = "role_ambiguous"
LONGEST_HEADING = 100
RARE = 2
"""A face that so many paragraphs have at most may be that of a heading."""
LONGEST_CELL = 200
_NUMBER = re.compile(r"\[?\d{1,3}]?\s")


def ambiguous_roles(view: View, inspected: Doubts) -> Iterator[Flag]:
    """Less the blocks that an inspection doubts, so that one decision settles each."""
    placed, body = view.derived(placed_blocks), view.derived(body_face)
    sentences = [each for each in placed if is_heading(each.block.role) and _is_sentence(each.block.text)]
    doubted = (
        [_flag(sentences, "may be a paragraph: no other heading is a sentence", "paragraph")]
        if len(sentences) == 1
        else []
    )
    # Where all is in one face, type says nothing against the source.
    if body is not None and any(each.face != body for each in placed):
        doubted += _headings_or_paragraphs(placed, body)
    for flag in doubted:
        if not any(inspected.cover(each.page, each.box, each.reading) for each in flag.doubts):
            yield flag
    yield from _grids(placed)
    yield from _numbered(placed)


def _flag(blocks: Sequence[Placed], phrase: str, *readings: str) -> Flag:
    first = blocks[0]
    box = union(each.page_box for each in blocks) or NO_BOX
    message = f"the {first.block.role} {quoted(first.block.text, 30)} {phrase}"
    return Flag(_CODE, first.page, message, doubts=[Doubt(reading, first.page, box) for reading in readings])


def _headings_or_paragraphs(placed: Sequence[Placed], body: Face) -> Iterator[Flag]:
    paragraphs = Counter(each.face for each in placed if each.is_free_paragraph)
    headings = Counter(face for _, face in {(e.block, e.face) for e in placed if is_heading(e.block.role)})
    for each, following in pairwise([*placed, None]):
        if each is None:
            continue
        if is_heading(each.block.role):
            if headings[each.face] == 1 and (paragraphs[each.face] or not _stands_out(each.face, body)):
                yield _flag([each], "may be a paragraph: no other heading is set like it", "paragraph")
        elif each.is_free_paragraph and following and _is_short_text(each.block.text):
            is_rare = paragraphs[each.face] <= RARE and following.face != each.face
            if headings[each.face] >= paragraphs[each.face] or (is_rare and _stands_out(each.face, body)):
                yield _flag([each], "may be a heading, by its type", "heading")


def _stands_out(face: Face, other: Face) -> bool:
    return face.size > other.size + 0.5 or (face.bold and not other.bold and face.size >= other.size - 0.5)


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!")) and not text.endswith("..") and len(text.split()) > 3


def _is_short_text(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and sum(map(str.isalpha, text)) > 2


def _grids(placed: Sequence[Placed]) -> Iterator[Flag]:
    """Paragraphs in a row that stand in rows and columns. The labels of a form do too, and are no table."""
    for (is_free, _), same in groupby(placed, key=lambda each: (each.is_free_paragraph, each.page)):
        blocks = list(same) if is_free else []
        abreast = [_is_abreast(*pair) for pair in pairwise(blocks)]
        cells = [
            at
            for at, each in enumerate(blocks)
            if (any(abreast[max(at - 1, 0) : at + 1]) or _is_spread(each)) and not each.is_among_fields
        ]
        for stretch in _stretches(cells, blocks):
            if _rows(stretch) > 1:
                is_narrow = not any(abreast[blocks.index(stretch[0]) :][: len(stretch) - 1]) and all(
                    len(line) <= 2 for each in stretch for line in each.lines
                )
                readings = ("table", "list") if is_narrow else ("table",)
                yield _flag(stretch, f"and what follows may be a {' or '.join(readings)}", *readings)


def _numbered(placed: Sequence[Placed]) -> Iterator[Flag]:
    """Paragraphs in a row that begin with a number, as references and contents do."""
    for (is_numbered, _), same in groupby(
        placed, key=lambda each: (each.is_free_paragraph and bool(_NUMBER.match(each.block.text)), each.page)
    ):
        if is_numbered and len(blocks := list(same)) > 1:
            yield _flag(blocks, "and what follows may be a list", "list")


def _is_abreast(first: Placed, second: Placed) -> bool:
    is_short = min(len(each.block.text) for each in (first, second)) <= LONGEST_CELL
    return is_short and side_by_side(first.box, second.box) and not in_one_column(first.box, second.box)


def _is_spread(placed: Placed) -> bool:
    """Whether most of its lines, or the first, have a wide gap."""
    spread = [len(line) > 1 for line in placed.lines]
    return bool(spread) and (spread[0] or 2 * sum(spread) >= len(spread))


def _stretches(cells: list[int], blocks: list[Placed]) -> Iterator[list[Placed]]:
    """A row that spans the table does not end it."""
    starts = [0, *(at for at, (a, b) in enumerate(pairwise(cells), 1) if b - a > 2), len(cells)]
    return (blocks[cells[start] : cells[stop - 1] + 1] for start, stop in pairwise(starts) if stop > start)


def _rows(blocks: list[Placed]) -> int:
    beside = sum(not _is_abreast(*pair) for pair in pairwise(blocks)) + 1
    return max(beside, max(sum(len(line) > 1 for line in each.lines) for each in blocks))
