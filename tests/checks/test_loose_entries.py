"""`...`, `{matches}` and `optional`, and the values of numbers wherever a text is expected."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagcorpus
from support.scoring import score
from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.checks.shared.expected import split_rest
from tagcorpus.checks.shared.sequences import Lineup
from tagcorpus.engine.spec.load import load_spec_text, score_document

ROWS = [["Item", "Cost"], ["Rope", "12.50"], ["Oil", "3.00"], ["Total", "15.50"]]
HEAD = [{"TH": "Item"}, {"TH": {"matches": "^Cost|Price$"}}]
AMOUNT = {"matches": r"^\d+\.\d\d$"}


def codes(doc, **spec):
    return [fault.code for fault in score(doc, **spec).faults]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([HEAD, "..."], []),
        ([HEAD, "...", ["Total", AMOUNT]], []),
        (["...", ["Oil", "..."], "..."], []),
        ([HEAD, *[[{"matches": "."}, AMOUNT]] * 3], []),
        ([HEAD, *[[{"matches": "."}, AMOUNT]] * 2], ["table_row_extra"]),
        ([HEAD, "...", ["Oil", "3.00"]], ["table_row_extra"]),
        ([HEAD, ["Rope", "-12.50"], "..."], ["cell_text_wrong"]),
        ([HEAD, ["Rope", {"matches": r"^\d+$"}], "..."], ["cell_text_wrong"]),
        ([HEAD, ["Paint", "8.00"], "..."], ["table_row_missing"]),
        ([HEAD, ["Oil", "3.00"], "...", ["Rope", "12.50"], "..."], ["order_changed"]),
        ([["Item", "Cost"], "..."], ["data_cell_as_header"] * 2),
    ],
)
def test_rows_and_cells(cells, expected):
    assert codes(document(table(ROWS)), tables=[{"cells": cells}]) == expected


def test_a_fault_after_the_dots_points_at_its_own_line_and_cell():
    spec = "spec_version: 1\ntables:\n- cells:\n  - ...\n  - [Oil, '3.00']\n  - [Total, '15.60']\n"
    (fault,) = score_document(document(table(ROWS)), load_spec_text(spec, "spec.yaml")).faults
    assert (fault.spec_line, fault.places[0].path) == (6, "Table > TR[4] > TD[2]")


def test_a_draft_keeps_dots_that_are_text_as_text():
    def doc(dots):
        return document(table([*ROWS, ["Rest", dots]]), el("L", el("LI", "One"), el("LI", dots)))

    spec = tagcorpus.generate_spec(doc("..."), strict=True)
    assert codes(doc("..."), tables=spec["tables"], lists=spec["lists"]) == []
    assert codes(doc("Two"), tables=spec["tables"], lists=spec["lists"]) == [
        "cell_text_wrong",
        "text_changed",
    ]


GUIDE = document(
    el("H1", "Invoice 2041"),
    el("TOC", el("TOCI", "Berth 1 .... 3"), el("TOCI", "Notes .... 4")),
    el("H2", "Berth 1"),
    el("P", "Due in 30 days."),
    numbered_list(["Buy", "Wait", "Board"]),
    el("H2", "Notes"),
    el("Figure", image((60, 600, 100, 640)), alt="Map 7"),
)
INVOICE = {"matches": r"^Invoice \d+$"}


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({"outline": {"exact": [{"H1": INVOICE}, "...", {"H2": "Notes"}]}}, []),
        ({"outline": {"exact": [{"H1": INVOICE}, {"H2": {"matches": "."}}]}}, ["heading_extra"]),
        ({"outline": {"exact": ["...", {"H2": "Berth 1"}]}}, ["heading_extra"]),
        ({"outline": {"exact": [{"H2": INVOICE}, "..."]}}, ["heading_level_wrong"]),
        ({"outline": {"in_order": [{"H1": {"matches": "^Receipt"}}]}}, ["heading_missing"]),
        ({"lists": [{"items": ["Buy", "...", {"matches": "^Bo"}]}]}, []),
        ({"lists": [{"items": ["...", "Wait"]}]}, ["list_item_extra"]),
        ({"lists": [{"items": [{"matches": "^Sell"}, "Wait", "Board"]}]}, ["text_changed"]),
        ({"lists": [{"after_heading": {"matches": r"^Berth \d$"}, "last_item": {"matches": "rd$"}}]}, []),
        ({"lists": [{"items": 4}]}, ["list_item_missing"]),
        ({"flow": [{"H1": INVOICE}, "...", {"P": {"matches": r"\d+ days"}}, "..."]}, []),
        ({"flow": [{"H1": INVOICE}, "...", {"P": "Due in 60 days."}, "..."]}, ["text_changed"]),
        ({"flow": [{"H2": INVOICE}, {"TOC": "Berth 1"}, "..."]}, ["heading_level_wrong"]),
        ({"flow": ["...", {"H2": "Notes"}]}, ["figure_extra"]),
        ({"toc": [{"matches": r"^Berth 1 \d+$"}, "..."]}, []),
        ({"toc": ["...", {"matches": r"^Berth 1 \d+$"}]}, ["toc_entry_extra"]),
        ({"figures": [{"near_text": {"matches": "^Notes"}, "alt_must_mention": [{"matches": r"\d"}]}]}, []),
        ({"figures": [{"alt_must_mention": [{"matches": r"\d\d"}]}]}, ["alt_changed"]),
        ({"invariants": [{"reading_order": {"before": INVOICE, "after": "Due in"}}]}, []),
        ({"invariants": [{"reading_order": {"before": "Due in", "after": INVOICE}}]}, ["order_changed"]),
    ],
)
def test_headings_items_blocks_and_anchors(spec, expected):
    assert codes(GUIDE, **spec) == expected


@pytest.mark.parametrize(
    ("key", "role", "code"), [("captions", "Caption", "caption_missing"), ("notes", "Note", "note_missing")]
)
def test_a_pattern_takes_a_text_that_no_other_entry_has(key, role, code):
    doc = document(
        *(each for n in (1, 2) for each in (table(ROWS, y=200 * n), el(role, f"Berth {n}"))), title="No. 7"
    )
    pattern = {"text": {"matches": r"^Berth \d$"}}
    assert (
        codes(doc, document={"title_contains": {"matches": r"\d$"}}, **{key: [pattern, {"text": "Berth 1"}]})
        == []
    )
    assert codes(doc, **{key: [pattern] * 3}) == [code]
    assert codes(doc, document={"title_contains": {"matches": r"^\d"}}) == ["title_changed"]


def test_an_optional_entry_may_be_absent_but_not_wrong_or_retagged():
    spec = {
        "tables": [{"optional": True, "must_contain_row": ["Rope", "12.50"], "header_row": True}],
        "lists": [{"optional": True, "first_item": "Buy", "items": 2}],
    }
    assert codes(document(table([["Other"], ["table"]]), numbered_list(["Sit"])), **spec) == []
    assert codes(document(table(ROWS), numbered_list(["Buy", "Wait"])), **spec) == []
    wrong = document(table(ROWS, header=False), numbered_list(["Buy", "Wait", "Sit"]))
    assert set(codes(wrong, **spec)) == {"header_cell_as_data", "list_item_extra"}
    assert codes(document(el("P", "Rope 12.50"), el("P", "1. Buy")), **spec) == [
        "table_missing",
        "list_missing",
    ]


LONG = "The harbour authority {} responsible for any loss of luggage on the quay"


@pytest.mark.parametrize(
    ("wanted", "written", "agree"),
    [
        ("Due: €75.00", "DUE €75.00", True),
        ("Due: €75.00", "Due: €7500", False),
        ("Due: €75.00", "Due: -€75.00", False),
        ("Due: €75.00", "Due: $75.00", False),
        ("Due: US$75.00", "Due: -US$75.00", False),
        ("Due: CHF 75.00", "Due: −CHF 75.00", False),
        ("Due: -CHF 75.00", "Due: CHF 75.00", False),
        ("Due: -CHF 75.00", "Due: CHF -75.00", True),
        ("Non EUR 75.00", "Non-EUR 75.00", True),
        ("Due: €75.00", "Due: 75.00%", False),
        ("Due: 1,250", "Due: 12.50", False),
        ("Due: 1,250", "Due: 1250", True),
        (LONG.format("is"), LONG.format("is").replace("harbour", "harbor"), True),
        ("Area: 10²", "Area: 102", False),
        ("Area: 102", "Area: 10²", True),
        ("Area: 10²", "AREA 10²", True),
        ("Cups: 1½", "Cups: 11/2", False),
        ("Cups: 1½", "Cups: 1 1/2", True),
        (LONG.format("is fifty times"), LONG.format("is fifth times"), False),
        (LONG.format("holds the employer"), LONG.format("holds the employee"), False),
        (LONG.format("is"), LONG.format("is not"), False),
        (LONG.format("is now"), LONG.format("is not"), False),
    ],
)
def test_numbers_keep_their_value_and_no_word_is_forgiven(wanted, written, agree):
    doc = document(
        el("H2", written),
        table([["Item"], [written]]),
        el("L", el("LI", written)),
        el("Figure", image((60, 640, 100, 680)), alt=written),
        el("P", text("The end", y=100)),
        title=written,
    )
    report = score(
        doc,
        document={"title_contains": wanted},
        outline={"exact": [{"H2": wanted}]},
        tables=[
            {"must_contain_row": [wanted]},
            {"last_row_contains": wanted},
            {"caption_or_heading": wanted},
        ],
        lists=[{"first_item": wanted}],
        figures=[{"near_text": wanted}],
        invariants=[{"reading_order": {"before": wanted, "after": "The end"}}],
        **{"assert": [f'exists H2[text{symbol}"{wanted}"]' for symbol in ("=", "*=", "^=", "$=")]},
    )
    assert {result.id: result.passed for result in report.results} == {
        each.id: agree for each in report.results
    }


@given(st.lists(st.sampled_from(["a", "b", "c", "..."]), max_size=6), st.text("abc", max_size=7))
def test_a_sequence_with_dots_passes_exactly_when_its_glob_matches(listed, found):
    lines, gaps = split_rest(listed)
    expected = [text for _, text in lines]
    steps = Lineup(expected, list(found), expected.__getitem__, found.__getitem__, gaps=gaps).steps()
    assert all(step.kind == "same" for step in steps) == fnmatchcase(
        found, "".join(listed).replace("...", "*")
    )
