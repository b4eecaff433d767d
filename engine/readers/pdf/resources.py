"""What the pages of one document share: fonts, forms, layers, and the budget for work that is repeated."""

from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import pikepdf

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.fonts.files import FontFiles, UnreadableFont
from tagcorpus.engine.readers.pdf.fonts.font import load_font
from tagcorpus.engine.readers.pdf.layers import Layers
from tagcorpus.engine.readers.pdf.layout import Typesetter
from tagcorpus.engine.readers.pdf.matrices import Matrix
from tagcorpus.engine.readers.pdf.objects import read_box, read_matrix
from tagcorpus.engine.readers.pdf.runs import Frame

_PAGE_ALLOWANCE = 500
"""Each page adds this fraction of the budget, so that a long document may have a letterhead."""
_FRAMES = 10_000
_REFUSALS = 8
"""After this many streams past the limit, no more are tried."""


class Properties(NamedTuple):
    """Of a mark, in the order that `Canvas.begin` takes them."""

    mcid: int | None = None
    artifact: bool = False
    actual: str | None = None
    lang: str | None = None
    hidden: bool = False
    alt: str | None = None
    expansion: str | None = None
    artifact_kind: str | None = None


class Resources:
    """A resource dictionary. Names that it lacks are looked up in the page's."""

    def __init__(self, value: Any, fallback: "Resources | None" = None) -> None:
        self.value = value
        self._kinds = objects.entries(value)
        self._fallback = fallback
        self.fonts: dict[bytes, tuple[Typesetter | str, float]] = {}
        """By the operands of Tf."""
        self.xobjects: dict[bytes, tuple[Form | bool, int]] = {}
        """By the operands of Do. A form, or whether an image shows; and its number, if the tree can claim it."""
        self.parameters: dict[bytes, objects.Entries] = {}
        """By the operands of gs."""
        self.marks: dict[bytes, Properties] = {}
        """By the operands of BMC and BDC."""

    def find(self, kind: str, written: bytes) -> Any:
        """The resource with a name as it is written in content."""
        table, found = self._kinds.get(kind), None
        if isinstance(table, pikepdf.Dictionary):
            try:
                found = table.get(cast(pikepdf.Name, pikepdf.Object.parse(written)))
            except (pikepdf.PdfError, ValueError, TypeError, RuntimeError):
                found = None
        return self._fallback.find(kind, written) if found is None and self._fallback else found


@dataclass(slots=True, eq=False)
class Form:
    stream: pikepdf.Stream
    number: int
    matrix: Matrix
    box: Box | None
    resources: Any
    hidden: bool
    data: bytes | None = None
    operations: list[tuple[bytes, bytes]] | None = None
    """Kept from its second drawing on."""
    fault: str | None = None


class Shared:
    def __init__(self, pdf: pikepdf.Pdf, limits: Limits) -> None:
        self.limits = limits
        catalog = objects.entries(pdf.Root)
        self.layers = Layers(catalog.get("/OCProperties"))
        self.field_resources = objects.entries(catalog.get("/AcroForm")).get("/DR")
        self.files = FontFiles(limits.page_content_bytes)
        self.frames: dict[tuple[Typesetter, float, float, float, float, int], Frame] = {}
        self.streams_read: set[int] = set()
        self.refusals = 0
        self.budget = limits.form_operators
        self._fonts: dict[int | bytes, Typesetter | str] = {}
        self._forms: dict[int, Form] = {}
        self._resources: dict[int, Resources] = {}

    @property
    def gave_up(self) -> bool:
        return self.refusals + self.files.oversized >= _REFUSALS

    def start_page(self) -> None:
        if len(self.frames) > _FRAMES:
            self.frames.clear()
        if self.budget >= 0:
            self.budget += self.limits.form_operators // _PAGE_ALLOWANCE

    def page_resources(self, value: Any) -> Resources:
        key = objects.object_number(value)
        if not key or key not in self._resources:
            self._resources[key] = Resources(value)
        return self._resources[key]

    def font(self, value: Any) -> Typesetter | str:
        """The font, or why it cannot be read."""
        key = objects.object_number(value) or (value.unparse() if isinstance(value, pikepdf.Object) else b"")
        if key not in self._fonts:
            try:
                self._fonts[key] = Typesetter(load_font(value, self.files))
            except UnreadableFont as error:
                self._fonts[key] = str(error)
        return self._fonts[key]

    def form(self, stream: pikepdf.Stream) -> Form:
        key = objects.object_number(stream)
        if key not in self._forms:
            found = objects.entries(stream)
            matrix, box = read_matrix(found.get("/Matrix")), read_box(found.get("/BBox"))
            hidden = self.layers.hides(found.get("/OC"))
            self._forms[key] = Form(stream, key, matrix, box, found.get("/Resources"), hidden)
        return self._forms[key]
