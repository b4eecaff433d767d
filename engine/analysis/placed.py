"""Blocks with their place and type on the page, turned upright."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from tagcorpus.engine.analysis.layout import Segment, in_one_column, is_right_to_left, lines, whole_line
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.geometry import NO_BOX, Box, grown, union, upright
from tagcorpus.engine.model import Block, Node, Run, Style, View, roles

COLUMN_RISE = 1.5
"""In ems: text that goes on this much higher, and to the side, has gone on in another column."""

FIELD_REACH = 1.5
"""In ems: how far from its field a label stands."""

_STYLE, _TEXT = attrgetter("style"), attrgetter("text")
_SETTINGS = frozenset(["Table", "L", "LI", "TOC", "Caption", "Figure", "Formula"]) | roles.NOTES


class Face(NamedTuple):
    """The type that text is set in."""

    size: float
    bold: bool
    italic: bool
    font: str

    def __str__(self) -> str:
        return f"{self.size:g} pt" + ", bold" * self.bold + ", italic" * self.italic


@lru_cache(1024)
def _face(style: Style) -> Face:
    return Face(round(style.size * 2) / 2, style.bold, style.italic, style.font)


def faces_of(runs: Iterable[Run]) -> dict[Face, int]:
    """How many characters each face has."""
    faces: dict[Face, int] = {}
    for style, stretch in groupby(runs, key=_STYLE):
        face = _face(style)
        faces[face] = faces.get(face, 0) + sum(map(len, map(_TEXT, stretch)))
    return faces


def face_of(runs: Sequence[Run]) -> Face:
    """That of most of the characters."""
    if len(runs) == 1:
        return _face(runs[0].style)
    faces = faces_of(runs)
    return max(faces, key=faces.__getitem__)


class Placed:
    """The part of a block's text that stands in one column of one page, in the direction that most of it has."""

    def __init__(self, block: Block, runs: list[Run], setting: str | None) -> None:
        self.block = block
        self.runs = runs
        """In reading order, none of them blank."""
        self.setting = setting
        """The role of the nearest table, list, caption, figure or note that it is in or is."""
        self.page = runs[0].page
        self.angle = runs[0].style.angle
        self.page_box: Box = union([run.box for run in runs]) or NO_BOX
        self.box = upright(self.page_box, self.angle)
        self.face = face_of(runs)

    @cached_property
    def lines(self) -> list[list[Segment]]:
        return lines(self.runs)

    @cached_property
    def whole_lines(self) -> list[Segment]:
        return [whole_line(line) for line in self.lines]

    @property
    def is_free_paragraph(self) -> bool:
        return self.setting is None and self.block.role == "P"

    @property
    def width(self) -> float:
        """In ems."""
        return (self.box[2] - self.box[0]) / (self.face.size or 1)

    @property
    def has_several_lines(self) -> bool:
        return self.box[3] - self.box[1] > 1.7 * self.face.size

    @cached_property
    def runs_leftward(self) -> bool:
        return is_right_to_left(self.block.text[:200])

    @cached_property
    def is_among_fields(self) -> bool:
        """The labels of a form are set and aligned like headings, lists and tables, and are none of them."""
        widgets = self.block.node.view.derived(_widgets).get(self.page)
        return widgets is not None and bool(
            widgets.touching(grown(self.page_box, FIELD_REACH * self.face.size))
        )

    def shares_plane(self, other: "Placed") -> bool:
        return self.page == other.page and self.angle == other.angle

    def is_above(self, other: "Placed", within: float = float("inf")) -> bool:
        """Whether the other begins under it in its column, at most so many ems away."""
        gap = self.box[1] - other.box[3]
        size = max(self.face.size, other.face.size)
        return (
            -0.4 * size <= gap <= within * size
            and self.shares_plane(other)
            and in_one_column(self.box, other.box)
        )


