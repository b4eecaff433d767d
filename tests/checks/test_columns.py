import pytest

import tagcorpus
from support.scoring import drafted_invariant, flags, invariant_fault
from support.trees import document, el, text

GUTTERS = {"gutters": {1: [[288, 306]]}}


def column(x, name, ends=()):
    lines = [f"{name} line {n} of the column goes on a while{'.' if n in ends else ''}" for n in range(6)]
    return [text(line, x, 700 - 14 * n) for n, line in enumerate(lines)]


LEFT, RIGHT = column(72, "Left", ends=[2]), column(310, "Right", ends=[1, 5])
APART = [el("P", *LEFT[:3]), el("P", *LEFT[3:]), el("P", *RIGHT[:2]), el("P", *RIGHT[2:])]


def spans(*elements):
    return invariant_fault(document(*elements), no_element_spans_columns=GUTTERS)


def test_columns_apart_a_full_width_title_and_a_paragraph_that_runs_on_are_fine():
    words = [
        text("A title over", 232, 740),
        text("both columns", 298, 740),
        text("in a long line of its own", 240, 726),
    ]
    assert spans(el("H1", *words), *APART) is None
    assert spans(el("P", *LEFT[:3]), el("P", *LEFT[3:], *RIGHT[:2]), el("P", *RIGHT[2:])) is None
    assert spans(el("P", *LEFT[:1]), el("P", *LEFT[1:], *RIGHT)) is None


def test_a_stretched_space_of_a_justified_line_is_no_gutter():
    def line(*lefts):
        return el("P", *(text("word", x, 500) for x in lefts))

    assert spans(*APART, line(226, 267, 308, 349)) is None
    assert "joins two columns" in spans(*APART, line(244, 267, 308, 331))


@pytest.mark.parametrize(
    "elements",
    [
        [el("P", *(line for pair in zip(LEFT, RIGHT, strict=True) for line in pair))],
        [el("P", *pair) for pair in zip(LEFT, RIGHT, strict=True)],
        [el("P", *LEFT[:3], *RIGHT[:2]), el("P", *LEFT[3:]), el("P", *RIGHT[2:])],
    ],
)
def test_fused_columns_fail_and_are_flagged_in_a_source(elements):
    assert "a P on p1 joins two columns" in spans(*elements)
    assert "element_spans_columns" in flags(document(*elements))
    assert tagcorpus.score(document(*elements), tagcorpus.generate_spec(document(*elements)))


def test_a_page_that_is_not_there_cannot_be_evaluated():
    assert "no page 2" in invariant_fault(
        document(*APART), no_element_spans_columns={"gutters": {2: [[1, 2]]}}
    )


def test_gutters_are_drafted_from_the_painted_text():
    left_edge = max(line.box[2] for line in LEFT)
    assert drafted_invariant(document(*APART), "no_element_spans_columns") == [
        {"gutters": {1: [[left_edge, 310]]}}
    ]
    assert drafted_invariant(document(el("P", *LEFT)), "no_element_spans_columns") == []


def test_a_paragraph_that_runs_over_the_break_does_not_hide_swapped_columns():
    first, across, last = el("P", *LEFT[:3]), el("P", *LEFT[3:], *RIGHT[:2]), el("P", *RIGHT[2:])
    report = tagcorpus.score(
        document(last, across, first), tagcorpus.generate_spec(document(first, across, last))
    )
    assert "wrong reading order" in report.failures[0].reason


def test_a_draft_has_an_order_pair_only_where_reading_goes_up():
    assert drafted_invariant(document(*APART[:2]), "reading_order") == []
    spec = tagcorpus.generate_spec(document(*APART))
    assert [failure.kind for failure in tagcorpus.score(document(*APART[2:], *APART[:2]), spec).failures] == [
        "reading_order"
    ]


def test_a_line_against_both_margins_or_after_its_number_joins_no_columns():
    def line(left, left_x, right, right_x):
        return spans(el("P", text(left, left_x, 740), text(right, right_x, 740)), *APART)

    margin = max(each.box[2] for each in RIGHT)
    assert line("Ferry Guide", 72, "Page 2", margin - 30) is None
    assert line("Printed for the Island Ferry Company in May", 72, "Page 2", margin - 30) is None
    assert line("12", 72, "Fares and tickets", 310) is None
    assert "joins two columns" in line("Fares", 72, "Routes", 310)
    assert "joins two columns" in line("Fares", 160, "Routes", 400)
