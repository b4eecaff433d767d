"""From blocks to a structure tree."""

import itertools
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tagcorpus.corpus_tools.taggers.baseline.blocks import (
    LABEL,
    Block,
    figure_blocks,
    main_style,
    text_blocks,
)
from tagcorpus.corpus_tools.taggers.baseline.margins import repeated_in_margins
from tagcorpus.corpus_tools.taggers.baseline.order import reading_order
from tagcorpus.engine.analysis import layout
from tagcorpus.engine.model import Annotation, Content, Document, Element, Page, Run
from tagcorpus.engine.model.roles import ROOT_ROLE

HEADING_SIZE = 1.15
"""Times the size of the body text."""
HEADING_LINES = 3
INDENT = 6.0
"""In points: a label this much further right than the one before begins a sublist."""
LIST_DEPTH = 6


def tag_document(document: Document) -> Document:
    """The same pages under a new tree. What the tree leaves out is an artifact."""
    runs = {page.number: [run for each in page.contents for run in each.runs] for page in document.pages}
    lines = {number: layout.lines(run for run in painted if run.visible) for number, painted in runs.items()}
    segments = [segment for found in lines.values() for line in found for segment in line]
    running = repeated_in_margins(segments, document.pages)
    blocks = [block for page in document.pages for block in _blocks(page, lines[page.number], running)]
    painted = [run for each in runs.values() for run in each]
    builder = _Builder(painted, _blanks_by_neighbour(painted, segments), _heading_levels(blocks))
    root = builder.element(ROOT_ROLE, builder.element("Document", *builder.elements(blocks)))
    tagged = defaultdict(list)
    for content in root.contents():
        tagged[content.page].append(content)
    pages = tuple(_with_artifacts(page, tagged[page.number]) for page in document.pages)
    return Document(root, pages, document.name, document.lang, document.title, document.unread)


def _blocks(page: Page, lines: list[list[layout.Segment]], running: set[layout.Segment]) -> list[Block]:
    text = text_blocks([[segment for segment in line if segment not in running] for line in lines])
    figures = figure_blocks(page, [graphic for each in page.contents for graphic in each.graphics], text)
    backwards = layout.is_right_to_left("".join(block.lines[0].text for block in text))
    return reading_order([*text, *figures], backwards)


def _heading_levels(blocks: Sequence[Block]) -> dict[Block, int]:
    """Short blocks set larger than the commonest size; the larger, the higher."""
    amounts: Counter[float] = Counter()
    for line in (line for block in blocks for line in block.lines):
        amounts[main_style(line)[0]] += len(line.text)
    body = max(amounts, key=amounts.__getitem__, default=0.0)
    sizes = {
        block: main_style(block.lines[0])[0] for block in blocks if 0 < len(block.lines) <= HEADING_LINES
    }
    large = {block: size for block, size in sizes.items() if size >= HEADING_SIZE * body}
    levels = {size: min(level, 6) for level, size in enumerate(sorted(set(large.values()), reverse=True), 1)}
    return {block: levels[size] for block, size in large.items()}


def _blanks_by_neighbour(
    runs: Iterable[Run], segments: Sequence[layout.Segment]
) -> dict[tuple[int, int], list[Run]]:
    """Lines leave out painted spaces. Each goes with the run before it, or words would run together."""
    inked = sorted((run.page, run.serial) for segment in segments for run in segment.runs)
    blanks = defaultdict(list)
    for blank in (blank for run in runs for blank in _blanks_in(run)):
        before = bisect_right(inked, (blank.page, blank.serial)) - 1
        if before >= 0 and inked[before][0] == blank.page:
            blanks[inked[before]].append(blank)
    return blanks


def _blanks_in(run: Run) -> list[Run]:
    parts = list(layout.inked([run]))
    if not parts:
        return [run]
    if parts[0] is run:
        return []
    kept = {glyph.serial for part in parts for glyph in part.glyphs()}
    return [run.part([glyph]) for glyph in run.glyphs() if glyph.serial not in kept]


def _with_artifacts(page: Page, tagged: list[Content]) -> Page:
    taken = {glyph.serial for content in tagged for run in content.runs for glyph in run.glyphs()}
    taken.update(graphic.serial for content in tagged for graphic in content.graphics)
    runs = tuple(run for content in page.contents for run in content.runs if run.serial not in taken)
    graphics = tuple(
        each for content in page.contents for each in content.graphics if each.serial not in taken
    )
    return replace(page, contents=(*tagged, Content(page.number, runs, graphics, artifact=True)))


