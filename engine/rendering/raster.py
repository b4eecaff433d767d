"""Opening a PDF for rendering, and rendering one page within bounds."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tagcorpus.engine.errors import InputError, PasswordError

if TYPE_CHECKING:
    import pymupdf

DPI = 100
MAX_PIXELS = 40_000_000
"""A page that would take more, over 160 cm square at 100 dpi, is rendered at a lower resolution."""
MAX_SIDE = 30_000
UNNAMED = "the PDF"


class Renderer:
    def __init__(self, document: "pymupdf.Document", name: str) -> None:
        self._document = document
        self._name = name
        self.pages = range(1, document.page_count + 1)

    def render(self, number: int, dpi: float = DPI) -> "pymupdf.Pixmap":
        """A page as displayed, with its annotations, in RGB on white."""
        import pymupdf

        if number not in self.pages:
            raise InputError(f"{self._name}: has no page {number}")
        try:
            page = self._document[number - 1]
            width, height = max(page.rect.width, 1.0), max(page.rect.height, 1.0)
            scale = min(dpi / 72, math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / max(width, height))
            pixmap: pymupdf.Pixmap = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), alpha=False)
        except Exception as error:  # MuPDF's errors have no common base but this.
            raise InputError(f"{self._name}: page {number} cannot be rendered: {error}") from error
        return pixmap


@contextmanager
def open_renderer(data: bytes, name: str = UNNAMED, password: str | None = None) -> Iterator[Renderer]:
    import pymupdf

    with _quiet():
        try:
            document = pymupdf.open(stream=data, filetype="pdf")
            locked = document.needs_pass and not document.authenticate(password or "")
            renderer = None if locked else Renderer(document, name)
        except Exception as error:
            raise InputError(f"{name}: cannot be opened for rendering: {error}") from error
        with document:
            if renderer is None:
                raise PasswordError(f"{name}: {'the password is wrong' if password else 'needs a password'}")
            if not document.is_pdf or not renderer.pages:
                raise InputError(f"{name}: cannot be opened for rendering: it has no PDF pages")
            yield renderer


@contextmanager
def _quiet() -> Iterator[None]:
    """MuPDF prints what it repairs. The switches are global, so a host program gets its own back."""
    import pymupdf

    tools = pymupdf.TOOLS
    errors, warnings = tools.mupdf_display_errors(), tools.mupdf_display_warnings()
    tools.mupdf_display_errors(False)
    tools.mupdf_display_warnings(False)
    try:
        yield
    finally:
        tools.mupdf_display_errors(errors)
        tools.mupdf_display_warnings(warnings)
        # Both grow for as long as the process lives.
        tools.reset_mupdf_warnings()
        tools.store_shrink(100)


def render_png(
    data: bytes, page: int, dpi: float = DPI, *, name: str = UNNAMED, password: str | None = None
) -> bytes:
    """One page, counted from 1."""
    with open_renderer(data, name, password) as renderer:
        png: bytes = renderer.render(page, dpi).tobytes("png")
    return png


def is_full_resolution(pixmap: "pymupdf.Pixmap") -> bool:
    """False if the page may have been scaled down to stay within the bounds."""
    return bool(pixmap.width * pixmap.height < MAX_PIXELS and max(pixmap.width, pixmap.height) < MAX_SIDE)


def renderer_version() -> str:
    """Changes whenever the pixels might. Asking does not load the renderer."""
    from importlib.metadata import version

    return f"pymupdf-{version('pymupdf')}-{DPI}dpi"
