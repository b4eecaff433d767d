from collections import namedtuple
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import tagcorpus
from support.commands import tagcorpus as command
from support.environment import ROOT
from support.manual import examples
from support.trees import document, el, table
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.spec.yaml.reader import read_yaml

TEMPLATE = """\
spec_version: 1
vars: {title: null, berths: null, rows: null, appendix: false}
outline:
  exact:
    - {H1: "${title}"}
    - {for: n, in: "${berths}", do: [{H2: "Berth ${n}"}]}
    - {when: "${appendix}", then: [{H2: Appendix}]}
tables:
  - caption_or_heading: Berth 2
    cells:
      - [{TH: Item}, {TH: Cost}]
      - {for: row, in: "${rows}", do: [["${row.item}", "${row.cost}"]]}
assert:
  - exists H1[text==${title}]
  - count(H2) >= ${berths.length}
"""
Row = namedtuple("Row", "item cost")
DATA = {
    "title": "Fees",
    "berths": range(1, 3),
    "rows": [Row("Water", Decimal("12.50")), {"item": "Gas", "cost": 3}],
}
FEES = document(
    el("H1", "Fees"),
    el("H2", "Berth 1"),
    el("H2", "Berth 2"),
    table([["Item", "Cost"], ["Water", "12.50"], ["Gas", "3"]]),
)


def failures(**changes):
    return tagcorpus.score(FEES, load_spec_text(TEMPLATE, data={**DATA, **changes})).failures


def test_the_data_decides_what_is_expected_and_a_failure_points_at_the_template():
    assert failures() == []
    assert [each.spec_line for each in failures(appendix=True)] == [7]
    assert [each.spec_line for each in failures(title="FEES")] == [14]
    assert [each.spec_line for each in failures(rows=[Row("Water", "1250"), Row("Gas", 3)])] == [12]


@pytest.mark.parametrize(
    ("data", "code", "line"),
    [
        (None, "missing-data", 2),
        ({**DATA, "title": None}, "missing-data", 2),
        ({**DATA, "rows": [{"item": "Gas", "costs": 3}]}, "missing-data", 12),
        ({**DATA, "rows": [{"item": "Gas", "cost": None}]}, "missing-data", 12),
        ({**DATA, "berths": "12"}, "bad-template", 6),
        ({**DATA, "title": {"a": 1}}, "bad-template", 5),
    ],
)
def test_missing_or_unfit_data_fails_closed(data, code, line):
    with pytest.raises(SpecError) as caught:
        load_spec_text(TEMPLATE, data=data)
    assert (caught.value.diagnostics[0].code, caught.value.diagnostics[0].span.line) == (code, line)


def test_lint_needs_no_data_and_looks_at_every_branch():
    assert lint_text(TEMPLATE) == []
    wrong = TEMPLATE.replace("H2: Appendix", "Hh2: Appendix").replace("${row.cost}", "${rwo.cost}")
    assert {(each.code, each.span.line) for each in lint_text(wrong)} == {
        ("unknown-key", 7),
        ("unknown-variable", 12),
    }


def test_the_published_schema_takes_directives_only_in_a_template():
    validator = Draft202012Validator(command("schema").json())
    template = read_yaml(TEMPLATE, "-").value
    assert validator.is_valid(template)
    assert validator.is_valid(read_yaml((ROOT / "examples/invoice/invoice.yaml").read_bytes(), "-").value)
    assert not validator.is_valid({key: value for key, value in template.items() if key != "vars"})
    assert not validator.is_valid({**template, "outline": {"max_h1": "one"}})
    assert not validator.is_valid({**template, "outline": {"exact": [{"for": "n", "do": []}]}})


def test_without_vars_there_is_no_interpolation():
    source = document(el("H1", "Costs ${title}"))
    assert tagcorpus.score(
        source, {"spec_version": 1, "assert": ['exists H1[text=="Costs ${title}"]']}, data=DATA
    )


