"""JUnit, SARIF, Markdown and GitHub annotations, for `score`, `check` and `run`."""

import json
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.corpora import tagged_pdf
from support.pdfs import show, simple_pdf
from support.reports import read_annotations, read_junit, read_markdown, read_sarif, rows_of, sarif_place

MISSING_HEADING = 'missing heading: no H2 "Fares"'
MISSPELT = "spec_version: 1\ndocument: {pages: 1}\ntables:\n  - {pages: [1], colums: 2}\n"

FAILS = {
    "junit": lambda text: bool(read_junit(text).xpath("//failure | //error")),
    "sarif": lambda text: any(each["level"] == "error" for each in read_sarif(text)["results"]),
    "github": lambda text: any(each.level == "error" for each in read_annotations(text)),
    "markdown": lambda text: {"PASS": False, "FAIL": True}[read_markdown(text).strong.text],
}


def outcomes(suite):
    return {case.get("name"): case[0].tag if len(case) else "passed" for case in suite.iter("testcase")}


def line_of(file, number):
    return Path(file).read_text().splitlines()[number - 1]


@pytest.mark.parametrize("output_format", FAILS)
def test_a_runs_report_shows_a_failure_exactly_when_the_command_fails(run, output_format):
    for command, code in [("run.json", 1), ("old.json", 1), ("old.json --baseline old.json", 0)]:
        outcome = tagcorpus("report", *command.split(), "--format", output_format)
        assert (outcome.code, FAILS[output_format](outcome.out)) == (code, code == 1), command


@pytest.mark.parametrize("output_format", FAILS)
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("score ferries.pdf specs/ferries.yaml", 1),
        ("score right.pdf specs/ferries.yaml", 0),
        ("score untagged.pdf specs/ferries.yaml", 1),
        ("score right.pdf misspelt.yaml", 1),
        ("score right.pdf idle.yaml", 1),
        ("check specs", 0),
        ("check specs --against ferries.pdf", 1),
        ("check misspelt.yaml specs", 1),
        ("check warned.yaml", 0),
        ("check warned.yaml --strict", 1),
        ("check absent.yaml specs", 2),
    ],
)
def test_so_does_that_of_a_score_or_check(ferries, output_format, command, code):
    Path("right.pdf").write_bytes(tagged_pdf("Ferries"))
    Path("untagged.pdf").write_bytes(simple_pdf(show("Ferries")))
    Path("misspelt.yaml").write_text(MISSPELT)
    Path("idle.yaml").write_text("spec_version: 1\ndocument: {pages: 1, advisory: true}\n")
    Path("warned.yaml").write_text(
        "spec_version: 1\ndocument: {pages: 1}\nreviewed_by: qa\nreviewed_at: 2024-03-01\n"
    )
    outcome = tagcorpus(*command.split(), "--format", output_format, "-o", "out")
    assert (outcome.code, outcome.out) == (code, "") and tagcorpus(*command.split()).code == code
    assert FAILS[output_format](Path("out").read_text(encoding="utf-8")) == bool(code)


def test_junit_has_a_case_for_each_assertion(ferries):
    (suite,) = read_junit(tagcorpus("score", *ferries, "--format", "junit").out)
    assert outcomes(suite) == {
        "document.pages": "passed",
        "outline.exact": "failure",
        "steps": "skipped",
        "prices": "skipped",
    }
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "0", "2"]
    failure = suite.find("testcase/failure")
    assert failure.get("message").startswith(MISSING_HEADING)
    assert failure.text.splitlines()[1:] == ["at page 1, P[2]", "specs/ferries.yaml:7"]


def test_junit_has_a_suite_for_each_document_of_a_run(run):
    suites = {
        each.get("name"): each
        for each in read_junit(tagcorpus("report", "run.json", "--format", "junit").out)
    }
    assert {
        name: outcomes(suites[name])["outline.exact"]
        for name in (run.ferries, run.buses, run.trams, run.cabs)
    } == {
        run.ferries: "failure",
        run.buses: "passed",
        run.trams: "skipped",
        run.cabs: "skipped",
    }
    assert "3" in suites[run.barges].find("testcase/error").get("message")
    assert outcomes(suites["type report"]) == {"baseline.rate": "failure"}


def test_sarif_points_at_the_line_of_the_spec_from_the_top_of_the_checkout(ferries, monkeypatch):
    monkeypatch.chdir("specs")
    log = read_sarif(tagcorpus("score", "../ferries.pdf", "ferries.yaml", "--format", "sarif").out)
    assert [(each["ruleId"], each["level"], *sarif_place(each)) for each in log["results"]] == [
        ("outline", "error", "specs/ferries.yaml", 7),
        ("lists", "warning", "specs/ferries.yaml", 9),
    ]  # GitHub would raise an alert for the expected failure, suppressed or not.
    assert MISSING_HEADING in log["results"][0]["message"]["text"]


def test_sarif_carries_the_manual_of_each_rule(ferries):
    rules = read_sarif(tagcorpus("score", *ferries, "--format", "sarif").out)["tool"]["driver"]["rules"]
    for rule in rules:
        (entry,) = tagcorpus("explain", rule["id"], "--format", "json").json()["entries"]
        assert rule["shortDescription"]["text"] == entry["summary"]
        assert entry["text"][:30] in rule["help"]["markdown"]
    assert len(rules) == 2


