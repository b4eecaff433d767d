"""Taking elements and content apart."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tagcorpus.engine.edit.editing import Edit, Kid
from tagcorpus.engine.model import Content, Element, Node, Run, roles
from tagcorpus.engine.model.spacing import WORD_GAP, gap_between
from tagcorpus.engine.text import squash

_KEPT_WHOLE = roles.OPAQUE | roles.NOTES | {"L", "Table", "TOC"} | (roles.INLINE - roles.LIST_PARTS)


class _Level(NamedTuple):
    element: Element
    remaining: Iterator[Kid]
    kids: list[Kid]


def cut(
    edit: Edit,
    element: Element,
    before: Container[Kid],
    parts_of: Mapping[Kid, Sequence[Kid]] | None = None,
) -> list[Element]:
    """The element as several, a new one starting at each of `before`, however deep that lies."""
    started: set[Element] = set()

    def enter(each: Element) -> _Level:
        return _Level(each, (part for kid in each.kids for part in (parts_of or {}).get(kid, [kid])), [])

    def close(level: _Level, into: list[Kid]) -> None:
        if level.kids or not level.element.kids:
            again = level.element in started
            kids = tuple(level.kids)
            into.append(edit.twin(level.element, kids) if again else replace(level.element, kids=kids))
            started.add(level.element)
            level.kids.clear()

    done: list[Kid] = []
    stack = [enter(element)]
    while stack:
        kid = next(stack[-1].remaining, None)
        if kid is None:
            close(stack.pop(), stack[-1].kids if stack else done)
            continue
        if kid in before:
            for depth in reversed(range(len(stack))):
                close(stack[depth], stack[depth - 1].kids if depth else done)
        if isinstance(kid, Element):
            stack.append(enter(kid))
        else:
            stack[-1].kids.append(kid)
    return [part for part in done if isinstance(part, Element)]


def unwrapped(edit: Edit, element: Element) -> list[Kid]:
    """What an element holds, in a Span if that is needed to keep its language or ActualText."""
    if element.lang or element.actual_text is not None:
        return [edit.new("Span", element.kids, lang=element.lang, actual_text=element.actual_text)]
    return list(element.kids)


def run_together(edit: Edit, *elements: Element) -> list[Kid]:
    """What the elements hold, as the inside of one block. Lists, tables and figures stay whole."""
    flat: list[Kid] = []
    pending = [kid for element in elements for kid in unwrapped(edit, element)][::-1]
    while pending:
        kid = pending.pop()
        if isinstance(kid, Element) and kid.role not in _KEPT_WHOLE:
            pending.extend(reversed(unwrapped(edit, kid)))
        elif isinstance(kid, Element) and kid.role in roles.DEFAULT_WRAPPERS and _holds_blocks(kid):
            pending.extend(reversed(kid.kids))
        else:
            flat.append(kid)
    return flat


def _holds_blocks(element: Element) -> bool:
    return any(roles.always_block(each.role) for each in element.elements())


def with_runs(content: Content, runs: Sequence[Run], *, artifact: bool = False) -> Content:
    return Content(content.page, tuple(runs), artifact=artifact, stream=content.stream)


def is_divisible(content: Content) -> bool:
    """Whether it is only text, and none of it under an ActualText."""
    return bool(content.runs) and not content.graphics and all(run.actual is None for run in content.runs)


def lines_of(content: Content) -> list[Content]:
    if not is_divisible(content):
        return [content]
    lines = [[content.runs[0]]]
    for run in content.runs[1:]:
        if gap_between(lines[-1][-1], run) is None:
            lines.append([])
        lines[-1].append(run)
    return [content] if len(lines) == 1 else [with_runs(content, line) for line in lines]


def words_and_spaces(content: Content) -> list[list[Run]]:
    """Its runs in stretches that are, by turns, painted spaces and all else."""
    parts = [
        run.part(list(glyphs))
        for run in content.runs
        for _, glyphs in groupby(run.glyphs(), key=lambda glyph: glyph.text.isspace())
    ]
    return [list(runs) for _, runs in groupby(parts, key=lambda run: run.text.isspace())]


class Halves(NamedTuple):
    head: Element
    tail: Element
    head_text: str
    tail_text: str


def halve(edit: Edit, block: Node) -> Halves | None:
    """Cut a block between two words of its own text. None if it has no such place."""
    pieces = list(block.pieces)
    own = [
        index
        for index, piece in enumerate(pieces)
        if piece.node is block
        and piece.replacement is None
        and is_divisible(piece.content)
        and len(edit.ancestry.holders[piece.content]) == 1
    ]
    edit.random.shuffle(own)
    for index in own:
        content = pieces[index].content
        places = _word_starts(content.runs)
        if not places:
            continue
        first, second = _cut_content(content, *edit.random.choice(places))
        head_text = " ".join([*(piece.spoken for piece in pieces[:index]), first.painted])
        tail_text = " ".join([second.painted, *(piece.spoken for piece in pieces[index + 1 :])])
        if squash(head_text) and squash(tail_text):
            edit.repaint(content, [first, second])
            head, tail = cut(edit, block.element, {second}, {content: [first, second]})
            return Halves(head, tail, head_text, tail_text)
    return None


def _word_starts(runs: Sequence[Run]) -> list[tuple[int, int]]:
    """The run and the glyph at which each word but the first begins."""
    places = []
    after_space = False
    for index, run in enumerate(runs):
        if index:
            gap = gap_between(runs[index - 1], run)
            after_space = after_space or gap is None or gap > WORD_GAP
        for at, glyph in enumerate(run.glyphs()):
            if after_space and not glyph.text.isspace():
                places.append((index, at))
            after_space = glyph.text.isspace()
    return places


def _cut_content(content: Content, index: int, at: int) -> tuple[Content, Content]:
    """Only the run at the cut is taken apart, as a reader of the file would find it."""
    before, (run, *after) = content.runs[:index], content.runs[index:]
    if not at:
        return with_runs(content, before), with_runs(content, [run, *after])
    head, tail = run.part(run.glyphs()[:at]), run.part(run.glyphs()[at:])
    return with_runs(content, [*before, head]), with_runs(content, [tail, *after])
