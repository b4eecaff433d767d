"""The HTML report in a real browser, with the network off."""

import io
import json
import re
import shutil
from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from support.browser import accessibility_violations
from support.commands import tagcorpus
from support.pdfs import PdfBuilder, element, marked, show, simple_pdf
from support.reports import read_html, rows_of
from tagcorpus.cli.formats.html import album
from tagcorpus.cli.formats.html import page as html_page


def demoted(run):
    """The code of a heading that was made a paragraph."""
    (doc,) = (each for each in run.report["docs"] if each["id"] == run.ferries)
    return next(fault["code"] for result in doc["results"] for fault in result["faults"])


def scored(*arguments):
    tagcorpus("score", *arguments, "--format", "html", "-o", "score.html")
    return Path("score.html")


def texts(page, selector):
    return page.locator(f"{selector}:visible").all_inner_texts()


def documents(page):
    return set(texts(page, ".document > summary .name bdi")) | {
        each for each in texts(page, ".document > summary h3 bdi") if not each.endswith(".pdf")
    }


def test_a_failure_shows_its_reason_page_line_and_element(ferries, opened):
    page = opened(scored(*ferries))
    assert page.inner_text("h1") == "FAIL 1 of 4 assertions passed, 1 advisory failure, 1 expected failure"
    assert texts(page, ".card .badge") == ["failed", "advisory", "expected failure"]
    card = page.locator(".card").first
    assert card.locator(".reason").inner_text().startswith('missing heading: no H2 "Fares"')
    assert [each.strip() for each in texts(card, "mark")] == ["- {H2: Fares}", "P[2] Fares"]
    assert card.get_by_role("img").get_attribute("aria-label") == "Page 1, with what was found outlined"
    close_up = card.locator(".window").bounding_box()
    card.get_by_label("Whole page").check()
    whole = card.locator(".window").bounding_box()
    assert (
        whole["width"] / whole["height"] == pytest.approx(612 / 792, 0.01)
        and close_up["width"] > close_up["height"]
    )


def dark_extent(shot, channel):
    return shot.getchannel(channel).point(lambda value: value < 130).getbbox()


@pytest.mark.parametrize(
    ("geometry", "picture_bytes"),
    [
        ("", None),
        ("/Rotate 90", None),
        ("/Rotate 180 /CropBox [40 300 500 760]", None),
        ("/Rotate 270 /CropBox [40 300 500 760]", 6_000),
        ("/UserUnit 2", None),
        ("", 6_000),
    ],
)
def test_the_outline_sits_on_the_ink(project, opened, monkeypatch, geometry, picture_bytes):
    if picture_bytes:  # Only a part of the page fits.
        monkeypatch.setattr(album, "_LARGEST_PICTURE", picture_bytes)
    content = marked(0, show("Hyphenjoy", x=200, y=600, size=24))
    Path("a.pdf").write_bytes(simple_pdf(content, element("P", 0), extra=geometry))
    Path("a.yaml").write_text("spec_version: 1\noutline: {exact: [{H1: Hyphenjoy}]}\n")
    page = opened(scored("a.pdf", "a.yaml"))
    assert page.get_by_label("Whole page").count() == (0 if picture_bytes else 1)
    page.locator("svg text").evaluate_all("numbers => numbers.forEach(each => each.remove())")
    shot = Image.open(io.BytesIO(page.locator(".window").screenshot())).convert("RGB")
    ink, outline = dark_extent(shot, "R"), dark_extent(shot, "G")  # The outline is red.
    margins = [
        sign * (inner - outer) for sign, inner, outer in zip((1, 1, -1, -1), ink, outline, strict=True)
    ]
    assert all(0 < margin < 16 for margin in margins), margins


