"""From a file of any supported format to the model."""

import os
from pathlib import Path
from typing import BinaryIO

from tagcorpus.engine.cores import beside_other_work
from tagcorpus.engine.document import Document
from tagcorpus.engine.errors import InputError, LimitError
from tagcorpus.engine.files import StrPath, read_bytes
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits

DocumentSource = StrPath | bytes | bytearray | memoryview | BinaryIO

_PDF_HEADER_WITHIN = 1024
MOST_BYTES_READ_APART = 500_000
"""Handing a document over costs a quarter of reading it, which for a longer one is more than importing the reader."""


def load_source(source: DocumentSource, limits: Limits = DEFAULT_LIMITS) -> tuple[bytes, str]:
    """The bytes of a path, bytes or a binary file, and what to call them in messages."""
    if isinstance(source, str | os.PathLike):
        return read_bytes(source, limits.file_bytes), str(source)
    if isinstance(source, bytes | bytearray | memoryview):
        data, name = bytes(source), "<bytes>"
    elif hasattr(source, "read"):
        name = source.name if isinstance(getattr(source, "name", None), str) else "<file>"
        try:
            data = source.read()
        except (OSError, ValueError) as error:
            raise InputError(f"{name}: cannot be read as a binary file: {error}") from error
        if not isinstance(data, bytes):
            raise InputError(f"{name}: is open as text; open it with 'rb'")
    else:
        raise InputError(f"a document is a path, bytes or a binary file, not {type(source).__name__}")
    if len(data) > limits.file_bytes:
        raise LimitError(f"{name}: is larger than the limit of {limits.file_bytes:,} bytes")
    return data, name


def read_document(
    source: DocumentSource, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    return read_loaded(*load_source(source, limits), password=password, limits=limits)


def read_loaded(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """Markdown, HTML and DOCX are known by the file's name; anything else must be a PDF."""
    suffix = Path(name).suffix.lower()
    if not data.startswith(b"%PDF-"):
        if suffix in (".md", ".markdown"):
            from tagcorpus.engine.readers.markdown import read_markdown

            return read_markdown(data, name, limits=limits)
        if suffix in (".html", ".htm", ".xhtml"):
            from tagcorpus.engine.readers.html import read_html

            return read_html(data, name, limits=limits)
        if suffix == ".docx" or (not suffix and data.startswith(b"PK\x03\x04")):
            from tagcorpus.engine.readers.docx import read_docx

            return read_docx(data, name, limits=limits)
    if not data:
        raise InputError(f"{name}: is empty")
    if b"%PDF-" not in data[:_PDF_HEADER_WITHIN]:
        raise InputError(f"{name}: is not a PDF")

    def read() -> Document:
        from tagcorpus.engine.readers.pdf.reader import read_pdf

        return read_pdf(data, name, password=password, limits=limits)

    return beside_other_work(read) if len(data) <= MOST_BYTES_READ_APART else read()
