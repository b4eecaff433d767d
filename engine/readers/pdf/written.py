"""Objects as they are written, for the many small dictionaries of a structure tree.

qpdf keeps 3 KB for each element that it has parsed, and takes longer over it than all the rest of reading. So a
dictionary in plain syntax is cut straight from the file, at the offset that qpdf gives, and its values stay bytes
until they are needed. Anything unusual goes through qpdf, and comes out in the same form.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pikepdf

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.streams import BrokenStream, decode_stream
from tagcorpus.engine.readers.pdf.tokens import operand_tokens

Written = dict[bytes, Any]
"""Values by key, without its slash. Each is bytes, but for a K from qpdf, which may nest without end."""

_ENDS = rb"(?![\w.+-])"
_REFERENCE = rb"\d{1,10}+\s++\d{1,5}+\s++R" + _ENDS
_STRING = rb"\([^()\\]*+(?:(?:\\.|\([^()\\]*+\))[^()\\]*+)*+\)|<[0-9A-Fa-f\s]*+>"
_NAME = rb"/[^\s\0()<>\[\]{}/%]*+"
_NUMBER = rb"[-+]?+(?:\d{1,18}+(?:\.\d*+)?+|\.\d++)" + _ENDS
_OTHER = rb"|".join([_STRING, rb"(?:true|false|null)" + _ENDS])


def _value_pattern(depth: int) -> bytes:
    """The likeliest forms come first."""
    if not depth:
        return rb"|".join([_NAME, _REFERENCE, _NUMBER, _OTHER])
    # Both kinds of bracket share one copy of what is inside, which keeps the pattern quick to compile.
    nested = rb"(?:\[|<<)\s*+(?:(?:" + _value_pattern(depth - 1) + rb")\s*+)*+(?:\]|>>)"
    return rb"|".join([_NAME, nested, _REFERENCE, _NUMBER, _OTHER])


# What is not plain ends the search, and leaves the groups empty.
_ENTRY = re.compile(rb"/(\w++)\s*+(" + _value_pattern(4) + rb")\s*+|.+", re.DOTALL)
_MEMBER = re.compile(rb"(" + _value_pattern(3) + rb")\s*+|.+", re.DOTALL)
_HEADER = re.compile(rb"\s*+(\d{1,10})\s++(\d{1,5})\s++obj")
_ANY_REFERENCE = re.compile(_STRING + rb"|(?<![\w.#])(\d{1,10})\s++\d{1,5}\s++R\b", re.DOTALL)
_CHECKED_STREAMS = 16
"""How many times the limit on one stream is decoded only to check it."""


class WrittenObjects:
    def __init__(self, pdf: pikepdf.Pdf, data: bytes, limit: int) -> None:
        self._pdf, self._data, self._limit = pdf, data, limit
        self._base = max(data.find(b"%PDF-", 0, 1024), 0)
        self._encrypted = pdf.is_encrypted
        self._unpacked: dict[int, dict[int, bytes]] = {}
        self._held = 0
        self.places: dict[int, int] = {}
        """Each object's offset, or minus the number of the stream that it is in."""
        self._generations: dict[int, int] = {}
        """Those that are not 0."""
        for (number, generation), entry in pdf.get_xref_table().items():
            if kind := entry.type:
                self.places[number] = (entry.offset or 0) if kind == 1 else -(entry.obj_stream_number or 0)
                if generation:
                    self._generations[number] = generation
        self._following = dict(pairwise(sorted({len(data), *self.places.values()})))
        """From each object's offset to that of the next."""

    def source(self, number: int) -> bytes:
        """An object as it stands in the file, a stream with its data; empty if it cannot be found."""
        place = self.places.get(number, 0)
        if place < 0:
            return self._unpack(-place).get(number, b"")
        data, base = self._data, self._base
        header = _HEADER.match(data, base + place) if place else None
        if header is None or int(header[1]) != number:
            return b""
        end = data.find(b"endobj", header.end(), base + self._following[place] + 6)
        return data[header.end() : end].strip() if end > 0 else b""

    def swallows_next(self, number: int) -> bool:
        """Whether a stream's data starts only in the next object, since what lay between was wiped out."""
        place = self.places.get(number, 0)
        end = self._following.get(place, place)
        return place > 0 and self._data.find(b"stream", self._base + place, self._base + end) < 0

    def _unpack(self, number: int) -> dict[int, bytes]:
        if number not in self._unpacked:
            if self._held > self._limit:
                return {}  # From here on qpdf does the work.
            self._unpacked[number] = {}
            stream = self.object(number)
            try:
                data = decode_stream(stream, self._limit)
                first = int(stream["/First"])
                header = list(map(int, data[:first].split()))
            except (BrokenStream, KeyError, TypeError, ValueError):
                return {}
            edges = [first + offset for offset in header[1::2]] + [len(data)]
            if edges == sorted(edges):
                self._held += len(data)
                parts = (data[start:end].strip() for start, end in pairwise(edges))
                self._unpacked[number] = dict(zip(header[::2], parts, strict=False))
        return self._unpacked[number]

    def references(self, number: int) -> Iterator[int]:
        """The objects that an object refers to."""
        source = re.split(rb">>\s*stream", self.source(number), maxsplit=1)[0]
        return (int(found) for found in _ANY_REFERENCE.findall(source) if found)

    def number(self, item: Any) -> int:
        """The object that an item refers to: 0 if it is no reference, and -1 if its generation is stale."""
        if type(item) is not bytes:
            return objects.object_number(item)
        if item[-1] != 82 or item[0] == 47:  # A reference ends in R, and is no name.
            return 0
        written, generation, _ = item.split()
        number = int(written)
        return number if int(generation) == self._generations.get(number, 0) else -1

    def faults(self) -> Iterator[str]:
        """What is wrong with the streams that hold objects. qpdf does not mind a wrong checksum."""
        room = _CHECKED_STREAMS * self._limit
        for number in sorted({-place for place in self.places.values() if place < 0}):
            if not self._unpacked.get(number) and room > 0:
                try:
                    room -= len(decode_stream(self.object(number), self._limit))
                except BrokenStream as error:
                    yield f"object stream {number} {error}"

    def object(self, number: int) -> Any:
        return (
            self._pdf.get_object(number, self._generations.get(number, 0)) if number in self.places else None
        )

    def open(self, item: Any) -> tuple[int, Any]:
        """An item's object number, or 0; and a Written for a dictionary, a list of items for an array, or else
        its value. An item is bytes, or something from pikepdf."""
        if type(item) is bytes:
            number, source = self.number(item), item
            if number:
                readable = not self._encrypted or self.places.get(number, 0) < 0
                source = self.source(number) if readable else b""
            if (plain := split_plain(source)) is not None:
                return number, plain
            item = self.object(number) if number else self.value(item)
        if isinstance(item, pikepdf.Dictionary):
            found = {
                key[1:].encode(errors="replace"): value for key, value in item.items() if value is not None
            }
            return item.objgen[0], {
                key: value if key == b"K" else _write(value) for key, value in found.items()
            }
        return (item.objgen[0], list(item)) if isinstance(item, pikepdf.Array) else (0, item)

    def value(self, written: bytes | None) -> Any:
        """What pikepdf would give for it."""
        if written is None:
            return None
        if b"R" not in written or not any(_ANY_REFERENCE.findall(written)):
            try:
                return pikepdf.Object.parse(written)
            except pikepdf.PdfError:
                if written[0] != ord("[") and written[:2] != b"<<":
                    return None
        # pikepdf parses neither references nor a key that comes twice.
        stack: list[list[Any]] = [[]]
        for token in operand_tokens(written):
            top = stack[-1]
            if token in (b"[", b"<<"):
                stack.append([])
            elif token == b"]":
                stack[-2].append(pikepdf.Array(top))
                stack.pop()
            elif token == b">>":
                pairs = zip(top[::2], top[1::2], strict=False)
                found = {
                    f"/{name}": value
                    for key, value in pairs
                    if (name := objects.name(key)) and value is not None
                }
                stack[-2].append(pikepdf.Dictionary(found))
                stack.pop()
            elif token == b"R":
                top[-2:] = [self.object(self.number(b"%d %d R" % (top[-2], top[-1])))]
            else:
                top.append(self.value(token))
        return stack[0][0]


def split_plain(source: bytes) -> Written | list[bytes] | None:
    """None unless it is a dictionary or an array in plain syntax."""
    if source[:2] == b"<<" and source[-2:] == b">>":
        found = _ENTRY.findall(source[2:-2].lstrip())
        if not found or found[-1][0]:
            return dict(pair for pair in found if pair[1] != b"null") if b"null" in source else dict(found)
    elif source[:1] == b"[" and source[-1:] == b"]":
        members = _MEMBER.findall(source[1:-1].lstrip())
        if not members or members[-1]:
            return members
    return None


def _write(value: Any) -> bytes:
    return value.unparse() if isinstance(value, pikepdf.Object) else str(value).lower().encode()
