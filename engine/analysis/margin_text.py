"""Text in the top and bottom bands of pages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import Literal, NamedTuple

from tagcorpus.engine.analysis.layout import Segment, inked, lines, whole_line
from tagcorpus.engine.model import Content, Marking, Page, Run, View
from tagcorpus.engine.records import record
from tagcorpus.engine.text import squash

Band = Literal["top", "bottom"]

BAND_SHARE = 0.12
"""Of the page's height."""
SAME_PLACE = 3.0
"""In points: running text keeps its height from page to page."""
_NO_GAP = 0.1
"""In ems."""


@record
class MarginText:
    band: Band
    segment: Segment
    squashed: str
    contents: tuple[Content, ...]
    is_segment: bool
    """False for a whole line of several segments."""

    @property
    def page(self) -> int:
        return self.segment.page


class RunningText(NamedTuple):
    """Margin text that recurs from page to page, but for its numbers."""

    band: Band
    pattern: str
    places: list[MarginText]


def margin_texts(view: View) -> list[MarginText]:
    return [found for page in view.document.pages for found in _on_page(page)]


def _on_page(page: Page) -> list[MarginText]:
    low, high = 2 * BAND_SHARE * page.height, 2 * (1 - BAND_SHARE) * page.height
    owners: dict[int, Content] = {}
    runs: dict[Band, list[Run]] = {"top": [], "bottom": []}
    outer = [
        (each, run) for each in page.contents for run in each.runs if not low < run.box[1] + run.box[3] < high
    ]
    for content, whole in outer:
        for run in inked([whole]) if whole.visible else ():
            owners[id(run)] = content
            runs["bottom" if run.box[1] + run.box[3] <= low else "top"].append(run)
    found = []
    for band, band_runs in runs.items():
        for line in (tight for loose in lines(band_runs) for tight in _cut_by_ink(loose, owners)):
            shapes = [(segment, True) for segment in line]
            shapes += [(whole_line(line), False)] if len(line) > 1 else []
            for segment, is_segment in shapes:
                contents = tuple(dict.fromkeys(owners[id(run)] for run in segment.runs if id(run) in owners))
                found.append(MarginText(band, segment, squash(segment.text), contents, is_segment))
    return found


def _cut_by_ink(line: list[Segment], owners: dict[int, Content]) -> list[list[Segment]]:
    """A space at a run's edge narrows the gap beside it, but only where a tagger leaves it in the run."""
    pairs = (pair for segment in line for pair in pairwise(segment.runs))
    if all(after.box[0] - before.box[2] < _NO_GAP * before.style.size for before, after in pairs):
        return [line]
    trimmed = []
    for run in whole_line(line).runs:
        glyphs = run.glyphs() if run.text != run.text.strip() else ()
        ink = [place for place, glyph in enumerate(glyphs) if not glyph.text.isspace()]
        trimmed.append(run.part(glyphs[ink[0] : ink[-1] + 1]) if ink else run)
        owners[id(trimmed[-1])] = owners[id(run)]
    return lines(trimmed)


def pattern_for(squashed: str) -> str:
    """Squashed text has no character that a pattern treats specially."""
    return "^" + re.sub(r"\d+", r"\\d+", squashed) + "$"


def running_texts(view: View) -> list[RunningText]:
    """Text that stands at one height on three pages, or on both of two; table cells aside."""
    groups: dict[tuple[Band, str], list[MarginText]] = defaultdict(list)
    for text in view.derived(margin_texts):
        if text.is_segment and text.squashed and not _in_table(view, text):
            groups[text.band, pattern_for(text.squashed)].append(text)
    running = []
    for (band, pattern), texts in groups.items():
        level = Counter(round(_height(view, text)) for text in texts).most_common(1)[0][0]
        places = [text for text in texts if abs(_height(view, text) - level) <= SAME_PLACE]
        pages = {text.page for text in places}
        all_artifacts = all(is_artifact(view, text) for text in places)
        if len(pages) >= (2 if all_artifacts or len(view.document.pages) <= 3 else 3):
            running.append(RunningText(band, pattern, places))
    return sorted(running, key=lambda each: -len(each.places))


def running_contents(view: View) -> set[Content]:
    return {c for each in view.derived(running_texts) for text in each.places for c in text.contents}


def _height(view: View, text: MarginText) -> float:
    """From the nearer edge, since pages may differ in size."""
    top = view.document.pages[text.page - 1].height
    return text.segment.box[1] if text.band == "bottom" else top - text.segment.box[1]


def _in_table(view: View, text: MarginText) -> bool:
    pieces = (view.claims.get(content) for content in text.contents)
    return any(piece is not None and piece.node.nearest("Table") is not None for piece in pieces)


def is_artifact(view: View, text: MarginText) -> bool:
    return all(view.marking(content) is Marking.ARTIFACT for content in text.contents)


def tagged_running_texts(view: View) -> list[RunningText]:
    """Running text that is not an artifact, though it is one elsewhere or stands on half the pages."""
    wrong = []
    for running in view.derived(running_texts):
        places = [text for text in running.places if not is_artifact(view, text)]
        pages = len({text.page for text in running.places})
        if places and (len(places) < len(running.places) or 2 * pages >= len(view.document.pages)):
            wrong.append(RunningText(running.band, running.pattern, places))
    return wrong
