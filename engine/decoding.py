"""From the bytes of a typed file to its text, whichever editor saved it."""

import json

from tagcorpus.engine.errors import InputError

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
    try:
        return normalise_text(data.decode(json.detect_encoding(data)))  # JSON's rule is also that of YAML.
    except UnicodeDecodeError as error:
        line = normalise_text(error.object[: error.start].decode(error.encoding, "replace")).count("\n") + 1
        cause = f"the byte 0x{error.object[error.start]:02X} is not valid {error.encoding.upper()}"
        raise EncodingError(name, line, cause) from None


def normalise_text(text: str) -> str:
    text = text.lstrip("\ufeff").removesuffix(_DOS_END_OF_FILE)
    return text.replace("\r\n", "\n").replace("\r", "\n")
