"""Values of a spec that several checks read and draft."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.geometry import Box

ALLOW = shapes.by_page(
    "How many such faults each page may have: those of the source.", shapes.count("Faults.")
)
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


def allowance_from(options: Mapping[str, Any]) -> dict[int, int]:
    return {int(page): count for page, count in options.get("allow", {}).items()}


def faults_by_page(faults: Iterable[Violation]) -> dict[int, int]:
    return dict(sorted(Counter(fault.page for fault in faults if fault.page).items()))


def beyond_allowance(faults: Iterable[Violation], allowed: Mapping[int, int]) -> Iterator[Violation]:
    """The faults of each page that has more than it may."""
    known: dict[int, list[Violation]] = {}
    for fault in faults:
        if fault.page and allowed.get(fault.page):
            known.setdefault(fault.page, []).append(fault)
        else:
            yield fault
    for page, found in known.items():
        if len(found) > allowed[page]:
            note = f" (one of {len(found)} on that page, {allowed[page]} allowed)"
            yield from (Violation(each.reason + note, each.at, page, each.bbox) for each in found)


def present(**values: Any) -> dict[str, Any]:
    """A drafted mapping, less what is None or empty."""
    return {key: value for key, value in values.items() if value is not None and value not in ("", [], {})}
