"""The answer key tells a fault that a fix uncovered from one that is new."""

import json
from dataclasses import replace
from functools import cache

import pytest

from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS
from tagcorpus.corpus_tools.reports.departures import _OF_THE_TAGGING, Departures, Movement
from tagcorpus.corpus_tools.reports.fault_changes import compare_results
from tagcorpus.corpus_tools.run.departures import departures_of
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Place, fault_of
from tagcorpus.engine.spec.load import load_spec_text

TITLE, INTRO, CHART = (
    text("Ferries", y=720, size=18),
    text("They sail daily.", y=690),
    image((72, 200, 200, 300)),
)
FOOTER, LAST = text("Page one", y=30, artifact=True), text("Dogs go free.", page=4)
FARES = table([["Ticket", "Fare"], ["Single", "3.00"], ["Return", "5.50"]])
STEPS = numbered_list(["Buy a ticket.", "Wait at the gate.", "Go on board."])
ONE, TWO, THREE = STEPS.kids
PARTS = {
    "title": [el("H1", TITLE)],
    "intro": [el("P", INTRO)],
    "fares": [FARES],
    "steps": [STEPS],
    "chart": [el("Figure", CHART, alt="Fares by year")],
    "last": [el("P", LAST)],
}


def tagging(**changed):
    kids = (kid for part in (PARTS | changed).values() for kid in part)
    return document(*kids, outside=[TITLE, INTRO, CHART, FOOTER, LAST, *FARES.contents(), *STEPS.contents()])


KEY = tagging()


def departures(output, key_fails=()):
    return Departures(departures_of(output.view(), KEY.view()), key_fails)


def only_mends(before, now, page=1, check="flow", key_fails=(), code="text_missing"):
    moved = Movement(departures(before, key_fails), departures(now, key_fails))
    return moved.only_mends("a", check, fault_of(code, "", ("a",), [Place(page)]))


@cache
def strict_draft():
    return load_spec_text(draft_spec(KEY, strict=True).text)


def changes(before, now, *, with_key=True):
    spec = strict_draft()
    moved = Movement(departures(before), departures(now)) if with_key else None
    found = compare_results(evaluate(before, spec).results, evaluate(now, spec).results, moved=moved)
    return [{each.fault.code for each in side} for side in found[:2]]


def with_rows(*rows):
    return [replace(FARES, kids=rows)]


def with_first_cell(**fields):
    head, *body = FARES.kids
    return with_rows(replace(head, kids=(replace(head.kids[0], **fields), head.kids[1])), *body)


HARMS = {
    "dropped": {"intro": []},
    "made a heading": {"intro": [el("H2", INTRO)]},
    "read twice": {"intro": [el("P", INTRO), el("P", INTRO)]},
    "read as other text": {"intro": [el("P", INTRO, actual_text="Sunk")]},
    "in another language": {"intro": [el("P", INTRO, lang="fi")]},
    "swallowed": {"intro": [], "chart": [el("Figure", CHART, INTRO, alt="Fares by year")]},
    "footer read": {"intro": [el("P", INTRO), el("P", FOOTER)]},
    "moved": {"intro": [], "chart": [*PARTS["chart"], el("P", INTRO)]},
    "alt lost": {"chart": [el("Figure", CHART)]},
    "table cut": {"fares": with_rows(*FARES.kids[:2]) + with_rows(FARES.kids[2])},
    "empty row": {"fares": with_rows(*FARES.kids, el("TR"))},
    "header lost": {"fares": with_first_cell(role="TD")},
    "span changed": {"fares": with_first_cell(attributes={"ColSpan": 2})},
    "items merged": {"steps": [el("L", ONE, el("LI", *TWO.kids, *THREE.kids))]},
    "row in a paragraph": {"fares": with_rows(*FARES.kids[:2], el("P", FARES.kids[2]))},
    "item in a paragraph": {"steps": [el("L", ONE, TWO, el("P", THREE))]},
    "text invented": {"intro": [el("P", INTRO), el("P", actual_text="Sunk")]},
    "figure invented": {"intro": [el("P", INTRO), el("Figure", alt="Sunk")]},
    "item nested": {"steps": [el("L", ONE, el("LI", *TWO.kids, el("L", THREE)))]},
}


