"""Turning pieces into text."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import starmap
from typing import TYPE_CHECKING

from tagcorpus.engine.model.runs import Expanded
from tagcorpus.engine.model.spacing import separator
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import UNDECODED, collapse, squash

if TYPE_CHECKING:
    from tagcorpus.engine.model.node import Piece

CLUSTER_LENGTH = 2
"""ActualText over this few letters spells out a ligature or a cluster; it does not reword."""
ABBREVIATION_LENGTH = 12
"""E over more letters than this expands no abbreviation: it hides words."""
_SIGNS = lazy_regex(r"[+#$%&<=>]|(?<!\w)-(?=\d)|(?<=\d)\.(?=\d)")
"""What squashing drops, though it is part of a word or a number."""


class Form(Enum):
    SPOKEN = auto()
    WITHOUT_ALT = auto()
    WITH_HIDDEN = auto()
    """As spoken, but with the text inside a figure in place of its alt text."""
    PAINTED = auto()
    ALL_PAINTED = auto()


def read(pieces: "Iterable[Piece]", form: Form) -> str:
    """The pieces' text, with a space at each gap, line break and change of block."""
    spoken = form is Form.SPOKEN or form is Form.WITHOUT_ALT
    skip_hidden = form is Form.WITHOUT_ALT or form is Form.PAINTED
    with_hidden = form is Form.WITH_HIDDEN
    parts: list[str] = []
    last_run = block = None
    was_alt = False
    for piece in pieces:
        if piece.hidden and skip_hidden:
            continue
        runs = piece.content.runs
        text = piece.spoken if spoken else piece.content.painted
        if with_hidden:
            text = piece.content.spoken if piece.hidden else piece.spoken
        if text:
            is_alt = spoken and piece.hidden
            if piece.block is not block or is_alt or was_alt:
                parts.append(" ")
            elif last_run is not None and runs:
                parts.append(separator(last_run, runs[0]))
            parts.append(text)
            block, was_alt = piece.block, is_alt
        if runs:
            last_run = runs[-1]
    return collapse("".join(parts))


def replacements(pieces: "Iterable[Piece]") -> Iterator[tuple[str, str]]:
    """Each ActualText, Alt and E among the pieces, as the painted text and what is read in its place."""
    painted: list[str] = []
    actual: str | None = None
    last_run = None
    for piece in pieces:
        if piece.hidden:
            continue
        runs = piece.content.runs
        if piece.replacement is not None:
            gap = separator(last_run, runs[0]) if last_run and runs and not piece.replacement else ""
            stretches = [(gap + piece.content.painted, piece.replacement)]
        else:
            stretches = [(run.text, run.actual) for run in runs]  # type: ignore[misc]
        last_run = runs[-1] if runs else last_run
        for text, replacement in stretches:
            if actual is not None and replacement != "":
                yield "".join(painted), actual
                painted, actual = [], None
            if replacement is not None:
                painted.append(text)
                actual = actual or replacement
    if actual is not None:
        yield "".join(painted), actual


def keeps_words(pieces: "Iterable[Piece]") -> bool:
    """Whether no replacement among the pieces hides or changes words."""
    return all(starmap(respells, replacements(pieces)))


@lru_cache(4096, typed=True)
def respells(painted: str, actual: str) -> bool:
    """Whether a replacement says what is painted, in other characters or in full."""
    before, after = squash(painted), squash(actual)
    if not before or (isinstance(actual, Expanded) and len(before) <= ABBREVIATION_LENGTH):
        return True
    if before == after:
        return not (painted + actual).isascii() or _SIGNS.findall(painted) == _SIGNS.findall(actual)
    if not after or [c for c in before if c.isdigit()] != [c for c in after if c.isdigit()]:
        return False
    if UNDECODED in painted:
        letters = iter(after)
        return all(letter in letters for letter in before)
    if painted.isascii() and actual.isascii():
        return False
    return len(before) <= CLUSTER_LENGTH and len(after) <= 2 * CLUSTER_LENGTH
