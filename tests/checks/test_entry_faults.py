"""The checks of entries give all their faults, each with a code, a stable subject and a place."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagcorpus
from support.environment import CASES
from support.scoring import score
from support.trees import document, el, image, numbered_list, table, text

ROWS = [
    ["Item", "Cost", "Stock"],
    *([f"Part {name}", f"{n}.50", f"{n}00"] for n, name in enumerate("ABCDEF", 1)),
]
CELLS = [[{"TH": name} for name in ROWS[0]], *ROWS[1:]]


def located(doc, **spec):
    return [(fault.code, fault.places[0].path) for fault in score(doc, **spec).faults]


def test_thirty_retagged_headings_are_thirty_located_faults():
    names = [f"Chapter {number}" for number in range(30)]
    doc = document(*(el("P", name) for name in names))
    found = located(doc, outline={"exact": [{"H1": name} for name in names]})
    assert found == [("heading_missing", f"P[{number}]") for number in range(1, 31)]


def damaged(changes):
    """Each change is to one row of the table: it is lost, or a cell of it is made wrong."""
    rows = []
    for number, row in enumerate(table(ROWS).kids):
        first, second, third = row.kids
        cells = {
            None: row.kids,
            "role": (replace(first, role="TD" if first.role == "TH" else "TH"), second, third),
            "text": (first, second, el(third.role, text("99", 272, 600 - 20 * number))),
            "fused": (el(first.role, *first.kids, *second.kids), third),
            "lost": None,
        }[changes.get(number)]
        rows += [el("TR", *cells)] if cells else []
    return document(el("Table", *rows))


CODES = {
    "role": "data_cell_as_header",
    "text": "cell_text_wrong",
    "fused": "cells_fused",
    "lost": "table_row_missing",
}


@settings(max_examples=60)
@given(st.dictionaries(st.integers(1, 6), st.sampled_from(list(CODES)), min_size=1, max_size=4))
def test_a_cells_fault_is_the_same_whatever_else_is_wrong(changes):
    def faults(changes):
        found = score(damaged(changes), tables=[{"nth": 1, "cells": CELLS}]).faults
        return sorted((fault.subject, fault.code) for fault in found)

    alone = [faults({row: kind}) for row, kind in changes.items()]
    assert [[code for _, code in each] for each in alone] == [[CODES[kind]] for kind in changes.values()]
    assert faults(changes) == sorted(fault for each in alone for fault in each)


def test_a_wrong_scope_is_one_fault_and_is_seen_beside_a_lost_row():
    head, *body = table(ROWS).kids
    head = el("TR", head.kids[0], replace(head.kids[1], attributes={"Scope": "Row"}), head.kids[2])
    found = located(document(el("Table", head, *body[1:])), tables=[{"cells": CELLS}])
    assert [code for code, _ in found] == ["table_row_missing", "cell_headers_wrong"]


def test_a_count_that_gets_worse_has_further_subjects():
    def subjects(rows):
        (fault,) = score(document(table(ROWS[:rows])), tables=[{"min_rows": 7}]).faults
        return {fault.subject, *fault.covers}

    assert subjects(6) < subjects(5)


def test_something_missing_is_located_where_it_is_painted():
    lost = text("Fares", 72, 500, artifact=True)
    (fault,) = score(document(el("P", "Text"), outside=[lost]), outline={"exact": [{"H1": "Fares"}]}).faults
    assert [(place.page, place.box, place.expected) for place in fault.places] == [(1, lost.box, True)]


def test_a_figure_in_pieces_is_called_split_and_not_an_artifact():
    pieces = [el("Figure", image((60 + 40 * n, 140, 80 + 40 * n, 160)), alt="Part") for n in range(5)]
    rest = [image((60 + n, 200, 300, 290), kind="path", artifact=True) for n in range(9)]
    (fault,) = score(
        document(*pieces, outside=rest), figures=[{"page": 1, "bbox": [60, 140, 300, 290]}]
    ).faults
    assert (fault.code, sum(not place.expected for place in fault.places)) == ("figure_split", 5)


def test_text_that_only_reaches_into_a_box_is_painted_there():
    doc = document(el("P", text("x = 2 holds for every boat in the harbour", 72, 500)))
    (fault,) = score(doc, formulas=[{"page": 1, "bbox": [72, 500, 97, 510]}]).faults
    assert fault.message.endswith("what is painted there is in a P")


def test_a_heading_is_not_called_cut_short_for_a_title_that_begins_as_it_does():
    doc = document(el("H1", "Vendor Security"), el("P", text("Vendor Security Review", page=2)))
    found = located(doc, outline={"exact": [{"H1": "Vendor Security Review"}]})
    assert found == [("heading_missing", "P"), ("heading_extra", "H1")]


STEPS = ["Buy", "Wait", "Board", "Sit"]
ITEMS = numbered_list(STEPS).kids
SAMPLED = {"pages": [1, 2], "min_items": 4, "first_item": "1. Buy", "last_item": "4. Sit"}
LATER = el("L", *numbered_list(STEPS, page=2).kids[2:])


@pytest.mark.parametrize(
    ("elements", "code"),
    [
        ([el("L", *ITEMS[:2]), el("L", *ITEMS[2:])], "list_split"),
        ([el("L", *ITEMS[:2]), el("H2", text("Harbour Guide", y=760, page=2)), LATER], "list_split"),
        ([el("L", ITEMS[0], el("LI", *ITEMS[1].kids, el("L", ITEMS[2])), ITEMS[3])], "list_nesting_wrong"),
        ([el("L", ITEMS[0], el("LI", *ITEMS[1].kids, *ITEMS[2].kids), ITEMS[3])], "list_items_merged"),
        ([el("L", *ITEMS[:2], ITEMS[3]), el("P", *ITEMS[2].contents())], "list_item_missing"),
    ],
)
@pytest.mark.parametrize("entry", [SAMPLED, {"items": [f"{n}. {step}" for n, step in enumerate(STEPS, 1)]}])
def test_a_list_that_is_short_of_items_is_told_why(elements, code, entry):
    assert [each for each, _ in located(document(*elements), lists=[entry])] == [code]


@pytest.mark.parametrize("strict", [False, True])
def test_an_empty_helper_row_is_called_an_extra_row(strict):
    folder = CASES / "empty_helper_row"
    spec = tagcorpus.generate_spec(folder / "right.pdf", strict=strict)
    (fault,) = score(folder / "wrong.pdf", tables=spec["tables"]).faults
    assert (fault.code, fault.places[0].path) == ("table_row_extra", "Table > TR[1]")
    assert fault.places[0].box


def test_a_strict_draft_allows_the_sources_empty_rows_and_items_and_demands_none():
    def doc(empty):
        rows, items = list(table(ROWS).kids), list(ITEMS)
        rows[2:2] = [el("TR", el("TD"), el("TD"), el("TD")) for _ in range(empty)]
        items[2:2] = [el("LI") for _ in range(empty)]
        return document(el("Table", *rows), el("L", *items))

    spec = tagcorpus.generate_spec(doc(1), strict=True)
    assert tagcorpus.score(doc(0), spec) and tagcorpus.score(doc(1), spec)
    found = located(doc(2), tables=spec["tables"], lists=spec["lists"])
    assert [code for code, _ in found] == ["table_row_extra", "list_item_extra"]
