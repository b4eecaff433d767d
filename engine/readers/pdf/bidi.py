"""From the order in which right-to-left text stands on the page to the order in which it is read.

Only positions count, so the order of painting makes no difference. A glyph moves as a whole, with its marks.
"""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from tagcorpus.engine.geometry import NO_BOX, upright
from tagcorpus.engine.model.content import Glyph, Run
from tagcorpus.engine.model.spacing import WORD_GAP, gap_between

_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "T", "NSM": "M"}
"""Left, right, digit, separator inside a number, terminator of one, mark. The rest are neutral: N."""
_GAP = -1
_MIRRORED = str.maketrans("()[]{}", ")(][}{")


class _Item(NamedTuple):
    glyph: Glyph
    run: int
    left: float
    right: float
    kind: str


def logical_order(runs: list[Run]) -> list[Run]:
    kinds = [_kind(character) for run in runs for character in run.text]
    mostly_right = kinds.count("R") >= kinds.count("L")
    # ActualText goes to whichever of the runs that it covers comes first in the new order.
    heads: list[int] = []
    for index, run in enumerate(runs):
        follows = run.actual == "" and index and runs[index - 1].actual is not None
        heads.append(heads[-1] if follows else index)
    ordered: list[Run] = []
    spoken: set[int] = set()
    for line in _lines(runs):
        for index, run in _reorder(runs, line, mostly_right):
            if run.actual is not None:
                run = run._replace(actual="" if heads[index] in spoken else runs[heads[index]].actual)
                spoken.add(heads[index])
            ordered.append(run)
    return ordered


@lru_cache(maxsize=4096)
def _kind(text: str) -> str:
    kinds = [
        _KINDS.get(unicodedata.bidirectional(character), "N") for character in text if character != "\ufffd"
    ]
    return next((kind for kind in "RLDNST" if kind in kinds), "M" if kinds else "N")


def _lines(runs: list[Run]) -> Iterator[list[int]]:
    line: list[int] = []
    anchor = None
    for index, run in enumerate(runs):
        if _kind(run.text) != "M" and run.text:
            if anchor is not None and gap_between(anchor, run) is None:
                yield line
                line = []
            anchor = run
        line.append(index)
    yield line


def _reorder(runs: list[Run], line: list[int], mostly_right: bool) -> Iterator[tuple[int, Run]]:
    """The line's new runs, each with the index of the run that it came from."""
    if not any(_kind(runs[index].text) == "R" for index in line):
        yield from ((index, runs[index]) for index in line)
        return
    items = []
    for index in line:
        glyphs = runs[index].glyphs()
        if not glyphs:
            yield index, runs[index]
        for glyph in glyphs:
            left, _, right, _ = upright(glyph.box, runs[index].style.angle)
            items.append(_Item(glyph, index, left, right, _kind(glyph.text)))
    clusters = list(_with_gaps(_clusters(items), runs))
    strong = [cluster[0].kind for cluster in clusters if cluster[0].kind in "LR"]
    right_to_left = mostly_right or strong[:1] == strong[-1:] == ["R"]
    levels = _levels(_kinds(clusters), right_to_left)
    for level in (2, 1):
        pairs: list[tuple[int, list[_Item]]] = []
        for turned, group in groupby(zip(levels, clusters, strict=True), lambda pair: pair[0] >= level):  # noqa: B023
            pairs.extend(list(group)[:: -1 if turned else 1])
        levels, clusters = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    _mend_brackets(clusters, levels)
    for index, part in groupby((item for cluster in clusters for item in cluster), lambda item: item.run):
        if index != _GAP:
            yield index, runs[index].part([item.glyph for item in part])


def _clusters(items: list[_Item]) -> list[list[_Item]]:
    """Glyphs from left to right, each followed by the marks that stand over it."""
    bases = sorted((item for item in items if item.kind != "M"), key=lambda item: item.left + item.right)
    clusters = [[base] for base in bases]
    if not clusters:
        return [items]
    lefts = [base.left for base in bases]
    for mark in items:
        if mark.kind == "M":
            clusters[max(bisect_right(lefts, (mark.left + mark.right) / 2 + 0.01) - 1, 0)].append(mark)
    return clusters


def _with_gaps(clusters: list[list[_Item]], runs: list[Run]) -> Iterator[list[_Item]]:
    """A gap between runs parts two numbers as a space does."""
    before = clusters[0][0]
    for cluster in clusters:
        after = cluster[0]
        if after.run != before.run and after.left - before.right > WORD_GAP * runs[after.run].style.size:
            yield [_Item(Glyph(" ", NO_BOX, 0), _GAP, before.right, after.left, "N")]
        yield cluster
        before = after


def _kinds(clusters: list[list[_Item]]) -> list[str]:
    """Each cluster's kind. A number takes in the signs inside and next to it."""
    kinds = [cluster[0].kind for cluster in clusters]
    for index in range(1, len(kinds) - 1):
        if kinds[index] == "S" and kinds[index - 1] == kinds[index + 1] == "D":
            kinds[index] = "D"
    for index, kind in enumerate(kinds):
        if kind == "T" and "D" in kinds[max(index - 1, 0) : index + 2]:
            kinds[index] = "D"
    return kinds


def _levels(kinds: list[str], right_to_left: bool) -> list[int]:
    """The embedding levels of the Unicode algorithm, as far as the visual order shows them."""
    base = "R" if right_to_left else "L"
    to_left, to_right = _nearest(kinds, "LR", base), _nearest(kinds[::-1], "LR", base)[::-1]
    sides = []
    for kind, left, right in zip(kinds, to_left, to_right, strict=True):
        if kind == "D":
            # A number goes with the word that is read before it.
            latin = left == "L" if right_to_left else not left == right == "R"
            sides.append("L" if latin else "R")
        else:
            sides.append(kind if kind in "LR" else "N")
    to_left, to_right = _nearest(sides, "LR", base), _nearest(sides[::-1], "LR", base)[::-1]
    forward = 2 if right_to_left else 0
    levels = []
    for kind, side, left, right in zip(kinds, sides, to_left, to_right, strict=True):
        if kind == "D" and side == "R":
            levels.append(2)
        else:
            levels.append(1 if (left if left == right else base) == "R" else forward)
    return levels


def _nearest(kinds: list[str], wanted: str, default: str) -> list[str]:
    """For each place, the last wanted kind at or before it."""
    return [default := kind if kind in wanted else default for kind in kinds]


def _mend_brackets(clusters: list[list[_Item]], levels: list[int]) -> None:
    """Some producers name a mirrored bracket by its shape, so that every pair reads `)…(`."""
    brackets = [
        cluster
        for cluster, level in zip(clusters, levels, strict=True)
        if level == 1 and cluster[0].glyph.text in ("(", ")", "[", "]", "{", "}")
    ]
    text = "".join(cluster[0].glyph.text for cluster in brackets)
    if text and not text.replace(")(", "").replace("][", "").replace("}{", ""):
        for cluster in brackets:
            glyph = cluster[0].glyph
            cluster[0] = cluster[0]._replace(glyph=glyph._replace(text=glyph.text.translate(_MIRRORED)))
