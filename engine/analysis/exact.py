"""The form in which whole-document checks compare text."""

import unicodedata

from tagcorpus.engine.regexes import lazy_regex

# Soft hyphens, zero-width spaces and direction marks are not read out. Joiners spell words, so they stay.
_SILENT = lazy_regex("[\x00\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_BREAKING_HYPHEN = lazy_regex(r"-(?:(?<=[^\W\d_]-)(?=[^\W\d_])|(?<=[^\W\d_]{2}-)$)")


def solid_text(text: str) -> str:
    """NFKC text less whitespace, with every hyphen that is printed."""
    if text.isascii():
        return "".join(text.replace("\0", "").split())
    # Whitespace goes first, so that a gap before a combining mark cannot change what it composes to.
    text = unicodedata.normalize("NFKC", _SILENT.sub("", "".join(text.split())))
    return "".join(text.split()).replace("\u2010", "-")


def exact_text(text: str) -> str:
    """NFKC text with its case, punctuation and symbols, less whitespace and hyphens that may break a word."""
    text = solid_text(text)
    return _BREAKING_HYPHEN.sub("", text) if "-" in text else text
