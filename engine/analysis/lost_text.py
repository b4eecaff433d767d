"""Lines that a page shows and the tree does not hold."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tagcorpus.engine.analysis.layout import Segment, segments
from tagcorpus.engine.analysis.margin_text import BAND_SHARE, running_contents
from tagcorpus.engine.geometry import Box, centre, contains, grown
from tagcorpus.engine.model import Content, Marking, Page, View
from tagcorpus.engine.model.roles import OPAQUE
from tagcorpus.engine.text import squash

EDGE_SHARE = 0.07
"""Of the page's height: text this near its top or bottom is a header or footer, though it does not recur."""
_SHADOW = 3.0
"""In points: how far a second copy of some text may be from the first."""


class OutsideLine(NamedTuple):
    segment: Segment
    is_artifact: bool


def lines_outside(view: View) -> Iterator[OutsideLine]:
    """All that have a letter or digit."""
    return (line for page in view.document.pages for line in _lines(view, _outside(view, page)))


def lost_lines(view: View) -> list[OutsideLine]:
    """Those that no correct tagger would leave out."""
    return view.derived(_find_lost_lines)


def _outside(view: View, page: Page) -> list[Content]:
    return [each for each in view.unclaimed_on(page) if each.runs and squash(each.painted)]


def _lines(view: View, contents: list[Content]) -> Iterator[OutsideLine]:
    artifacts = [each for each in contents if view.marking(each) is Marking.ARTIFACT]
    spots = {run.box[1::2] for content in artifacts for run in content.runs}
    for segment in segments(run for content in contents for run in content.runs if run.visible):
        if squash(segment.text):
            yield OutsideLine(segment, segment.runs[0].box[1::2] in spots)


def _find_lost_lines(view: View) -> list[OutsideLine]:
    lost = []
    for page in view.document.pages:
        contents = [each for each in _outside(view, page) if not (each.box and is_at_edge(each.box, page))]
        if contents:
            running = view.derived(running_contents)
            lines = list(_lines(view, [each for each in contents if each not in running]))
            excuses = _Excuses(view, page) if lines else None
            lost += [line for line in lines if excuses and not excuses.cover(line.segment)]
    return lost


def is_at_edge(box: Box, page: Page, share: float = EDGE_SHARE) -> bool:
    return not share * page.height < centre(box)[1] < (1 - share) * page.height and (
        box[3] - box[1] < share * page.height
    )


class _Excuses:
    """What makes it right that a line of one page is outside the tree."""

    def __init__(self, view: View, page: Page) -> None:
        self._view, self._page = view, page
        pieces = view.pieces_on(page.number)
        figures = dict.fromkeys(piece.node for piece in pieces if piece.node.role in OPAQUE)
        self._figures = [box for figure in figures if (box := figure.box_on(page.number))]
        self._tagged: dict[str, list[Box]] = defaultdict(list)
        for run in (run for piece in pieces for run in piece.content.runs):
            self._tagged[run.text.strip()].append(run.box)

    def cover(self, line: Segment) -> bool:
        text = squash(line.text)
        return (
            is_at_edge(line.box, self._page, BAND_SHARE if text.isdigit() else EDGE_SHARE)
            or any(contains(box, centre(line.box)) for box in self._figures)
            or all(self._has_copy(run.text, run.box) for run in line.runs)
            or any(page < line.page and text in row for row, page in self._view.derived(_header_rows).items())
        )

    def _has_copy(self, text: str, box: Box) -> bool:
        return any(
            contains(grown(other, _SHADOW), centre(box)) for other in self._tagged.get(text.strip(), ())
        )


def _header_rows(view: View) -> dict[str, int]:
    """The text of each row of header cells, which later pages may repeat, and its first page."""
    rows = (row for row in reversed(view.with_role("TR")) if row.parent and row.page)
    return {
        squash(row.quote): row.page or 0
        for row in rows
        if (row.parent and row.parent.children[0] is row) or all(cell.role == "TH" for cell in row.children)
    }
