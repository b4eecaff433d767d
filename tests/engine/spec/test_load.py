import codecs
import datetime
import pickle
import subprocess
import sys

import pytest

from support.trees import document, el, table
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.spec.load import load_spec, load_spec_text, score_document

HEAD = "spec_version: 1\n"
CLEAN = """\
spec_version: 1
reviewed_by: "qa"
reviewed_at: "2024-03-01"
document: {lang: "no", pages: 1}
outline:
  exact: [{H1: "Ærlig talt"}, {H2: "2024"}, {H2: "1.10"}, {H2: "007"}, {H2: "true"}]
figures:
  - {page: 1, bbox: [0, 0, 9, 9], role: Artifact}
  - {page: 1, bbox: [20, 0, 29, 9], role: Artifact}
invariants:
  - no_element_spans_columns: {gutters: {"1": [[288, 306]]}}
"""
REPORT = document(
    el("H1", "Ærlig talt"), *(el("H2", each) for each in ("2024", "1.10", "007", "true")), lang="no"
)
AS_SAVED = {
    "utf-8 mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "tabs between words": CLEAN.replace(": ", ":\t").encode(),
    "no quotes": CLEAN.replace('"', "").encode(),
    "yaml 1.1": ("%YAML 1.1\n---\n" + CLEAN.replace('"', "")).encode(),
    "document marks": f"---\n{CLEAN}...\n---\n".encode(),
    "merge keys": CLEAN.replace("{page: 1, bbox: [0", "&blank {page: 1, bbox: [0")
    .replace("{page: 1, bbox: [20, 0, 29, 9], role: Artifact}", "{<<: *blank, bbox: [20, 0, 29, 9]}")
    .encode(),
}


@pytest.mark.parametrize("variant", AS_SAVED)
def test_a_spec_as_people_save_it_is_the_clean_one(variant):
    spec = load_spec_text(AS_SAVED[variant])
    assert spec.data == load_spec_text(CLEAN).data
    assert spec.data["outline"]["exact"][2] == {"H2": "1.10"}
    assert spec.reviewed
    assert evaluate(REPORT, spec).passed


def test_a_dict_may_have_dates_tuples_and_numbers_as_keys():
    data = dict(load_spec_text(CLEAN).data)
    data["reviewed_at"] = datetime.date(2024, 3, 1)
    data["invariants"] = ({"no_element_spans_columns": {"gutters": {1: ((288, 306),)}}},)
    assert load_spec(data).data == load_spec_text(CLEAN).data


@pytest.mark.parametrize(
    ("body", "code", "place", "words"),
    [
        ("tables: [{pages: [1], min_row: 2}]", "unknown-key", (2, 23), "did you mean `min_rows`?"),
        ("outlines: {max_h1: 1}", "unknown-key", (2, 1), "did you mean `outline`?"),
        ("no_duplicate_text: true", "unknown-key", (2, 1), "under `invariants`"),
        ("barcodes: true", "unknown-key", (2, 1), "plugin"),
        ("invariants:\n- tree_text_coverage: {mim: 0.9}", "unknown-key", (3, 24), "`min`"),
        ("invariants:\n- no_duplicate_text: true\n  words_intact: false", "bad-value", (4, 3), "names both"),
        ("invariants: [no_duplicate_text]", "empty-value", (2, 14), "no_duplicate_text: true"),
        ("invariants:\n- no_duplicate_text:", "empty-value", (3, 3), "is empty"),
        ("invariants: [{advisory: true}]", "missing-key", (2, 14), "names no invariant"),
        ("invariants: {no_duplicate_text: true}", "wrong-type", (2, 13), "`- `"),
        ("invariants: [reading_order: {before: a, page: 1}]", "missing-key", (2, 29), "`after`"),
        ("invariants: [reading_order: {before: a, after: '', page: 1}]", "empty-value", (2, 48), "`after`"),
        ("outline: {max_h1: 1, max_h1: 2}", "duplicate-key", (2, 22), "line 2"),
        (
            "invariants: [no_element_spans_columns: {gutters: {1: [[1, 2]], '1': []}}]",
            "duplicate-key",
            (2, 64),
            "`1`",
        ),
        (
            "invariants: [no_element_spans_columns: {gutters: {one: [[1, 2]]}}]",
            "unknown-key",
            (2, 51),
            "from 1",
        ),
        ("reviewed_by: qa", "half-review", (2, 14), "`reviewed_at` is not"),
        ("reviewed_by: qa\nreviewed_at: 2024-02-30", "bad-value", (3, 14), "YYYY-MM-DD"),
        (
            "outline: {exact: [{H2: Fares, times, stops}]}",
            "unquoted-text",
            (2, 31),
            'H2: "Fares, times, stops"',
        ),
        (
            'assert:\n- exists P[text="Note: fares"]',
            "unquoted-text",
            (3, 3),
            """- 'exists P[text="Note: fares"]'""",
        ),
        ("document: {pages:3}", "unknown-key", (2, 12), "space after the colon"),
    ],
)
def test_an_invalid_spec(body, code, place, words):
    with pytest.raises(SpecError) as caught:
        load_spec_text(f"{HEAD}{body}\n", "spec.yaml")
    assert {each.code for each in caught.value.diagnostics} == {code}
    error = caught.value.diagnostics[0]
    assert error.span[1:3] == place
    assert words in error.to_json()["message"]
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == caught.value.diagnostics


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("- a", "a list"),
        ("outline: {max_h1: 1}", "`spec_version` is missing"),
        ("spec_version: 2\nnew: 1", "upgrade"),
    ],
)
def test_what_is_no_spec_of_this_version(text, words):
    with pytest.raises(SpecError, match=words) as caught:
        load_spec_text(text)
    assert len(caught.value.diagnostics) == 1


