"""A diagnostic laid out as a compiler does it: the place, an excerpt and the likely fix."""

import unicodedata
from collections.abc import Iterator

from tagcorpus.engine.ir import Diagnostic
from tagcorpus.engine.toned import Part, one_line

_BEFORE, _WIDTH = 60, 110
"""How many characters of a long line are shown before the place, and in all."""


def diagnostic_parts(diagnostic: Diagnostic) -> Iterator[Part]:
    _, line, column, _ = diagnostic.span
    margin = " " * len(str(line))
    yield f"{diagnostic.severity}[{one_line(diagnostic.code)}]", diagnostic.severity
    yield f": {one_line(diagnostic.message)}\n", "strong"
    yield f"{margin}--> ", "gutter"
    yield f"{one_line(diagnostic.file)}:{line}:{column}\n", ""
    if diagnostic.excerpt.strip() and column <= len(diagnostic.excerpt) + 1:
        before, marked, after = (one_line(part).replace("\t", "    ") for part in _window(diagnostic))
        yield f"{margin} |\n{line} | ", "gutter"
        yield f"{before}{marked}{after}".rstrip() + "\n", ""
        yield f"{margin} | ", "gutter"
        yield " " * _cells(before) + "^" * max(_cells(marked), 1) + "\n", diagnostic.severity
    if diagnostic.hint:
        yield f"{margin} = ", "gutter"
        yield "help: ", "strong"
        yield f"{one_line(diagnostic.hint)}\n", ""
    yield "\n", ""


def _window(diagnostic: Diagnostic) -> tuple[str, str, str]:
    """The excerpt before, at and after the place, cut to fit a terminal."""
    excerpt, start = diagnostic.excerpt, diagnostic.span.column - 1
    first = max(start - _BEFORE, 0) if len(excerpt) > _WIDTH else 0
    last = first + _WIDTH
    end = min(start + diagnostic.span.length, last)
    before = ("…" if first else "") + excerpt[first:start]
    return before, excerpt[start:end], excerpt[end:last] + ("…" if last < len(excerpt) else "")


def _cells(text: str) -> int:
    shown = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in shown)
