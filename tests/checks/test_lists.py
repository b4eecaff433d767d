import pytest

import tagcorpus
from support.scoring import fault, score
from support.trees import document, el, numbered_list

STEPS = ["Buy a ticket", "Label your luggage", "Wait at the gate"]
ENTRY = {
    "pages": [1],
    "after_heading": "Before you board",
    "min_items": 3,
    "first_item": "1. Buy a ticket",
    "last_item": "Wait at the gate",
    "each_item_matches": r"^\d+\.",
}


def section(*elements):
    return document(el("H2", "Before you board"), *elements)


def item(label, body, *more):
    return el("LI", el("Lbl", label), el("LBody", body, *more))


def test_passes_with_or_without_the_label_in_the_spec():
    assert fault(section(numbered_list(STEPS)), lists=[ENTRY]) is None


@pytest.mark.parametrize(
    ("elements", "reason"),
    [
        ([el("P", f"{n}. {step}") for n, step in enumerate(STEPS, 1)], '"1. Buy a ticket" is in a P on p1'),
        ([numbered_list([STEPS[0], " ".join(STEPS[1:])])], "2 items, expected at least 3"),
        ([numbered_list(["Buy a ticket online", *STEPS[1:]])], "the first item of the list on p1 is"),
        ([el("L", item("1.", STEPS[0]), item("•", STEPS[1]), item("3.", STEPS[2]))], "does not match"),
        ([el("H2", "On board"), numbered_list(STEPS)], "is not under"),
        (list(numbered_list(STEPS).kids), "in an LI on p1 that is in no L"),
    ],
)
def test_names_the_fault(elements, reason):
    assert reason in fault(section(*elements), lists=[ENTRY])


def test_an_anchor_that_is_missing_or_has_no_letters_fails():
    doc = section(numbered_list(STEPS))
    assert '"Fares" is not found' in fault(doc, lists=[{"after_heading": "Fares"}])
    assert "could not evaluate" in fault(doc, lists=[{"first_item": "•"}])
    assert "could not evaluate: bad pattern" in fault(doc, lists=[{"each_item_matches": "("}])


def test_one_list_serves_one_entry_and_entries_that_fit_alike_take_them_in_order():
    entries = [{"min_items": 2}, {"min_items": 3}]
    assert len(score(section(numbered_list(STEPS)), lists=entries).failures) == 1
    doc = section(numbered_list(STEPS), numbered_list(STEPS[:2], y=200))
    assert score(doc, lists=entries[::-1])
    assert not score(doc, lists=entries)


SUBLIST = el("L", item("a.", "Adult"), item("b.", "Child"))
NESTED = [
    el("L", item("1.", "Buy", SUBLIST), item("2.", "Wait")),
    el("L", el("LI", *item("1.", "Buy").kids, SUBLIST), item("2.", "Wait")),
    el("L", item("1.", "Buy"), SUBLIST, item("2.", "Wait")),
    el("L", el("L", item("1.", el("P", "Buy"), SUBLIST), el("Div", item("2.", "Wait")))),
]
ITEMS = [
    {"label": "1.", "text": "Buy"},
    {"label": "a.", "text": "Adult", "depth": 2},
    {"text": "Child", "depth": 2},
    "2. Wait",
]


@pytest.mark.parametrize("nested", NESTED)
def test_every_way_of_nesting_reads_the_same(nested):
    assert fault(document(nested), lists=[{"min_items": 2, "first_item": "1. Buy", "items": ITEMS}]) is None
    assert fault(document(nested), lists=[{"min_items": 3}])