def test_the_key_and_a_regrouping_of_it_have_no_departures():
    grouped = with_rows(el("THead", FARES.kids[0]), el("TBody", *FARES.kids[1:]))
    regrouped = tagging(intro=[el("Sect", el("P", el("Span", INTRO)))], fares=grouped)
    assert departures(KEY).pages == departures(regrouped).pages == {}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_a_fix_beside_any_harm_excuses_nothing(harm):
    untitled = {"title": [el("P", TITLE)]}
    assert only_mends(tagging(**untitled, **harm), tagging(**harm))
    assert only_mends(tagging(**untitled, **harm), tagging(**untitled))
    assert not only_mends(tagging(**untitled), tagging(**harm))


def test_one_wrong_for_another_is_no_fix_and_neither_is_no_change():
    second, third, plain = (tagging(title=[el(role, TITLE)]) for role in ("H2", "H3", "P"))
    assert not any(only_mends(second, now) for now in (second, third, plain))
    assert only_mends(plain, third)


def moved_between(key, before, now):
    return Movement(*(Departures(departures_of(each.view(), key.view())) for each in (before, now)))


def mends(key, before, now):
    fault = fault_of("text_missing", "", ("a",), [Place(1)])
    return moved_between(key, before, now).only_mends("a", "flow", fault)


def grid(title="H1", name="fare", cited=None, blank=(0, {}), footer=FOOTER):
    head, body = (list(row.kids) for row in FARES.kids[:2])
    head[1], body[1] = replace(head[1], id=name), replace(body[1], attributes={"Headers": (cited or name,)})
    head.insert(blank[0], el("TD", **blank[1]))
    return document(el(title, TITLE), el("Table", el("TR", *head), el("TR", *body)), outside=[footer])


@pytest.mark.parametrize(
    "harm",
    [
        {"name": None, "cited": "fare"},
        {"blank": (2, {})},
        {"blank": (0, {"ColSpan": 2})},
        {"footer": replace(FOOTER, artifact=False)},
    ],
    ids=["header's id lost", "empty cell moved", "empty cell spans", "footer unmarked"],
)
def test_a_fix_does_not_excuse_harm_to_what_is_not_read(harm):
    assert mends(grid(), grid("P", name="one"), grid(name="another"))
    assert not mends(grid(), grid("P"), grid(**harm))


def test_a_fix_does_not_excuse_a_swap_around_unread_text():
    one, two, three, four = (
        el("P", text(word, y=700 - 20 * len(word))) for word in ("a", "bb", "ccc", "dddd")
    )
    key = document(one, two, three, four)
    assert mends(key, document(one, three), document(one, three, four))
    assert not mends(key, document(one, three), document(three, one, four))


def test_a_key_that_goes_back_a_page_does_not_depart_from_itself():
    key = document(el("P", TITLE), el("P", LAST), el("P", INTRO))
    assert departures_of(key.view(), key.view()) == {}


def redrawn(by, *roles):
    lines = text("Ferries", x=72 + by, y=720, size=18), text("They sail daily.", x=72 + by, y=690)
    return document(*map(el, roles, lines), outside=lines)


def test_the_key_is_no_guide_to_a_page_that_is_drawn_anew():
    key, shifted = redrawn(0, "H1", "P"), redrawn(3, "H1", "P")
    for worse in (redrawn(3, "P", "P"), redrawn(3), redrawn(0, "P", "P")):
        assert not mends(key, shifted, worse) and not mends(key, worse, redrawn(3, "H2", "P"))


def test_a_glyph_that_is_rounded_otherwise_is_the_same():
    assert departures_of(redrawn(0.6, "H1", "P").view(), redrawn(0.4, "H1", "P").view()) == {}


def test_harm_counts_only_around_its_page():
    before, now = tagging(title=[el("P", TITLE)]), tagging(last=[el("H2", LAST)])
    assert [only_mends(before, now, page) for page in (1, 2, 3, 4, None)] == [True, True, False, False, False]


def test_the_key_is_no_guide_to_what_it_fails_or_to_what_departures_leave_out():
    before = tagging(intro=[])
    assert only_mends(before, KEY)
    assert not only_mends(before, KEY, key_fails=["a"])
    assert not any(only_mends(before, KEY, check=check) for check in ("details", "links", "assert", "plugin"))
    assert only_mends(before, KEY, check="no_new_faults", code="table_ragged_rows")
    assert not only_mends(before, KEY, code="could_not_evaluate")
    assert default_registry().checks.keys() >= _OF_THE_TAGGING


