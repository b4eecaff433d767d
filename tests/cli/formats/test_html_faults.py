"""Every fault of an HTML report, on its page: on a screen, on a phone and in print."""

import json
import re
import shutil
from pathlib import Path

import boto3
import pymupdf
import pytest

from support import s3
from support.browser import accessibility_violations
from support.commands import tagcorpus
from support.corpora import ingested, review, warm_up
from support.pdfs import PdfBuilder, element, marked, paragraphs_pdf, show
from support.reports import read_html
from tagcorpus.cli.formats.html import page as html_page

PORTS = [f"Pier {letter}{other} opens" for letter in "ABC" for other in "abcdefghij"]


def ports_pdf(role):
    """Three pages of ten lines."""
    pdf, blocks = PdfBuilder(), []
    for start in (0, 10, 20):
        lines = enumerate(PORTS[start : start + 10])
        pdf.page("".join(marked(n, show(text, y=700 - 40 * n), role) for n, text in lines))
        blocks += [element(role, n, page=start // 10 + 1) for n in range(10)]
    return pdf.build(element("Document", *blocks))


@pytest.fixture
def retagged(project):
    """Thirty paragraphs made headings, as a score and as a diff."""
    Path("right.pdf").write_bytes(ports_pdf("P"))
    Path("wrong.pdf").write_bytes(ports_pdf("H2"))
    flow = json.dumps([{"P": text} for text in PORTS])
    Path("a.yaml").write_text(f"spec_version: 1\nflow: {flow}\n")
    assert tagcorpus("score", "wrong.pdf", "a.yaml", "--format", "html", "-o", "score.html").code == 1
    assert tagcorpus("diff", "right.pdf", "wrong.pdf", "--format", "html", "-o", "diff.html").code == 1


def test_each_of_thirty_faults_has_its_outline_which_leads_to_its_line(retagged, opened):
    page = opened("score.html")
    assert page.locator(".card rect.found").count() == page.locator(".faults li").count() == 30
    assert not page.locator("#f1-30").is_visible()
    page.get_by_text("2 further pages").click()
    page.locator("[data-to=f1-30] rect.found").click()
    page.locator("#f1-30").wait_for()
    assert PORTS[29] in page.inner_text("#f1-30")


def printed(page):
    with pymupdf.open(stream=page.pdf()) as pdf:
        return " ".join(" ".join(each.get_text() for each in pdf).split())


def test_printing_leaves_nothing_out(retagged, compared_run, opened):
    page = opened("score.html")
    text = printed(page)
    assert [each for each in PORTS if each not in text] == []
    assert not page.locator("#f1-30").is_visible()
    page = opened(compared_run.folder / "run.html")
    reasons = page.locator(".reason").all_text_contents()
    text = printed(page)
    assert len(reasons) > 3 and [each for each in reasons if each[:30] not in text] == []


def test_the_diff_page_shows_both_pages_and_links_each_change_to_its_row(retagged, opened):
    page = opened("diff.html")
    assert page.locator("rect.expected").count() == page.locator("rect.found").count() == 30
    page.locator("#listed-30 a").click()
    assert f"page 3 {PORTS[29]}" in page.locator("tr:has(:target) td").first.inner_text()
    page.locator(":target a").click()
    assert page.locator(":target").get_attribute("id") == "listed-30"
    assert accessibility_violations(page) == {}


def test_a_regression_is_shown_before_and_after_and_a_fix_is_explained(run, opened):
    page = opened("run.html", viewport={"width": 1280, "height": 720})
    card = page.locator(".document", has_text=run.ferries).locator(".card").first
    assert card.get_attribute("data-verdict") == "regression"
    before, now = card.locator(".side").all()
    assert before.locator(".tree mark b").inner_text().startswith("H2")
    assert now.locator(".tree mark b").inner_text().startswith("P")
    left, right = (side.locator(".window").bounding_box() for side in (before, now))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    assert '"Fares"' in page.locator(".document", has_text=run.buses).locator(".fixed").text_content()


def test_the_filters_do_not_hide_the_document_that_a_link_leads_to(run, opened):
    page = opened("run.html", viewport={"width": 960, "height": 600})
    page.get_by_role("link", name="passed in the baseline and now fails").click()
    bar = page.locator("#filters").bounding_box()
    assert page.locator(".document", has_text=run.ferries).bounding_box()["y"] >= bar["y"] + bar["height"]


def test_names_can_be_read_on_a_phone(run, opened):
    page = opened("run.html", viewport={"width": 390, "height": 800})
    name = page.locator(".document > summary").get_by_text("Ferries.pdf")
    assert name.evaluate("each => each.getClientRects().length") == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_back_restores_the_filters(run, opened):
    page = opened("run.html")
    page.locator("#rates").get_by_role("link", name="flyer").click()
    page.locator("#rates").get_by_role("link", name="report").click()
    for wanted in ("flyer", ""):
        page.go_back()
        page.wait_for_function("wanted => document.getElementById('type').value === wanted", arg=wanted)
        types = {each.get_attribute("data-type") for each in page.locator(".document:visible").all()}
        assert types == ({"flyer"} if wanted else {"flyer", "report"})


def test_the_text_filter_ignores_neighbouring_spec_lines(ferries, opened):
    tagcorpus("score", *ferries, "--format", "html", "-o", "score.html")
    page = opened("score.html")
    assert page.locator(".card", has_text="steps").count() > 1
    page.get_by_label("Text").fill("steps")
    assert page.locator(".card:visible h3 bdi").all_inner_texts() == ["steps"]


def test_a_report_from_an_s3_store_has_pages_and_tallies_no_untagged_output(project, tmp_path, monkeypatch):
    warm_up()
    ids = ingested(Path("local").absolute(), {"report": ["Ferries", "Buses"]})
    for doc_id in ids.values():
        review(Path("local/docs", doc_id, "spec.yaml"))
    Path("out.pdf").write_bytes(
        paragraphs_pdf("Ferries", "The first paragraph of Ferries.", "Fares", "Bicycles go free.")
    )
    (tmp_path / "s3").mkdir()
    with s3.s3_server(tmp_path / "s3") as endpoint:
        s3.point_at(monkeypatch, endpoint)
        for file in filter(Path.is_file, Path("local").rglob("*")):
            boto3.client("s3", endpoint_url=endpoint).upload_file(
                str(file), s3.BUCKET, f"golden/{file.relative_to('local')}"
            )
        shutil.rmtree("local")
        options = "--store", f"s3://{s3.BUCKET}/golden", "-j1", "--format", "html"
        tagged = tagcorpus(
            "run", *options, "--id", ids["Ferries"], "--tagger", "sh -c 'cp out.pdf \"$1\"' {input} {output}"
        )
        untagged = tagcorpus("run", *options, "--id", ids["Buses"], "--tagger", "cp {input} {output}")
    page = read_html(tagged.out)
    assert (
        page.select("rect.found")
        and "H1" in page.select_one(".spec mark").text
        and not page.select(".notice")
    )
    assert read_html(untagged.out).select_one(".document .tally").text == "not tagged"


def test_a_flood_of_faults_keeps_to_the_size_and_is_all_counted(run, tmp_path, opened, monkeypatch):
    monkeypatch.setattr(html_page, "MOST_BYTES", 1_000_000)
    (failing,) = (doc for doc in run.report["docs"] if doc["id"] == run.ferries)
    result = next(each for each in failing["results"] if each["faults"])
    fault = {name: result["faults"][0][name] for name in ("code", "topic", "impact", "message", "places")}
    faults = [{**fault, "subject": f"a.{number}"} for number in range(1_000)]
    docs = [{**failing, "id": f"report-{n}", "results": [{**result, "faults": faults}]} for n in range(4)]
    (tmp_path / "run.json").write_text(json.dumps({**run.report, "docs": docs, "comparison": None}))
    tagcorpus("report", tmp_path / "run.json", "--format", "html", "-o", tmp_path / "run.html")
    assert (tmp_path / "run.html").stat().st_size < 1_000_000
    page = opened(tmp_path / "run.html")
    left_out = int(re.search(r"([\d,]+) further faults", page.inner_text("#left-out"))[1].replace(",", ""))
    assert page.locator(".faults li").count() + left_out == 4_000
    page.get_by_label("Text").fill("report-2")
    assert page.inner_text("output") == "1 of 4 shown"
