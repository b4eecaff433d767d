"""Telling running prose from labels and mathematics."""

from tagcorpus.engine.analysis.typography import ends_sentence
from tagcorpus.engine.regexes import lazy_regex

LABEL_CHARACTERS = 80
LABEL_WORDS = 6

STOP_WORDS = frozenset(
    [
        "the",
        "of",
        "is",
        "are",
        "was",
        "were",
        "and",
        "to",
        "that",
        "this",
        "these",
        "those",
        "with",
        "from",
        "by",
        "be",
        "which",
        "it",
        "its",
        "on",
        "at",
        "an",
        "has",
        "have",
        "not",
        "we",
        "you",
        "there",
        "their",
        "they",
        "will",
        "would",
        "into",
        "der",
        "die",
        "das",
        "und",
        "ist",
        "les",
        "des",
        "est",
        "une",
        "pour",
        "dans",
        "los",
        "las",
        "del",
        "una",
        "het",
        "een",
        "van",
    ]
)
"""Not `a`, `in`, `for`, `if`, `or` and `as`, which formulas use as well."""

_WORD = lazy_regex(r"[^\W\d_]+")


def is_label(text: str) -> bool:
    words = len(text.split())
    is_sentence = words >= 3 and text.rstrip().endswith((".", "。"))
    return len(text) <= LABEL_CHARACTERS and words <= LABEL_WORDS and not is_sentence


def is_prose(text: str) -> bool:
    words = _WORD.findall(text)
    if sum(len(word) >= 4 for word in words) < 3:
        return False
    return ends_sentence(text) or any(word.casefold() in STOP_WORDS for word in words)
