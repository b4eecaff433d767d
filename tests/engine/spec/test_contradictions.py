"""Assertions of different checks that no document could pass together."""

import pytest

from tagcorpus.engine.spec.lint.linter import lint_text

OUTLINE = '{exact: [{H1: Ferry}, {H2: "1. Fares"}]}'


def contradicted_lines(outline, statement, more=""):
    text = f"spec_version: 1\noutline: {outline}\nassert:\n  - {statement}\n{more}"
    return [each.span.line for each in lint_text(text) if each.code == "contradiction"]


@pytest.mark.parametrize(
    ("outline", "statement"),
    [
        ("{exact: []}", 'exists H2[text="Fares"]'),
        (OUTLINE, 'exists H2[text="Winter timetable"]'),
        (OUTLINE, "count(H2[page=1]) == 2"),
        (OUTLINE, "exists H3 and exists P"),
        (OUTLINE, "no H2"),
        ("{max_h1: 1}", 'exists H1[text="Ferry"] and count(H1[page=2]) > 1'),
    ],
)
def test_a_contradiction_is_reported_once_at_the_later_assertion(outline, statement):
    assert contradicted_lines(outline, statement) == [4]


@pytest.mark.parametrize(
    ("outline", "statement"),
    [
        (OUTLINE, 'exists H2[text="1. FARES"]'),
        (OUTLINE, 'exists H2[text="Fares"]'),
        (OUTLINE, "exists H3 or exists P"),
        (OUTLINE, "{that: exists H3, advisory: true}"),
        ("{exact: [{H1: Ferry}], allow_extra: 1}", 'exists H2[text="Fares"]'),
        ("{exact: [{H1: Ferry}, ...]}", 'exists H2[text="Fares"]'),
        ("{exact: [{H: Ferry}]}", "exists H2"),
        ("{exact: [{H1: Ferry}], level_tolerance: 1}", "exists H2"),
        ("{in_order: [{H1: Ferry}]}", "exists H2"),
    ],
)
def test_what_a_document_could_pass_is_none(outline, statement):
    assert contradicted_lines(outline, statement) == []


def test_a_heading_that_an_open_flag_accepts_is_none():
    flags = (
        "review_flags: [{code: paragraph_looks_like_heading, accepts: {heading: {1: [[0, 0, 90, 20]]}}}]\n"
    )
    assert contradicted_lines("{exact: []}", "exists H2", flags) == []
