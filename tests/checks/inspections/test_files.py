"""The inspections on PDFs: made cases, a two-column paper, and other people's labelled files."""

import re
from pathlib import Path

import pytest
import typst

import tagcorpus
from support.environment import CASES, data_folder
from support.inspecting import codes, faults, mended
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.readers import read_document

CASE_CODES = {
    "alt_on_document": "figure_without_alt",
    "alt_over_text": "text_hidden",
    "attribute_wrong_owner": "attribute_malformed",
    "caption_as_paragraph": "caption_missing",
    "colspan_as_name": "attribute_malformed",
    "document_language": "language_wrong",
    "empty_helper_row": "table_row_extra",
    "empty_language": "lang_malformed",
    "expansion_over_text": "text_hidden",
    "field_named_by_group": "field_broken",
    "figure_drawing_as_artifact": "figure_without_content",
    "figure_without_bbox": "figure_without_bbox",
    "floats_at_end": "order_against_layout",
    "kangxi_radicals": "garbled_text",
    "ligature_mapped_wrongly": "garbled_text",
    "line_end_spaces": "word_breaks_unmarked",
    "link_without_description": "link_without_description",
    "malformed_language": "lang_malformed",
    "marks_left_open": "marks_unbalanced",
    "mcid_opened_twice": "mcid_not_unique",
    "not_marked": "not_marked",
    "note_without_id": "note_without_id",
    "orphan_number_in_formula": "untagged_text",
    "private_namespace": "unmapped_role",
    "scope_missing": "headers_undetermined",
    "table_per_page": "table_split",
    "tagged_copy_off_page": "text_unseen",
    "unrelated_tables_fused": "tables_merged",
    "word_generated_alt": "figure_without_alt",
}


@pytest.mark.parametrize(("case", "code"), CASE_CODES.items())
def test_a_case(case, code):
    assert code in codes(CASES / case / "wrong.pdf")
    assert code not in codes(CASES / case / "right.pdf")


@pytest.fixture(scope="module")
def paper():
    """It has floats at the top and foot of columns and pages, footnotes, formulas, and tables with three rules."""
    return read_document(typst.compile(str(Path(__file__).with_name("paper.typ")), pdf_standards="ua-1"))


def new_faults(source, changed):
    known = {(each.code, each.subject) for each in faults(source)}
    return [each for each in faults(changed) if (each.code, each.subject) not in known]


def test_a_paper_that_is_tagged_well_has_no_fault_of_order_or_of_its_tables(paper):
    # Typst marks the drawing in a figure as an artifact.
    assert codes(paper) <= {"figure_without_content"}


@pytest.mark.parametrize(
    ("kind", "topic"),
    [
        *((kind, "order") for kind in ("columns_swapped", "columns_interleaved", "columns_fused")),
        *((kind, "tables") for kind in ("table_made_paragraphs", "table_made_list", "table_headers_lost")),
        *((kind, "tables") for kind in ("table_cut", "rows_swapped", "cells_swapped", "cells_fused")),
        ("note_lost", "notes"),
        ("formula_dropped", "formulas"),
    ],
)
def test_a_fault_in_the_paper_is_found_under_its_topic(paper, kind, topic):
    mutants = list(FAULTS[kind].mutants(paper.view(), places=2))
    assert mutants
    for mutant in mutants:
        assert topic in {each.topic for each in new_faults(paper, mutant.document)}, mutant.message


@pytest.mark.parametrize("seed", range(3))
def test_harmless_changes_to_the_paper_add_no_fault(paper, seed):
    for mutant in HARMLESS["combined"].mutants(paper.view(), Latitude(), seed=seed, places=2):
        assert new_faults(paper, mutant.document) == []


def test_each_code_says_what_it_costs_and_how_to_mend_it():
    inspect = default_registry().inspect
    for code in map(inspect.code, inspect.levels):
        assert code.meaning and code.effect and code.remedy and code.references, code.name
        assert all(
            re.match(r"WCAG \d|Matterhorn \d\d-|PDF\d|PDF/UA-|ISO 32000", each) for each in code.references
        )


@pytest.mark.parametrize(
    ("name", "code", "page"),
    [
        ("pdfmaker-adobe-white-paper", "table_row_split", 3),
        ("indesign-faa-handbook-page", "paragraph_looks_like_heading", 1),
        ("prince-drylab-newsletter", "element_spans_columns", 1),
    ],
)
def test_the_faults_of_a_real_file_are_mended_by_their_corrections(name, code, page):
    document = read_document(data_folder("real") / f"{name}.pdf")
    found = faults(document, code)
    assert found[0].page == page
    for _ in found:
        if left := faults(document, code):
            document = mended(document, left[0])
    assert code not in codes(document)


def test_an_english_title_that_is_marked_as_german():
    [fault] = faults(data_folder("real") / "indesign-ua-ref-10-form.pdf", "language_wrong")
    assert (fault.page, fault.places[0].path) == (1, "P[1]")


def test_errors_agree_with_verapdfs_corpus():
    paths = sorted(data_folder("verapdf").rglob("*.pdf"))
    disagreeing = [
        each.stem
        for each in paths
        if bool(tagcorpus.score(each, "tagcorpus:recommended")) == ("-fail" in each.stem)
    ]
    # The first has nothing in its tree. The others lack only a TBody, which is `grouping_not_standard`.
    assert disagreeing == ["ua1-7.1-t01-pass-b", "ua1-7.2-t13-fail-a", "ua1-7.2-t14-fail-a"]
