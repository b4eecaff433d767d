"""An entry is judged on the element that its anchors find, never on the one that happens to pass."""

import pytest

import tagcorpus
from support.environment import CASES
from support.scoring import score
from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.engine.spec.lint.linter import lint_text

GOOD = [["Item", "Amount"], ["Gas", "10.00"]]
OTHER = [["Item", "Amount"], ["Water", "5.00"]]


def codes(doc, **spec):
    return [fault.code for fault in score(doc, **spec).faults]


def case(name):
    (file,) = (CASES / name).glob("*.pdf")
    return tagcorpus.walk(file)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ({"caption_or_heading": "Charges", "must_contain_row": ["Gas", "10.00"], "header_row": True}, set()),
        ({"caption_or_heading": "Refunds", "header_row": True}, {"header_cell_as_data"}),
        ({"caption_or_heading": "Refunds", "must_contain_row": ["Gas", "10.00"]}, {"table_row_missing"}),
        ({"caption_or_heading": "Penalties", "must_contain_row": ["Gas", "10.00"]}, {"table_missing"}),
        ({"nth": 1, "caption_or_heading": "Charges"}, set()),
        ({"nth": 1, "caption_or_heading": "Refunds"}, {"order_changed"}),
        ({"nth": 1, "caption_or_heading": "Penalties"}, {"heading_missing"}),
        ({"header_row": True}, {"header_cell_as_data"}),
    ],
)
def test_every_anchor_holds_on_one_table(entry, expected):
    assert set(codes(case("two_tables"), tables=[entry])) == expected


@pytest.mark.parametrize("bad", [0, 1])
def test_elements_that_no_anchor_tells_apart_must_all_pass(bad):
    tables = [table(GOOD, y=600 - 100 * n, header=n != bad) for n in range(2)]
    lists = [numbered_list(["Buy", "Wait", "Board"][: 3 - (n == bad)], y=400 - 100 * n) for n in range(2)]
    boxes = [(60, 40, 100, 80), (200, 40, 240, 80)]
    figures = [el("Figure", image(box), alt=None if n == bad else "A map") for n, box in enumerate(boxes)]
    doc = document(*tables, *lists, *figures)
    assert set(codes(doc, tables=[{"header_row": True}])) == {"header_cell_as_data"}
    assert codes(doc, lists=[{"min_items": 3}]) == ["list_item_missing"]
    assert codes(doc, figures=[{"page": 1}]) == ["figure_without_alt"]
    assert codes(doc, tables=[{"columns": 2}], lists=[{"min_items": 2}]) == []


@pytest.mark.parametrize("role", ["H2", "P", "Caption"])
def test_a_title_is_found_by_its_whole_text_however_it_is_tagged(role):
    previous = el("H2", "Previous charges"), table(GOOD)
    doc = document(*previous, el(role, "Charges"), table(OTHER, y=400, header=False))
    entry = {"caption_or_heading": "Charges", "header_row": True}
    assert set(codes(doc, tables=[entry])) == {"header_cell_as_data"}
    assert codes(document(*previous), tables=[entry]) == ["table_missing"]
    listed = document(el("H2", "Previous charges"), numbered_list(["Gas", "Water"]))
    assert codes(listed, lists=[{"after_heading": "Charges", "min_items": 2}]) == ["list_missing"]


@pytest.mark.parametrize(
    ("title", "passes"),
    [("Table 2", True), ("Charges", True), ("Table 2: Charges", True), ("Table 20", False), ("Table", False)],
)
def test_a_captions_number_or_its_words_may_be_left_out(title, passes):
    doc = document(table(GOOD), el("Caption", text("Table 2: Charges", y=560)))
    assert score(doc, tables=[{"caption_or_heading": title}]).passed == passes


def test_a_title_that_is_made_an_artifact_fails_only_the_outline():
    doc = document(el("P", "Intro"), table(GOOD), outside=[text("Charges", y=630, artifact=True)])
    (page,) = doc.pages
    intro, *cells, title = page.contents
    doc = type(doc)(
        doc.root, (type(page)(1, page.width, page.height, (intro, title, *cells), ()),), lang="en"
    )
    spec = {"outline": {"exact": [{"H2": "Charges"}]}, "tables": [{"caption_or_heading": "Charges"}]}
    assert codes(doc, **spec) == ["heading_missing"]