SYNTAX = [
    '"',
    "'",
    "\\",
    "]",
    "[",
    "/",
    "${v}",
    "${this.text}",
    "${",
    "}",
    "$",
    "{",
    ": ",
    " #",
    "- ",
    "*a",
    "&a",
    ".*",
]
SYNTAX += [
    "(",
    ")",
    "|",
    "\\d",
    " or exists P",
    '"], P[text!="',
    "...",
    "…",
    "null",
    "\\41 ",
    "{2}",
    "^",
    "é",
    "\n",
]
PLACES = {
    "bare": {"assert": ["exists H1[text==${v}]"]},
    "quoted": {"assert": ['exists H1[text=="${v}"]', "exists H1[text=='${v}']"]},
    "each": {"assert": ['each H1 satisfies exists :scope[text=="${v}"]']},
    "pattern": {"assert": ["exists H1[text~=/^${v}$/]"]},
    "matches": {"outline": {"exact": [{"H1": {"matches": "^${v}$"}}]}},
    "heading": {"outline": {"exact": [{"H1": "${v}"}]}},
}


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=5))
def test_a_value_stays_a_value(place, scraps):
    value = " ".join(f"a{''.join(scraps)}".split())
    spec = {"spec_version": 1, "vars": {"v": None}, **PLACES[place]}

    def report(heading):
        return tagcorpus.score(document(el("H1", heading), el("P", "Text")), spec, data={"v": value})

    assert report(value).failures == []
    for other in ("another", f"{value} more"):
        assert [each.evaluated for each in report(other).failures] == [True] * len(spec.get("assert", "1"))


@pytest.mark.parametrize("value", ["...", "…", "Wat…", "Wat..."])
@pytest.mark.parametrize("row", ["${v}", ["${v}"], ["${v}", "12.50"]])
def test_data_that_reads_as_the_rest_is_only_a_text(value, row):
    cells = [[{"TH": "Item"}, {"TH": "Cost"}], row, ["Gas", "3"]]
    spec = {"spec_version": 1, "vars": {"v": None}, "tables": [{"cells": cells}]}
    assert not tagcorpus.score(FEES, spec, data={"v": value})


def test_the_template_in_the_manual():
    text = "spec_version: 1\n" + examples("yaml", page="docs/templates.md")[1].code
    data = {"title": "Fees", "berths": [1], "rows": [{"item": "Water", "count": 2, "cost": "1.50"}]}

    def passes(*rows):
        grid = table([["Item", "Count", "Unit cost", "Total"], *rows])
        return tagcorpus.score(
            document(el("H1", "Fees"), el("H2", "Berth 1"), grid), load_spec_text(text, data=data)
        ).passed

    assert passes(["Water", "2", "1.50", "3"], ["Gas", "1", "4.00", "4"])
    assert not passes(["Water", "2", "1.50", "three"])
    assert not passes(["Water", "2", "150", "3"])


def test_runaway_expansion_is_refused():
    loops = "exists P"
    for name in "abcdefgh":
        loops = {"for": name, "in": "${ns}", "do": [loops]}
    with pytest.raises(LimitError, match="spec_bytes"):
        tagcorpus.load_spec(
            {"spec_version": 1, "vars": {"ns": None}, "assert": [loops]}, data={"ns": range(1000)}
        )
    endless = []
    endless.append(endless)
    with pytest.raises(LimitError):
        tagcorpus.load_spec({"spec_version": 1, "vars": {"v": None}, "assert": "${v}"}, data={"v": endless})


def test_data_from_a_file_keeps_its_spelling_and_a_var_overrides_it(tmp_path):
    page, spec, data = tmp_path / "fees.html", tmp_path / "spec.yaml", tmp_path / "data.json"
    page.write_text("<h1>12.50</h1>")
    spec.write_text("spec_version: 1\nvars: {cost: null}\nassert:\n  - exists H1[text==${cost}]\n")
    data.write_text('{"cost": 12.50, "unused": [1]}')
    assert command("check", spec, "--against", page, "--data", data).code == 0
    assert command("check", spec, "--against", page, "--data", data, "--var", "cost=12.5").code == 1
    assert "did you mean `cost`?" in command("check", spec, "--var", "cots=1").out


@pytest.mark.parametrize("word", ["false", "False", "no", " NO ", "off", "null", "0"])
def test_a_text_that_spells_false_is_not_taken_for_true(word):
    with pytest.raises(SpecError, match=r"is the text .* neither true nor false"):
        failures(appendix=word)
    assert failures(appendix=0) == failures(appendix="") == []
    assert [each.spec_line for each in failures(appendix="No charge")] == [7]
