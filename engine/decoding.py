"""From the bytes of a typed file to its text, whichever editor saved it."""

import codecs

from tagcorpus.engine.errors import InputError

# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOS_END_OF_FILE = "\x1a"


class EncodingError(InputError):
    """A file is in no Unicode encoding. Guessing a code page would misread its text silently."""

    def __init__(self, name: str, line: int, cause: str) -> None:
        super().__init__(name, line, cause)
        self.name, self.line, self.cause = name, line, cause

    def __str__(self) -> str:
        return f"{self.name}:{self.line}: {self.cause}; save the file as UTF-8"


def decode_text(data: bytes, name: str) -> str:
    """The text of UTF-8, UTF-16 or UTF-32 bytes, with no byte order mark and with line feeds only."""
    encoding = _encoding_of(data)
    try:
        return normalise_text(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = normalise_text(data[: error.start].decode(encoding, "replace")).count("\n") + 1
        cause = f"the byte 0x{data[error.start]:02X} is not valid {encoding.upper()}"
        raise EncodingError(name, line, cause) from None


def normalise_text(text: str) -> str:
    text = text.lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, the zero bytes of a first ASCII character tell the width and the order.
    zeros = tuple(byte == 0 for byte in data[:4])
    if zeros == (True, True, True, False):
        return "utf-32-be"
    if zeros == (False, True, True, True):
        return "utf-32-le"
    if zeros[:2] == (True, False):
        return "utf-16-be"
    return "utf-16-le" if zeros[:2] == (False, True) else "utf-8"
