"""Each document's part of the report, with as much in it as a number of bytes allows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tagcorpus.cli.formats.html.album import Album, Shot, shots_of
from tagcorpus.cli.formats.html.excerpts import Branch, SpecLine, spec_excerpt, tree_excerpt
from tagcorpus.cli.formats.html.pictures import Outline, OutlineKind
from tagcorpus.corpus_tools.reports.evidence import Evidence
from tagcorpus.corpus_tools.reports.findings import JudgedFile, Judgement, Verdict
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.faults import Fault, Place
from tagcorpus.engine.geometry import centre, contains
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import View

MOST_LISTED, MOST_DETAILED = 2_000, 200
"""The failures of one document that get a card, and of those, excerpts and pages."""
MOST_FAULTS = 5_000
"""The faults of one document that are listed and outlined."""
_FAULT_BYTES = 450
"""Roughly what a fault's line and its outline take."""
_TEXT_SHARE = 0.35
"""The part of a document's bytes that goes to text, if there are pages to show."""
_MOST_BEFORE, _MOST_FIXED = 12, 20


@dataclass(slots=True)
class Card:
    """One failure, with the first of its faults."""

    judgement: Judgement
    listed: int = 0
    """How many of its faults it lists. It has the details below only if `detailed`."""
    first_number: int = 1
    """Faults are numbered through their document."""
    detailed: bool = False
    spec: Sequence[SpecLine] = ()
    tree: Sequence[Branch] = ()
    shots: Sequence[Shot] = ()
    tree_before: Sequence[Branch] = ()
    shot_before: Shot | None = None
    """For a regression: what the baseline had at the new faults on the first page."""

    @property
    def faults(self) -> Iterator[tuple[int, Fault, bool]]:
        """Each listed fault with its number, and whether it is older than the card's regression."""
        for at, fault in enumerate(self.judgement.faults[: self.listed]):
            yield self.first_number + at, fault, 0 < self.judgement.regressions <= at

    @property
    def codes(self) -> list[str]:
        return list(dict.fromkeys(fault.code for fault in self.judgement.faults))


Measure = Callable[[Card], int]


@dataclass(slots=True)
class Section:
    number: int
    file: JudgedFile
    failures: Sequence[Judgement]
    album: Album
    cards: list[Card] = field(default_factory=list)
    """A card for each of the first `failures`."""
    pages: list[Shot] = field(default_factory=list)
    """Whole pages with the faults of all the cards."""
    fixed_listed: int = 0
    title: str | None = None
    html: str = ""
    """As it was last laid out."""

    @property
    def size(self) -> int:
        """The bytes of `html` and of its pictures."""
        return len(self.html.encode()) + self.album.size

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
        self.fixed_listed = min(room // _FAULT_BYTES, _MOST_FIXED)

    def add_details(
        self, evidence: Evidence, room: int, measure: Measure, limits: Limits, *, whole_pages: bool
    ) -> None:
        self.album.gaps += evidence.gaps
        self.title = evidence.document.title if evidence.document else None
        paged = bool(evidence.document and evidence.document.pages)
        for_text = int(room * (_TEXT_SHARE if paged else 1))
        briefs = self.cards[:MOST_DETAILED]
        counts = _fair_counts([len(each.judgement.faults) for each in briefs], for_text // 2 // _FAULT_BYTES)
        lines, number = _lines(evidence), 1
        for at, (brief, count) in enumerate(zip(briefs, counts, strict=True)):
            card = self._detailed(replace(brief, listed=count, first_number=number), evidence, lines)
            cost = measure(card) - measure(brief) + count * _FAULT_BYTES // 2
            if cost > (for_text if at else room):
                break
            self.cards[at], room, for_text, number = card, room - cost, for_text - cost, number + count
        if whole_pages and sum(bool(card.shots) for card in self.cards) > 1:
            marks = (mark for card in self.cards for mark in self._marks(card) if mark[1])
            self.pages = [replace(shot, focus=None) for shot in sorted(shots_of(marks), key=lambda s: s.page)]
        firsts = [shot for card in self.cards for shot in (*card.shots[:1], card.shot_before) if shot]
        others = [shot for card in self.cards for shot in card.shots[1:]]
        self.album.take([*firsts, *others, *self.pages], evidence, room, limits)

    def _detailed(self, card: Card, evidence: Evidence, lines: Sequence[str]) -> Card:
        judgement, view = card.judgement, evidence.view
        places = judgement.faults[0].places if judgement.faults else ()
        card.detailed, card.shots = True, shots_of(self._marks(card))
        card.spec = spec_excerpt(
            lines, judgement.line if self.file.place_of(judgement) == self.file.spec else None
        )
        card.tree = tree_excerpt(view, places) if view else ()
        boxed = next((place for place in places if place.box), None)
        if judgement.regressions and evidence.before and boxed:
            before = evidence.before.view(evidence.wrappers) if evidence.wrappers else evidence.before.view()
            card.tree_before = tree_excerpt(before, [boxed._replace(path=None)], mark_nearest=True)
            new = (
                place
                for fault in judgement.faults[: min(judgement.regressions, card.listed, _MOST_BEFORE)]
                for place in fault.places[:_MOST_BEFORE]
                if place.page == card.shots[0].page
            )
            outlines = dict.fromkeys(each for place in new for each in _outlines_before(before, place))
            card.shot_before = replace(card.shots[0], outlines=list(outlines))
        return card

    def _marks(self, card: Card) -> Iterator[tuple[Place, Outline | None]]:
        for number, fault, standing in card.faults:
            for place in fault.places:
                kind: OutlineKind = "standing" if standing else "expected" if place.expected else "found"
                yield place, place.box and Outline(kind, place.box, str(number), f"f{self.number}-{number}")


def _fair_counts(wanted: Sequence[int], room: int) -> list[int]:
    """How many faults each card lists, so that one with thousands does not crowd out the others."""
    room, counts = min(room, MOST_FAULTS), list(wanted)
    for done, at in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        counts[at] = min(wanted[at], max(room // (len(wanted) - done), 1))
        room -= counts[at]
    return counts


def _outlines_before(view: View, place: Place) -> Iterator[Outline]:
    page, box = place.page or 0, place.box
    boxes = ((block, block.box_on(page)) for block in view.blocks_on(page))
    there = [
        (block, own)
        for block, own in boxes
        if own and box and (contains(box, centre(own)) or contains(own, centre(box)))
    ]
    return (Outline("before", own, block.role[:12]) for block, own in there[:_MOST_BEFORE])


def _lines(evidence: Evidence) -> list[str]:
    with suppress(InputError):
        return (
            decode_text(evidence.spec_text, "").removesuffix("\n").split("\n") if evidence.spec_text else []
        )
    return []
