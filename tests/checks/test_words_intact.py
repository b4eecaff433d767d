import pytest

from support.scoring import drafted_invariant, invariant_fault
from support.trees import document, el, text

LATE, BOAT = text("the late"), text("boat", 117)


def intact(*elements, outside=(), **options):
    return invariant_fault(document(*elements, outside=outside), words_intact=options or True)


def test_a_painted_space_must_be_in_the_tree():
    assert intact(el("P", LATE, text(" ", 112), BOAT)) is None
    for space in (text(" ", 112, artifact=True), text(" ", 112)):
        assert 'run together on p1: "lateboat"' in intact(el("P", LATE, BOAT), outside=[space])
    assert "run together" in intact(el("P", LATE, text(" ", 112, actual=""), BOAT))
    assert "run together" in intact(el("P", LATE, el("Artifact", text(" ", 112)), BOAT))


def test_the_page_is_quoted_with_no_other_space_lost():
    words = el("P", text("on"), text("20", 87), text("June", 102))
    assert 'the page shows "20 June"' in intact(words, outside=[text(" ", 97)])


def test_a_gap_with_no_space_is_a_fault_only_if_the_source_had_spaces():
    assert intact(el("P", LATE, BOAT)) is None
    assert "no space is in the gap" in intact(el("P", LATE, BOAT), gaps=True)
    assert "gaps" not in drafted_invariant(document(el("P", LATE, BOAT)), "words_intact")[0]
    assert drafted_invariant(document(el("P", "the late boat")), "words_intact")[0]["gaps"]


def test_a_label_and_a_script_without_spaces_need_none():
    assert intact(el("L", el("LI", el("Lbl", text("a")), el("LBody", text("boat", 82)))), gaps=True) is None
    assert intact(el("P", "渡し船は", "毎日出ます"), line_ends=True) is None


def test_line_ends():
    assert intact(el("P", "the late ", "boat"), line_ends=True) is None
    assert "no space ends the line" in intact(el("P", "the late", "boat"), line_ends=True)


def test_line_break_hyphens():
    assert 'hyphen stays in "time-table"' in intact(el("P", "the time-", "table"), hyphens=True)
    assert intact(el("P", "the time\u00ad", "table"), hyphens=True, line_ends=True) is None
    halves = el("P", text("the time"), text("table", y=686))
    assert intact(halves, outside=[text("-", 112, artifact=True)], hyphens=True, line_ends=True) is None


@pytest.mark.parametrize(
    ("actual", "reason"), [("thelateboat", "run together"), ("the la te boat", "is broken")]
)
def test_actual_text_must_keep_the_spaces(actual, reason):
    assert reason in intact(el("P", "the late boat", actual_text=actual))
    assert reason in intact(el("P", text("the late boat", actual=actual)))


def test_actual_text_may_spell_out_the_space_between_two_marked_lines():
    assert intact(el("P", "the late", "boat", actual_text="the late boat")) is None
    assert "run together" in intact(el("P", "the late", "boat", actual_text="the lateboat"))


def test_a_word_cut_over_two_blocks_is_broken():
    assert '"timetable" is split over two blocks' in intact(
        el("P", text("the time")), el("P", text("table", 112))
    )


def test_a_space_that_is_tagged_in_another_place_is_lost():
    space = text(" ", 112)
    assert 'run together on p1: "lateboat"' in intact(el("P", LATE, BOAT, space))
    assert 'run together on p1: "lateboat"' in intact(el("P", LATE, BOAT), el("P", space))


def test_actual_text_may_hide_a_second_copy_but_no_paragraph():
    sentence = "Bicycles travel on the open deck."
    assert intact(el("H2", "Fares", sentence, actual_text="Fares")) == (
        f'words are lost on p1: an H2 is merged with "{sentence}", which its ActualText hides'
    )
    assert "a blank ActualText hides" in intact(el("H2", "Fares"), el("P", sentence, actual_text=""))
    assert intact(el("P", text(sentence), text(sentence, actual=""))) is None
    assert intact(el("P", *(text(sentence) for _ in range(3)), actual_text=sentence)) is None
