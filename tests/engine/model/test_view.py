from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.specimen import specimen
from support.trees import document, el, image, text
from tagcorpus.engine.model import Element, Marking
from tagcorpus.engine.model.dump import document_json
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
from tagcorpus.engine.model.tables import grid_of


def blocks(*elements):
    return [(block.role, block.text) for block in document(*elements).view().blocks]


def test_inline_elements_stay_in_their_block_and_inner_blocks_cut_it():
    assert blocks(el("P", "See", el("Link", "this"), el("Note", "A note"), "too")) == [
        ("P", "See this"),
        ("Note", "A note"),
        ("P", "too"),
    ]


def test_loose_text_is_an_anonymous_paragraph_cut_only_by_grouping_wrappers():
    loose = el("Sect", el("Span", "a"), el("Link", "b"), el("Div", "c"), el("H1", "d"), el("NonStruct", "e"))
    assert blocks(loose) == [("P", "a b"), ("P", "c"), ("H1", "d"), ("P", "e")]


def test_only_the_single_paragraph_of_a_cell_is_see_through():
    row = el("TR", el("TD", el("Div", el("P", "a"))), el("TD", el("P", "b"), el("P", "c")))
    assert blocks(el("Table", row)) == [("TD", "a"), ("P", "b"), ("P", "c")]


def test_a_figure_reads_as_its_alt_and_shows_only_captions_links_and_forms():
    inner = el("H1", "hidden"), el("Div", el("Caption", el("H2", "shown"))), el("L", el("LI", "gone"))
    view = document(el("Figure", *inner, alt="A map")).view()
    assert view.root.text == "A map shown"
    assert [node.role for node in view.nodes[1:]] == ["Figure", "Caption"]
    assert blocks(el("Formula", el("Caption", "x"), alt="Ex")) == [("Formula", "Ex")]


def test_a_wrappers_language_and_actual_text_apply_to_what_it_holds():
    view = document(el("Div", el("P", el("Span", "Cr0", "eso", actual_text="Croeso")), lang="cy")).view()
    assert [(node.text, node.lang) for node in view.with_role("P")] == [("Croeso", "cy")]


@pytest.mark.parametrize(
    ("painted", "actual", "forms"),
    [
        ("O\ufffdce", "Office", ("O\ufffdce", "Office")),
        ("Œ", "OE", ("Œ", "OE")),
        ("Fares", "Prices", ("Prices",)),
        ("Fares", "", ("",)),
        ("12", "13", ("13",)),
        ("no", "ok", ("ok",)),
    ],
)
def test_painted_text_is_a_form_unless_the_replacement_hides_or_changes_words(painted, actual, forms):
    assert document(el("P", text(painted, actual=actual))).view().blocks[0].forms == forms


def test_spaces_are_inferred_from_gaps_and_line_breaks_only():
    pieces = text("time"), text("table", 92), text("for", 121), text("win-", y=686), text("ter", y=672)
    assert blocks(el("P", *pieces)) == [("P", "timetable for win-ter")]


def test_every_content_is_tagged_an_artifact_or_unmarked():
    tagged, in_element, marked, stray = text("a"), text("b"), text("c", artifact=True), text("d")
    view = document(el("P", tagged), el("Artifact", in_element), outside=[marked, stray]).view()
    expected = [Marking.TAGGED, Marking.ARTIFACT, Marking.ARTIFACT, Marking.UNMARKED]
    assert [view.marking(each) for each in (tagged, in_element, marked, stray)] == expected


def test_a_declared_box_counts_only_for_an_element_that_paints_nothing():
    declared = {"BBox": (0, 0, 500, 500), "page": 1}
    view = document(el("Figure", image((1, 2, 3, 4)), **declared), el("Figure", **declared)).view()
    assert [node.bbox for node in view.with_role("Figure")] == [(1, 2, 3, 4), (0, 0, 500, 500)]


def test_a_role_that_is_not_tolerated_is_seen():
    view = document(el("Sect", el("P", "a"))).view(DEFAULT_WRAPPERS - {"Sect"})
    assert view.with_role("P")[0].path == "Sect > P"


def test_cells_are_placed_around_spans():
    rows = [el("TD", "a", RowSpan=2), el("TD", "b", ColSpan=2)], [el("TD", "c"), el("TD", "d", RowSpan=9)]
    grid = grid_of(document(el("Table", *(el("TR", *row) for row in rows))).view().with_role("Table")[0])
    places = [(cell.row, cell.column, cell.rowspan) for cell in grid.cells]
    assert (grid.columns, places) == (3, [(0, 0, 2), (0, 1, 1), (1, 1, 1), (1, 2, 1)])


def test_nothing_recurses_on_depth():
    shallow = document(el("P", "deep"))
    root = shallow.root.kids[0]
    for _ in range(3000):
        root = el("BlockQuote", root)
    deep = replace(shallow, root=replace(shallow.root, kids=(root,)))
    assert deep.view().with_role("P")[0].text == document_json(deep)["root"]["text"] == "deep"


SPECIMEN = specimen()


@given(st.randoms(use_true_random=False))
def test_wrapping_elements_never_changes_the_view(random):
    def wrapped(element):
        kids = [wrapped(kid) if isinstance(kid, Element) else kid for kid in element.kids]
        for place, kid in enumerate(kids):
            if isinstance(kid, Element) and element.role not in DEFAULT_WRAPPERS and random.random() < 0.1:
                kids[place] = el(random.choice(sorted(DEFAULT_WRAPPERS)), kid)
        return replace(element, kids=tuple(kids))

    def seen(doc):
        return [(node.path, node.text) for node in doc.view().nodes]

    assert seen(replace(SPECIMEN, root=wrapped(SPECIMEN.root))) == seen(SPECIMEN)
