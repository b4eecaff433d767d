"""How strings are compared and quoted."""

import unicodedata
from functools import lru_cache

UNDECODED = "\ufffd"
"""Stands for a glyph whose character is unknown."""


class _Kept(dict[int, int | None]):
    """A `str.translate` table of letters, marks and digits, filled as characters are met."""

    def __missing__(self, code: int) -> int | None:
        variation_selector = 0xFE00 <= code <= 0xFE0F
        kept = unicodedata.category(chr(code))[0] in "LMN" and not variation_selector
        self[code] = result = code if kept else None
        return result


_KEPT = _Kept()
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_COMMON_SIGNS = "’‘“”«»–—•"
_LONGEST_KEPT = 500
"""Several checks squash a block, and many scripts are painted in the same few clusters again and again."""


def squash(text: str) -> str:
    """NFKC and case folding, with only letters, combining marks and digits kept."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_SIGNS).lower().decode()
    return _squash_again(text) if len(text) <= _LONGEST_KEPT else _squash_unicode(text)


def _squash_unicode(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    # The table costs a look-up for each character, and often only spaces and common punctuation have to go.
    rest = folded.encode(errors="ignore").translate(None, _ASCII_SIGNS).decode()
    for sign in _COMMON_SIGNS if len(rest) > 20 else ():
        rest = rest.replace(sign, "")
    return rest if rest.isalnum() else rest.translate(_KEPT)


_squash_again = lru_cache(8192)(_squash_unicode)


def key_of(text: str) -> str:
    """The text squashed; or its symbols, if it has nothing else."""
    return squash(text) or "".join(text.split()).replace("\ufe0f", "")


def collapse(text: str) -> str:
    """Each stretch of whitespace as one space, and none at the ends."""
    return " ".join(text.split())


def legible(text: str) -> str:
    """Collapsed, and without control or zero-width characters."""
    text = collapse(text)
    if text.isprintable():
        return text
    return collapse("".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf")))


def shorten(text: str, length: int = 60) -> str:
    text = collapse(text)
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def quoted(text: str, length: int = 60) -> str:
    """Text as a reason shows it."""
    return f'"{shorten(text, length)}"'


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def with_article(role: str) -> str:
    """`a Table`, `an LI`, `an H2`: an abbreviation is spelled out when read."""
    spelled = not role[1:2].islower()
    return f"{'an' if role[:1].upper() in ('AEFHILMNORSX' if spelled else 'AEIOU') else 'a'} {role}"
