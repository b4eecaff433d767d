"""Details of elements: their attributes, their references, and the inside of formulas."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tagcorpus.engine.analysis.details.detail import Detail, as_block, first_pieces, first_words, page_of
from tagcorpus.engine.analysis.details.mathml import short_mathml
from tagcorpus.engine.analysis.elements import all_elements, elements_by_uid, nodes_by_element
from tagcorpus.engine.analysis.joined_lists import whole_lists
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.analysis.languages import is_language_tag
from tagcorpus.engine.analysis.surroundings import surroundings_of
from tagcorpus.engine.model import Element, Node, Passage, View, roles
from tagcorpus.engine.model.attributes import ARIA
from tagcorpus.engine.model.lists import items_of, label_of, numbering_of
from tagcorpus.engine.model.placeholders import is_placeholder
from tagcorpus.engine.model.tables import rows_of
from tagcorpus.engine.text import legible

SPOKEN_ATTRIBUTES = frozenset(["Phoneme", "Short", "Desc", "NoteType", "Role", "Checked"])
_BULLETS = ("None", "Unordered", "Disc", "Circle", "Square")
_PRINTED_FIELDS = {
    "rb": "radio button",
    "cb": "check box",
    "pb": "button",
    "tv": "edit field",
    "lb": "list box",
}
_STATES = {"on": "checked", "off": "not checked", "neutral": "partly checked"}
_DESCRIBED_ELSEWHERE = roles.OPAQUE | {"Link", "Annot"}


def element_details(view: View) -> Iterator[Detail]:
    yield from _of_tables_and_lists(view)
    for formula in view.with_role("Formula"):
        yield from _of_formula(formula)
    described = {piece.replaced_by for piece in view.pieces}
    for element in view.derived(all_elements):
        if element.attributes or element.refs or element.alt or element.lang is not None:
            yield from references(view, element, element.refs)
            for name, value in _said_of(view, element, element in described):
                yield from _of_element(view, element, name, value)
    for piece in view.pieces:
        for gloss in piece.content.glosses if piece.content.graphics and not piece.hidden else ():
            if gloss.alt and not is_placeholder(gloss.alt) and not piece.content.spoken.strip():
                yield Detail("description", legible(gloss.alt), "", piece.content.page, at=as_block([piece]))


def _of_element(
    view: View, element: Element, name: str, value: str, *, may_be_new: bool = False
) -> Iterator[Detail]:
    """Nothing for an element that a figure hides, or that a later page only repeats."""
    node = view.derived(nodes_by_element).get(element)
    # A table is known by its rows, since its caption may stand in it or beside it.
    parts = [row.element for row in rows_of(node)] if node and node.role == "Table" else [element]
    pieces = first_pieces(view, *parts)
    if pieces and (
        surroundings_of(view)[pieces[0].node.order].repeated or (node is None and _is_hidden(view, element))
    ):
        return
    at = node or (as_block(pieces) if pieces else None)
    may_be_new = may_be_new or name == "note_type"
    yield Detail(name, value, first_words(pieces), page_of(pieces, node), at=at, may_be_new=may_be_new)


def _is_hidden(view: View, element: Element) -> bool:
    return element in view.derived(_inside_figures)


def _inside_figures(view: View) -> set[Element]:
    outermost = (node for role in roles.OPAQUE for node in view.with_role(role) if node.parent)
    return {each for node in outermost for each in node.element.elements()}


def _said_of(view: View, element: Element, replaces_text: bool) -> Iterator[tuple[str, str]]:
    attributes = element.attributes
    if element.lang and not is_language_tag(element.lang):
        yield "malformed_lang", element.lang
    has_own_alt = element.alt and not replaces_text and element.role not in _DESCRIBED_ELSEWHERE
    if has_own_alt and not is_placeholder(element.alt or "") and not _names_a_widget(view, element):
        yield "description", legible(element.alt or "")
    for key, value in attributes.items():
        if key.startswith(ARIA):
            yield "aria", f"{key.removeprefix(ARIA)}={value}"
    if SPOKEN_ATTRIBUTES.isdisjoint(attributes):
        return
    if phoneme := legible(str(attributes.get("Phoneme", ""))):
        yield "phoneme", f"{view.derived(_alphabets).get(element, 'ipa')} {phoneme}"
    for name, key in (("short", "Short"), ("description", "Desc"), ("note_type", "NoteType")):
        if (text := legible(str(attributes.get(key, "")))) and (key, text) != ("NoteType", "None"):
            yield name, text
    if ("Role" in attributes or "Checked" in attributes) and not _names_a_widget(view, element):
        kind = _PRINTED_FIELDS.get(str(attributes.get("Role")), "field")
        can_be_checked = attributes.get("Role") in ("rb", "cb", None)
        yield (
            "printed_field",
            f"{kind}, {_STATES[str(attributes.get('Checked', 'off'))]}" if can_be_checked else kind,
        )


def _names_a_widget(view: View, element: Element) -> bool:
    node = view.derived(nodes_by_element).get(element) if element.role == "Form" else None
    return node is not None and any(each.subtype == "Widget" for each in node.annotations)


def _alphabets(view: View) -> dict[Element, object]:
    """PhoneticAlphabet holds for all beneath it."""
    found: dict[Element, object] = {}
    for element in view.derived(all_elements):
        if alphabet := element.attributes.get("PhoneticAlphabet", found.get(element)):
            found |= dict.fromkeys([element, *element.children], alphabet)
    return found


def references(view: View, element: Element, uids: Iterable[int]) -> Iterator[Detail]:
    for target in filter(None, map(view.derived(elements_by_uid).get, uids)):
        pieces = first_pieces(view, target)
        page = page_of(pieces)
        value = f"{first_words(pieces) or target.role}{f' (p{page})' if page else ''}"
        for found in _of_element(view, element, "refers_to", value, may_be_new=True):
            yield replace(found, leads_to=Passage(pieces) if pieces else None)


def _of_tables_and_lists(view: View) -> Iterator[Detail]:
    """Once for each, however many elements the pages cut it into."""
    for table in whole_tables(view):
        first = table.parts[0].element
        summaries = (legible(str(part.element.attributes.get("Summary", ""))) for part in table.parts)
        if summary := next((each for each in summaries if not is_placeholder(each)), None):
            yield from _of_element(view, first, "summary", summary)
        if table.header_cells:
            ties = "by position alone" if table.implicit_headers else "by Scope or Headers"
            for found in _of_element(view, first, "explicit_headers", ties, may_be_new=True):
                yield replace(found, is_apt=not table.implicit_headers)
    for whole in whole_lists(view):
        start = whole.parts[0]
        attributes = start.element.attributes
        if attributes.get("ContinuedList") or "ContinuedFrom" in attributes:
            yield from _of_element(view, start.element, "continues", "an earlier list", may_be_new=True)
        if (numbering := numbering_of(start)) and numbering not in _BULLETS:
            # Labels are read as they stand. Without them a reader counts for itself, in this style.
            labelled = all(map(label_of, items_of(start)))
            value = "Ordered" if labelled and numbering != "Description" else numbering
            yield from _of_element(view, start.element, "numbering", value, may_be_new=labelled)


def _of_formula(formula: Node) -> Iterator[Detail]:
    view, page = formula.view, page_of(formula.pieces)
    if formula.has_mathml and (mathml := short_mathml(formula.element)):
        yield from _of_element(view, formula.element, "mathml", mathml, may_be_new=True)
    is_bare = not formula.alt and not formula.has_mathml
    text = legible(formula.painted) if is_bare else ""
    yield Detail("formula_text", text, "", page, at=formula, heard=bool(text), may_be_new=True)
    for label in (each for each in formula.swallowed if each.role == "Lbl"):
        pieces = [view.claims[each] for each in label.contents() if each in view.claims]
        if text := legible(Passage(pieces).painted):
            yield Detail("formula_label", text, "", page_of(pieces), at=as_block(pieces), may_be_new=True)
