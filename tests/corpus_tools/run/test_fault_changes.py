"""Results compared subject by subject, and their quality."""

import random
from dataclasses import replace

import pytest

from support.pdfs import paragraphs_pdf
from support.trees import document, el, text
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.reports.fault_changes import compare_results
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.results import Report, Result
from tagcorpus.engine.faults import Impact, Place, fault_of
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import load_spec_text

UNTAGGED = Result.failure("document.tagged", "document", "document_untagged", "untagged")
PIXELS = Result.failure("output.pixels", "output", "pixels_changed", "pixels")


def fault(subject, impact="serious", covers=""):
    """`a.b` is the part b of the part a of the assertion `t`, and the empty subject is all of `t`."""
    steps = [("t", *filter(None, each.split("."))) for each in (subject, *covers.split())]
    return fault_of("cell_text_wrong", subject, steps[0], impact=Impact(impact), covers=steps[1:])


def table(*faults, asks=10):
    return [
        Result(
            "t", "tables", not faults, tuple(fault(f) if isinstance(f, str) else f for f in faults), asks=asks
        )
    ]


def messages(changes):
    return tuple([each.fault.message for each in side] for side in changes)


@pytest.mark.parametrize(
    ("before", "now", "regressions", "fixed", "standing"),
    [
        (table("a"), table("a", "b"), ["b"], [], ["a"]),
        (table("a"), table("b"), ["b"], ["a"], []),
        (table("a"), table("a", "a"), ["a"], [], ["a"]),
        (table(""), table("a.x", "b"), [], [""], ["a.x", "b"]),
        (table("a.x"), table("a"), ["a"], [], []),
        (table(fault("a", "minor")), table("a"), ["a"], [], []),
        (table("a"), table(fault("a", "minor")), [], [], ["a"]),
        (table(fault("a", covers="b")), table("b", "a"), [], [], ["b", "a"]),
        (table(fault("a", covers="b")), table(fault("a", covers="b c")), ["a"], [], []),
        ([UNTAGGED, *table("")], [*table("a"), PIXELS], ["pixels"], ["untagged"], ["a"]),
        (table("a"), [UNTAGGED, *table("")], ["untagged"], [], []),
        ([], table("a"), [], [], ["a"]),
        (table("a"), [], [], [], []),
        (table(replace(fault("a"), subject="")), table("b", "c"), [], [], ["b", "c"]),
        (table(replace(fault("a"), subject="")), [*table(), PIXELS], ["pixels"], ["a"], []),
    ],
)
def test_what_got_worse_and_what_was_fixed(before, now, regressions, fixed, standing):
    assert messages(compare_results(before, now)) == (regressions, fixed, standing)


def placed(assertion, code, box, page=1):
    return Result(assertion, assertion, False, (fault_of(code, code, (assertion, code), [Place(page, box)]),))


@pytest.mark.parametrize(
    ("mended", "box", "page", "is_uncovered"),
    [
        ("table_missing", (110, 340, 160, 352), 1, True),
        ("table_missing", (110, 340, 160, 352), 2, False),
        ("table_missing", (110, 420, 160, 432), 1, False),
        ("paragraph_split", (110, 340, 160, 352), 1, False),
        ("figure_without_alt", (110, 340, 160, 352), 1, False),
    ],
)
def test_a_fault_that_another_assertions_fault_hid_is_neither_new_nor_fixed(mended, box, page, is_uncovered):
    outer, inner = placed("a", mended, (100, 100, 500, 400)), placed("b", "words_not_intact", box, page)
    other = [] if is_uncovered else ["words_not_intact"]
    assert messages(compare_results([outer], [inner]))[:2] == (other, [mended])
    assert messages(compare_results([inner], [outer]))[:2] == ([mended], other)
    assert messages(compare_results([outer], [outer, inner]))[0] == ["words_not_intact"]


