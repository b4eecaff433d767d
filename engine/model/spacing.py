"""Where a reader hears a word boundary that no character spells."""

from collections.abc import Sequence

from tagcorpus.engine.geometry import upright
from tagcorpus.engine.model.runs import Run

WORD_GAP = 0.15
"""In ems. Kerning stays below it, and the tightest justified space above."""
SOFT_HYPHEN = "\u00ad"
HYPHENS = "-\u2010\u2011" + SOFT_HYPHEN

_UNSPACED_SCRIPTS = ((0x0E00, 0x0EFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x2E80, 0x9FFF), (0xFF00, 0xFFEF))


def is_unspaced(character: str) -> bool:
    """Whether its script puts no spaces between words."""
    code = ord(character)
    return code >= 0x0E00 and any(low <= code <= high for low, high in _UNSPACED_SCRIPTS)


def gap_between(first: Run, second: Run) -> float | None:
    """The distance along the line between two runs, in ems; None if they are not on one line."""
    style, other = first.style, second.style
    angle, size = style.angle, style.size
    if first.page != second.page or angle != other.angle:
        return None
    a, b = (upright(first.box, angle), upright(second.box, angle)) if angle else (first.box, second.box)
    (left, bottom, right, top), (x0, y0, x1, y1) = a, b
    is_level = bottom == y0 and top == y1
    if not is_level and min(top, y1) - max(bottom, y0) < 0.4 * min(top - bottom, y1 - y0):
        return None
    if other.size > size:
        size = other.size
    return (left - x1 if left - x1 > x0 - right else x0 - right) / (size or 1.0)


def separator(first: Run, second: Run) -> str:
    """What to put between two runs that are read one after the other: a space or nothing."""
    end = first.text[-1:]
    if not first.page or (end.isspace() and first.actual is None):
        return ""
    start = second.text[:1]
    if start.isspace() and second.actual is None:
        return ""
    gap = gap_between(first, second)
    if gap is not None:
        return " " if gap > WORD_GAP else ""
    if end and start:
        hyphenated = end in HYPHENS and (len(first.text) == 1 or not first.text[-2].isspace())
        if hyphenated or first.hyphenated or (is_unspaced(end) and is_unspaced(start)):
            return ""
    return " "


def join_painted(runs: Sequence[Run]) -> str:
    if len(runs) == 1:
        return runs[0].text
    parts: list[str] = []
    previous = None
    for run in runs:
        if run.text:
            if previous is not None:
                parts.append(separator(previous, run))
            parts.append(run.text)
            previous = run
    return "".join(parts)


def join_spoken(runs: Sequence[Run]) -> str:
    parts: list[str] = []
    previous = None
    for run in runs:
        text = run.text if run.actual is None else run.actual
        if text and previous is not None:
            parts.append(separator(previous, run))
        parts.append(text)
        previous = run
    return "".join(parts)
