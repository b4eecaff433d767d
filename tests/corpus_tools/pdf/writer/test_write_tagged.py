import io
from dataclasses import replace
from itertools import pairwise

import pikepdf
import playa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pikepdf import Dictionary, Name

from support.rewriting import facts, form, page_pdf
from support.trees import el
from tagcorpus.corpus_tools.demo.examples import EXAMPLES
from tagcorpus.corpus_tools.pdf.passwords import decrypted
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.limits import DEFAULT_LIMITS
from tagcorpus.engine.model import Content
from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.rendering import describe_difference

LINES = b"""q BT /F 12 Tf 14 TL 20 150 Td (Single fare) Tj [( t) 20 (o) -300 <697465> 9 () 8] TJ ET Q
10 10 m 90 10 l S q BT /F 12 Tf 14 TL 20 120 Td (Return) ' 2 0.5 (day \\(out\\)) " ET 0 0 50 50 re W n
0 0 9 9 re f Q /X Do q 1 0 0 1 0 -20 cm /X Do Q"""
WORDS = b"BT /F 12 Tf 20 100 Td (one) Tj 40 0 Td (two) Tj 40 0 Td (six) Tj ET"


def with_forms(pdf, page):
    inner = form(pdf, b"BT /F 9 Tf 200 60 Td (in) Tj ET")
    page.Resources.XObject = Dictionary(X=form(pdf, b"BT /F 9 Tf 100 60 Td (out) Tj ET /Y Do"), Y=inner)


def runs_of(document):
    return [run for content in document.pages[0].contents for run in content.runs]


def holding(*runs, **fields):
    return Content(1, runs, **fields)


def tagged(document, *kids, outside=()):
    return replace(document, root=el(ROOT_ROLE, *kids), pages=(replace(document.pages[0], contents=outside),))


def round_trip(data, document):
    written = write_tagged(data, document)
    read_back = read_pdf(written, "written")
    assert facts(read_back) == facts(document)
    assert describe_difference(data, written) is None
    assert not (read_back.unread or read_back.dangling or read_back.tree_problems)
    return written, read_back


def assert_well_nested(data):
    closers = {"Q": ("q",), "ET": ("BT",), "EMC": ("BDC", "BMC")}
    with pikepdf.open(io.BytesIO(data)) as pdf:
        for stream in (each for each in pdf.objects if isinstance(each, pikepdf.Stream)):
            stack, previous = [], None
            for operator in (str(each.operator) for each in pikepdf.parse_content_stream(stream)):
                if operator in ("q", "BT", "BDC", "BMC"):
                    stack.append(operator)
                elif operator in closers:
                    assert stack.pop() in closers[operator]
                assert not (operator in ("BDC", "BMC", "EMC") and previous in ("m", "l", "re", "W"))
                previous = operator
            assert not stack


def owners_by_playa(data):
    """The page's text by role, found through the ParentTree."""
    with playa.parse(data) as pdf:
        return [(text.parent and text.parent.role, text.chars) for text in pdf.pages[0].texts]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_a_real_file_gets_its_own_tree_back(example):
    data = example.read(".pdf")
    document = read_pdf(data, example.name)
    written, read_back = round_trip(data, document)
    assert not read_back.parent_tree_problems
    assert [each.tag for each in read_back.root.elements()] == [each.tag for each in document.root.elements()]
    assert [each.spoken for each in read_back.root.contents()] == [
        each.spoken for each in document.root.contents()
    ]
    assert write_tagged(data, document) == written


@settings(max_examples=40)
@given(st.data())
def test_any_sharing_out_of_glyphs_is_written(draw):
    data = page_pdf(LINES, with_forms)
    document = read_pdf(data, "test")
    fates = st.sampled_from(["P", "H1", "Note", "artifact", "unmarked"])
    runs, graphics = {}, {}
    for run in runs_of(document):
        glyphs = run.glyphs()
        cuts = sorted({0, len(glyphs), *draw.draw(st.lists(st.integers(0, len(glyphs)), max_size=3))})
        for start, end in pairwise(cuts):
            part = run.part(glyphs[start:end])._replace(lang=draw.draw(st.sampled_from([None, None, "cy"])))
            runs.setdefault(draw.draw(fates), []).append(part)
    for graphic in document.pages[0].contents[0].graphics:
        graphics.setdefault(draw.draw(fates), []).append(graphic)
    contents = {
        fate: Content(
            1, tuple(runs.get(fate, ())), tuple(graphics.get(fate, ())), artifact=fate == "artifact"
        )
        for fate in sorted({*runs, *graphics})
    }
    kids = [el(fate, content) for fate, content in contents.items() if fate[0].isupper()]
    written, read_back = round_trip(data, tagged(document, *kids, outside=tuple(contents.values())))
    assert not read_back.parent_tree_problems
    assert_well_nested(written)


def test_an_independent_reader_finds_a_word_cut_in_two():
    data = page_pdf(WORDS)
    document = read_pdf(data, "test")
    one, two, six = runs_of(document)
    head, tail = two.part(two.glyphs()[:1]), two.part(two.glyphs()[1:])
    written, _ = round_trip(data, tagged(document, el("P", holding(tail)), el("H1", holding(one, head))))
    assert owners_by_playa(written) == [("H1", "one"), ("H1", "t"), ("P", "wo"), (None, six.text)]


def test_runs_out_of_painting_order_are_read_in_theirs():
    data = page_pdf(WORDS)
    document = read_pdf(data, "test")
    one, two, six = runs_of(document)
    _, read_back = round_trip(data, tagged(document, el("P", holding(six, one, two))))
    assert [each.painted for each in read_back.root.contents()] == ["six", "one two"]


