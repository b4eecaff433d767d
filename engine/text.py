"""How strings are compared and quoted."""

import re
import unicodedata

UNDECODED = "\ufffd"
"""Stands for a glyph whose character is unknown."""

FUZZY_FROM = 40
"""Squashed strings this long may differ slightly, though never in their digits."""
CHARACTERS_PER_EDIT = 40
MAX_EDITS = 3

_DIGITS = re.compile(r"\d+")


class _Kept(dict[int, int | None]):
    """A `str.translate` table of letters, marks and digits, filled as characters are met."""

    def __missing__(self, code: int) -> int | None:
        variation_selector = 0xFE00 <= code <= 0xFE0F
        kept = unicodedata.category(chr(code))[0] in "LMN" and not variation_selector
        self[code] = result = code if kept else None
        return result


_KEPT = _Kept()


def squash(text: str) -> str:
    """NFKC and case folding, with only letters, combining marks and digits kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return text.casefold().translate(_KEPT)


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


def _edits_allowed(expected: str) -> int:
    return min(len(expected) // CHARACTERS_PER_EDIT, MAX_EDITS) if len(expected) >= FUZZY_FROM else 0


def _digits(text: str) -> str:
    return "".join(_DIGITS.findall(text))


def same(expected: str, found: str) -> bool:
    """Whether two squashed strings are equal, give or take what long strings may differ by."""
    if expected == found:
        return True
    edits = _edits_allowed(expected)
    if abs(len(expected) - len(found)) > edits or not edits or _digits(expected) != _digits(found):
        return False
    from rapidfuzz.distance import Levenshtein

    return Levenshtein.distance(expected, found, score_cutoff=edits) <= edits


def find(needle: str, haystack: str) -> int:
    """Where a squashed string stands in another, give or take what long strings may differ by; else -1."""
    position = haystack.find(needle)
    edits = _edits_allowed(needle)
    if position >= 0 or not edits:
        return position
    # With n edits, one of n + 1 parts is untouched, and tells where to look.
    step = len(needle) // (edits + 1)
    shifts = sorted(range(-edits, edits + 1), key=abs)
    for offset in range(0, step * (edits + 1), step):
        part = needle[offset : offset + step]
        hit = haystack.find(part)
        while hit >= 0:
            for start in (max(hit - offset + shift, 0) for shift in shifts):
                if any(same(needle, haystack[start : start + len(needle) + more]) for more in shifts):
                    return start
            hit = haystack.find(part, hit + 1)
    return -1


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
