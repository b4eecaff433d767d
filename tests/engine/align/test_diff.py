from dataclasses import replace

import pytest

import tagcorpus
from support import inspecting
from support.specimen import specimen
from support.trees import document, el, image, numbered_list, run, table, text
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude
from tagcorpus.engine.diff import diff_documents
from tagcorpus.engine.model import Annotation, Content, Page, Problem
from tagcorpus.engine.readers.markdown import read_markdown

SOURCE = specimen()


def changes(expected, actual):
    return [(str(each.kind), each.message) for each in diff_documents(expected, actual).changes]


def kinds(expected, actual):
    return [kind for kind, _ in changes(expected, actual)]


def markdown(string):
    return read_markdown(string.encode(), "test.md")


def rebuilt(doc):
    """With a page more, so that it cannot be aligned by glyph."""
    return replace(doc, pages=(*doc.pages, Page(len(doc.pages) + 1, 612, 792)))


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_one_change_with_its_name(name):
    mutants = list(FAULTS[name].mutants(SOURCE.view(), places=3))
    assert mutants
    for mutant in mutants:
        diff = diff_documents(SOURCE, mutant.document)
        assert diff.aligned_by == "glyph"
        assert len(diff.changes) == 1, (mutant.message, changes(SOURCE, mutant.document))
        (change,) = diff.changes
        assert change.kind in FAULTS[name].diff_kinds and change.code in FAULTS[name].codes, mutant.message
        assert 0 < diff.score < 100
        assert any(place.page and place.box for place in change.places), mutant.message


@pytest.mark.parametrize("name", [name for name in FAULTS if not name.startswith("spaces")])
def test_text_alone_finds_each_fault_as_one_change(name):
    for mutant in FAULTS[name].mutants(SOURCE.view(), places=3):
        diff = diff_documents(SOURCE, rebuilt(mutant.document))
        assert diff.aligned_by == "text"
        # Without glyphs to follow, what has no text of its own can only be said to be gone.
        allowed = {
            *FAULTS[name].diff_kinds,
            *["missing"] * ("figure" in name or "formula" in name or "artifact" in name),
        }
        assert [each.kind in allowed for each in diff.changes] == [True], (
            mutant.message,
            [e.message for e in diff.changes],
        )


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_change_is_no_change(name):
    mutants = list(HARMLESS[name].mutants(SOURCE.view(), Latitude(("routes", "equals")), places=3))
    assert mutants
    for mutant in mutants:
        diff = diff_documents(SOURCE, mutant.document)
        assert [each.message for each in diff.changes] == []
        assert set(diff.metrics.values()) == {1} and diff.score == 100


def test_glyphs_are_followed_through_runs_that_are_cut_differently():
    whole = run("Yes Yes")
    glyphs = whole.glyphs()
    halves = [Content(1, (whole.part(part),)) for part in (glyphs[:4], glyphs[4:])]
    expected = document(el("P", Content(1, (whole,))))
    assert kinds(expected, document(el("P", *halves))) == []
    assert kinds(expected, document(*(el("P", half) for half in halves))) == ["split"]
    assert kinds(expected, document(el("P", halves[0]), el("Artifact", halves[1]))) == ["made an artifact"]


def test_several_faults_are_each_named_in_reading_order():
    expected = markdown(
        "# Title\n\nOne fine day.\n\nKept.\n\nA long paragraph. It has two parts.\n\nAlso kept.\n\nGone for good.\n"
    )
    actual = markdown(
        "## Title\n\nOne wet day.\n\nKept.\n\nA long paragraph.\n\nIt has two parts.\n\nAlso kept.\n"
    )
    assert changes(expected, actual) == [
        ("retagged", 'H1 "Title" is tagged as H2'),
        ("text changed", 'a P reads "One wet day." instead of "One fine day."'),
        (
            "split",
            'P "A long paragraph. It has two parts." is split into 2 P, the second being "It has two parts."',
        ),
        ("missing", 'P "Gone for good." is missing'),
    ]


@pytest.mark.parametrize(
    ("order", "message"),
    [
        ("BCDEA", 'P "A" is moved after P "E"'),
        ("EABCD", 'P "E" is moved before P "A"'),
        ("EBCDA", 'P "A" is moved: swapped with P "E"'),
        ("CDEAB", 'P "A" and the next block are moved after P "E"'),
        ("EDCBA", '5 blocks are moved out of order: P "E" is read before P "A"'),
    ],
)
def test_a_change_of_order_is_one_change(order, message):
    assert changes(markdown("\n\n".join("ABCDE")), markdown("\n\n".join(order))) == [("moved", message)]


