"""Writing edited text back in the encoding and with the line endings that its file had."""

import re
from contextlib import suppress
from difflib import SequenceMatcher

from tagcorpus.engine.decoding import decode_text, normalise_text

_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
_LINE_END = re.compile(r"\r\n|\r|\n")
_MARK = "\ufeff"


def in_form_of(original: bytes, text: str) -> bytes:
    """`text` has line feeds only, as `decode_text` gives it."""
    before = decode_text(original, "spec")
    if text == before:
        return original
    for encoding in _ENCODINGS:
        with suppress(UnicodeDecodeError):
            raw = original.decode(encoding)
            if normalise_text(raw) == before:
                return (_MARK * raw.startswith(_MARK) + _with_endings(raw, before, text)).encode(encoding)
    return text.encode()


def _with_endings(raw: str, before: str, text: str) -> str:
    endings = _LINE_END.findall(raw)
    kinds = dict.fromkeys(endings or ["\n"])
    usual = max(kinds, key=endings.count)
    if len(kinds) == 1:
        return text.replace("\n", usual)
    *lines, last = text.split("\n")
    chosen = [usual] * len(lines)
    for old, new, size in SequenceMatcher(None, before.split("\n")[:-1], lines).get_matching_blocks():
        chosen[new : new + size] = endings[old : old + size]
    return "".join(line + ending for line, ending in zip(lines, chosen, strict=True)) + last
