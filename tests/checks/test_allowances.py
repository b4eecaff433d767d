"""What a spec allows its source never hides a new fault, and never leaves a check that cannot fail."""

import pytest

from support.scoring import drafted_invariant, score
from support.trees import document, el, text
from tagcorpus.engine.spec.lint.linter import lint_text

LEFT, RIGHT = (
    [text(f"Line {n} of the column goes on a while", x, 700 - 14 * n) for n in range(8)] for x in (72, 310)
)


def columns(*fused):
    def side(lines):
        return (el("P", line) for n, line in enumerate(lines) if n not in fused)

    return document(*(el("P", LEFT[n], RIGHT[n]) for n in fused), *side(LEFT), *side(RIGHT))


def words(*joined):
    def parts(n):
        y = 700 - 14 * n
        return text("Boats", 72, y), text(" ", 97, y, artifact=n in joined), text("sail", 102, y)

    lines = [parts(n) for n in range(8)]
    blocks = (el("P", *(part for part in line if not part.artifact)) for line in lines)
    return document(*blocks, outside=[line[1] for line in lines])


@pytest.mark.parametrize(("key", "build"), [("no_element_spans_columns", columns), ("words_intact", words)])
def test_a_failure_has_the_new_fault_and_not_the_one_of_the_source(key, build):
    (option,) = drafted_invariant(build(1), key)
    assert option["allow"] == {1: 1}
    assert score(build(1), invariants=[{key: option}]).passed
    (failure,) = score(build(1, 5), invariants=[{key: option}]).failures
    assert [fault.places[0].box[1] for fault in failure.faults] == [700 - 14 * 5]


@pytest.mark.parametrize(
    "invariant",
    [
        {"no_element_spans_columns": {"gutters": {1: [[270, 306]]}, "allow": {1: 17}}},
        {"no_element_spans_columns": {"gutters": {1: [[700, 720]]}}},
        {"tree_text_coverage": {"min": 0.5, "lines": True, "allow": {1: 17}}},
        {"words_intact": {"allow": {1: 500}}},
        {"no_duplicate_text": {"allow": {1: 500}}},
        {"order_follows_layout": {"allow": {1: 500}}},
        {"parent_tree_consistent": {"except_pages": [1]}},
    ],
)
def test_what_cannot_fail_on_this_document_is_not_evaluated(invariant):
    (failure,) = score(columns(), invariants=[invariant]).failures
    assert failure.faults[0].code == "could_not_evaluate"


@pytest.mark.parametrize(
    "line",
    [
        *(f"{key}: []" for key in ("links", "notes", "captions", "forms", "languages", "toc", "flow")),
        "invariants: [{tree_text_coverage: {min: 0}}]",
        "invariants: [{words_intact: {allow: {1: 99999}}}]",
        "invariants: [{parent_tree_consistent: {except_pages: [1]}}]",
    ],
)
def test_what_cannot_fail_on_any_document_is_a_lint_error(line):
    spec = f"spec_version: 1\ndocument: {{pages: 1}}\n{line}\n"
    assert [each.severity for each in lint_text(spec, "spec.yaml")] == ["error"]


def test_the_language_of_a_page_that_is_not_there_is_not_evaluated():
    (failure,) = score(columns(), languages=[{"lang": "en", "page": 9}]).failures
    assert failure.faults[0].code == "could_not_evaluate"
