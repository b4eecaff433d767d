"""Cutting blocks at words, at lines and at the gaps that the page shows."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple, TypeVar

from tagcorpus.engine.edit.cutting import cut, with_runs
from tagcorpus.engine.edit.editing import Edit, Kid
from tagcorpus.engine.edit.targets import CannotCorrect
from tagcorpus.engine.geometry import Box, union, upright
from tagcorpus.engine.model import Content, Element, Run, roles
from tagcorpus.engine.model.spacing import gap_between, join_painted, separator
from tagcorpus.engine.text import quoted, squash

T = TypeVar("T")

GUTTER = 0.75
"""In ems: a gap this wide through all the lines parts columns."""
PARAGRAPH_GAP = 0.35
"""In ems: this much more than the usual space between lines parts paragraphs."""

_BODY_SIZE = 10.0


class Spot(NamedTuple):
    """Just before one glyph."""

    content: Content
    run: int
    glyph: int = 0

    @property
    def is_free(self) -> bool:
        """Whether no ActualText in the content runs across it."""
        actual = self.content.runs[self.run].actual
        continues = actual == "" and self.run > 0 and self.content.runs[self.run - 1].actual is not None
        return actual is None or not (self.glyph or continues)


def _runs(element: Element) -> Iterator[tuple[Spot, Run]]:
    """Its text, less that inside a figure in it, which is never cut."""
    figures = (each for each in element.elements() if each.role in roles.OPAQUE and each is not element)
    hidden = {content for figure in figures for content in figure.contents()}
    for content in dict.fromkeys(each for each in element.contents() if each not in hidden):
        for index, run in enumerate(content.runs):
            yield Spot(content, index), run


def spot_before(element: Element, words: str) -> Spot:
    """Where these words begin, other than at the element's start."""
    letters: list[str] = []
    spots: list[tuple[Spot, bool]] = []
    opening: tuple[Spot, bool] | None = None
    previous = None
    for spot, run in _runs(element):
        after_space = previous is None or previous.text[-1:].isspace() or bool(separator(previous, run))
        for at, glyph in enumerate(run.glyphs()):
            # A bullet or a quotation mark goes with the word after it.
            if not glyph.text.isspace() and (opening is None or (after_space and not opening[1])):
                opening = spot._replace(glyph=at), after_space
            if opening and (key := squash(glyph.text)):
                letters.append(key)
                spots += [opening] * len(key)
                opening = None
            after_space = glyph.text.isspace()
        previous = run
    text, key = "".join(letters), squash(words)
    hits = [spots[at] for at in range(1, len(text)) if key and text.startswith(key, at)]
    found = [spot for spot, starts_word in hits if starts_word] or [spot for spot, _ in hits]
    if len(found) != 1:
        cause = f"{len(found)} times: give more of the words" if found else "nowhere after its start"
        raise CannotCorrect(f"the block has {quoted(words)} {cause}")
    return found[0]


def spot_after(element: Element, characters: int) -> Spot | None:
    """Where the text goes on after so many characters, spaces aside. None if it cannot be cut there."""
    for spot, run in _runs(element):
        for at, glyph in enumerate(run.glyphs()):
            if characters <= 0 and glyph.text.strip():
                return found if (found := spot._replace(glyph=at)).is_free else None
            characters -= len(glyph.text.strip())
    return None


def later_lines(element: Element) -> list[tuple[Spot, str]]:
    """Where each line but the first begins, and its text."""
    lines: list[tuple[Spot, list[Run]]] = []
    last = None
    for spot, run in _runs(element):
        if run.page and run.text.strip():
            if last and gap_between(last, run) is None and spot.is_free:
                lines.append((spot, []))
            last = run
        if lines:
            lines[-1][1].append(run)
    return [(spot, join_painted(runs).strip()) for spot, runs in lines]


def cut_at(edit: Edit, element: Element, spots: Iterable[Spot]) -> list[Element]:
    """The element as several, a new one starting at each spot."""
    wanted = set(spots)
    if not all(spot.is_free for spot in wanted):
        raise CannotCorrect("it cannot be cut inside an ActualText")
    spoken_for = {c for each in element.elements() if each.actual_text is not None for c in each.contents()}
    parts_of: dict[Kid, Sequence[Kid]] = {}
    starts: set[Kid] = set()
    for content in dict.fromkeys(spot.content for spot in wanted):
        head, *rest = _divided(content, wanted)
        if content in spoken_for and (head or not _opens_replacement(element, content)):
            raise CannotCorrect("it cannot be cut inside an ActualText")
        parts = [with_runs(content, runs) for runs in (head, *rest) if runs]
        parts[0] = content if len(parts) == 1 else replace(parts[0], graphics=content.graphics)
        edit.repaint(content, parts)
        parts_of[content] = parts
        starts.update(parts[bool(head) :])
    return cut(edit, element, starts, parts_of)


def _opens_replacement(element: Element, content: Content) -> bool:
    replaced = (each for each in element.elements() if each.actual_text is not None)
    return any(next(each.contents(), None) is content for each in replaced)


def _divided(content: Content, spots: Container[Spot]) -> list[list[Run]]:
    """The runs before the first spot, which may be none, and those from each spot on."""
    stretches: list[list[Run]] = [[]]
    for index, run in enumerate(content.runs):
        glyphs = run.glyphs()
        inner = [at for at in range(1, len(glyphs)) if Spot(content, index, at) in spots]
        opens = Spot(content, index) in spots
        if opens:
            stretches.append([])
        if not inner:
            stretches[-1].append(run)
            continue
        first, *others = (run.part(glyphs[a:b]) for a, b in pairwise([0, *inner, len(glyphs)]))
        stretches[-1].append(first)
        stretches += [[part] for part in others]
    return stretches