def test_a_figures_text_must_hold_beside_its_box():
    left, right = (60, 600, 100, 640), (400, 40, 440, 80)
    far = [el("P", text(f"Line {n}", y=400 - 14 * n)) for n in range(5)]
    figures = [el("Figure", image(box), alt="A map") for box in (left, right)]
    doc = document(
        el("P", text("North", 60, 650)), figures[0], *far, el("P", text("South", 400, 90)), figures[1]
    )
    found = [
        codes(doc, figures=[{"page": 1, "bbox": list(left), "near_text": near}])
        for near in ("North", "South", "East")
    ]
    assert found == [[], ["order_changed"], ["text_missing"]]


def test_a_text_that_another_figure_is_near_by_chance_does_not_contradict_a_box():
    logo, arrow = (60, 700, 100, 740), (400, 40, 440, 80)
    lines = [el("P", text(f"Line {n}", y=400 - 14 * n)) for n in range(5)]
    figures = [el("Figure", image(box), alt="A map") for box in (logo, arrow)]
    doc = document(*figures, *lines, el("P", text("Sign here", 400, 90)))
    assert codes(doc, figures=[{"page": 1, "bbox": list(logo), "near_text": "Sign here"}]) == []


@pytest.mark.parametrize(("y", "expected"), [(638, []), (300, ["text_missing"])])
def test_a_figures_text_is_found_on_the_page_when_its_lines_are_read_apart(y, expected):
    box = (60, 560, 100, 600)
    lines = text("Effects on", 60, 650), text("Threats", 300, 650), text("the business", 60, y)
    doc = document(*(el("P", line) for line in lines), el("Figure", image(box), alt="A map"))
    entry = {"page": 1, "bbox": list(box), "near_text": "Effects on the business"}
    assert codes(doc, figures=[entry]) == expected


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"rows": 122, "header_row": True, "last_row_contains": "Total"}, []),
        ({"min_rows": 122, "max_rows": 122}, []),
        ({"min_rows": 123}, ["table_row_missing"]),
        ({"max_rows": 121}, ["table_row_extra"]),
        ({"continuation": "forbid"}, ["table_split"] * 2),
    ],
)
@pytest.mark.parametrize("pages", [{}, {"pages": [1]}, {"pages": [1, 2, 3]}])
def test_a_table_that_pages_cut_is_one_table(asked, pages, expected):
    entry = {"caption_or_heading": "Charges", **pages, **asked}
    assert codes(case("long_statement"), tables=[entry]) == expected


@pytest.mark.parametrize("bad", [1, 2, 3])
def test_the_header_row_is_judged_on_every_page(bad):
    parts = [table([GOOD[0], [f"Day {page}", "1.00"]], page=page, header=page != bad) for page in (1, 2, 3)]
    entry = {
        "must_contain_row": ["Day 1", "1.00"],
        "last_row_contains": "Day 3",
        "header_row": True,
        "rows": 4,
    }
    faults = score(document(*parts), tables=[entry]).faults
    assert [(fault.code, fault.page) for fault in faults] == [("header_cell_as_data", bad)] * 2


def test_a_caption_that_is_left_alone_on_its_page_is_part_of_the_table():
    doc = document(el("Table", el("Caption", text("Charges", y=60))), table(GOOD, page=2))
    assert codes(doc, tables=[{"caption_or_heading": "Charges", "rows": 2, "header_row": True}]) == []


@pytest.mark.parametrize(("page", "passes"), [(2, True), (1, False)])
def test_a_page_break_may_cut_a_row_of_listed_cells(page, passes):
    rest = table([["Bottled gas", ""]], y=500, page=page, header=False)
    doc = document(el("Table", *table(GOOD).kids, *rest.kids))
    cells = [[{"TH": name} for name in GOOD[0]], ["Gas Bottled gas", "10.00"]]
    assert score(doc, tables=[{"cells": cells}]).passed == passes


def test_a_list_that_a_page_cuts_is_one_list():
    first, second = (numbered_list(["Buy", "Wait", "Board", "Sit"], page=page).kids for page in (1, 2))
    doc = document(el("L", *first[:2]), el("L", *second[2:]))
    assert codes(doc, lists=[{"first_item": "Buy", "last_item": "Sit", "items": 4}]) == []
    assert codes(doc, lists=[{"max_items": 3}]) == ["list_item_extra"]


