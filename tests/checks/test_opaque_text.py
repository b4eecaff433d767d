import pytest

import tagcorpus
from support.scoring import invariant_fault
from support.trees import document, el, image, text

MAP = [60, 140, 300, 290]
SENTENCE = "The boats leave from the north pier."


def hidden(*contents, role="Figure", **rule):
    doc = document(el(role, image(MAP), *contents, alt="A map"))
    return invariant_fault(doc, opaque_text={"max_chars": 2, "graphics": {1: [MAP]}, **rule})


@pytest.mark.parametrize(
    ("content", "allowed"),
    [
        (text("North Isle", 100, 200), True),
        (text("North Isle", 100, 400), False),
        (text("ab", 100, 400), True),
        (text("one two three four five six", 70, 200), True),
        (text("one two three four five six seven", 70, 200), False),
        (text("Boats stop here.", 100, 200), False),
        (text("x" * 81, 62, 200, size=4), False),
    ],
)
def test_only_labels_on_a_source_graphic_may_be_hidden(content, allowed):
    assert (hidden(content) is None) == allowed


def test_a_line_is_judged_by_its_segments():
    assert (
        hidden(
            *(
                text(word, 62 + 30 * n, 200, size=4)
                for n, word in enumerate(["a", "b", "c", "d", "e", "f", "g", "h"])
            )
        )
        is None
    )


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("speed = distance / time", True),
        ("cosh x + sinh y", True),
        (SENTENCE, False),
        ("Solve these quickly.", False),
    ],
)
def test_a_formula_may_hide_anything_but_prose(line, allowed):
    assert (hidden(text(line, 100, 400), role="Formula") is None) == allowed


def test_what_the_source_hid_may_be_hidden_again_in_any_grouping_but_only_there():
    known = [[1, 190, 405, SENTENCE]]
    assert hidden(text(SENTENCE, 100, 400), hidden=known) is None
    assert hidden(text("The boats leave", 100, 400), text("the north pier.", 205, 400), hidden=known) is None
    assert f'"{SENTENCE}" on p1 is hidden in a Figure' in hidden(text(SENTENCE, 100, 380), hidden=known)
    halves = [[1, 137, 405, "The boats leave"], [1, 230, 405, "from the north pier."]]
    assert hidden(text(SENTENCE, 100, 400), hidden=halves) is None


def test_a_caption_in_a_figure_stays_visible():
    assert hidden(el("Caption", text(SENTENCE, 100, 120))) is None


def test_a_draft_lists_what_is_hidden_and_where_the_drawing_is():
    doc = document(el("Figure", image(MAP), text("North Isle", 95, 195), alt="A map"))
    (rule,) = (
        each["opaque_text"] for each in tagcorpus.generate_spec(doc)["invariants"] if "opaque_text" in each
    )
    assert rule == {"max_chars": 2, "hidden": [[1, 120, 200, "North Isle"]], "graphics": {1: [MAP]}}
