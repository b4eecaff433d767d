import pytest

import tagcorpus
from support.scoring import drafted_invariant, score
from support.specimen import specimen
from support.trees import document, el, table, text


def faults(doc, **counts):
    return [fault for each in score(doc, invariants=[{"counts": counts}]).failures for fault in each.faults]


def notes(*pages):
    return document(
        el("P", "Body."), *(el("Note", text("A note.", y=90, page=page)) for page in pages), pages=2
    )


def test_a_draft_counts_by_page():
    assert drafted_invariant(specimen(), "counts") == [
        {
            "notes": {1: 1},
            "captions": {1: 1, 2: 1},
            "subitems": {2: 2},
            "toc_entries": {3: 3},
            "toc_subentries": {3: 1},
            "max_tables": {2: 1, 3: 1},
        }
    ]


def test_a_note_on_another_page_makes_up_only_in_a_total():
    assert faults(notes(2, 2), notes=2) == []
    (fault,) = faults(notes(2, 2), notes={1: 1, 2: 1})
    assert (fault.code, fault.page, fault.places[0].expected) == ("note_missing", 1, True)


def test_a_count_that_gets_worse_keeps_its_subjects_and_gains_one():
    one, two = ({f.subject, *f.covers} for doc in (notes(1, 1), notes(1)) for f in faults(doc, notes=3))
    assert one < two


def test_a_blank_element_does_not_count():
    assert faults(document(el("P", "Body."), el("Caption", " ")), captions=1)


def test_an_invented_table_is_located_and_a_page_that_is_not_listed_may_have_none():
    doc = document(table([["a", "b"]]), el("H2", text("More", y=740, page=2)), table([["c", "d"]], page=2))
    assert faults(doc, max_tables=2) == []
    (fault,) = faults(doc, max_tables={1: 1})
    assert (fault.code, [place.page for place in fault.places]) == ("table_extra", [2])


@pytest.mark.parametrize("counts", [{"notes": 0}, {"notes": {9: 1}}, {}])
def test_a_count_that_cannot_be_judged_does_not_pass(counts):
    assert not score(notes(1), invariants=[{"counts": counts}]).passed


def test_a_caption_of_no_figure_or_table_is_not_demanded():
    assert drafted_invariant(document(el("Caption", "Theorem 1"), el("P", "It holds.")), "counts") == [
        {"max_tables": 0}
    ]


@pytest.mark.parametrize(("lang", "count"), [("fr", 35), ("es", 0), ("x-none", 0)])
def test_a_default_draft_counts_the_letters_of_a_language_only_if_they_are_in_it(lang, count):
    passage = el("P", "Le bateau part tous les jours de la semaine.", lang=lang)
    doc = document(el("P", "The boat leaves on every day of the week, in any weather."), passage)
    spec = tagcorpus.generate_spec(doc)
    assert [entry.get("letters") for entry in spec["languages"]] == [None, count]
    assert tagcorpus.score(doc, spec).passed
