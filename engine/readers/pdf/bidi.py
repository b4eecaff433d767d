"""From the order in which right-to-left text stands on the page to the order in which it is read.

Positions decide, not the order of painting. A glyph moves as a whole, with its marks.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, groupby
from operator import attrgetter, lt
from typing import NamedTuple

from tagcorpus.engine.geometry import NO_BOX, upright
from tagcorpus.engine.model.runs import Glyph, Run
from tagcorpus.engine.model.spacing import WORD_GAP, gap_between
from tagcorpus.engine.readers.pdf.bidi_order import (
    BRACKETS,
    LEFT,
    MARK,
    NEUTRAL,
    RIGHT,
    STRONG,
    TURNING,
    reading_order,
    stand_in,
)
from tagcorpus.engine.readers.pdf.runs import Placed
from tagcorpus.engine.records import new_tuple

_GAP = -1
_MIRRORED = str.maketrans(BRACKETS, ")(][}{")
_SENTENCE_ENDS = (".", "!", "?", "؟", "۔")


class _Item(NamedTuple):
    glyph: Glyph
    run: int
    left: float
    right: float
    kind: str
    """Its stand-in for the algorithm."""


Cluster = list[_Item]
"""What moves as one. The first item speaks for it."""


def logical_order(runs: list[Run], *, right_to_left_document: bool) -> list[Run]:
    # ActualText goes to whichever of the runs that it covers comes first in the new order.
    heads: list[int] = []
    for index, run in enumerate(runs):
        follows = run.actual == "" and index and runs[index - 1].actual is not None
        heads.append(heads[-1] if follows else index)
    lines = [(line, _clusters(runs, line)) for line in _lines(runs)]
    right_to_left = _is_right_to_left([shown for _, shown in lines if shown], right_to_left_document)
    ordered: list[Run] = []
    spoken: set[int] = set()
    before = RIGHT
    for line, shown in lines:
        kinds = "".join([cluster[0].kind for cluster in shown])
        if not TURNING.isdisjoint(kinds):
            order = reading_order(kinds, right_to_left, before)
            if any(bracket in kinds for bracket in BRACKETS):
                _mend_brackets([shown[index] for stretch, turned in order if turned for index in stretch])
            read = [shown[index] for stretch, _ in order for index in stretch]
            parts = [(index, runs[index]) for index in line if not runs[index].text] + list(
                _runs_of(read, runs)
            )
        else:
            read, parts = shown, [(index, runs[index]) for index in line]
        before = next((each[0].kind for each in reversed(read) if each[0].kind in STRONG), before)
        for index, run in parts:
            if run.actual is not None:
                run = run._replace(actual="" if heads[index] in spoken else runs[heads[index]].actual)
                spoken.add(heads[index])
            ordered.append(run)
    return ordered


def _is_mark(run: Run) -> bool:
    return stand_in(run.actual or run.text) == MARK


def _lines(runs: list[Run]) -> Iterator[list[int]]:
    line: list[int] = []
    anchor = None
    for index, run in enumerate(runs):
        if run.text and not _is_mark(run):
            if anchor is not None and gap_between(anchor, run) is None:
                yield line
                line = []
            anchor = run
        line.append(index)
    yield line


def _clusters(runs: list[Run], line: list[int]) -> list[Cluster]:
    """A line from left to right: each glyph with the marks that stand over it, and the gaps."""
    clusters: list[Cluster] = []
    marks: Cluster = []
    for index in line:
        run, items = runs[index], []
        angle, is_mark = run.style.angle, _is_mark(run)
        for glyph in run.glyphs():
            left, _, right, _ = upright(glyph.box, angle) if angle else glyph.box
            items.append(
                new_tuple(_Item, (glyph, index, left, right, MARK if is_mark else stand_in(glyph.text)))
            )
        if items and isinstance(run.source, Placed) and run.source.frame.mirrored:
            # An OCR layer writes its words in logical order, and mirrors them to lie over the picture.
            left, _, right, _ = upright(run.box, run.style.angle)
            clusters.append([items[0]._replace(left=left, right=right, kind=RIGHT), *items[1:]])
        else:
            clusters += [[item] for item in items if item.kind != MARK]
            marks += [item for item in items if item.kind == MARK]
    if not clusters:
        return [marks] if marks else []
    clusters.sort(key=lambda cluster: cluster[0].left + cluster[0].right)
    _settle_overlaps(clusters)
    if marks:
        inked = [cluster for cluster in clusters if not cluster[0].glyph.text.isspace()] or clusters
        lefts = [cluster[0].left for cluster in inked]
        for mark in marks:
            inked[max(bisect_right(lefts, (mark.left + mark.right) / 2 + 0.01) - 1, 0)].append(mark)
    return list(_with_gaps(clusters, runs)) if len(line) > 1 else clusters


def _settle_overlaps(clusters: list[Cluster]) -> None:
    """A space that lies under a glyph has no place of its own, so the order of painting gives it one."""
    serials = [cluster[0].glyph.serial for cluster in clusters]
    rightwards = 2 * sum(map(lt, serials, serials[1:])) >= len(serials) - 1
    for index in range(len(clusters) - 1):
        a, b = clusters[index][0], clusters[index + 1][0]
        if a.glyph.text.isspace() == b.glyph.text.isspace():
            continue
        overlap = min(a.right, b.right) - max(a.left, b.left)
        buried = 2 * overlap > min(a.right - a.left, b.right - b.left)
        if buried and (a.glyph.serial < b.glyph.serial) != rightwards:
            clusters[index : index + 2] = clusters[index + 1], clusters[index]


def _with_gaps(clusters: list[Cluster], runs: list[Run]) -> Iterator[Cluster]:
    """A gap between runs parts two numbers as a space does."""
    before = clusters[0][0]
    for cluster in clusters:
        after = cluster[0]
        if after.run != before.run and after.left - before.right > WORD_GAP * runs[after.run].style.size:
            yield [_Item(Glyph(" ", NO_BOX, 0), _GAP, before.right, after.left, NEUTRAL)]
        yield cluster
        before = after


def _is_right_to_left(lines: list[list[Cluster]], right_to_left_document: bool) -> bool:
    """A paragraph's direction: by the side on which it ends, else by the letter that it begins with (rule P2)."""
    inked = [[cluster[0] for cluster in line if cluster[0].glyph.text.strip()] for line in lines]
    inked = [line for line in inked if line]
    kinds = [[item.kind for item in line if item.kind in STRONG] for line in inked]
    if not any(kinds):
        return right_to_left_document
    first = next(filter(None, kinds))
    ending = "".join(cluster[0].glyph.text for cluster in lines[-1]).strip()
    # A stop with a space to its left has ended the right-to-left sentence before this one.
    stops_left = ending.startswith(_SENTENCE_ENDS)
    stops_right = ending.endswith(_SENTENCE_ENDS) and not ending[-2:-1].isspace() and first[0] == LEFT
    if stops_left != stops_right:
        return stops_left
    if LEFT not in (first[0], first[-1]):
        return True
    if first[0] == first[-1] and not right_to_left_document:
        return False
    # Either end could be its beginning.
    if len(inked) > 1:
        upper, last = inked[-2:]
        ragged_left, ragged_right = abs(upper[0].left - last[0].left), abs(upper[-1].right - last[-1].right)
        if min(ragged_left, ragged_right) < 1 < abs(ragged_left - ragged_right):
            return ragged_left > ragged_right
    letters = [kind for line in kinds for kind in line]
    return right_to_left_document or 2 * letters.count(LEFT) <= len(letters)


def _runs_of(read: list[Cluster], runs: list[Run]) -> Iterator[tuple[int, Run]]:
    """A line's new runs, each with the index of the run that it came from."""
    for index, part in groupby(chain.from_iterable(read), attrgetter("run")):
        if index != _GAP:
            yield index, runs[index].part([item.glyph for item in part])


def _mend_brackets(turned: list[Cluster]) -> None:
    """Some producers name a mirrored bracket by its shape, so that every pair reads `)…(`."""
    brackets = [cluster for cluster in turned if cluster[0].kind in BRACKETS]
    text = "".join(cluster[0].glyph.text for cluster in brackets)
    if text and not text.replace(")(", "").replace("][", "").replace("}{", ""):
        for cluster in brackets:
            glyph = cluster[0].glyph
            cluster[0] = cluster[0]._replace(glyph=glyph._replace(text=glyph.text.translate(_MIRRORED)))
