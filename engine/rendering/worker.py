"""The process in which MuPDF works. It cannot be interrupted and has no limits, so the process has them."""

import faulthandler
import math
import os
import pickle
import signal
import sys
import time
from contextlib import suppress
from typing import Any

import pymupdf
import xxhash

from tagcorpus.engine.rendering.process import MAX_PIXELS, MAX_SIDE


class _OpenFile:
    """Each public method is a request that the process answers."""

    _document: pymupdf.Document

    def open(self, data: bytes, password: str | None, memory: int) -> int | None:
        """The number of pages, or None if the password does not open it."""
        _limit_memory(memory + len(data))
        self._document = pymupdf.open(stream=data, filetype="pdf")
        if self._document.needs_pass and not self._document.authenticate(password or ""):
            return None
        return self._document.page_count if self._document.is_pdf else 0

    def close(self) -> None:
        del self._document
        pymupdf.TOOLS.store_shrink(100)
        _limit_memory(None)

    def pixels(self, number: int, dpi: float) -> tuple[int, int, bytes]:
        pixmap = self._paint(number, dpi)
        return pixmap.width, pixmap.height, pixmap.samples

    def png(self, number: int, dpi: float) -> Any:
        return self._paint(number, dpi).tobytes("png")

    def digest(self, number: int, dpi: float) -> str:
        pixmap = self._paint(number, dpi)
        return f"{pixmap.width}x{pixmap.height}:{xxhash.xxh3_128_hexdigest(pixmap.samples_mv)}"

    def characters(self, number: int) -> list[tuple[int, int, tuple[float, float]]]:
        return [char[:3] for span in self._document[number - 1].get_texttrace() for char in span["chars"]]

    def _paint(self, number: int, dpi: float) -> Any:
        page = self._document[number - 1]
        width, height = max(page.rect.width, 1.0), max(page.rect.height, 1.0)
        scale = min(dpi / 72, math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / max(width, height))
        # No side shrinks to nothing, however thin the page.
        matrix = pymupdf.Matrix(max(scale, 1 / width), max(scale, 1 / height))
        return page.get_pixmap(matrix=matrix, alpha=False)


def _limit_memory(size: int | None) -> None:
    if sys.platform != "win32":
        import resource

        most = resource.getrlimit(resource.RLIMIT_AS)[1]
        with suppress(ValueError):  # The system's own limit is lower.
            resource.setrlimit(resource.RLIMIT_AS, (size or most, most))


def _end_with_owner(unread_pipe: int) -> None:
    """The owner's death closes the pipe, and the SIGIO ends this process even in the middle of a page."""
    if sys.platform == "linux":
        import fcntl

        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(unread_pipe, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(unread_pipe, fcntl.F_SETFL, os.O_ASYNC)


def _answer(file: _OpenFile, request: str, arguments: tuple[Any, ...]) -> tuple[Any, Exception | None]:
    try:
        value, error = getattr(file, request)(*arguments), None
    except Exception as raised:  # MuPDF's errors have no common base but this.
        out_of_memory = isinstance(raised, MemoryError | pymupdf.mupdf.FzErrorSystem)
        value, error = None, MemoryError() if out_of_memory else RuntimeError(str(raised))
    # It leaves out an image that it has no room for, and carries on.
    return (None, MemoryError()) if "alloc (" in pymupdf.TOOLS.mupdf_warnings() else (value, error)


def _serve() -> None:
    answers, file = os.fdopen(os.dup(1), "wb"), _OpenFile()
    _end_with_owner(os.dup(2))
    for printed in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), printed)
    while True:
        request, arguments, seconds = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # A watchdog that needs no GIL.
        started = time.process_time()
        answer = _answer(file, request, arguments)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump((*answer, time.process_time() - started), answers)
        answers.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        _serve()
