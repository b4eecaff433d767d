"""Each recipe passes on a right document, and fails on a wrong one for each thing that it promises."""

from dataclasses import replace

import pytest

from support.manual import examples
from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.model import Annotation, Bookmark
from tagcorpus.engine.spec.load import load_spec_text


def figure(alt):
    return el("Figure", image((0, 0, 9, 9)), alt=alt)


def link(words, target):
    return el("P", el("Link", words, Annotation("Link", 1, target=target)))


def rows(*made):
    return el("Table", *(el("TR", *cells) for cells in made))


def nested(depth):
    return el("L", el("LI", el("LBody", "Item", *([nested(depth - 1)] if depth > 1 else []))))


def sections(*names):
    return [el("H2", name) for name in names]


H1, H2, GRID, TWICE = el("H1", "Bill"), el("H2", "Summary"), table([["a", "b"], ["c", "d"]]), text("Twice")
SCOPED, UNSCOPED = rows([el("TH", "Fare", Scope="Row")]), rows([el("TH", "Fare")])


def field(name):
    return el(
        "Form",
        Annotation(
            "Widget", 1, 0, (72, 400, 172, 412), field_name="f", field_type="Tx", accessible_name=name
        ),
    )


def with_footers(artifact):
    footers = [text(f"Harbour office, page {page}", y=30, page=page, artifact=artifact) for page in (1, 2, 3)]
    body = [el("P", text(words, page=page)) for page, words in enumerate(["Fees", "Berths", "Tides"], 1)]
    return (
        document(*body, outside=footers)
        if artifact
        else document(*body, *(el("P", each) for each in footers))
    )


def sections_with(role):
    body = "The boats leave the pier on the hour, and come back before the tide turns again."
    return [
        el("H1", text("Guide", y=740, size=20, bold=True)),
        *(el("P", text(body, y=y)) for y in (710, 690)),
        el(role, text("Opening hours", y=650, size=14, bold=True)),
        *(el("P", text(body, y=y)) for y in (625, 605)),
    ]


NUMBERED = numbered_list(["One", "Two"])

# By heading: the right document or its elements, then each wrong one.
CASES = {
    "There is a title, any title": (document(H1, title="Bill"), [H1], document(H1, title=" ")),
    "Long documents have bookmarks": (
        document(H1, pages=10, bookmarks=[Bookmark("Bill", 1)]),
        document(H1, pages=10),
        document(H1, pages=5),
    ),
    "All content is tagged or an artifact": (
        document(H1, outside=[text("Draft", y=300, artifact=True), image((0, 0, 99, 99), artifact=True)]),
        document(H1, outside=[text("Lost words", y=300)]),
        document(H1, outside=[image((0, 0, 99, 99))]),
    ),
    "Running footers, if any, are artifacts": (with_footers(True), with_footers(False)),
    "Headings are unique": (sections("Summary", "Charges"), sections("Summary", "Charges", "SUMMARY")),
    "No bold paragraph poses as a heading": (sections_with("H2"), sections_with("P")),
    "Every data cell has a header": (
        [GRID],
        [table([["a", "b"]], header=False)],
        [rows([el("TH", "a")], [el("TD", "b"), el("TD", "c")])],
    ),
    "Every table is regular": ([GRID], [table([["a", "b", "c"], ["d", "e"], ["f", "g", "h"]])]),
    "Numbered lists say so": ([replace(NUMBERED, attributes={"ListNumbering": "Decimal"})], [NUMBERED]),
    "Every field has a name": ([field("Your name")], [field(None)]),
    "One H1, and it comes first": ([H1, H2], [H2, H1], [H1, H1, H2]),
    "No skipped levels": ([H1, H2], [H1, el("H3", "Deep")]),
    "No empty headings": ([H1], [H1, el("H2", " ")]),
    "No paragraph tagged as a heading": ([H1], [el("H1", "word " * 30)]),
    "Required sections, in order": (
        sections("Summary", "News", "Charges", "How to pay"),
        sections("Charges", "Summary", "How to pay"),
    ),
    "Page numbers are not read as content": ([el("P", "See page 2")], [el("P", "Page 2 of 3")]),
    "Every figure has real alt text": ([figure("A ferry")], [H1, figure(None)], [figure("ferry.png")]),
    'Alt text is short, and does not say "image of"': (
        [figure("A ferry")],
        [figure("A photo of it")],
        [figure("x" * 250)],
    ),
    "The logo is named": ([figure("Island Ferries logo")], [figure("Logo")]),
    "Captions are tagged as captions": (
        [el("Caption", el("P", "Figure 1: Map"))],
        [el("P", "Figure 1: Map")],
    ),
    "Every table has header cells": ([GRID], [GRID, table([["a"]], header=False)]),
    "Header cells have a scope": ([SCOPED], [UNSCOPED]),
    "No tables for layout": (
        [GRID],
        [table([["a", "b"]])],
        [table([["a"], ["b"]])],
        [rows([el("TD", H1), el("TD", "b")], [el("TD", "c"), el("TD", "d")])],
    ),
    "An invoice ends with its total, in a row with a header": (
        [rows([el("TH", "Tax"), el("TD", "1")], [el("TH", "Total"), el("TD", "£9")])],
        [rows([el("TD", "Total"), el("TD", "£9")])],
        [rows([el("TH", "Total"), el("TD", "£9")], [el("TH", "Tax"), el("TD", "1")])],
    ),
    "No typed bullets in paragraphs": ([el("L", el("LI", el("P", "• One")))], [el("P", "• One")]),
    "Lists hold only items, and items stand in lists": (
        [numbered_list(["One"])],
        [el("L", el("P", "One"))],
        [el("LI", "One")],
    ),
    "Lists nest at most three deep": ([nested(3)], [nested(4)]),
    "Every link leads somewhere, over HTTPS": (
        [link("Fares", "https://example.org")],
        [link("Fares", "http://example.org")],
        [link("Fares", None)],
    ),
    "Link text says where it leads": ([link("More fares", "#page=1")], [link("Click here", "#page=1")]),
    "A passage in another language is marked": ([el("P", "Croeso!", lang="cy-GB")], [el("P", "Croeso!")]),
    "No template placeholder is left": ([el("P", "Dear reader")], [el("P", "Dear {{ name }}")]),
    "No empty paragraphs for spacing": ([H1, el("P", "Text")], [H1, el("P", " ")]),
    "Nothing is left out of the tree, or read twice": (
        [el("P", TWICE)],
        [el("P", TWICE), el("P", TWICE)],
        [H1, el("Artifact", "Lost words")],
    ),
    "Adopt a rule before the generator meets it": ([H1, UNSCOPED, link("Fares", None)], [H1, SCOPED]),
}


@pytest.mark.parametrize(
    "recipe", examples("yaml", page="docs/recipes.md"), ids=lambda recipe: recipe.heading
)
def test_a_recipe_tells_right_from_wrong(recipe):
    spec = load_spec_text(f"spec_version: 1\n{recipe.code}")
    documents = (document(*each) if isinstance(each, list) else each for each in CASES[recipe.heading])
    right, *wrong = (evaluate(each, spec) for each in documents)
    assert right.failures == []
    for report in wrong:
        assert {result.kind for result in report.failures} & {each.kind for each in spec.assertions}
        assert not any("could not evaluate" in result.reason for result in report.failures)
