"""Telling the language of a text from its letters."""

import unicodedata
from collections import defaultdict
from functools import lru_cache

from tagcorpus.engine.regexes import lazy_regex

MOST_OF_TEXT = 80
"""Percent: the share of a text that is in the language which it is said to be in."""
PASSAGE_LETTERS = 8
"""Fewer letters of another script are a symbol or a name."""

_COMMON = frozenset(
    [
        "af",
        "am",
        "ar",
        "az",
        "be",
        "bg",
        "bn",
        "ca",
        "cs",
        "cy",
        "da",
        "de",
        "el",
        "en",
        "es",
        "et",
        "eu",
        "fa",
        "fi",
        "fr",
        "ga",
        "gu",
        "he",
        "hi",
        "hr",
        "hu",
        "hy",
        "id",
        "is",
        "it",
        "ja",
        "ka",
        "kk",
        "km",
        "kn",
        "ko",
        "lo",
        "lt",
        "lv",
        "mk",
        "ml",
        "mn",
        "mr",
        "my",
        "ne",
        "nl",
        "no",
        "pa",
        "pl",
        "pt",
        "ro",
        "ru",
        "si",
        "sk",
        "sl",
        "sq",
        "sr",
        "sv",
        "sw",
        "ta",
        "te",
        "th",
        "tl",
        "tr",
        "uk",
        "ur",
        "vi",
        "zh",
    ]
)
"""The identifier takes names, code and filler text for rarer ones."""
_AS_IDENTIFIED = {"iw": "he", "zh-Hant": "zh", "nn": "no", "nb": "no", "fil": "tl"}
_ALIKE = (
    "no da",
    "hr sr bs cnr sl",
    "id ms",
    "pt gl",
    "es gl",
    "cs sk",
    "en sco",
    "zh yue cmn",
    "hi mr ne sa",
)
_SCRIPTS = {
    "ARABIC": "ar fa ur ps ku sd ug ks pa ms az uz ckb",
    "CYRILLIC": "ru uk be bg mk sr kk ky mn tg tt ba uz az bs cnr",
    "HEBREW": "he yi",
    "GREEK": "el grc",
    "CJK": "zh ja ko yue cmn",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "THAI": "th",
    "DEVANAGARI": "hi mr ne sa",
    "BENGALI": "bn as",
    "TAMIL": "ta",
    "ARMENIAN": "hy",
    "GEORGIAN": "ka",
}
_BEYOND_LATIN = lazy_regex(r"[^\W\d_\x00-\u036f\u1d00-\u2e7f]{3,}")
_FILLER = lazy_regex(
    r"(?i)\b(lorem|ipsum|amet|consectetur|adipiscing|vestibulum|pellentesque|mauris|vivamus|nunc|nulla)\b"
)


def _detect(text: str, *, hint: str = "", guess: bool = False) -> tuple[bool, list[tuple[str, int]]]:
    import pycld2

    printable = text if text.isprintable() else "".join(filter(str.isprintable, text))
    hinted = {"hintLanguageHTTPHeaders": hint} if hint.isascii() and hint.isalpha() else {}
    is_reliable, _, found = pycld2.detect(printable, isPlainText=True, bestEffort=guess, **hinted)
    return is_reliable, [(_AS_IDENTIFIED.get(code, code), share) for _, code, share, _ in found]


def is_known(lang: str) -> bool:
    """Whether it is a language that can be told from the others."""
    return _AS_IDENTIFIED.get(lang, lang) in _COMMON


def is_filler(text: str) -> bool:
    return _FILLER.search(text) is not None


def identified(text: str, expected: str = "") -> str | None:
    """The language of a text, if that is sure even though another is expected."""
    is_reliable, [(lang, share), *_] = _detect(text, hint=expected)
    is_sure = is_reliable and share >= MOST_OF_TEXT and lang in _COMMON
    return lang if is_sure and (lang == expected or not is_filler(text)) else None


def resembles(text: str, lang: str) -> bool:
    """Whether a good part of a text could be in a language. It could, if that is one which is not told apart."""
    if not is_known(lang):
        return True
    return any(
        is_like(found, lang) and share > 100 - MOST_OF_TEXT for found, share in _detect(text, guess=True)[1]
    )


@lru_cache(256)
def is_like(first: str, second: str) -> bool:
    """Whether two languages are one, or too close to tell apart."""
    pair = {_AS_IDENTIFIED.get(each, each) for each in (first, second)}
    return len(pair) == 1 or any(pair <= set(group.split()) for group in _ALIKE)


@lru_cache(4096)
def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def foreign_script(text: str, lang: str) -> str | None:
    """The script of a passage in the text that the language is never written in. Latin is at home anywhere."""
    lang = _AS_IDENTIFIED.get(lang, lang)
    if text.isascii() or lang not in _COMMON:
        return None
    letters: dict[str, int] = defaultdict(int)
    for word in _BEYOND_LATIN.findall(text):
        letters[_script_of(word[0])] += len(word) * (2 if word[0] >= "\u2e80" else 1)
    for script, count in sorted(letters.items(), key=lambda each: -each[1]):
        if count >= PASSAGE_LETTERS and script in _SCRIPTS and lang not in _SCRIPTS[script].split():
            return "Han" if script == "CJK" else script.title()
    return None
