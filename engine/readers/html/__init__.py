"""HTML as its markup says it: no style sheet is applied, no script runs and nothing is fetched."""

import codecs
import re

from lxml import etree

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.html.events import HtmlEvents
from tagcorpus.engine.readers.pageless import TreeBuilder
from tagcorpus.engine.spec.decoding import decode_text

__all__ = ["parse_html", "read_html"]

_DECLARED = re.compile(
    rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE
)
_DECLARED_WITHIN = 4096
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_html(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Document:
    builder = TreeBuilder(name, limits)
    events = parse_html(_decode(data, name), builder)
    return builder.finish(lang=events.lang, title=events.title)


def parse_html(markup: str, builder: TreeBuilder) -> HtmlEvents:
    events = HtmlEvents(builder)
    if markup.strip():
        parser = etree.HTMLParser(target=events, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[call-arg, arg-type, unused-ignore]
        try:
            # The parser takes </br> for a stray end tag, where a browser breaks the line.
            etree.fromstring(markup.replace("</br>", "<br>").encode("utf-8", "replace"), parser)
        except etree.LxmlError as error:
            raise InputError(f"{builder.name}: cannot be read as HTML: {error}") from error
    return events


def _decode(data: bytes, name: str) -> str:
    declared = _DECLARED.search(data[:_DECLARED_WITHIN])
    if declared is None or data.startswith(_BYTE_ORDER_MARKS):
        return decode_text(data, name)
    label = declared[1].decode("ascii")
    try:
        encoding = codecs.lookup(label).name
        if encoding.startswith("utf"):
            return decode_text(data, name)
        # Browsers take both of these to mean Windows-1252.
        return data.decode("cp1252" if encoding in ("ascii", "iso8859-1") else encoding)
    except LookupError:
        raise InputError(f"{name}: declares the unknown encoding {label}") from None
    except ValueError:
        raise InputError(f"{name}: is not in the encoding {label} that it declares") from None