def at(box, subject, code, covers=""):
    steps = [("t", each) for each in (subject, *covers.split())]
    return table(fault_of(code, subject, steps[0], [Place(1, box)], covers=steps[1:]))


CELL, TABLE = (110, 340, 160, 352), (100, 100, 500, 400)


@pytest.mark.parametrize(
    ("before", "now", "is_new"),
    [
        (at(CELL, "a", "words_not_intact"), at((111, 340, 160, 352), "b", "words_not_intact"), False),
        (at(CELL, "a", "figure_without_alt", "x"), at(CELL, "a", "figure_without_alt", "y"), False),
        (at(TABLE, "a", "cells_fused", "x"), at(TABLE, "a", "cells_fused", "x y"), True),
        (at(CELL, "a", "header_cell_as_data"), at(CELL, "b", "headers_undetermined"), False),
        (at(CELL, "a", "text_changed"), at(CELL, "b", "list_missing"), True),
        (at(TABLE, "a", "table_missing", "x"), at(TABLE, "a", "table_missing", "x y"), False),
        (at(CELL, "a", "headers_undetermined"), at(CELL, "b", "header_cell_as_data"), True),
        (at(TABLE, "a", "table_row_missing"), at(CELL, "b", "header_cell_as_data"), True),
        (at(TABLE, "a", "table_row_missing", "x y"), at(TABLE, "b", "cells_fused", "z"), True),
    ],
)
def test_the_same_content_that_is_no_worse_is_standing_under_any_subject(before, now, is_new):
    assert bool(compare_results(before, now).regressions) == is_new


def test_content_that_is_restored_to_a_list_that_was_invented_already_is_no_regression():
    def result(assertion, code, *lines):
        first, *others = ((assertion, ("page", 1), (72, line)) for line in lines)
        return Result(assertion, assertion, False, (fault_of(code, code, first, [Place(1)], covers=others),))

    short, longer = result("a", "list_extra", 700), result("a", "list_extra", 700, 680)
    assert not compare_results([short, result("b", "text_missing", 680)], [longer]).regressions
    assert compare_results([short, result("b", "text_missing", 660)], [longer]).regressions


def test_a_backstops_fault_is_not_new_when_the_lighter_one_that_it_was_told_under_is_mended():
    def cut(*covers):
        return Result("t", "tables", False, (fault_of("table_split", "cut", ("t", "cut"), covers=covers),))

    def lost(line):
        return Result("b", "b", False, (fault_of("text_missing", "lost", ("b", line)),))

    assert messages(compare_results([cut(("b", 1))], [lost(1)])) == ([], [], ["lost"])
    assert messages(compare_results([cut(("b", 1))], [lost(2)]))[0] == ["lost"]
    assert messages(compare_results([cut()], [cut(("b", 1))]))[0] == ["cut"]


@pytest.mark.parametrize(
    ("mended", "found", "box", "is_new"),
    [
        ("list_items_merged", "order_changed", CELL, True),
        ("list_items_merged", "words_not_intact", CELL, True),
        ("list_items_merged", "text_missing", CELL, True),
        ("list_split", "list_item_missing", CELL, True),
        ("cells_fused", "table_split", TABLE, True),
        ("list_label_wrong", "order_changed", CELL, True),
        ("header_cell_as_data", "headers_undetermined", TABLE, False),
        ("header_cell_as_data", "words_not_intact", TABLE, True),
        ("headers_undetermined", "header_cell_as_data", TABLE, True),
    ],
)
def test_only_what_a_cells_wrong_role_kept_from_being_checked_is_standing(mended, found, box, is_new):
    assert (
        bool(compare_results([placed("a", mended, TABLE)], [placed("b", found, box)]).regressions) == is_new
    )


