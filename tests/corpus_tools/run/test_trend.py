"""History: labels, accepted runs, restoring one, and `trend`."""

import csv
import io
import json
import subprocess
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, ingested, put, review, scripted_tagger
from support.pdfs import paragraphs_pdf
from support.reports import read_html, rows_of

HOSTILE = '=1+1 <script>alert("x")</script>'


def ferries(title="H1", fares="H2"):
    return paragraphs_pdf(
        (title, "Ferries"), "The first paragraph of Ferries.", (fares, "Fares"), "Bicycles go free."
    )


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Three accepted runs: no headings, one, and both, by when a second document has been reviewed."""
    root = tmp_path_factory.mktemp("history")
    with pytest.MonkeyPatch.context() as monkeypatch:
        enter_project(root, monkeypatch)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for words in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Start"]):
            subprocess.run([*git, *words], check=True)
        ids = ingested(root / "corpus", {"report": ["Ferries"], "flyer": ["Trams"]})
        review(root / "corpus/docs" / ids["Ferries"] / "spec.yaml")
        tagger = scripted_tagger(root / "corpus", **{ids["Ferries"]: f'cp {root}/next.pdf "$2"'})
        for number, (label, pdf) in enumerate(
            {"flat": ferries("P", "P"), HOSTILE: ferries(fares="P"), "whole": ferries()}.items()
        ):
            put(root / "next.pdf", pdf)
            if label == "whole":
                review(root / "corpus/docs" / ids["Trams"] / "spec.yaml")
            tagcorpus("run", "--tagger", tagger, "-j", 1, "--label", label, "--report", f"{number}.json")
            assert tagcorpus("report", f"{number}.json", "--accept").code == 0
    return root


@pytest.fixture(autouse=True)
def project(history, monkeypatch):
    return enter_project(history, monkeypatch)


def runs(*arguments):
    return tagcorpus("trend", *arguments, "--format", "json").json("trend")["runs"]


def test_the_accepted_runs_are_kept_with_their_labels_and_commit():
    head = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True, check=True).stdout
    flat, half, whole = found = runs()
    assert [(run["label"], run["is_baseline"]) for run in found] == [
        ("flat", False),
        (HOSTILE, False),
        ("whole", True),
    ]
    assert {run["commit"] for run in found} == {head.strip()}
    assert 0 < flat["quality"] < half["quality"] < whole["quality"] == 1
    assert [run["rate"] for run in found] == [0, 0, 1]
    assert sum(flat["faults_by_topic"].values()) == flat["faults"] > half["faults"] > whole["faults"] == 0


def test_a_newly_reviewed_document_is_no_progress():
    _, half, whole = runs()
    assert (half["same_corpus"], whole["same_corpus"], whole["total"]) == (True, False, 2)
    assert (whole["change"]["documents"], whole["change"]["before"]) == (1, half["quality"])


def test_given_reports_stand_in_order_of_time_and_count_once():
    assert [run["label"] for run in runs("2.json", "0.json", "2.json")] == ["flat", "whole"]


def test_the_text_leads_with_the_answer():
    first = tagcorpus("trend").out.splitlines()[0]
    assert first.startswith("Over 3 runs, quality rose from 0.") and first.endswith(
        "to 1.000 on the 1 document in common"
    )


def test_csv_has_a_row_for_each_run_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(tagcorpus("trend", "--format", "csv").out)))
    assert [row["label"] for row in rows] == ["flat", f"'{HOSTILE}", "whole"]
    assert [float(row["quality"]) for row in rows] == [run["quality"] for run in runs()]
    assert (rows[2]["faults_headings"], rows[0]["faults_tables"]) == ("0", "0")


def test_the_page_draws_what_its_table_says():
    page = read_html(tagcorpus("trend", "--format", "html").out)
    assert not page.select("script") and rows_of(page.table)[1][2] == HOSTILE
    charts = {figure.bdi.text: figure for figure in page.select("figure")}
    topic = next(iter(runs()[0]["faults_by_topic"]))
    quality, faults = (
        [float(dot["cy"][:-1]) for dot in charts[name].select("circle")] for name in ("Quality", topic)
    )
    assert quality[0] > quality[1] > quality[2] == 0 and faults[0] < faults[1] < faults[2] == 100
    assert len(charts["Quality"].select("line.other")) == 1 and len(charts["flyer"].select("circle")) == 1


def test_an_earlier_baseline_can_be_restored():
    assert tagcorpus("report", "--restore", "nonesuch").code == 2
    try:
        assert tagcorpus("report", "--restore", "flat").code == 0
        assert json.loads(Path("corpus/baseline.json").read_bytes())["label"] == "flat"
        assert [run["is_baseline"] for run in runs()] == [True, False, False]
    finally:
        assert tagcorpus("report", "--restore", "whole").code == 0


def test_a_report_of_version_1_has_a_rate_and_no_quality():
    old = Path(__file__).with_name("stored_version_1") / "compared.json"
    (found,) = (run for run in runs(old, "0.json") if run["label"] is None)
    assert (found["quality"], found["faults"], found["total"]) == (None, None, 2)
    assert all(tagcorpus("trend", old, "--format", each).code == 0 for each in ("text", "csv", "html"))


def test_a_store_with_no_baseline_has_no_trend(tmp_path):
    outcome = tagcorpus("trend", "--store", tmp_path)
    assert outcome.code == 2 and "has no baseline yet" in outcome.err
