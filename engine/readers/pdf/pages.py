"""Pages: their geometry as displayed, and all that they paint."""

from dataclasses import dataclass
from typing import TypeVar

import pikepdf

from tagcorpus.engine.geometry import Box, area, intersection
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.matrices import Matrix, multiply
from tagcorpus.engine.readers.pdf.objects import read_box
from tagcorpus.engine.readers.pdf.resources import Shared

Kind = TypeVar("Kind", bound=Interpreter)

_LETTER: Box = (0.0, 0.0, 612.0, 792.0)
_INHERITED = ("/Resources", "/MediaBox", "/CropBox", "/Rotate")


@dataclass(frozen=True, slots=True)
class Sheet:
    """A page of the file."""

    number: int
    object_number: int
    entries: objects.Entries
    """With what it inherits."""
    matrix: Matrix
    """From its user space to the page as displayed."""
    box: Box
    from_top_left: Matrix
    """To the page as displayed from the unrotated page, measured down from its top left."""

    def interpreter(self, shared: Shared, kind: type[Kind]) -> Kind:
        shared.start_page()
        resources = shared.page_resources(self.entries.get("/Resources"))
        return kind(shared, resources, self.number, self.matrix, self.box)


def read_sheets(pdf: pikepdf.Pdf) -> list[Sheet]:
    return [_read_sheet(page.obj, number) for number, page in enumerate(pdf.pages, 1)]


def _read_sheet(page: pikepdf.Object, number: int) -> Sheet:
    found = objects.entries(page)
    if "/Resources" not in found or "/MediaBox" not in found:
        for parent in objects.ancestry(found.get("/Parent")):
            found = {key: parent[key] for key in _INHERITED if key in parent} | found
    media = read_box(found.get("/MediaBox"))
    media = media if media and area(media) else _LETTER
    crop = intersection(read_box(found.get("/CropBox")) or media, media)
    x0, y0, x1, y1 = crop if crop and area(crop) else media
    unit = objects.number(found.get("/UserUnit"), 1.0)
    unit = unit if unit > 1e-6 else 1.0
    turns = int(objects.number(found.get("/Rotate"))) // 90 % 4
    matrix = ((1, 0, 0, 1, -x0, -y0), (0, -1, 1, 0, -y0, x1), (-1, 0, 0, -1, x1, y1), (0, 1, -1, 0, y1, -x0))[
        turns
    ]
    width, height = (y1 - y0, x1 - x0) if turns % 2 else (x1 - x0, y1 - y0)
    box = (0.0, 0.0, width * unit, height * unit)
    shown = tuple(term * unit + 0.0 for term in matrix)
    from_top_left = multiply((1 / unit, 0, 0, -1 / unit, x0, y1), shown)
    return Sheet(number, objects.object_number(page), found, shown, box, from_top_left)
