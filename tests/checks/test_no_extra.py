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


@pytest.mark.parametrize("sentence", ["Table 2-1 shows the fares.", "Figure 8.15 has the pier."])
def test_a_sentence_about_a_table_is_no_caption(sentence):
    assert drafted_invariant(document(el("P", sentence)), "no_extra")


def test_a_figure_over_the_background_of_a_scan_fails():
    box = (72, 700, 150, 710)
    recognised = el("P", Content(1, (Run("Scanned words", 1, 0, box, box, Style(size=10, invisible=True)),)))
    scan = image((0, 0, 612, 792))
    [rule] = drafted_invariant(document(recognised, outside=[scan]), "no_extra")
    assert "scan's background" in invariant_fault(document(el("Figure", scan), recognised), no_extra=rule)


def test_with_no_box_there_is_nothing_to_check():
    assert "could not evaluate" in invariant_fault(document(el("P", FIRST)), no_extra={"paragraphs": {}})


@pytest.mark.parametrize(
    ("texts", "may_be_a_list"),
    [
        (["1. Buy a ticket", "2. Wait"], True),
        (["(a) Buy a ticket", "(b) Wait"], True),
        (["1.", "2."], True),
        (["- Buy a ticket", "- Wait"], True),
        (["J. Smith wrote.", "A. Jones replied."], False),
        (["1. May is a holiday.", "Boats run."], False),
    ],
)
def test_paragraphs_that_count_on_may_become_a_list(texts, may_be_a_list):
    lines = [text(each, y=500 - 14 * n) for n, each in enumerate(texts)]
    [rule] = drafted_invariant(document(el("P", FIRST), *(el("P", line) for line in lines)), "no_extra")
    listed = document(el("P", FIRST), el("L", *(el("LI", line) for line in lines)))
    assert (invariant_fault(listed, no_extra=rule) is None) == may_be_a_list


@pytest.mark.parametrize(
    ("y", "size", "may_be_a_caption"), [(490, 8, True), (490, 10, False), (450, 8, False)]
)
def test_small_type_right_below_a_picture_may_become_its_caption(y, size, may_be_a_caption):
    def tagged(role):
        picture = el("Figure", image((72, 502, 250, 600)), alt="A pier")
        return document(el("P", FIRST), picture, el(role, text("The pier", y=y, size=size)))

    [rule] = drafted_invariant(tagged("P"), "no_extra")
    assert (invariant_fault(tagged("Caption"), no_extra=rule) is None) == may_be_a_caption


def test_a_real_table_is_not_blamed_for_an_invented_caption():
    captioned = el("Table", el("Caption", SECOND), *FARES.kids)
    assert invariant_fault(document(el("P", FIRST), captioned), no_extra=RULE) == (
        'a Caption on p1 is invented over plain paragraphs: "Dogs are welcome."'
    )
