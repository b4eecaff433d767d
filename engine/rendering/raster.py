"""Opening a PDF for rendering, and rendering its pages within the limits on time and memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from tagcorpus.engine.errors import InputError, LimitError, PasswordError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model.document import GaveUp, Problem
from tagcorpus.engine.rendering.process import MAX_PIXELS, MAX_SIDE, RenderProcess, borrowed_process

if TYPE_CHECKING:
    import pymupdf

DPI = 100
UNNAMED = "the PDF"
_SHARE_PER_PAGE = 0.2
"""Of `render_seconds`: what each page adds to the time that the whole file may take."""


class Renderer:
    """An open PDF. Pages count from 1, and are painted as displayed, with annotations, in RGB on white."""

    def __init__(self, process: RenderProcess, name: str, limits: Limits, unread: Sequence[Problem]) -> None:
        self._process, self._name, self._limits = process, name, limits
        self._past_a_limit = {each.page: each.message for each in unread if isinstance(each, GaveUp)}
        self._deadline = process.cpu_seconds + limits.render_seconds
        self._stopped: InputError | None = None
        self.pages = range(0)

    def render(self, number: int, dpi: float = DPI) -> "pymupdf.Pixmap":
        import pymupdf

        return pymupdf.Pixmap(pymupdf.csRGB, *self._of_page("pixels", number, dpi), False)

    def png(self, number: int, dpi: float = DPI) -> bytes:
        return bytes(self._of_page("png", number, dpi))

    def digest(self, number: int) -> str:
        """A hash of the page's size and pixels. Comparable only under one `renderer_version`."""
        return str(self._of_page("digest", number, DPI))

    def characters(self, number: int) -> list[tuple[int, int, tuple[float, float]]]:
        """The code point, glyph id and origin of each character, as MuPDF reads them."""
        return list(self._of_page("characters", number))

    def _open(self, data: bytes, password: str | None) -> None:
        failure = "cannot be opened for rendering"
        count = self._ask(failure, "open", data, password, self._limits.render_bytes)
        if count is None:
            raise PasswordError(
                f"{self._name}: {'the password is wrong' if password else 'needs a password'}"
            )
        if not count:
            raise InputError(f"{self._name}: {failure}: it has no PDF pages")
        self.pages = range(1, count + 1)

    def _of_page(self, request: str, number: int, *arguments: Any) -> Any:
        failure = f"page {number} cannot be rendered"
        if number not in self.pages:
            raise InputError(f"{self._name}: has no page {number}")
        if number in self._past_a_limit:  # The reader has found out already, and sooner.
            raise LimitError(f"{self._name}: {failure}: {self._past_a_limit[number]}")
        self._deadline += _SHARE_PER_PAGE * self._limits.render_seconds
        return self._ask(failure, request, number, *arguments)

    def _ask(self, failure: str, request: str, *arguments: Any) -> Any:
        """Once the process has been stopped, every later request fails at once, with the first cause."""
        if self._stopped:
            raise self._stopped
        failure, seconds = f"{self._name}: {failure}", self._limits.render_seconds
        error: InputError
        try:
            value = self._process.ask(request, *arguments, seconds=seconds)
            if self._process.cpu_seconds <= self._deadline:
                return value
            cause = f"the pages so far take more than the limit of {_SHARE_PER_PAGE * seconds:g} seconds each"
            error = self._stopped = LimitError(f"{failure}: {cause} (render_seconds)")
        except TimeoutError:
            error = LimitError(
                f"{failure}: it takes more than the limit of {seconds:g} seconds (render_seconds)"
            )
        except MemoryError:
            size = self._limits.render_bytes
            error = LimitError(f"{failure}: it needs more than the limit of {size:,} bytes (render_bytes)")
        except RuntimeError as cause_given:
            error = InputError(f"{failure}: {cause_given}")
        if not self._process.alive:
            self._stopped = error
        raise error


@contextmanager
def open_renderer(
    data: bytes,
    name: str = UNNAMED,
    password: str | None = None,
    *,
    limits: Limits = DEFAULT_LIMITS,
    unread: Sequence[Problem] = (),
) -> Iterator[Renderer]:
    """`unread` is the document's, from a caller that has read it: a page past a limit is refused at once."""
    with borrowed_process(limits.render_seconds) as process:
        renderer = Renderer(process, name, limits, unread)
        renderer._open(data, password)
        yield renderer


def is_full_resolution(pixmap: "pymupdf.Pixmap") -> bool:
    """False if the page may have been scaled down to stay within the bounds."""
    return bool(pixmap.width * pixmap.height < MAX_PIXELS and max(pixmap.width, pixmap.height) < MAX_SIDE)


def renderer_version() -> str:
    """A text that changes whenever the digests might. Asking does not load the renderer."""
    from importlib.metadata import version

    return f"pymupdf-{version('pymupdf')}-{DPI}dpi-xxh3"