def test_a_sarif_result_keeps_its_fingerprint_when_its_line_moves(ferries):
    before = read_sarif(tagcorpus("score", *ferries, "--format", "sarif").out)["results"]
    Path(ferries[1]).write_text("# A comment\n" + Path(ferries[1]).read_text())
    after = read_sarif(tagcorpus("score", *ferries, "--format", "sarif").out)["results"]
    assert sarif_place(after[0])[1] == 8
    assert [each["partialFingerprints"] for each in before] == [each["partialFingerprints"] for each in after]
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in after}) == 2


def test_a_runs_sarif_points_at_the_specs_that_people_edit(run):
    results = read_sarif(tagcorpus("report", "run.json", "--format", "sarif").out)["results"]
    places = {each["properties"]["document"]: each for each in results if each["ruleId"] == "outline"}
    assert {name: each["level"] for name, each in places.items()} == {
        run.ferries: "error",
        run.trams: "warning",
        run.cabs: "note",
    }
    for name, result in places.items():
        file, line = sarif_place(result)
        assert file == f"corpus/docs/{name}/spec.yaml" and "H2" in line_of(file, line)


def test_a_spec_in_a_bucket_is_no_file_of_the_checkout(run, tmp_path):
    remote = {**run.report, "environment": {**run.report["environment"], "store": "s3://golden/pdfs"}}
    (tmp_path / "run.json").write_text(json.dumps(remote))
    log = read_sarif(tagcorpus("report", tmp_path / "run.json", "--format", "sarif").out)
    assert log["originalUriBaseIds"]["STORE"]["description"]["text"] == "s3://golden/pdfs"
    assert f"docs/{run.ferries}/spec.yaml" in [sarif_place(each)[0] for each in log["results"]]
    annotations = read_annotations(tagcorpus("report", tmp_path / "run.json", "--format", "github").out)
    assert {each.properties.get("file") for each in annotations} == {None, "old.json"}
    assert any(f"s3://golden/pdfs/docs/{run.ferries}/spec.yaml:" in each.message for each in annotations)


def test_a_lint_problem_has_its_columns(project):
    Path("a.yaml").write_text(MISSPELT)
    (result,) = read_sarif(tagcorpus("check", "a.yaml", "--format", "sarif").out)["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert (
        line_of("a.yaml", region["startLine"])[region["startColumn"] - 1 : region["endColumn"] - 1]
        == "colums"
    )
    (annotation,) = read_annotations(tagcorpus("check", "a.yaml", "--format", "github").out)
    assert annotation.properties == {
        "file": "a.yaml",
        "line": "4",
        "col": "18",
        "endColumn": "23",
        "title": "unknown-key",
    }


def test_annotations_come_gravest_first(ferries):
    annotations = read_annotations(tagcorpus("score", *ferries, "--format", "github").out)
    assert [(each.level, each.properties["file"], each.properties["line"]) for each in annotations] == [
        ("error", "specs/ferries.yaml", "7"),
        ("warning", "specs/ferries.yaml", "9"),
        ("notice", "specs/ferries.yaml", "11"),
    ]
    assert annotations[0].message.startswith(f"ferries.pdf: outline.exact: {MISSING_HEADING}")


def test_a_runs_markdown_has_rates_changes_and_faults(run):
    page = read_markdown(tagcorpus("report", "run.json", "--format", "markdown").out)
    means, _, rates, drafts, codes, failures = map(rows_of, page.select("table"))
    assert [row[0] for row in means] == ["flyer", "report", "all"] and means[1][2].startswith("−")
    assert [row[:3] + row[4:] for row in rates] == [
        ["flyer", "1/2", "50%", "1/2", "same"],
        ["report", "1/3", "33%", "2/3", "−33.3 points"],
        ["all", "2/5", "40%", "3/5", "−20.0 points"],
    ]
    assert drafts[0][:3] == ["flyer", "0/1", "0%"]
    assert "error" in [row[0] for row in codes] and all(row[1].startswith("+") for row in codes)
    assert f"✅ fixed Buses.pdf ({run.buses}) now passes" in page.ul.text
    assert [row[:2] for row in failures[:2]] == [
        ["❌ error", f"Barges.pdf ({run.barges})"],
        ["❌ regression", f"Ferries.pdf ({run.ferries})"],
    ]


def test_markdown_fits_in_a_comment_and_counts_what_it_leaves_out(ferries):
    entries = "".join(f"  - {{id: {'é' * 100}{n}, pages: [1], min_items: 2}}\n" for n in range(400))
    Path("many.yaml").write_text(f"spec_version: 1\nlists:\n{entries}", encoding="utf-8")
    text = tagcorpus("score", "ferries.pdf", "many.yaml", "--format", "markdown").out
    listed = len(rows_of(read_markdown(text).table))
    assert 50_000 < len(text.encode()) < 65_536
    assert f"And {400 - listed} more" in text


@pytest.mark.parametrize("output_format", [*FAILS, "html"])
def test_a_redacted_report_has_nothing_of_the_documents(run, output_format):
    plain, redacted = (
        tagcorpus("report", "run.json", "--format", output_format, *more) for more in ([], ["--redact"])
    )
    assert "Fares" in plain.out and run.ferries in redacted.out
    assert not any(text in redacted.out for text in ("Fares", "Ferries", "Bicycles", "data:image"))
