"""How descriptions are compared, whose wording is free."""

from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import squash

TELLING_WORD = 4
"""Shorter words are in any two sentences."""
_WORD = lazy_regex(r"\w+")


def keeps_a_word(before: str, after: str) -> bool:
    words = [squash(word) for word in _WORD.findall(before)]
    telling = [word for word in words if len(word) >= TELLING_WORD] or words
    rest = squash(after)
    return before == after or any(word in rest for word in telling)