@pytest.mark.parametrize(("key", "code"), [("tables", "table"), ("lists", "list"), ("figures", "figure")])
def test_an_empty_list_of_entries_means_that_there_are_none(key, code):
    doc = document(table(GOOD), numbered_list(["Buy"]), el("Figure", image((0, 0, 9, 9)), alt="A map"))
    assert codes(doc, **{key: []}) == [f"{code}_extra"]
    assert codes(document(el("P", "Text")), **{key: []}) == []


@pytest.mark.parametrize(
    "spec",
    [
        {"tables": [{"must_contain_row": [""]}]},
        {"tables": [{"cells": ["..."]}]},
        {"tables": [{"min_rows": 2, "allow_row_deficit": 2}]},
        {"tables": [{"caption_or_heading": "Charges", "optional": True}]},
        {"lists": [{"pages": [1], "optional": True}]},
        {"invariants": [{"no_extra": {}}]},
        {"outline": {"in_order": [{"H2": "Fares", "optional": True}]}},
        {"outline": {"exact": ["..."]}},
        {"flow": ["..."]},
        {"toc": ["..."]},
    ],
)
def test_what_cannot_fail_is_refused(spec):
    spec = {"spec_version": 1, **spec}
    assert [each.code for each in lint_text(tagcorpus.dump_spec(spec)) if each.severity == "error"] == [
        "cannot-fail"
    ]
    assert not tagcorpus.score(document(table(GOOD)), spec)


@pytest.mark.parametrize(
    "spec",
    [
        {"invariants": [{"no_extra": {"paragraphs": {"1": [[900, 900, 950, 950]]}}}]},
        {"figures": [{"page": 1, "bbox": [900, 900, 950, 950], "role": "Artifact"}]},
    ],
)
def test_a_box_outside_the_page_cannot_be_evaluated(spec):
    assert codes(document(el("P", "Text")), **spec) == ["could_not_evaluate"]


def captioned(form):
    """Gas under "Table 1: Fuel", then Water under "Table 2: Rates", with nothing between them."""
    role = "P" if form.startswith("P") else "Caption"
    one, two = el(role, "Table 1: Fuel"), el(role, "Table 2: Rates")
    gas, water = table(GOOD), table(OTHER, y=400)
    if form.endswith("above"):
        return document(one, gas, two, water)
    if form.endswith("below"):
        return document(gas, one, water, two)
    return document(
        *([el("Table", one, *gas.kids)] if form == "inside" else [one, gas]), el("Table", two, *water.kids)
    )


@pytest.mark.parametrize("form", ["inside", "mixed", "Caption above", "Caption below", "P above", "P below"])
def test_a_caption_finds_its_own_table_and_not_the_one_beside_it(form):
    def passes(title, row):
        return score(
            captioned(form), tables=[{"caption_or_heading": title, "must_contain_row": [row]}]
        ).passed

    assert passes("Fuel", "Gas") and passes("Rates", "Water")
    assert not passes("Fuel", "Water") and not passes("Rates", "Gas")


def test_a_caption_does_not_reach_a_later_table():
    doc = document(el("Table", el("Caption", "Fuel"), *table(GOOD).kids), el("P", "And"), table(OTHER, y=400))
    for anchor in ({"nth": 2}, {"must_contain_row": ["Water"]}):
        assert not score(doc, tables=[{"caption_or_heading": "Fuel", **anchor}]).passed


@pytest.mark.parametrize(("heading", "is_one"), [("Charges (continued)", True), ("Refunds", False)])
def test_listed_pages_do_not_join_a_table_under_a_heading_of_its_own(heading, is_one):
    doc = document(el("H2", "Charges"), table(GOOD), el("H2", text(heading, page=2)), table(OTHER, page=2))
    entry = {"caption_or_heading": "Charges", "pages": [1, 2], "must_contain_row": ["Water"]}
    assert score(doc, tables=[entry]).passed == is_one


@pytest.mark.parametrize(
    ("role", "caption", "y", "tables"),
    [
        ("Caption", "Table 2: Rates", 540, 2),
        ("H2", "Table 2: Rates", 630, 2),
        ("H2", "Table 2: Rates", 540, 1),
        ("H2", "Fuel", 630, 1),
        ("Caption", "Fuel (continued)", 630, 1),
    ],
)
def test_a_table_with_a_caption_of_its_own_is_not_the_rest_of_the_last_pages(role, caption, y, tables):
    second = el("Table", el("Caption", text(caption, y=y, page=2)), *table(OTHER, page=2).kids)
    doc = document(el(role, "Fuel"), table(GOOD), second)
    assert score(doc, **{"assert": [f"count(Table) == {tables}"]}).passed
