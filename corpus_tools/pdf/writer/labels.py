"""How each glyph and graphic is to be marked, worked out from a document."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tagcorpus.engine.geometry import union
from tagcorpus.engine.model import Content, Document, Gloss, Graphic, Run
from tagcorpus.engine.model.runs import Described


class Span(NamedTuple):
    actual: str | None
    lang: str | None
    number: int
    """Keeps apart neighbours that have the same ActualText."""
    gloss: Gloss | None = None


class Claim(NamedTuple):
    """The glyphs of a content that one MCID can hold, if the page paints them together."""

    content: Content
    part: int


class Label(NamedTuple):
    claims: tuple[Claim, ...] = ()
    artifact: bool = False
    span: Span | None = None


UNMARKED = Label()
_PLAIN = Span(None, None, 0)


class _Stretch(NamedTuple):
    serials: list[int]
    part: int
    span: Span | None
    after: int = -1
    """If it has no serials, the one that it follows."""


class Labels:
    """The tree decides. What it does not hold is marked as `Page.contents` has it, or else not at all."""

    def __init__(self, document: Document) -> None:
        self.by_page: dict[int, dict[int, Label]] = defaultdict(dict)
        self.following: dict[int, dict[int, list[Label]]] = defaultdict(lambda: defaultdict(list))
        """Marks around nothing, by page and by the serial that they follow; -1 is the page's start."""
        self._span_numbers = itertools.count(1)
        tagged = dict.fromkeys(document.root.contents()) if document.root else {}
        for content in tagged:
            self._claim(content)
        for page in document.pages:
            appearances = (each.appearance for each in page.annotations if each.appearance)
            for content in itertools.chain(page.contents, appearances):
                if content not in tagged:
                    self._leave_out(content, page.number)

    def _claim(self, content: Content) -> None:
        labels = self.by_page[content.page]
        for stretch in list(self._stretches(content)) or [_Stretch([], 0, None)]:
            label = Label((Claim(content, stretch.part),), content.artifact, stretch.span)
            if not stretch.serials:
                self.following[content.page][stretch.after].append(label)
            for serial in stretch.serials:
                other = labels.get(serial)
                labels[serial] = other._replace(claims=other.claims + label.claims) if other else label

    def _leave_out(self, content: Content, page: int) -> None:
        labels = self.by_page[page]
        for stretch in self._stretches(content):
            label = Label((), content.artifact, stretch.span)
            labels.update({serial: label for serial in stretch.serials if serial not in labels})
            # An edited document's pages may still list a content whose parts are now in the tree.
            if not stretch.serials and stretch.after not in self.following[page]:
                self.following[page][stretch.after].append(label)

    def _stretches(self, content: Content) -> Iterator[_Stretch]:
        graphics = {graphic.serial: graphic for graphic in content.graphics}
        reordered_by_readers = any(map(_has_right_to_left, content.runs))
        part, reached = 0, -1
        replacement = None
        for run in content.runs:
            if run.actual is None:
                replacement = None
            elif run.actual or replacement is None:
                # Alt and E are written from the gloss.
                actual = None if isinstance(run.actual, Described) else run.actual
                replacement = Span(actual, None, next(self._span_numbers))
            span = replacement or (_PLAIN if run.lang is not None or run.gloss else None)
            span = span and span._replace(lang=run.lang, gloss=run.gloss)
            # An MCID is read in painting order, so a content that goes back needs another one from there on.
            part += run.serial < reached and not reordered_by_readers
            reached = run.serial
            serials = [glyph.serial for glyph in run.glyphs()] or _take_covered(run, graphics)
            if serials or span:
                yield _Stretch(serials, part, span, run.serial - 1)
        for gloss, group in itertools.groupby(graphics.values(), lambda graphic: graphic.gloss):
            yield _Stretch([graphic.serial for graphic in group], 0, gloss and _PLAIN._replace(gloss=gloss))


def _take_covered(run: Run, graphics: dict[int, Graphic]) -> list[int]:
    """A run without glyphs is ActualText, over the graphics just before it that lie in its box, if any."""
    covered = []
    serial = run.serial - 1
    while run.visible and serial in graphics and union([run.box, graphics[serial].visible]) == run.box:
        covered.append(graphics.pop(serial).serial)
        serial -= 1
    return covered


def _has_right_to_left(run: Run) -> bool:
    return not run.text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL") for each in run.text)
