import csv
import shutil
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.environment import unavailable
from support.pageless import nodes
from tagcorpus import walk
from tagcorpus.corpus_tools.bench.converters.parts import OPTIONAL_PARTS

GOLD = "# Fares\n\nA **bold** and *slanted* word.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n"
DEMOTED = GOLD.replace("# Fares", "Fares")
COPY = "cp {input} {output}"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Two documents, whose PDFs hold the gold, so that copying is a perfect converter."""
    monkeypatch.chdir(tmp_path)
    write({f"gold/{name}.{suffix}": GOLD for name in ("a", "sub/b c") for suffix in ("gold.md", "pdf")})
    write({"out/a.md": GOLD, "out/sub/b c.md": GOLD})


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def diff(*options, save=None):
    outcome = tagcorpus("diff", "gold", "out", "--format", "json", *options)
    assert outcome.code < 2, outcome.err
    if save:
        write({save: outcome.out})
    return outcome.code, outcome.json("converter-report")


def parts(report):
    return {name: part["value"] for name, part in report["parts"].items()}


def errors(report):
    return [(error["document"], error["kind"]) for error in report["errors"]]


def test_the_truth_scores_100():
    code, report = diff()
    assert (code, report["score"], report["same"], report["changes"]) == (0, 100, True, [])
    assert parts(report) == {"table": 1, "style": 1, "robustness": 1, "performance": None}
    assert (report["metrics"]["list_f1"], report["counts"]["list_f1"]["documents"]) == (None, 0)
    assert set(OPTIONAL_PARTS) <= report["metrics"].keys()


def test_each_added_fault_lowers_the_score():
    text, scores = GOLD, [100]
    for old, new in [("# ", ""), ("**", ""), ("*", ""), ("| 2", "| 3"), ("|", "")]:
        write({"out/a.md": (text := text.replace(old, new))})
        scores.append(diff()[1]["score"])
    assert scores == sorted(set(scores), reverse=True)


def test_fail_below():
    write({"out/a.md": DEMOTED})
    assert diff()[1]["score"] == pytest.approx(100 * (0.4 + 0.4 * 5 / 6 + 0.1) / 0.9, abs=1e-3)
    bars = [[], ["--fail-below"], ["--fail-below", 92], ["--fail-below", 93]]
    assert [diff(*bar)[0] for bar in bars] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("content", "kind", "code"), [(None, "missing", 1), (b"\xff\x00\x01", "invalid", 1), (" \n", "empty", 0)]
)
def test_a_bad_output_stays_in_the_denominator(content, kind, code):
    Path("out/a.md").unlink()
    write({} if content is None else {"out/a.md": content})
    exit_code, report = diff("--fail-below", 10)
    assert (exit_code, report["documents"][0]["faults"][0]["kind"]) == (code, kind)
    assert parts(report)["table"] == parts(report)["style"] == report["metrics"]["reading_order"] == 0.5
    assert parts(report)["robustness"] == pytest.approx(0.5 if content is None else 5 / 6, abs=1e-6)


def test_pandoc_has_a_say():
    if not shutil.which("pandoc"):
        unavailable("pandoc")
    write({"out/a.md": f"---\ntitle: [unclosed\n---\n{GOLD}"})
    code, report = diff("--fail-below", 10)
    assert (code, errors(report)) == (1, [("a", "invalid")])


def test_an_output_with_no_gold_is_an_error():
    write({"out/stray.md": GOLD, "out/README.md": "About"})
    code, report = diff("--fail-below")
    assert (code, errors(report)) == (1, [("stray", "unexpected")])


def test_convert_runs_and_times_the_converter():
    shutil.rmtree("out")
    code, report = diff("--convert", COPY)
    assert (code, report["score"], report["parts"]["performance"]["status"]) == (0, 100, "blocked")
    assert all(each["seconds"] > 0 for each in report["documents"])
    write({"tagcorpus.toml": "[metrics]\nbaseline_median_ms = 1e-9\nbaseline_p95_ms = 1e9\n"})
    assert diff("--convert", COPY)[1]["score"] == pytest.approx(95)


@pytest.mark.parametrize(
    ("script", "kind", "options"),
    [
        ('cp "$0" "$1"; exit 3', "crash", []),
        ("true", "missing", []),
        ("sleep 30", "timeout", ["--timeout", 0.1]),
    ],
)
def test_a_failed_conversion_is_not_saved_by_an_earlier_output(script, kind, options):
    code, report = diff("--convert", f"sh -c '{script}' {{input}} {{output}}", "--fail-below", 0, *options)
    assert (code, report["score"], errors(report)) == (1, 0, [("a", kind), ("sub/b c", kind)])


def test_metrics_and_weights():
    write({"out/a.md": DEMOTED, "out/sub/b c.md": DEMOTED})
    assert [diff("--metrics", picked)[1]["score"] for picked in ("table", "heading_f1")] == [100, 0]
    write({"tagcorpus.toml": "[metrics.weights]\ntable = 1\nstyle = 0\nrobustness = 0\nheading_f1 = 3\n"})
    assert diff()[1]["score"] == 25
    two_files = ["diff", "gold/a.gold.md", "out/a.md", "--fail-below"]
    assert [tagcorpus(*two_files, bar).code for bar in (25, 26)] == [0, 1]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--metrics", "tables"], "did you mean `table`?"),
        (["--metrics", ","], "no metric"),
        (["--convert", "cp {input}"], "has no {output}"),
        (["--convert", "cat {input} > {output}"], "not given to a shell"),
        (["--convert", "no-such-converter {input} {output}"], "no such program"),
        (["--baseline", "gold/a.pdf"], "a.pdf: is not valid JSON"),
    ],
)
def test_mistakes_get_one_sentence(options, complaint):
    outcome = tagcorpus("diff", "gold", "out", *options)
    assert (outcome.code, outcome.out, complaint in outcome.err) == (2, "", True), outcome.err
    assert Path("out/a.md").exists()


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    """Installs a real package with one metric."""

    def install(body):
        module = f"metric_{abs(hash(body))}"
        write(
            {
                f"site/{module}.py": f"def measure(expected, actual):\n    {body}\n\nmeasure.weight = 0.9\n",
                "site/own-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: own\nVersion: 1\n",
                "site/own-1.dist-info/entry_points.txt": f"[tagcorpus.metrics]\nown = {module}:measure\n",
            }
        )
        monkeypatch.syspath_prepend(tmp_path / "site")

    return install


def test_a_plugin_adds_a_weighted_metric(plugin):
    plugin("return len(actual.select('H1')) / 2")
    report = diff()[1]
    assert (parts(report)["own"], report["score"]) == (0.5, 75)


@pytest.mark.parametrize(
    "body", ["raise KeyError", "return 2", "return float('nan')", "import os; os._exit(9)"]
)
def test_a_faulty_plugin_fails_the_run(plugin, body):
    plugin(body)
    code, report = diff("--fail-below", 0)
    assert (code, parts(report)["own"], len(report["errors"])) == (1, 0, 2)


def test_a_plugin_that_does_not_load_stops_the_run_unless_left_out(plugin):
    plugin("return (")
    assert "`own`" in tagcorpus("diff", "gold", "out").err
    assert diff("--metrics", "table")[0] == 0


def report(*arguments):
    outcome = tagcorpus("report", *arguments, "--format", "json")
    return outcome.code, outcome.json("converter-report")


def test_a_fall_is_flagged_although_the_score_clears_the_bar():
    diff("--fail-below", save="old.json")
    write({"out/a.md": DEMOTED})
    outcome = tagcorpus("diff", "gold", "out", "--fail-below", "--baseline", "old.json")
    assert outcome.code == 0
    assert "regressed against old.json: the score fell from 100.00 to 92.59" in outcome.out
    diff("--fail-below", save="new.json")
    code, fallen = report("new.json", "--baseline", "old.json")
    assert (code, fallen["comparison"]["fell"], fallen["comparison"]["improved"]) == (1, True, [])
    move = {"document": "a", "metric": "heading_f1", "before": 1, "after": 0, "change": -1}
    assert move in fallen["comparison"]["regressed"]
    code, risen = report("new.json", "old.json")
    assert (code, risen["comparison"]["regressed"]) == (0, [])


def test_dropping_a_hard_document_is_no_improvement():
    write({"out/a.md": DEMOTED})
    diff(save="old.json")
    for path in ("out/a.md", "gold/a.gold.md"):
        Path(path).unlink()
    diff(save="new.json")
    code, compared = report("old.json", "new.json")
    assert (code, compared["comparison"]["dropped"], compared["comparison"]["improved"]) == (1, ["a"], [])


def test_failures_are_grouped():
    write({"out/a.md": DEMOTED})
    Path("out/sub/b c.md").unlink()
    diff(save="run.json")

    def groups(by):
        return {group["name"]: group["count"] for group in report("run.json", "--group-by", by)[1]["groups"]}

    assert groups("kind") == {"missing output": 1, "retagged": 1}
    assert groups("document") == {"a": 1, "sub/b c": 1}
    assert groups("metric").items() >= {"heading_f1": 2, "teds": 1}.items()


def test_names_stay_text_in_every_format():
    name = "=A1|<b>*x*\x1b[31m"
    write({f"gold/{name}.gold.md": GOLD})
    diff(save="run.json")
    shown = name.replace("\x1b", "\\x1b")
    rendered = {
        each: tagcorpus("report", "run.json", "--format", each).out for each in ("text", "csv", "markdown")
    }
    assert shown in rendered["text"]
    assert next(csv.DictReader(rendered["csv"].splitlines()))["document"] == f"'{shown}"
    write({"report.md": rendered["markdown"]})
    assert nodes(walk("report.md"), "TD")[0].text == shown


def test_a_report_from_a_newer_version_is_refused():
    diff(save="run.json")
    write({"run.json": Path("run.json").read_text().replace('"format_version": 1', '"format_version": 2')})
    assert "needs a newer tagcorpus" in tagcorpus("report", "run.json").err


def test_a_pdf_to_convert_whose_gold_is_misnamed_is_an_error():
    write({"gold/c.PDF": GOLD, "gold/c.gold.md.txt": GOLD})
    assert diff("--fail-below")[0] == 0
    code, report = diff("--convert", COPY, "--fail-below")
    assert (code, errors(report)) == (1, [("c", "unexpected")])
