"""The example's own test, and the faults that its one spec must catch and place."""

import copy
import runpy

import pytest

import tagcorpus
from support.environment import ROOT
from support.inner_pytest import run_pytest
from tagcorpus.engine.geometry import intersection

FOLDER = ROOT / "examples/invoice"


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(FOLDER / "test_invoice.py"))


def test_the_example_passes_on_both_producers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in FOLDER.glob("*.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    run_pytest((FOLDER / "test_invoice.py").read_text(encoding="utf-8"), passed=12)


def in_row(change):
    """Row 50 is on a later page than the header."""
    return lambda data: data["rows"][49].update(amount=change(data["rows"][49]["amount"]))


# What goes wrong in the data or in the template; the code; and the text that stands at the fault's place.
FAULTS = {
    "amount": (in_row(lambda amount: amount.replace(".", "")), {}, "cell_text_wrong", "€7500"),
    "sign": (in_row(lambda amount: f"-{amount}"), {}, "cell_text_wrong", "-€75.00"),
    "currency": (in_row(lambda amount: amount.replace("€", "$")), {}, "cell_text_wrong", "$75.00"),
    "total": (lambda data: data.update(total=f"-{data['total']}"), {}, "assertion_failed", "Amount due: -€"),
    "dropped row": (lambda data: data["rows"].pop(49), {}, "table_row_missing", "Berth 49"),
    "doubled row": (
        lambda data: data["rows"].insert(49, data["rows"][49]),
        {},
        "table_row_extra",
        "Berth 50",
    ),
    "header row as data": (
        None,
        {"th>": "td>", "table.header(": "..("},
        "header_cell_as_data",
        "Item",
    ),
    "header row gone": (
        None,
        {"<thead>": "<thead hidden style='display: none'>", "table.header(": "// "},
        "table_row_missing",
        "Berth 1",
    ),
    "section as a styled paragraph": (
        None,
        {
            "<h2>Notes</h2>": '<p style="font: bold 16pt sans-serif">Notes</p>',
            "== Notes": "#text(13pt)[*Notes*]",
        },
        "heading_missing",
        "Notes",
    ),
}


@pytest.mark.parametrize("template", ["invoice.html", "invoice.typ"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_and_placed(example, template, fault):
    change, edits, code, words = FAULTS[fault]
    right, source = example["invoice"](60, "Thank you."), (FOLDER / template).read_text(encoding="utf-8")
    wrong = copy.deepcopy(right)
    if change:
        change(wrong)
    for old, new in edits.items():
        source = source.replace(old, new)
    document = tagcorpus.walk(example["PRODUCERS"][template](source, {**wrong, "paper": "a4"}))
    report = tagcorpus.score(document, FOLDER / "invoice.yaml", data=right)
    faults = [each for result in report.failures for each in result.faults]
    places = [place for each in faults if each.code == code for place in each.places if place.box]
    assert any(words in text_at(document, place) for place in places), faults


def text_at(document, place):
    runs = (run for content in document.pages[place.page - 1].contents for run in content.runs)
    return "".join(run.text for run in runs if intersection(run.box, place.box))