def test_a_count_is_no_regression_when_a_fix_leaves_a_known_surplus_unbalanced():
    def outline(*codes):
        return Result("outline.exact", "outline", False, tuple(fault_of(c, c, ("exact", c)) for c in codes))

    def too_many(count):
        first, *others = (("max_h1", number) for number in range(count))
        return Result("outline.max_h1", "outline", False, (fault_of("h1_flood", "", first, covers=others),))

    balanced, extra = outline("heading_missing", "heading_extra"), outline("heading_extra")
    assert not compare_results([balanced], [extra, too_many(1)]).regressions
    assert compare_results([balanced], [extra, too_many(2)]).regressions
    assert compare_results([extra], [extra, too_many(1)]).regressions
    skipped = outline("heading_level_skip", "heading_extra")
    assert compare_results([skipped], [extra, too_many(1)]).regressions
    assert compare_results([outline("heading_missing")], [too_many(1)]).regressions


def test_quality_counts_a_block_once_and_two_faults_as_more_than_one():
    def quality(*faults):
        return Report(tuple(table(*faults))).quality

    garbled = fault("a.lost", covers="a.gained a.shuffled")
    assert quality("a.lost") > quality(garbled) > quality(fault("a", "critical"))
    assert quality("a") > quality(fault("a", covers="b")) > quality("a", "b")


def test_quality_is_one_for_a_pass_and_zero_without_a_tree():
    advisory = replace(table("a")[0], id="advice", advisory=True)
    assert Report((*table(), advisory)).quality == 1
    assert Report((UNTAGGED, *table())).quality == Report(()).quality == 0
    assert Report(tuple(table(fault("a", "critical")))).quality == pytest.approx(0.9)
    assert Report(tuple(table(fault("a", "minor")))).quality == pytest.approx(0.975)
    assert Report(tuple(table(""))).quality < Report(tuple(table("a", "b"))).quality


def test_quality_is_not_raised_by_asking_about_the_same_content_again():
    def quality(invariants):
        lines = [Result(str(n), str(n), True, asks=31, asks_about={"content": 31}) for n in range(invariants)]
        lost = (fault_of("heading_missing", "", ("h", n), impact=Impact.CRITICAL) for n in range(2))
        return Report((Result("h", "outline", False, tuple(lost), asks=3), *lines)).quality

    # Three headings weigh log2(4), and 31 lines log2(32).
    assert quality(1) == quality(12) == pytest.approx((2 * 1 / 3 + 5) / 7)


@pytest.mark.parametrize("strict", [False, True])
def test_a_draft_notices_two_of_three_headings_that_are_lost(strict):
    def page(role):
        blocks = (
            ("H1", "Ferries"),
            "They sail daily.",
            (role, "Fares"),
            "Dogs go free.",
            (role, "Times"),
            "At noon.",
        )
        return read_document(paragraphs_pdf(*blocks))

    spec = load_spec_text(draft_spec(page("H2"), strict=strict).text)
    assert 0.7 < evaluate(page("P"), spec).quality < 0.9


def test_one_paragraph_for_everything_is_worse_than_losing_the_headings():
    lines = [text(f"Line {number} of the page.", y=720 - 30 * number) for number in range(6)]
    source = document(*(el("P" if number % 3 else "H1", line) for number, line in enumerate(lines)), pages=2)
    spec = load_spec_text(draft_spec(source, strict=True).text)
    plain, merged = document(*(el("P", line) for line in lines), pages=2), document(el("P", *lines), pages=2)
    assert evaluate(merged, spec).quality < evaluate(plain, spec).quality


def test_quality_falls_with_every_further_fault_and_stays_above_zero():
    chance = random.Random(14)
    for _ in range(50):
        asks = [chance.choice([0, 1, 3, 1000]) for _ in range(4)] + [2]
        faults, last = [[] for _ in asks], 1.0
        for number in range(60):
            chance.choice(faults).append(fault(str(number), chance.choice(list(Impact))))
            results = [table(*found, asks=count)[0] for found, count in zip(faults, asks, strict=True)]
            quality = Report(tuple(results)).quality
            assert 0 < quality < last
            last = quality
