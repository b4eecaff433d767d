"""Faults in what is said beside the text, or in its place."""

from dataclasses import replace
from typing import Any

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described
from tagcorpus.engine.model import Annotation, Element, Node, View
from tagcorpus.engine.text import squash

_WRONG_WORDS = "Xyzzy plugh"
_SENTENCE = 20
"""Letters and digits: too many for an abbreviation."""


def _sentences(view: View) -> list[Node]:
    """Paragraphs that are read as they are painted."""
    return [
        each
        for each in view.derived(sites.paragraphs)
        if len(squash(each.quote)) > _SENTENCE
        and each.text == each.painted
        and not each.element.attributes.get("E")
    ]


def _with(element: Element, **changes: Any) -> dict[str, object]:
    """Its attributes, less those that are given as None."""
    return {key: value for key, value in {**element.attributes, **changes}.items() if value is not None}


def _tables_with_summary(view: View) -> list[Node]:
    return [each for each in sites.editable(view, "Table") if each.element.attributes.get("Summary")]


def _tables_with_scopes(view: View) -> list[Node]:
    """Those in which Scope, and nothing else, ties every header to its cells."""
    found = []
    for table in sites.editable(view, "Table"):
        headers = [each for each in table.descendants if each.role == "TH"]
        scoped = all("Scope" in each.element.attributes for each in headers)
        plain = not any(
            "Headers" in each.element.attributes or each.role == "Table" for each in table.descendants
        )
        if scoped and plain and any(map(sites.has_words, headers)):
            found.append(table)
    return found


def _owned(view: View, role: str, subtype: str) -> list[tuple[Node, Annotation]]:
    owners = (node for node in sites.editable(view, role) if not node.raw_alt)
    return [
        (node, each)
        for node in owners
        for each in node.annotations
        if each.subtype == subtype and not each.hidden
    ]


def _described_links(view: View) -> list[tuple[Node, Annotation]]:
    return [(link, each) for link, each in _owned(view, "Link", "Link") if squash(each.contents or "")]


def _named_fields(view: View) -> list[tuple[Node, Annotation]]:
    return [
        (form, each) for form, each in _owned(view, "Form", "Widget") if squash(each.accessible_name or "")
    ]


def _formulas_with_file(view: View) -> list[Node]:
    return [each for each in sites.editable(view, "Formula") if "</mi>" in (each.element.mathml_file or "")]


def _equation_numbers(view: View) -> list[tuple[Node, Element]]:
    labels = ((node, each) for node in sites.editable(view, "Formula") for each in node.swallowed)
    return [
        (node, each)
        for node, each in labels
        if each.role == "Lbl" and any(squash(content.painted) for content in each.contents())
    ]


def _referring(view: View) -> list[Node]:
    known = {each.uid for each in view.root.element.elements()}
    return [each for each in sites.editable(view, "TOCI", "Reference") if known & set(each.element.refs)]


@fault(_sentences, codes=["text_hidden"], diff="text changed|missing")
def text_under_alt(edit: RandomEdit, paragraph: Node) -> Damage:
    """A paragraph is given an Alt or an E, which is read in its place."""
    if edit.random.random() < 0.5:
        edit.update(paragraph.element, alt=_WRONG_WORDS)
    else:
        edit.update(paragraph.element, attributes=_with(paragraph.element, E=_WRONG_WORDS))
    return Damage(f'{described(paragraph)} read as "{_WRONG_WORDS}"', (paragraph,))


@fault(_sentences, codes=["language_wrong", "no_lang"], diff="language changed", strict_only=True)
def language_emptied(edit: RandomEdit, paragraph: Node) -> Damage | None:
    """A paragraph is given an empty Lang, which says that its language is unknown."""
    inherits = all(
        piece.lang_of(run) == paragraph.lang for piece in paragraph.pieces for run in piece.content.runs
    )
    has_own = any(each.lang for each in list(paragraph.element.elements())[1:]) or any(
        r.lang for r in paragraph.runs
    )
    if not paragraph.lang or not inherits or has_own or not any(map(str.isalpha, paragraph.text)):
        return None
    edit.update(paragraph.element, lang="")
    return Damage(f"{described(paragraph)} given an empty Lang", (paragraph,))


