"""What it takes of a font to place its glyphs, which outlasts the open file."""

from collections.abc import Mapping, Sequence

from tagcorpus.engine.readers.pdf.fonts.cmaps import CMap


class MeasuredFont:
    """Widths are in ems along the direction of writing."""

    name: str
    bold: bool
    italic: bool
    descent: float
    texts: Mapping[int, str]
    widths: Mapping[int, float]
    cmap: CMap | None = None
    """Without one, each byte is a code."""
    vertical = False
    em = 1.0
    """The size of its em in text space, which only a Type 3 font can choose."""
    is_substituted = False
    """Its codes are glyph numbers of a program that is not there, so they say nothing in any other font."""
    has_word_space = True
    """Whether its code 32 is a single byte, which word spacing applies to."""

    def codes(self, string: bytes) -> Sequence[int]:
        return string if self.cmap is None else self.cmap.codes(string)

    def split(self, string: bytes) -> list[bytes]:
        """The bytes of each code."""
        return [bytes([code]) for code in string] if self.cmap is None else self.cmap.split(string)
