import pytest

import tagcorpus
from support.pdfs import PdfBuilder, element, marked, show
from support.scoring import drafted_invariant, score
from support.trees import document, el, text
from tagcorpus.engine.model import Annotation


def form(*roles):
    def field(index, role):
        box = (150, 400 - 30 * index, 250, 412 - 30 * index)
        widget = Annotation(
            "Widget", 1, index, box, field_name=f"f{index}", field_type="Tx", accessible_name="Name"
        )
        return el("P", text("Your name:", y=box[1]), el(role, widget))

    return document(*(field(*each) for each in enumerate(roles)))


def codes(doc, option):
    failures = score(doc, invariants=[{"no_new_faults": option}]).failures
    return [fault.code for each in failures for fault in each.faults]


def test_a_draft_allows_the_errors_of_its_source_and_no_more():
    (option,) = drafted_invariant(form("Form", "Span", "Form"), "no_new_faults")
    assert option["allow"]["field_missing"] == 1
    assert codes(form("Form", "Span", "Form"), option) == codes(form("Form", "Form", "Form"), option) == []
    (failure,) = score(form("Form", "Span", "Span"), invariants=[{"no_new_faults": option}]).failures
    assert [(fault.code, fault.places[0].box[1]) for fault in failure.faults] == [("field_missing", 340)]


def test_a_wrapper_is_no_fault_but_a_stray_paragraph_is():
    def grid(wrap):
        return document(el("Table", el("TR", wrap(el("TD", "One")), el("TD", "Two"))))

    (option,) = drafted_invariant(grid(lambda cell: cell), "no_new_faults")
    assert codes(grid(lambda cell: el("Div", cell)), option) == []
    assert "table_parts_misplaced" in codes(grid(lambda cell: el("P", cell)), option)


def test_a_second_row_group_is_no_fault():
    rows = [el("TR", el("TD", words)) for words in ("One", "Two", "Three")]
    grouped = document(el("Table", el("THead", rows[0]), el("THead", rows[1]), el("TBody", rows[2])))
    assert not score(grouped, inspect={"table_parts_misplaced": "error"}).passed
    assert codes(grouped, *drafted_invariant(document(el("Table", *rows)), "no_new_faults")) == []


def test_a_fault_that_another_assertion_finds_fails_once_and_its_neighbour_is_not_excused():
    invariants = [{"no_new_faults": {"allow": {"tab_order": True}}}]
    report = score(form("Span", "Span"), forms=[{"field": "f0"}], invariants=invariants)
    found = [
        (each.id, fault.code, fault.places[0].box[1]) for each in report.failures for fault in each.faults
    ]
    assert found == [("field-1", "field_missing", 400), ("no_new_faults", "field_missing", 370)]
    alone = score(form("Span", "Span"), invariants=invariants).failures[0].faults
    assert report.failures[0].faults[0].covers == (alone[0].subject,)


def test_an_advisory_assertion_hides_no_fault():
    report = score(
        form("Span"), forms=[{"field": "f0", "advisory": True}], invariants=[{"no_new_faults": True}]
    )
    assert "field_missing" in [fault.code for each in report.failures for fault in each.faults]


def test_a_misspelt_code_and_an_untagged_document_do_not_pass():
    assert codes(form("Form"), {"allow": {"field_mising": 1}}) == ["could_not_evaluate"]
    assert set(codes(document(), True)) == {"document_untagged"}


def fares(role, *extras, note=""):
    builder = PdfBuilder()
    words = ["Port", "Fare", "Oban", "Three", "Paid on board"]
    builder.page(
        "".join(marked(n, show(each, 72 + n % 2 * 99, 600 - n // 2 * 20)) for n, each in enumerate(words))
    )
    head = element("TR", *(element(role, n, extra=extra) for n, extra in enumerate(extras)))
    grid = element("Table", head, element("TR", element("TD", 2), element("TD", 3)))
    return tagcorpus.walk(builder.build(element("Document", grid, element("P", 4, extra=note))))


@pytest.mark.parametrize("extras", [("/ID (a)", "/ID (b)"), ("/ID (a)", "")])
def test_header_cells_that_the_source_lacks_are_better_than_none(extras):
    (lacking,) = drafted_invariant(fares("TD", "", ""), "no_new_faults")
    (having,) = drafted_invariant(fares("TH", *["/A <</O /Table /Scope /Column>>"] * 2), "no_new_faults")
    assert codes(fares("TH", *extras), lacking) == []
    assert set(codes(fares("TH", *extras), having)) == {"reference_broken", "headers_undetermined"}
    assert codes(fares("TH", *extras, note="/ID (c)"), lacking) == ["reference_broken"]
