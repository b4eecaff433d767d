"""The last resort for glyphs with no known character: what PyMuPDF reads at the same place."""

import unicodedata
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.runs import Glyph, Run
from tagcorpus.engine.readers.pdf.marks import Stretch
from tagcorpus.engine.readers.pdf.matrices import transform_point
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.runs import Placed
from tagcorpus.engine.text import UNDECODED

if TYPE_CHECKING:
    from tagcorpus.engine.rendering.raster import Renderer

_NEAR = 0.3
"""In points. PyMuPDF rounds widths, so its glyphs drift a little along a string."""

_Grid = dict[tuple[int, int], list[tuple[float, float, str]]]


class Fallback(ExitStack):
    def __init__(self, data: bytes, name: str, password: str | None, limits: Limits) -> None:
        super().__init__()
        self._data, self._name, self._password, self._limits = data, name, password, limits
        self._renderer: Renderer | None = None
        self.failed = False

    def fill(self, sheet: Sheet, stretches: list[Stretch]) -> None:
        grid = None
        for stretch in stretches:
            for index, run in enumerate(stretch.runs):
                if UNDECODED in run.text and run.actual is None and isinstance(run.source, Placed):
                    if run.source.frame.typesetter.font.is_substituted:
                        continue
                    grid = self._read(sheet) if grid is None else grid
                    stretch.runs[index] = _filled(run, run.source, grid)

    def _read(self, sheet: Sheet) -> _Grid:
        grid: _Grid = {}
        for point, glyph, origin in self._characters(sheet.number):
            if glyph >= 0 and 0 < point < 0x110000:
                x, y = transform_point(origin[0], origin[1], sheet.from_top_left)
                if abs(x) + abs(y) < 1e9:
                    grid.setdefault((int(x), int(y)), []).append((x, y, chr(point)))
        return grid

    def _characters(self, page: int) -> list[tuple[int, int, tuple[float, float]]]:
        """After one failure the glyphs stay undecoded, and are reported so: each try may take the whole limit."""
        from tagcorpus.engine.rendering import open_renderer

        if not self.failed:
            try:
                self._renderer = self._renderer or self.enter_context(
                    open_renderer(self._data, self._name, self._password, limits=self._limits)
                )
                return self._renderer.characters(page)
            except InputError:
                self.failed = True
        return []


def _filled(run: Run, placed: Placed, grid: _Grid) -> Run:
    glyphs = [
        Glyph(_character_at(*origin, grid), glyph.box, glyph.serial) if glyph.text == UNDECODED else glyph
        for glyph, origin in zip(placed.glyphs(), placed.origins(), strict=True)
    ]
    return run.part(glyphs) if "".join(glyph.text for glyph in glyphs) != run.text else run


def _character_at(x: float, y: float, grid: _Grid) -> str:
    """Only if one glyph stands there: a mark starts where its neighbour does, and must not copy it."""
    if not abs(x) + abs(y) < 1e9:
        return UNDECODED
    cells = {(int(x + dx), int(y + dy)) for dx in (-_NEAR, _NEAR) for dy in (-_NEAR, _NEAR)}
    found = {
        text
        for cell in cells
        for near_x, near_y, text in grid.get(cell, ())[:16]
        if abs(near_x - x) <= _NEAR and abs(near_y - y) <= _NEAR
    }
    text = found.pop() if len(found) == 1 else UNDECODED
    return UNDECODED if unicodedata.category(text) in ("Cc", "Cs", "Cn") else text
