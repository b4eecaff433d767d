"""Faults that a source has itself, which an invariant allows for page by page."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.layout import segments
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.evaluation.quality import LINES_OF_A_PAGE as LINES_OF_A_PAGE
from tagcorpus.engine.faults import Subject, painted_subject
from tagcorpus.engine.model import Content, Page, Run

MOST_ON_A_PAGE = 10_000
"""No page has this many words."""
MOST_HEIGHTS = 48
"""A draft gives this many heights at most, for the pages that need fewest."""
_SAME_HEIGHT = 2.0

ALLOWANCE = {
    "allow": shapes.by_page(
        "How many such faults each page may have: those of the source.", shapes.count("Faults.")
    ),
    "allowed_at": shapes.by_page(
        "Where the allowed faults are, so that a failure names only the new ones.",
        shapes.array("Heights in points, from the bottom of the page.", {"type": "number"}),
    ),
}


class Allowance(NamedTuple):
    counts: Mapping[int, int]
    heights: Mapping[int, Sequence[float]]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Allowance":
        counts, heights = (
            {int(page): each for page, each in options.get(key, {}).items()} for key in ALLOWANCE
        )
        for page, count in counts.items():
            if count >= MOST_ON_A_PAGE:
                raise _too_large(page, count)
        return cls(counts, heights)

    def exceeded_by(
        self, faults: Iterable[Violation], context: Context, *, one_a_line: bool = False
    ) -> Iterator[Violation]:
        """The faults of each page that has more than it may, less those that are known to be the allowed ones.

        `one_a_line` is for a check that finds one fault at most in each line, and not in each word.
        """
        excusable: dict[int, list[Violation]] = defaultdict(list)
        for fault in faults:
            if fault.page and self.counts.get(fault.page):
                excusable[fault.page].append(fault)
            else:
                yield fault
        for page in context.view.document.pages if self.counts else ():
            allowed, found = self.counts.get(page.number, 0), excusable[page.number]
            if len(found) > allowed:
                yield from self.beyond(found, allowed, " on that page")
            elif allowed > len(found) and allowed > (_lines_on if one_a_line else _things_on)(page):
                raise _too_large(page.number, allowed)

    def beyond(self, found: list[Violation], allowed: int, where: str = "") -> Iterator[Violation]:
        """Of more faults than are allowed, the new ones if their heights tell them apart, or else all."""

        def is_known(fault: Violation) -> bool:
            heights = self.heights.get(fault.page or 0, ())
            return any(abs(_height(fault) - height) <= _SAME_HEIGHT for height in heights)

        new = [fault for fault in found if not is_known(fault)]
        if len(found) - allowed <= len(new) < len(found):
            yield from new
            return
        # Which are new cannot be told. Faults that came together mostly share a block.
        crowd = Counter(fault.at for fault in found)
        note = f" (one of {len(found)}{where}, {allowed} allowed)"
        for fault in sorted(found, key=lambda fault: (is_known(fault), -crowd[fault.at])):
            yield replace(fault, reason=fault.reason + note)


def _too_large(page: int, count: int) -> CannotEvaluate:
    return CannotEvaluate(
        f"`allow` excuses {count} faults on p{page}, more than it could have, so it cannot fail"
    )


def _lines_on(page: Page) -> int:
    return len(segments(run for content in page.contents for run in content.runs))


def _things_on(page: Page) -> int:
    return sum(len(content.painted.split()) + len(content.graphics) for content in page.contents)


def _height(fault: Violation) -> int:
    return round(fault.bbox[1]) if fault.bbox else 0


def drafted_allowance(faults: Iterable[Violation]) -> dict[str, Any]:
    """The options that allow for just these faults."""
    by_page: dict[int, list[int]] = defaultdict(list)
    for fault in faults:
        if fault.page:
            by_page[fault.page].append(_height(fault))
    heights, room = {}, MOST_HEIGHTS
    for page in sorted(by_page, key=lambda page: len(by_page[page])):
        room -= len(distinct := sorted(set(by_page[page]), reverse=True))
        if room >= 0:
            heights[page] = distinct
    counts = {page: len(by_page[page]) for page in sorted(by_page)}
    return present(allow=counts, allowed_at=dict(sorted(heights.items())))


def run_subject(run: Run) -> Subject:
    return painted_subject(Content(run.page, (run,)))


def line_subjects(runs: Iterable[Run]) -> list[Subject]:
    """A subject for each line of some text, so that they hold however the text is cut into blocks."""
    return [painted_subject(Content(segment.page, tuple(segment.runs))) for segment in segments(runs)]


def pages_asked(context: Context) -> int:
    """What an invariant of every page asks about."""
    return max(len(context.view.document.pages), 1)


def lines_asked(context: Context) -> int:
    """What an invariant of every line asks about."""
    return LINES_OF_A_PAGE * pages_asked(context)
