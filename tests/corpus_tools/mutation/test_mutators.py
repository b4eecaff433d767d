from collections import Counter

import pytest

from support.specimen import specimen
from support.trees import document, el, image, numbered_list, table, text
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude
from tagcorpus.engine.faults import builtin_codes
from tagcorpus.engine.model import Annotation, Element

SOURCE = specimen()
SILENT = {"Document", "Sect", "Div", "Span", "Part", "Art", "Aside", "Index", "NonStruct", "Private"}
SILENT |= {"DocumentFragment", "THead", "TBody", "TFoot"}


def speech(element, lang="en", parent=None):
    """What a simple screen reader says, worked out from the tree as written and not from a view."""
    lang = lang if element.lang is None else element.lang
    if element.role in ("Figure", "Formula"):
        labels = [
            content.painted
            for each in element.elements()
            if each.role == "Lbl"
            for content in each.contents()
        ]
        has_alt = bool(element.alt and element.alt not in ("image 1", "IMG_0042.png"))
        return [element.role, has_alt, element.mathml_file, *labels]
    silent = element.role in SILENT or (element.role == "P" and parent in ("TD", "TH", "LBody"))
    spans = {key: element.attributes.get(key, 1) for key in ("RowSpan", "ColSpan", "Scope")}
    said = []
    for kid in element.kids:
        if isinstance(kid, Element):
            said += speech(kid, lang, parent if silent else element.role)
        elif isinstance(kid, Annotation):
            said.append(kid)
        else:
            said += [(letter, lang) for run in kid.runs for letter in run.text]
    if element.actual_text is not None:
        said = [(letter, lang) for letter in element.actual_text]
    said += [element.attributes[key] for key in ("E", "TextDecorationType") if key in element.attributes]
    said += [*element.refs, *filter(None, [element.alt])]
    # A table that pages cut is one, with one summary.
    if "Summary" in element.attributes and next(element.contents()).page == 2:
        said.insert(0, element.attributes["Summary"])
    return said if silent else [(element.role, spans), *said, "end"]


def glyphs(contents):
    return Counter(
        (run.page, *glyph) for content in contents for run in content.runs for glyph in run.glyphs()
    )


def assert_sound(mutated):
    on_pages = [content for page in mutated.pages for content in page.contents]
    assert glyphs(on_pages) == glyphs(content for page in SOURCE.pages for content in page.contents)
    assert set(mutated.root.contents()) <= {content for content in on_pages if not content.artifact}
    uids = [element.uid for element in mutated.root.elements()]
    assert len(uids) == len(set(uids))


def mutants(kind, source=SOURCE, **options):
    return list(FAULTS[kind].mutants(source.view(), **options))


@pytest.mark.parametrize("kind", FAULTS)
def test_a_fault_changes_what_is_said_and_nothing_that_is_painted(kind):
    before = speech(SOURCE.root)
    found = mutants(kind)
    assert found
    for mutant in found:
        assert speech(mutant.document.root) != before, mutant.message
        assert mutant.page in (1, 2, 3)
        assert_sound(mutant.document)
    assert speech(SOURCE.root) == before


@pytest.mark.parametrize("kind", HARMLESS)
def test_a_harmless_change_leaves_what_is_said(kind):
    latitude = Latitude(continuation=kind == "table_cut_by_page")
    found = list(HARMLESS[kind].mutants(SOURCE.view(), latitude, places=6))
    assert found
    for mutant in found:
        assert_sound(mutant.document)
        said = speech(mutant.document.root)
        if latitude.continuation:
            seam = ["end", ("Table", {"RowSpan": 1, "ColSpan": 1, "Scope": 1})]
            at = [index for index in range(len(said)) if said[index : index + 2] == seam][1]
            assert [node.pages for node in mutant.document.view().with_role("Table")] == [[2], [3], [3]]
            del said[at : at + 2]
        assert said == speech(SOURCE.root)


def test_a_seed_gives_the_same_mutants_and_more_places_only_add():
    def messages(**options):
        return [mutant.message for mutant in mutants("block_split", **options)]

    assert messages(seed=1, places=3) == messages(seed=1, places=6)[:3]
    assert messages(seed=1, places=6) != messages(seed=2, places=6)


