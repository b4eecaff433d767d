"""The Unicode Bidirectional Algorithm (UAX #9) run backwards: from the order of display to that of reading."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

from bidi import get_display

from tagcorpus.engine.text import UNDECODED

_STAND_INS = {"AL": "ا", "R": "א", "L": "a", "AN": "١", "EN": "1", "ET": "%", "ES": "-", "CS": ","}
"""A character of each class, in the order in which the classes count for a glyph of several characters."""
NEUTRAL, MARK = "!", "\u0301"
LEFT, RIGHT, ARABIC = "a", "א", "ا"
STRONG = LEFT + RIGHT + ARABIC
TURNING = frozenset([RIGHT, ARABIC, _STAND_INS["AN"]])
"""Without one of these, a line is read as it stands."""
BRACKETS = "()[]{}"
_ONE_LEVEL = re.compile(f"{RIGHT}(?:!*{RIGHT})*|{LEFT}(?:!*{LEFT})*|!+|.")
"""Letters of one direction with the neutrals between them, which the algorithm treats as it would one letter."""
_LEVEL = re.compile(r"Level\(\s*(\d+)")


@lru_cache(maxsize=4096)
def stand_in(text: str) -> str:
    """One character that the algorithm treats as it would this glyph."""
    if len(text) == 1 and text in BRACKETS:
        return text
    classes = {unicodedata.bidirectional(character) for character in text if character != UNDECODED}
    if classes == {"NSM"}:
        return MARK
    return next((character for name, character in _STAND_INS.items() if name in classes), NEUTRAL)


def reading_order(shown: str, right_to_left: bool, before: str) -> list[tuple[range, bool]]:
    """The indexes of a line's stand-ins, which are given from left to right, in the order in which they are read.

    They come in stretches, each with whether it runs from right to left. `before` is the last strong stand-in of
    the lines above.
    """
    line = _with_numbers_resolved(shown.replace(MARK, NEUTRAL), right_to_left, before)
    stretches = [range(*found.span()) for found in _ONE_LEVEL.finditer(line)]
    levels = _levels("".join(line[stretch.start] for stretch in stretches), right_to_left)
    order = list(zip(stretches, levels, strict=True))
    # Rule L2 gives the order of display from that of reading, and undoes itself.
    for lowest in range(max(levels), 0, -1):
        groups = groupby(order, lambda each: each[1] >= lowest)  # noqa: B023
        order = [each for turned, group in groups for each in list(group)[:: -1 if turned else 1]]
    return [(stretch[::-1], True) if level % 2 else (stretch, False) for stretch, level in order]


@lru_cache(maxsize=4096)
def _levels(line: str, right_to_left: bool) -> tuple[int, ...]:
    """The library reports an embedding level for each byte of UTF-8."""
    by_byte = _LEVEL.findall(str(get_display(line, base_dir="R" if right_to_left else "L", debug=True)))
    return tuple(int(by_byte[end - 1]) for end in accumulate(len(each.encode()) for each in line))


def _with_numbers_resolved(shown: str, right_to_left: bool, before: str) -> str:
    """Rule W2 makes a digit Arabic by the letter that is read before it, which stands to its right.

    A number with a Latin word to its left could be read after either neighbour, and is taken to follow that word.
    """
    if "1" not in shown:
        return shown.replace(ARABIC, RIGHT)
    to_left = _nearest_strong(shown, RIGHT if right_to_left else LEFT)
    to_right = _nearest_strong(reversed(shown), before if right_to_left else LEFT)[::-1]
    return "".join(
        _STAND_INS["AN"]
        if each == "1" and right == ARABIC and left != LEFT
        else RIGHT
        if each == ARABIC
        else each
        for each, left, right in zip(shown, to_left, to_right, strict=True)
    )


def _nearest_strong(line: Iterable[str], strong: str) -> Sequence[str]:
    return [strong := each if each in STRONG else strong for each in line]
