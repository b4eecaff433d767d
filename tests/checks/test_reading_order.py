import pytest

from support.scoring import drafted_invariant, invariant_fault
from support.trees import document, el, text

DOC = document(
    el("P", "There is an early boat", "and the late boat."),
    el("P", "In winter the times change."),
    el("Figure", "North Isle", alt="A map"),
    outside=[text("Printed on recycled paper", y=30, artifact=True)],
)


def order(before, after, **more):
    return invariant_fault(DOC, reading_order={"before": before, "after": after, **more})


def test_passes_between_and_inside_blocks():
    assert order("…boat and the late boat.", "In winter the…", page=1) is None
    assert order("winter", "times") is None


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("In winter", "late boat", 'wrong reading order on p1: "late boat" is read before "In winter"'),
        ("In summer", "late boat", '"In summer" is not found'),
        ("late boat", "North Isle", "is hidden in a Figure"),
        ("late boat", "recycled paper", "is an artifact"),
        ("…", "late boat", "could not evaluate"),
    ],
)
def test_names_the_fault(before, after, reason):
    assert reason in order(before, after)


def test_looks_only_on_its_page():
    assert "not found on p2" in order("late boat", "In winter", page=2)


def test_says_where_a_passage_that_is_in_pieces_breaks_off():
    assert order("an early boat in winter", "change").endswith(
        'is not found in one piece: it breaks off after "an early boat", in a P'
    )


def test_a_draft_takes_no_anchor_that_an_artifact_repeats():
    left = [text("Boats run daily.", 72, 700), text("Dogs are welcome.", 72, 600)]
    right = [text("Fares", 310, 700), text("Adults pay five pounds.", 310, 680)]
    doc = document(*(el("P", each) for each in left + right), outside=[text("FARES", y=760, artifact=True)])
    assert [pair["after"] for pair in drafted_invariant(doc, "reading_order")] == ["Adults pay five pounds."]
