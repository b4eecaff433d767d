"""check, query, schema and explain."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from support.commands import tagcorpus
from support.environment import CASES, ROOT
from support.pdfs import paragraphs_pdf
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.faults import builtin_codes

EXAMPLES = ROOT / "examples/documents"
PDF = EXAMPLES / "newsletter.pdf"
GOOD = "spec_version: 1\nassert: [exists H1]\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write_file


def test_check_gives_json(write):
    outcome = tagcorpus(
        "check", write("a.yaml", GOOD + "tables: [{pages: [1], min_row: 2}]"), "--format", "json"
    )
    message = "unknown key `min_row`; did you mean `min_rows`?"
    expected = {
        "file": "a.yaml",
        "line": 3,
        "column": 23,
        "severity": "error",
        "code": "unknown-key",
        "message": message,
    }
    assert (outcome.code, outcome.json("check")) == (1, {"passed": False, "diagnostics": [expected]})


def test_warnings_fail_only_with_strict(write):
    spec = write("a.yaml", GOOD + "reviewed_by: qa\nreviewed_at: 2024-03-01")
    assert [tagcorpus("check", spec, *flags).code for flags in ([], ["--strict"])] == [0, 1]


def test_check_takes_folders(write):
    write("specs/a.yaml", GOOD)
    write("specs/deep/b.yml", "outline: {max_h1: 1}")
    write("specs/deep/c.yaml", "a: [")
    write("specs/.hidden/d.yaml", "a: [")
    write("specs/pipeline.yaml", "jobs: {}")
    outcome = tagcorpus("check", "specs", "specs/deep/b.yml", "--format", "json")
    assert [each["file"] for each in outcome.json("check")["diagnostics"]] == [
        "specs/deep/b.yml",
        "specs/deep/c.yaml",
    ]
    assert "pipeline.yaml: skipped" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere.yaml"], "nowhere.yaml: no such file"),
        (["a.yaml", "nowhere.yaml"], "nowhere.yaml: no such file"),
        (["empty"], "holds no spec"),
        (["deep.yaml"], "spec_depth"),
        (["a.yaml", "--against", "a.yaml"], "is not a PDF"),
    ],
)
def test_check_could_not_start(write, arguments, words):
    write("a.yaml", GOOD), write("empty/notes.txt", ""), write("deep.yaml", "[" * 200)
    outcome = tagcorpus("check", *arguments)
    assert (outcome.code, "PASS" in outcome.out) == (2, False)
    assert words in outcome.err


def test_a_specs_text_does_not_act_on_the_terminal(write):
    outcome = tagcorpus("check", write("a.yaml", GOOD + '"\\e[2J[bold]x": \u202e1'))
    assert "\\x1b[2J[bold]x" in outcome.out
    assert not {"\x1b", "\u202e"} & set(outcome.out)


def test_the_caret_stands_under_its_place_in_a_long_line_of_wide_text(write):
    lines = tagcorpus(
        "check", write("a.yaml", f"""spec_version: 1\nassert: ['no P[text="{"船" * 200}"] Tabel']""")
    ).out.splitlines()
    excerpt, carets = lines[3:5]
    assert len(excerpt) < 120
    assert carets.index("^^^^^") == excerpt.index("Tabel") + excerpt.count("船")


@pytest.mark.parametrize("pdf", sorted(EXAMPLES.glob("*.pdf")), ids=lambda path: path.stem)
@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_drafts_are_clean_and_fit_the_schema_that_they_name(pdf, flags, tmp_path):
    draft = tmp_path / "draft.yaml"
    tagcorpus("spec", pdf, *flags, "-o", draft)
    assert tagcorpus("check", draft, "--strict", "--against", pdf).out == f"PASS {draft}: no problems\n"
    tagcorpus("schema", "-o", tmp_path)
    named = re.match(r"# yaml-language-server: \$schema=(.*)", draft.read_text())[1]
    as_an_editor_reads_it = json.loads(json.dumps(YAML(typ="safe").load(draft)))
    Draft202012Validator(json.loads((tmp_path / named).read_text())).validate(as_an_editor_reads_it)


def test_check_loads_no_pdf_library():
    program = "import sys; from tagcorpus.cli.main import run; print(run(sys.argv[1:]), *sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, "check", EXAMPLES], text=True)
    code, *modules = output.splitlines()[-1].split()
    assert code == "0"
    assert not {"pikepdf", "pymupdf", "fitz", "fontTools", "boto3", "jsonschema"} & set(modules)


def test_the_pre_commit_hook(write):
    hook = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")[0]
    names = [
        "spec.yaml",
        "docs/x/spec.yaml",
        "bill.spec.yml",
        "tests/specs/a/b.yaml",
        "ci.yaml",
        "myspec.yaml",
    ]
    assert [name for name in names if re.search(hook["files"], name)] == names[:4]
    _, *arguments = shlex.split(hook["entry"])
    assert [tagcorpus(*arguments, write("spec.yaml", text)).code for text in (GOOD, "oops")] == [0, 1]


def test_query_with_a_cut_table_an_assertion_and_a_selector_that_never_matches():
    statement = CASES / "long_statement/input.pdf"
    (table,) = tagcorpus("query", statement, "Table", "--format", "json").json("query")["matches"]
    assert [each["pages"] for each in (table, *table["continued_in"])] == [[1], [2], [3]]
    assert tagcorpus("query", statement, "count(Table) == 1").code == 0
    failed = tagcorpus("query", statement, "each TH satisfies exists :scope[row=1]")
    assert (failed.code, '"Total" on p3' in failed.out) == (1, True)
    assert tagcorpus("query", statement, "no Figure Table").code == 2
    assert "figure_hides_structure" in tagcorpus("query", statement, "Figure Table").err


def test_query():
    outcome = tagcorpus("query", PDF, "L[page=1] > LI", "--format", "json")
    assert [(each["role"], each["text"]) for each in outcome.json("query")["matches"]] == [
        ("LI", "1. Buy a ticket at the kiosk"),
        ("LI", "2. Label your luggage"),
        ("LI", "3. Wait at the gate"),
    ]
    none = tagcorpus("query", PDF, "Table", "--format", "json")
    assert (outcome.code, none.code, none.json("query")) == (0, 1, {"matches": []})


def test_query_shows_a_bad_selector_in_place():
    outcome = tagcorpus("query", PDF, "L > Lii")
    assert (outcome.code, outcome.out) == (2, "")
    assert "1 | L > Lii\n  |     ^^^\n  = help: did you mean `LI`?" in outcome.err


def test_query_writes_to_a_file(tmp_path):
    (tmp_path / "a.pdf").write_bytes(paragraphs_pdf("One", "Two"))
    assert tagcorpus("query", tmp_path / "a.pdf", "P + P", "-o", tmp_path / "out.txt").out == ""
    assert (tmp_path / "out.txt").read_text() == 'p1  P[2]  "Two"\n'


def test_the_schema_is_valid_and_describes_every_key():
    schema = tagcorpus("schema").json()
    Draft202012Validator.check_schema(schema)
    pending, described = [schema], 0
    while pending:
        part = pending.pop()
        if isinstance(part, dict):
            for key, inner in part.get("properties", {}).items():
                if inner is not True:  # That only allows a key which the schema around it describes.
                    assert inner.get("description"), key
                    described += 1
        pending += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    assert described > 150


def test_explain_has_every_check_and_flag():
    entries = tagcorpus("explain", "--format", "json").json("explain")["entries"]
    index = tagcorpus("explain").out
    assert {*default_registry().checks, *builtin_codes(), "spec.empty", "advisory"} <= {
        entry["name"] for entry in entries
    }
    assert all(entry["summary"] and entry["name"] in index for entry in entries)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("tables", "tables (check)"),
        ("table-2.cells", "tables (check)"),
        ("min_rows", "tables (check)"),
        ("reading_order-2", "reading_order (invariant)"),
        ("document.tagged", "document.tagged (result)"),
        ("unknown_key", "unknown-key (lint code)"),
        ("h1_flood", "h1_flood (fault code)"),
    ],
)
def test_explain_finds_an_entry_by_any_name_that_output_shows(name, title):
    assert tagcorpus("explain", name).out.splitlines()[0] == title


def test_explain_suggests():
    outcome = tagcorpus("explain", "outlin")
    assert outcome.code == 2
    assert "did you mean `outline`?" in outcome.err
