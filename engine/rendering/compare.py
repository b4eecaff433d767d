"""Whether two PDFs look the same."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Problem
from tagcorpus.engine.rendering.raster import DPI, UNNAMED, is_full_resolution, open_renderer

if TYPE_CHECKING:
    import pymupdf


def page_digests(
    data: bytes, *, name: str = UNNAMED, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> list[str]:
    with open_renderer(data, name, password, limits=limits) as renderer:
        return [renderer.digest(number) for number in renderer.pages]


def describe_difference(
    expected: bytes,
    actual: bytes,
    *,
    names: tuple[str, str] = (UNNAMED, UNNAMED),
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    unread: Sequence[Problem] = (),
    expected_digests: Sequence[str] = (),
) -> Problem | None:
    """The first way in which `actual` renders differently; None if every pixel of every page is the same.

    `unread` is that of `actual`, and `expected_digests` saves rendering `expected`, if the caller has them.
    """
    digests = expected_digests or page_digests(expected, name=names[0], password=password, limits=limits)
    with open_renderer(actual, names[1], password, limits=limits, unread=unread) as renderer:
        if len(digests) != len(renderer.pages):
            return Problem(f"the page count is {len(renderer.pages)}, not {len(digests)}")
        number = next((each for each in renderer.pages if renderer.digest(each) != digests[each - 1]), None)
        if number is None:
            return None
        after = renderer.render(number)
    with open_renderer(expected, names[0], password, limits=limits) as renderer:
        difference = _page_difference(renderer.render(number), after)
    return Problem(f"page {number} {difference}", number)


def _page_difference(before: "pymupdf.Pixmap", after: "pymupdf.Pixmap") -> str:
    if (before.width, before.height) != (after.width, after.height):
        return f"is {after.width}×{after.height} pixels, not {before.width}×{before.height}"
    old, new, stride = before.samples, after.samples, before.stride
    if old == new:
        return "renders differently from one time to the next"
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