def test_formats_differ_in_bullets_and_emphasis_without_a_change():
    item = el("LI", el("Lbl", text("\uf0b7", y=600)), el("LBody", text("Buy a ticket", 90, 600)))
    pdf = document(el("H1", "Guide"), el("P", "Very fine boats"), el("L", item))
    diff = diff_documents(pdf, markdown("# Guide\n\nVery **fine** boats\n\n* Buy a ticket\n"))
    assert diff.same
    assert set(diff.metrics.values()) == {1, None}


def test_spaces_and_hyphens_count_in_markdown():
    assert kinds(markdown("a well known fact"), markdown("a wellknown fact")) == ["spacing changed"]
    assert kinds(markdown("they re-sign"), markdown("they resign")) == ["text changed"]


@pytest.mark.parametrize(
    ("alt", "changed"), [("The three routes, drawn", False), ("A dog", True), ("image 1", True), (None, True)]
)
def test_alt_text_may_be_reworded_but_not_lost_or_replaced(alt, changed):
    picture = image((0, 0, 50, 50))
    found = kinds(
        document(el("Figure", picture, alt="Map of routes")), document(el("Figure", picture, alt=alt))
    )
    assert found == ["alt changed"] * changed


def test_a_header_row_that_each_page_repeats_counts_once():
    def rows(*parts):
        return [row for part in parts for row in part.kids]

    first = table([["Day", "Boats"], ["Mon", "6"]])
    second = table([["Day", "Boats"], ["Tue", "4"]], page=2)
    whole = document(el("Table", *rows(first), second.kids[1]), outside=list(second.kids[0].contents()))
    assert changes(whole, document(first, second)) == []


def test_later_rows_of_a_table_that_is_all_header_cells_are_compared():
    def rows(last):
        parts = table([["Day", "Boats"]]), table([["Mon", last]], page=2)
        return document(el("Table", *(row for part in parts for row in part.kids)))

    assert kinds(rows("six boats"), rows("ten boats")) == ["text changed"]


def test_a_repeated_header_row_with_another_span_is_a_change():
    first, second = (table([["Day", "Boats"], [day, "6"]], page=n) for n, day in enumerate(["Mon", "Tue"], 1))
    header, body = second.kids
    wide = el("TR", header.kids[0], replace(header.kids[1], attributes={"ColSpan": 2}))
    assert changes(document(first, second), document(first, el("Table", wide, body)))


def test_a_formula_in_the_link_of_a_figure_is_not_a_part_of_it():
    def linked(role):
        return document(el("Figure", el("Link", el(role, image((72, 500, 200, 600))))))

    assert changes(linked("Figure"), linked("Formula"))


def test_a_lost_row_with_a_dash_in_it_is_one_change():
    whole = table([["Day", "From", "To"], ["Mon", "6", "9"], ["Tue", "-", "8"]])
    shorter = document(el("Table", *whole.kids[:2]), outside=list(whole.kids[2].contents()))
    assert kinds(document(whole), shorter) == ["missing"]


def test_a_link_that_leads_elsewhere_is_named():
    assert changes(markdown("[times](https://a.example)"), markdown("[times](https://b.example)")) == [
        ("link changed", 'the link "times" to "https://a.example" is now "times" to "https://b.example"')
    ]


def test_fields_that_change_places_are_found():
    label, (a, b) = (
        text("Date:"),
        (Annotation("Widget", 1, n, field_name=name) for n, name in enumerate("ab")),
    )
    expected = document(el("P", label, el("Form", a), el("Form", b)))
    assert kinds(expected, document(el("P", label, el("Form", b), el("Form", a)))) == ["field changed"]


def test_what_could_not_be_read_is_never_the_same():
    broken = replace(SOURCE, unread=(Problem("a stream is broken", 2),))
    assert kinds(broken, broken) == ["unreadable", "unreadable"]
    untagged = replace(SOURCE, root=None)
    assert changes(SOURCE, untagged) == [("missing", "the actual document is not tagged")]
    assert not diff_documents(untagged, untagged).same


