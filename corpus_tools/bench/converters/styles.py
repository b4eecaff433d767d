"""The style part of the composite: bold, italic and headings."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from tagcorpus.engine.metrics import Score, heading_f1, multiset_f1
from tagcorpus.engine.model import View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.model.spacing import join_painted

_WORD = re.compile(r"\w(?:\S*\w)?")
"""Less the punctuation around it, which converters put on either side of the marks."""


def style_scores(expected: View, actual: View) -> dict[str, Score]:
    scores = {
        f"{look}_f1": multiset_f1(_tokens(expected, look), _tokens(actual, look))
        for look in ("bold", "italic")
    }
    return {**scores, "heading_f1": heading_f1(expected, actual)}


def _tokens(view: View, look: str) -> Iterator[str]:
    for block in view.blocks:
        # These are bold with or without marks, so `# **Fares**` is as good as `# Fares`.
        if look == "bold" and (is_heading(block.role) or block.node.nearest("TH")):
            continue
        for styled, runs in groupby(block.runs, attrgetter(f"style.{look}")):
            if styled:
                yield from _WORD.findall(unicodedata.normalize("NFKC", join_painted(list(runs))))
