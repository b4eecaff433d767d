"""Finding the gutters between columns of text."""

from collections import defaultdict
from collections.abc import Iterable

from tagcorpus.engine.analysis.layout import segments, side_by_side
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Run

Gutter = tuple[float, float]

NARROWEST = 6.0
"""In points."""
LINES_BESIDE = 2
"""How many lines of one column stand beside lines of the next, at least."""
LINE_WIDTH = 7.0
"""In ems: narrower text is a label or a number, not a column."""
_COLUMN_GAP = 0.8
_MOST_LINES = 2000


def find_gutters(runs: Iterable[Run]) -> list[Gutter]:
    """The x ranges with a straight edge of text on one side, and lines beside it on the other."""
    found = [each for each in segments(runs, _COLUMN_GAP) if each.angle == 0]
    if len(found) > _MOST_LINES:
        return []
    boxes = [each.box for each in found if each.box[2] - each.box[0] >= LINE_WIDTH * each.size]
    everything = [each.box for each in found]
    # Right-to-left columns have their straight edge on the right.
    mirrored = _left_of_edges(list(map(_mirror, boxes)), list(map(_mirror, everything)))
    gutters: list[Gutter] = []
    for x0, x1 in sorted([*_left_of_edges(boxes, everything), *((-x1, -x0) for x0, x1 in mirrored)]):
        if gutters and x0 < gutters[-1][1]:
            shared = max(x0, gutters[-1][0]), min(x1, gutters[-1][1])
            gutters[-1] = shared if shared[1] - shared[0] >= NARROWEST else gutters[-1]
        else:
            gutters.append((x0, x1))
    return gutters


def _mirror(box: Box) -> Box:
    return -box[2], box[1], -box[0], box[3]


def _left_of_edges(wide: list[Box], everything: list[Box]) -> list[Gutter]:
    edges: dict[int, list[Box]] = defaultdict(list)
    for box in wide:
        edges[round(box[0] / 2)].append(box)
    gutters = []
    is_wide, from_the_right = set(wide), sorted(everything, key=lambda box: -box[2])
    for column in edges.values():
        if len(column) < LINES_BESIDE:
            continue
        edge = min(box[0] for box in column)
        to_the_left = [box for box in from_the_right if box[2] <= edge]
        nearest = {next((b for b in to_the_left if side_by_side(b, box)), None) for box in column}
        beside = [box for box in nearest if box is not None]
        if sum(box in is_wide for box in beside) >= LINES_BESIDE:
            start = max(box[2] for box in beside if box in is_wide)
            if edge - start >= NARROWEST:
                gutters.append((start, edge))
    return gutters