def test_the_title_the_language_and_the_parent_tree_are_compared():
    assert kinds(SOURCE, replace(SOURCE, title="Other")) == ["document changed"]
    assert kinds(SOURCE, replace(SOURCE, lang="de")) == ["language changed"]
    assert kinds(SOURCE, replace(SOURCE, lang="en-GB")) == []
    assert kinds(SOURCE, replace(SOURCE, parent_tree_problems=[Problem("wrong", 1)])) == ["document changed"]


def test_an_empty_output_lacks_each_block():
    diff = diff_documents(markdown("# One\n\nTwo\n\nThree"), markdown(""))
    assert [each.code for each in diff.changes] == ["heading_missing", "text_missing", "text_missing"]
    assert set(diff.metrics.values()) == {0, None}


def test_a_page_number_that_is_left_unmarked_is_a_change_and_so_is_the_reverse():
    body, number = el("P", text("Body")), text("Page 1", y=20, artifact=True)
    marked, bare = (document(body, outside=[replace(number, artifact=each)]) for each in (True, False))
    assert changes(marked, bare) == [
        ("left unmarked", '"Page 1" was an artifact, and is now neither that nor tagged')
    ]
    assert kinds(bare, marked) == ["made an artifact"]
    assert kinds(bare, bare) == []


def test_a_swallowed_paragraph_is_hidden_though_its_link_stays_visible():
    picture, words = image((0, 0, 50, 50)), text("Boats leave on the hour, as listed in", y=600)
    paragraph = el("P", words, el("Link", text("the timetable", 300, 600)))
    expected = document(el("Figure", picture, alt="Map"), paragraph)
    actual = document(el("Figure", picture, paragraph, alt="Map"))
    assert kinds(expected, actual) == kinds(expected, rebuilt(actual)) == ["hidden"]


def test_a_figure_keeps_its_turn_when_it_takes_in_text_that_is_painted_earlier():
    words, first, second = text("Painted first"), image((0, 0, 9, 9)), image((20, 0, 29, 9))
    label = text("Logos", y=500)

    def tagged(*swallowed):
        figures = el("Figure", first, alt="One"), el("Figure", second, *swallowed, alt="Two")
        return document(*([] if swallowed else [el("P", words)]), el("P", label, *figures))

    assert kinds(tagged(), tagged(words)) == ["hidden"]


def test_a_link_with_no_text_cannot_be_lost_unseen():
    body, annotation = el("P", text("Body")), Annotation("Link", 1, 0, target="https://a.example")
    assert changes(document(el("Link", annotation), body), document(body, outside=[annotation])) == [
        ("link changed", 'the link with no text to "https://a.example" is lost')
    ]


def test_rows_in_an_element_that_is_no_wrapper_leave_the_grid():
    whole = table([["Day", "Boats"], ["Mon", "6"]])
    assert kinds(document(whole), document(el("Table", el("Quote", *whole.kids)))) == ["grid changed"]


def test_an_item_that_leaves_its_place_in_the_list_is_named():
    first, second = numbered_list(["Buy", "Wait"]).kids
    expected = document(el("L", first, second))
    assert changes(expected, document(el("L", el("LI", *first.kids, second)))) == [
        ("nesting changed", 'LI "2. Wait" is at depth 2, not 1')
    ]
    assert changes(expected, document(el("L", first), second)) == [
        ("nesting changed", 'LI "2. Wait" is outside its L')
    ]


def test_a_list_in_a_cell_is_followed_out_of_it_and_adds_nothing_to_a_retagged_table():
    steps, name = numbered_list(["Buy", "Wait"]), text("Steps", y=600)
    expected = document(el("Table", el("TR", el("TD", name, steps))))
    assert kinds(expected, document(el("Table", el("TR", el("TD", name))), steps)) == ["nesting changed"]
    assert kinds(expected, document(el("L", el("LI", name, steps)))) == ["retagged"]


def test_a_label_before_a_paragraph_that_is_made_plain_text_is_no_split():
    number, body = text("1."), el("LBody", el("P", text("Buy", 90)), el("P", text("Wait", 90, 680)))
    expected, actual = (document(el("L", el("LI", el(role, number), body))) for role in ("Lbl", "Span"))
    assert kinds(expected, actual) == ["label changed"]


def test_a_heading_that_takes_in_a_paragraph_around_a_note_is_one_change():
    title, start, note, end = (text(each, y=700 - 20 * at) for at, each in enumerate("ABCD"))
    kids = start, el("Note", note), end
    assert kinds(document(el("H1", title), el("P", *kids)), document(el("H1", title, *kids))) == ["merged"]


