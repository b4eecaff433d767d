"""Fonts: the character and the width of each code, worked out on first use."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from pikepdf import Array, Stream

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.fonts import encodings
from tagcorpus.engine.readers.pdf.fonts.cmaps import CMap, Ranges
from tagcorpus.engine.readers.pdf.fonts.files import FontFiles, UnreadableFont
from tagcorpus.engine.readers.pdf.fonts.measured import MeasuredFont
from tagcorpus.engine.readers.pdf.fonts.predefined import PredefinedCMap, collection_text
from tagcorpus.engine.readers.pdf.objects import Entries
from tagcorpus.engine.text import UNDECODED

T = TypeVar("T")

_SUBSET = re.compile(r"^[A-Z]{6}\+")
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi(?!light))|[-,](Bd|Blk|Hv|Sb|Medi(?!um))|^(CM|SF|EC)(SS)?BX|^CMB\d"
)
_ITALIC = re.compile(r"(?i:ital|oblique|slant)|[-,]\w*It$|^(CM|SF|EC)(BX)?(TI|SL|MI)")
_SYMBOLIC, _ITALIC_FLAG, _FORCE_BOLD = 1 << 2, 1 << 6, 1 << 18
_USUAL_DESCENT = -0.2


class Memo(dict[int, T]):
    """A table that asks a function for what it lacks."""

    def __init__(self, find: Callable[[int], T]) -> None:
        self._find = find

    def __missing__(self, code: int) -> T:
        self[code] = found = self._find(code)
        return found


class Font(MeasuredFont):
    """A font of the open file."""

    def __init__(self, font: Entries, face: Entries, files: FontFiles) -> None:
        """`face` has the descriptor: the font itself, or its descendant."""
        self._files = files
        self._descriptor = descriptor = objects.entries(face.get("/FontDescriptor"))
        written = objects.name(face.get("/BaseFont")) or objects.name(descriptor.get("/FontName")) or ""
        self.name = _SUBSET.sub("", written)
        self._flags = objects.integer(descriptor.get("/Flags")) or 0
        weight = objects.number(descriptor.get("/FontWeight"))
        self.bold = bool(_BOLD.search(self.name) or self._flags & _FORCE_BOLD or weight >= 600)
        slanted = abs(objects.number(descriptor.get("/ItalicAngle"))) > 3
        self.italic = bool(_ITALIC.search(self.name) or self._flags & _ITALIC_FLAG or slanted)
        descent = -abs(objects.number(descriptor.get("/Descent"))) / 1000
        self.descent = descent if -0.5 <= descent < 0 else _USUAL_DESCENT
        self._to_unicode = files.cmap(font.get("/ToUnicode"))
        self.texts = Memo(self._text)
        self.widths = Memo(self._width)

    def __reduce__(self) -> tuple[Any, ...]:
        """The rest belongs to the open file, so a copy knows only the codes that have been shown."""
        kept = {name: value for name, value in vars(self).items() if name[0] != "_"}
        return MeasuredFont, (), kept | {"texts": dict(self.texts), "widths": dict(self.widths)}

    def _text(self, code: int) -> str:
        text = self._to_unicode.text(code) if self._to_unicode else None
        if text is None or not _is_meaningful(text):
            text = self._text_without_to_unicode(code)
        self._files.undecoded |= text is None
        return UNDECODED if text is None else text

    def _text_without_to_unicode(self, code: int) -> str | None:
        raise NotImplementedError

    def _width(self, code: int) -> float:
        raise NotImplementedError


class SimpleFont(Font):
    def __init__(self, font: Entries, files: FontFiles) -> None:
        super().__init__(font, font, files)
        self._subtype = objects.name(font.get("/Subtype"))
        encoding = objects.entries(font.get("/Encoding"))
        self._base = objects.name(font.get("/Encoding")) or objects.name(encoding.get("/BaseEncoding")) or ""
        self._differences = _differences(encoding.get("/Differences"))
        first = objects.integer(font.get("/FirstChar")) or 0
        self._given = dict(enumerate(map(objects.number, objects.items(font.get("/Widths"))[:256]), first))
        self._unit = 0.001
        if self._subtype == "Type3":
            self._measure_type3(font)
        elif "/Descent" not in self._descriptor and self._standard:
            self.descent = self._standard.descent / 1000

    @cached_property
    def _standard(self) -> encodings.StandardFont | None:
        return encodings.standard_font(self.name)

    def _measure_type3(self, font: Entries) -> None:
        self._unit = (objects.numbers(font.get("/FontMatrix"), 6) or (0.001,))[0]
        self.descent = _USUAL_DESCENT
        widths = sorted(abs(width * self._unit) for width in self._given.values() if width)
        usual = widths[len(widths) // 2] if widths else 0.0
        if usual and not 0.1 <= usual <= 2.5:
            # Bitmap fonts count in pixels and name no em. A letter is about half of one wide.
            self.em = 2 * usual
            self._unit /= self.em

    def _text_without_to_unicode(self, code: int) -> str | None:
        if code in self._differences:
            text = encodings.glyph_text(self._differences[code], "Dingbats" in self.name)
            return text or self._numbered_glyph(self._differences[code])
        embedded = self._files.is_embedded(self._descriptor)
        pictorial = self._standard.encoding if self._standard else None
        named = encodings.named_encoding(self._base)
        if named is not None and not pictorial:
            return named.get(code)
        if embedded and (text := self._files.program(self._descriptor).by_code.get(code)):
            return text
        if pictorial:
            return pictorial.get(code)
        if self._subtype == "Type3" or (embedded and self._flags & _SYMBOLIC):
            return None
        usual = "WinAnsiEncoding" if self._subtype == "TrueType" else "StandardEncoding"
        return (encodings.named_encoding(usual) or {}).get(code)

    def _numbered_glyph(self, name: str) -> str | None:
        match = re.fullmatch(r"(?:g|glyph)(\d{1,5})", name)
        if match is None or "/FontFile2" not in self._descriptor:
            return None
        return self._files.program(self._descriptor).by_glyph.get(int(match[1]))

    def _width(self, code: int) -> float:
        if code in self._given:
            return self._given[code] * self._unit
        missing = objects.number(self._descriptor.get("/MissingWidth"))
        if self._given or (missing and not self._standard):
            return missing * self._unit
        standard = self._standard or encodings.standard_font("Helvetica")
        assert standard is not None
        text = (self._text_without_to_unicode(code) or "").replace("\xa0", " ")
        return standard.widths.get(text, missing or standard.widths[" "]) / 1000


class CompositeFont(Font):
    cmap: CMap

    def __init__(self, font: Entries, files: FontFiles) -> None:
        face = objects.entries(next(iter(objects.items(font.get("/DescendantFonts"))), None))
        super().__init__(font, face, files)
        cmap = files.cmap(font.get("/Encoding"))
        if cmap is None:
            raise UnreadableFont("its Encoding is missing or unknown")
        self.cmap = cmap
        self.vertical = cmap.vertical
        self.is_substituted = not files.is_embedded(self._descriptor)
        self.has_word_space = any(len(low) == 1 and low <= b" " <= high for low, high in cmap.codespaces)
        self._ordering = objects.text(objects.entries(face.get("/CIDSystemInfo")).get("/Ordering")) or ""
        self._glyph_map = face.get("/CIDToGIDMap")
        if self.vertical:
            self._default = -(objects.numbers(face.get("/DW2"), 2) or (880, -1000))[1]
            self._given = _cid_widths(face.get("/W2"), 3, -1)
        else:
            self._default = objects.number(face.get("/DW"), 1000)
            self._given = _cid_widths(face.get("/W"), 1, 1)

    def _text_without_to_unicode(self, code: int) -> str | None:
        if isinstance(self.cmap, PredefinedCMap) and (text := self.cmap.text(code)):
            return text
        cid = self.cmap.cid(code) or 0
        if text := collection_text(self._ordering, cid):
            return text
        glyph = cid
        if isinstance(self._glyph_map, Stream):
            glyph = int.from_bytes(self._files.data(self._glyph_map)[2 * cid : 2 * cid + 2])
        return self._files.program(self._descriptor).by_glyph.get(glyph)

    def _width(self, code: int) -> float:
        found = self._given.find(self.cmap.cid(code) or 0) if self._given else None
        return (self._default if found is None else found[0]) / 1000


def load_font(value: Any, files: FontFiles) -> Font:
    """Raises UnreadableFont."""
    font = objects.entries(value)
    if not font:
        raise UnreadableFont("it is missing")
    return (
        CompositeFont(font, files)
        if objects.name(font.get("/Subtype")) == "Type0"
        else SimpleFont(font, files)
    )


def _is_meaningful(text: str) -> bool:
    """Producers map a glyph that they know nothing about to one of these."""
    return text not in ("\0", UNDECODED, "\uffff", "\ufffe")


def _differences(value: Any) -> dict[int, str]:
    names, code = {}, 0
    for item in objects.items(value):
        if (name := objects.name(item)) is not None:
            names[code] = name
            code += 1
        else:
            code = int(objects.number(item))
    return names


def _cid_widths(value: Any, step: int, sign: int) -> Ranges[float]:
    """A W array, or with a `step` of 3 a W2 array."""
    widths: Ranges[float] = Ranges()
    flat, index = objects.items(value), 0
    while index + 1 < len(flat):
        first, second = int(objects.number(flat[index])), flat[index + 1]
        if isinstance(second, Array):
            for cid, width in enumerate(objects.items(second)[::step], first):
                widths.add(cid, cid, sign * objects.number(width))
            index += 2
        else:
            if index + 2 < len(flat):
                widths.add(first, int(objects.number(second)), sign * objects.number(flat[index + 2]))
            index += 2 + step
    return widths
