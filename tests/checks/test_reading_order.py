import pytest

from support.scoring import invariant_fault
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
