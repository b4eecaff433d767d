"""Harmless changes that add or remove elements which say nothing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.engine.edit.editing import Kid
from tagcorpus.engine.model import Element, View, roles

_BODIES = roles.CELLS | {"LBody"}
_LONGEST_GROUP = 4


_ONLY_PLACING = frozenset(["BBox", "Placement", "WritingMode", "T"])


def some_elements(edit: RandomEdit, share: float) -> list[Element]:
    """A share of the elements, but for the root and MathML, whose names and nesting are their meaning."""
    elements = list(edit.ancestry.root.elements())[1:]
    in_math = {kid for each in elements if each.mathml for kid in each.children}
    plain = (each for each in elements if not each.mathml and each not in in_math)
    return [each for each in plain if edit.random.random() < share]


def _pointed_at(view: View) -> set[int]:
    targets = {uid for element in view.root.element.elements() for uid in element.refs}
    annotations = (annotation for page in view.document.pages for annotation in page.annotations)
    return targets | {each.target_element for each in annotations if each.target_element is not None}


def _says_nothing(edit: RandomEdit, element: Element) -> bool:
    spoken = element.lang or element.alt or element.actual_text is not None
    spoken = spoken or not _ONLY_PLACING.issuperset(element.attributes)
    return not spoken and not element.refs and element.uid not in edit.view.derived(_pointed_at)


def _is_block(kid: Kid) -> bool:
    return isinstance(kid, Element) and kid.role not in roles.INLINE


def _has_block_edges(kids: Sequence[Kid]) -> bool:
    """Whether a grouping wrapper around these would neither cut nor join anonymous blocks."""
    return bool(kids) and _is_block(kids[0]) and _is_block(kids[-1])


def _wrap_kids(edit: RandomEdit, element: Element) -> list[Element]:
    inline = sorted(edit.view.wrappers & roles.INLINE)
    grouping = sorted(edit.view.wrappers & roles.CONTAINERS)
    kids: list[Kid] = []
    start = 0
    while start < len(element.kids):
        group = element.kids[start : start + edit.random.randint(1, _LONGEST_GROUP)]
        start += len(group)
        choices = grouping if _has_block_edges(group) else inline
        wrap = choices and edit.random.random() < 0.7
        kids += [edit.new(edit.random.choice(choices), group)] if wrap else group
    return [replace(element, kids=tuple(kids))]


def wrappers_added(edit: RandomEdit, share: float) -> None:
    """Wrappers are put around content and elements, at every depth."""
    for element in some_elements(edit, share) if edit.view.wrappers else ():
        if element.kids:
            edit.transform(element, partial(_wrap_kids, edit))


def _unwrap(element: Element) -> Sequence[Kid]:
    return element.kids if element.role in roles.INLINE or _has_block_edges(element.kids) else [element]


def wrappers_removed(edit: RandomEdit, share: float) -> None:
    """Wrappers are removed, unless they carry text, a language or a spoken attribute, or bound an anonymous block."""
    for element in some_elements(edit, share):
        if element.role in edit.view.wrappers and _says_nothing(edit, element):
            edit.transform(element, _unwrap)


def _is_row(kid: Kid) -> bool:
    return isinstance(kid, Element) and kid.role == "TR"


def _group_rows(edit: RandomEdit, table: Element) -> list[Element]:
    kids: list[Kid] = []
    for are_rows, stretch in groupby(table.kids, key=_is_row):
        rows = list(stretch)
        if not are_rows:
            kids += rows
        elif len(rows) < 3 or any(_spans_rows(row) for row in rows):
            kids.append(edit.new("TBody", rows))
        else:
            kids += [edit.new("THead", rows[:1]), edit.new("TBody", rows[1:-1]), edit.new("TFoot", rows[-1:])]
    return [replace(table, kids=tuple(kids))]


def _spans_rows(row: Kid) -> bool:
    return isinstance(row, Element) and any(cell.attributes.get("RowSpan", 1) != 1 for cell in row.children)


def row_groups_added(edit: RandomEdit, share: float) -> None:
    """Rows are put in THead, TBody and TFoot."""
    for element in some_elements(edit, share):
        if element.role == "Table" and any(map(_is_row, element.kids)):
            edit.transform(element, partial(_group_rows, edit))


def row_groups_removed(edit: RandomEdit, share: float) -> None:
    """THead, TBody and TFoot are removed."""
    for element in some_elements(edit, share):
        if element.role in roles.ROW_GROUPS and _says_nothing(edit, element):
            edit.transform(element, _unwrap)


def _before_sublists(body: Element) -> tuple[Kid, ...]:
    end = len(body.kids)
    while end and isinstance(last := body.kids[end - 1], Element) and last.role == "L":
        end -= 1
    return body.kids[:end]


def _is_inline(kid: Kid) -> bool:
    inside = kid.elements() if isinstance(kid, Element) else ()
    return all(each.role in roles.INLINE or each.role in roles.OPAQUE for each in inside)


def _add_paragraph(edit: RandomEdit, body: Element) -> list[Element]:
    text = _before_sublists(body)
    return [replace(body, kids=(edit.new("P", text), *body.kids[len(text) :]))]


def only_paragraph_added(edit: RandomEdit, share: float) -> None:
    """The text of a cell or list body is put in a P."""
    for element in some_elements(edit, share):
        if element.role in _BODIES and (text := _before_sublists(element)) and all(map(_is_inline, text)):
            edit.transform(element, partial(_add_paragraph, edit))


def only_paragraph_removed(edit: RandomEdit, share: float) -> None:
    """The only P of a cell or list body is removed."""
    for element in some_elements(edit, share):
        text = _before_sublists(element) if element.role in _BODIES else ()
        only = text[0] if len(text) == 1 else None
        if isinstance(only, Element) and only.role == "P" and _says_nothing(edit, only):
            edit.transform(only, lambda paragraph: paragraph.kids)


STEPS = (
    wrappers_added,
    wrappers_removed,
    row_groups_added,
    row_groups_removed,
    only_paragraph_added,
    only_paragraph_removed,
)
