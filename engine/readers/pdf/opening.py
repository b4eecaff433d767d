"""Opening a PDF, with one clear sentence for each way in which that fails."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pikepdf
from pikepdf.settings import set_qpdf_limits

from tagcorpus.engine.errors import InputError, LimitError, PasswordError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.pdf.lzw_trial import objects_fit
from tagcorpus.engine.readers.pdf.unlocking import unlocked

_OBJECT_START = re.compile(rb"\d\s+obj\b")

# qpdf logs some repairs, and with no handler Python would print them. They are found and reported in damage.py.
logging.getLogger("pikepdf").addHandler(logging.NullHandler())


def stream_limit(limits: Limits) -> int:
    """For the streams that hold a file's objects. A low limit on content does not lower it."""
    return min(max(limits.page_content_bytes, DEFAULT_LIMITS.page_content_bytes), 2**32 - 1)


class _QpdfLimits:
    """qpdf's limits belong to the process, so they are set only while some thread reads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._readers = 0
        self._before: dict[str, Any] = {}

    @contextmanager
    def applied(self, size: int) -> Iterator[None]:
        with self._lock:
            before = set_qpdf_limits(
                flate_max_memory=size,
                run_length_max_memory=size,
                png_max_memory=size,
                tiff_max_memory=size,
                dct_max_memory=size,
                parser_max_container_size=size // 16,
            )
            self._before = self._before if self._readers else before
            self._readers += 1
        try:
            yield
        finally:
            with self._lock:
                self._readers -= 1
                if not self._readers:
                    set_qpdf_limits(**self._before)


_QPDF_LIMITS = _QpdfLimits()


@contextmanager
def guarded(name: str, limits: Limits) -> Iterator[None]:
    """Bounds what qpdf inflates, and turns its errors into ours. It parses objects late, so it may raise late."""
    try:
        with _QPDF_LIMITS.applied(stream_limit(limits)):
            yield
    except MemoryError:
        raise LimitError(f"{name}: needs more memory than there is") from None
    except (pikepdf.PdfError, RuntimeError) as error:
        raise InputError(f"{name}: is damaged: {plain_message(str(error))}") from error


def plain_message(message: str) -> str:
    """One of qpdf's messages, without its name for the file."""
    message = re.sub(r"^(stream <.*?>)?[:, ]*(\(offset \d+\): )?", "", message)
    return ascii(message.splitlines()[0][:200] if message else "")[1:-1]


def open_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> pikepdf.Pdf:
    if not data:
        raise InputError(f"{name}: is empty")
    if len(data) > limits.file_bytes:
        raise LimitError(f"{name}: is larger than the limit of {limits.file_bytes:,} bytes")
    if b"%PDF-" not in data[:1024]:
        raise InputError(f"{name}: is not a PDF")
    if _is_truncated(data):
        raise InputError(f"{name}: is truncated: the end of the file is missing")
    if not objects_fit(data, password, stream_limit(limits)):
        raise LimitError(
            f"{name}: its objects decode to more than the limit of {stream_limit(limits):,} bytes"
        )
    with guarded(name, limits):
        try:
            pdf = unlocked(data, password)
        except pikepdf.PasswordError:
            fault = (
                "the password is wrong" if password else "is password-protected, and no password was given"
            )
            raise PasswordError(f"{name}: {fault}") from None
        except (ValueError, TypeError, IndexError) as error:
            raise InputError(f"{name}: is damaged: {plain_message(str(error))}") from error
        if len(pdf.pages) > limits.pages:
            raise LimitError(f"{name}: has {len(pdf.pages):,} pages, more than the limit of {limits.pages:,}")
    return pdf


def _is_truncated(data: bytes) -> bool:
    """Whether objects follow the last ending. qpdf would rebuild such a file, or read an older version of it."""
    ending = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
    return ending < 0 or _OBJECT_START.search(data, ending) is not None
