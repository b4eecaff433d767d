"""Taking marks out of content streams. Every other instruction stays byte for byte."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, Stream, String

from tagcorpus.corpus_tools.pdf.writer.objects import (
    DIRECT,
    MAPPINGS,
    ObjectId,
    containers,
    entry,
    inherited_resources,
)
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.pdf.objects import entries, items
from tagcorpus.engine.readers.pdf.streams import BrokenStream, decode_stream
from tagcorpus.engine.readers.pdf.tokens import BROKEN, Instruction, instructions, parse_operands

PRESENTATION_TAGS = ("/OC", "/Tx", "/ReversedChars")
"""Marks that are not tagging: optional content, a field's value, and text stored backwards."""

_ANY_MARK = re.compile(rb"B[DM]C|EMC|[DM]P")
_OPENING_MARK = re.compile(rb"B[DM]C")
_MARK_OPERATORS = frozenset([b"BDC", b"BMC", b"EMC", b"DP", b"MP", BROKEN])
_LAYER_TYPES = ("/OCG", "/OCMD")


class UnreadableContent(Exception):
    """Content in which marks can be neither found nor ruled out."""


def unmark_document(pdf: pikepdf.Pdf, kept: Sequence[str], limits: Limits) -> int:
    """Returns how many marks went. A mark's properties that are named in `kept` live on in a Span."""
    count = 0
    for holder, resources in list(content_streams(pdf)):
        try:
            data, removed = unmark(_read(holder, limits), resources, kept)
        except (BrokenStream, UnreadableContent) as error:
            raise UnreadableContent(f"{_called(pdf, holder)} {error}") from error
        count += removed
        if data is not None and isinstance(holder, Stream):
            holder.write(data)
        elif data is not None:
            holder["/Contents"] = pdf.make_stream(data)
    for item in containers([pdf.trailer]):
        if isinstance(item, MAPPINGS) and "/Resources" in item:
            _drop_named_properties(entry(item, "/Resources", "/Properties"))
    return count


def content_streams(pdf: pikepdf.Pdf) -> Iterator[tuple[Any, Any]]:
    """Every page, form, appearance, pattern and Type 3 glyph, drawn or not, with its resources."""
    everything = [item for item in containers([pdf.trailer]) if isinstance(item, MAPPINGS)]
    pages: list[Any] = [page.obj for page in pdf.pages]
    pages += [item for item in everything if item.get("/Type") in ("/Page", "/Template")]
    fields = entry(pdf.Root, "/AcroForm", "/DR")
    # Pages come off the stack first, since what has no resources of its own uses those of what draws it.
    stack = [(stream, fields) for item in everything for stream in _loose_streams(item)]
    stack += [(page, inherited_resources(page)) for page in reversed(pages)]
    seen: set[ObjectId] = set()
    searched: set[ObjectId] = set()
    while stack:
        holder, resources = stack.pop()
        if holder.objgen not in seen:
            seen.add(holder.objgen)
            own = holder.get("/Resources")
            resources = own if isinstance(own, Dictionary) else resources
            yield holder, resources
            forms = entry(resources, "/XObject")
            if isinstance(forms, Dictionary):
                shared = forms.objgen if forms.is_indirect else resources.objgen
                if shared not in searched:
                    searched |= {shared} - {DIRECT}
                    stack += [(form, resources) for form in entries(forms).values() if _is_form(form)]


def _is_form(item: Any) -> bool:
    if not isinstance(item, Stream):
        return False
    return item.get("/Subtype") == Name.Form or ("/BBox" in item and "/ShadingType" not in item)


def _loose_streams(item: Any) -> Iterator[Any]:
    if _is_form(item):
        yield item
    for key in ("/AP", "/CharProcs"):
        for value in entries(item.get(key)).values():
            states = [value] if isinstance(value, Stream) else entries(value).values()
            yield from (state for state in states if isinstance(state, Stream) and "/Width" not in state)


