"""A formula's MathML in short: what is spoken of it, whether it is in elements or in a file."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tagcorpus.engine.model import Content, Element
from tagcorpus.engine.model.attributes import MATHML
from tagcorpus.engine.text import collapse

_TOKENS = frozenset(["mi", "mn", "mo", "ms", "mtext"])
_ONLY_GROUPING = frozenset(["", "math", "mrow", "mstyle", "mpadded", "semantics"])
_HOLDING_A_ROW = frozenset(["msqrt", "mtd", "menclose", "merror"])
_SILENT = frozenset(["annotation", "annotation-xml", "mspace", "mphantom"])
_SPOKEN_ATTRIBUTES = ("alttext", "arg", "close", "intent", "linethickness", "mathvariant", "notation", "open")


class _Start(NamedTuple):
    name: str
    attributes: Mapping[str, object]


_Event = _Start | str | None
"""An element starts, there is text, or an element ends."""


def short_mathml(formula: Element) -> str:
    """Such as `mfrac(a, b) + 1`; empty if it has none."""
    markup = next((each.mathml_file for each in formula.elements() if each.mathml_file), None)
    stack: list[tuple[_Start, list[str]]] = [(_Start("", {}), [])]
    for event in _of_markup(markup) if markup else _of_elements(formula):
        if isinstance(event, _Start):
            stack.append((event, []))
        elif event is not None:
            stack[-1][1].append(event)
        elif said := _in_short(*stack.pop()):
            stack[-1][1].append(said)
    return collapse(" ".join(stack[0][1]))


def _in_short(start: _Start, parts: list[str]) -> str:
    name = start.name
    if name in _SILENT:
        return ""
    given = " ".join(
        f"{key}={start.attributes[key]}" for key in _SPOKEN_ATTRIBUTES if key in start.attributes
    )
    given = given and f"[{given}]"
    if name in _TOKENS:
        return collapse("".join(parts)) + given
    parts = [part for part in map(collapse, parts) if part]
    if name in _ONLY_GROUPING and not given:
        return " ".join(parts)
    return f"{name}{given}({(' ' if name in _HOLDING_A_ROW | _ONLY_GROUPING else ', ').join(parts)})"


def _of_markup(markup: str) -> Iterator[_Event]:
    from lxml import etree

    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, encoding="utf-8")
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if root is None:
        yield markup
        return
    for action, element in etree.iterwalk(root, events=("start", "end")):
        if action == "end":
            yield from (None, element.tail or "")
        else:
            name = element.tag.rpartition("}")[2].rpartition(":")[2] if isinstance(element.tag, str) else ""
            yield from (_Start(name, dict(element.attrib) if name else {}), element.text or "")


def _of_elements(formula: Element) -> Iterator[_Event]:
    pending: list[tuple[Element | Content | None, bool]] = [(formula, False)]
    while pending:
        item, in_math = pending.pop()
        if item is None:
            yield None
        elif isinstance(item, Content):
            yield item.spoken if in_math else ""
        else:
            if item.mathml:
                in_math = True
                yield _Start(item.role, {key.removeprefix(MATHML): v for key, v in item.attributes.items()})
                pending.append((None, True))
            if in_math and item.actual_text is not None:
                yield item.actual_text
            else:
                pending += [(kid, in_math) for kid in item.kids[::-1] if isinstance(kid, Element | Content)]
