"""The streams that fonts refer to, each decoded and parsed once."""

from typing import TYPE_CHECKING, Any

from pikepdf import Stream

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.fonts.cmaps import CMap, parse_cmap
from tagcorpus.engine.readers.pdf.fonts.predefined import predefined_cmap
from tagcorpus.engine.readers.pdf.streams import BrokenStream, StreamTooLong, decode_stream

if TYPE_CHECKING:
    from tagcorpus.engine.readers.pdf.fonts.embedded import Program

_PROGRAM_KEYS = ("/FontFile", "/FontFile2", "/FontFile3")
_USE_CMAP_DEPTH = 8
_CMAP_SHARE = 16
"""A CMap may have this fraction of a page's bytes: 4 MiB, four times a full map of 65,536 glyphs."""


class UnreadableFont(Exception):
    """Text in this font cannot be read. The message says why."""


class FontFiles:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._cmap_limit = max(limit // _CMAP_SHARE, 1 << 20)
        self._cmaps: dict[int, CMap | str] = {}
        self._programs: dict[int, Program] = {}
        self._data: dict[int, bytes] = {}
        self.undecoded = False
        """Whether any font has met a code that it has no character for."""
        self.oversized = 0
        """How many font programs and glyph maps were past the limit."""

    def cmap(self, value: Any, depth: int = 0) -> CMap | None:
        """An embedded or a predefined CMap. Raises UnreadableFont."""
        if not isinstance(value, Stream):
            name = objects.name(value)
            return predefined_cmap(name) if name else None
        if depth > _USE_CMAP_DEPTH:
            raise UnreadableFont("its CMaps use each other without end")
        key = objects.object_number(value)
        if key not in self._cmaps:
            try:
                self._cmaps[key] = self._parse(value, depth)
            except BrokenStream as error:
                self._cmaps[key] = f"its CMap {error}"
        found = self._cmaps[key]
        if isinstance(found, str):
            raise UnreadableFont(found)
        return found

    def _parse(self, stream: Stream, depth: int) -> CMap:
        cmap = parse_cmap(decode_stream(stream, self._cmap_limit))
        found = objects.entries(stream)
        cmap.vertical |= found.get("/WMode") == 1
        parent = self.cmap(found.get("/UseCMap"), depth + 1)
        if parent is None and cmap.parent_name:
            parent = predefined_cmap(cmap.parent_name)
        if parent is not None:
            cmap.inherit(parent)
        return cmap

    @staticmethod
    def is_embedded(descriptor: objects.Entries) -> bool:
        return any(key in descriptor for key in _PROGRAM_KEYS)

    def program(self, descriptor: objects.Entries) -> "Program":
        from tagcorpus.engine.readers.pdf.fonts.embedded import read_program

        stream = next((descriptor[key] for key in _PROGRAM_KEYS if key in descriptor), None)
        key = objects.object_number(stream)
        if key not in self._programs:
            self._programs[key] = read_program(self._decode(stream, self._limit))
        return self._programs[key]

    def data(self, stream: Stream) -> bytes:
        """A CIDToGIDMap."""
        key = objects.object_number(stream)
        if key not in self._data:
            self._data[key] = self._decode(stream, self._cmap_limit)
        return self._data[key]

    def _decode(self, stream: Any, limit: int) -> bytes:
        try:
            return decode_stream(stream, limit)
        except StreamTooLong as error:
            self.oversized += 1
            raise UnreadableFont(f"its program {error}") from error
        except BrokenStream as error:
            return error.partial
