"""Boxes: `(x0, y0, x1, y1)` in points from the bottom left of the page as displayed."""

from collections.abc import Iterable

Box = tuple[float, float, float, float]

NO_BOX: Box = (0.0, 0.0, 0.0, 0.0)


def union(boxes: Iterable[Box | None]) -> Box | None:
    found = None
    for box in boxes:
        if box is None:
            continue
        if found is not None:
            # Comparisons, here and below: these run for every box, and `min` and `max` take three times as long.
            x0, y0, x1, y1 = found
            a, b, c, d = box
            box = (a if a < x0 else x0, b if b < y0 else y0, c if c > x1 else x1, d if d > y1 else y1)
        found = box
    return found


def intersection(a: Box, b: Box) -> Box | None:
    """The common part, which may have no area; None if the boxes are apart."""
    x0, y0, x1, y1 = a
    left, bottom, right, top = b
    x0, x1 = left if left > x0 else x0, right if right < x1 else x1
    y0, y1 = bottom if bottom > y0 else y0, top if top < y1 else y1
    return (x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else None


def area(box: Box | None) -> float:
    return 0.0 if box is None else (box[2] - box[0]) * (box[3] - box[1])


def iou(a: Box, b: Box) -> float:
    shared = area(intersection(a, b))
    return shared / (area(a) + area(b) - shared) if shared else 0.0


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def contains(box: Box, point: tuple[float, float]) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def upright(box: Box, angle: int) -> Box:
    """The box turned so that text written at `angle` runs left to right, with later lines below."""
    if angle == 0:
        return box
    x0, y0, x1, y1 = box
    if angle == 90:
        return y0, -x1, y1, -x0
    if angle == 180:
        return -x1, -y1, -x0, -y0
    return -y1, x0, -y0, x1


def rounded(box: Box, digits: int = 2) -> list[float]:
    return [round(side, digits) + 0.0 for side in box]
