import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import tagcorpus
from support.environment import ROOT, data_folder
from support.trees import document, el
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text

EXAMPLES = sorted((ROOT / "examples" / "documents").glob("*.pdf"))


def assert_drafts_pass(path):
    doc = tagcorpus.walk(path)
    for strict in (False, True):
        draft = draft_spec(doc, strict=strict)
        assert tagcorpus.score(doc, load_spec_text(draft.text, path.name)).failures == [], path.name
        assert lint_text(draft.text, path.name) == [], path.name
        assert {flag.code for flag in draft.flags} <= set(builtin_codes())


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_draft_of_an_example_passes_on_it_and_is_always_the_same(path):
    assert_drafts_pass(path)
    assert (
        draft_spec(tagcorpus.walk(path), strict=True).text
        == draft_spec(tagcorpus.walk(path), strict=True).text
    )


@pytest.mark.parametrize("part", range(4))
def test_a_draft_of_each_real_file_passes_on_it(part):
    for path in sorted(data_folder("real").glob("*.pdf"))[part::4]:
        assert_drafts_pass(path)


def test_a_draft_is_unreviewed_and_has_no_source_unless_given():
    doc = document(el("P", "Text"))
    spec = tagcorpus.generate_spec(doc)
    assert (spec["source"], spec["reviewed_by"], spec["reviewed_at"]) == (None, None, None)
    assert tagcorpus.generate_spec(doc, type="flyer", source="synthetic").items() >= {
        ("type", "flyer"),
        ("source", "synthetic"),
    }


def test_an_untagged_document_has_no_draft():
    with pytest.raises(tagcorpus.UntaggedError, match="not tagged"):
        tagcorpus.generate_spec(document())


_TEXT = st.text() | st.sampled_from(
    ["no", "null", "1.10", "a: b", "#x", "'\\d", '"', "2024-01-01", "\u2028", " x "]
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | _TEXT,
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["id", "items", "H1"]) | _TEXT, inner, max_size=4)
    ),
)


@given(st.dictionaries(st.sampled_from(["doc", "flow", "tables"]), _VALUES, min_size=1))
def test_any_text_comes_back_from_the_written_yaml(data):
    assert YAML(typ="safe", pure=True).load(tagcorpus.dump_spec(data)) == data


def test_a_reading_order_entry_stays_on_one_line():
    pair = {"before": "word " * 20, "after": "other " * 20, "page": 1}
    lines = tagcorpus.dump_spec({"invariants": [{"reading_order": pair}]}).splitlines()
    assert lines[-1].startswith("  - reading_order: {before: ")
