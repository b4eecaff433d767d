"""Grouping a page's text into blocks, and its drawing into figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tagcorpus.engine.analysis.layout import Segment, in_one_column
from tagcorpus.engine.geometry import Box, area, centre, contains, grown, intersection, union, upright
from tagcorpus.engine.model import Graphic, Page

LABEL = re.compile(r"(?:[•◦▪▫■□●○‣⁃·\uf0a7\uf0b7]|(?:[-–*]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)])(?=\s|$))")
LINE_GAP = 0.6
"""In ems: more space than this between two lines ends a paragraph."""
FIGURE_SIDE = 24.0
"""In points: anything narrower or lower is a rule or an ornament."""
FIGURE_GAP = 6.0
BACKGROUND_SHARE = 0.7


@dataclass(slots=True, eq=False)
class Block:
    """Lines of text, or the graphics of a figure."""

    box: Box
    lines: list[Segment] = field(default_factory=list)
    graphics: list[Graphic] = field(default_factory=list)


def main_style(segment: Segment) -> tuple[float, bool]:
    """Its size to half a point, and whether it is all bold."""
    longest = max(segment.runs, key=lambda run: len(run.text))
    return round(longest.style.size * 2) / 2, all(run.style.bold for run in segment.runs)


def text_blocks(lines: Sequence[Sequence[Segment]]) -> list[Block]:
    """`lines` come from the top down."""
    blocks: list[Block] = []
    within_reach: list[Block] = []
    for line in filter(None, lines):
        within_reach = [block for block in within_reach if _gap(block.lines[-1], line[0]) < 2 * LINE_GAP]
        free = list(within_reach)
        for segment in _with_labels_joined(line):
            block = next((block for block in free if _continues(block.lines[-1], segment)), None)
            if block is None:
                block = Block(segment.box)
                blocks.append(block)
                within_reach.append(block)
            else:
                free.remove(block)
            block.lines.append(segment)
            block.box = union([block.box, segment.box]) or block.box
    return blocks


def _with_labels_joined(line: Sequence[Segment]) -> Iterator[Segment]:
    """A tab parts a bullet from its text."""
    rest = iter(line)
    for segment in rest:
        body = next(rest, None) if LABEL.fullmatch(segment.text) else None
        yield segment if body is None else Segment([*segment.runs, *body.runs])


def _gap(above: Segment, below: Segment) -> float:
    if above.angle != below.angle:
        return float("inf")
    return (upright(above.box, above.angle)[1] - upright(below.box, below.angle)[3]) / (above.size or 1.0)


def _continues(above: Segment, below: Segment) -> bool:
    return (
        _gap(above, below) < LINE_GAP
        and in_one_column(upright(above.box, above.angle), upright(below.box, below.angle))
        and main_style(above) == main_style(below)
        and not LABEL.match(below.text)
    )


def figure_blocks(page: Page, graphics: Sequence[Graphic], text: Sequence[Block]) -> list[Block]:
    """Graphics that touch and are painted one after the other, unless they only frame or shade text."""
    clusters: list[Block] = []
    for graphic in sorted(graphics, key=lambda graphic: graphic.serial):
        box = graphic.visible
        if box is None or area(box) > BACKGROUND_SHARE * page.width * page.height:
            continue
        if not clusters or not intersection(grown(clusters[-1].box, FIGURE_GAP), box):
            clusters.append(Block(box))
        clusters[-1].graphics.append(graphic)
        clusters[-1].box = union([clusters[-1].box, box]) or box
    return [cluster for cluster in clusters if _is_figure(cluster, text)]


def _is_figure(cluster: Block, text: Sequence[Block]) -> bool:
    x0, y0, x1, y1 = cluster.box
    if min(x1 - x0, y1 - y0) < FIGURE_SIDE:
        return False
    if any(graphic.kind == "image" for graphic in cluster.graphics):
        return True
    return not any(contains(cluster.box, centre(block.box)) for block in text)
