"""The review page, in Chromium."""

import datetime
import re

import pymupdf
import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from support.commands import tagcorpus
from support.corpora import enter_project, files_in
from support.pdfs import PdfBuilder, element, marked, show, simple_pdf, text_string
from support.review_page import assert_accessible, button, card, tab
from support.reviewing import FARES, corpus_service, file_service

NEWSLETTER = """\
spec_version: 1
type: newsletter
source: null
reviewed_by: null
reviewed_at: null
document:
  lang: en-GB
  title_contains: Island Ferry News
  pages: 2
outline:
  exact:
    - {H1: Island Ferry News}
    - {H2: A third route opens}
    - {H2: Before you board}
    - {H2: Meet the boats}
    - {H2: Dates for your diary}
  max_h1: 1
# The map matters.
figures:
  - {id: figure-1, page: 1, bbox: [39, 243, 199, 340]}
lists:
  - {id: list-1, pages: [1], first_item: 1. Buy a ticket at the kiosk, min_items: 3}
  - {id: list-2, pages: [2], first_item: Harbour open day in June, min_items: 3}
review_flags:
  - {code: margin_text_tagged, page: 1}
  - {code: paragraph_looks_like_heading, page: 1}
  - {code: list_numbering, page: 2}
"""
"""A draft of the corpus's newsletter that stays as it is when drafts change."""


def test_a_corpus_is_reviewed_by_mouse(visit, corpus):
    store, ids = corpus
    spec = store / "docs" / ids["newsletter"] / "spec.yaml"
    spec.write_text(NEWSLETTER)
    keys = list(YAML(typ="safe").load(spec))
    page = visit(corpus_service(store))
    expect(page.get_by_role("link")).to_have_text(["newsletter.pdf", "alpha.pdf", "beta.pdf"])
    assert_accessible(page)
    page.get_by_role("link", name="newsletter.pdf").click()

    card(page, "margin_text_tagged").click()
    button(page, "Keep").click()
    expect(card(page, "paragraph_looks_like_heading")).to_have_attribute("aria-expanded", "true")
    expect(page.locator("[role=treeitem].lit")).to_contain_text("Winter timetable")
    assert_accessible(page)
    button(page, "Make advisory").click()
    expect(page.get_by_alt_text("Page 2")).to_be_visible()
    button(page, "Delete").click()
    expect(page.locator("#score")).to_have_text("8 of 8 pass")

    card(page, "list-1").click()
    button(page, "Edit").click()
    lines = page.get_by_label("Lines of this entry")
    original = lines.input_value()
    lines.fill(original.replace("min_items", "min_itmes"))
    expect(page.locator("#outcome")).to_contain_text("min_items")
    lines.fill(original.replace("items: 3", "items: 4"))
    expect(page.locator("#score")).to_have_text("7 of 8 pass")
    tab(page, "Screen reader").click()
    expect(page.locator("#spoken .lit").first).to_contain_text("list with 3 items")
    assert_accessible(page)
    lines.fill(original.replace("items: 3", "items: 2"))
    button(page, "Done").click()
    card(page, "list-2").click()
    button(page, "Delete").click()
    expect(page.locator("#score")).to_have_text("7 of 7 pass")

    button(page, "Next page").click()
    page.locator("#spoken").get_by_role("button", name="Meet the boats").click()
    button(page, "Add an assertion").click()
    button(page, 'Add exists H2[text="Meet the boats"]').click()
    expect(page.locator("#added")).to_contain_text("Added as assert-1")

    button(page, "Approve…").click()
    page.get_by_label("Your name").fill("model")
    page.get_by_label("Where the document came from").fill("synthetic")
    button(page, "Approve").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("alpha.pdf")
    text, saved = spec.read_text(), YAML(typ="safe").load(spec)
    assert (saved["reviewed_by"], str(saved["reviewed_at"])) == ("model", datetime.date.today().isoformat())
    assert [key for key in saved if key != "assert"] == keys
    assert saved["assert"] == ['exists H2[text="Meet the boats"]'] and saved["outline"]["advisory"]
    assert [(each["id"], each["min_items"]) for each in saved["lists"]] == [("list-1", 2)]
    assert "# The map matters.\nfigures:" in text
    assert re.findall(r"# Kept at review: (\w+)", text) == [
        "margin_text_tagged",
        "paragraph_looks_like_heading",
    ]
    assert tagcorpus("check", spec, "--strict", "--against", spec.with_name("source.pdf")).code == 0

    button(page, "Reject…").click()
    page.get_by_label("Reason").fill("a scan")
    button(page, "Reject").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("beta.pdf")
    assert any(b"a scan" in data for data in files_in(store / "rejected").values())
    page.get_by_role("link", name="Queue").click()
    expect(page.get_by_role("link")).to_have_text(["beta.pdf"])
    page.get_by_label("Show reviewed").check()
    expect(page.get_by_role("link")).to_have_text(["beta.pdf", "newsletter.pdf"])


def tab_to(page, target, key="Tab"):
    expect(target).to_be_attached()
    for _ in range(60):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} never reaches {target}")


