"""Faults in other forms than their usual one, each beside the right document that looks most like it."""

import re

import pytest

import tagcorpus
from support.environment import CASES
from support.inspecting import codes, faults
from support.pdfs import PdfBuilder, element, marked, object_reference, show, simple_pdf
from support.trees import document, el, text

SENTENCE = "All tickets are valid for the whole of the day on which they are bought."
PROSE = (
    "The office staff find the first file difficult, and a different effort is offered "
    "at the station at meeting time for the national edition."
)


@pytest.mark.parametrize(
    ("ligature", "sign"),
    [*(("ti", s) for s in "&,.:/=AƟ"), *(("fi", s) for s in '!"®Þ'), *(("ff", s) for s in "?¤↵")],
)
def test_a_ligature_is_found_whatever_it_maps_to(ligature, sign):
    (fault,) = faults(document(el("P", text(PROSE.replace(ligature, sign)))), "garbled_text")
    assert sign in fault.message


@pytest.mark.parametrize(
    "words",
    [
        PROSE,
        PROSE.replace("fi", "ﬁ"),
        "Call savePng, makePng or asPng, and then addOn.",
        "An add-on, a hands-on class and a follow-on course (at one time) (or not) (and so on).",
        "See example.org, index.html and and/or his/her input/output at node.js today.",
        "Die Größe der Straße ist für größere Wagen mäßig, außer große Füße.",
    ],
)
def test_other_signs_in_words_are_no_ligatures(words):
    assert not faults(document(el("P", text(words))), "garbled_text")


@pytest.mark.parametrize(("said", "is_hidden"), [("Wrong words entirely", True), (SENTENCE, False)])
@pytest.mark.parametrize("holder", ["mark", "inner mark", "Reference"])
def test_actual_text_that_says_something_else(holder, said, is_hidden):
    entry, shown = f"/ActualText ({said})", show(SENTENCE)
    inner = f"/Span <<{entry}>> BDC {shown} EMC" if holder == "inner mark" else shown
    content = marked(0, inner, extra=entry * (holder == "mark"))
    kid = element(holder, 0, extra=entry) if holder == "Reference" else 0
    assert len(faults(simple_pdf(content, element("P", kid)), "text_hidden")) == is_hidden


@pytest.mark.parametrize(
    ("lang", "is_wrong"),
    [("English", True), ("x-none", True), ("und", True), ("us", True), ("en-US", False), ("pcm", False)],
)
def test_a_lang_of_the_right_form_that_names_no_language(lang, is_wrong):
    pdf = PdfBuilder()
    pdf.page(marked(0, show(PROSE, size=6)))
    assert ("language_wrong" in codes(pdf.build(element("P", 0), catalog=f"/Lang ({lang})"))) == is_wrong


def annotated(role, entries):
    pdf = PdfBuilder()
    annotation = pdf.add(f"<</Type /Annot /Rect [72 600 200 615] {entries}>>")
    pdf.page(marked(0, show(SENTENCE)), extra=f"/Annots [{annotation}] /Tabs /S")
    return pdf.build(element("P", 0, element(role, object_reference(annotation))))


@pytest.mark.parametrize("name", ["undefined", "undefined_2", "Text1", "Check Box2", "{{ label }}"])
def test_a_name_that_a_program_left_is_none(name):
    assert "field_name_placeholder" in codes(
        annotated("Form", f"/Subtype /Widget /FT /Tx /T (a) /TU ({name})")
    )
    assert "link_without_description" in codes(annotated("Link", f"/Subtype /Link /Contents ({name})"))


@pytest.mark.parametrize("name", ["Description", "Photo", "None", "Line 1", "Text of the notice"])
def test_a_field_or_link_may_be_called_what_a_figure_may_not(name):
    assert "field_name_placeholder" not in codes(
        annotated("Form", f"/Subtype /Widget /FT /Tx /T (a) /TU ({name})")
    )
    assert "link_without_description" not in codes(annotated("Link", f"/Subtype /Link /Contents ({name})"))


@pytest.mark.parametrize(
    ("alt", "is_none"),
    [
        *((alt, True) for alt in ["Chart 3", "Rectangle 12", "Straight Connector 7", "Asset 3@2x"]),
        *((alt, False) for alt in ["Rectangle", "Chart 3: fares by year", "Group 5 at the pier"]),
    ],
)
def test_the_default_name_of_a_shape_is_no_alt_text(alt, is_none):
    pdf = simple_pdf(marked(0, "72 500 100 100 re f"), element("Figure", 0, extra=f"/Alt ({alt})"))
    assert ("figure_without_alt" in codes(pdf)) == is_none


