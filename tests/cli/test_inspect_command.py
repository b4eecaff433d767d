"""`inspect`, and `score` on many documents."""

import csv
import io
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import tagcorpus as library
from support.commands import tagcorpus
from support.corpora import enter_project
from support.environment import ROOT
from support.pdfs import PdfBuilder, element, marked, paragraphs_pdf, show, simple_pdf
from support.reports import (
    read_annotations,
    read_html,
    read_junit,
    read_markdown,
    read_sarif,
    rows_of,
    sarif_place,
)

NO_ALT = "figure_without_alt"


def pictures_pdf(*alts):
    """A paragraph, and below it a Figure for each alt text. None leaves it out."""
    boxes = "".join(marked(n, f"100 {600 - 100 * n} 100 50 re f", "Figure") for n in range(1, len(alts) + 1))
    figures = (element("Figure", n, extra=f"/Alt ({alt})" if alt else "") for n, alt in enumerate(alts, 1))
    return simple_pdf(marked(0, show("Our boats.")) + boxes, element("Document", element("P", 0), *figures))


def errors_of(doc):
    return [fault for result in doc["results"] if not result["advisory"] for fault in result["faults"]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    Path("pdfs/old").mkdir(parents=True)
    Path("pdfs/good.pdf").write_bytes(pictures_pdf("A red ferry", "A green barge"))
    Path("pdfs/old/BAD.PDF").write_bytes(pictures_pdf(None, "A green barge"))
    Path("pdfs/notes.txt").write_text("not a PDF")


def test_an_error_fails_and_says_where_why_and_how_to_mend():
    code, out, _ = tagcorpus("inspect", "pdfs/old/BAD.PDF")
    assert code == 1 and f"✗ {NO_ALT}" in out and "[p1 Figure[1]]" in out
    assert all(f"\n    {label}: " in out for label in ("Why", "Mend", "See")) and "WCAG 1.1.1" in out
    assert out.splitlines()[-1].startswith("FAIL pdfs/old/BAD.PDF: 1 error")


def test_advisories_alone_pass():
    Path("a.pdf").write_bytes(
        simple_pdf(marked(0, show("Hello.")), element("Document", element("P", 0), element("P")))
    )
    code, out, _ = tagcorpus("inspect", "a.pdf")
    assert code == 0 and "! empty_elements" in out
    assert "empty_elements" not in tagcorpus("inspect", "a.pdf", "--quiet").out


def test_one_document_has_the_json_of_many_and_the_library_agrees():
    (doc,) = tagcorpus("inspect", "pdfs/old/BAD.PDF", "--format", "json").json("score")["docs"]
    (fault,) = errors_of(doc)
    assert (doc["path"], doc["passed"], fault["code"]) == ("pdfs/old/BAD.PDF", False, NO_ALT)
    assert fault["places"] == [{"page": 1, "box": [100, 500, 200, 550], "path": "Figure[1]"}]
    report = library.inspect("pdfs/old/BAD.PDF")
    assert not report and fault in [each.to_json() for each in report.faults]
    assert library.inspect(Path("pdfs/good.pdf").read_bytes())


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_folder_is_searched_and_a_bad_file_stops_nothing(jobs):
    Path("pdfs/cut.pdf").write_bytes(b"%PDF-1.7\n")
    outcome = tagcorpus("inspect", "pdfs", "pdfs/good.pdf", "gone.pdf", "-j", jobs, "--format", "json")
    docs = outcome.json("score")["docs"]
    assert outcome.code == 1
    assert [(doc["path"], doc["passed"], bool(doc["error"])) for doc in docs] == [
        ("pdfs/cut.pdf", False, True),
        ("pdfs/good.pdf", True, False),
        ("pdfs/old/BAD.PDF", False, False),
        ("gone.pdf", False, True),
    ]


def test_nothing_to_inspect_is_no_pass():
    Path("empty").mkdir()
    assert tagcorpus("inspect", "empty") == (2, "", "error: empty: holds no PDF\n")
    assert tagcorpus("inspect", "gone.pdf").code == tagcorpus("inspect", "gone.pdf", "lost.pdf").code == 2


def test_an_untagged_file_has_that_one_fault():
    pdf = PdfBuilder()
    pdf.page(show("Hello."))
    Path("a.pdf").write_bytes(pdf.build())
    code, out, _ = tagcorpus("inspect", "a.pdf")
    assert code == 1 and re.findall(r"^[✗!] (\w+)", out, re.M) == ["document_untagged"]


def test_many_documents_give_a_table_of_codes_by_documents_in_each_format():
    Path("pdfs/worse.pdf").write_bytes(pictures_pdf(None, None))
    row = [NO_ALT, "error", "serious", "2", "3", "1", "2"]

    def shown(output_format):
        return tagcorpus("inspect", "pdfs", "-q", "-j1", "--format", output_format).out

    def is_row(cells):
        return cells[:2] + cells[3:5] == row[:2] + row[3:5] and cells[-2:] == row[-2:]

    assert any(is_row(line.split()) for line in shown("text").splitlines())
    assert any(map(is_row, rows_of(read_html(shown("html")).select_one(".codes"))))
    assert any(map(is_row, rows_of(read_markdown(shown("markdown")).select_one("table"))))
    rows = [each for each in csv.DictReader(io.StringIO(shown("csv"))) if each["code"] == NO_ALT]
    failing = ["pdfs/old/BAD.PDF", "pdfs/worse.pdf"]
    assert [each["document"] for each in rows] == [*failing, failing[1]]
    assert read_junit(shown("junit")).xpath("//testcase[failure]/@classname") == failing
    sarif = [each for each in read_sarif(shown("sarif"))["results"] if each["level"] == "error"]
    assert [(each["ruleId"], sarif_place(each)[0]) for each in sarif] == [(NO_ALT, name) for name in failing]
    assert [
        each.properties["file"] for each in read_annotations(shown("github")) if each.level == "error"
    ] == failing


@pytest.mark.parametrize("command", [("inspect", "pdfs"), ("score", "pdfs", "tagcorpus:recommended")])
def test_a_baseline_forbids_only_new_faults(command):
    assert tagcorpus(*command, "-j1", "--format", "json", "-o", "base.json").code == 1
    compared = (*command, "-j1", "--baseline", "base.json")
    assert tagcorpus(*compared).code == 0
    Path("pdfs/old/BAD.PDF").write_bytes(pictures_pdf("A red ferry", None))  # As many faults as before.
    outcome = tagcorpus(*compared, "--format", "json")
    comparison = outcome.json("score")["comparison"]
    boxes = {
        name: [fault["places"][0]["box"] for each in comparison[name] for fault in each["faults"]]
        for name in ("regressions", "fixed")
    }
    assert outcome.code == 1 and boxes == {
        "regressions": [[100, 400, 200, 450]],
        "fixed": [[100, 500, 200, 550]],
    }
    assert "1 new fault, 1 fixed" in tagcorpus(*compared).out.splitlines()[-1]
    assert read_junit(tagcorpus(*compared, "--format", "junit").out).get("failures") == "1"


def test_a_baseline_follows_a_moved_file_but_excuses_no_new_or_unreadable_one():
    tagcorpus("inspect", "pdfs", "-j1", "--format", "json", "-o", "base.json")
    compared = ("inspect", "pdfs", "-j1", "--baseline", "base.json")
    Path("pdfs/old/BAD.PDF").rename("pdfs/renamed.pdf")
    assert tagcorpus(*compared).code == 0
    Path("pdfs/new.pdf").write_bytes(pictures_pdf(None))
    assert tagcorpus(*compared).code == 1
    Path("pdfs/new.pdf").write_bytes(b"")
    tagcorpus("inspect", "pdfs", "-j1", "--format", "json", "-o", "base.json")
    assert tagcorpus(*compared).code == 1


def test_a_baseline_is_never_replaced_and_must_be_of_the_same_command():
    tagcorpus("inspect", "pdfs/good.pdf", "--format", "json", "-o", "base.json")
    kept = Path("base.json").read_bytes()
    assert (
        tagcorpus("inspect", "pdfs", "--baseline", "base.json", "--format", "json", "-o", "base.json").code
        == 2
    )
    assert Path("base.json").read_bytes() == kept
    other = tagcorpus("score", "pdfs", "tagcorpus:recommended", "--baseline", "base.json")
    assert other.code == 2 and "is a report of `inspect`" in other.err
    Path("base.json").write_text(json.dumps({**json.loads(kept), "format_version": 2}))
    assert "needs a newer tagcorpus" in tagcorpus("inspect", "pdfs", "--baseline", "base.json").err


def test_score_takes_many_documents_and_a_templates_data():
    for name in ("Fares", "Boats"):
        Path(f"{name}.pdf").write_bytes(paragraphs_pdf(("H1", name)))
    Path("a.yaml").write_text('spec_version: 1\nvars: {title: null}\noutline: {exact: [{H1: "${title}"}]}\n')
    outcome = tagcorpus(
        "score", "Fares.pdf", "Boats.pdf", "a.yaml", "--var", "title=Boats", "--format", "json"
    )
    assert outcome.code == 1 and [doc["passed"] for doc in outcome.json("score")["docs"]] == [False, True]
    shutil.copy("Boats.pdf", "Fares.pdf")
    assert tagcorpus("score", "Fares.pdf", "Boats.pdf", "a.yaml", "--var", "title=Boats").code == 0


def test_the_pre_commit_hook():
    hooks = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    (hook,) = (each for each in hooks if each["id"] == "tagcorpus-inspect")
    names = [
        name
        for name in ("pdfs/good.pdf", "pdfs/old/BAD.PDF", "pdfs/notes.txt")
        if re.search(hook["files"], name)
    ]
    _, *arguments = shlex.split(hook["entry"])
    assert [tagcorpus(*arguments, name).code for name in names] == [0, 1]
