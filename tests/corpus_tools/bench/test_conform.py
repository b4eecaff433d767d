import inspect
import json

import pytest

import tagcorpus as library
from support.commands import tagcorpus
from support.environment import ROOT
from tagcorpus.corpus_tools.bench.conform import load_cases, run_case
from tagcorpus.corpus_tools.bench.conform.matching import Tolerances, differences

OWN = ROOT / "tests/conformance/cases.json"
CASE = {"id": "one", "fixture": "a.md", "method": "walk", "expected": {"root": {"text": "Fares"}}}


@pytest.mark.parametrize("case", load_cases(OWN), ids=lambda case: case["id"])
def test_the_projects_own_case(case):
    result = run_case(case, OWN.parent, library)
    assert (result["status"], result["reason"], result["differences"]) == ("passed", None, [])


def test_the_projects_cases_cover_every_public_function():
    functions = {name for name in library.__all__ if inspect.isfunction(getattr(library, name))}
    assert functions | {"select"} <= {case["method"] for case in load_cases(OWN)}


@pytest.mark.parametrize(
    ("expected", "found", "tolerances", "wrong"),
    [
        ({"a": [{"bbox": [10, 20]}]}, {"a": [{"bbox": [10.5, 20.6]}]}, {}, ["a[0].bbox[1]"]),
        ({"a": 0.8, "b": 0.8}, {"a": 0.8007, "b": 0.801}, {}, ["b"]),
        ({"count": 10_000}, {"count": 10_001}, {}, ["count"]),
        (
            {"a": [{"bbox": [1]}], "bbox": [1]},
            {"a": [{"bbox": [3]}], "bbox": [3]},
            {"a[*].bbox": 2},
            ["bbox[0]"],
        ),
        (
            {"a": {"b": {"c": 100}}, "c": 100},
            {"a": {"b": {"c": 109}}, "c": 111},
            {"**.c": {"relative": 0.1}},
            ["c"],
        ),
        ({"m": {"x": 1}, "mm": 1}, {"m": {"x": 2}, "mm": 2}, {"m.*": {"absolute": 1}}, ["mm"]),
        (
            {"a": True, "b": 1, "c": None, "d": "1"},
            {"a": 1, "b": True, "d": 1, "e": 0},
            {},
            ["a", "b", "c", "d"],
        ),
        ({"a": [1, 2], "b": {}}, {"a": [1], "b": {"c": 1}}, {}, ["a", "b.c"]),
    ],
)
def test_differing_paths(expected, found, tolerances, wrong):
    assert [each.path for each in differences(expected, found, Tolerances(tolerances))] == wrong


@pytest.fixture
def conform(tmp_path):
    def run(*cases, output_format="json"):
        (tmp_path / "a.md").write_text("# Fares")
        (tmp_path / "broken.pdf").write_text("no PDF")
        (tmp_path / "cases.json").write_text(json.dumps(cases))
        return tagcorpus("bench", "conform", tmp_path / "cases.json", "--format", output_format)

    return run


@pytest.mark.parametrize(
    ("change", "code", "status", "said"),
    [
        ({}, 0, "passed", ""),
        ({"requires": ["telepathy", "markdown"]}, 0, "skipped", "needs telepathy"),
        (
            {"expected": {"root": {"text": "Times"}}},
            1,
            "failed",
            'root.text: expected "Times", found "Fares"',
        ),
        ({"exact": True}, 1, "failed", "pages: expected nothing, found 0"),
        ({"fixture": "broken.pdf"}, 1, "broken", "broken fixture"),
        ({"fixture": "gone.pdf", "expected": {"error": "InputError"}}, 1, "broken", "gone.pdf: no such file"),
        ({"method": "wlak"}, 1, "broken", "unknown method `wlak`"),
        ({"options": {"colour": 1}}, 1, "broken", "colour"),
    ],
)
def test_outcomes(conform, change, code, status, said):
    cases = (CASE, {**CASE, "id": "two", **change})
    outcome = conform(*cases)
    assert (outcome.code, outcome.json("bench-conform")["cases"][1]["status"]) == (code, status)
    assert any(
        "two" in line and said in line for line in conform(*cases, output_format="text").out.splitlines()
    )


def test_cases_that_show_nothing_do_not_pass(conform):
    assert conform({**CASE, "requires": ["telepathy"]}).code == 1
    assert [conform(*cases).code for cases in ([], [CASE, CASE], [{"id": "x"}])] == [2, 2, 2]
