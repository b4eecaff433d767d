import random

import pytest

import tagcorpus
from support.scoring import score
from support.specimen import specimen
from support.trees import document, el, image, numbered_list, run, table, text
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude
from tagcorpus.engine.model import Content
from tagcorpus.engine.readers.html import read_html
from tagcorpus.engine.readers.markdown import read_markdown
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text

SOURCE = specimen()
STRICT = load_spec_text(draft_spec(SOURCE, strict=True).text, "strict.yaml")


def reasons(doc, *lines, **more):
    failures = tagcorpus.score(doc, {"spec_version": 1, "flow": list(lines), **more}).failures
    return [reason for failure in failures for reason in (failure.reason, *failure.more)]


def paragraphs(*strings):
    return document(*(el("P", string) for string in strings))


def drafted(doc):
    return draft_spec(doc, strict=True).data["flow"]


def two_lines(first, second):
    return Content(1, (run(first), run(second, y=688)))


@pytest.mark.parametrize(
    ("found", "reason"),
    [
        (["One.", "Last."], 'P "Use C++ here" is missing'),
        (["One.", "Use C++ here", "New", "Last."], 'extra P "New"'),
        (["Use C++ here", "One.", "Last."], 'P "One." is moved after P "Use C++ here"'),
        (["One.", "Use C++", "here", "Last."], 'P "Use C++ here" is split into 2 P, the second being "here"'),
        (["One. Use C++ here", "Last."], 'P "One." is merged with P "Use C++ here" into P'),
        (["One.", "C++ Use here", "Last."], 'P "Use C++ here" is reordered inside: it reads "C++ Use here"'),
        (["One.", "Use C# here", "Last."], 'a P reads "Use C# here" instead of "Use C++ here"'),
        (["One.", "use C++ here", "Last."], 'a P reads "use C++ here" instead of "Use C++ here"'),
        (["One.", "Use here", "Last."], '"C++" of P "Use C++ here" is missing'),
        (["One.", "Use C++ here too", "Last."], 'extra "too" in P "Use C++ here"'),
    ],
)
def test_one_fault_gives_one_reason(found, reason):
    assert reasons(paragraphs(*found), {"P": "One."}, {"P": "Use C++ here"}, {"P": "Last."}) == [
        f"{reason} (p1)"
    ]


def test_a_failure_points_at_its_own_line_and_element():
    spec = load_spec_text(
        'spec_version: 1\nflow:\n  - {P: "One"}\n  - {H2: "Two"}\n  - {P: "Three"}\n', "s.yaml"
    )
    (failure,) = tagcorpus.score(paragraphs("One", "Two", "Three"), spec).failures
    assert (failure.reason, failure.spec_line, failure.element) == ('H2 "Two" is tagged as P (p1)', 4, "P[2]")


def test_missing_text_is_traced():
    doc = document(el("P", "Kept"), outside=[text("Small print", y=100, artifact=True)])
    assert reasons(doc, {"P": "Kept"}, {"P": "Small print"}) == [
        'P "Small print" is missing: it is an artifact (p1)'
    ]


def test_only_hyphens_at_line_ends_are_free():
    assert reasons(document(el("P", two_lines("an exam-", "ple"))), {"P": "an example"}) == []
    assert reasons(document(el("P", two_lines("an exam", "ple"))), {"P": "an exam-ple"}) == []
    assert reasons(paragraphs("they re-sign"), {"P": "they resign"}) != []
    assert reasons(paragraphs("they resign"), {"P": "they re-sign"}) != []


def test_a_draft_mends_broken_words_but_keeps_compounds():
    doc = document(
        el("P", two_lines("An exam-", "ple")),
        el("P", two_lines("A well-", "known one")),
        el("P", "well-known"),
    )
    assert [line["P"] for line in drafted(doc)] == ["An example", "A well-known one", "well-known"]


