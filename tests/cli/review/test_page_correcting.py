"""Correcting the source on the review page."""

from itertools import product

import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from support.commands import tagcorpus
from support.environment import ROOT
from support.pdfs import element, marked, show, simple_pdf
from support.review_page import approve, assert_accessible, button, card, row, tab
from support.reviewing import file_service

LINES = ["Fares", "Bicycles go free. Dogs do not.", "Buy a ticket", "Wait at the gate", "Page 1"]
CELLS = ["Ticket", "Price", "Adult", "Six"]


def plain_pdf():
    """Five lines and a grid of two by two, all tagged as paragraphs; and a line that is not tagged."""
    places = [*((72, 700 - 40 * n) for n in range(5)), (72, 400), (250, 400), (72, 370), (250, 370)]
    content = "".join(marked(n, show(text, *places[n])) for n, text in enumerate(LINES + CELLS))
    return simple_pdf(content + show("Forgotten", 72, 300), *(element("P", n) for n in range(9)))


def at(page, x, y):
    """Where a point of the PDF is in the window."""
    sheet = page.locator("#sheet").bounding_box()
    return sheet["x"] + x * sheet["width"] / 612, sheet["y"] + (792 - y) * sheet["width"] / 612


def made(page, count):
    expect(page.locator("#score")).to_contain_text(f"{count} correction")
    expect(page.locator("[aria-busy]")).to_have_count(0)


def test_each_kind_of_correction_is_made_and_the_key_passes(visit, tmp_path):
    page = visit(file_service(tmp_path, plain_pdf(), None))
    press, mouse = page.keyboard.press, page.mouse
    expect(page.locator("[aria-busy]")).to_have_count(0)
    mouse.click(*at(page, 80, 704))
    press("1")
    made(page, 1)
    expect(page.locator(".label text").first).to_have_text("1 H1")
    expect(card(page, "outline.exact")).to_contain_text("1 heading")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("H1 Fares")

    row(page, "Bicycles").click()
    press("s")
    button(page, "Dogs").click()
    assert_accessible(page)
    button(page, "At the marked words").click()
    made(page, 2)
    row(page, "Buy a ticket").click()
    press("Shift+ArrowDown")
    press("l")
    made(page, 3)
    row(page, "Page 1").click()
    button(page, "Artifact").click()
    made(page, 4)

    mouse.move(*at(page, 60, 420))
    mouse.down()
    mouse.move(*at(page, 330, 360))
    mouse.up()
    expect(page.locator("rect.chosen")).to_have_count(4)
    assert_accessible(page)
    press("t")
    made(page, 5)
    mouse.click(*at(page, 80, 404))
    press("h")
    made(page, 6)
    mouse.click(*at(page, 80, 304))
    button(page, "Tag it").click()
    made(page, 7)
    row(page, "Dogs").click()
    press("m")
    row(page, "Forgotten").click()
    press("a")
    made(page, 8)
    row(page, "Dogs").click()
    row(page, "Forgotten").click(modifiers=["Control"])
    press("o")
    made(page, 9)
    row(page, "Dogs").click()
    row(page, "Forgotten").click(modifiers=["Shift"])
    press("j")
    made(page, 10)

    approve(page, overruling="still open")
    source, spec, key = (tmp_path / name for name in ("fares.pdf", "fares.yaml", "key.pdf"))
    assert page.request.get(f"{page.server.url}{page.locator('#spoken-all').get_attribute('href')}").ok
    tab(page, "Screen reader").click()
    expect(page.locator("#spoken button")).to_contain_text(
        [
            "heading level 1 Fares",
            "Bicycles go free.",
            "list with 2 items",
            "header Ticket",
            "Price Six",
            "Dogs do not. Forgotten",
        ]
    )
    assert tagcorpus("correct", source, spec, "-o", key).code == 0
    assert tagcorpus("check", spec, "--against", source).code == 0
    assert [tagcorpus("score", each, spec).code for each in (key, source)] == [0, 1]


def test_a_flag_is_corrected_by_one_key_and_undone_by_another(visit, tmp_path):
    page = visit(file_service(tmp_path, (ROOT / "examples/wrong/newsletter.pdf").read_bytes(), None))
    draft = page.locator("#yaml").input_value()
    card(page, "paragraph_looks_like_heading").click()
    expect(page.locator(".fix")).to_contain_text('"Winter timetable" → H2')
    page.keyboard.press("f")
    expect(row(page, "Winter timetable")).to_contain_text("H2")
    expect(card(page, "paragraph_looks_like_heading")).to_have_count(0)
    corrected = YAML(typ="safe").load(page.locator("#yaml").input_value())
    assert {"H2": "Winter timetable"} in corrected["outline"]["exact"]
    page.keyboard.press("Control+z")
    expect(row(page, "Winter timetable").locator("b")).to_have_text("P")
    expect(page.locator("#yaml")).to_have_value(draft)

    button(page, "Redo").click()
    card(page, "correction-1").click()
    page.keyboard.press("d")
    expect(card(page, "paragraph_looks_like_heading")).to_be_visible()
    assert YAML(typ="safe").load(page.locator("#yaml").input_value()) == YAML(typ="safe").load(draft)


def test_a_correction_that_makes_no_sense_says_why_and_changes_nothing(visit, tmp_path):
    page = visit(file_service(tmp_path, plain_pdf(), None))
    row(page, "Fares").click()
    for key, why in [("n", "list"), ("p", "it is so already")]:
        page.keyboard.press(key)
        expect(page.locator("#correction-outcome")).to_contain_text(why)
    expect(button(page, "Undo")).to_be_disabled()


@pytest.mark.parametrize(("zoom", "labels"), [("Page width", 1), ("300%", 18)])
def test_no_label_lies_on_the_text_of_a_dense_table(visit, tmp_path, zoom, labels):
    spots = list(product(range(6), range(3)))
    content = "".join(
        marked(n, show("Winter sailing", 90 + 90 * x, 700 - 12 * y, 8)) for n, (y, x) in enumerate(spots)
    )
    rows = [element("TR", *(element("TD", 3 * y + x) for x in range(3))) for y in range(6)]
    page = visit(file_service(tmp_path, simple_pdf(content, element("Table", *rows)), None))
    page.get_by_label("Zoom").select_option(label=zoom)
    expect(page.locator(".label")).to_have_count(labels)
    for label in page.locator(".label rect").all():
        box = label.bounding_box()
        for y, x in spots:
            left, top = at(page, 90 + 90 * x, 706 - 12 * y)
            right, bottom = at(page, 138 + 90 * x, 700 - 12 * y)
            assert (
                box["x"] > right
                or box["x"] + box["width"] < left
                or box["y"] > bottom
                or box["y"] + box["height"] < top
            )
