from dataclasses import replace

import pytest

import tagcorpus
from support.scoring import fault, flags, score
from support.trees import document, el, image, table, text

HEADER = ["Ticket", "Single", "Return"]
BODY = [["Adult", "£5.00", "£9.00"], ["Bicycle", "£2.50", "£4.00"], ["Season", "£90", "£150"]]
PLACE = {"pages": [1], "bbox_first_page": [70, 535, 320, 612]}
FARES = {
    **PLACE,
    "columns": 3,
    "min_rows": 4,
    "min_full_rows": 4,
    "header_row": True,
    "must_contain_row": BODY[1],
    "last_row_contains": "Season",
}


def fares(*rows):
    return table(rows or [HEADER, *BODY])


def with_row(number, *cells):
    rows = list(fares().kids)
    rows[number] = el("TR", *cells)
    return el("Table", *rows)


def test_passes_through_row_groups_and_wrappers():
    rows = fares().kids
    grouped = el(
        "Table", el("THead", rows[0]), el("TBody", *(el("TR", el("Div", *row.kids)) for row in rows[1:]))
    )
    assert fault(document(grouped), tables=[FARES]) is None


FUSED = with_row(
    2, el("TD", text("Bicycle", 72, 560), text("£2.50", 172, 560)), el("TD", text("£4.00", 272, 560))
)


@pytest.mark.parametrize(
    ("elements", "reason"),
    [
        ([el("L", *(el("LI", *row.contents()) for row in fares().kids))], "no Table on p1; "),
        ([el("Table", *fares().kids[:2]), el("Table", *fares().kids[2:])], "cut into 2 Tables"),
        ([table([HEADER, *BODY], header=False)], '"Ticket" is a TD'),
        ([el("Table", *fares().kids[:1], *fares().kids[2:])], "3 rows, expected at least 4"),
        ([FUSED], 'row not in separate cells (fused: "Bicycle £2.50")'),
        ([fares(HEADER, BODY[0], BODY[2], BODY[1])], 'the last row lacks "Season"'),
        ([el("Figure", fares(), alt="Fares")], "hidden in a Figure"),
    ],
)
def test_names_the_fault(elements, reason):
    assert reason in fault(document(*elements), tables=[FARES])


@pytest.mark.parametrize(
    ("written", "wanted", "agree"),
    [
        ("5,000", "5000", True),
        ("$1,234.50", "1234.50", True),
        ("(5.0)", "-5.0", True),
        ("-5.0", "5.0", False),
        ("5.0", "50", False),
        ("1,5", "15", False),
        ("$1.5M", "$15M", False),
        ("-5.0 °C", "5.0 °C", False),
        ("US$ 2.50", "US$ 250", False),
        ("CHF 5,000", "CHF 5000", True),
        ("5,000 kg", "5000kg", True),
        ("1/2", "12", False),
        ("½", "1 / 2", True),
        ("1e-5", "1e5", False),
        ("1E+5", "1e5", True),
        ("１．５", "15", False),
        ("A-5", "A5", True),
        ("No. 5", "No 5", True),
        ("✓", "✓", True),
        ("✓", "✗", False),
    ],
)
def test_numbers_agree_in_value_and_symbols_are_compared(written, wanted, agree):
    doc = document(table([["Item", "Value"], ["Fare", written]]))
    assert (fault(doc, tables=[{"must_contain_row": ["Fare", wanted]}]) is None) == agree


def two_pages():
    return table([HEADER, *BODY[:2]]), table([HEADER, BODY[2]], page=2)


def test_each_piece_of_a_cut_table_keeps_its_rows_on_the_next_page():
    first, second = (el("Table", *rows) for rows in (fares().kids[:2], fares().kids[2:3]))
    cut = document(first, table([BODY[2]], y=720, page=2, header=False), second)
    spec = {"spec_version": 1, "tables": [{**PLACE, "pages": [1, 2], "min_rows": 4}]}
    assert [each.code for each in tagcorpus.score(cut, spec).faults] == ["table_split"]


def test_a_table_cut_at_page_breaks_is_joined_and_its_header_counts_once():
    entry = {**FARES, "pages": [1, 2]}
    assert fault(document(*two_pages()), tables=[entry]) is None
    assert "4 rows, expected at least 5" in fault(document(*two_pages()), tables=[{**entry, "min_rows": 5}])
    assert "cut into 2 Tables" in fault(document(*two_pages()), tables=[{**entry, "continuation": "forbid"}])


