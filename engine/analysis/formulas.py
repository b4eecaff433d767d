"""Telling mathematics by its type."""

from collections.abc import Sequence
from functools import lru_cache

from tagcorpus.engine.model import Run
from tagcorpus.engine.regexes import lazy_regex

_MATH_FONT = lazy_regex(r"Math|^(?:CM(?:MI|SY|EX)|MS[AB]M|R?MT(?:MI|SY|EX)|[rR]?[pt]x(?:mi|sy|ex))")
_MATH_LETTER = lazy_regex("[\U0001d400-\U0001d7cb\u210e]")
RELATION = lazy_regex("[=<>≤≥≠≈≡∈⊂⊆∑∏∫√]")


@lru_cache(1024)
def _is_math_font(name: str) -> bool:
    return _MATH_FONT.search(name) is not None


def is_math(run: Run) -> bool:
    return _is_math_font(run.style.font) or (
        not run.text.isascii() and _MATH_LETTER.search(run.text) is not None
    )


def is_formula(runs: Sequence[Run]) -> bool:
    """Whether it is mostly mathematics, with a letter in it. TeX takes digits and brackets from the text font."""
    math = "".join(run.text for run in runs if is_math(run))
    if not any(map(str.isalpha, math)):
        return False
    return len(math) >= sum(map(str.isalpha, "".join(run.text for run in runs if not is_math(run))))
