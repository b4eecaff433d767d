import pytest

from support.inspecting import codes
from support.scoring import drafted_invariant, score
from support.specimen import lines
from support.trees import document, el, image, table, text


def found(*kids, option=True):
    failures = score(document(*kids), invariants=[{"order_follows_layout": option}]).failures
    return [(fault.code, fault.page) for each in failures for fault in each.faults]


def paragraph(y, x=72, page=1):
    return el("P", lines(["The harbour opens early", "and closes at dusk."], x, y, page))


def row(*cells):
    return el("TR", *(el("TD", text(string, x, 500)) for string, x in cells))


@pytest.mark.parametrize(
    "kids",
    [
        [paragraph(600), paragraph(500), paragraph(600, x=330), paragraph(600, page=2)],
        [paragraph(600, x=330), paragraph(600)],
        [paragraph(600), el("Note", text("Read where it is cited.", y=200)), paragraph(500)],
        [el("Caption", text("Figure 1", y=385)), el("Figure", image((72, 400, 300, 540)), alt="A map")],
        [paragraph(200), el("Figure", image((72, 400, 300, 540)), alt="It floats")],
        [el("Table", row(("שלום", 300), ("עולם", 200)))],
    ],
)
def test_what_correct_taggers_differ_on_is_left_open(kids):
    assert found(*kids) == []


@pytest.mark.parametrize(
    ("kids", "fault"),
    [
        ([paragraph(500), paragraph(600)], ("order_changed", 1)),
        ([paragraph(500, page=2), paragraph(400)], ("order_changed", 1)),
        ([el("Table", *table([["a", "b"], ["c", "d"]]).kids[::-1])], ("order_changed", 1)),
        ([el("Table", row(("Second", 300), ("First", 200)))], ("order_changed", 1)),
        (
            [el("P", *[text("The start", y=500), text("and the end.", y=488)][::-1])],
            ("order_inside_block", 1),
        ),
    ],
)
def test_a_step_back_is_a_fault(kids, fault):
    assert found(*kids) == [fault]


def test_a_draft_allows_the_steps_of_its_source_and_no_more():
    source = [paragraph(500), paragraph(600), paragraph(400), paragraph(300)]
    (option,) = drafted_invariant(document(*source), "order_follows_layout")
    assert found(*source, option=option) == []
    assert found(*source[:2], source[3], source[2], option=option) == [("order_changed", 1)]


@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.parametrize(
    ("is_read_first", "page", "y", "is_right"),
    [(True, 3, 400, True), (True, 4, 650, True), (False, 1, 650, True), (True, 6, 400, False)],
)
def test_a_long_tables_caption_may_be_read_at_its_other_end(is_inside, is_read_first, page, y, is_right):
    rows = [each for n in (1, 2, 3) for each in table([[f"Pier {n}", "4"]], page=n, header=False).kids]
    caption = el("Caption", text("Table 1: Fares", y=y, page=page))
    kids = [caption, *rows] if is_inside else [caption, el("Table", *rows)]
    kids = kids if is_read_first else [*kids[1:], caption]
    kids = [el("Table", *kids)] if is_inside else kids
    assert (found(*kids) == []) == is_right
    assert ("order_against_layout" not in codes(document(*kids))) == is_right
