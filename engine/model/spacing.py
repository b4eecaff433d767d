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
    angle = first.style.angle
    if first.page != second.page or angle != second.style.angle:
        return None
    a, b = (upright(first.box, angle), upright(second.box, angle)) if angle else (first.box, second.box)
    is_level = a[1] == b[1] and a[3] == b[3]
    if not is_level and min(a[3], b[3]) - max(a[1], b[1]) < 0.4 * min(a[3] - a[1], b[3] - b[1]):
        return None
    size = first.style.size if first.style is second.style else max(first.style.size, second.style.size)
    return max(b[0] - a[2], a[0] - b[2]) / (size or 1.0)


def separator(first: Run, second: Run) -> str:
    """What to put between two runs that are read one after the other: a space or nothing."""
    end, start = first.text[-1:], second.text[:1]
    if (
        not first.page
        or (end.isspace() and first.actual is None)
        or (start.isspace() and second.actual is None)
    ):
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
