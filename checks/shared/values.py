"""Values of a spec that several checks read and draft."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.geometry import Box

EXCEPT_PAGES = shapes.array("Pages that are not checked.", shapes.page())


def box_from(value: Sequence[float]) -> Box:
    x0, y0, x1, y1 = value
    if not (x0 <= x1 and y0 <= y1):
        raise CannotEvaluate(f"the box {list(value)} is inverted: it is [left, bottom, right, top]")
    return x0, y0, x1, y1


def boxes_by_page(value: Mapping[str, Sequence[Sequence[float]]]) -> dict[int, tuple[Box, ...]]:
    return {int(page): tuple(map(box_from, boxes)) for page, boxes in value.items()}


def drafted_box(box: Box) -> list[float]:
    """Whole points, rounded outward; a small box keeps a decimal, or rounding would double it."""
    if min(box[2] - box[0], box[3] - box[1]) < 10:
        return [round(side, 1) + 0.0 for side in box]
    return [math.floor(box[0]), math.floor(box[1]), math.ceil(box[2]), math.ceil(box[3])]


def options_of(value: Any) -> Mapping[str, Any]:
    """The options of an invariant that is `true` or a mapping."""
    return value if isinstance(value, Mapping) else {}


def present(**values: Any) -> dict[str, Any]:
    """A drafted mapping, less what is None or empty."""
    return {key: value for key, value in values.items() if value is not None and value not in ("", [], {})}
