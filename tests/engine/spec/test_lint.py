import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.trees import document, el
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.lint.patterns import squashed_correction
from tagcorpus.engine.text import squash

HEAD = "spec_version: 1\nassert: [exists P]\n"
REVIEW = "reviewed_by: qa\nreviewed_at: 2024-03-01\n"


def not_in_role(pattern):
    return f"invariants: [not_in_role: {{roles: [H1], text_matches: {pattern}}}]"


@pytest.mark.parametrize(
    ("body", "severity", "code", "at", "words"),
    [
        (
            "figures: [{id: a, page: 1, near_text: x}]\nlists: [{id: a, pages: [1]}]",
            "error",
            "duplicate-id",
            "a",
            "line 3",
        ),
        (
            not_in_role(r"'^Ferry Guide, page \d+$'"),
            "error",
            "pattern-never-matches",
            "F",
            r"'^ferryguidepage\d+$'",
        ),
        (not_in_role("'page(1'"), "error", "bad-pattern", "'", "missing )"),
        (not_in_role(r'"\bpage"'), "error", "bad-pattern", r'"\bpage"', "single quotes"),
        (not_in_role("'((a{999}){999}){999}'"), "error", "bad-pattern", "(", "repeats"),
        ("figures: [{page: 1, bbox: [9, 1, 2, 5]}]", "error", "inverted-box", "[9, 1, 2, 5]", "[2, 1, 9, 5]"),
        ("document: {pages: 2}\nlists: [{pages: [2, 3]}]", "error", "page-out-of-range", "3", "is 2"),
        (
            "document: {pages: 2}\ninvariants: [no_element_spans_columns: {gutters: {5: [[1, 2]]}}]",
            *("error", "page-out-of-range", "5", "page 5"),
        ),
        ("lists: [{pages: [1], after_heading: '***'}]", "error", "squashes-to-nothing", "'***'", "no letter"),
        ("outline: {exact: [{H1: A}, {H1: B}], max_h1: 1}", "error", "contradiction", None, "H1"),
        ("outline: {count_between: [5, 3]}", "error", "contradiction", None, ""),
        (
            "tables: [{pages: [1], columns: 1, must_contain_row: [a, b]}]",
            "error",
            "contradiction",
            None,
            "column",
        ),
        (
            "source: https://example.org/a.pdf",
            "error",
            "bad-source",
            None,
            "`public:https://example.org/a.pdf`",
        ),
        ("source: 'public:'", "error", "bad-source", "'public:'", "public:<url>"),
        (REVIEW, "warning", "missing-source", "qa", "`source`"),
        (
            f"{REVIEW}source: synthetic\nreview_flags:\n- {{code: no_lang}}",
            "warning",
            "flags-left",
            "review_flags",
            "1 review flag",
        ),
        ("document:\n  title_contains: Route #4", "warning", "cut-at-hash", "Route", '"Route #4"'),
        ("lists: [{pages: [1], after_heading: “Fares”}]", "warning", "curly-quotes", "“Fares”", '"Fares"'),
        ("tolerated: {wrapper_roles: [sect]}", "warning", "unknown-wrapper", "sect", "`Sect`"),
        ("tables: [{pages: [1], must_contain_row: [Van, 5,000]}]", "warning", "cut-at-comma", "5", '"5,000"'),
        ("outline: {}", "warning", "asserts-nothing", "{}", "`outline`"),
    ],
)
def test_finds(body, severity, code, at, words):
    (found,) = lint_text(HEAD + body)
    assert (found.severity, found.code) == (severity, code)
    assert at is None or found.excerpt[found.span.column - 1 :][: found.span.length] == at
    assert words in found.to_json()["message"]


@pytest.mark.parametrize(
    "body",
    [
        "source: public:https://example.org/a.pdf",
        "tables: [{pages: [1,2], must_contain_row: ['5,000', 6, 7]}]",
        "source: approved-customer:ticket 12",
        "review_flags: [{code: no_lang, page: null, message: x}]",
        "document:\n  title_contains: Route # a comment\n  pages: 3 #another",
        "lists: [{pages: [1], each_item_matches: '^[A-Z]\\. '}]",
        "lists: [{pages: [1], after_heading: '“Fares”'}]",
    ],
)
def test_leaves_alone(body):
    assert lint_text(HEAD + body) == []


@pytest.mark.parametrize(
    "body", ["", "assert: [{that: exists P, advisory: true}]", "invariants: [no_duplicate_text: false]"]
)
def test_a_spec_that_requires_nothing(body):
    assert [each.code for each in lint_text(f"spec_version: 1\n{body}")] == ["spec-empty"]


def test_lint_goes_on_past_schema_errors():
    text = "spec_version: 1\nfigures: [{page: 1, bbox: [9, 1, 2, 5], alt_max: 9}]\nassert: [no Tabel, 5 P]\n"
    assert [each.code for each in lint_text(text)] == [
        "inverted-box",
        "unknown-key",
        "unknown-role",
        "syntax",
    ]


def test_against_the_source():
    text = f"{HEAD}outline: {{max_h1: 0}}\ndocument: {{lang: cy, advisory: true}}\nlists: [{{pages: [x]}}]\n"
    found = lint_text(text, against=document(el("H1", "Fares"), el("P", "Text")))
    assert [(each.span.line, each.severity, each.code) for each in found] == [
        (3, "error", "fails-on-source"),
        (4, "warning", "fails-on-source"),
        (5, "error", "wrong-type"),
    ]


@pytest.mark.parametrize(
    ("pattern", "corrected"),
    [
        (r"^Page\s+\d+ of \d+$", r"^page\d+of\d+$"),
        (r"^[A-Z]{2}\-\d+\.$", r"^[a-z]{2}\d+$"),
        (r"straße[.,]+", "strasse"),
        (r"(?P<Name>a|B)", r"(?P<Name>a|b)"),
        (r"^page\s*\d{1,3}\.?$", None),
        (r"(?i)^Page\d+", None),
        (r"^[A-Za-z ]+[^A-Z]\D\S\p{L}.(?:x|y)(?!z)\b[\d,]", None),
        (r"^страница\d+|第\d+页|[а-я]$", None),
    ],
)
def test_the_corrected_pattern(pattern, corrected):
    found = squashed_correction(pattern)
    assert (found and found[0]) == corrected


@given(st.text("aZé7 .-(ß[", min_size=1, max_size=8).filter(squash))
def test_a_pattern_typed_from_the_page_is_corrected_to_one_that_matches(typed):
    pattern = f"^{re.escape(typed)}$"
    found = squashed_correction(pattern)
    assert (found is None) == bool(re.search(pattern, squash(typed)))
    assert re.search(found[0] if found else pattern, squash(typed))


@pytest.mark.parametrize(
    ("body", "is_idle"),
    [
        ("assert: [no Artifact P]", True),
        ("assert: [no Artifact > *]", True),
        ("assert: ['no Artifact:has(P)']", True),
        ("assert: [no Artifact + P, no P Artifact]", False),
        ("invariants: [no_extra: {paragraphs: {1: [[20, 20, 20, 20]]}}]", True),
        ("invariants: [no_extra: {backgrounds: {1: [[9, 9, 90, 90], [20, 20, 90, 20]]}}]", True),
        ("invariants: [no_extra: {paragraphs: {1: [[20, 20, 21, 21]]}}]", False),
    ],
)
def test_looking_where_nothing_can_be_cannot_fail(body, is_idle):
    found = lint_text(f"spec_version: 1\n{body}\n")
    assert [each.code for each in found if each.severity == "error"] == ["cannot-fail"] * is_idle