def _widgets(view: View) -> dict[int, BoxIndex[None]]:
    return {
        page.number: BoxIndex(
            (each.box, None) for each in page.annotations if each.subtype == "Widget" and each.box
        )
        for page in view.document.pages
        if page.annotations
    }


def settings(view: View) -> list[Node | None]:
    """By `Node.order`, the nearest table, list, caption, figure or note that a node is in or is."""
    found: list[Node | None] = [None]
    for node in view.nodes[1:]:
        found.append(node if node.role in _SETTINGS else found[node.parent.order if node.parent else 0])
    return found


def placed_blocks(view: View) -> list[Placed]:
    """Those with visible text, in reading order."""
    around = view.derived(settings)
    placed = []
    for block in view.blocks if view.paged else ():
        runs = [run for run in block.runs if run.visible and run.text and not run.text.isspace()]
        if len(runs) > 1 and len({run.style.angle for run in runs}) > 1:
            angle = Counter(run.style.angle for run in runs).most_common(1)[0][0]
            runs = [run for run in runs if run.style.angle == angle]
        setting = around[block.node.order]
        placed += [Placed(block, part, setting.role if setting else None) for part in _columns(runs)]
    return placed


def _columns(runs: list[Run]) -> Iterator[list[Run]]:
    """Of runs in one direction."""
    start, angle = 0, runs[0].style.angle if runs else 0
    for index, (before, run) in enumerate(pairwise(runs), 1):
        a, b = (upright(before.box, angle), upright(run.box, angle)) if angle else (before.box, run.box)
        if run.page == before.page:
            if b[1] < a[3] or b[1] - a[3] < (COLUMN_RISE - 1) * max(run.style.size, before.style.size):
                continue
            column = union(each.box for each in runs[max(start, index - 50) : index]) or NO_BOX
            if in_one_column(upright(column, angle), b):
                continue
        yield runs[start:index]
        start = index
    if runs:
        yield runs[start:]


def outside_tables(view: View) -> list[Placed]:
    return [each for each in view.derived(placed_blocks) if not _is_in_cell(each.block.node)]


def _is_in_cell(node: Node) -> bool:
    return bool(node.parent and node.parent.nearest("Table")) and not node.nearest("Caption")


def body_face(view: View) -> Face | None:
    """That of most of the text in paragraphs and items, or of all the text if there are none."""
    placed = view.derived(placed_blocks)
    running = [each for each in view.derived(outside_tables) if each.block.role in ("P", "LI")]
    faces: Counter[Face] = Counter()
    for each in running or placed:
        faces[each.face] += len(each.block.text)
    return faces.most_common(1)[0][0] if faces else None


def leadings(view: View) -> dict[float, float]:
    """By size of type, the usual distance from one line of a block to the next."""
    steps: dict[float, Counter[int]] = defaultdict(Counter)
    for each in view.derived(outside_tables):
        for above, below in pairwise(each.whole_lines) if each.has_several_lines and not each.angle else ():
            if each.face.size <= (step := above.box[1] - below.box[1]) <= 2.4 * each.face.size:
                steps[each.face.size][round(step)] += 1
    usual = {size: found.most_common(1)[0] for size, found in steps.items()}
    return {size: step for size, (step, count) in usual.items() if count > 1}


def placed_on(view: View) -> dict[int, list[Placed]]:
    """By page."""
    found = defaultdict(list)
    for each in view.derived(placed_blocks):
        found[each.page].append(each)
    return dict(found)


def roles_by_face(view: View) -> dict[Face, Counter[str]]:
    """How many blocks of each role are set in a face. A paragraph counts as what it is part of."""
    found: dict[Face, Counter[str]] = defaultdict(Counter)
    for each in view.derived(placed_blocks):
        found[each.face][each.setting or each.block.role] += 1
    return dict(found)


def leftward_pages(view: View) -> set[int]:
    """Those with right-to-left text."""
    return {each.page for each in view.derived(placed_blocks) if each.runs_leftward}