def test_habits_of_a_producer_are_not_asserted():
    picture = image((0, 0, 50, 50))
    plain = document(el("Figure", picture, alt="Map"), el("Caption", "Routes"), el("Note", "1 Daily"))
    fussy = document(
        el("P", el("Figure", picture, alt="Other words")),
        el("P", " "),
        el("Caption", el("P", "Routes")),
        el("FENote", el("Lbl", "1"), el("P", "Daily")),
    )
    assert reasons(fussy, *drafted(plain)) == reasons(plain, *drafted(fussy)) == []


def test_figures_are_told_apart_by_place_and_marked_inside_text():
    a, b = el("Figure", image((0, 0, 50, 50)), alt="Map"), el("Figure", image((0, 60, 50, 99)), alt="Map")
    assert "moved" in reasons(document(b, a), *drafted(document(a, b)))[0]
    x, y = el("Formula", text("x", 100), alt="x"), el("Formula", text("y", 200), alt="y")
    lines = drafted(document(el("P", "If", x, "then", y)))
    assert lines == [{"P": "If [Formula] then [Formula]"}]
    assert "[Formula 2]" in reasons(document(el("P", "If", y, "then", x)), *lines)[0]


CELLS = [{"TH": "Day"}, {"TH": "Boats"}, {"TD": "Mon"}, {"TD": "6"}]


@pytest.mark.parametrize(
    "lines",
    [
        [*CELLS, {"LI": "1. Buy"}, {"LI": "2. Wait"}],
        [*CELLS, {"LI": "Buy"}, {"LI": "Wait"}],
        [{"Table": "Day Boats …"}, {"L": "Buy"}],
        [{"Table": "Day"}, *CELLS, {"L": "Buy"}],
        [*CELLS, {"L": "Buy Wait"}],
    ],
)
def test_cells_and_items_may_be_listed_or_left_to_their_checks(lines):
    html = b"<table><tr><th>Day<th>Boats<tr><td>Mon<td>6</table><ol><li>Buy<li>Wait</ol>"
    assert (
        reasons(document(table([["Day", "Boats"], ["Mon", "6"]]), numbered_list(["Buy", "Wait"])), *lines)
        == []
    )
    assert reasons(read_markdown(b"|Day|Boats|\n|-|-|\n|Mon|6|\n\n1. Buy\n2. Wait\n", "a.md"), *lines) == []
    assert reasons(read_html(html, "a.html"), *lines) == []


def test_listed_cells_are_compared():
    assert reasons(document(table([["Day", "Boats"], ["Mon", "7"]])), *CELLS) == [
        'a TD reads "7" instead of "6" (p1)'
    ]
    assert "merged" in reasons(document(table([["Day", "Boats"], ["Mon 6"]])), *CELLS)[0]
    assert "extra Table" in reasons(document(el("P", "Text"), table([["Day"]])), {"P": "Text"})[0]


def test_the_words_of_a_whole_must_match_unless_another_check_has_it():
    doc = document(table([["Day", "Boats"]]))
    assert reasons(doc, {"Table": "Fares"}) == ['a Table begins "Day Boats" instead of "Fares" (p1)']
    assert reasons(doc, {"Table": "Fares"}, tables=[{"must_contain_row": ["Day"]}]) == []


def test_a_bullet_has_any_shape_in_a_format_without_pages():
    assert reasons(read_markdown(b"- Buy\n", "a.md"), {"LI": "◦ Buy"}) == []
    assert reasons(read_markdown(b"1. Buy\n", "a.md"), {"LI": "2. Buy"}) != []


def test_paragraphs_in_a_cell_cannot_be_merged_or_split_unseen():
    def cell(*kids):
        return document(el("Table", el("TR", el("TD", "Name"), el("TD", *kids))))

    two, one = cell(el("P", "First part."), el("P", "Second part.")), cell("First part.", "Second part.")
    assert drafted(two)[1:] == [{"TD": "First part."}, {"TD": "Second part."}]
    assert ["merged" in reason for reason in reasons(one, *drafted(two))] == [True]
    assert ["split" in reason for reason in reasons(two, *drafted(one))] == [True]


def test_a_sublist_cannot_be_cut_unseen():
    def nested(*sublists):
        return document(
            el("L", el("LI", "Pay", *(el("L", *(el("LI", item) for item in each)) for each in sublists)))
        )

    lines = drafted(nested(["Cash", "Card"]))
    assert reasons(nested(["Cash"], ["Card"]), *lines, lists=[{"min_items": 1}]) == [
        'an L is split before "Card" (p1)'
    ]


