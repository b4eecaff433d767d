"""The last resort for glyphs with no known character: what PyMuPDF reads at the same place."""

import unicodedata
from typing import Any

from tagcorpus.engine.model.content import Glyph, Run
from tagcorpus.engine.readers.pdf.marks import Stretch
from tagcorpus.engine.readers.pdf.matrices import transform_point
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.runs import Placed
from tagcorpus.engine.text import UNDECODED

_NEAR = 0.3
"""In points. PyMuPDF rounds widths, so its glyphs drift a little along a string."""

_Grid = dict[tuple[int, int], list[tuple[float, float, str]]]


class Fallback:
    def __init__(self, data: bytes, password: str | None) -> None:
        self._data, self._password = data, password
        self._document: Any = None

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
        import pymupdf

        tools = pymupdf.TOOLS
        grid: _Grid = {}
        shown = tools.mupdf_display_errors(), tools.mupdf_display_warnings()
        tools.mupdf_display_errors(False)
        tools.mupdf_display_warnings(False)
        try:
            if self._document is None:
                self._document = pymupdf.open(stream=self._data, filetype="pdf")
                if self._document.needs_pass:
                    self._document.authenticate(self._password or "")
            spans = self._document[sheet.number - 1].get_texttrace()
        except Exception:  # It raises many kinds. The glyphs stay undecoded, and are reported so.
            spans = []
        finally:
            tools.mupdf_display_errors(shown[0])
            tools.mupdf_display_warnings(shown[1])
        for span in spans:
            for point, glyph, origin, _ in span["chars"]:
                if glyph >= 0 and 0 < point < 0x110000:
                    x, y = transform_point(origin[0], origin[1], sheet.from_top_left)
                    if abs(x) + abs(y) < 1e9:
                        grid.setdefault((int(x), int(y)), []).append((x, y, chr(point)))
        return grid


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
