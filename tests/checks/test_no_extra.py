import pytest

from support.scoring import drafted_invariant, invariant_fault
from support.trees import document, el, image, table, text
from tagcorpus.engine.model import Content, Run, Style

FIRST, SECOND, BELOW = text("Boats run daily."), text("Dogs are welcome.", y=680), text("Thank you.", y=400)
FARES = table([["Ticket", "Fare"], ["Adult", "5"]])
[RULE] = drafted_invariant(document(el("P", FIRST), el("P", SECOND), FARES, el("P", BELOW)), "no_extra")


def test_paragraphs_in_a_row_share_one_box_that_stops_at_a_table():
    assert RULE == {"paragraphs": {1: [[72, 680, 157, 710], [72, 400, 122, 410]]}}


def test_regrouped_paragraphs_pass():
    assert invariant_fault(document(el("Div", FIRST, SECOND), FARES, el("P", BELOW)), no_extra=RULE) is None


@pytest.mark.parametrize(
    ("invented", "name"),
    [
        (el("Table", el("TR", el("TD", FIRST)), el("TR", el("TD", SECOND))), "a Table"),
        (el("L", el("LI", FIRST), el("LI", SECOND)), "a list (L)"),
        (el("Caption", FIRST), "a Caption"),
        (el("Figure", FIRST, alt="A note"), "a Figure"),
    ],
)
def test_invented_structure_fails(invented, name):
    assert f"{name} on p1 is invented over plain paragraphs" in invariant_fault(
        document(invented), no_extra=RULE
    )


def test_paragraphs_that_look_like_items_or_captions_may_become_them():
    doc = document(el("P", "• Bring a coat"), el("P", "Figure 2: The pier"))
    assert drafted_invariant(doc, "no_extra") == []


def test_a_figure_over_the_background_of_a_scan_fails():
    box = (72, 700, 150, 710)
    recognised = el("P", Content(1, (Run("Scanned words", 1, 0, box, box, Style(size=10, invisible=True)),)))
    scan = image((0, 0, 612, 792))
    [rule] = drafted_invariant(document(recognised, outside=[scan]), "no_extra")
    assert "scan's background" in invariant_fault(document(el("Figure", scan), recognised), no_extra=rule)


def test_with_no_box_there_is_nothing_to_check():
    assert "could not evaluate" in invariant_fault(document(el("P", FIRST)), no_extra={"paragraphs": {}})