@pytest.mark.parametrize(
    ("items", "reason"),
    [
        ([item("1.", "Buy"), *SUBLIST.kids, item("2.", "Wait")], "the nesting is flattened"),
        ([el("LI", el("LBody", "1. Buy", SUBLIST)), item("2.", "Wait")], "has no Lbl"),
        ([el("LI", el("LBody", "Buy", SUBLIST), el("Lbl", "1.")), item("2.", "Wait")], "Lbl comes after"),
        (
            [el("LI", el("Lbl", "1."), el("LBody", SUBLIST, "Buy")), item("2.", "Wait")],
            "sublist is moved before",
        ),
        (
            [item("1.", "Buy", *(el("L", each) for each in SUBLIST.kids)), item("2.", "Wait")],
            "its list is split",
        ),
        ([item("1.", "Buy a. Adult b. Child"), item("2.", "Wait")], "has no sublist"),
        ([item("1.", "Buy", SUBLIST)], 'missing list item "2. Wait"'),
        ([item("2.", "Wait"), item("1.", "Buy", SUBLIST)], "is moved"),
        ([item("1.", "Buy", el("L", item("a.", "Adult b. Child"))), item("2.", "Wait")], "are merged"),
    ],
)
def test_items_leave_nothing_out(items, reason):
    report = score(document(el("L", *items)), lists=[{"items": ITEMS}])
    assert reason in report.failures[0].reason
    assert not report.failures[0].more


def test_a_default_draft_skips_one_item_lists_and_cuts_long_items():
    assert "lists" not in tagcorpus.generate_spec(document(numbered_list(["Only"])))
    doc = document(numbered_list(["word " * 40, "Short"]))
    spec = tagcorpus.generate_spec(doc)
    assert spec["lists"][0]["first_item"].endswith("word…")
    assert tagcorpus.score(doc, spec)


OUTLINE = [{"H2": "Before you board"}, {"H2": "Fares"}]


@pytest.mark.parametrize("outline", [{"exact": OUTLINE}, {"in_order": OUTLINE, "count_between": [2, 2]}])
@pytest.mark.parametrize(
    "start",
    [
        [el("H2", "Before you board"), el("H2", "Steps")],
        [el("P", "Welcome. Before you board")],
    ],
)
def test_a_fault_of_the_outline_does_not_fail_the_list_below_it(outline, start):
    doc = document(*start, numbered_list(STEPS), el("H2", "Fares"))
    assert {each.kind for each in score(doc, outline=outline, lists=[ENTRY]).failures} == {"outline"}
    assert not score(doc, lists=[ENTRY])


def test_a_list_in_another_section_of_the_outline_fails():
    doc = section(el("H2", "Fares"), el("P", "Pay before you board."), numbered_list(STEPS))
    assert "is not under" in fault(doc, outline={"exact": OUTLINE}, lists=[ENTRY])


def test_long_items_are_quoted_where_they_differ():
    start = "Wait at the gate until a member of the crew has looked at your ticket"
    entry = {"first_item": "Buy a ticket", "last_item": f"2. {start} and bag"}
    reason = fault(section(numbered_list(["Buy a ticket", f"{start} twice"])), lists=[entry])
    assert reason.endswith('is "…at your ticket twice", expected "…at your ticket and bag"')


def test_a_label_after_its_text_is_named_as_such_and_not_as_a_missing_list():
    late = el("L", *(el("LI", el("LBody", step, f"{n}.")) for n, step in enumerate(STEPS, 1)))
    reason = fault(section(late), lists=[{**ENTRY, "last_item": "3. Wait at the gate"}])
    assert reason == 'the first item of the list on p1 is "Buy a ticket 1.", expected "1. Buy a ticket"'


@pytest.mark.parametrize("place", [0, 1, 3])
def test_a_draft_asks_no_tagger_for_the_sources_empty_item(place):
    def listed(*texts):
        return section(el("L", *(el("LI", *([each] if each else [])) for each in texts)))

    spec = tagcorpus.generate_spec(source := listed(*STEPS[:place], "", *STEPS[place:]))
    assert tagcorpus.score(source, spec)
    assert tagcorpus.score(listed(*STEPS), spec)
    (failure,) = score(listed(STEPS[0], "", STEPS[2]), lists=spec["lists"]).failures
    assert "2 items with content, expected at least 3" in failure.reason
