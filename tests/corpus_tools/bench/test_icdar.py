import runpy

import pytest

from support.commands import tagcorpus
from support.environment import ROOT, data_folder
from support.trees import document, el, text
from tagcorpus.corpus_tools.bench.icdar import Attempt, load_samples, read_truth, score_attempts, tables_of
from tagcorpus.corpus_tools.bench.synth.content import Case, Span, Table, Text
from tagcorpus.corpus_tools.bench.synth.layout import write_pdf
from tagcorpus.engine.metrics import GridCell

COPY = "cp {input} {output}"


def cell(content, row, column, more=""):
    box = "<bounding-box x1='26ß'/>"
    return f"<cell start-row='{row}' start-col='{column}' {more}>{box}<content>{content}</content></cell>"


def truth(*regions):
    inner = "".join(f"<region {more}>{cells}</region>" for more, cells in regions)
    return f"<document><table>{inner}</table></document>"


SPANNING = truth(("", cell("H", 0, 0, "end-col='1'") + cell("A", 1, 0) + cell("B", 1, 1)))
PLAIN = truth(("", cell("h", 0, 0) + cell("a", 1, 0) + cell("b", 1, 1)))


@pytest.fixture
def folder(tmp_path):
    """Its PDFs are tagged already, with H over A only, so copying one is a tagger."""
    table = Table(tuple(tuple(Text((Span(word),)) for word in row) for row in (("H", " "), ("A", "B"))))
    pdf, _ = write_pdf(Case("x", "development", "other", "en", "x", "portrait", (), (table,)))
    for name in ("x-1", "x-2a"):
        (tmp_path / f"{name}.pdf").write_bytes(pdf)
        (tmp_path / f"{name}-str.xml").write_text(SPANNING, "utf-8")
    (tmp_path / "x-2b-str.xml").write_text(PLAIN, "utf-8")
    return tmp_path


def test_a_tagger_is_scored_on_the_reading_that_suits_it_best(folder):
    outcome = tagcorpus("bench", "icdar", folder, "--tagger", COPY, "--format", "json")
    report = outcome.json("bench-icdar")
    assert [(each["truth"], each["f1"]) for each in report["documents"]] == [
        ("x-1-str.xml", 0.8),
        ("x-2b-str.xml", 1),
    ]
    assert (outcome.code, report["pooled"]["f1"]) == (0, pytest.approx(8 / 9))
    assert report["averaged"] == pytest.approx({"precision": 1, "recall": 5 / 6, "f1": 10 / 11})
    assert tagcorpus("bench", "icdar", folder, "--tagger", COPY, "--fail-below", 89).code == 1


@pytest.mark.parametrize(
    ("tagger", "error"),
    [
        ("false {input} {output}", "the tagger exited with code 1"),
        ("true {input} {output}", "the tagger wrote no output"),
        ("touch {input} {output}", "the output is empty"),
    ],
)
def test_a_failed_document_stays_in_the_denominator(folder, tagger, error):
    outcome = tagcorpus("bench", "icdar", folder, "--tagger", tagger, "--format", "json")
    report = outcome.json("bench-icdar")
    assert (outcome.code, report["documents"][0]["error"], report["pooled"]["expected"]) == (1, error, 6)
    assert report["averaged"] == {"precision": 0, "recall": 0, "f1": 0}


def test_regions_join_by_their_increments(tmp_path):
    path = tmp_path / "a-str.xml"
    path.write_text(
        truth(("row-increment='1'", cell("a", -1, 0)), ("col-increment='2'", cell("b", 0, 0))), "utf-8"
    )
    assert read_truth(path) == [[GridCell("a", 0, 0), GridCell("b", 0, 2)]]


def test_a_table_is_cut_at_page_breaks():
    rows = (el("TR", el("TD", text(word, page=page))) for word, page in (("a", 1), ("b", 1), ("c", 2)))
    assert [[each.text for each in table] for table in tables_of(document(el("Table", *rows)))] == [
        ["a", "b"],
        ["c"],
    ]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("x-1-str.xml", "<document", "x-1-str.xml: is not ICDAR 2013 structure XML"),
        ("y-str.xml", PLAIN, "y-str.xml: has no y.pdf"),
        ("y.pdf", "", "y.pdf: has no y-str.xml"),
    ],
)
def test_a_faulty_folder(folder, name, content, complaint):
    (folder / name).write_text(content, "utf-8")
    outcome = tagcorpus("bench", "icdar", folder, "--tagger", COPY)
    assert outcome.code == 2
    assert complaint in outcome.err


def test_the_real_truth_scores_one_against_itself():
    samples = load_samples(data_folder("icdar2013"))
    report = score_attempts(samples, {s.name: Attempt([*s.readings.values()][-1]) for s in samples}, "truth")
    assert (len(samples), report["pooled"]["f1"], report["averaged"]["f1"]) == (67, 1, 1)


def test_pdfplumbers_default_finder_gets_its_known_scores():
    find_tables = runpy.run_path(str(ROOT / "benchmarks" / "icdar_tables.py"))["pdfplumber_tables"]
    samples = load_samples(data_folder("icdar2013"))
    report = score_attempts(samples, {s.name: Attempt(find_tables(s.pdf)) for s in samples}, "pdfplumber")
    assert (report["pooled"]["f1"], report["averaged"]["f1"]) == pytest.approx((0.37, 0.53), abs=0.02)


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_only_a_bar_that_was_cleared_is_a_pass(folder, output_format):
    for bar, word in (([], "MEASURED"), (["--fail-below", 0], "MEASURED"), (["--fail-below", 1], "PASS")):
        outcome = tagcorpus("bench", "icdar", folder, "--tagger", COPY, "--format", output_format, *bar)
        assert (outcome.code, [each for each in ("MEASURED", "PASS") if each in outcome.out]) == (0, [word])