def test_the_expected_place_is_outlined_beside_the_found(project):
    content = marked(0, "100 500 100 50 re f")
    Path("a.pdf").write_bytes(simple_pdf(content, element("Figure", 0)))
    Path("a.yaml").write_text("spec_version: 1\nfigures: [{page: 1, bbox: [90, 480, 220, 560]}]\n")
    centres = {
        each["class"][0]: [
            float(each[at]) + float(each[size]) / 2 for at, size in (("x", "width"), ("y", "height"))
        ]
        for each in read_html(scored("a.pdf", "a.yaml").read_bytes()).select("rect.found, rect.expected")
    }
    assert centres == {"found": [150, 792 - 525], "expected": [155, 792 - 520]}


def test_an_encrypted_pdf_shows_its_page_and_markdown_its_tree(ferries):
    with pikepdf.open(ferries[0]) as pdf:
        pdf.save("locked.pdf", encryption=pikepdf.Encryption(user="sesame", owner="sesame"))
    source = scored("locked.pdf", ferries[1], "--password", "sesame").read_text(encoding="utf-8")
    assert read_html(source).select("rect.found") and "sesame" not in source
    Path("a.md").write_text("# Ferries\n\nFares\n")
    page = read_html(scored("a.md", ferries[1]).read_bytes())
    assert page.select_one(".tree mark bdi").text == "Fares" and not page.select(".shot")


def test_a_pdf_that_was_not_read_whole_says_so_and_shows_the_page_that_was(ferries):
    pdf = PdfBuilder()
    pdf.page(marked(0, show("Fares")))
    pdf.page(contents=pdf.stream("not deflated", "/Filter /FlateDecode"))
    Path("a.pdf").write_bytes(pdf.build(element("P", 0)))
    page = read_html(scored("a.pdf", ferries[1]).read_bytes())
    assert page.select("rect.found") and page.select("[data-codes=content_unread]")


def test_a_run_opens_on_what_changed_and_what_to_mend(run, opened):
    page = opened("run.html", viewport={"width": 1280, "height": 720})
    for name in ("Against the baseline", "What to mend first"):
        assert page.get_by_role("heading", name=name, level=2).bounding_box()["y"] < 250
    rates = rows_of(read_html(page.content()).select_one("#rates table"))
    assert [row[:6] for row in rates] == [
        ["flyer", "1/2", "", "50%", "1/2", "same"],
        ["report", "1/3", "", "33%", "2/3", "−33.3 points"],
        ["all", "2/5", "", "40%", "3/5", "−20.0 points"],
    ]
    assert any(
        each.startswith(f"fixed Buses.pdf ({run.buses}) now passes") for each in texts(page, "#baseline li")
    )
    assert "3 faults in 3 documents" in page.locator("#common li", has_text=demoted(run)).inner_text()
    assert [row[0] for row in rows_of(read_html(page.content()).select_one(".means"))] == [
        "flyer",
        "report",
        "all",
    ]
    assert page.locator(".document", has_text=run.ferries).get_by_role("img").first.is_visible()


def test_filtering_a_run_by_mouse(run, opened):
    page = opened("run.html")
    everything = documents(page)
    assert len(everything) == 7  # With the type whose rate fell.
    page.get_by_role("link", name="flyer", exact=True).first.click()
    assert documents(page) == {run.trams, run.taxis, run.cabs}
    page.get_by_label("Check", exact=True).select_option("outline")
    assert documents(page) == {run.trams, run.cabs}
    page.get_by_label("Verdict").select_option("draft")
    assert (documents(page), page.inner_text("output")) == ({run.cabs}, "1 of 7 shown")
    assert texts(page, ".card h4 bdi") == ["outline.exact"]
    page.get_by_role("button", name="Clear").click()
    assert documents(page) == everything
    page.get_by_label("Verdict").select_option("passed")
    assert documents(page) == {run.buses, run.taxis}
    page.locator("#common").get_by_role("link", name=demoted(run)).click()
    assert documents(page) == {run.ferries, run.trams, run.cabs}
    page.locator("#baseline").get_by_role("link", name=run.buses).click()
    assert documents(page) == everything and page.locator("details:target").get_attribute("open") is not None


