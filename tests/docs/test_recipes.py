"""Each recipe passes on a right document, and fails on a wrong one for each thing that it promises."""

import pytest

from support.manual import examples
from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.model import Annotation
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

# By heading: the right document's elements, then those of each wrong one.
CASES = {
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
    right, *wrong = (evaluate(document(*elements), spec) for elements in CASES[recipe.heading])
    assert right.failures == []
    for report in wrong:
        assert {result.kind for result in report.failures} & {each.kind for each in spec.assertions}
        assert not any("could not evaluate" in result.reason for result in report.failures)
