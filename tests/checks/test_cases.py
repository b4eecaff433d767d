"""The files of `tests/cases`, against what their README says of them."""

import re

import pytest

import tagcorpus
from support.environment import CASES
from support.pairs import seen
from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.model.headers import header_cells, slots_of

CODES = {
    "alt_on_document": "figure_without_alt",
    "alt_over_text": "text_hidden",
    "attribute_wrong_owner": "cell_span_wrong",
    "caption_as_paragraph": "caption_missing",
    "colspan_as_name": "cell_span_wrong",
    "document_language": "language_wrong",
    "empty_helper_row": "table_row_extra",
    "empty_language": "language_wrong",
    "expansion_over_text": "text_hidden",
    "field_named_by_group": "field_broken",
    "figure_drawing_as_artifact": "figure_without_content",
    "floats_at_end": "order_changed",
    "ligature_mapped_wrongly": "text_changed",
    "line_end_spaces": "words_not_intact",
    "link_without_description": "link_description_changed",
    "malformed_language": "lang_malformed",
    "not_marked": "not_marked",
    "orphan_number_in_formula": "formula_label_changed",
    "private_namespace": "heading_missing",
    "scope_missing": "headers_undetermined",
    "strikeout_not_tagged": "text_style_changed",
    "table_summary_lost": "table_summary_changed",
    "tagged_copy_off_page": "text_unseen",
    "unrelated_tables_fused": "tables_merged",
    "word_generated_alt": "figure_without_alt",
}


def test_every_pair_that_the_key_must_see_is_tried():
    listed = re.findall(r"^\| `(\w+)` .*\| key[\w, ]* \|$", (CASES / "README.md").read_text(), re.MULTILINE)
    assert listed == list(CODES)


@pytest.mark.parametrize(("case", "code"), CODES.items())
def test_a_strict_draft_and_diff_each_name_and_place_the_fault(case, code):
    for found in seen(CASES / case / "right.pdf", CASES / case / "wrong.pdf"):
        assert code in [each.code for each in found if each.places]


@pytest.mark.parametrize(
    ("case", "cell", "headers"),
    [
        ("headers_across_pages", "2", {"Amount", "Total"}),
        ("recursive_headers", "Ten", {"Peak", "Prices"}),
        ("recursive_headers", "Five", {"Offpeak", "Prices"}),
    ],
)
def test_a_cell_has_the_same_headers_in_both_files(case, cell, headers):
    first, second = (CASES / case).glob("*.pdf")
    for path in (first, second):
        (table,) = whole_tables(tagcorpus.walk(path).view())
        texts = {(each.row, each.column): each.node.text for each in table.grid.cells}
        named = header_cells(slots_of(table.grid))
        assert [{texts[each] for each in named[place]} for place in named if texts[place] == cell] == [
            headers
        ]


def test_title_is_only_a_step_on_the_way_in_pdf_1_7():
    (path,) = (CASES / "role_chain_through_title").glob("*.pdf")
    assert [node.text for node in tagcorpus.walk(path).select("H1")] == ["Fares"]


def test_a_word_is_whole_across_a_hyphen_that_is_an_artifact():
    (paragraph,) = tagcorpus.walk(CASES / "line_end_spaces" / "right.pdf").select("P")
    assert all(words in paragraph.text for words in ("were out", "strawberries", "second half"))