def _read(holder: Any, limits: Limits) -> bytes:
    streams = [holder] if isinstance(holder, Stream) else items(holder.get("/Contents"))
    parts, room = [], limits.page_content_bytes
    for stream in streams:
        if isinstance(stream, Stream):
            try:
                parts.append(decode_stream(stream, room))
            except BrokenStream as error:
                if not error.partial:
                    raise
                parts.append(error.partial)  # As viewers do.
            room -= len(parts[-1])
    return b"\n".join(parts)


def _called(pdf: pikepdf.Pdf, holder: Any) -> str:
    number = next((n for n, page in enumerate(pdf.pages, 1) if page.obj.objgen == holder.objgen), None)
    return f"the content of page {number}" if number else f"the content in object {holder.objgen[0]}"


def _drop_named_properties(properties: Any) -> None:
    if isinstance(properties, Dictionary):
        for key in [key for key, value in properties.items() if not _is_layer(value)]:
            del properties[key]


def _is_layer(properties: Any) -> bool:
    if entry(properties, "/Type") in _LAYER_TYPES:
        return True
    return (
        any(entry(properties, key) is not None for key in ("/OCGs", "/VE", "/Name"))
        and "/MCID" not in properties
    )


def unmark(data: bytes, resources: Any, kept: Sequence[str]) -> tuple[bytes | None, int]:
    """The content without its tagging, or None if it has none; and how many marks went."""
    if not _ANY_MARK.search(data):
        return None, 0
    named = entries(entry(resources, "/Properties"))
    parts: list[bytes] = []
    survives: list[bool] = []
    done = count = 0
    for instruction in instructions(data):
        operator = instruction.operator
        if operator not in _MARK_OPERATORS:
            continue
        written = data[instruction.start : instruction.end]
        if operator == BROKEN:
            if _OPENING_MARK.search(written):
                raise UnreadableContent(f"is broken: {instruction.operands.decode('latin-1')}")
            break
        if operator == b"EMC":
            new = written if survives and survives.pop() else b""
        elif operator in (b"DP", b"MP"):
            new = b""
        else:
            new = _remainder(instruction, written, named, kept)
            survives.append(bool(new))
        if new != written:
            count += operator != b"EMC"
            parts += [data[done : instruction.start], b" ", new]
            done = instruction.end
    return (b"".join([*parts, data[done:]]) if parts else None), count


def _remainder(mark: Instruction, written: bytes, named: dict[str, Any], kept: Sequence[str]) -> bytes:
    """What opens in place of a mark: itself, a plainer one, or nothing."""
    tag, properties = [*parse_operands(mark.operands), None, None][:2]
    is_named = isinstance(properties, str)
    if is_named:
        found = named.get(f"/{properties}")
        if tag == "OC" and (found is None or _is_layer(found)):
            return written
        properties = {key[1:]: bytes(v) if isinstance(v, String) else v for key, v in entries(found).items()}
    properties = properties if isinstance(properties, dict) else {}
    # A language goes with the tag that it came with: kept, it would show where each paragraph began.
    is_tag = tag != "Span" or "MCID" in properties
    keys = [
        key[1:]
        for key in kept
        if isinstance(properties.get(key[1:]), bytes) and not (is_tag and key == "/Lang")
    ]
    if keys and not is_tag and not is_named and len(keys) == len(properties):
        return written
    if keys:
        return span_opener({key: properties[key] for key in keys})
    if f"/{tag}" not in PRESENTATION_TAGS or (tag == "OC" and "MCID" in properties):
        return b""
    is_plain = not is_named and properties.keys().isdisjoint(("MCID", "Alt", "E"))
    return written if is_plain else f"/{tag} BMC".encode()


def span_opener(strings: dict[str, bytes]) -> bytes:
    return f"/Span <<{' '.join(f'/{key} <{value.hex()}>' for key, value in strings.items())}>> BDC".encode()
