"""Specs on documents that have no pages."""

import pytest

import tagcorpus
from support.environment import ROOT

DOCUMENTS = ROOT / "examples/documents"
GUIDE = ROOT / "tests/conformance/fixtures/guide.md"


@pytest.mark.parametrize(
    "assertion",
    [
        {"document": {"pages": 1}},
        {"assert": ["no P[page=2]"]},
        {"tables": [{"pages": [1], "bbox_first_page": [0, 0, 100, 100], "min_rows": 1}]},
        {"invariants": [{"margin_text_is_artifact": [{"text_matches": "fares", "band": "top"}]}]},
    ],
)
def test_what_needs_pages_fails_with_that_reason(assertion):
    (failure,) = tagcorpus.score(GUIDE, {"spec_version": 1, **assertion}).failures
    assert failure.reason.startswith("could not evaluate")
    assert "page" in failure.reason


@pytest.mark.parametrize("strict", [False, True])
def test_a_draft_passes_on_its_markdown_and_fails_on_a_worse_page(strict):
    spec = tagcorpus.generate_spec(GUIDE, strict=strict)
    assert tagcorpus.score(GUIDE, spec).failures == []
    assert not tagcorpus.score(GUIDE.with_name("guide-demoted.html"), spec)


def test_a_page_reads_as_the_pdf_that_weasyprint_made_of_it():
    assert tagcorpus.diff(DOCUMENTS / "checklist.pdf", ROOT / "examples/sources/checklist.html").changes == ()