@pytest.mark.parametrize("strict", [False, True])
def test_a_draft_of_one_table_per_page_accepts_one_whole_table(strict):
    first, second = two_pages()
    spec = tagcorpus.generate_spec(document(first, second), strict=strict)
    assert [entry["pages"] for entry in spec["tables"]] == [[1, 2]]
    assert tagcorpus.score(document(el("Table", *first.kids, *second.kids)), spec)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (el("TD", text("Ticket", 72, 600, 2)), "is tagged as TD, not TH"),
        (el("TH", text("Ticket", 72, 600, 2), RowSpan=2), "has another span than at first"),
    ],
)
def test_a_strict_draft_holds_a_repeated_header_row_to_the_first(cell, reason):
    first, second = two_pages()
    header, row = second.kids
    wrong = document(first, el("Table", el("TR", cell, *header.kids[1:]), row))
    tables = tagcorpus.generate_spec(document(first, second), strict=True)["tables"]
    assert fault(wrong, tables=tables) == f'cell "Ticket" of the header row repeated on p2 {reason}'
    assert tagcorpus.score(wrong, tagcorpus.generate_spec(wrong, strict=True))


def test_of_two_tables_at_one_place_neither_answers_for_the_other():
    def twins(rows):
        return document(table([HEADER, *BODY]), table([HEADER, *BODY[:rows]]))

    tables = tagcorpus.generate_spec(twins(3))["tables"]
    assert fault(twins(3), tables=tables) is None
    assert "3 rows, expected at least 4" in fault(twins(2), tables=tables)
    assert fault(document(table([HEADER, *BODY])), tables=tables).startswith("no Table on p1")
    assert fault(twins(3), tables=[{"pages": [1], "nth": 3}]) == "no Table number 3 on p1"


def test_a_later_part_may_hold_the_rules_of_an_earlier_page():
    first, second = two_pages()
    second = replace(second, kids=(*second.kids, image(PLACE["bbox_first_page"], kind="path")))
    assert fault(document(first, second), tables=[{**FARES, "pages": [1, 2]}]) is None


def test_spans_count_as_columns_and_tolerances_apply():
    spanned = document(with_row(0, el("TH", text("Fares", 72, 600), ColSpan=4)))
    assert "4 columns, expected 3" in fault(spanned, tables=[{**PLACE, "columns": 3}])
    slack = {"columns": 3, "columns_tolerance": 1, "min_rows": 5, "allow_row_deficit": 1}
    assert fault(spanned, tables=[{**PLACE, **slack}]) is None


def test_a_span_of_a_billion_columns_cannot_be_evaluated():
    huge = document(with_row(0, el("TH", text("Fares", 72, 600), ColSpan=10**9, RowSpan=10**9)))
    assert "table_span" in fault(huge, tables=[PLACE])


def test_row_headers_and_false_asserts_nothing():
    assert "lacks row headers" in fault(document(fares()), tables=[{**PLACE, "row_headers": True}])
    assert fault(document(fares()), tables=[{**PLACE, "row_headers": False, "header_row": False}]) is None


def test_a_heading_locates_an_entry_with_no_box():
    doc = document(el("H2", "Times"), table([["a", "b"]], y=650), el("H2", "Fares"), fares())
    assert fault(doc, tables=[{"caption_or_heading": "Fares", "columns": 3}]) is None
    assert "2 columns, expected 3" in fault(doc, tables=[{"caption_or_heading": "Times", "columns": 3}])
    assert "no Table" in fault(doc, tables=[{"caption_or_heading": "Routes"}])


CELLS = {**PLACE, "cells": [[{"TH": name} for name in HEADER], *BODY]}


def recast(row, column, **changes):
    cells = list(fares().kids[row].kids)
    cells[column] = replace(cells[column], **changes)
    return with_row(row, *cells)


@pytest.mark.parametrize(
    ("element", "reason"),
    [
        (fares(), None),
        (recast(0, 1, attributes={"Scope": "Column"}), None),
        (fares(HEADER, BODY[1], BODY[0], BODY[2]), "is moved"),
        (fares(HEADER, BODY[0], ["Bicycle", "£4.00", "£2.50"], BODY[2]), "cells are moved"),
        (fares(HEADER, BODY[0], ["Bicycle", "$2.50", "£4.00"], BODY[2]), 'is "$2.50", expected "£2.50"'),
        (fares(HEADER, BODY[0], BODY[2]), "missing row 3"),
        (FUSED, "cells are fused"),
        (recast(3, 2, attributes={"ColSpan": 2}), "has a span of 1×2"),
        (recast(1, 0, role="TH"), "tagged as TH, not TD"),
        (recast(0, 1, attributes={"Scope": "Row"}), "wrong header cells"),
    ],
)
def test_cells_leave_nothing_out(element, reason):
    found = fault(document(element), tables=[CELLS])
    assert found is None if reason is None else reason in found


