"""Putting the runs of a stretch as they are read: letter-spaced words whole, right-to-left lines in order."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

from tagcorpus.engine.geometry import grown, intersection, union
from tagcorpus.engine.model.runs import Run
from tagcorpus.engine.model.spacing import WORD_GAP, gap_between
from tagcorpus.engine.readers.pdf.layout import WIDE_GAP

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_SPACED_LETTERS = 4
"""Fewer single letters in a row are taken for words."""
_RIGHT_TO_LEFT_LANGUAGE = re.compile(r"(?:ar|ckb|dv|fa|he|iw|ps|sd|ug|ur|yi)(?![a-z])", re.IGNORECASE)


def is_right_to_left_language(lang: str | None) -> bool:
    return _RIGHT_TO_LEFT_LANGUAGE.match(lang or "") is not None


def arrange_runs(runs: list[Run], right_to_left_document: bool) -> tuple[Run, ...]:
    if len(runs) >= _SPACED_LETTERS:
        runs = _join_letter_spaced(runs)
    for run in runs:
        if not run.text.isascii():
            break
    else:
        return tuple(runs)
    if any(_RIGHT_TO_LEFT.search(run.text) for run in runs):
        from tagcorpus.engine.readers.pdf.bidi import logical_order

        runs = logical_order(runs, right_to_left_document=right_to_left_document)
    return tuple(_join_marks(runs) if len(runs) > 1 else runs)


def _join_marks(runs: list[Run]) -> Iterator[Run]:
    """A mark that is placed on its own belongs to the run before it, or a gap would open after it."""
    group = runs[:1]
    for run in runs[1:]:
        base = group[0]
        said = run.actual or run.text
        is_mark = said and all(unicodedata.category(character) in ("Mn", "Me") for character in said)
        attached = is_mark and base.text and intersection(grown(base.box, base.style.size), run.box)
        if not attached or run.actual != (None if base.actual is None else ""):
            yield join_runs(group)
            # With ActualText of its own it stays a run, and shares its letter's box instead.
            group, run = [], run._replace(box=base.box) if attached else run
        group.append(run)
    yield join_runs(group)


def _is_letter(run: Run) -> bool:
    """One glyph, two that kerning drew together, or one on each side of a space."""
    return (len(run.text) <= 2 or (len(run.text) <= 5 and " " in run.text[1:3])) and run.actual is None


def _join_letter_spaced(runs: list[Run]) -> list[Run]:
    """Letter-spacing that is done by moving each glyph leaves a run for each letter."""
    joined: list[Run] = []
    for letters, group in groupby(runs, _is_letter):
        if not letters:
            joined.extend(group)
            continue
        for line in _lines(list(group)):
            joined.extend(_words(line) if len(line) >= _SPACED_LETTERS else line)
    return joined


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    line = runs[:1]
    for previous, run in pairwise(runs):
        alike = (previous.style, previous.lang, not previous.visible) == (
            run.style,
            run.lang,
            not run.visible,
        )
        gap = gap_between(previous, run) if alike else None
        if gap is None or not 0 < gap < 3 * WIDE_GAP:
            yield line
            line = []
        line.append(run)
    yield line


def _words(line: list[Run]) -> list[Run]:
    gaps = [gap_between(previous, run) or 0.0 for previous, run in pairwise(line)]
    tracking = sorted(gaps)[(len(gaps) - 1) // 2]
    # Mathematical letters and ideographs stand alone with good reason.
    letters = sum(len(run.text) == 1 and run.text.isalpha() and run.text < "\u0590" for run in line)
    if tracking > WIDE_GAP or letters < _SPACED_LETTERS or 5 * letters < 3 * len(line):
        return line
    words = [[line[0]]]
    for gap, run in zip(gaps, line[1:], strict=True):
        if gap > tracking + WORD_GAP:
            words.append([])
        words[-1].append(run)
    return [join_runs(word) for word in words]


def join_runs(runs: list[Run]) -> Run:
    if len(runs) == 1:
        return runs[0]
    whole = runs[0]._replace(visible=union(run.visible for run in runs), hyphenated=runs[-1].hyphenated)
    glyphs = [glyph for run in runs for glyph in run.glyphs()]
    return whole.part(glyphs) if glyphs else whole
