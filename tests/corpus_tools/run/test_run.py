import hashlib
import json
import shutil
from pathlib import Path

import pikepdf
import pytest

from support.commands import tagcorpus
from support.corpora import assert_ended, files_in, pids_in, review, scripted_tagger
from support.pdfs import PdfBuilder, element, marked
from tagcorpus.engine import rendering
from tagcorpus.engine.rendering.raster import Renderer


def run(tagger, *arguments, code):
    outcome = tagcorpus("run", "--tagger", tagger, "--jobs", 1, "--format", "json", *arguments)
    assert outcome.code == code, outcome
    return outcome.json("run-report")


def run_one(corpus, action, *arguments, code):
    tagger = scripted_tagger(corpus.root, **{corpus.ferries: action})
    return run(tagger, "--id", corpus.ferries, *arguments, code=code)["docs"][0]


def failed(doc):
    return {result["id"]: result["reason"] for result in doc["results"] if not result["passed"]}


@pytest.fixture
def dotted(corpus):
    """The source of `ferries` with one pixel, at 100 dpi, painted black."""
    with pikepdf.open(corpus.root / "docs" / corpus.ferries / "source.pdf") as pdf:
        pdf.pages[0].contents_add(b"/Artifact BMC 72.1 72.1 0.5 0.5 re f EMC")
        pdf.save("dotted.pdf")


def test_a_tagger_that_hands_back_the_source_passes_everything(corpus):
    before = files_in(corpus.root)
    report = run(scripted_tagger(corpus.root), "--report", "out/run.json", code=0)
    assert {name: (each["passed"], each["total"]) for name, each in report["by_type"].items()} == {
        "report": (2, 2)
    }
    assert list(report["drafts_by_type"]) == ["flyer"] and report["drafts_by_type"]["flyer"]["rate"] == 1
    for doc in report["docs"]:
        assert doc["passed"] and doc["error"] is None and not doc["warnings"]
        assert [result["id"] for result in doc["results"][-2:]] == ["output.pixels", "output.tagger_verdict"]
        assert Path(doc["output"]).read_bytes() == before[f"docs/{doc['id']}/source.pdf"]
        assert doc["output_sha256"] == hashlib.sha256(Path(doc["output"]).read_bytes()).hexdigest()
        assert Path(doc["spec"]).read_bytes() == before[f"docs/{doc['id']}/spec.yaml"]
        assert (doc["metrics"]["heading_f1"], doc["metrics"]["teds"]) == (1, None)
    (kept,) = Path(".work/reports").glob("run-*.json")
    assert json.loads(kept.read_bytes()) == json.loads(Path("out/run.json").read_bytes()) == report
    assert files_in(corpus.root) == before and not list(Path(".work/scratch").iterdir())


def test_one_that_hands_back_its_input_fails_and_the_terminal_says_why(corpus):
    outcome = tagcorpus("run", "--tagger", "cp {input} {output}", "--jobs", 1)
    assert outcome.code == 1
    assert outcome.out.count("✗ document.tagged: the document is not tagged") == outcome.out.count("✗") == 3
    assert f"FAIL  Ferries.pdf  {corpus.ferries}" in outcome.out
    assert outcome.out.endswith("FAIL 0 of 2 reviewed documents passed\n")


def test_one_changed_pixel_fails_even_if_the_tagger_changes_its_input_to_match(corpus, dotted):
    for _ in ("rendering the input", "from the cache"):
        doc = run_one(corpus, 'cp dotted.pdf "$2"; cp dotted.pdf "$1"', code=1)
        assert list(failed(doc)) == ["output.pixels"]
        assert "page 1 differs in 1 pixel " in failed(doc)["output.pixels"]


