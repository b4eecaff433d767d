"""Faults of tables, lists, notes and captions that people have reported against producers and taggers."""

from copy import deepcopy
from dataclasses import replace

import pytest

from support.wrong_trees import Retagging, assert_caught, pdf, strict_draft
from tagcorpus.engine.edit.cutting import with_runs
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.spec.load import score_document

HANDBOOK = pdf("handbook.typst-0.15.2")


@pytest.fixture
def edit():
    return Retagging(HANDBOOK)


def test_weasyprint_70_makes_three_tables_of_one_over_three_pages():
    wrong = pdf("long-table.weasyprint-70.0")
    mending = Retagging(wrong)
    first, *others = (table.element for table in mending.all("Table"))
    assert len(others) == 2
    mending.update(first, kids=first.kids + tuple(kid for table in others for kid in table.kids))
    for table in others:
        mending.remove(table)
    right = mending.written()
    spec = deepcopy(strict_draft(right))
    # Writing the file also mended its IDTree, which is another matter.
    assert [each.id for each in score_document(read_document(wrong), spec).failures] == ["no_new_faults"]
    spec["tables"][0]["continuation"] = "forbid"
    assert_caught(right, wrong, "table_split", spec)


def test_header_cells_lose_their_scope():
    def retagged(scopes):
        """The first column heads its rows. With no Scope, nothing says that the corner heads a row too."""
        edit = Retagging(HANDBOOK)
        for number, row in enumerate(edit.all("Table", "Berth")[0].children):
            for column, cell in enumerate(row.children):
                scope = "Column" if number == 0 else "Row" if column == 0 else None
                attributes = {"Scope": scope} if scope and scopes else {}
                edit.retag(cell.element, "TH" if scope else "TD", attributes=attributes)
        return edit.written()

    assert_caught(retagged(scopes=True), retagged(scopes=False), "headers_undetermined")


def test_each_header_cell_holds_its_copies_from_every_page(edit):
    later_pages = edit.view.document.pages[3:]
    repeats = [
        each for page in later_pages for each in page.contents if each.artifact and "Night" in each.painted
    ]
    copies = [each for page in later_pages for each in page.contents if each.artifact and each.runs]
    assert repeats
    words = {content: [with_runs(content, [run]) for run in content.runs] for content in copies}
    headers = {cell.text: cell.element for cell in edit.all("Table", "Length")[0].children[0].children}
    for content, parts in words.items():
        if any(part.painted in headers for part in parts):
            edit.repaint(content, [*parts, replace(content, runs=())])
    for text, cell in headers.items():
        edit.update(
            cell, kids=(*cell.kids, *(p for parts in words.values() for p in parts if p.painted == text))
        )
    assert_caught(HANDBOOK, edit.written(), "cell_text_wrong")


def test_plain_text_becomes_a_table(edit):
    first, second = edit.first("P", "The office listens"), edit.first("P", "Berths are given")
    edit.put(first, edit.new("Table", [edit.new("TR", [edit.new("TD", [each])]) for each in (first, second)]))
    edit.remove(second)
    assert_caught(HANDBOOK, edit.written(), "table_extra")


def test_a_shaded_table_becomes_an_image_with_no_alt_text(edit):
    table = edit.first("Table", "Berth")
    edit.put(table, edit.new("Figure", table.contents()))
    assert_caught(HANDBOOK, edit.written(), "table_missing")


def test_there_is_no_label_and_the_bullet_comes_after_the_text(edit):
    for item in edit.all("LI"):
        label, body = item.element.children
        edit.update(item.element, kids=(replace(body, kids=body.kids + label.kids),))
    assert_caught(HANDBOOK, edit.written(), "order_inside_block")


def test_items_hang_from_the_document_instead_of_their_list(edit):
    whole = edit.first("L")
    edit.put(whole, replace(whole, kids=()), *whole.kids)
    assert_caught(HANDBOOK, edit.written(), "list_missing")


def test_the_label_of_a_note_is_empty_and_its_number_is_in_its_text(edit):
    label = edit.first("Note", "1").children[0]
    edit.put(label, replace(label, kids=()), *label.kids)
    assert_caught(HANDBOOK, edit.written(), "list_label_wrong")


def test_a_note_cited_in_a_table_cell_hangs_from_the_root(edit):
    note = edit.first("Note", "2")
    edit.remove(note)
    edit.add_after(edit.view.root.element.children[0], note)
    assert_caught(HANDBOOK, edit.written(), "order_changed")


def test_all_captions_are_tagged_together_away_from_their_figures(edit):
    captions = [caption.element for caption in edit.all("Caption")]
    for caption in captions:
        edit.remove(caption)
    edit.add_after(edit.first("P", "Both berths"), *captions)
    assert_caught(HANDBOOK, edit.written(), "caption_detached")
