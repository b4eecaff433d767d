"""What the page shows and the tree denies. Both trees of a pair tag the same page."""

import pytest

from support.inspecting import codes, faults, mended
from support.trees import document, el, image, text
from tagcorpus.engine.model import Annotation, Content, Style

SENTENCE = "The boats leave from the north pier every day of the week."
FRENCH = "Les bateaux partent du quai nord tous les jours de la semaine, sauf quand la mer est mauvaise."
FARES = [
    ["Ticket", "Single", "Return"],
    ["Adult", "5.00", "9.00"],
    ["Child", "2.50", "4.50"],
    ["Dog", "1.00", "1.50"],
]


def prose(y, x=72, page=1):
    return [
        text(line, x, y - 12 * n, page) for n, line in enumerate([SENTENCE[:-1] + " and", SENTENCE.lower()])
    ]


def cells(rows=FARES, y=600, step=20, **options):
    return [
        [text(word, 72 + 100 * c, y - step * r, **options) for c, word in enumerate(row)]
        for r, row in enumerate(rows)
    ]


def tagged(rows, top="TH", rest="TD"):
    def cell(role, held):
        kids = held if isinstance(held, list) else [held]
        return el(role, *kids, **({"Scope": "Column"} if role == "TH" else {}))

    return el(
        "Table", *(el("TR", *(cell(rest if r else top, each) for each in row)) for r, row in enumerate(rows))
    )


def math(string, **options):
    (run,) = text(string, **options).runs
    return Content(1, (run._replace(style=Style("CMMI10", 10)),))


def rule(y):
    return image((70, y, 330, y + 0.5), kind="path", artifact=True)


TOP, BODY = el("P", *prose(700)), el("P", *prose(400))
GRID = cells()
TIGHT = cells(step=12)
HEAD = [*cells(FARES[:1], bold=True), *GRID[1:]]
WRAPPED = cells(
    [["Ticket", "Terms"], ["Adult", "Valid on any"], ["", "boat of the day"], ["Child", "Half"]], step=12
)
CAPTION = text("Table 1: Fares", y=618)
EQUATION = math("d = a + b", x=200, y=600)
PICTURE = image((72, 480, 272, 600))
SECTIONS = [
    text(name, y=y, size=14, bold=True) for name, y in (("Fares", 720), ("Dogs", 570), ("Bikes", 420))
]
MIDDLE = el("P", *prose(550))
FOOTNOTE = [text("1", 72, 123, size=5), text("Not on Sundays or holidays.", 76, 120, size=8)]
CITING = el("P", *prose(700), text("1", 365, 692, size=6))
LISTINGS = [text(f"fare = price({n}) * 2", y=600 - 40 * n, size=8) for n in range(3)]


def sections(*roles):
    return [
        each
        for role, title, body in zip(roles, SECTIONS, (TOP, MIDDLE, BODY), strict=True)
        for each in (el(role, title), body)
    ]


def item(label, y, x=72):
    return el("LI", el("Lbl", text(label, x, y)), el("LBody", text("Ferry", x + 20, y)))


