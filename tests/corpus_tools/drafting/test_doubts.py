"""A draft accepts the reading that a flag suggests beside the source's own, and no third."""

import json

import pytest

import tagcorpus
from support.specimen import lines
from support.trees import document, el, text
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.edit.corrections import corrected
from tagcorpus.engine.evaluation.doubts import CODES_OF_READING
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.schemas import load_schema

TITLE, FIRST = text("Ferry Guide", y=740, size=20, bold=True), text("Routes", y=700, size=14, bold=True)
SECOND = text("Fares", y=620, size=14, bold=True)
PROSE = [
    lines(
        [f"The {what} changes with the season, so please ask at", "the kiosk before you travel on any boat."],
        72,
        y,
    )
    for what, y in (("route", 680), ("fare", 600), ("timetable", 400), ("crew", 360))
]
ITEMS = [
    (text(f"{n}. ", 72, 574 - 14 * n), text(words, 90, 574 - 14 * n))
    for n, words in enumerate(["Buy a ticket", "Find the gate", "Wait there"], 1)
]
CELLS = [
    [text(words, 72 + 120 * column, 500 - 16 * row, bold=not row) for column, words in enumerate(strings)]
    for row, strings in enumerate(
        [
            ["Ticket", "Single", "Return"],
            ["Adult", "4.50", "8.00"],
            ["Child", "2.25", "4.10"],
            ["Van", "30", "55"],
        ]
    )
]
FOOTER = text("Ferry Guide", y=30, artifact=True)


def grid(header):
    rows = (
        [
            el("TD" if n else header, cell, **({"Scope": "Column"} if not n and header == "TH" else {}))
            for cell in row
        ]
        for n, row in enumerate(CELLS)
    )
    return [el("Table", *(el("TR", *row) for row in rows))]


def guide(heading="H2", prose="P", last="P", items=None, table=None, outside=()):
    items = items or [
        el("L", *(el("LI", el("Lbl", a), el("LBody", b)) for a, b in ITEMS), ListNumbering="Decimal")
    ]
    return document(
        *(el("H1", TITLE), el("H2", FIRST), el("P", PROSE[0])),
        *([el(heading, SECOND)] if heading else []),
        *(el("P", PROSE[1]), *items, *(table or grid("TH")), el(prose, PROSE[2]), el(last, PROSE[3])),
        outside=[*outside, *([] if heading else [SECOND])],
    )


DAMAGED = {
    "paragraph_looks_like_heading": guide(heading="P"),
    "heading_looks_like_paragraph": guide(prose="H2"),
    "paragraphs_look_like_list": guide(items=[el("P", *item) for item in ITEMS]),
    "paragraphs_look_like_table": guide(table=[el("P", *row) for row in CELLS]),
    "table_without_th": guide(table=grid("TD")),
}


def codes(doc, spec):
    return {fault.code for each in tagcorpus.score(doc, spec).failures for fault in each.faults}


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("code", DAMAGED)
def test_the_source_the_suggestion_and_the_right_tagging_pass(code, strict):
    draft = draft_spec(DAMAGED[code], strict=strict)
    (flag,) = (flag for flag in draft.data["review_flags"] if flag["code"] == code)
    suggested, failures = corrected(DAMAGED[code], flag["corrections"])
    assert not failures
    assert (
        codes(DAMAGED[code], draft.data)
        == codes(suggested, draft.data)
        == codes(guide(), draft.data)
        == set()
    )
    assert lint_text(draft.text, "draft.yaml") == []


@pytest.mark.parametrize("code", DAMAGED)
def test_without_its_flag_or_once_reviewed_a_draft_has_only_the_reading_of_its_source(code):
    spec = draft_spec(DAMAGED[code], strict=True).data
    assert codes(guide(), {**spec, "review_flags": []})
    assert codes(guide(), {**spec, "reviewed_by": "model", "reviewed_at": "2026-01-05"})
    assert codes(guide(), draft_spec(DAMAGED[code], strict=True, settled=[code]).data)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("source", "output"),
    [
        (guide(heading="P"), guide(heading="Figure")),
        (guide(heading="P"), guide(heading=None)),
        (guide(heading="P"), guide(last="H2")),
        (guide(prose="H2"), guide(heading="P")),
    ],
    ids=["a third reading", "lost", "another place", "another heading"],
)
def test_a_doubt_excuses_nothing_else(source, output, strict):
    assert codes(output, draft_spec(source, strict=strict).data)


@pytest.mark.parametrize(
    "accepts", [{"headline": {1: [[0, 0, 9, 9]]}}, {"heading": {1: [[0, 0]]}}, {"heading": 3}, None]
)
def test_a_mistyped_doubt_is_an_error_of_the_spec(accepts):
    spec = {**draft_spec(guide()).data, "review_flags": [{"code": "left_out", "accepts": accepts}]}
    assert codes(guide(), spec) == {"spec_unusable"}


def test_each_reading_is_in_the_schema_and_names_real_codes():
    assert json.dumps(list(CODES_OF_READING)) in json.dumps(load_schema("spec"))
    assert {code for codes in CODES_OF_READING.values() for code in codes} <= builtin_codes().keys()


def test_a_doubted_level_accepts_the_suggested_one_and_no_other():
    spec = draft_spec(guide(heading="H4"), strict=True).data
    assert codes(guide(heading="H3"), spec) == set()
    assert codes(guide(heading="H5"), spec) == {"heading_level_wrong"}


def test_only_a_default_draft_leaves_open_what_no_inspection_doubts():
    def references(listed):
        entries = [text(f"[{n}] A book about boats, volume {n}", y=600 - 14 * n) for n in (1, 2)]
        items = (el("LI", el("LBody", entry)) for entry in entries)
        return document(
            el("P", PROSE[0]), *([el("L", *items)] if listed else (el("P", each) for each in entries))
        )

    default, strict = (draft_spec(references(False), strict=strict).data for strict in (False, True))
    assert codes(references(True), default) == set()
    assert (
        codes(references(True), {**default, "review_flags": []})
        == codes(references(True), strict)
        == {"list_extra"}
    )
    assert "accepts" not in json.dumps(draft_spec(references(False), portable=True).data)