def test_a_corpus_is_reviewed_by_keyboard_alone(visit, corpus):
    store, ids = corpus
    (store / "docs" / ids["newsletter"] / "spec.yaml").write_text(NEWSLETTER)
    page = visit(corpus_service(store))
    press, write = page.keyboard.press, page.keyboard.insert_text
    tab_to(page, page.get_by_role("link", name="newsletter.pdf"))
    press("Enter")
    expect(page.locator("#score")).to_contain_text("3 flags")
    tab_to(page, button(page, "Skip to the assertions"))
    press("Enter")
    for key, then in [
        ("Enter", "margin_text_tagged"),
        ("k", "paragraph_looks_like_heading"),
        ("d", "list_numbering"),
        ("ArrowDown", "document.pages"),
        ("k", "document.lang"),
        ("d", "document.title_contains"),
        ("ArrowDown", "outline.exact"),
        ("a", "outline.exact"),
    ]:
        press(key)
        expect(card(page, then)).to_have_attribute("aria-expanded", "true")
        expect(card(page, then)).to_be_focused()
    expect(card(page, "outline.exact")).to_contain_text("advisory")
    press("ArrowDown")
    for typed, key in [("  max_h1: [", "Escape"), ("  max_h1: 2  # a cover may add one", "Control+Enter")]:
        press("e")
        press("Control+a")
        write(typed)
        press(key)
        expect(card(page, "outline.max_h1")).to_be_focused()

    press("Shift+F6")
    tab_to(page, page.get_by_role("tree"))
    for key in ("Home", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowDown"):
        press(key)
    chosen = page.get_by_role("treeitem", selected=True)
    expect(chosen).to_contain_text("A third route opens")
    expect(page.get_by_role("tree")).to_have_attribute("aria-activedescendant", chosen.get_attribute("id"))
    press("Enter")
    write("H2")
    expect(page.locator("#attempt")).to_contain_text("4 elements")
    assert_accessible(page)
    press("Enter")
    expect(page.locator("#added")).to_contain_text("Added as assert-1")

    press("Control+Enter")
    write("model")
    press("Tab")
    write("synthetic")
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("1 flag still open")
    assert_accessible(page)
    tab_to(page, page.get_by_label("I have read these"))
    press("Space")
    press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("alpha.pdf")
    saved = YAML(typ="safe").load(store / "docs" / ids["newsletter"] / "spec.yaml")
    assert (saved["reviewed_by"], saved["assert"], saved["review_flags"]) == ("model", ["exists H2"], [])
    assert (saved["outline"]["max_h1"], saved["outline"]["advisory"]) == (2, True)
    assert list(saved["document"]) == ["title_contains", "pages"]

    tab_to(page, button(page, "Reject…"))
    press("Enter")
    write("a scan")
    press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("beta.pdf")
    assert not files_in(store / "docs" / ids["alpha"])


def test_a_choice_in_one_pane_shows_in_the_others(visit, tmp_path):
    page = visit(file_service(tmp_path))
    page.locator(".outline.heading rect").nth(1).click()
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Fares")
    expect(page.locator("#cards .related b")).to_have_text(["outline.exact", "assert-2"])
    page.get_by_role("treeitem", name="Bicycles").click()
    expect(page.locator("#cards .related b")).to_have_text(["paragraph_looks_like_heading", "assert-1"])
    place = page.locator("rect.chosen").bounding_box()
    assert place == pytest.approx(page.locator(".outline.text rect").last.bounding_box(), abs=4)
    card(page, "assert-1").click()
    expect(page.locator("[role=treeitem].lit bdi")).to_have_text(["Bicycles go free."])
    assert page.locator("rect.lit").bounding_box() == place
    page.get_by_label("Find text or a selector").fill("first paragraph")
    expect(page.locator("[role=treeitem].lit bdi")).to_have_text(["The first paragraph of Ferry."])
    expect(page.locator(".label text")).to_have_text(["1 H1", "2 P", "3 H2", "4 P"])


@pytest.mark.parametrize("extra", ["", "/Rotate 90", "/Rotate 270 /CropBox [50 300 500 780]"])
def test_an_outline_sits_on_its_ink(visit, tmp_path, extra):
    pdf = simple_pdf(marked(0, show("Bicycles go free", 100, 600, 24)), element("P", 0), extra=extra)
    page = visit(file_service(tmp_path, pdf))
    image = page.get_by_alt_text("Page 1")
    image.evaluate("node => node.decode()")
    picture, outline = image.bounding_box(), page.locator(".outline rect").bounding_box()
    shot = pymupdf.Pixmap(page.screenshot(clip=picture))
    # The outline and its label are in colour, and only the text is black.
    red, blue = shot.samples[0 :: shot.n], shot.samples[2 :: shot.n]
    ink = [divmod(n, shot.width) for n in range(len(red)) if red[n] < 40 and blue[n] < 40]
    for axis, side, places in (("y", "height", [y for y, _ in ink]), ("x", "width", [x for _, x in ink])):
        start = outline[axis] - picture[axis]
        assert 0 <= min(places) - start < 10
        assert 0 <= start + outline[side] - max(places) < 10


def test_the_first_screen_of_a_thousand_pages_needs_one_image(visit, tmp_path):
    pdf = PdfBuilder()
    for number in range(1, 1001):
        pdf.page(marked(0, show(f"Sailing {number}")))
    data = pdf.build(element("Document", *(element("P", 0, page=number) for number in range(1, 1001))))
    page = visit(file_service(tmp_path, data, "spec_version: 1\nassert: [exists P]\n"))
    page.wait_for_load_state("networkidle")

    def images():
        return [int(found[1]) for url in page.requested if (found := re.search(r"pages/(\d+)/\d+\.png", url))]

    assert images() == [1]
    assert page.get_by_role("treeitem").count() < 60
    page.get_by_role("tree").press("End")
    expect(page.get_by_role("treeitem", name="Sailing 1000")).to_be_in_viewport()
    page.get_by_alt_text("Page 1000").evaluate("node => node.decode()")
    assert images() == [1, 1000]


def test_hostile_text_stays_text(visit, tmp_path, monkeypatch):
    markup = "<img src=x onerror=alert(1)>&amp;]]>**b**"
    hostile, shown = f"{markup}\x1b[31m\u202e", f"{markup}\\x1b[31m\\u202e"
    pdf = PdfBuilder()
    pdf.page(marked(0, show(markup)) + marked(1, show("Map", y=600)) + marked(2, show("Odd", y=500)))
    tags = [
        element("H2", 0),
        element("Figure", 1, extra=f"/Alt {text_string(hostile)}"),
        element("#3Cb#3E", 2),
    ]
    info = pdf.add(f"<</Title {text_string(hostile)}>>")
    data = pdf.build(*tags, catalog=f"/Lang {text_string(hostile)}", trailer=f"/Info {info}")
    enter_project(tmp_path, monkeypatch)
    page = visit(file_service(tmp_path, data, None, name=hostile))
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{shown}.pdf")
    expect(page.locator("#about")).to_contain_text(f"{markup}\\x1b[31m")
    expect(page.locator("[role=treeitem] bdi")).to_contain_text([markup, f"{markup}\\x1b[31m", "Odd"])
    page.get_by_role("treeitem", name="Figure").click()
    expect(page.locator("#properties")).to_contain_text(markup)
    card(page, "outline.exact").click()
    expect(page.locator(".details pre")).to_contain_text(markup)
    page.get_by_role("treeitem", name="H2").click()
    page.keyboard.press("Enter")
    expect(page.locator("#proposals")).to_contain_text(markup)
    tab(page, "Screen reader").click()
    expect(page.locator("#spoken")).to_contain_text(f"graphic {markup}\\x1b[31m")
    assert page.locator("img").count() == 1
    assert not re.search("[\x1b\u202e]", page.locator("html").text_content())
    assert b"\x1b" not in page.request.get(f"{page.url}api/docs/document/spoken.txt").body()


def test_a_newer_draft_is_taken_one_difference_at_a_time(visit, tmp_path):
    ours = FARES[: FARES.index("review_flags")]
    newer = tmp_path / "fares.generated.yaml"
    newer.write_text(ours.replace('"Fares"', '"Prices"') + "  - words_intact: true\n")
    page = visit(file_service(tmp_path, spec=ours))
    tab(page, "Differences").click()
    expect(page.locator("#differences b")).to_have_text(["outline.exact[1]", "invariants[1]"])
    assert_accessible(page)
    button(page, "Leave").first.click()
    expect(page.locator("#differences b")).to_have_text(["invariants[1]"])
    expect(button(page, "Take")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#differences-about")).to_contain_text("Nothing is left")
    button(page, "Approve…").click()
    page.get_by_label("Your name").fill("model")
    button(page, "Approve").click()
    expect(page.locator("#saved")).to_contain_text("Reviewed")
    saved = (tmp_path / "fares.yaml").read_text()
    assert saved.endswith(ours[ours.index("outline:") :] + "  - words_intact: true\n")
    assert not newer.exists()


def test_unsaved_work_outlives_a_reload_and_the_server(visit, tmp_path):
    page, asked = visit(file_service(tmp_path)), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    tab(page, "YAML").click()
    yaml = page.get_by_label("The spec as YAML")
    yaml.fill(edited := f"{FARES}tabels: []\n")
    expect(page.locator("#problems")).to_contain_text("line 20")
    assert_accessible(page)
    button(page, "Undo").click()
    expect(yaml).to_have_value(FARES)
    button(page, "Redo").click()
    page.reload()
    assert asked == ["beforeunload"]
    expect(page.locator("#score")).to_contain_text("1 error")
    expect(yaml).to_have_value(edited)

    page.server.shutdown()
    page.server.server_close()
    button(page, "Save draft").click()
    with page.expect_download() as download:
        button(page, "Download my edits").click()
    assert download.value.path().read_text() == edited
    assert (tmp_path / "fares.yaml").read_text() == FARES