class _Builder:
    def __init__(
        self, painted: list[Run], blanks: dict[tuple[int, int], list[Run]], levels: dict[Block, int]
    ) -> None:
        self._painted = painted
        self._blanks = blanks
        self._levels = levels
        self._uids = itertools.count()

    def element(self, role: str, *kids: Element | Content | Annotation) -> Element:
        return Element(role, kids, role, next(self._uids))

    def elements(self, blocks: Sequence[Block]) -> Iterator[Element]:
        for are_items, group in itertools.groupby(blocks, self._is_item):
            if are_items:
                yield from self._lists(list(group))
            else:
                yield from map(self._block, group)

    def _is_item(self, block: Block) -> bool:
        label = bool(block.lines) and block not in self._levels and LABEL.match(block.lines[0].text)
        return bool(label and label.end() < len(block.lines[0].text))

    def _block(self, block: Block) -> Element:
        if block.graphics:
            figure = self.element("Figure", Content(block.graphics[0].page, graphics=tuple(block.graphics)))
            return replace(figure, attributes={"BBox": block.box})
        role = f"H{self._levels[block]}" if block in self._levels else "P"
        return self.element(role, _content(self._runs(block)))

    def _runs(self, block: Block) -> list[Run]:
        runs = []
        for line in block.lines:
            spaced = [
                each for run in line.runs for each in (run, *self._blanks.get((run.page, run.serial), ()))
            ]
            if any(layout.is_right_to_left(run.text) for run in line.runs):
                spaced.sort(key=lambda run: self._logical_order.get((run.page, run.serial), -1))
            runs += spaced
        return runs

    @cached_property
    def _logical_order(self) -> dict[tuple[int, int], int]:
        """The reader has already put each line of right-to-left text in order."""
        glyphs = ((run.page, glyph.serial) for run in self._painted for glyph in run.glyphs())
        return {glyph: index for index, glyph in enumerate(glyphs)}

    def _lists(self, items: list[Block]) -> Iterator[Element]:
        """A new list begins where bullets give way to numbers, or numbers to bullets."""
        tops = _with_subitems(items)
        for _, group in itertools.groupby(tops, lambda pair: pair[0].lines[0].text.lstrip("(")[0].isalnum()):
            yield self._list(list(group), 1)

    def _list(self, tops: list[tuple[Block, list[Block]]], depth: int) -> Element:
        elements = []
        for item, subitems in tops:
            label, body = _split_label(self._runs(item), item.lines[0].text)
            deeper = _with_subitems(subitems) if depth < LIST_DEPTH else [(each, []) for each in subitems]
            sublist = [self._list(deeper, depth + 1)] if subitems else []
            parts = [self.element("Lbl", _content(label))] if label else []
            elements.append(self.element("LI", *parts, self.element("LBody", _content(body), *sublist)))
        return self.element("L", *elements)


def _with_subitems(items: list[Block]) -> list[tuple[Block, list[Block]]]:
    """The outermost items, each with those that are indented beneath it."""
    tops: list[tuple[Block, list[Block]]] = []
    for item in items:
        above = tops[-1][0].box if tops else None
        if above and item.box[0] > above[0] + INDENT and layout.in_one_column(item.box, above):
            tops[-1][1].append(item)
        else:
            tops.append((item, []))
    return tops


def _split_label(runs: list[Run], first_line: str) -> tuple[list[Run], list[Run]]:
    match = LABEL.match(first_line)
    wanted, seen = match[0] if match else "", ""
    for index, run in enumerate(runs):
        glyphs = run.glyphs()
        for count, glyph in enumerate(glyphs, 1):
            seen += glyph.text.strip()
            if seen == wanted and count == len(glyphs) and runs[index + 1 :]:
                return runs[: index + 1], runs[index + 1 :]
            if seen == wanted and count < len(glyphs) and run.actual is None:
                return [*runs[:index], run.part(glyphs[:count])], [
                    run.part(glyphs[count:]),
                    *runs[index + 1 :],
                ]
        if not wanted.startswith(seen):
            break
    return [], runs


def _content(runs: list[Run]) -> Content:
    return Content(runs[0].page, tuple(runs))