def test_the_input_is_rendered_once_for_each_renderer_and_so_is_each_output(corpus, monkeypatch):
    real, log = Renderer.digest, Path("rendered")

    def logged(renderer, number):
        with log.open("a") as file:
            file.write("output " if "output" in renderer._name else "input ")
        return real(renderer, number)

    monkeypatch.setattr(Renderer, "digest", logged)
    for version, ending in (("1", ""), ("1", ""), ("1", "%"), ("2", "%")):
        monkeypatch.setattr(rendering, "renderer_version", lambda version=version: version)
        run_one(corpus, f'cp "$source" "$2"; echo {ending} >> "$2"', code=0)
    assert log.read_text().split() == ["input", "output", "output", "input", "output"]


def test_a_pixel_baseline_is_used_and_reported(corpus, dotted):
    says = """echo '{{"route": "rebuilt", "pixel_baseline": "{}"}}' > "$3" """
    doc = run_one(corpus, 'cp dotted.pdf "$2"; ' + says.format("dotted.pdf"), code=0)
    assert (doc["route"], doc["pixel_baseline"]) == ("rebuilt", "dotted.pdf")
    assert "pixel_baseline (dotted.pdf), not input.pdf" in doc["results"][-2]["reason"]
    for name, reason in (("dotted.pdf", "differs in 1 pixel"), ("absent.pdf", "could not evaluate")):
        assert (
            reason
            in failed(run_one(corpus, 'cp "$source" "$2"; ' + says.format(name), code=1))["output.pixels"]
        )


def test_an_output_is_not_its_own_pixel_baseline(corpus, dotted):
    says = """echo '{"pixel_baseline": "output.pdf"}' > "$3" """
    doc = run_one(corpus, f'cp dotted.pdf "$2"; {says}', code=1)
    assert "as input.pdf does" in failed(doc)["output.pixels"]


def test_a_tagger_that_reports_failure_is_still_scored(corpus):
    doc = run_one(corpus, """cp "$source" "$2"; echo '{"passed": false, "route": "ocr"}' > "$3" """, code=1)
    assert failed(doc) == {"output.tagger_verdict": "the tagger reported failure (route: ocr)"}
    assert doc["error"] is None and len(doc["results"]) > 2


@pytest.mark.parametrize(
    ("action", "kind", "message"),
    [
        (
            'cp "$source" "$2"; echo "no font in $1" >&2; exit 3',
            "crash",
            "exited with code 3: no font in input.pdf",
        ),
        ("true", "output", "the tagger wrote no output"),
        (': > "$2"', "output", "the tagger's output is empty"),
        ('echo text > "$2"', "output", "the tagger's output: is not a PDF"),
        ('cp "$source" "$2"; echo { > "$3"', "output", "result is not JSON"),
        ("""cp "$source" "$2"; echo '{"passed": "false"}' > "$3" """, "output", "true or false"),
        ("""cp "$source" "$2"; echo '{"Passed": false}' > "$3" """, "output", "did you mean `passed`"),
        ("""cp "$source" "$2"; echo '{"pass": false}' > "$3" """, "output", "did you mean `passed`"),
    ],
)
def test_a_broken_attempt_is_an_error_that_says_why(corpus, action, kind, message):
    doc = run_one(corpus, action, code=1)
    assert (doc["passed"], doc["error_kind"]) == (False, kind) and message in doc["error"]
    assert (doc["metrics"]["heading_f1"], doc["metrics"]["teds"]) == (0, None)


def test_a_hang_ends_the_whole_process_group(corpus):
    doc = run("sh -c 'sleep 600 & echo $$ $! > pids; wait'", "--id", corpus.trams, "--timeout", 1.5, code=1)[
        "docs"
    ][0]
    assert doc["error"] == "the tagger timed out after 1.5 s"
    assert_ended(pids_in(Path("pids")))


def test_a_dead_worker_costs_one_document_which_stays_in_the_denominator(corpus):
    action = "sleep 600 & echo $$ $! > pids; kill -s KILL $PPID; wait"
    report = run(scripted_tagger(corpus.root, **{corpus.ferries: action}), code=1)
    assert {doc["id"]: doc["error"] for doc in report["docs"] if not doc["passed"]} == {
        corpus.ferries: "the worker process was killed by SIGKILL"
    }
    assert [report["by_type"]["report"][name] for name in ("passed", "total", "errors")] == [1, 2, 1]
    assert_ended(pids_in(Path("pids")))
    assert not list(Path(".work/scratch").iterdir())


