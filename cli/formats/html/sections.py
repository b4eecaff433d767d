"""Each document's part of the report, with as much in it as a number of bytes allows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tagcorpus.cli.formats.html.excerpts import Branch, SpecLine, spec_excerpt, tree_excerpt
from tagcorpus.cli.formats.html.pictures import Figure, boxes_on, figure_of, take_picture
from tagcorpus.corpus_tools.reports.findings import JudgedFile, Judgement, Scored, Verdict
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError, TagcorpusError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Page, View
from tagcorpus.engine.rendering.raster import Renderer, open_renderer
from tagcorpus.engine.spec.load import load_spec_text

MOST_LISTED, MOST_DETAILED = 2_000, 200
"""Failures of one document."""
_SMALLEST_PICTURE, _LARGEST_PICTURE = 22_000, 400_000
_TEXT_SHARE = 0.25
"""Of a document's bytes, if there are pages to show."""


@dataclass(slots=True)
class Card:
    judgement: Judgement
    detailed: bool = False
    spec: Sequence[SpecLine] = ()
    tree: Sequence[Branch] = ()
    figure: Figure | None = None
    picture: int = 0
    """The number of the image that `figure` is drawn on."""
    note: str = ""
    """Why the page, or an outline on it, is not shown."""


Measure = Callable[[Card], int]


@dataclass(slots=True)
class Section:
    number: int
    file: JudgedFile
    failures: Sequence[Judgement]
    cards: list[Card] = field(default_factory=list)
    """For the first of `failures`."""
    gaps: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    pages_left_out: int = 0

    @property
    def unlisted(self) -> Counter[tuple[str, Verdict]]:
        return Counter((each.check, each.verdict) for each in self.failures[len(self.cards) :])

    @property
    def passes(self) -> list[Judgement]:
        return [each for each in self.file.judgements if each.passed]

    @property
    def passes_by_check(self) -> Counter[str]:
        return Counter(each.check for each in self.passes)

    def list_reasons(self, room: int, measure: Measure) -> None:
        for card in map(Card, self.failures[:MOST_LISTED]):
            room -= measure(card)
            if room < 0:
                return
            self.cards.append(card)

    def add_details(self, scored: Scored, room: int, measure: Measure, limits: Limits) -> None:
        self.gaps += scored.gaps
        lines, view = _lines(scored), _view(scored, limits)
        for_text = room * (_TEXT_SHARE if scored.pdf else 1)
        for at, brief in enumerate(self.cards[:MOST_DETAILED]):
            spec = spec_excerpt(lines, brief.judgement.line)
            card = replace(
                brief, detailed=True, spec=spec, tree=tree_excerpt(view, brief.judgement) if view else ()
            )
            cost = measure(card) - measure(brief)
            if cost > (for_text if at else room):
                break
            self.cards[at], room, for_text = card, room - cost, for_text - cost
        self._add_pictures(scored, room)

    def _add_pictures(self, scored: Scored, room: int) -> None:
        by_page: dict[int, list[Card]] = defaultdict(list)
        for card in self.cards:
            if card.detailed and card.judgement.page:
                by_page[card.judgement.page].append(card)
        if not by_page or scored.pdf is None or scored.document is None:
            return
        if scored.document.unread:  # The renderer has no limits of its own, and might never finish.
            self.gaps.append("Some of the document's content could not be read, so its pages are not shown.")
            return
        pages = {page.number: page for page in scored.document.pages}
        try:
            with open_renderer(scored.pdf, "the document", scored.password) as renderer:
                for done, (number, cards) in enumerate(by_page.items()):
                    if number in pages:
                        room -= self._draw(renderer, pages[number], cards, room, len(by_page) - done)
                    else:
                        _explain(cards, f"The document has no page {number}.")
        except InputError as error:
            self.gaps.append(f"No page is shown: {error}.")

    def _draw(self, renderer: Renderer, page: Page, cards: Sequence[Card], room: int, pages_left: int) -> int:
        """Returns the bytes that it took."""
        size = min(max(room // pages_left, _SMALLEST_PICTURE), _LARGEST_PICTURE)
        # Close-ups that lie far apart may be too much, where the first alone is not.
        for shown in (cards, cards[:1])[: len(cards)] if room >= _SMALLEST_PICTURE // 2 else ():
            try:
                picture = take_picture(renderer, page, [card.judgement for card in shown], min(size, room))
            except InputError as error:
                _explain(cards, f"The page is not shown: {error}.")
                return 0
            if len(picture.url) <= (size if shown[1:] else room + _SMALLEST_PICTURE):
                self.images.append(picture.url)
                for card in shown:
                    card.figure, card.picture = figure_of(picture, page, card.judgement), len(self.images)
                    card.note = _off_the_page(page, card.judgement)
                break
        without = [card for card in cards if card.figure is None]
        _explain(without, "The page is left out for size.")
        self.pages_left_out += len(without)
        return len(self.images[-1]) if cards[0].figure else 0


def _explain(cards: Sequence[Card], note: str) -> None:
    for card in cards:
        card.note = note


def _off_the_page(page: Page, judgement: Judgement) -> str:
    given = {"expected": judgement.expected_bbox, "found": judgement.bbox}
    outside = [name for name, box in given.items() if box and name not in boxes_on(page, judgement)]
    return f"What was {' and '.join(outside)} lies outside the page." if outside else ""


def _lines(scored: Scored) -> list[str]:
    with suppress(InputError):
        return decode_text(scored.spec or b"", "").removesuffix("\n").split("\n") if scored.spec else []
    return []


def _view(scored: Scored, limits: Limits) -> View | None:
    """An element's path holds only in the tree as its spec's wrapper roles normalise it."""
    if scored.document and scored.spec:
        with suppress(TagcorpusError):
            return scored.document.view(load_spec_text(scored.spec, limits=limits).wrappers)
    return None