PAIRS = {
    "a heading among its fellows": (
        "paragraph_looks_like_heading",
        sections("H1", "H1", "H1"),
        sections("H1", "P", "H1"),
    ),
    "a level": ("heading_level_wrong", sections("H1", "H1", "H1"), sections("H1", "H2", "H1")),
    "no header": ("table_without_th", [tagged(GRID)], [tagged(GRID, top="TD")]),
    "a bold row of TD over a TH": (
        "header_cell_as_data",
        [tagged(HEAD)],
        [
            el(
                "Table",
                *tagged(HEAD[:3], top="TD").kids,
                el("TR", el("TH", HEAD[3][0]), el("TD", HEAD[3][1]), el("TD", HEAD[3][2])),
            )
        ],
    ),
    "a row for each line": (
        "table_row_split",
        [tagged([WRAPPED[0], [WRAPPED[1][0], [WRAPPED[1][1], WRAPPED[2][1]]], WRAPPED[3]])],
        [tagged(WRAPPED)],
    ),
    "a table cut in two": ("table_split", [tagged(GRID)], [tagged(GRID[:2]), tagged(GRID[2:], top="TD")]),
    "a table as paragraphs": (
        "paragraphs_look_like_table",
        [tagged(GRID)],
        [el("P", each) for row in GRID for each in row],
    ),
    "a table for layout": (
        "table_extra",
        [TOP, BODY],
        [el("Table", *(el("TR", el("TD", each)) for each in (TOP, BODY)))],
    ),
    "a caption": (
        "caption_missing",
        [el("Caption", CAPTION), tagged(GRID)],
        [el("P", CAPTION), tagged(GRID)],
    ),
    "a formula": ("formula_missing", [TOP, el("Formula", EQUATION, alt="A sum")], [TOP, el("P", EQUATION)]),
    "a formula as a figure": (
        "formula_missing",
        [el("Formula", EQUATION, alt="A sum")],
        [el("Figure", EQUATION, alt="A sum")],
    ),
    "a picture in a P": (
        "figure_missing",
        [TOP, el("Figure", PICTURE, alt="A map")],
        [TOP, el("P", PICTURE)],
    ),
    "a footnote": ("note_missing", [CITING, el("Note", *FOOTNOTE)], [CITING, el("P", *FOOTNOTE)]),
    "code": (
        "role_changed",
        [TOP, *(el("Code", each) for each in LISTINGS)],
        [TOP, el("Code", LISTINGS[0]), el("P", LISTINGS[1]), el("Code", LISTINGS[2])],
    ),
    "a passage": (
        "language_wrong",
        [TOP, BODY, el("P", text(FRENCH, y=200, size=5), lang="fr")],
        [TOP, BODY, el("P", text(FRENCH, y=200, size=5))],
    ),
    "a sublist": (
        "list_nesting_wrong",
        [
            el(
                "L",
                el(
                    "LI",
                    *item("•", 600).kids[:1],
                    el("LBody", text("Ferry", 92, 600), el("L", item("•", 586, 92))),
                ),
            )
        ],
        [el("L", item("•", 600), item("•", 586, 92))],
    ),
    "blocks out of order": ("order_against_layout", [TOP, MIDDLE, BODY], [TOP, BODY, MIDDLE]),
}
WITHOUT_CORRECTION = {
    "rows out of order": (
        "table_against_layout",
        [tagged(GRID)],
        [tagged([GRID[0], GRID[2], GRID[1], GRID[3]])],
    ),
    "cells out of order": (
        "table_against_layout",
        [tagged(GRID)],
        [tagged([*GRID[:3], [GRID[3][n] for n in (0, 2, 1)]])],
    ),
    "two cells as one": ("cells_fused", [tagged(GRID)], [tagged([*GRID[:3], [GRID[3][0], GRID[3][1:], []]])]),
    "three rows as one": (
        "cells_fused",
        [tagged(TIGHT)],
        [tagged([TIGHT[0], [list(each) for each in zip(*TIGHT[1:], strict=True)]])],
    ),
    "all TH": ("data_cell_as_header", [tagged(GRID)], [tagged(GRID, rest="TH")]),
    "a table as a figure": (
        "table_missing",
        [el("Caption", CAPTION), tagged(GRID)],
        [el("Caption", CAPTION), el("Figure", *(each for row in GRID for each in row), alt="Fares")],
    ),
    "a scope": (
        "cell_headers_wrong",
        [tagged(GRID)],
        [el("Table", el("TR", *(el("TH", each, Scope="Row") for each in GRID[0])), *tagged(GRID).kids[1:])],
    ),
    "a script": (
        "language_wrong",
        [TOP, el("P", "Паром отходит утром", lang="ru")],
        [TOP, el("P", "Паром отходит утром")],
    ),
    "other words": (
        "text_changed",
        [el("P", "Fare 500", actual_text="Fare 500")],
        [el("P", "Fare 500", actual_text="Fare 700")],
    ),
    "two lists as one": (
        "lists_merged",
        [el("L", item("1.", 600), item("2.", 586)), el("L", item("1.", 560))],
        [el("L", item("1.", 600), item("2.", 586), item("1.", 560))],
    ),
    "right-to-left pieces": (
        "order_inside_block",
        [el("P", text("העצים פרחו", 200), text("מוקדם השנה", 145), lang="he")],
        [el("P", text("מוקדם השנה", 145), text("העצים פרחו", 200), lang="he")],
    ),
}


@pytest.mark.parametrize("name", PAIRS | WITHOUT_CORRECTION)
def test_the_wrong_tree_has_a_located_fault_that_the_right_one_lacks(name):
    code, right, wrong = (PAIRS | WITHOUT_CORRECTION)[name]
    assert code not in codes(document(*right))
    first, *_ = faults(document(*wrong), code)
    assert first.page == 1 and first.places[0].box


@pytest.mark.parametrize("name", PAIRS)
def test_its_correction_mends_it(name):
    code, _, wrong = PAIRS[name]
    made = document(*wrong)
    assert code not in codes(mended(made, faults(made, code)[0]))


def test_a_picture_among_the_text_is_no_artifact_but_a_logo_on_each_page_is():
    picture = image((72, 480, 272, 600), artifact=True)
    assert "figure_made_artifact" in codes(document(TOP, outside=[picture]))
    assert "figure_made_artifact" not in codes(
        document(TOP, outside=[picture, image((72, 480, 272, 600), 2, artifact=True)])
    )


def test_two_columns_are_a_table_only_with_rules_or_numbers():
    words = [
        el("P", each)
        for row in cells([["Route", "Boat"], ["North", "Gull"], ["South", "Tern"]])
        for each in row
    ]
    assert "paragraphs_look_like_table" not in codes(document(*words))
    assert "paragraphs_look_like_table" in codes(document(*words, outside=map(rule, (614, 595, 555))))
    assert "paragraphs_look_like_table" in codes(
        document(*(el("P", each) for row in GRID for each in row[:2]))
    )


def test_the_labels_of_fields_are_no_table():
    labels = [el("P", each) for row in GRID for each in row]
    widgets = [
        Annotation("Widget", 1, box=(x0, y0 - 9, x1, y0 - 1))
        for row in GRID
        for each in row
        for x0, y0, x1, _ in [each.box]
    ]
    assert "paragraphs_look_like_table" not in codes(document(*labels, outside=widgets))


def test_a_name_belongs_to_no_language():
    assert "language_wrong" not in codes(document(TOP, BODY, el("P", text("Ferry Guide", y=200), lang="de")))
    assert "language_wrong" in codes(document(TOP, BODY, el("P", text("the north pier", y=200), lang="de")))
