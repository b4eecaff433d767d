"""Words in which a font's map gives a ligature another character, as in "irriga&on" and "di↵erent"."""

import re
from collections.abc import Collection

from tagcorpus.engine.regexes import lazy_regex

WORDS_WITH_ONE_SIGN = 3
"""A sign inside this many different words may stand for a ligature."""

# A capital is a sign only inside a word, and a hyphen or an apostrophe never is.
_SIGN = r"(?:[^\sa-zA-Z'’\-\u00ad\u2010-\u2014\ufb00-\ufb06]|(?<=[a-z])[A-Z])"
_WORD = lazy_regex(rf"(?<![^\s(])(?:[A-Za-z][a-z]*+)?({_SIGN})[a-z]++(?![^\s.,;:)])")
_SIGN_BEFORE_LETTER = lazy_regex(r"[^ a-z](?:(?<![A-Z])|(?<=[a-z].))[a-z]")
"""Each such word has this, which is far quicker to look for."""
_UNUSUAL_SIGN = lazy_regex(r"[!-&)*+0-9;<>?@\[-^`{-~ƟŌƩƫƞ]")
_ENDING = lazy_regex("ons?|onal|ng|ves?|mes?|es|c|c?al|er|ed|rst|ce")
_SPELLINGS = {
    "fi": "^#rst ^#nd ^#les?$ ^#eld ^#nal ^#gur ^#nanc ^#ve$ ^#xed ^#nish ^#lter de#n ni#c ci#c ne#t pro#[tl] "
    "con#[dgr] [cdflrst]i#(?:ed|es|er|cat) f#c",
    "ff": "di#er di#ic ^e#[eoi] ^o#(?:er|ic|set) ^a#(?:ect|ord|air) su#(?:er|ic) bu#er tra#ic coe#",
    "ffi": "^o#c(?:e|ial) di#cul e#cien su#cien tra#c",
    "fl": "in#(?:uen|at) re#ec con#ic ^#ow ^#oo[rd] ^#exib ^#ight ^#uid brie#y",
    "ti": "[acip]#on(?:s|al|ally)?$ [ensu]#ons?$ [aceis]#ng$ [aci]#ve(?:s|ly)?$ ^#mes?$ ^un#l$ ^s#ll$ "
    "par#[ace] con#nu i#es$ [ain]#al [aeis]#c(?:s|al)?$ mul#p es#ma",
    "tt": "^(?:be|le|ma|la)#ers?$ li#le pa#ern ^a#(?:en|ach|emp|ri) wri#en [eiu]#ing$ mi#e[de] bo#om",
    "ft": "^a#er$ ^o#en$ so#ware (?:dra|shi)#(?:s|ed|ing)$",
}
"""Parts of common English words, with # for the ligature."""


def words_with_signs(text: str) -> list[tuple[str, str]]:
    """Each word that is letters but for one character, as that character and the word."""
    return (
        [(match[1], match[0]) for match in _WORD.finditer(text)] if _SIGN_BEFORE_LETTER.search(text) else []
    )


def misspelt_by(sign: str, words: Collection[str]) -> list[str]:
    """Those of the words with a sign in which it stands for a ligature.

    Code and formulas have signs between letters too, but seldom where English would have a ligature.
    """
    if len(words) < WORDS_WITH_ONE_SIGN:
        return []
    parts = {word: word.rpartition(sign) for word in words}
    inside = [word for word, (before, _, _) in parts.items() if before]
    if _UNUSUAL_SIGN.match(sign) and len(inside) >= WORDS_WITH_ONE_SIGN:
        fitting = sum(bool(_ENDING.fullmatch(parts[word][2])) for word in inside)
        if fitting >= 2 and 3 * fitting >= len(inside):
            return inside
    # Letters such as ä and ł are in many words of their own languages, so most of those must fit.
    needed = max(WORDS_WITH_ONE_SIGN, len(words) / 2 if sign.isalpha() else 0)
    blanked = {word: f"{before.lower()}#{after}" for word, (before, _, after) in parts.items()}
    for spellings in _SPELLINGS.values():
        known = re.compile("|".join(f"({each})" for each in spellings.split()))
        found = {word: match.lastindex for word in words if (match := known.search(blanked[word]))}
        # One pattern alone is met by chance, as in the names "savePng", "makePng" and "asPng".
        if len(found) >= needed and len(set(found.values())) > 1:
            return list(found)
    return []