def test_parting_merged_items_that_were_out_of_order_is_no_regression():
    merged = tagging(steps=[el("L", TWO, el("LI", *ONE.kids, *THREE.kids))])
    parted = tagging(steps=[el("L", TWO, ONE, THREE)])
    assert "order_changed" in changes(merged, parted, with_key=False)[0]
    assert changes(merged, parted)[0] == set()
    worse, fixed = changes(parted, merged)
    assert worse and not fixed


def test_a_list_that_is_found_at_last_may_have_other_parts_than_the_keys():
    paragraphs = tagging(steps=[el("P", *item.contents()) for item in STEPS.kids])
    unlabelled = [el("LI", el("LBody", *item.contents())) for item in STEPS.kids]
    cut = tagging(steps=[el("L", *unlabelled[:2]), el("L", unlabelled[2])])
    assert only_mends(paragraphs, cut)
    assert changes(paragraphs, cut)[0] == set()
    assert not only_mends(cut, paragraphs)
    assert "list_split" in changes(tagging(steps=[el("L", *unlabelled)]), cut)[0]


def test_content_that_is_claimed_twice_may_be_cut_otherwise():
    upper, lower = text("They sail daily.", y=690), text("Dogs go free.", y=676)
    both = replace(upper, runs=(*upper.runs, *lower.runs))
    key, before, now = (
        document(*(el("P", *parts) for _ in range(times)), el("Figure", CHART, alt=alt))
        for parts, times, alt in (([both], 1, "Fares"), ([both], 2, "Fares"), ([upper, lower], 2, "Prices"))
    )
    spec = load_spec_text("spec_version: 1\ninvariants: [{no_duplicate_text: true}]")
    moved = Movement(*(Departures(departures_of(each.view(), key.view())) for each in (before, now)))
    found = compare_results(evaluate(before, spec).results, evaluate(now, spec).results, moved=moved)
    assert (len(found.standing), found.regressions) == (2, [])


def test_a_further_claim_is_new_although_the_text_was_wrong_already():
    replaced = el("P", INTRO, alt="Sunk")
    assert "mcid_referenced_twice" in changes(tagging(intro=[replaced]), tagging(intro=[replaced] * 2))[0]


def test_a_fault_that_stood_under_another_checks_is_not_new_when_it_stands_alone():
    ragged = fault_of("table_ragged_rows", "", ("no_new_faults", "row"), [Place(1)])
    columns = fault_of("table_columns_wrong", "", ("table-1", "columns"), [Place(1)])
    before = [Result("table-1", "tables", False, (replace(columns, covers=(ragged.subject,)),))]
    now = [
        Result("table-1", "tables", False, (columns,)),
        Result("no_new_faults", "no_new_faults", False, (ragged,)),
    ]
    moved = Movement(departures(KEY), departures(tagging(**HARMS["table cut"])))
    assert not compare_results(before, now, moved=moved).regressions


def test_an_invented_list_that_is_also_cut_is_a_regression():
    def listed(*contents):
        return el("L", *(el("LI", el("LBody", each)) for each in contents))

    whole, cut = (
        tagging(title=[], intro=each) for each in ([listed(TITLE, INTRO)], [listed(TITLE), listed(INTRO)])
    )
    assert changes(whole, cut)[0] == {"list_extra"}
    assert changes(cut, whole)[0] == set()


@pytest.mark.parametrize(
    ("mended", "made", "code"),
    [
        ("read as other text", "in another language", "language_wrong"),
        ("swallowed", "empty row", "table_row_extra"),
    ],
)
def test_a_fault_where_a_mended_one_lay_is_new_if_the_key_shows_it_to_be(mended, made, code):
    before, now = tagging(**HARMS[mended]), tagging(**HARMS[made])
    assert changes(before, now, with_key=False)[0] == set()
    assert changes(before, now)[0] == {code}


def test_every_seeded_fault_that_the_key_could_excuse_is_a_departure():
    mutants = (each for kind in FAULTS.values() for each in kind.mutants(KEY.view(), seed=14, places=2))
    seen = [
        each
        for each in mutants
        if any(result.kind in _OF_THE_TAGGING for result in evaluate(each.document, strict_draft()).failures)
    ]
    assert len(seen) > 40
    assert [each.kind for each in seen if not departures(each.document).pages] == []


def test_departures_hold_no_text():
    output = tagging(
        intro=[el("Secret", INTRO, actual_text="Secret")], chart=[el("Figure", CHART, alt="Secret")]
    )
    written = json.dumps(departures(output).to_json())
    assert "read.as" in written and not any(word in written for word in ("Secret", "sail"))
