"""A page as a JPEG that fits a number of bytes, and close-ups of it with outlines."""

import base64
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.geometry import Box, area, grown, intersection, union
from tagcorpus.engine.model import Page
from tagcorpus.engine.rendering.raster import Renderer

if TYPE_CHECKING:
    import pymupdf

_MARGIN = 36.0
_WIDE, _NARROW = (640.0, 340.0), (380.0, 170.0)
"""The least size of a close-up in points: as a rule, and when bytes are short."""
_PIXELS_ACROSS, _FEWEST_ACROSS = 1050, 380
"""The width of a close-up in pixels."""
_MOST_PIXELS = 4_000_000
_GOOD, _PLAIN = 60, 40

OutlineKind = Literal["found", "expected", "standing", "before"]
_PADDING = {"expected": 6.0}
"""It differs from the others', so that both show when the boxes are the same."""


class Outline(NamedTuple):
    kind: OutlineKind
    box: Box
    label: str = ""
    link: str = ""
    """The id of the element that it leads to."""


class Picture(NamedTuple):
    url: str
    region: Box
    """The part of the page that it shows."""
    close_up: tuple[float, float]


class Figure(NamedTuple):
    """A view of a picture. Its boxes are in points from the picture's top left: x, y, width and height."""

    width: float
    height: float
    window: Box
    outlines: Sequence[Outline]
    whole_page: bool

    @property
    def is_close_up(self) -> bool:
        return self.window[2] * self.window[3] < 0.9 * self.width * self.height

    @property
    def kinds(self) -> list[OutlineKind]:
        return list(dict.fromkeys(each.kind for each in self.outlines))


def take_picture(renderer: Renderer, page: Page, foci: Sequence[Box | None], size: int) -> Picture:
    """The whole page if that is legible in `size` bytes, else what is around the foci. It may still take more."""
    import pymupdf

    sheet = _sheet(page)
    width = min(window[2] - window[0] for window in (_window(page, each, _WIDE) for each in foci))
    scale = min(_PIXELS_ACROSS / width, math.sqrt(_MOST_PIXELS / max(area(sheet), 1)))
    pixmap = renderer.render(page.number, 72 * scale)
    if abs(pixmap.width - scale * page.width) + abs(pixmap.height - scale * page.height) > 6:
        raise InputError(f"page {page.number} renders at another size than it states")
    picture = Picture(_encoded(pixmap, _GOOD), sheet, _WIDE)
    close_up = _WIDE if size > 50_000 else _NARROW
    if len(picture.url) <= size:
        return picture
    region = sheet
    if len(picture.url) > 2 * size:
        region = union(_window(page, each, close_up) for each in foci) or sheet
        x0, y0, x1, y1 = (round(side * scale) for side in region)
        part = pymupdf.IRect(x0, pixmap.height - y1, x1, pixmap.height - y0) & pixmap.irect
        whole, pixmap = pixmap, pymupdf.Pixmap(pymupdf.csRGB, part, False)
        pixmap.copy(whole, part)
        pixmap.set_origin(0, 0)
    shrink, least = 1.0, min(_FEWEST_ACROSS / (scale * max(close_up[0], min(width, _NARROW[0]))), 1.0)
    url = _encoded(pixmap, _PLAIN)
    while len(url) > size and shrink > least:
        shrink = max(shrink * min((size / len(url)) ** 0.6, 0.9), least)
        sides = (max(round(side * shrink), 1) for side in (pixmap.width, pixmap.height))
        url = _encoded(pymupdf.Pixmap(pixmap, *sides, None), _PLAIN)
    return Picture(url, region, _WIDE if region == sheet else close_up)


def _encoded(pixmap: "pymupdf.Pixmap", quality: int) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(pixmap.tobytes("jpg", jpg_quality=quality)).decode()


def figure_of(picture: Picture, page: Page, focus: Box | None, outlines: Sequence[Outline]) -> Figure:
    left, bottom, right, top = picture.region
    inside = grown(picture.region, -1)
    placed = []
    for each in outlines:
        if part := intersection(grown(each.box, _PADDING.get(each.kind, 2.5)), inside):
            x0, y0, x1, y1 = part
            box = round(x0 - left, 1), round(top - y1, 1), round(x1 - x0, 1), round(y1 - y0, 1)
            placed.append(each._replace(box=box))
    x0, y0, x1, y1 = _window(page, focus, picture.close_up)
    window = (x0 - left, top - y1, x1 - x0, y1 - y0)
    return Figure(right - left, top - bottom, window, placed, picture.region == _sheet(page))


def is_on(page: Page, box: Box) -> bool:
    return intersection(box, _sheet(page)) is not None


def _sheet(page: Page) -> Box:
    return 0.0, 0.0, page.width, page.height


def _window(page: Page, focus: Box | None, least: tuple[float, float]) -> Box:
    box = focus and intersection(focus, _sheet(page))
    if box is None:
        return _sheet(page)
    x0, x1 = _stretch(box[0], box[2], least[0], page.width)
    y0, y1 = _stretch(box[1], box[3], (x1 - x0) * least[1] / least[0], page.height)
    return x0, y0, x1, y1


def _stretch(start: float, stop: float, least: float, limit: float) -> tuple[float, float]:
    length = min(max(stop - start + 2 * _MARGIN, least), limit)
    first = min(max((start + stop - length) / 2, 0.0), limit - length)
    return first, first + length
