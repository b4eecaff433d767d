from dataclasses import replace

import pytest

import tagcorpus
from support.scoring import flags
from support.trees import document, el, image, text
from tagcorpus.engine.model import Annotation, Problem

SENTENCE = "The boats leave from the north pier every day of the week."
BODY = text(SENTENCE, y=680)
BIG = text("Timetable", y=700, size=14)


def lines(*strings, x=72, y=600, **options):
    return [text(string, x, y - 14 * n, **options) for n, string in enumerate(strings)]


def item(label, body, y, x=72):
    return el("LI", el("Lbl", text(label, x, y)), el("LBody", text(body, x + 20, y)))


def listed(*labels, y=600, **attributes):
    return el("L", *(item(label, "Ferry", y - 14 * n) for n, label in enumerate(labels)), **attributes)


def paragraphs(contents):
    return [el("P", content) for content in contents]


HEADING = lines("Before you", "board", size=12)
PROSE = lines("The boats leave from the north pier and", "come back by the south one at night.")
STEPS = lines("1. Buy a ticket", "2. Wait at the gate")
STACK = paragraphs(lines("First of all.", "Second of all."))
COLUMN = [el("P", *lines(SENTENCE, SENTENCE, x=200, y=y)) for y in (600, 565, 530)]
SIDEBAR = el("P", *lines("A note in", "the margin."))
CELLS = [
    [text(word, 72 + 100 * n, y) for n, word in enumerate(["Adult", "five", "nine"])] for y in (600, 586, 572)
]
RULE = image((72, 500, 400, 501), kind="path")
LONG = [text(SENTENCE * 3, y=y, size=4) for y in (600, 590)]

PAIRS = {
    "paragraph_looks_like_heading": ([el("H1", BIG), el("P", BODY)], [el("P", BIG), el("P", BODY)]),
    "heading_looks_like_paragraph": ([el("H1", BIG), el("P", BODY)], [el("H1", BIG), el("H2", BODY)]),
    "heading_split": ([el("H1", *HEADING)], [el("H1", line) for line in HEADING]),
    "heading_level_skip": ([el("H1", "One"), el("H2", "Two")], [el("H1", "One"), el("H3", "Two")]),
    "heading_level_against_size": (
        [el("Title", text("Guide", y=750, size=30)), el("H1", BIG)],
        [el("H1", text("Guide", y=750, size=30)), el("H1", BIG)],
    ),
    "mixed_headings": ([el("H1", "One"), el("H2", "Two")], [el("H1", "One"), el("H", "Two")]),
    "h1_flood": (
        [el("H1", text(f"Part {'abcd'[page - 1]}", y=400, page=page)) for page in range(1, 5)],
        [el("H1", text("Guide", y=400, page=page)) for page in range(1, 5)],
    ),
    "paragraph_split": ([el("P", *PROSE)], paragraphs(PROSE)),
    "paragraphs_look_like_list": ([listed("1.", "2.", ListNumbering="Decimal")], paragraphs(STEPS)),
    "paragraphs_look_like_table": (
        [el("Table", *(el("TR", *(el("TD", cell) for cell in row)) for row in CELLS))],
        [el("P", *row) for row in CELLS],
    ),
    "list_looks_like_paragraphs": (
        paragraphs(LONG),
        [el("L", *(el("LI", el("LBody", line)) for line in LONG))],
    ),
    "list_split": ([listed("1.", "2."), listed("1.", y=500)], [listed("1.", "2."), listed("3.", y=572)]),
    "list_label_wrong": ([listed("•", "•")], [el("L", *(el("LI", el("LBody", step)) for step in STEPS))]),
    "list_numbering": (
        [listed("i.", "ii.", ListNumbering="LowerRoman")],
        [listed("i.", "ii.", ListNumbering="Disc")],
    ),
    "order_against_layout": (STACK, STACK[::-1]),
    "order_inside_block": ([el("P", *PROSE)], [el("P", *PROSE[::-1])]),
    "text_made_artifact": ([el("P", BODY), el("P", *PROSE)], [el("P", BODY), el("Artifact", *PROSE)]),
    "decoration_made_figure": ([el("P", BODY), el("Artifact", RULE)], [el("Figure", RULE, alt="A divider")]),
    "unmapped_role": ([el("P", BODY, tag="Body")], [el("Body", BODY)]),
    "undecodable_text": ([el("P", "O\ufffdce", actual_text="Office")], [el("P", "O\ufffdce")]),
    "empty_elements": ([el("P", BODY), el("Div")], [el("P", BODY), el("P", " ")]),
    "formula_without_alt": ([el("Formula", "x", alt="Ex")], [el("Formula", "x")]),
    "figure_hides_structure": (
        [el("Figure", BIG, alt="A sign")],
        [el("Figure", el("H1", BIG), alt="A sign")],
    ),
}