@pytest.mark.parametrize(
    "line",
    [{"P": "a", "H1": "b"}, {"P": " "}, {"P": "a", "page": 1}, {"Figure": "", "page": 1}, {"Para": "a"}],
)
def test_a_malformed_line_fails_and_is_linted(line):
    assert reasons(paragraphs("a"), line) != []
    assert any(each.severity == "error" for each in lint_text(f"spec_version: 1\nflow: [{line}]\n", "s.yaml"))


def test_a_whole_that_nothing_checks_is_linted():
    assert [each.code for each in lint_text('spec_version: 1\nflow: [{Table: "Day"}]\n', "s.yaml")] == [
        "flow-unchecked"
    ]


def test_a_flow_can_be_advisory():
    spec = {
        "spec_version": 1,
        "flow": {"advisory": True, "blocks": [{"P": "Other"}]},
        "document": {"pages": 1},
    }
    report = tagcorpus.score(paragraphs("Text"), spec)
    assert report.passed
    assert [each.passed for each in report.results if each.kind == "flow"] == [False]


def test_a_flow_passes_exactly_when_the_blocks_are_equal():
    rng = random.Random(3)
    for _ in range(300):
        wanted, given = (
            [rng.choice(["a", "b", "ab", "ba", "a b a"]) for _ in range(rng.randint(1, 4))] for _ in "12"
        )
        assert (reasons(paragraphs(*given), *({"P": each} for each in wanted)) == []) == (wanted == given)


@pytest.mark.parametrize("name", FAULTS)
def test_a_strict_draft_catches_each_fault_with_one_reason_from_its_flow_at_most(name):
    for mutant in FAULTS[name].mutants(SOURCE.view(), places=3):
        failures = tagcorpus.score(mutant.document, STRICT).failures
        assert failures, mutant.message
        assert [(each.reason, each.more) for each in failures if each.kind == "flow" and each.more] == []


@pytest.mark.parametrize("name", HARMLESS)
def test_a_strict_draft_is_blind_to_each_harmless_change(name):
    for mutant in HARMLESS[name].mutants(SOURCE.view(), Latitude.of(STRICT.data), places=3):
        assert tagcorpus.score(mutant.document, STRICT).failures == []


def test_the_paragraph_that_is_left_in_a_cell_is_not_called_missing():
    def cell(*kids):
        return document(el("Table", el("TR", el("TD", "Name"), el("TD", *kids))))

    lines = drafted(cell(el("P", "First part."), el("P", "Second part.")))
    assert reasons(cell(el("P", "First part.")), *lines)[1:] == ['TD "Second part." is missing (p1)']


@pytest.mark.parametrize(
    ("painted", "actual", "same_words"),
    [
        ("In C++", "In C#", False),
        ("-5 degrees", "5 degrees", False),
        ("1.5 m", "15 m", False),
        ("Fer-ry", "Ferry", True),
    ],
)
def test_actual_text_may_not_change_a_sign(painted, actual, same_words):
    assert (not reasons(document(el("P", painted, actual_text=actual)), {"P": painted})) == same_words


def test_paragraphs_whose_words_became_cells_are_one_invented_table():
    grid = table([["Ticket", "Single"], ["Adult", "4.50"]])
    lines = [{"P": "Ticket Single"}, {"P": "Adult 4.50"}, {"P": "Dogs go free."}]
    (failure,) = tagcorpus.score(document(grid), {"spec_version": 1, "flow": lines}).failures
    assert [fault.code for fault in failure.faults] == ["table_extra", "text_missing"]


def test_a_line_for_an_empty_figure_with_a_placeholder_holds_while_the_figure_is_there():
    flow = [{"Figure": "Content Placeholder 2"}, {"P": "Fares"}]
    assert score(document(el("Figure", alt="Content Placeholder 2"), el("P", "Fares")), flow=flow).passed
    assert not score(document(el("P", "Fares")), flow=flow).passed