@pytest.mark.parametrize("page", [1, 2])
def test_one_retagged_cell_of_a_repeated_header_row_is_one_change(page):
    parts = [table([["Day", "Boats"], [day, "6"]], page=n) for n, day in enumerate(["Mon", "Tue"], 1)]
    expected = document(*parts)
    header, body = parts[page - 1].kids
    demoted = el("TR", replace(header.kids[0], role="TD"), header.kids[1])
    parts[page - 1] = el("Table", demoted, body)
    for first, second in ((expected, document(*parts)), (document(*parts), expected)):
        assert [(each.kind, each.page) for each in diff_documents(first, second).changes] == [
            ("retagged", page)
        ]


BLANK = "<table><tr><td></td><td></td></tr><tr><td></td><td></td></tr></table>"


@pytest.mark.parametrize(
    ("blank", "name"),
    [
        ("<table></table>", "Table with no rows"),
        ("| | |\n|-|-|", "Table with no rows"),
        (BLANK, "Table with 2 blank rows"),
    ],
)
def test_a_table_that_holds_nothing_is_extra_or_missing(blank, name):
    kept = "One\n\n<table><tr><td></td></tr></table>\n\nTwo\n\n"
    without, with_it = markdown(kept), markdown(kept + blank)
    assert changes(without, with_it) == [("extra", f"extra {name}")]
    assert changes(with_it, without) == [("missing", f"{name} is missing")]
    assert changes(with_it, with_it) == []


@pytest.mark.parametrize("content", ["Fare", "<img src=a.png alt=Map>"])
def test_a_table_and_its_only_content_make_one_change(content):
    filled = markdown("One\n\n" + BLANK.replace("<td>", f"<td>{content}", 1))
    assert kinds(filled, markdown(f"One\n\n{BLANK}")) == kinds(filled, markdown("One")) == ["missing"]


def test_thirty_retagged_paragraphs_are_thirty_located_faults():
    lines = [text(f"Paragraph number {number}.", y=720 - 20 * number) for number in range(30)]
    source, retagged = (document(*(el(role, line) for line in lines)) for role in ("P", "H2"))
    spec = {"spec_version": 1, "flow": [{"P": line.painted} for line in lines]}
    for faults in (
        diff_documents(source, retagged).changes,
        tagcorpus.score(retagged, spec).results[0].faults,
    ):
        assert all(isinstance(each, tagcorpus.Fault) for each in faults)
        assert [(each.code, each.page, each.places[0].box) for each in faults] == [
            ("heading_extra", 1, line.box) for line in lines
        ]
        assert len({each.subject for each in faults}) == 30


def test_what_is_missing_is_located_where_it_should_be():
    lines = [text(f"Paragraph number {number}.", y=720 - 20 * number) for number in range(3)]
    source = document(*(el("P", line) for line in lines))
    lacking = document(el("P", lines[0]), el("P", lines[2]), outside=[lines[1]])
    spec = {"spec_version": 1, "flow": [{"P": line.painted} for line in lines]}
    for (fault,) in (
        diff_documents(source, lacking).changes,
        tagcorpus.score(lacking, spec).results[0].faults,
    ):
        assert (fault.code, fault.places) == ("text_missing", ((1, lines[1].box, None, True),))


@pytest.mark.parametrize(
    ("y", "is_shown", "codes"), [(300, True, ["text_unseen"]), (700, True, []), (300, False, [])]
)
def test_an_invisible_copy_stands_for_text_only_where_it_lies_over_it_or_on_a_scan(y, is_shown, codes):
    words = "Tickets are valid all day."
    copy = run(words, y=y)
    copy = Content(1, (copy._replace(style=copy.style._replace(invisible=True)),))
    actual = document(el("P", copy), outside=[text(words, artifact=True)] * is_shown)
    assert [each.code for each in diff_documents(document(el("P", text(words))), actual).changes] == codes
    assert diff_documents(actual, actual).same


@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_row_without_cells_is_an_extra_row_to_diff_and_inspect(place):
    rows = table([["Port", "Fare"], ["Oban", "3"]]).kids
    right, wrong = document(el("Table", *rows)), document(el("Table", *rows[:place], el("TR"), *rows[place:]))
    assert [each.code for each in diff_documents(right, wrong).changes] == ["table_row_extra"]
    assert [len(inspecting.faults(each, "table_row_extra")) for each in (right, wrong)] == [0, 1]
