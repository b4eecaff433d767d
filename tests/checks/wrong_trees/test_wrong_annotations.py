"""Faults of links, fields and the ParentTree that people have reported against producers and taggers."""

import pikepdf
import pytest

from support.wrong_trees import Retagging, assert_caught, pdf, with_objects_changed

HANDBOOK = pdf("handbook.typst-0.15.2")
FORM = pdf("form.weasyprint-70.0")


@pytest.fixture
def edit():
    return Retagging(HANDBOOK)


def test_the_annotation_is_outside_its_link(edit):
    (link,) = edit.all("Link", "the harbour website")
    edit.remove(link.annotations[0])
    edit.add_after(link.element, link.annotations[0])
    assert_caught(HANDBOOK, edit.written(), "link_broken")


def test_there_is_no_link(edit):
    link = edit.first("Link", "the harbour website")
    edit.put(link, *link.contents())
    assert_caught(HANDBOOK, edit.written(), "link_missing")


def test_contents_entries_lose_their_links(edit):
    for entry in edit.all("TOCI"):
        edit.update(entry.element, kids=tuple(entry.element.contents()))
    assert_caught(HANDBOOK, edit.written(), "link_missing")


def test_contents_entries_point_at_nothing():
    def misdirect(opened):
        inward = [each for each in opened.pages[0].Annots if "/Dest" in each or each.A.S == "/GoTo"]
        assert len(inward) == 5
        for annotation in inward:
            annotation.Dest = pikepdf.String("no-such-place")
            if "/A" in annotation:
                del annotation.A

    assert_caught(HANDBOOK, with_objects_changed(HANDBOOK, misdirect), "link_target_wrong")


def test_a_widget_is_outside_any_form_element():
    edit = Retagging(FORM)
    form = edit.first("Form")
    edit.put(form, *form.kids)
    assert_caught(FORM, edit.written(), "field_missing")


def test_a_widget_has_no_name():
    def unname(opened):
        widget = next(each for each in opened.pages[0].Annots if "/TU" in each)
        del widget.TU
        numbers = list(opened.Root.StructTreeRoot.ParentTree.Nums)
        form = numbers[numbers.index(widget.StructParent) + 1]
        for holder, key in ((form, "/Alt"), (widget, "/Contents")):
            if key in holder:
                del holder[key]

    assert_caught(FORM, with_objects_changed(FORM, unname), "field_broken")


def test_a_page_and_an_annotation_share_one_key():
    def share(opened):
        opened.pages[0].Annots[0].StructParent = opened.pages[0].StructParents

    assert_caught(HANDBOOK, with_objects_changed(HANDBOOK, share), "parent_tree_broken")


def test_the_entry_of_an_annotation_points_at_the_annotation_itself():
    def loop(opened):
        annotation, numbers = opened.pages[0].Annots[0], opened.Root.StructTreeRoot.ParentTree.Nums
        numbers[list(numbers).index(annotation.StructParent) + 1] = annotation

    assert_caught(HANDBOOK, with_objects_changed(HANDBOOK, loop), "parent_tree_broken")
