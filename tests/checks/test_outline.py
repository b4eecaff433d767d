import pytest

import tagcorpus
from support.scoring import fault
from support.trees import document, el, image, text

EXACT = [{"H1": "Guide"}, {"H2": "Fares"}, {"H2": "Boarding"}]


def headed(*blocks):
    return document(*(el(*block.split(" ", 1)) for block in blocks), el("P", "The end."))


def test_passes_through_wrappers_case_and_punctuation():
    nested = document(
        el("Sect", el("H1", "GUIDE!"), el("Div", el("H2", el("Span", "Fares")))), el("H2", "Boarding")
    )
    assert fault(nested, outline={"exact": EXACT}) is None


@pytest.mark.parametrize(
    ("blocks", "reason"),
    [
        (["H1 Guide", "P Fares", "H2 Boarding"], 'no H2 "Fares"; "Fares" is in a P on p1'),
        (["H1 Guide", "H3 Fares", "H2 Boarding"], "wrong level: H3, expected H2"),
        (["H1 Guide", "H2 Fares Adults pay", "H2 Boarding"], "merged with what follows"),
        (["H1 Guide", "H2 Fares", "H2 Page 1", "H2 Boarding"], 'extra heading: H2 "Page 1" on p1'),
        (["H1 Guide", "H2 Boarding", "H2 Fares"], "out of order"),
        (["H1 Guide", "H Fares", "H2 Boarding"], "wrong level: H, expected H2"),
    ],
)
def test_names_the_fault(blocks, reason):
    assert reason in fault(headed(*blocks), outline={"exact": EXACT})


@pytest.mark.parametrize(
    ("blocks", "slack"),
    [
        (["H1 Guide", "H2 Boarding"], "allow_missing"),
        (["H1 Guide", "H2 Fares", "H2 More", "H2 Boarding"], "allow_extra"),
        (["H1 Guide", "H3 Fares", "H1 Boarding"], "level_tolerance"),
    ],
)
def test_each_allowance_excuses_its_own_fault_only(blocks, slack):
    for name in ("allow_missing", "allow_extra", "level_tolerance"):
        assert (fault(headed(*blocks), outline={"exact": EXACT, name: 1}) is None) == (name == slack)


def test_an_empty_list_means_no_headings():
    assert fault(headed(), outline={"exact": []}) is None
    assert "extra heading" in fault(headed("H1 Guide"), outline={"exact": []})


@pytest.mark.parametrize(
    ("blocks", "passes"),
    [
        (["P Guide", "H1 Fares", "H2 Bicycles"], True),
        (["Title Guide", "H1 Fares", "H2 Bicycles"], True),
        (["H1 Guide", "H2 Fares", "H3 Bicycles"], True),
        (["P Guide", "H2 Fares", "H3 Bicycles"], False),
        (["H1 Guide", "H2 Fares", "H2 Bicycles"], False),
        (["H3 Guide", "H1 Fares", "H2 Bicycles"], False),
    ],
)
def test_an_optional_title_may_shift_all_levels_together(blocks, passes):
    outline = {"exact": [{"H1": "Guide", "optional": True}, {"H1": "Fares"}, {"H2": "Bicycles"}]}
    assert (fault(headed(*blocks), outline=outline) is None) == passes


def test_in_order_allows_others_but_no_swap():
    doc = headed("H1 Guide", "H2 News", "H2 Fares", "H2 Boarding")
    assert fault(doc, outline={"in_order": EXACT}) is None
    assert "out of order" in fault(doc, outline={"in_order": EXACT[:0:-1]})


def test_counts_and_skips():
    doc = headed("H1 One", "H1 Two", "H3 Three")
    assert "2 H1s, at most 1 allowed" in fault(doc, outline={"max_h1": 1})
    assert "3 headings, expected 4 to 5" in fault(doc, outline={"count_between": [4, 5]})
    assert 'H3 "Three" on p1 follows an H1' in fault(doc, outline={"forbid_levels_skipped": True})
    assert fault(doc, outline={"max_h1": 2, "count_between": [3, 3], "forbid_levels_skipped": False}) is None