class Fragment(NamedTuple):
    """Text on one line with no wide gap in it, or a figure."""

    element: Element
    page: int
    box: Box
    size: float


def fragments_of(edit: Edit, element: Element) -> list[Fragment]:
    """The element cut around its figures, and at every line end and wide gap."""
    found: list[Fragment] = []
    unplaced: list[Kid] = []
    for _, group in groupby(
        element.kids, key=lambda kid: isinstance(kid, Element) and kid.role in roles.OPAQUE and kid
    ):
        part = edit.twin(element, [*unplaced, *group])
        shown = [content for content in part.contents() if content.box]
        unplaced = [] if shown else list(part.kids)
        if any(run.page and run.text.strip() for _, run in _runs(part)):
            found += _text_fragments(edit, part)
        elif shown and (box := union(each.box for each in shown if each.page == shown[0].page)):
            found.append(Fragment(part, shown[0].page, box, min(box[3] - box[1], _BODY_SIZE)))
    if not found:
        raise CannotCorrect("it needs text on a page, to go by its layout")
    last = found[-1].element
    return [*found[:-1], found[-1]._replace(element=replace(last, kids=(*last.kids, *unplaced)))]


def _text_fragments(edit: Edit, element: Element) -> list[Fragment]:
    """Boxes are turned so that the text runs upright."""
    inked = [(spot, run) for spot, run in _runs(element) if run.page and run.text.strip()]
    spots = []
    for (_, before), (spot, run) in pairwise(inked):
        gap = gap_between(before._replace(box=_ink(before)), run._replace(box=_ink(run)))
        widest = GUTTER if before.style.size == run.style.size else GUTTER / 2
        if (gap is None or gap > widest) and spot.is_free:
            spots.append(spot)
    found = []
    for part in cut_at(edit, element, spots):
        runs = [run for _, run in _runs(part) if run.text.strip()] or [inked[0][1]]
        box = union(upright(_ink(run), run.style.angle) for run in runs) or runs[0].box
        found.append(Fragment(part, runs[0].page, box, min(run.style.size for run in runs)))
    return found


def joined(fragments: Sequence[Fragment]) -> Fragment:
    first = fragments[0]
    element = replace(first.element, kids=tuple(kid for each in fragments for kid in each.element.kids))
    box = union(each.box for each in fragments if each.page == first.page)
    return first._replace(element=element, box=box or first.box)


def _ink(run: Run) -> Box:
    """A run's box, less the spaces at its ends."""
    if run.text == run.text.strip():
        return run.box
    return union(glyph.box for glyph in run.glyphs() if glyph.text.strip()) or run.box


def bands(spans: Iterable[tuple[float, float, T]], gap: float) -> list[list[T]]:
    """Things with a start and an end, grouped between the stretches wider than `gap` that none covers."""
    groups: list[list[T]] = []
    reach = 0.0
    for start, end, thing in sorted(spans, key=lambda span: span[:2]):
        if not groups or start - reach > gap:
            groups.append([])
            reach = end
        groups[-1].append(thing)
        reach = max(reach, end)
    return groups


def columns_of(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    em = median(each.size for each in fragments)
    return bands(((each.box[0], each.box[2], each) for each in fragments), GUTTER * em)


def rows_of(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    """From the top of the first page down. Lines that only touch are apart."""
    pages = bands(((each.page, each.page, each) for each in fragments), 0)
    spans = ([(-f.box[3] + f.size / 4, -f.box[1] - f.size / 4, f) for f in page] for page in pages)
    return [sorted(row, key=lambda each: each.box[0]) for page in spans for row in bands(page, 0)]


def paragraphs_of(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    """Page by page and column by column, cut where the space between lines grows."""
    found: list[list[Fragment]] = []
    for page in bands(((each.page, each.page, each) for each in fragments), 0):
        pending = [page]
        while pending:
            group = pending.pop()
            parts = columns_of(group)
            parts = parts if len(parts) > 1 else _between_gaps(rows_of(group))
            parts = parts if len(parts) > 1 else _side_by_side(parts[0])
            if len(parts) > 1:
                pending += reversed(parts)
            else:
                found += parts
    return found


def _side_by_side(fragments: list[Fragment]) -> list[list[Fragment]]:
    """Stacks of lines that are set too close for a gutter, such as a label beside its text."""
    stacks = bands(((each.box[0], each.box[2], each) for each in fragments), 0)
    is_apart = len(stacks) > 1 and all(len(rows_of(stack)) > 1 for stack in stacks)
    return stacks if is_apart else [fragments]


def _between_gaps(lines: list[list[Fragment]]) -> list[list[Fragment]]:
    gaps = [min(f.box[1] for f in a) - max(f.box[3] for f in b) for a, b in pairwise(lines)]
    usual = sorted(gaps)[(len(gaps) - 1) // 2] if gaps else 0.0
    groups = [list(lines[0])]
    for line, gap in zip(lines[1:], gaps, strict=True):
        if gap > usual + PARAGRAPH_GAP * line[0].size:
            groups.append([])
        groups[-1] += line
    return groups
