"""The proof that no tag is left.

It reads the saved file afresh, every object in it, and parses content with qpdf, so that a blind spot of
the code that removes marks is not its own too.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Stream

from tagcorpus.corpus_tools.pdf.writer.detach import STRUCTURE_KEYS, looks_like_structure
from tagcorpus.corpus_tools.pdf.writer.marks import PRESENTATION_TAGS, content_streams
from tagcorpus.corpus_tools.pdf.writer.metadata import UA_NAMESPACE
from tagcorpus.corpus_tools.pdf.writer.objects import MAPPINGS, containers, entry
from tagcorpus.engine.readers.pdf.objects import items, name
from tagcorpus.engine.readers.pdf.unlocking import unlocked

_TAG_PROPERTIES = ("/MCID", "/Alt", "/E")


def find_leftovers(data: bytes, password: str = "") -> Iterator[str]:
    with unlocked(data, password) as pdf:
        for item in containers([pdf.trailer, *pdf.objects]):
            if isinstance(item, MAPPINGS):
                yield from _in_object(item)
        for holder, resources in content_streams(pdf):
            yield from _in_content(_one_stream(pdf, holder), resources)


def _in_object(item: Any) -> Iterator[str]:
    if looks_like_structure(item):
        yield "a structure element is left"
    yield from (f"a {key} entry is left" for key in (*STRUCTURE_KEYS, "/MCID") if key in item)
    if isinstance(item, Stream) and item.get("/Type") == Name.ObjStm:
        yield "an object stream is left, in which elements could hide"
    if isinstance(item, Stream) and "/Alt" in item:
        yield "alt text is left"
    metadata = item.get("/Metadata")
    # Without its zero bytes, UTF-16 spells the name as UTF-8 does.
    if isinstance(metadata, Stream) and UA_NAMESPACE.encode() in metadata.read_bytes().replace(b"\0", b""):
        yield "the PDF/UA claim is left"


def _one_stream(pdf: pikepdf.Pdf, holder: Any) -> Any:
    """qpdf refuses a page whose Contents hold anything but streams. Viewers skip that."""
    if isinstance(holder, Stream):
        return holder
    parts = [part for part in items(holder.get("/Contents")) if isinstance(part, Stream)]
    return parts[0] if len(parts) == 1 else pdf.make_stream(b"\n".join(part.read_bytes() for part in parts))


def _in_content(stream: Any, resources: Any) -> Iterator[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About operands at the end of a stream, which draw nothing.
        marks = pikepdf.parse_content_stream(stream, "BDC BMC DP MP")
    named = entry(resources, "/Properties")
    for mark in marks:
        tag, properties = [*mark.operands, None, None][:2]
        if isinstance(properties, Name):
            properties = named.get(properties) if isinstance(named, Dictionary) else None
        keys = set(properties.keys()) if isinstance(properties, Dictionary) else set()
        if not keys.isdisjoint(_TAG_PROPERTIES) or tag not in (*PRESENTATION_TAGS, "/Span"):
            yield f"a /{name(tag)} mark is left in the content"