def test_content_claimed_twice_is_one_mcid_with_two_owners():
    data = page_pdf(WORDS)
    document = read_pdf(data, "test")
    one, two, six = runs_of(document)
    whole = holding(one)
    kids = el("P", whole), el("H1", whole), el("P", holding(two, six)), el("Note", holding(six))
    _, read_back = round_trip(data, tagged(document, *kids))
    assert [[each.mcid for each in kid.kids] for kid in read_back.root.kids] == [[0], [0], [1, 2], [2]]


def test_actual_text_over_text_graphics_and_nothing():
    content = b"""/P <</MCID 0>> BDC BT /F 12 Tf 20 100 Td /Span <</ActualText (12)>> BDC (one) Tj 40 0 Td (two) Tj EMC
    /Span <</ActualText (-)>> BDC EMC (six) Tj ET /Span <</ActualText <FEFF2713>>> BDC 0 0 9 9 re f EMC EMC
    /P <</MCID 1>> BDC EMC"""
    data = page_pdf(content)
    document = read_pdf(data, "test")
    full, empty = document.pages[0].contents
    _, read_back = round_trip(data, tagged(document, el("P", full), el("TD", empty)))
    assert [each.spoken for each in read_back.root.contents()] == [full.spoken, ""]
    assert full.spoken.replace(" ", "") == "12-six✓"


def test_marks_nest_with_layers_that_do_not_nest_themselves():
    def prepare(pdf, page):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Off"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
        page.Resources.Properties = Dictionary(L=layer)

    data = page_pdf(b"BT /F 12 Tf 9 9 Td (a) Tj /OC /L BDC (b) Tj ET BT (c) Tj EMC (d) Tj ET Q", prepare)
    document = read_pdf(data, "test")
    _, read_back = round_trip(data, tagged(document, el("P", holding(*runs_of(document)))))
    assert [run.text for each in read_back.root.contents() for run in each.runs if run.visible] == ["a", "d"]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_everything_that_an_element_can_say(rotate):
    def prepare(pdf, page):
        page.Rotate, page.CropBox, page.UserUnit = rotate, [5, 10, 290, 190], 2

    data = page_pdf(WORDS, prepare, min_version="2.0")
    document = read_pdf(data, "test")
    one, two, six = (holding(run) for run in runs_of(document))
    header = el("TH", one, id="é", RowSpan=2, Scope="Row", T="Pris ✓", E="one", lang="cy")
    cell = el(
        "TD", el("Em", two), id="表", Headers=("é",), refs=(header.uid,), actual_text="", tag="My cell/1"
    )
    formula = el(
        "Formula", el("mi", six, mathml=True), alt="(x\\\n", mathml=True, BBox=(10.0, 20.0, 30.0, 60.0)
    )
    others = el("L", ListNumbering="Decimal"), el("Unmapped"), el("P", tag="My cell/1"), el("P", tag="H1")
    edited = tagged(document, el("Table", header, cell, Summary="Fares"), formula, *others)
    _, read_back = round_trip(data, replace(edited, lang="en-GB", title="Fähre"))
    assert [each.tag for each in read_back.root.elements()][3:] == [
        *("My cell/1", "Em", "Formula", "mi", "L", "Unmapped", "P", "P")
    ]


def test_annotations_are_owned_edited_and_have_their_appearance_tagged():
    def prepare(pdf, page):
        shown = Dictionary(N=Dictionary(On=form(pdf, WORDS, Resources=page.Resources)))
        field = pdf.make_indirect(Dictionary(T="name", TU="Your name", FT=Name.Btn))
        pdf.Root.AcroForm = Dictionary(Fields=[field])
        page.Annots = [
            Dictionary(Subtype=Name.Link, Rect=[0, 0, 9, 9], Dest=[page, Name.Fit]),
            Dictionary(Subtype=Name.Link, Rect=[0, 0, 9, 9], Dest=[page, Name.Fit]),
            Dictionary(Subtype=Name.Widget, Rect=[0, 0, 300, 200], AP=shown, AS=Name.On, Parent=field),
        ]

    data = page_pdf(b"", prepare)
    document = read_pdf(data, "test")
    inner, outer, widget = document.pages[0].annotations
    field = el("Form", replace(widget, accessible_name=None), holding(widget.appearance.runs[1]))
    links = (
        replace(inner, target_element=field.uid, contents="Up"),
        replace(outer, target="https://example.org/"),
    )
    _, read_back = round_trip(data, tagged(document, el("Link", *links), field))
    assert not read_back.parent_tree_problems
    assert read_back.pages[0].annotations[2].appearance.painted == "one six"


def test_a_deep_tree():
    data = page_pdf(WORDS)
    document = read_pdf(data, "test")
    element = el("P", holding(*runs_of(document)))
    for _ in range(990):
        element = el("Div", element)
    round_trip(data, tagged(document, element))


def test_an_encrypted_file_and_no_tree():
    data = page_pdf(
        b"/P <</MCID 0>> BDC " + WORDS + b" EMC", encryption=pikepdf.Encryption(user="u", owner="o")
    )
    written = write_tagged(data, read_pdf(data, "test", password="u"), password="u")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(written))
    plain = decrypted(written, "test", "u", DEFAULT_LIMITS)
    assert owners_by_playa(plain) == [(None, "one"), (None, "two"), (None, "six")]


def test_the_tree_of_another_file_is_refused():
    document = read_pdf(page_pdf(WORDS), "test")
    with pytest.raises(InputError, match="page 1 does not paint what the tree holds"):
        write_tagged(page_pdf(b""), tagged(document, el("P", holding(*runs_of(document)))))
    with pytest.raises(InputError, match="other pages"):
        write_tagged(EXAMPLES[0].read(".pdf"), document)