def test_an_earlier_output_is_never_scored_again(corpus):
    earlier = Path(run_one(corpus, 'cp "$source" "$2"', code=0)["output"])
    latest = Path(".work/outputs", corpus.ferries, "output.pdf")
    assert latest.read_bytes() == earlier.read_bytes()
    assert run_one(corpus, "true", code=1)["output"] is None and not latest.exists()


def test_the_tagger_sees_only_a_copy_of_the_input(corpus):
    run_one(corpus, 'cp "$source" "$2"', code=0)
    run_one(corpus, 'ls -A "${1%/*}" > seen; find .work -name "*.yaml" -o -name "source*" >> seen', code=1)
    assert Path("seen").read_text() == "input.pdf\n"


def test_a_draft_fails_a_run_only_by_an_error(corpus):
    for action, code in (('cp "$1" "$2"', 2), ("exit 1", 1)):
        report = run(scripted_tagger(corpus.root, **{corpus.trams: action}), "--type", "flyer", code=code)
        assert (report["by_type"], report["drafts_by_type"]["flyer"]["rate"]) == ({}, 0)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("spec.yaml", lambda path: review(path, at="null"), "reviewed_at"),
        ("spec.yaml", lambda path: path.write_text("outline: ["), "spec.yaml is invalid"),
        ("spec.yaml", Path.unlink, "spec.yaml: is missing"),
        ("input.pdf", lambda path: shutil.copy(path.with_name("source.pdf"), path), "has changed since"),
        ("meta.json", lambda path: path.write_text('{"format_version": 2}'), "needs a newer tagcorpus"),
    ],
)
def test_a_damaged_document_is_an_error_even_as_a_draft(corpus, name, change, message):
    change(corpus.root / "docs" / corpus.trams / name)
    assert message in run("touch started", "--id", corpus.trams, code=1)["docs"][0]["error"]
    assert not Path("started").exists()


def test_another_tools_meta_opens_and_half_a_document_is_not_seen(corpus):
    (corpus.root / "docs" / corpus.ferries / "meta.json").write_text('{"filename": "old.pdf", "sha256": 7}')
    (corpus.root / "docs" / corpus.buses / "meta.json").unlink()
    (doc,) = run(scripted_tagger(corpus.root), "--type", "report", code=0)["docs"]
    assert (doc["id"], doc["name"]) == (corpus.ferries, "old.pdf")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--store", "empty"], "nothing would be scored"),
        (["--id", "report-0"], "--id report-0: is not in the corpus"),
        (["--type", "report", "--type", "form"], "--type form: is not in the corpus"),
        (["--shard", "0/2"], "from 1 to N"),
        (["--baseline", "corpus/README.txt"], "is not a run report"),
        (["--baseline", "store"], "has no baseline yet"),
        (["--tagger", "basline"], "basline: no such program"),
        (["--tagger", "python:mytagger"], "python:package.module:function"),
        (["--timeout", "nan"], "more than 0"),
    ],
)
def test_work_that_cannot_start_exits_with_2(corpus, arguments, message):
    outcome = tagcorpus("run", "--tagger", "touch started", *arguments)
    assert (outcome.code, outcome.out) == (2, "") and message in outcome.err
    assert not Path("started").exists()


PYTHON_TAGGER = """
import os, shutil
def tag(input, output):
    assert input.read_bytes().startswith(b"%PDF") and "DEBUG_LEVEL" not in os.environ
    shutil.copy(os.environ["ANSWER"], output)
    print("using", os.environ["MODEL_API_KEY"])
    return {"passed": True, "route": os.environ["FAST"] + os.environ["MAX_TOKENS"]}
def crash(input, output):
    raise ValueError("bad key " + os.environ["MODEL_API_KEY"])
def give_up(input, output):
    tag(input, output)
    return False
"""


