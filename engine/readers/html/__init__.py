"""HTML as its markup says it: no style sheet is applied, no script runs and nothing is fetched."""

import codecs
import re

import turbohtml

from tagcorpus.engine.errors import InputError, LimitError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.html.events import HtmlEvents
from tagcorpus.engine.readers.pageless import TreeBuilder
from tagcorpus.engine.spec.decoding import decode_text
from tagcorpus.engine.text import collapse

__all__ = ["parse_html", "read_html"]

MAX_NESTING = 500
"""Like a browser, the parser flattens in silence what is nested a little deeper than this."""

# XHTML writes <script/>, which in HTML would take in the rest of the page.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|a)((?:\s[^<>]*[\"'\s])?)/>", re.IGNORECASE)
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
    """Sloppy markup is mended by the HTML standard's rules, as a browser mends it."""
    page = turbohtml.parse(_SELF_CLOSED.sub(r"<\1\2></\1>", markup), positions=False)
    for countdown in page.select("ol[reversed]:not([start])"):
        items = (kid for kid in countdown.children if isinstance(kid, turbohtml.Element) and kid.tag == "li")
        countdown.attrs["start"] = str(sum(1 for _ in items))
    events = HtmlEvents(builder, _field_labels(page))
    stack = [iter(page.children)]
    while stack:
        node = next(stack[-1], None)
        if isinstance(node, turbohtml.Text):
            events.data(node.data)
        elif isinstance(node, turbohtml.Element):
            if len(stack) > MAX_NESTING:
                raise LimitError(f"{builder.name}: is nested deeper than the limit of {MAX_NESTING} for HTML")
            events.start(node.tag, {name: node.attr(name) or "" for name in node.attrs})
            stack.append(iter(node.children))
        elif node is None:
            stack.pop()
            if stack:
                events.end()
    return events


def _field_labels(page: turbohtml.Document) -> dict[str, str]:
    """The text of each `label`, by the id of its field; one around its field becomes the field's title."""
    labels = {}
    for label in page.select("label"):
        text = collapse(label.text)
        if field_id := label.attr("for"):
            labels[field_id] = text
        elif (field := label.select_one("input, select, textarea")) is not None:
            field.attrs["title"] = collapse(text.replace(collapse(field.text), "", 1))
    return labels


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
