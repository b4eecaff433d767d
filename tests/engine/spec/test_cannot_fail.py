"""Whichever check it belongs to, what cannot fail is an error in lint and is never a pass."""

import pytest

from support.trees import document, el, table
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text

SOURCE = document(el("H1", "Fares"), table([["Ticket", "Price"], ["Adult", "4.00"], ["Child", "2.00"]]))
ANYWHERE = [
    "assert: [no Figure Table]",
    "assert: ['count(H1) <= count(:heading)']",
    "assert: ['no H1[level=2]']",
    "invariants: [{tree_text_coverage: {min: 0}}]",
    "invariants: [{no_duplicate_text: {allow: {1: 100000}}}]",
    "invariants: [{no_extra: {}}]",
    "outline: {in_order: [{H1: Fares}, {H2: Times}], allow_missing: 2}",
    "outline: {in_order: [{H1: Fares, optional: true}]}",
    "tables: [{pages: [1], min_rows: 3, allow_row_deficit: 3}]",
    'tables: [{pages: [1], must_contain_row: [""]}]',
    "figures: [{page: 1, bbox: [-90, -90, -10, -10], role: Artifact}]",
]
ON_THIS_DOCUMENT = [
    "assert: ['no P[page=9]']",
    "figures: [{page: 9, bbox: [5, 5, 50, 50], role: Artifact}]",
    "figures: [{page: 1, bbox: [700, 5, 750, 50], role: Artifact}]",
    "invariants: [{no_element_spans_columns: {gutters: {1: [[700, 710]]}}}]",
    "invariants: [{no_element_spans_columns: {gutters: {9: [[288, 306]]}}}]",
    "invariants: [{no_extra: {paragraphs: {9: [[60, 400, 530, 700]]}}}]",
    "invariants: [{no_extra: {paragraphs: {1: [[700, 400, 730, 700]]}}}]",
]


@pytest.mark.parametrize("line", ANYWHERE + ON_THIS_DOCUMENT)
def test_it_is_an_error_and_cannot_be_evaluated(line):
    text = f"spec_version: 1\n{line}\n"
    found = lint_text(text, against=None if line in ANYWHERE else SOURCE)
    (code,) = {each.code for each in found if each.severity == "error"}
    assert code in ("cannot-fail", "cannot-evaluate", "outside-page", "page-out-of-range")
    assert [each.evaluated for each in evaluate(SOURCE, load_spec_text(text)).failures] == [False]


@pytest.mark.parametrize(
    ("line", "code"),
    [("reviewed_by: no", "bad-value"), ("outline: {max_h1: 0, expected_failure: no}", "bad-value")],
)
def test_a_bare_no_is_neither_a_name_nor_a_reason(line, code):
    assert [each.code for each in lint_text(f"spec_version: 1\n{line}\nassert: [exists H1]\n")] == [code]


def test_a_failure_under_a_marker_that_says_no_is_a_failure():
    assert not evaluate(
        SOURCE, load_spec_text("spec_version: 1\nassert: [exists H1, {that: no H1, expected_failure: no}]")
    )


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("invariants: [{opaque_text: {max_chars: 5000}}]", "excuses all the text"),
        ("assert: ['no P[page=9]']", "`if exists :root[pages>8] then`"),
    ],
)
def test_what_cannot_fail_on_this_document_says_why(line, advice):
    (failure,) = evaluate(SOURCE, load_spec_text(f"spec_version: 1\n{line}\n")).failures
    assert not failure.evaluated and advice in failure.reason
