"""Drafting a flow."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Prefix

from tagcorpus.checks.flow.folding import Whole, folded, wholes_of
from tagcorpus.checks.flow.page_breaks import may_go_on
from tagcorpus.engine.align.hyphens import unbroken_text
from tagcorpus.engine.analysis.surroundings import GROUPS
from tagcorpus.engine.analysis.units import UNMAPPED, role_class
from tagcorpus.engine.evaluation.check import Source
from tagcorpus.engine.model import roles
from tagcorpus.engine.text import shorten, squash

OPENING = 30
"""Letters and digits that are quoted of a table or list, if no other begins the same."""


def draft_lines(source: Source) -> Iterator[dict[str, Any]]:
    wholes = wholes_of(source.view)
    # `tables` is drafted first, and flags a table that it cannot locate. That has no entry of its own.
    left_out = {flag.page for flag in source.flags if flag.code == "left_out"}
    spelled = {whole for whole in wholes if whole.node.role == "Table" and whole.node.page in left_out}
    units = list(folded(source.view, _openings(wholes), spelled))
    for before, unit in zip([None, *units], units, strict=False):
        if unit.role in GROUPS:
            yield {unit.role: unit.key}
        elif unit.is_text:
            line = {role_class(unit.role) if roles.is_standard(unit.role) else UNMAPPED: unbroken_text(unit)}
            yield (
                {**line, "may_join": True} if source.portable and before and may_go_on(before, unit) else line
            )
        else:
            place = (
                {"page": unit.place[0], "bbox": [round(side) for side in unit.place[1]]} if unit.place else {}
            )
            yield {unit.role: shorten(unit.text, 40), **place}


def _openings(wholes: list[Whole]) -> dict[Whole, str]:
    """Whole words, enough of them to tell each from the others."""
    keys = {whole: f"{whole.node.role} {squash(whole.opening)}" for whole in wholes}
    shared = dict.fromkeys(keys.values(), 0)
    for first, second in pairwise(sorted(shared)):
        length = len(first[: Prefix.similarity(first, second)].partition(" ")[2])
        shared[first], shared[second] = max(shared[first], length), length
    return {whole: _first_words(whole.opening, max(shared[key] + 1, OPENING)) for whole, key in keys.items()}


def _first_words(text: str, letters: int) -> str:
    words = text.split(" ")
    for count, word in enumerate(words[:-1], 1):
        letters -= len(squash(word))
        if letters <= 0:
            return " ".join(words[:count]) + " …"
    return text
