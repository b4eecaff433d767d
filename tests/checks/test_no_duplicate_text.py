from support.scoring import drafted_invariant, flags, invariant_fault, score
from support.trees import document, el, text
from tagcorpus.engine.model import Problem


def duplicates(*elements, **fields):
    return invariant_fault(document(*elements, **fields), no_duplicate_text=True)


def test_content_claimed_twice_fails():
    line = text("Fares")
    assert '"Fares" on p1 is claimed twice, by an H1 and a P' in duplicates(el("H1", line), el("P", line))


def test_overprinted_text_fails_unless_one_copy_is_blanked():
    assert "twice at the same place" in duplicates(
        el("P", text("Fares")), el("P", text("Fares", 72.4, 699.7))
    )
    assert duplicates(el("P", text("Fares")), el("P", text("Fares"), actual_text="")) is None
    assert duplicates(el("P", text("Fares")), el("P", text("Fares", actual=""))) is None


def test_the_same_text_elsewhere_and_a_dangling_mcid_fail_nothing():
    assert duplicates(el("P", text("l"), text("l", 77)), el("P", text("l", page=2))) is None
    dangling = (Problem("MCID 7 has no content", 1),)
    assert duplicates(el("P", "Text"), dangling=dangling) is None
    assert "dangling_mcid" in flags(document(el("P", "Text"), dangling=dangling))


def test_a_draft_allows_the_sources_duplicates_and_no_more():
    first, second = text("Fares"), text("Times", y=600)
    source = document(el("P", first), el("P", first), el("P", second))
    assert "mcid_referenced_twice" in flags(source)
    [rule] = drafted_invariant(source, "no_duplicate_text")
    worse = document(el("P", first), el("P", first), el("P", second), el("P", second))
    assert invariant_fault(source, no_duplicate_text=rule) is None
    assert "one of 2 on that page, 1 allowed" in invariant_fault(worse, no_duplicate_text={"allow": {1: 1}})
    (new,) = score(worse, invariants=[{"no_duplicate_text": rule}]).failures[0].faults
    assert (new.code, new.places[0].box) == ("mcid_referenced_twice", second.box)