def test_all_errors_come_in_one_pass():
    text = f"{HEAD}doc: a\ndoc: b\nreviewed_by: qa\noutline: {{max_h1: one, exakt: []}}\n"
    with pytest.raises(SpecError) as caught:
        load_spec_text(text)
    assert [each.code for each in caught.value.diagnostics] == [
        "duplicate-key",
        "half-review",
        "wrong-type",
        "unknown-key",
    ]


def test_errors_without_end_are_cut_short():
    with pytest.raises(SpecError, match="stopped after 1000 errors"):
        load_spec_text(HEAD + "assert:\n" + "- []\n" * 5000)


@pytest.mark.parametrize(
    ("body", "broken", "words"),
    [
        ("outline: {max_h1: one, forbid_levels_skipped: true}", "outline.max_h1", 'whole number, not "one"'),
        ("document: {lang: “no”, pages: 1}", "document.lang", 'write "no"'),
        (
            "tables:\n- {must_contain_row: [a], min_rows: -1}\n- {must_contain_row: [b]}",
            "table-1",
            "at least",
        ),
        (
            "tables:\n- {must_contain_row: [a]}\n- {id: t, must_contain_row: [b], header_row: yes}",
            "t",
            "write true",
        ),
        ("tables:\n- {must_contain_row: [a]}\n- 7", "table-2", "must be a mapping"),
        ("figures: [{page: 1, bbox: [1, 2, 3], advisory: true}]", "figure-1", "exactly 4 items"),
        ("figures: [{page: 1, bbox: [1, 2, 3, .nan]}]", "figure-1", "must be a number"),
        ("invariants: [tree_text_coverage: {min: '0.9'}]", "tree_text_coverage", "write 0.9"),
        ("invariants: [no_duplicate_text: {expected_failure: false}]", "no_duplicate_text", "say why"),
        ("invariants: [{no_duplicate_text: true, advisory: 1}]", "no_duplicate_text", "true or false"),
    ],
)
def test_a_wrong_value_fails_only_its_own_assertion(body, broken, words):
    spec = load_spec_text(f"{HEAD}assert: [exists H1]\n{body}\n")
    source = document(el("H1", "Fares"), table([["a"]]), el("P", "Between"), table([["b"]], y=300))
    (failure,) = evaluate(source, spec).failures
    assert failure.id == broken
    assert failure.reason.startswith("could not evaluate: ")
    assert words in failure.reason


def test_ids_are_given_or_numbered_and_never_collide():
    spec = load_spec_text(f"""{HEAD}
outline: {{id: heads, max_h1: 1, forbid_levels_skipped: true}}
assert: [exists P, {{id: assert-1, that: exists L}}, exists H1]
invariants:
  - no_duplicate_text: true
  - no_duplicate_text: false
  - no_duplicate_text: true
  - {{no_duplicate_text: true, id: named}}
""")
    assert sorted(each.id for each in spec.assertions) == [
        *("assert-1", "assert-1-2", "assert-3", "heads.forbid_levels_skipped", "heads.max_h1"),
        *("named", "no_duplicate_text", "no_duplicate_text-2"),
    ]
    assert next(each.span.line for each in spec.assertions if each.id == "named") == 9


def test_marks_stand_in_the_body_or_beside_the_name():
    spec = load_spec_text(f"""{HEAD}
invariants:
  - tree_text_coverage: {{min: 0.9, advisory: true}}
  - {{tree_text_coverage: {{min: 0.9}}, advisory: true}}
  - {{no_duplicate_text: true, expected_failure: known}}
  - no_duplicate_text: true
""")
    assert [(each.advisory, each.expected_failure, each.marker) for each in spec.assertions] == [
        (True, None, ()),
        (True, None, ()),
        (False, "known", ("invariants", 2)),
        (False, None, ()),
    ]


def test_an_error_in_a_dict_says_where():
    report = score_document(REPORT, {"spec_version": 1, "tables": [{"pages": [1]}, {"min_row": 2}]})
    assert [result.id for result in report.failures] == ["spec.schema"]
    assert "tables[1]: unknown key `min_row`" in report.failures[0].reason


@pytest.mark.parametrize("spec", ["nowhere.yaml", 5, None])
def test_what_is_no_spec_at_all(spec):
    with pytest.raises(InputError):
        load_spec(spec)


def test_a_spec_without_assertions_loads_neither_lark_nor_jsonschema():
    program = f"""
import sys
from tagcorpus.engine.spec.load import load_spec_text
load_spec_text({CLEAN!r})
print([name for name in ("ruamel.yaml", "lark", "jsonschema") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "['ruamel.yaml']"