@pytest.mark.parametrize("scope", ["Column", "Row"])
def test_scope_in_a_second_row_of_headers(scope):
    top = el("TR", el("TH", "Prices", Scope="Column", ColSpan=2))
    second = el("TR", el("TH", "Peak", Scope=scope), el("TH", "Offpeak", Scope=scope))
    table = el("Table", top, second, el("TR", el("TD", "10"), el("TD", "5")))
    assert ("cell_headers_wrong" in codes(document(table))) == (scope == "Row")


def test_an_empty_first_row_is_no_table_of_its_own():
    found = codes(CASES / "empty_helper_row" / "wrong.pdf")
    assert "table_row_extra" in found
    assert "tables_merged" not in found


@pytest.mark.parametrize("is_centred", [True, False])
def test_an_author_over_an_address_is_no_heading_over_text(is_centred):
    lines = [("Author One", 55.0, "F2"), ("The Harbour Institute", 94.5, "F1")]
    stack = "".join(
        show(line, 200 - is_centred * width / 2, 700 - 12 * n, font=font)
        for n, (line, width, font) in enumerate(lines)
    )
    content = marked(0, stack) + marked(1, show("Fares", y=640, font="F2")) + marked(2, show(SENTENCE, y=620))
    pdf = simple_pdf(content, element("P", 0), element("H1", 1), element("P", 2))
    assert ("blocks_merged" in codes(pdf)) != is_centred


@pytest.mark.parametrize("has_formula", [True, False])
def test_a_sentence_goes_on_after_a_formula_on_the_next_page(has_formula):
    pdf = PdfBuilder()
    opening = show(SENTENCE + " ", y=212) + show("The demand for them in any week is", y=200)
    pdf.page(marked(0, opening) + marked(1, show("d = a - bp", 200, 180)) * has_formula)
    pdf.page(marked(0, show("where the price is that of a single ticket.")))
    formula = [element("Formula", 1, extra="/Alt (d is a minus b p)")] * has_formula
    tree = element("Document", element("P", 0), *formula, element("P", 0, page=2))
    assert ("paragraph_split" in codes(pdf.build(tree))) != has_formula


def test_a_missing_id_tree_is_one_fault():
    (fault,) = faults(CASES / "headers_across_pages" / "one-page.pdf", "reference_broken")
    assert fault.places


@pytest.mark.parametrize(("heights", "impact"), [([770, 20], "minor"), ([770, 400], "serious")])
def test_a_running_header_that_is_cut_off_from_the_tree_costs_little(heights, impact):
    pdf = PdfBuilder()
    lost = "".join(marked(n, show("Annual report", y=y)) for n, y in enumerate(heights, 1))
    pdf.page(marked(0, show(SENTENCE)) + lost)
    pdf.build(element("P", 0), element("P", 1, 2))
    root = pdf.objects[2].decode()
    pdf.set(pdf.tree_root, re.sub(r"(/K \[\d+ 0 R) \d+ 0 R", r"\1", root))
    (fault,) = faults(pdf.serialise(), "parent_tree_broken")
    assert fault.impact == impact


@pytest.mark.parametrize("role", ["Aside", "DocumentFragment", "Sidebar"])
def test_a_wrapper_of_pdf_2_in_an_older_file_is_only_a_grouping(role):
    pdf = simple_pdf(marked(0, show(SENTENCE)), element("Document", element(role, element("P", 0))))
    is_wrapper = role != "Sidebar"
    assert ("unmapped_role" in codes(pdf)) != is_wrapper
    house_style = {"spec_version": 1, "inspect": {"grouping_not_standard": "error"}}
    assert tagcorpus.score(pdf, house_style).passed != is_wrapper


@pytest.mark.parametrize(
    ("words", "is_doubted"), [("運賃について", True), ("該当する場合は、以下の欄に記入してください。", False)]
)
def test_the_level_of_a_sentence_without_spaces_is_not_doubted(words, is_doubted):
    kids = []
    for n, (role, title) in enumerate([("H1", "時刻表"), ("H1", "航路図"), ("H2", words)]):
        kids += [el(role, text(title, y=700 - 60 * n, size=14)), el("P", text(SENTENCE, y=680 - 60 * n))]
    assert ("heading_level_wrong" in codes(document(*kids))) == is_doubted