def test_a_python_tagger_gets_the_configured_environment_and_its_secrets_are_masked(corpus, monkeypatch):
    Path("src").mkdir()
    Path("src/mine.py").write_text(PYTHON_TAGGER)
    Path("tagcorpus.toml").write_text(
        'tagger = "python:mine:tag"\npythonpath = ["src"]\nunset_env = ["DEBUG_*"]\n[env]\nFAST = true\n'
        f'MAX_TOKENS = 4096\nMODEL_API_KEY = "hunter2hunter2"\nANSWER = "corpus/docs/{corpus.ferries}/source.pdf"\n'
    )
    monkeypatch.setenv("DEBUG_LEVEL", "3")
    report = tagcorpus("run", "--id", corpus.ferries, "--format", "json").json()
    assert report["passed"] and report["docs"][0]["route"] == "true4096"
    variables = report["environment"]["variables"]
    assert (variables["MODEL_API_KEY"], variables["MAX_TOKENS"]) == ("***", "4096")
    assert Path(report["docs"][0]["log"]).read_text().startswith("using ")
    assert list(failed(run("python:mine:give_up", "--id", corpus.ferries, code=1)["docs"][0])) == [
        "output.tagger_verdict"
    ]
    assert (
        "ValueError: bad key " in run("python:mine:crash", "--id", corpus.ferries, code=1)["docs"][0]["error"]
    )
    assert not [name for name, data in files_in(Path(".work")).items() if b"hunter2" in data]


def test_a_failure_that_is_returned_in_a_tuple_is_not_passed_over(corpus):
    Path("mine.py").write_text("def tag(source, output):\n    return False, 'ocr'\n")
    Path("tagcorpus.toml").write_text('tagger = "python:mine:tag"\npythonpath = ["."]')
    report = tagcorpus("run", "--id", corpus.ferries, "--format", "json").json()
    assert "returned (False, 'ocr')" in report["docs"][0]["error"]


def test_redaction_leaves_no_word_of_a_document(corpus):
    Path("wrong.pdf").write_bytes((corpus.root / "docs" / corpus.trams / "source.pdf").read_bytes())
    actions = {corpus.ferries: 'cp wrong.pdf "$2"', corpus.buses: "echo cannot tag Buses; exit 1"}
    tagger = scripted_tagger(corpus.root, **actions)
    plain = run(tagger, "--report", "plain.json", code=1)
    shown = tagcorpus("run", "--tagger", tagger, "--redact", "--report", "redacted.json")
    later = tagcorpus("report", "plain.json", "--redact", "--group-by", "check", "--format", "json")
    for word in ("Ferries", "Buses", "Trams"):
        assert word in json.dumps(plain)
        assert word.lower() not in (shown.out + Path("redacted.json").read_text() + later.out).lower()
    assert later.json("run-report")["by_type"] == plain["by_type"] and "the tagger crashed" in shown.out


def test_an_output_past_the_limits_fails_and_is_not_rendered(corpus):
    pdf = PdfBuilder()
    form = pdf.form("0 0 1 1 re f")
    for _ in range(30):
        form = pdf.form("/X Do /X Do /X Do", f"/Resources <</XObject <</X {form}>>>>")
    pdf.page(marked(0, "/X Do"), resources=f"/XObject <</X {form}>>")
    Path("bomb.pdf").write_bytes(pdf.build(element("Figure", 0)))
    Path("tagcorpus.toml").write_text("[limits]\nform_operators = 1000")
    faults = failed(run_one(corpus, 'cp bomb.pdf "$2"', code=1))
    assert "document.content_unread" in faults and faults["output.pixels"].startswith("could not evaluate")
    ingested = tagcorpus("ingest", "bomb.pdf", "--type", "other")
    assert ingested.code == 1 and ingested.out.startswith("rejected") and "form_operators" in ingested.out
