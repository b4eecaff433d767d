"""Whether two PDFs look the same."""

import hashlib
from typing import TYPE_CHECKING

from tagcorpus.engine.model import Problem
from tagcorpus.engine.rendering.raster import DPI, UNNAMED, is_full_resolution, open_renderer

if TYPE_CHECKING:
    import pymupdf


def page_digests(data: bytes, *, name: str = UNNAMED, password: str | None = None) -> list[str]:
    """A hash of each page's size and pixels. Comparable only under one version of PyMuPDF."""
    with open_renderer(data, name, password) as renderer:
        return [_digest(renderer.render(number)) for number in renderer.pages]


def _digest(pixmap: "pymupdf.Pixmap") -> str:
    digest = hashlib.sha256(f"{pixmap.width}x{pixmap.height}:".encode())
    digest.update(pixmap.samples_mv)
    return digest.hexdigest()


def describe_difference(
    expected: bytes,
    actual: bytes,
    *,
    names: tuple[str, str] = (UNNAMED, UNNAMED),
    password: str | None = None,
) -> Problem | None:
    """The first way in which `actual` renders differently; None if every pixel of every page is the same."""
    with (
        open_renderer(expected, names[0], password) as before,
        open_renderer(actual, names[1], password) as after,
    ):
        if before.pages != after.pages:
            return Problem(f"the page count is {len(after.pages)}, not {len(before.pages)}")
        for number in before.pages:
            if difference := _page_difference(before.render(number), after.render(number)):
                return Problem(f"page {number} {difference}", number)
    return None


def _page_difference(before: "pymupdf.Pixmap", after: "pymupdf.Pixmap") -> str | None:
    if (before.width, before.height) != (after.width, after.height):
        return f"is {after.width}×{after.height} pixels, not {before.width}×{before.height}"
    old, new, stride = before.samples, after.samples, before.stride
    if old == new:
        return None
    count, left, right, rows = 0, before.width, 0, []
    for row in range(before.height):
        line = slice(row * stride, (row + 1) * stride)
        if old[line] != new[line]:
            changed = _changed_pixels(old[line], new[line])
            count += len(changed) - changed.count(0)
            left = min(left, len(changed) - len(changed.lstrip(b"\0")))
            right = max(right, len(changed.rstrip(b"\0")))
            rows.append(row)
    box = [
        round(side * 72 / DPI)
        for side in (left, before.height - rows[-1] - 1, right, before.height - rows[0])
    ]
    where = f", within {box}" if is_full_resolution(before) else ""
    return f"differs in {count:,} pixel{'s' * (count != 1)} at {DPI} dpi{where}"


def _changed_pixels(old: bytes, new: bytes) -> bytes:
    """One byte for each RGB pixel of a row, zero where it is unchanged."""
    changed = 0
    for channel in range(3):
        changed |= int.from_bytes(old[channel::3]) ^ int.from_bytes(new[channel::3])
    return changed.to_bytes(len(old) // 3)
