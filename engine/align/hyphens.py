"""Which hyphens only break a word at the end of a line."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tagcorpus.engine.analysis.exact import solid_text
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Run, View
from tagcorpus.engine.model.spacing import HYPHENS, SOFT_HYPHEN, gap_between
from tagcorpus.engine.regexes import lazy_regex

_WORD = lazy_regex(r"[^\W\d_]+(?:[-\u2010][^\W\d_]+)*")
_OPEN_HYPHEN = lazy_regex(r"(?<=\w)[-\u2010]\s")


def _letters(text: str) -> int:
    return sum(map(str.isalpha, solid_text(text)))


def _hyphens(text: str) -> Counter[int]:
    """Each hyphen, by the number of letters before it."""
    places: Counter[int] = Counter()
    letters = 0
    for part in solid_text(text).split("-")[:-1]:
        letters += _letters(part)
        places[letters] += 1
    return places


def _line_ends(runs: list[Run]) -> Iterator[tuple[int, int]]:
    """The index of each run that ends a line, and the number of letters so far."""
    letters = 0
    for index, (run, following) in enumerate(pairwise([*runs, None])):
        letters += _letters(run.text) if run else 0
        if run and (following is None or gap_between(run, following) is None):
            yield index, letters


def _breaks(unit: Unit) -> set[int]:
    places = {_letters(unit.text[: found.start()]) for found in _OPEN_HYPHEN.finditer(unit.text)}
    runs = unit.block.runs if unit.block else []
    return places | {letters for _, letters in _line_ends(runs)} if runs and runs[0].page else places


def hyphens_differ(expected: Unit, actual: Unit) -> bool:
    """For two blocks with one key: whether a hyphen came or went where no line ends."""
    if expected.text == actual.text or any(unit.figures or unit.other_keys for unit in (expected, actual)):
        return False
    first, second = solid_text(expected.text), solid_text(actual.text)
    if first == second or first.replace("-", "") != second.replace("-", ""):
        return False
    wanted, given = _hyphens(expected.text), _hyphens(actual.text)
    return bool(set((wanted - given) + (given - wanted)) - _breaks(expected) - _breaks(actual))


def _vocabulary(view: View) -> Counter[str]:
    return Counter(word.casefold() for unit in units_of(view) for word in _WORD.findall(unit.text))


def unbroken_text(unit: Unit) -> str:
    """Its text less the hyphens at line ends, but for those that the document shows to be part of a word."""
    text = unit.text.replace(SOFT_HYPHEN, "")
    if unit.block is None or unit.figures or not any(hyphen in text for hyphen in HYPHENS):
        return text
    runs = unit.block.runs
    ends = {letters for index, letters in _line_ends(runs) if runs[index].page}
    parts, start, letters, counted = [], 0, 0, 0
    for found in re.finditer(r"([^\W\d_]+)[-\u2010](?= ?([^\W\d_]+))", text):
        letters, counted = letters + _letters(text[counted : found.end()]), found.end()
        if letters in ends and _is_broken(found[1], found[2], unit.block.node.view.derived(_vocabulary)):
            parts.append(text[start : found.end(1)])
            start = found.start(2)
    return "".join([*parts, text[start:]])


def _is_broken(head: str, tail: str, words: Counter[str]) -> bool:
    if head[-1].isupper() != tail[0].isupper():
        return False
    head, tail = head.casefold(), tail.casefold()
    if words[head + tail]:
        return True
    both_are_words = min(len(head), len(tail)) > 2 and words[head] and words[tail]
    return words[f"{head}-{tail}"] < 2 and not both_are_words