def tab_to(page, selector):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_filtering_a_run_by_keyboard_alone(run, opened):
    page = opened("run.html")
    tab_to(page, f"#common a[data-value={demoted(run)}]")
    page.keyboard.press("Enter")
    assert documents(page) == {run.ferries, run.trams, run.cabs}
    page.keyboard.press("Tab")  # The link took the focus to the filters.
    page.keyboard.press("ArrowDown")
    assert documents(page) == {run.trams, run.cabs}
    tab_to(page, "#verdict")
    page.keyboard.type("no r")
    assert documents(page) == {run.trams}
    tab_to(page, "[type=reset]")
    page.keyboard.press("Space")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("TAXIS.pdf\n")
    assert documents(page) == {run.taxis} and not texts(page, ".passes")
    tab_to(page, ".document > summary")
    page.keyboard.press("Enter")
    assert "words_intact" in texts(page, ".passes li")


def test_filtering_a_score(ferries, opened):
    page = opened(scored(*ferries))
    page.get_by_label("Verdict").select_option("advisory")
    assert texts(page, ".card h3 bdi") == ["steps"] and not texts(page, ".passes")
    page.get_by_label("Verdict").select_option("passed")
    assert (texts(page, ".card"), texts(page, ".passes li")) == ([], ["document.pages"])
    page.get_by_role("link", name="tables").first.click()
    assert (texts(page, ".card h3 bdi"), page.inner_text("output")) == (["prices"], "1 of 4 shown")


def test_without_scripts_everything_shows_and_no_filter_does(run, opened):
    page = opened("run.html", java_script_enabled=False)
    assert len(documents(page)) == 7 and not page.locator("#filters").is_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_violation(compared_run, ferries, opened, scheme):
    for file in (scored(*ferries), compared_run.folder / "run.html"):
        page = opened(file, color_scheme=scheme)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert accessibility_violations(page) == {}


def test_a_phone_needs_no_sideways_scrolling(run, opened):
    page = opened("run.html", viewport={"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(
    ("fate", "notice"), [("changed", "has changed since"), ("gone", "is no longer where")]
)
def test_only_the_output_that_was_scored_is_drawn(run, tmp_path, fate, notice):
    if fate == "changed":
        shutil.copy("Buses.pdf", tmp_path / "out.pdf")
    docs = [{**doc, "output": str(tmp_path / "out.pdf")} for doc in run.report["docs"]]
    (tmp_path / "run.json").write_text(json.dumps({**run.report, "docs": docs}))
    page = read_html(tagcorpus("report", tmp_path / "run.json", "--format", "html").out)
    assert not page.select(".shot") and notice in page.select_one(".document .notice").text
    assert any("Fares" in each.text for each in page.select(".reason"))


def test_a_large_run_keeps_to_its_size_and_says_what_it_leaves_out(run, tmp_path, monkeypatch):
    """A small copy of benchmarks/report_size.py: 500 documents in a twenty-fifth of the room."""
    assert html_page.MOST_BYTES < 25_000_000
    monkeypatch.setattr(html_page, "MOST_BYTES", 1_000_000)
    (failing,) = (doc for doc in run.report["docs"] if doc["id"] == run.ferries)
    docs = [{**failing, "id": f"report-{number:010}"} for number in range(500)]
    (tmp_path / "run.json").write_text(json.dumps({**run.report, "docs": docs, "comparison": None}))
    source = tagcorpus("report", tmp_path / "run.json", "--format", "html").out
    page = read_html(source)
    assert 900_000 < len(source.encode()) <= 1_000_000
    assert len(page.select(".document")) == len(page.select(".document [data-verdict=failed]")) == 500
    assert page.select_one(".document").select(".shot")
    left_out = re.findall(r"(\d+) failures", page.select_one("#left-out").text)
    assert sum(map(int, left_out)) == 500 - len(page.select(".evidence"))