def test_headers_by_name_equal_headers_by_position():
    def named(order):
        head = el("TR", *(replace(cell, id=f"h{n}") for n, cell in enumerate(fares().kids[0].kids)))
        cells = [zip(order, row.kids, strict=True) for row in fares().kids[1:]]
        body = [el("TR", *(replace(c, attributes={"Headers": (f"h{n}",)}) for n, c in row)) for row in cells]
        return document(el("Table", head, *body))

    assert fault(named([0, 1, 2]), tables=[CELLS]) is None
    assert '"Return", expected "Single"' in fault(named([0, 2, 1]), tables=[CELLS])
    assert tagcorpus.score(named([0, 2, 1]), tagcorpus.generate_spec(named([0, 2, 1]), strict=True))


@pytest.mark.parametrize(
    ("element", "code"),
    [
        (table(BODY, header=False), "table_without_th"),
        (table([HEADER]), "single_row_table"),
        (table([HEADER, ["Adult"]]), "table_ragged_rows"),
        (table([["a", "", ""], *[["", "", ""]] * 3], header=False), "table_mostly_empty"),
    ],
)
def test_doubtful_tables_are_flagged(element, code):
    assert code in flags(document(element))
    assert code not in flags(document(fares()))


def test_a_cell_with_the_copies_of_every_page_is_flagged_and_quoted_once():
    def fares(*pages):
        total = [
            el("TD", *(text(word, x, 100, page) for page in pages)) for word, x in (("Total", 72), ("9", 172))
        ]
        rows = [
            *table([["Adult", "4"]], header=False).kids,
            *table([["Child", "5"]], page=2, header=False).kids,
        ]
        return document(el("Table", *rows, el("TR", *total)))

    assert '"Total Total"' in flags(fares(1, 2))["table_cell_copies"]["message"]
    assert "table_cell_copies" not in flags(fares(2))
    assert tagcorpus.generate_spec(fares(1, 2))["tables"][0]["last_row_contains"] == "Total"


def test_a_footer_row_that_the_source_reads_before_the_body_may_be_read_last():
    in_place = fares(HEADER, *BODY, ["Total", "£97.50", "£163"])
    head, *body, foot = in_place.kids
    spec = tagcorpus.generate_spec(document(el("Table", head, el("TFoot", foot), *body)))
    assert tagcorpus.score(document(in_place), spec).failures == []
    assert "missing rows" in fault(document(el("Table", head, foot, *body[:-1])), tables=spec["tables"])
    assert tagcorpus.generate_spec(document(in_place))["tables"][0]["last_row_contains"] == "Total"


@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_row_without_cells_is_neither_drafted_nor_a_fault(place):
    rows = list(fares().kids)
    plain, padded = (
        document(el("Table", *rows)),
        document(el("Table", *rows[:place], el("TR"), *rows[place:])),
    )
    assert tagcorpus.score(plain, tagcorpus.generate_spec(padded))
    assert tagcorpus.score(padded, tagcorpus.generate_spec(plain))
    assert not tagcorpus.score(document(el("Table", el("TR"), *rows[:3])), tagcorpus.generate_spec(padded))


def test_another_table_does_not_make_up_for_the_rows_of_a_later_page():
    first, second = two_pages()
    entry = {**PLACE, "pages": [1, 2], "min_rows": 4}
    heading = el("H2", text("More", 72, 700, page=2))
    other = table([["Boat", "Built", "Seats"], ["Puffin", "1998", "120"]], page=2)
    assert "3 rows, expected at least 4" in fault(document(first, heading, other), tables=[entry])
    assert fault(document(first, heading, second), tables=[entry]) is None


def test_the_pages_between_the_first_and_the_last_need_not_be_listed():
    parts = [table([HEADER, row], page=page) for page, row in enumerate(BODY, 1)]
    assert fault(document(*parts), tables=[{**FARES, "pages": [1, 3]}]) is None


def test_a_lost_table_is_not_taken_for_the_one_around_it_or_an_empty_one():
    inner = table([["In", "Out"], ["1", "2"]], x=172)

    def nested(*kids):
        return document(el("Table", el("TR", el("TD", text("Left", 72, 600)), el("TD", *kids))))

    paragraphs = [el("P", content) for content in inner.contents()]
    (failure,) = score(nested(*paragraphs), tables=tagcorpus.generate_spec(nested(inner))["tables"]).failures
    assert failure.id == "table-2" and failure.reason.startswith("no Table on p1")
    emptied = el("Table", *(el("P", content) for content in fares().contents()))
    assert fault(document(emptied), tables=[FARES]) == 'no Table on p1; "Ticket" is in a P'
