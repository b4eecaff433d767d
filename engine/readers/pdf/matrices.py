"""Transformation matrices, in the order that PDF writes them."""

from tagcorpus.engine.geometry import Box

Matrix = tuple[float, ...]

IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


def multiply(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def transform_point(x: float, y: float, matrix: Matrix) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def transform_box(box: Box, matrix: Matrix) -> Box:
    """The smallest upright box around the transformed one. The corners may come in any order."""
    x0, y0, x1, y1 = box
    a, b, c, d, e, f = matrix
    ax0, ax1, bx0, bx1 = a * x0, a * x1, b * x0, b * x1
    cy0, cy1, dy0, dy1 = c * y0, c * y1, d * y0, d * y1
    if ax0 > ax1:
        ax0, ax1 = ax1, ax0
    if bx0 > bx1:
        bx0, bx1 = bx1, bx0
    if cy0 > cy1:
        cy0, cy1 = cy1, cy0
    if dy0 > dy1:
        dy0, dy1 = dy1, dy0
    return ax0 + cy0 + e, bx0 + dy0 + f, ax1 + cy1 + e, bx1 + dy1 + f


def clipped(box: Box, clip: Box | None) -> Box | None:
    """The box itself where all of it shows, which spares a copy of nearly every box."""
    if clip is None:
        return None
    x0, y0, x1, y1 = box
    left, bottom, right, top = clip
    if left <= x0 and bottom <= y0 and x1 <= right and y1 <= top:
        return box
    x0, y0, x1, y1 = max(x0, left), max(y0, bottom), min(x1, right), min(y1, top)
    return (x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else None
