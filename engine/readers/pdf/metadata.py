"""The document's title and page labels, and the part of PDF/UA that it claims."""

import re
from contextlib import suppress
from xml.parsers import expat

import pikepdf

from tagcorpus.engine.readers.numerals import numeral
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.streams import BrokenStream, decode_stream

_TITLE = "http://purl.org/dc/elements/1.1/ title"
_ITEM = "http://www.w3.org/1999/02/22-rdf-syntax-ns# li"
_LANG = "http://www.w3.org/XML/1998/namespace lang"
_UA_PART = re.compile(rb"""pdfuaid:part(?:\s*=\s*["']|[^<>]{0,200}>\s*)(\d)""")
_NUMERALS = {"D": "Decimal", "R": "UpperRoman", "r": "LowerRoman", "A": "UpperAlpha", "a": "LowerAlpha"}
_XMP_BYTES = 16 << 20


def read_title(pdf: pikepdf.Pdf) -> str | None:
    """From XMP, else from the information dictionary."""
    title = _XmpTitle().read(_xmp(pdf))
    return (
        title or (objects.text(objects.entries(pdf.trailer.get("/Info")).get("/Title")) or "").strip() or None
    )


def read_ua_part(pdf: pikepdf.Pdf) -> int | None:
    claim = _UA_PART.search(_xmp(pdf))
    return int(claim[1]) if claim else None


def read_page_labels(pdf: pikepdf.Pdf) -> dict[int, str]:
    """For the first page of each range."""
    labels = {}
    for key, value in objects.tree_pairs(pdf.Root.get("/PageLabels"), "/Nums"):
        if (index := objects.integer(key)) is not None and 0 <= index < len(pdf.pages):
            found = objects.entries(value)
            style = _NUMERALS.get(objects.name(found.get("/S")) or "")
            number = numeral(objects.integer(found.get("/St")) or 1, style) if style else ""
            labels[index + 1] = (objects.text(found.get("/P")) or "") + number
    return labels


def _xmp(pdf: pikepdf.Pdf) -> bytes:
    try:
        return decode_stream(pdf.Root.get("/Metadata"), _XMP_BYTES)
    except BrokenStream:
        return b""


class _Finished(Exception):
    pass


class _XmpTitle:
    """Stops at the end of the first title, and at a DOCTYPE, which XMP forbids and entity bombs need."""

    def __init__(self) -> None:
        self._versions: list[list[str]] = []
        self._open: list[str] | None = None

    def read(self, data: bytes) -> str | None:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: None if self._open is None else self._open.append(text)
        parser.StartDoctypeDeclHandler = lambda *_: self._end(_TITLE)
        with suppress(_Finished, expat.ExpatError, ValueError, LookupError):
            parser.Parse(data.lstrip(), True)
        return next(filter(None, ("".join(version).strip() for version in self._versions)), None)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if _TITLE in attributes:
            self._versions.append([attributes[_TITLE]])
        elif name == _TITLE or (name == _ITEM and self._open is not None):
            self._open = []
            self._versions.insert(
                0 if attributes.get(_LANG) == "x-default" else len(self._versions), self._open
            )

    def _end(self, name: str) -> None:
        if name == _TITLE:
            raise _Finished