def test_a_mutant_shares_all_that_it_does_not_change():
    (mutant,) = mutants("heading_demoted", places=1)
    assert len(set(mutant.document.root.elements()) - set(SOURCE.root.elements())) == 3


@pytest.mark.parametrize(
    ("kind", "kids"),
    [
        ("blocks_swapped", [el("P", "Again"), el("P", "Again")]),
        ("heading_demoted", [el("Figure", el("H1", "Hidden"), alt="A poster")]),
        ("heading_demoted", [el("H1", " ")]),
        ("block_dropped", [el("Div", el("P", "Covered"), actual_text="Said instead")]),
        ("list_made_paragraphs", [numbered_list(["Alone"])]),
        ("figure_alt_lost", [el("Figure", image((0, 0, 9, 9)), alt="image 3")]),
        ("formula_alt_lost", [el("Formula", "x", alt="x", mathml=True)]),
        ("language_lost", [el("P", "Colour", lang="en-GB"), el("P", "1984", lang="fr")]),
        ("cells_swapped", [table([["Yes", "Yes"]])]),
        ("paragraphs_made_list", [el("P", "1. First"), el("P", "2. Second")]),
        ("spaces_lost", [el("P", text("No", x=72), text("spaces", x=90))]),
        ("spaces_lost", [el("P", "渡し船は 毎日 (2)")]),
    ],
)
def test_no_fault_is_made_where_a_reader_could_not_tell(kind, kids):
    assert mutants(kind, document(*kids)) == []


def test_the_visible_title_may_be_a_heading():
    source = document(el("P", text("Ferry Guide", y=750, size=24)), el("P", "Boats sail daily."))
    assert [m.message for m in mutants("paragraph_made_heading", source)] == [
        'P "Boats sail daily." made an H1'
    ]


def test_fused_columns_are_read_across_the_gutter():
    fused = [m.document.view() for m in mutants("columns_fused") if "harbour" in m.message]
    assert fused[0].blocks[2].text.startswith("The harbour opens early in the day The museum opens")


def prose(x, y=700):
    return el("P", *(text("the harbour opens early in the day", x, y - 12 * n) for n in range(4)))


def test_paragraphs_are_fused_only_where_their_lines_stand_side_by_side():
    running_on = el("P", *prose(250, 100).kids, *prose(430).kids)
    assert mutants("columns_fused", document(prose(72), running_on))
    assert not mutants("columns_fused", document(prose(72, 400), running_on))


def test_a_note_in_the_left_margin_is_no_second_column():
    assert mutants("columns_swapped", document(prose(72), prose(330)))
    assert not mutants("columns_swapped", document(prose(330), prose(72)))


def test_wrappers_that_bound_anonymous_blocks_stay():
    source = document(el("Div", "One block."), el("Div", "Another."), el("Div", el("P", "A third.")))
    for kind in ("wrappers_removed", "wrappers_added", "combined"):
        for mutant in HARMLESS[kind].mutants(source.view(), Latitude(), places=9):
            assert [b.text for b in mutant.document.view().blocks] == ["One block.", "Another.", "A third."]


def test_reworded_alt_text_keeps_the_words_that_the_spec_asks_for():
    latitude = Latitude.of({"figures": [{"alt_must_mention": ["routes"]}]})
    (mutant,) = HARMLESS["alt_reworded"].mutants(SOURCE.view(), latitude)
    assert mutant.document.view().with_role("Figure")[0].alt == "Another way to put it: routes"


def test_a_deep_tree_is_edited_without_recursion():
    inner = text("Two words")
    for _ in range(3000):
        inner = Element("Span", (inner,), "Span")
    source = document()
    source = type(source)(Element("StructTreeRoot", (el("P", inner),)), source.pages)
    (mutant,) = mutants("block_split", source)
    assert [content.painted.strip() for content in mutant.document.root.contents()] == ["Two", "words"]


def test_every_code_that_a_kind_expects_is_listed():
    assert {code for kind in FAULTS.values() for code in kind.codes} <= builtin_codes().keys()


def test_what_an_extended_spec_rules_out_is_not_tried():
    demands = Latitude.of(
        {"figures": [{"alt_must_mention": ["routes"]}]}, {"tables": [{"continuation": "forbid"}]}
    )
    assert demands == Latitude(("routes",), continuation=False)