@pytest.mark.parametrize("code", PAIRS)
def test_raised_on_the_wrong_tree_and_not_on_the_right_one(code):
    right, wrong = PAIRS[code]
    assert code not in flags(document(*right))
    assert code in flags(document(*wrong))


def test_a_sidebar_may_come_before_or_after_a_column_but_not_in_it():
    assert flags(document(SIDEBAR, *COLUMN)) == flags(document(*COLUMN, SIDEBAR)) == {}
    assert "order_against_layout" in flags(document(*COLUMN[:2], SIDEBAR, COLUMN[2]))


def test_flags_on_the_document_as_a_whole():
    assert list(flags(document(el("P", BODY), lang=None))) == ["no_lang"]
    assert list(flags(document(el("P", BODY), tree_problems=(Problem("a loop"),)))) == ["tree_problem"]
    assert list(flags(document(el("P", BODY), outside=[RULE]))) == ["untagged_graphics"]


def test_a_page_with_links_needs_the_trees_tab_order():
    doc = document(el("P", el("Link", BODY, Annotation("Link", 1, target="https://example.org"))))
    assert "tab_order" in flags(doc)
    assert "tab_order" not in flags(replace(doc, pages=(replace(doc.pages[0], tab_order="S"),)))


def test_flags_of_one_kind_are_grouped():
    doc = document(*(el("Figure", image((0, 0, 50, 50), page)) for page in range(1, 31)))
    flag = flags(doc)["figure_without_alt"]
    assert flag["page"] == 1
    assert flag["message"].endswith("(and 29 more, on p2, p3, p4, p5, p6, p7, p8, p9, …)")


TWO_PARAGRAPHS = [*lines("Boats leave from the", "north pier."), *lines("Dogs are welcome.", y=560)]
HALVES = [text("Before you", size=14), text("board", 146, size=14)]
TWO_ITEMS = [*item("1.", "Buy a ticket", 600).kids, *item("2.", "Wait at the gate", 586).kids]
SUBLIST = listed("•", "•", y=586)
NUMBER = text("Page 1", 290, 40)


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        (
            "blocks_merged",
            [el("P", *TWO_PARAGRAPHS[:2]), el("P", TWO_PARAGRAPHS[2])],
            [el("P", *TWO_PARAGRAPHS)],
        ),
        ("blocks_merged", [el("H1", BIG), el("P", BODY)], [el("H1", BIG, BODY)]),
        (
            "list_items_merged",
            [el("L", el("LI", *TWO_ITEMS[:2]), el("LI", *TWO_ITEMS[2:]))],
            [el("L", el("LI", *TWO_ITEMS))],
        ),
        ("heading_split", [el("H1", *HALVES)], [el("H1", half) for half in HALVES]),
        ("paragraph_split", [el("P", *HALVES)], paragraphs(HALVES)),
        (
            "list_parts_misplaced",
            [el("L", el("LI", el("LBody", BODY, SUBLIST)))],
            [el("L", el("LI", el("LBody", BODY), SUBLIST))],
        ),
        ("margin_text_tagged", [el("P", BODY), el("Artifact", NUMBER)], paragraphs([BODY, NUMBER])),
    ],
)
def test_a_block_that_begins_or_ends_at_the_wrong_place(code, right, wrong):
    assert code in flags(document(*wrong))
    assert code not in flags(document(*right))


def test_a_private_use_character_is_flagged_unless_it_is_a_bullet_or_has_actual_text():
    assert "undecodable_text" in flags(document(el("P", "Call \uf028 us")))
    assert "undecodable_text" not in flags(document(el("P", el("Span", "\uf028", actual_text="Phone"))))
    assert "undecodable_text" not in flags(document(listed("\uf0b7", "\uf0b7")))


@pytest.mark.parametrize("code", PAIRS)
def test_a_strict_draft_has_the_same_flags(code):
    wrong = document(*PAIRS[code][1])
    strict = tagcorpus.generate_spec(wrong, strict=True)["review_flags"]
    # Only a default draft accepts two roles for a block.
    assert {flag["code"] for flag in strict} == set(flags(wrong)) - {"role_ambiguous"}
