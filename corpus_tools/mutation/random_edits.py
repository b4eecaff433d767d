"""Edits that leave a choice to chance."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from tagcorpus.engine.edit.cutting import cut, is_divisible, with_runs
from tagcorpus.engine.edit.editing import Edit
from tagcorpus.engine.model import Content, Element, Node, Run, View
from tagcorpus.engine.model.spacing import WORD_GAP, gap_between
from tagcorpus.engine.text import squash


class RandomEdit(Edit):
    def __init__(self, view: View, random: Random) -> None:
        super().__init__(view)
        self.random = random


class Halves(NamedTuple):
    head: Element
    tail: Element
    head_text: str
    tail_text: str


def halve(edit: RandomEdit, block: Node) -> Halves | None:
    """Cut a block between two words of its own text. None if it has no such place."""
    pieces = list(block.pieces)
    own = [
        index
        for index, piece in enumerate(pieces)
        if piece.node is block
        and piece.replacement is None
        and is_divisible(piece.content)
        and len(edit.ancestry.holders[piece.content]) == 1
    ]
    edit.random.shuffle(own)
    for index in own:
        content = pieces[index].content
        places = _word_starts(content.runs)
        if not places:
            continue
        first, second = _cut_content(content, *edit.random.choice(places))
        head_text = " ".join([*(piece.spoken for piece in pieces[:index]), first.painted])
        tail_text = " ".join([second.painted, *(piece.spoken for piece in pieces[index + 1 :])])
        if squash(head_text) and squash(tail_text):
            edit.repaint(content, [first, second])
            head, tail = cut(edit, block.element, {second}, {content: [first, second]})
            return Halves(head, tail, head_text, tail_text)
    return None


def _word_starts(runs: Sequence[Run]) -> list[tuple[int, int]]:
    """The run and the glyph at which each word but the first begins."""
    places = []
    after_space = False
    for index, run in enumerate(runs):
        if index:
            gap = gap_between(runs[index - 1], run)
            after_space = after_space or gap is None or gap > WORD_GAP
        for at, glyph in enumerate(run.glyphs()):
            if after_space and not glyph.text.isspace():
                places.append((index, at))
            after_space = glyph.text.isspace()
    return places


def _cut_content(content: Content, index: int, at: int) -> tuple[Content, Content]:
    """Only the run at the cut is taken apart, as a reader of the file would find it."""
    before, (run, *after) = content.runs[:index], content.runs[index:]
    if not at:
        return with_runs(content, before), with_runs(content, [run, *after])
    head, tail = run.part(run.glyphs()[:at]), run.part(run.glyphs()[at:])
    return with_runs(content, [*before, head]), with_runs(content, [tail, *after])
