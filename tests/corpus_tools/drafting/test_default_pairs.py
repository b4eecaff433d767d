"""What a default draft must see without listing it, and that a strict one sees as much."""

import re

import pytest

import tagcorpus
from support.environment import CASES
from support.specimen import specimen
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude

PAIRS = re.findall(r"^\| `(\w+)` .*\| key, default.*\|$", (CASES / "README.md").read_text(), re.MULTILINE)
SOURCE = specimen()
DEFAULT = tagcorpus.generate_spec(SOURCE)
SEEN_UNLISTED = [
    *("field_lost", "link_lost", "link_annotation_lost", "note_lost", "caption_lost", "contents_entry_lost"),
    *("block_dropped", "blocks_swapped", "items_swapped", "rows_swapped", "cells_swapped", "pieces_swapped"),
    *("language_changed", "language_lost", "paragraphs_made_table", "nesting_flattened", "text_replaced"),
]


def test_the_pairs_are_found():
    assert len(PAIRS) == 13


@pytest.mark.parametrize("name", PAIRS)
@pytest.mark.parametrize("strict", [False, True])
def test_a_draft_of_the_right_file_fails_the_wrong_one(name, strict):
    right, wrong = (tagcorpus.walk(CASES / name / file) for file in ("right.pdf", "wrong.pdf"))
    spec = tagcorpus.generate_spec(right, strict=strict)
    assert tagcorpus.score(right, spec).failures == []
    failures = tagcorpus.score(wrong, spec).failures
    assert failures
    assert "could_not_evaluate" not in {fault.code for each in failures for fault in each.faults}


@pytest.mark.parametrize("kind", SEEN_UNLISTED)
def test_a_default_draft_names_the_fault(kind):
    (mutant,) = FAULTS[kind].mutants(SOURCE.view(), places=1)
    faults = [fault for each in tagcorpus.score(mutant.document, DEFAULT).failures for fault in each.faults]
    assert FAULTS[kind].named_by(faults), (mutant.message, faults)


@pytest.mark.parametrize("kind", HARMLESS)
def test_a_default_draft_is_blind_to_each_harmless_change(kind):
    for mutant in HARMLESS[kind].mutants(SOURCE.view(), Latitude.of(DEFAULT), places=3):
        assert tagcorpus.score(mutant.document, DEFAULT).failures == []


def test_a_figure_that_has_lost_its_picture_is_one_change():
    right, wrong = (
        tagcorpus.walk(CASES / "figure_drawing_as_artifact" / f"{name}.pdf") for name in ("right", "wrong")
    )
    (change,) = tagcorpus.diff(right, wrong).changes
    assert (change.code, change.page) == ("figure_without_content", 1)
    assert not tagcorpus.score(wrong, tagcorpus.generate_spec(right, strict=True)).passed