@fault(_sentences, codes=["text_style_changed"], diff="detail changed", strict_only=True)
def decoration_changed(edit: RandomEdit, paragraph: Node) -> Damage:
    """Struck-out text is made plain, or a plain paragraph is said to be struck out."""
    elements = paragraph.element.elements()
    struck = next(
        (each for each in elements if each.attributes.get("TextDecorationType") == "LineThrough"), None
    )
    changed = struck or paragraph.element
    edit.update(changed, attributes=_with(changed, TextDecorationType=None if struck else "LineThrough"))
    return Damage(f"{described(paragraph)} {'is no longer' if struck else 'is'} struck out", (paragraph,))


@fault(_tables_with_summary, codes=["table_summary_changed"], diff="detail changed", strict_only=True)
def summary_lost(edit: RandomEdit, table: Node) -> Damage:
    """A table loses its Summary."""
    edit.update(table.element, attributes=_with(table.element, Summary=None))
    return Damage(f"the Summary of {described(table)} removed", (table,))


@fault(
    _tables_with_scopes,
    codes=["headers_undetermined", "cell_headers_wrong"],
    diff="detail changed|headers changed",
    strict_only=True,
)
def scopes_lost(edit: RandomEdit, table: Node) -> Damage:
    """No header cell of a table has its Scope."""
    for cell in (each.element for each in table.descendants if each.role == "TH"):
        edit.update(cell, attributes=_with(cell, Scope=None))
    return Damage(f"every Scope of {described(table)} removed", (table,))


@fault(
    _described_links,
    codes=["link_description_changed", "link_without_description"],
    diff="detail changed",
    strict_only=True,
)
def link_description_lost(edit: RandomEdit, site: tuple[Node, Annotation]) -> Damage:
    """A link's annotation loses its Contents."""
    link, annotation = site
    edit.change_annotation(annotation, replace(annotation, contents=None))
    return Damage(f"the description of {described(link)} removed", (link,), annotation.page)


@fault(_named_fields, codes=["field_name_changed"], diff="detail changed", strict_only=True)
def field_renamed(edit: RandomEdit, site: tuple[Node, Annotation]) -> Damage:
    """A field is announced by a name that has nothing to do with it."""
    form, widget = site
    edit.change_annotation(widget, replace(widget, accessible_name=_WRONG_WORDS))
    return Damage(f'the field "{widget.field_name}" called "{_WRONG_WORDS}"', (form,), widget.page)


@fault(_formulas_with_file, codes=["formula_changed"], diff="detail changed", strict_only=True)
def mathml_changed(edit: RandomEdit, formula: Node) -> Damage:
    """A formula's MathML has a term that the formula does not."""
    markup = (formula.element.mathml_file or "").replace("</mi>", "</mi><mo>!</mo>", 1)
    edit.update(formula.element, mathml_file=markup)
    return Damage(f"the MathML of {described(formula)} changed", (formula,))


@fault(_equation_numbers, codes=["formula_label_changed"], diff="detail changed", strict_only=True)
def equation_number_lost(edit: RandomEdit, site: tuple[Node, Element]) -> Damage:
    """The number of an equation is made an artifact."""
    formula, label = site
    edit.make_artifacts(label.contents())
    return Damage(f"the number of {described(formula)} made an artifact", (formula,))


@fault(_referring, codes=["reference_changed"], diff="detail changed", strict_only=True)
def reference_lost(edit: RandomEdit, node: Node) -> Damage:
    """A contents entry or a citation loses its Ref."""
    edit.update(node.element, refs=())
    return Damage(f"the Ref of {described(node)} removed", (node,))
