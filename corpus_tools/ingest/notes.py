"""What a document's notes say of where it came from."""

import re

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.spec.decoding import decode_text, normalise_text

_SOURCE_LINE = re.compile(r"[\s*•-]*source\s*[:：]\s*(.*)", re.IGNORECASE)
_QUOTES = ('""', "''", "“”", "‘’")


def source_in(notes: bytes | None) -> str | None:
    """The value of the first `source: …` line."""
    for line in _text(notes or b"").split("\n"):
        if (match := _SOURCE_LINE.fullmatch(line)) and (value := match[1].strip()):
            return value[1:-1] if len(value) > 2 and value[0] + value[-1] in _QUOTES else value
    return None


def _text(notes: bytes) -> str:
    try:
        return decode_text(notes, "notes")
    except InputError:
        # Notepad's "ANSI". The notes are stored as they came, so a wrong guess loses nothing.
        return normalise_text(notes.decode("cp1252", "replace"))
