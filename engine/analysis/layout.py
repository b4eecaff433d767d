"""Lines and segments, found from where text is painted and never from how it is tagged."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from tagcorpus.engine.geometry import NO_BOX, Box, union, upright
from tagcorpus.engine.model.runs import Run
from tagcorpus.engine.model.spacing import join_painted
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import collapse

WIDE_GAP = 1.2
"""In ems: a line is cut into segments at a gap wider than this."""
SAME_LINE = 0.4
"""In ems: how far apart the middles of two runs on one line may be."""

_LEFTWARD_SCRIPTS = lazy_regex("[\u0590-\u08ff\u200f\ufb1d-\ufefc\U00010800-\U0001efff]")
"""Every right-to-left character is among these."""
_LONG_BLANK = lazy_regex(r"(\s{3,})")

_Upright = tuple[float, float, float, float, Run]
"""A run, after the height of its middle, its left and right ends, and its size."""
_MIDDLE, _LEFT = itemgetter(0), itemgetter(1)


class Segment:
    """Text on one line."""

    __slots__ = ("_text", "box", "runs")

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        """From the left of the line as it is written, none of them blank."""
        self.box: Box = runs[0].box if len(runs) == 1 else union([run.box for run in runs]) or NO_BOX
        self._text: str | None = None

    def __repr__(self) -> str:
        return f"<Segment {self.text!r}>"

    @property
    def text(self) -> str:
        if self._text is None:
            backwards = len(self.runs) > 1 and is_right_to_left("".join(run.text for run in self.runs))
            self._text = collapse(join_painted(self.runs[::-1] if backwards else self.runs))
        return self._text

    @property
    def page(self) -> int:
        return self.runs[0].page

    @property
    def size(self) -> float:
        return max([run.style.size for run in self.runs])

    @property
    def angle(self) -> int:
        return self.runs[0].style.angle


def is_right_to_left(text: str) -> bool:
    """Whether most of its letters are."""
    if text.isascii() or not _LEFTWARD_SCRIPTS.search(text):
        return False
    kinds = list(map(unicodedata.bidirectional, text))
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def inked(runs: Iterable[Run]) -> Iterator[Run]:
    """The runs less blank ones, each cut where spaces make a wide gap."""
    for run in runs:
        if not (text := run.text) or text.isspace():
            continue
        if "  " not in text or not _LONG_BLANK.search(text):
            yield run
            continue
        glyphs = run.glyphs()
        blanks = "".join(" " if glyph.text.isspace() else "x" for glyph in glyphs)
        start = 0
        for stretch in _LONG_BLANK.split(blanks):
            if stretch.strip():
                yield run.part(glyphs[start : start + len(stretch)])
            start += len(stretch)


def lines(runs: Iterable[Run], gap: float = WIDE_GAP) -> list[list[Segment]]:
    """The lines that runs make, each as its segments: by page and direction, then from the top."""
    groups: dict[tuple[int, int], list[_Upright]] = defaultdict(list)
    for run in inked(runs):
        style = run.style
        left, bottom, right, top = upright(run.box, style.angle) if style.angle else run.box
        groups[run.page, style.angle].append(((bottom + top) / 2, left, right, style.size, run))
    found = []
    for _, placed in sorted(groups.items()):
        placed.sort(key=_MIDDLE, reverse=True)
        start, level, size = 0, placed[0][0], placed[0][3]
        for index, (middle, _, _, own, _) in enumerate(placed):
            if middle != level and level - middle > SAME_LINE * max(size, own):
                found.append(_cut(placed[start:index], gap))
                start, level, size = index, middle, own
        found.append(_cut(placed[start:], gap))
    return found


def _cut(line: list[_Upright], gap: float) -> list[Segment]:
    line.sort(key=_LEFT)
    found = []
    runs: list[Run] = []
    _, _, end, size, _ = line[0]
    for _, left, right, own, run in line:
        if runs and left - end > gap * (own if own > size else size):
            found.append(Segment(runs))
            runs = []
        runs.append(run)
        end, size = right if right > end else end, own
    found.append(Segment(runs))
    return found


def segments(runs: Iterable[Run], gap: float = WIDE_GAP) -> list[Segment]:
    return [segment for line in lines(runs, gap) for segment in line]


def whole_line(line: Sequence[Segment]) -> Segment:
    return line[0] if len(line) == 1 else Segment([run for segment in line for run in segment.runs])


def side_by_side(a: Box, b: Box) -> bool:
    """Whether two boxes share enough of their height to be on one line."""
    return (
        a[1] < b[3]
        and b[1] < a[3]
        and min(a[3], b[3]) - max(a[1], b[1]) > 0.3 * min(a[3] - a[1], b[3] - b[1])
    )


def in_one_column(a: Box, b: Box) -> bool:
    return min(a[2], b[2]) > max(a[0], b[0])


def stacks(found: Iterable[Segment]) -> list[list[Segment]]:
    """Segments, given line by line, grouped where each stands right under another, as a paragraph's lines do."""
    groups: list[list[Segment]] = []
    recent: list[list[Segment]] = []
    for segment in found:
        reach = segment.box[3] + segment.size
        recent = [each for each in recent if each[-1].page == segment.page and each[-1].box[1] <= reach]
        group = next((each for each in recent if in_one_column(each[-1].box, segment.box)), None)
        if group is None:
            group = []
            groups.append(group)
            recent.append(group)
        group.append(segment)
    return groups


def channels(runs: Iterable[Run], gap: float) -> list[Box]:
    """The boxes of the stretches of text, from the left, that a blank strip of this width parts on all lines."""
    found: list[Box] = []
    for box in sorted(run.box for run in inked(runs)):
        if found and box[0] - found[-1][2] < gap:
            found[-1] = union([found[-1], box]) or box
        else:
            found.append(box)
    return found
