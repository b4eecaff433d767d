"""Faults of order, extent and wording that people have reported against producers and taggers."""

from dataclasses import replace

import pytest

from support.wrong_trees import Retagging, assert_caught, pdf, with_objects_changed
from tagcorpus.engine.edit.cutting import cut
from tagcorpus.engine.model import Content

HANDBOOK = pdf("handbook.typst-0.15.2")


@pytest.fixture
def edit():
    return Retagging(HANDBOOK)


def test_a_clipped_box_is_tagged_after_the_blocks_that_follow_it(edit):
    box = edit.first("P", "The office listens")
    edit.remove(box)
    edit.add_after(edit.first("P", "Tide times"), box)
    assert_caught(HANDBOOK, edit.written(), "order_changed")


def test_typst_0_14_tags_emphasised_words_ahead_of_their_sentence():
    assert_caught(pdf("emphasis.typst-0.15.2"), pdf("emphasis.typst-0.14.2"), "order_inside_block")


def test_weasyprint_69_puts_a_nested_list_before_the_text_of_its_item():
    assert_caught(pdf("nested-list.weasyprint-70.0"), pdf("nested-list.weasyprint-69.0"), "order_changed")


def test_floating_figures_are_gathered_at_the_end(edit):
    floats = [edit.ancestry.holders[figure.element][0] for figure in edit.all("Figure")]
    for each in floats:
        edit.remove(each)
    edit.add_after(edit.first("P", "Dues are paid"), *floats)
    assert_caught(HANDBOOK, edit.written(), "order_changed")


def test_one_paragraph_holds_several(edit):
    first, second = edit.first("P", "The office listens"), edit.first("P", "Berths are given")
    edit.update(first, kids=first.kids + second.kids)
    edit.remove(second)
    assert_caught(HANDBOOK, edit.written(), "blocks_merged")


def test_a_paragraph_holds_only_its_first_line(edit):
    paragraph = edit.first("P", "Visiting skippers")
    second_line = next(each for each in paragraph.contents() if each.painted.startswith("fore entering"))
    edit.put(paragraph, *cut(edit, paragraph, {second_line}))
    assert_caught(HANDBOOK, edit.written(), "paragraph_split")


def test_heading_levels_follow_font_size(edit):
    for right, wrong in (("H2", "H4"), ("H3", "H6")):
        for heading in edit.all(right):
            edit.retag(heading.element, wrong)
    assert_caught(HANDBOOK, edit.written(), "heading_level_wrong")


def test_an_equation_becomes_a_heading(edit):
    edit.retag(edit.first("Formula"), "H3", alt=None)
    assert_caught(HANDBOOK, edit.written(), "formula_missing")


def test_the_number_of_an_equation_drops_out_of_the_tree(edit):
    """Typst puts the number in the Formula, where it is not read either."""
    (number,) = [each for each in edit.first("Formula").contents() if each.painted == "(1)"]
    edit.remove(number)
    dropped = edit.written()
    edit.add_after(edit.first("Formula"), edit.new("P", [number]))
    right = edit.written()
    assert_caught(right, dropped, "text_missing")
    assert_caught(right, HANDBOOK, "text_hidden")


def test_words_run_together_at_line_ends(edit):
    for content in edit.first("P", "Visiting skippers").contents():
        if content.painted.endswith(" "):
            edit.drop_glyphs(content, slice(-1, None))
    assert_caught(HANDBOOK, edit.written(), "words_not_intact")


def test_line_break_hyphens_stay_in_the_text():
    def spell_hyphens(opened):
        """Typst maps the hyphen at a line break to a soft one, which no reader says."""
        changed = 0
        for font in opened.pages[0].Resources.Font.values():
            mapping = font.ToUnicode.read_bytes()
            changed += mapping.count(b"<00AD>")
            font.ToUnicode.write(mapping.replace(b"<00AD>", b"<002D>"))
        assert changed

    assert_caught(HANDBOOK, with_objects_changed(HANDBOOK, spell_hyphens), "words_not_intact")


def test_a_foreign_passage_has_no_language(edit):
    paragraph = edit.first("P", "The keeper")
    for element in paragraph.elements():
        edit.update(element, lang=None)
    for content in paragraph.contents():
        plain = replace(content, runs=tuple(run._replace(lang=None) for run in content.runs))
        edit.repaint(content, [plain])
        edit.put(content, plain)
    assert_caught(HANDBOOK, edit.written(), "language_wrong")


def test_weasyprint_70_drops_an_inline_language():
    wrong = pdf("inline-language.weasyprint-70.0")
    mending = Retagging(wrong)
    (french,) = [each for each in mending.first("P").contents() if "bienvenue" in each.painted]
    mending.put(french, mending.new("Span", [french], lang="fr"))
    assert_caught(mending.written(), wrong, "language_wrong")


def test_page_numbers_are_neither_tagged_nor_artifacts(edit):
    for page in edit.view.document.pages:
        (number,) = [each for each in page.contents if each.artifact and each.painted == str(page.number)]
        edit.repaint(number, [Content(number.page, number.runs)])
        edit.remove(number)
    assert_caught(HANDBOOK, edit.written(), "untagged_text")
