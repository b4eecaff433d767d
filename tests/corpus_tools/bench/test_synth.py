import json
import shutil
import subprocess
import sys
from hashlib import sha256

import docx
import pdfplumber
import pytest

from support.commands import tagcorpus
from support.environment import unavailable
from support.pageless import blocks, paths
from tagcorpus import diff, score, walk
from tagcorpus.corpus_tools.bench.converters.styles import style_scores
from tagcorpus.corpus_tools.bench.synth.content import load_cases
from tagcorpus.corpus_tools.config import BUILT_IN_TYPES
from tagcorpus.engine.model.roles import OPAQUE

CASES = load_cases()
FORMATS = ("pdf", "docx", "gold.md")
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synth")
    outcome = tagcorpus("bench", "synth", "-o", folder, "--format", "json")
    assert outcome.code == 0, outcome.err
    assert outcome.json("bench-manifest") == json.loads((folder / "manifest.json").read_bytes())
    return folder


def file_of(corpus, case, suffix):
    return corpus / case.split / f"{case.id}.{suffix}"


def test_what_the_cases_cover():
    assert [case.split for case in CASES] == ["development"] * 8 + ["frozen"] * 10
    assert {case.type for case in CASES} == set(BUILT_IN_TYPES)
    wanted = {"no-headings", "lists", "ruled-tables", "repeated-values", "english", "norwegian", "ambiguous"}
    wanted |= {"mixed-languages", "long-lines", "dates-year", "dates-month", "dates-day"}
    for split in ("development", "frozen"):
        assert wanted <= {feature for case in CASES if case.split == split for feature in case.features}


@each_case
def test_every_format_reads_as_the_declared_blocks(corpus, case):
    pdf, word, markdown = (walk(file_of(corpus, case, suffix)) for suffix in FORMATS)
    assert blocks(pdf) == [(unit.role, unit.spoken) for unit in case.units()]
    assert paths(pdf) == paths(word) == paths(markdown)
    assert not pdf.parent_tree_problems
    for other in (pdf, word):
        assert diff(markdown, other).to_json()["changes"] == []
        assert {each.value for each in style_scores(markdown.view(), other.view()).values()} <= {1, None}


@each_case
def test_one_spec_checks_every_format(corpus, case):
    spec = file_of(corpus, case, "spec.yaml")
    for suffix in FORMATS:
        assert score(file_of(corpus, case, suffix), spec).failures == []
    other = CASES[CASES.index(case) - 1]
    assert not score(file_of(corpus, other, "docx"), spec)


@each_case
def test_other_readers_find_the_declared_text(corpus, case):
    records = json.loads(file_of(corpus, case, "records.json").read_bytes())
    with pdfplumber.open(file_of(corpus, case, "pdf")) as pdf:
        pages = [
            "".join(char["text"] for char in page.chars if char["mcid"] is not None) for page in pdf.pages
        ]
        assert all(0 < char["x0"] < char["x1"] < page.width for page in pdf.pages for char in page.chars)
    assert all(block["text"] in pages[block["page"] - 1] for block in records["blocks"])
    assert (len(pages) > 1) == ("several-pages" in case.features)
    prose = [unit.text.plain for unit in case.units() if unit.role not in OPAQUE | {"TH", "TD"}]
    assert [
        each.text for each in docx.Document(file_of(corpus, case, "docx")).paragraphs if each.text
    ] == prose


def test_pandoc_reads_the_docx_as_the_gold(corpus, tmp_path):
    if not shutil.which("pandoc"):
        unavailable("pandoc")
    for name in ("development/checklist-boat", "frozen/cv-table"):
        subprocess.run(["pandoc", corpus / f"{name}.docx", "-t", "gfm", "-o", tmp_path / "a.md"], check=True)
        assert paths(walk(tmp_path / "a.md")) == paths(walk(corpus / f"{name}.gold.md"))


def test_a_repeated_value_names_its_occurrence(corpus):
    first, second = json.loads((corpus / "development/cv-plain.records.json").read_bytes())["records"][:2]
    assert [job["fields"]["place"]["occurrence"] for job in (first, second)] == [1, 2]
    assert first["fields"]["start"].items() >= {"value": "2019-03", "text": "March 2019"}.items()
    assert second["fields"]["end"].items() >= {"value": "2019", "occurrence": 2}.items()


def test_the_manifest_has_every_file_and_needs_no_extra(corpus, tmp_path, monkeypatch):
    for module in ("docx", "docx.package", "typst", "weasyprint"):
        monkeypatch.setitem(sys.modules, module, None)
    again = tagcorpus("bench", "synth", "-o", tmp_path / "new", "--format", "json").json()
    files = (path for path in corpus.glob("*/*"))
    assert again["files"] == {f"{p.parent.name}/{p.name}": sha256(p.read_bytes()).hexdigest() for p in files}


def test_it_never_overwrites(tmp_path):
    (tmp_path / "mine.txt").write_text("kept")
    outcome = tagcorpus("bench", "synth", "-o", tmp_path)
    assert (outcome.code, [path.name for path in tmp_path.iterdir()]) == (2, ["mine.txt"])
    assert "never overwritten" in outcome.err


def test_the_answers_score_one_against_themselves(corpus):
    report = tagcorpus("bench", "facts", corpus, corpus, "--format", "json").json("bench-facts")
    assert {layer["value"] for layer in report["layers"].values()} == {1}
    assert len(report["documents"]) == 18


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (
            lambda root: (root / "frozen/cv-table.pdf").write_bytes(b"x"),
            "cv-table.pdf: is frozen, and has changed",
        ),
        (
            lambda root: (root / "frozen/cv-table.records.json").unlink(),
            "cv-table.records.json: no such file",
        ),
        (lambda root: (root / "frozen/new.records.json").write_text("{}"), "has been added to the frozen"),
    ],
)
def test_facts_refuses_a_changed_frozen_file(corpus, tmp_path, change, complaint):
    change(copy := shutil.copytree(corpus, tmp_path / "copy"))
    for expected in (copy, copy / "frozen"):
        outcome = tagcorpus("bench", "facts", expected, corpus / "frozen", "--split", "frozen")
        assert outcome.code == 2
        assert complaint in outcome.err


def test_untagged(tmp_path):
    assert tagcorpus("bench", "synth", "-o", tmp_path, "--untagged").code == 0
    assert not walk(tmp_path / "frozen/cv-table.pdf").is_tagged