def test_long_headings_may_differ_slightly_but_not_in_digits():
    heading = "Report of the harbour authority for the financial year 2025"
    doc = headed(f"H1 {heading}")
    assert fault(doc, outline={"exact": [{"H1": heading.replace("harbour", "harbor")}]}) is None
    assert fault(doc, outline={"exact": [{"H1": heading.replace("2025", "2026")}]})


def test_only_a_heading_cut_at_300_characters_matches_by_prefix():
    long = "word " * 100
    doc = headed(f"H1 {long}")
    assert tagcorpus.generate_spec(doc)["outline"]["exact"] == [{"H1": long[:300]}]
    assert fault(doc, outline={"exact": [{"H1": long[:300]}]}) is None
    assert fault(doc, outline={"exact": [{"H1": long[:200]}]})


def test_a_heading_in_a_figure_is_not_seen():
    hidden = document(el("Figure", el("H1", "Guide"), alt="A banner"))
    assert "hidden in a Figure" in fault(hidden, outline={"exact": EXACT[:1]})


def test_actual_text_that_changes_the_words_does_not_match_as_painted():
    assert fault(document(el("H1", "Guide", actual_text="Other")), outline={"exact": EXACT[:1]})
    assert fault(document(el("H1", "Gu1de", actual_text="Guide")), outline={"exact": EXACT[:1]}) is None


def test_the_alt_wording_of_a_logo_heading_stays_free():
    def logo(alt):
        return document(el("H1", el("Figure", image((0, 0, 50, 50)), alt=alt)), el("P", "Text"))

    assert tagcorpus.score(logo("Ferry company"), tagcorpus.generate_spec(logo("Our logo")))


def test_drafts_a_visible_title_as_optional_and_a_long_outline_in_order():
    titled = document(
        el("P", text("Ferry Guide", y=760, size=24)), el("H1", "Fares"), el("P", "Adults pay more.")
    )
    assert tagcorpus.generate_spec(titled)["outline"]["exact"][0] == {"H1": "Ferry Guide", "optional": True}
    outline = tagcorpus.generate_spec(headed(*(f"H1 Part {n}" for n in range(81))))["outline"]
    assert (len(outline["in_order"]), outline["count_between"]) == (81, [81, 81])


@pytest.mark.parametrize(("y", "title"), [(732, "Island Ferry Guide"), (700, "Island Ferry")])
def test_a_title_whose_lines_are_paragraphs_is_drafted_whole(y, title):
    lines = el("P", text("Island Ferry", y=760, size=24)), el("P", text("Guide", y=y, size=24))
    doc = document(*lines, el("P", text("Adults pay more than children do.", y=500)))
    assert tagcorpus.generate_spec(doc)["outline"]["exact"] == [{"H1": title, "optional": True}]


LONG = "Guide to the ferries of the northern and southern isles, as they sail in 2024"


@pytest.mark.parametrize(
    ("found", "wanted", "reason"),
    [
        ("Ferry fairs", "Ferry fares", 'no H1 "Ferry fares"; the H1 on p1 reads "Ferry fairs"'),
        (LONG.replace("2024", "2025"), LONG, 'sail in 2024"; the H1 on p1 reads "…they sail in 2025"'),
        (f"{LONG} {LONG} Boats leave.", f"{LONG} {LONG}", 'sail in 2024 Boats leave."'),
    ],
)
def test_shows_where_a_heading_differs(found, wanted, reason):
    assert reason in fault(headed(f"H1 {found}"), outline={"exact": [{"H1": wanted}]})


def test_a_heading_that_is_listed_twice_is_not_called_merged():
    reason = fault(headed("H2 Fares"), outline={"in_order": [{"H2": "Fares"}, {"H2": "Fares"}]})
    assert reason.endswith('"Fares" is in an H2 on p1, which serves another entry')


def test_the_outline_and_the_inspection_find_the_same_skipped_levels():
    doc = headed("H2 First", "H3 Sound", "H Unnumbered", "H5 Deep", "H1 Top", "H2 Next")
    for check in ({"outline": {"forbid_levels_skipped": True}}, {"inspect": {"heading_level_skip": "error"}}):
        faults = tagcorpus.score(doc, {"spec_version": 1, **check}).faults
        assert [each.code for each in faults] == ["heading_level_skip"] * 2
        assert [each.places[0].box for each in faults] == [doc.view().headings[n].box_on(1) for n in (0, 3)]
