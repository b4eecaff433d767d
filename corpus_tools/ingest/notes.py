"""What a document's notes say of where it came from."""

import re

from tagcorpus.engine.decoding import decode_text, normalise_text
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.text import quoted

_SOURCE_LINE = re.compile(r"[\s*_#>•-]*source[\s*_]*[:：](?:[*_]*(?=\s|$))?\s*(.*)", re.IGNORECASE)
_QUOTES = ('""', "''", "“”", "‘’", "``")
_KIND = re.compile(r"synthetic$|(public|approved-customer):\s*", re.IGNORECASE)


def source_in(notes: bytes | None) -> str | None:
    """The value of the first `source: …` line."""
    for line in _text(notes or b"").split("\n"):
        if (match := _SOURCE_LINE.fullmatch(line)) and (value := match[1].strip()):
            value = value[1:-1] if len(value) > 2 and value[0] + value[-1] in _QUOTES else value
            kind = _KIND.match(value)
            return kind[0].lower().rstrip() + value[kind.end() :] if kind else value
    return None


def source_problem(notes: bytes | None) -> str | None:
    """The draft takes any source, but `check` and a review would stop at this one."""
    from tagcorpus.engine.spec.lint.whole_spec import SOURCE_FORM

    source = source_in(notes)
    if source is None or SOURCE_FORM.fullmatch(source):
        return None
    return (
        f"its notes give the source {quoted(source)}; "
        "in spec.yaml, write synthetic, public:<url> or approved-customer:<reference>"
    )


def _text(notes: bytes) -> str:
    try:
        return decode_text(notes, "notes")
    except InputError:
        # Notepad's "ANSI". The notes are stored as they came, so a wrong guess loses nothing.
        return normalise_text(notes.decode("cp1252", "replace"))
