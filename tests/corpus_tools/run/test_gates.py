"""The gates on documents that fail already, accepting a baseline, and what the work folder keeps."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pikepdf
import pytest

from support import s3
from support.commands import tagcorpus
from support.corpora import files_in, id_of, ingested, put, review, scripted_tagger
from support.pdfs import element, marked, paragraphs_pdf, show, simple_pdf
from support.reports import read_html, read_junit
from tagcorpus.corpus_tools.store import open_store

SPEC = """spec_version: 1
reviewed_by: model
reviewed_at: 2025-03-01
assert:
  - exists H1[text="{title}"]
  - exists H2[text="Fares"]
  - exists P[text="Bicycles go free."]
"""
UNTAGGED = 'cp "$1" "$2"'


@pytest.fixture
def run(corpus):
    """`ferries` and `buses` say which of the title, the subheading and the last line are tagged wrongly."""
    for title, doc_id in (("Ferries", corpus.ferries), ("Buses", corpus.buses)):
        (corpus.root / "docs" / doc_id / "spec.yaml").write_text(SPEC.format(title=title))
    actions = {corpus.ferries: 'cp Ferries.pdf "$2"', corpus.buses: 'cp Buses.pdf "$2"'}

    def once(*arguments, ferries="", buses=""):
        for title, wrong in (("Ferries", ferries), ("Buses", buses)):
            pdf = paragraphs_pdf(
                ("H1", title), f"The first paragraph of {title}.", ("H2", "Fares"), "Bicycles go free."
            )
            put(Path(f"{title}.pdf"), retagged(pdf, wrong.split()))
        return tagcorpus("run", "--tagger", scripted_tagger(corpus.root, **actions), "-j", 1, *arguments)

    assert once("--report", "base.json", ferries="title").code == 1
    return once


def retagged(data, wrong):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        title, _, subheading, last = (
            each
            for each in pdf.objects
            if isinstance(each, pikepdf.Dictionary) and each.get("/S") in ("/H1", "/H2", "/P")
        )
        for name in wrong:
            {"title": title, "subheading": subheading, "last": last}[name].S = pikepdf.Name.Caption
        pdf.save(saved := io.BytesIO(), deterministic_id=True)
    return saved.getvalue()


def comparison(outcome):
    return outcome.json("run-report")["comparison"]


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        ({"ferries": "title"}, (0, 0, 0)),
        ({}, (0, 0, 0)),
        ({"ferries": "title last"}, (1, 1, 0)),
        ({"ferries": "last"}, (1, 0, 0)),
        ({"buses": "title"}, (1, 0, 1)),
    ],
)
def test_each_gate_fails_on_its_own_kind_of_worse(run, change, codes):
    run("--report", "new.json", **change)
    compare = ("report", "new.json", "--baseline", "base.json")
    assert (
        tuple(tagcorpus(*compare, "--gate", gate).code for gate in ("faults", "quality", "verdicts")) == codes
    )
    assert tagcorpus(*compare).code == codes[0]
    assert tagcorpus(*compare, "--gate", "quality", "--tolerance", 0.5).code == 0
    Path("tagcorpus.toml").write_text('gate = "verdicts"')
    assert tagcorpus(*compare).code == codes[2]


def test_a_crash_on_a_failing_document_is_told_as_worse_and_its_end_as_better(run, corpus):
    crashing = scripted_tagger(corpus.root, **{corpus.ferries: "exit 3", corpus.trams: "exit 3"})
    tagcorpus("run", "--tagger", crashing, "-j", 1, "--report", "crash.json")
    outcome = tagcorpus("report", "crash.json", "--baseline", "base.json", "--format", "markdown")
    assert outcome.code == 1 and outcome.out.count("now has an error") == 2
    back = tagcorpus("report", "base.json", "--baseline", "crash.json")
    assert back.code == 0 and back.out.count("no longer has an error") == 2


def test_a_document_whose_quality_moved_is_named_though_no_fault_is_new_or_fixed(run, corpus):
    report = json.loads(Path("base.json").read_text())
    (doc,) = (each for each in report["docs"] if each["id"] == corpus.ferries)
    next(each for each in doc["results"] if each["faults"])["faults"][0]["impact"] = "minor"
    Path("new.json").write_text(json.dumps(report))
    for output_format in ("text", "markdown", "html"):
        outcome = tagcorpus("report", "new.json", "--baseline", "base.json", "--format", output_format)
        assert outcome.code == 0 and "has other faults on what was wrong already; quality" in outcome.out


def test_every_format_leads_with_what_got_worse_and_what_was_fixed(run, corpus):
    run("--report", "new.json", "--baseline", "base.json", ferries="last")
    shown = {
        each: tagcorpus("report", "new.json", "--format", each).out
        for each in ("text", "markdown", "csv", "junit", "json")
    }
    head = shown["text"].splitlines()[:6]
    assert (head.pop(1), head.pop(1)) == ("  new: 1 assertion_failed", "  fixed: 1 heading_missing")
    assert head[0].endswith("1 new fault, 1 fixed") and head[1].startswith("regression Ferries.pdf")
    assert "Bicycles" in head[2] and "Ferries" in head[3]
    assert "1 new fault, 1 fixed" in shown["markdown"][:400]
    rows = list(csv.DictReader(io.StringIO(shown["csv"])))[:2]
    assert [(row["change"], row["name"]) for row in rows] == [
        ("regression", "Ferries.pdf"),
        ("fixed", "Ferries.pdf"),
    ]
    assert read_junit(shown["junit"]).get("failures") == "1"
    assert [each["id"] for each in json.loads(shown["json"])["comparison"]["regressions"]] == [corpus.ferries]


def test_redacted_shards_are_compared_by_subject(run):
    run("--redact", "--report", "redacted.json", ferries="title")
    for ferries, code in (("title", 0), ("title last", 1)):
        for number in (1, 2):
            run("--redact", "--shard", f"{number}/2", "--report", f"{number}.json", ferries=ferries)
        outcome = tagcorpus("report", "1.json", "2.json", "--baseline", "redacted.json", "--format", "json")
        assert outcome.code == code and not any(word in outcome.out for word in ("Ferries", "Bicycles"))


def test_a_fault_that_a_fix_uncovers_is_standing_even_in_redacted_reports(corpus):
    def tagged(*lines):
        contents = [
            marked(at, show(line, y=700 - 40 * at)) for at, line in enumerate(("One.", "Two.", "Six."))
        ]
        return simple_pdf(" ".join(contents), *(element("P", *each) for each in lines))

    source = tagged([0], [1], [2])
    put(Path("other/inbox/report/three.pdf"), source)
    assert tagcorpus("ingest", "--store", "other", "--strict", "-j", 1).code == 0
    review(Path("other/docs", id_of("report", source), "spec.yaml"))
    for name, lines in (("merged", ([1], [0, 2])), ("parted", ([1], [0], [2]))):
        put(Path("next.pdf"), tagged(*lines))
        tagger = f"cp {Path('next.pdf').absolute()} {{output}}"
        tagcorpus(
            "run", "--store", "other", "--tagger", tagger, "-j", 1, "--redact", "--report", f"{name}.json"
        )
    assert tagcorpus("report", "parted.json", "--baseline", "merged.json").code == 0
    assert tagcorpus("report", "merged.json", "--baseline", "parted.json").code == 1
    without_key = json.loads(Path("merged.json").read_text())
    del without_key["docs"][0]["departures"]
    Path("merged.json").write_text(json.dumps(without_key))
    assert tagcorpus("report", "parted.json", "--baseline", "merged.json").code == 1


def test_a_redacted_report_takes_no_text_from_a_baseline_that_is_not(run):
    run("--redact", "--report", "redacted.json")
    for name in ("text", "json", "csv", "html", "junit", "sarif", "markdown", "github"):
        outcome = tagcorpus("report", "redacted.json", "--baseline", "base.json", "--format", name)
        assert outcome.code == 0 and "Ferries" not in outcome.out + outcome.err, name


def test_a_failing_document_does_not_leave_the_gate_unsaid(run, corpus):
    shutil.rmtree(corpus.root / "docs" / corpus.ferries)
    outcome = run("--baseline", "base.json")
    assert (
        outcome.code == 0 and f"missing or no longer reviewed: {corpus.ferries}" in outcome.out + outcome.err
    )


def test_an_edit_to_a_spec_is_not_blamed_on_the_tagger_and_hides_nothing(run, corpus):
    assert tagcorpus("report", "base.json", "--accept").code == 0
    shutil.rmtree(".work")
    for doc_id in (corpus.ferries, corpus.buses):
        with (corpus.root / "docs" / doc_id / "spec.yaml").open("a") as spec:
            spec.write("  - exists Table\n")
    review(corpus.root / "docs" / corpus.trams / "spec.yaml")
    better = run("--baseline", "store", "--format", "json")
    assert better.code == 0 and comparison(better)["new"] == [corpus.trams]
    assert comparison(better)["overall"]["means"]["rate"]["change"] == 0
    worse = run("--baseline", "store", "--format", "json", ferries="title last")
    (change,) = (each for each in comparison(worse)["documents"] if each["regressions"])
    assert (worse.code, change["rescored"], len(change["regressions"])) == (1, True, 1)


def test_with_only_a_report_a_changed_spec_is_listed_as_that(run, corpus):
    shutil.rmtree(".work")
    with (corpus.root / "docs" / corpus.ferries / "spec.yaml").open("a") as spec:
        spec.write("  - exists Table\n")
    outcome = run("--baseline", "base.json", "--format", "json", ferries="subheading")
    assert (outcome.code, comparison(outcome)["spec_changed"]) == (0, [corpus.ferries])


def test_another_tagcorpus_scores_the_baseline_again(run, corpus):
    """The baseline is made to say that the title was right, as an older tagcorpus might have."""
    run("--report", "sound.json")
    old, sound = (json.loads(Path(name).read_text()) for name in ("base.json", "sound.json"))
    for doc, same in zip(old["docs"], sound["docs"], strict=True):
        doc |= {"scorer": "older", "results": same["results"], "passed": same["passed"]}
    Path("base.json").write_text(json.dumps(old))
    assert run("--baseline", "base.json", ferries="title").code == 0
    assert run("--baseline", "base.json", ferries="title last").code == 1


def test_a_run_that_gates_nothing_shows_its_drafts_and_exits_with_2(run, corpus):
    tagger = scripted_tagger(corpus.root, **{corpus.trams: UNTAGGED})
    for more in ([], ["--baseline", "base.json"]):
        outcome = tagcorpus("run", "--tagger", tagger, "--type", "flyer", "--report", "drafts.json", *more)
        assert outcome.code == 2 and "NOTHING GATED" in outcome.out and "PASS" not in outcome.out
        assert "Trams.pdf" in outcome.out and not json.loads(Path("drafts.json").read_text())["passed"]
    for output_format in ("markdown", "github", "html"):
        outcome = tagcorpus("report", "drafts.json", "--format", output_format)
        assert outcome.code == 2 and "PASS" not in outcome.out


def test_only_a_run_that_guards_this_store_is_accepted(run, corpus):
    assert tagcorpus("report", "base.json", "--accept").code == 0
    tagcorpus("run", "--tagger", "false {input} {output}", "--report", "errors.json")
    tagcorpus(
        "run", "--tagger", scripted_tagger(corpus.root, **{corpus.buses: "exit 1"}), "--report", "one.json"
    )
    ingested(Path("other"), {"report": ["Ferries"]})
    before = files_in(Path()).keys(), files_in(corpus.root)
    for arguments, cause in (
        (["errors.json"], "every reviewed document had an error"),
        (["one.json"], "would no longer be guarded"),
        (["base.json", "--store", "other"], "a run of another store"),
        (["base.json", "--store", "corpsu"], "not the store of this run"),
    ):
        outcome = tagcorpus("report", *arguments, "--accept")
        assert outcome.code == 2 and cause in outcome.err
    assert (files_in(Path()).keys(), files_in(corpus.root)) == before and not Path("corpsu").exists()


def test_kinds_of_fault_are_ranked_by_what_mending_them_gains(run, corpus):
    run(ferries="title subheading")
    tagger = scripted_tagger(corpus.root, **{corpus.ferries: 'cp Ferries.pdf "$2"', corpus.buses: UNTAGGED})
    tagcorpus("run", "--tagger", tagger, "--report", "new.json")
    report = tagcorpus("report", "new.json", "--group-by", "code", "--format", "json").json("run-report")
    first, *others = report["groups"]
    quality = next(doc["quality"] for doc in report["docs"] if doc["id"] == corpus.ferries)
    assert (first["name"], first["gain"], first["one_away"]) == (
        "document_untagged",
        pytest.approx(1 / 3),
        [],
    )
    assert [(each["faults"], each["gain"], each["one_away"]) for each in others] == [
        (2, pytest.approx((1 - quality) / 3), [corpus.ferries])
    ]
    assert (
        "the only kind of fault in 1: Ferries.pdf"
        in tagcorpus("report", "new.json", "--group-by", "code").out
    )


def test_rescoring_needs_no_tagger(run, corpus):
    Path("tagger.sh").unlink()
    assert tagcorpus("run", "--rescore").code == 1
    spec = corpus.root / "docs" / corpus.ferries / "spec.yaml"
    spec.write_text(spec.read_text().replace("exists H1", "exists Caption"))
    assert tagcorpus("run", "--rescore").code == 0
    shutil.rmtree(f".work/outputs/{corpus.buses}")
    assert "no output of it to score again" in tagcorpus("run", "--rescore").out
    shutil.rmtree(".work")
    assert tagcorpus("run", "--rescore").code == 2


def test_an_earlier_report_keeps_its_pages_until_the_bound_is_reached(run, corpus):
    def has_pictures():
        return "data:image" in tagcorpus("report", "old.json", "--format", "html").out

    spec = corpus.root / "docs" / corpus.ferries / "spec.yaml"
    spec.write_text(spec.read_text() + "  - no Caption\n")
    Path("tagcorpus.toml").write_text("keep = 2")
    run("--report", "old.json", ferries="title")
    run(ferries="last")
    assert has_pictures()
    run(ferries="subheading")
    assert not has_pictures() and read_html(tagcorpus("report", "old.json", "--format", "html").out).select(
        ".notice"
    )
    assert len(list(Path(".work/outputs", corpus.ferries, "kept").glob("*.pdf"))) == 2


def test_a_deleted_documents_outputs_go_and_those_of_another_store_stay(run, corpus):
    outputs = Path(".work/outputs")
    (other,) = ingested(Path("other").absolute(), {"report": ["Taxis"]}).values()
    tagcorpus("run", "--store", "other", "--tagger", "baseline", "-j", 1)
    stale, fresh = (Path(".work/downloads", digit * 64) for digit in "01")
    for path in (stale, fresh, outputs / "notes/mine.txt"):
        put(path, b"")
    os.utime(stale, (0, 0))
    os.utime(outputs / "notes", (0, 0))
    shutil.rmtree(corpus.root / "docs" / corpus.buses)
    run("--id", corpus.ferries)
    assert {each.name for each in outputs.glob("*/")} == {corpus.ferries, corpus.trams, other, "notes"}
    assert fresh.exists() and not stale.exists()


def test_two_runs_in_one_work_folder_each_score_their_own_outputs(run, corpus):
    """Each tagger waits until the other has written its output too."""
    meet = 'cp {0} "$2"; touch {1}; until test -e {2}; do sleep 0.02; done'
    put(Path("right.pdf"), (corpus.root / "docs" / corpus.ferries / "source.pdf").read_bytes())
    processes = []
    for pdf, own, other in (("right.pdf", "a", "b"), ("Ferries.pdf", "b", "a")):
        Path(f"{own}.sh").write_text(meet.format(pdf, own, other))
        words = [
            "run",
            "--tagger",
            f"sh {own}.sh {{input}} {{output}}",
            "--id",
            "Ferries",
            "--timeout",
            "120",
        ]
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "tagcorpus", *words, "--format", "json"], stdout=subprocess.PIPE
            )
        )
    docs = [json.loads(process.communicate()[0])["docs"][0] for process in processes]
    assert [(doc["passed"], doc["error"]) for doc in docs] == [(True, None), (False, None)]
    assert [Path(doc["output"]).read_bytes() for doc in docs] == [
        Path(name).read_bytes() for name in ("right.pdf", "Ferries.pdf")
    ]


def test_a_bucket_keeps_the_history_and_the_outputs_for_a_machine_that_can_only_read(
    run, corpus, monkeypatch
):
    store = ("--store", f"s3://{s3.BUCKET}/golden")
    Path("s3").mkdir()
    with s3.s3_server(Path("s3").absolute()) as endpoint:
        s3.point_at(monkeypatch, endpoint)
        bucket = open_store(store[1])
        for key, data in files_in(corpus.root).items():
            bucket.put(key, data)
        run(*store, "--label", "first", "--report", "first.json", ferries="title")
        assert tagcorpus("report", "first.json", "--accept", *store).code == 0
        spec = f"docs/{corpus.ferries}/spec.yaml"
        bucket.put(spec, bucket.read(spec) + b"  - exists Table\n")
        shutil.rmtree(".work")
        s3.point_at(monkeypatch, endpoint, s3.READER_KEY, s3.READER_SECRET)
        assert [run(*store, "--baseline", "store", ferries=each).code for each in ("", "title last")] == [
            0,
            1,
        ]
        assert "first" in tagcorpus("trend", *store).out


def test_a_run_of_untagged_outputs_is_no_baseline(corpus):
    untagged = ("run", "--tagger", "cp {input} {output}")
    assert tagcorpus(*untagged, "--report", "bare.json").code == 1
    refused = tagcorpus("report", "bare.json", "--accept")
    assert refused.code == 2 and "no reviewed document was tagged" in refused.err
    again = tagcorpus(*untagged, "--baseline", "bare.json")
    assert again.code == 2 and "NOTHING GATED" in again.out
    assert tagcorpus("run", "--tagger", scripted_tagger(corpus.root), "--baseline", "bare.json").code == 0


def test_specs_that_require_nothing_gate_nothing(run, corpus):
    for doc_id, code in ((corpus.ferries, 0), (corpus.buses, 2)):
        (corpus.root / "docs" / doc_id / "spec.yaml").write_text(SPEC.partition("assert:")[0])
        outcome = run("--baseline", "base.json", ferries="title last")
        assert outcome.code == code and "the spec requires nothing" in outcome.out
    assert "no reviewed spec requires anything" in outcome.out


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        (("--gate", "quality"), "need --baseline"),
        (("--baseline", "base.json", "--tolerance", 0.1), "is for --gate quality"),
    ],
)
def test_an_option_of_the_gate_that_would_do_nothing_is_refused(run, options, refusal):
    for outcome in (run(*options), tagcorpus("report", "base.json", *options)):
        assert outcome.code == 2 and refusal in outcome.err


@pytest.fixture
def worse_within_an_assertion(run, corpus):
    outline = "outline: {exact: [{H1: Ferries}, {H2: Fares}]}\n"
    (corpus.root / "docs" / corpus.ferries / "spec.yaml").write_text(SPEC.partition("assert:")[0] + outline)
    assert run("--baseline", "base.json", "--report", "new.json", ferries="title subheading").code == 1


@pytest.mark.parametrize("output_format", ["junit", "sarif", "github"])
def test_a_regression_tells_its_standing_faults_from_the_new(worse_within_an_assertion, output_format):
    out = tagcorpus("report", "new.json", "--format", output_format).out
    assert out.count("standing: missing heading: no H1") == 1 and "also:" not in out


def test_annotations_and_sarif_lead_with_the_answer(worse_within_an_assertion):
    annotation = tagcorpus("report", "new.json", "--format", "github").out.splitlines()[0]
    (sarif,) = json.loads(tagcorpus("report", "new.json", "--format", "sarif").out)["runs"]
    for first in (annotation, sarif["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]):
        assert "1 new fault, 0 fixed" in first and "report: quality " in first


@pytest.mark.parametrize("output_format", ["text", "markdown", "junit", "sarif", "github"])
def test_a_redacted_fault_is_told_by_its_code(worse_within_an_assertion, output_format):
    out = tagcorpus("report", "new.json", "--redact", "--format", output_format).out.replace("\\", "")
    assert "heading_missing [redacted]" in out and "Fares" not in out


def test_the_baseline_is_outlined_at_each_new_fault(worse_within_an_assertion, run):
    run("--report", "right.json")
    run("--baseline", "right.json", "--format", "html", "-o", "run.html", ferries="title subheading")
    page = read_html(Path("run.html").read_text())
    assert len(page.select_one(".side").select('rect[class="before"]')) == 2


@pytest.mark.parametrize("wrong", ["title", ""])
def test_an_edited_spec_and_a_newly_reviewed_document_are_named(run, corpus, wrong):
    spec = corpus.root / "docs" / corpus.ferries / "spec.yaml"
    spec.write_text(spec.read_text() + "  - exists Table\n")
    review(corpus.root / "docs" / corpus.trams / "spec.yaml")
    outcome = run("--baseline", "base.json", ferries=wrong)
    edited, added = (line for line in outcome.out.splitlines() if line.startswith("note:"))
    assert outcome.code == 0
    assert "scored again for 1 document" in edited and edited.endswith(corpus.ferries)
    assert "newly reviewed" in added and added.endswith(corpus.trams)
