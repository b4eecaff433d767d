"""Blocks with their place and look on the page, turned upright."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from tagcorpus.engine.analysis.layout import Segment, in_one_column, lines
from tagcorpus.engine.analysis.typography import Look, look_of
from tagcorpus.engine.geometry import NO_BOX, Box, union, upright
from tagcorpus.engine.model import Block, View


@dataclass(frozen=True, slots=True, eq=False)
class Placed:
    """A block's text on one page, in the direction that most of it has."""

    block: Block
    page: int
    angle: int
    box: Box
    look: Look
    lines: list[list[Segment]]

    def shares_plane(self, other: "Placed") -> bool:
        return (self.page, self.angle) == (other.page, other.angle)

    def is_above(self, other: "Placed", within: float = float("inf")) -> bool:
        """Whether the other begins under it in its column, at most so many ems away."""
        gap = self.box[1] - other.box[3]
        size = max(self.look.size, other.look.size)
        return (
            self.shares_plane(other)
            and in_one_column(self.box, other.box)
            and -0.4 * size <= gap <= within * size
        )


def placed_blocks(view: View) -> list[Placed]:
    """In reading order, with one for each page of a block that has visible text."""
    placed = []
    for block in view.blocks if view.paged else ():
        by_page = defaultdict(list)
        for run in block.runs:
            if run.text.strip() and run.visible:
                by_page[run.page].append(run)
        for page, runs in by_page.items():
            angle = Counter(run.style.angle for run in runs).most_common(1)[0][0]
            own = [run for run in runs if run.style.angle == angle]
            box = upright(union(run.box for run in own) or NO_BOX, angle)
            placed.append(Placed(block, page, angle, box, look_of(own) or Look(0, False), lines(own)))
    return placed
