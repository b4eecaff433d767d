"""Opening a PDF, with one clear sentence for each way in which that fails."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import pikepdf
from pikepdf.settings import set_qpdf_limits

from tagcorpus.engine.errors import InputError, LimitError, PasswordError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.pdf.streams import BrokenStream, StreamTooLong, decode_stream
from tagcorpus.engine.readers.pdf.tokens import parse_operands

_OBJECT_START = re.compile(rb"\d\s+obj\b")
_LZW = re.compile(rb"/(?:L|#4[cC])(?:Z|#5[aA])(?:W|#57)")
_STREAM_START = re.compile(rb">>\s*stream\r?\n?")
_DICTIONARY_BYTES = 4096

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
    _refuse_lzw_bombs(data, name, stream_limit(limits))
    with guarded(name, limits):
        try:
            pdf = _unlocked(data, password)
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


def _unlocked(data: bytes, password: str | None) -> pikepdf.Pdf:
    """The password only if it is needed, or pikepdf would print a warning."""
    try:
        return pikepdf.open(BytesIO(data))
    except pikepdf.PasswordError:
        if not password:
            raise
        return pikepdf.open(BytesIO(data), password=password)


def _is_truncated(data: bytes) -> bool:
    """Whether objects follow the last ending. qpdf would rebuild such a file, or read an older version of it."""
    ending = max(data.rfind(b"%%EOF"), data.rfind(b"startxref"))
    return ending < 0 or _OBJECT_START.search(data, ending) is not None


def _refuse_lzw_bombs(data: bytes, name: str, limit: int) -> None:
    """qpdf itself decodes the streams that hold objects and offsets, and it has no limit for LZW."""
    position, room = 0, limit
    while hit := _LZW.search(data, position):
        position = hit.end()
        opening = _STREAM_START.search(data, position, position + _DICTIONARY_BYTES)
        if opening is None:
            continue
        start = data.rfind(b"obj", max(hit.start() - _DICTIONARY_BYTES, 0), hit.start())
        written = re.sub(rb"\s\d+\s+R\b", b"", data[start + 3 : opening.end()]) if start >= 0 else b""
        entries = next(iter(parse_operands(written)), None)
        if not isinstance(entries, dict) or not ("First" in entries or "W" in entries):
            continue
        position = max(data.find(b"endstream", opening.end()), opening.end())
        filters = entries.get("Filter")
        names = [
            pikepdf.Name(f"/{one}") for one in (filters if isinstance(filters, list) else [filters]) if one
        ]
        with pikepdf.new() as scratch:
            try:
                room -= len(
                    decode_stream(scratch.make_stream(data[opening.end() : position], Filter=names), room)
                )
            except StreamTooLong:
                raise LimitError(
                    f"{name}: its objects decode to more than the limit of {limit:,} bytes"
                ) from None
            except BrokenStream:
                continue
