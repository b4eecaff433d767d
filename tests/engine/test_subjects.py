"""A subject says what is wrong in terms that no other change to the tree can move."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tagcorpus
from support.specimen import specimen
from support.trees import document, el
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude
from tagcorpus.engine.faults import wholes_of
from tagcorpus.engine.spec.load import load_spec_text

SOURCE = specimen()
JUDGES = ("default", "strict", "diff")


@cache
def spec_of(judge):
    return load_spec_text(draft_spec(SOURCE, strict=judge == "strict").text, "draft.yaml")


def faults(doc, judge):
    if judge == "diff":
        return tagcorpus.diff(SOURCE, doc).changes
    return [fault for each in tagcorpus.score(doc, spec_of(judge)).failures for fault in each.faults]


def subjects(doc, judge):
    return {subject for fault in faults(doc, judge) for subject in (fault.subject, *fault.covers)}


def mutants(kind, doc=SOURCE, seed=0):
    return FAULTS[kind].mutants(doc.view(), seed=seed)


def pages_of(mutant):
    return {mutant.page, *(page for part in mutant.changed for page in part.pages)}


@pytest.mark.parametrize("kind", FAULTS)
@settings(max_examples=2, derandomize=True, deadline=None)
@given(change=st.sampled_from(sorted(HARMLESS)), seed=st.integers(0, 999))
def test_a_harmless_change_moves_no_subject(kind, change, seed):
    faulty = next(mutants(kind, seed=seed)).document
    for changed in HARMLESS[change].mutants(faulty.view(), Latitude.of(spec_of("default").data), seed=seed):
        # Only a spec can say which words of alt text are free.
        for judge in JUDGES[:2] if change in ("alt_reworded", "combined") else JUDGES:
            assert subjects(changed.document, judge) == subjects(faulty, judge), judge


@pytest.mark.parametrize("kind", FAULTS)
@settings(max_examples=2, derandomize=True, deadline=None)
@given(other=st.sampled_from(sorted(FAULTS)), seed=st.integers(0, 999))
def test_a_fault_on_an_earlier_page_moves_no_subject(kind, other, seed):
    late = max(mutants(kind, seed=seed), key=lambda mutant: min(pages_of(mutant)))
    first_page = min(pages_of(late))
    # Nothing is on an earlier page than the first, so there the other fault comes later.
    unrelated = (
        each
        for each in mutants(other, late.document, seed)
        if (max(pages_of(each)) < first_page if first_page > 1 else pages_of(each).isdisjoint(pages_of(late)))
    )
    if (both := next(unrelated, None)) is not None:
        for judge in JUDGES:
            now = subjects(both.document, judge)
            lost = {each for each in subjects(late.document, judge) - now if now.isdisjoint(wholes_of(each))}
            assert not lost, (judge, late.message, both.message)


@pytest.mark.parametrize("strict", [False, True])
def test_thirty_retagged_paragraphs_are_thirty_located_faults_of_a_draft(strict):
    def page(role):
        return document(*(el(role, f"Paragraph number {n} of the guide.") for n in range(30)))

    failures = tagcorpus.score(page("H1"), tagcorpus.generate_spec(page("P"), strict=strict)).failures
    found = [fault for each in failures for fault in each.faults]
    assert [fault.code for fault in found] == ["heading_extra"] * 30
    assert len({fault.subject for fault in found}) == 30
    assert [fault.places[0].box[1] for fault in found] == [720 - 14 * n for n in range(30)]
