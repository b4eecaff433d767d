"""Taking elements and content apart."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from tagcorpus.engine.edit.editing import Edit, Kid
from tagcorpus.engine.model import Content, Element, Run, roles
from tagcorpus.engine.model.spacing import gap_between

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
