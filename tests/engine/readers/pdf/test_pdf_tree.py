"""The structure tree, annotations and the ParentTree."""

import io
import pickle

import pikepdf
import pytest

from support.pdf_fuzzing import outline, rich_builder
from support.pdf_reading import read_whole, texts
from support.pdfs import PdfBuilder, element, marked, object_reference, show, text_string

LINES = "".join(marked(n, show(word, y=700 - 20 * n)) for n, word in enumerate(["zero", "one", "two"]))
PDF2 = "<</NS (http://iso.org/pdf2/ssn)>>"


def builder(**options):
    pdf = PdfBuilder()
    return pdf, pdf.page(LINES, **options)


def first(tag, extra="", root=""):
    return read_whole(builder()[0].build(element(tag, 0, extra=extra), root=root)).root.kids[0]


def messages(problems):
    return [problem.message for problem in problems]


@pytest.mark.parametrize(
    ("tag", "mapping", "role"),
    [
        ("Head", "/Head /Big /Big /H1", "H1"),
        ("A", "/A /B /B /A", "A"),
        ("Own", "/Own /Nowhere", "Own"),
        ("P", "/P /P", "P"),
        ("Title", "/Title /H1", "H1"),
        ("P", "/P /Nowhere", "P"),
        ("Body#20Text", "/Body#20Text /P", "P"),
        ("Caf#e9", "/Caf#e9 /P", "P"),
    ],
)
def test_role_map(tag, mapping, role):
    assert first(tag, root=f"/RoleMap <<{mapping}>>").role == role


def test_namespaces():
    pdf, _ = builder()
    standard, mathml = pdf.add(PDF2), pdf.add("<</NS (http://www.w3.org/1998/Math/MathML)>>")
    middle = pdf.add(f"<</NS (urn:b) /RoleMapNS <</head [/H2 {standard}]>>>>")
    own = pdf.add()
    pdf.set(
        own, f"<</NS (urn:a) /RoleMapNS <</P [/head {middle}] /old /Note /x [/x {own}] /m [/mi {mathml}]>>>>"
    )
    tags = [("P", own), ("old", own), ("x", own), ("m", own), ("Title", standard), ("math", mathml)]
    data = pdf.build(
        *(element(tag, extra=f"/NS {space}") for tag, space in tags), root="/RoleMap <</Title /P>>"
    )
    found = [(kid.role, kid.mathml) for kid in read_whole(data).root.kids]
    assert found == [
        ("H2", False),
        ("Note", False),
        ("x", False),
        ("mi", True),
        ("Title", False),
        ("math", True),
    ]


def test_mathml_as_an_associated_file():
    pdf, _ = builder()
    file = pdf.stream("<math/>", "/Subtype /application#2Fmathml+xml")
    assert (
        read_whole(pdf.build(element("Formula", 0, extra=f"/AF [<</EF <</F {file}>>>>]"))).root.kids[0].mathml
    )


@pytest.mark.parametrize(
    "extra",
    [
        "/A <</O /Table /RowSpan 2 /ColSpan 3 /Scope /Row>>",
        "/A [<</O /Table /RowSpan 2.0>> 0 <</O /Table /ColSpan 3 /Scope /Row>> 1]",
        "/C /all",
        "/C [/wrong 0 /all]",
        "/C /wrong /A <</O /Table /RowSpan 2 /ColSpan 3 /Scope /Row>>",
    ],
)
def test_attributes(extra):
    classes = (
        "/ClassMap <</all [<</O /Table /RowSpan 2 /ColSpan 3 /Scope /Row>>] /wrong <</O /Table /RowSpan 9>>>>"
    )
    assert first("TH", extra, classes).attributes == {"RowSpan": 2, "ColSpan": 3, "Scope": "Row"}


def test_texts_of_an_element_direct_and_indirect():
    pdf, _ = builder(extra="/Rotate 90")
    attributes = pdf.add(f"<</O /Table /Headers [{pdf.add('(h1)')}] /ColSpan {pdf.add('2')}>>")
    box = "<</O /Layout /BBox [0 0 10 20]>>"
    extra = f"/Alt {pdf.add(text_string('Ж endobj'))} /ActualText (a endobj \\(b\\)) /ID (c) /E (e) "
    extra += f"/A [{attributes} {box}]"
    (kid,) = read_whole(pdf.build(element("TD", 0, extra=extra))).root.kids
    assert (kid.alt, kid.actual_text, kid.id) == ("Ж endobj", "a endobj (b)", "c")
    assert kid.attributes == {"Headers": ("h1",), "BBox": (0, 602, 20, 612), "ColSpan": 2, "E": "e"}


def test_actual_text_of_an_element_stands_for_faulty_ocr():
    pdf = PdfBuilder()
    pdf.page(marked(0, "3 Tr " + show("Fcrry t1mes")))
    document = read_whole(pdf.build(element("P", 0, extra="/ActualText (Ferry times)")))
    assert [node.text for node in document.select("P")] == ["Ferry times"]


@pytest.mark.parametrize(
    "kids",
    ["1", "[1]", "[[1] null]", "<</MCID 1>>", "[<</Type /MCR /MCID 1>>]", "<</S /Span /K 1>>", "[1 %c\n]"],
)
@pytest.mark.parametrize("indirect", [False, True])
def test_every_form_of_kids(kids, indirect):
    pdf, page = builder()
    inner = pdf.add(f"<</S /P /K {pdf.add(kids) if indirect else kids}>>")
    assert texts(read_whole(pdf.build(pdf.add(f"<</S /Div /Pg {page} /K {inner}>>")))) == ["one"]


def test_a_reference_names_its_own_page():
    pdf, _ = builder()
    second = pdf.page(marked(0, show("overleaf")))
    document = read_whole(pdf.build(element("P", 0, f"<</Type /MCR /Pg {second} /MCID 0>>", 1)))
    assert texts(document) == ["zero", "overleaf", "one"]
    assert not document.parent_tree_problems


def test_cycles_and_shared_elements_are_held_once():
    pdf, page = builder()
    loop, shared, array = pdf.add(), pdf.add(f"<</S /P /Pg {page} /K 0>>"), pdf.add()
    pdf.set(loop, f"<</S /Sect /K [{shared} {loop} {shared}]>>")
    pdf.set(array, f"[<</S /Div /K {array}>>]")
    document = read_whole(pdf.build(loop, f"<</S /Art /K {array}>>"))
    assert texts(document) == ["zero"]
    cycle, twice, kids = messages(document.tree_problems)
    assert "Sect" in cycle and "own ancestor" in cycle and "two parents" in twice and "two parents" in kids


def test_mcids_claimed_twice_or_in_vain():
    document = read_whole(builder()[0].build(element("P", 0, 7), element("P", 0), "<</S /P /K 1>>"))
    one, other = document.root.contents()
    assert one is other is document.pages[0].contents[0]
    assert messages(document.dangling) == [
        "a P claims MCID 7, which the page does not have",
        "a P claims MCID 1, but names no page of the document",
    ]


def test_an_image_claimed_whole():
    pdf = PdfBuilder()
    image = pdf.image()
    pdf.page("9 0 0 9 0 0 cm /I Do", resources=f"/XObject <</I {image}>>")
    document = read_whole(pdf.build(element("Figure", object_reference(image))))
    assert [content.box for content in document.root.contents()] == [(0, 0, 9, 9)]
    assert not document.parent_tree_problems


@pytest.mark.parametrize(
    "options",
    [
        {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
        {"qdf": True},
        {"linearize": True},
        {"encryption": pikepdf.Encryption(owner="o", R=6)},
        {
            "encryption": pikepdf.Encryption(owner="o", R=4),
            "object_stream_mode": pikepdf.ObjectStreamMode.generate,
        },
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(options):
    data = rich_builder()[1]
    with pikepdf.open(io.BytesIO(data)) as pdf:
        pdf.save(out := io.BytesIO(), **options)
    document = read_whole(out.getvalue())
    assert outline(document) == outline(read_whole(data))
    assert texts(document) == ["Line 0", "Line 1", "Line 2", "Line 3", "Form"]


def test_a_document_can_be_sent_to_another_process():
    document = read_whole(rich_builder()[1])
    copy = pickle.loads(pickle.dumps(document))
    assert next(copy.root.contents()).runs[0].glyphs() == list(
        next(document.root.contents()).runs[0].glyphs()
    )
    assert copy.parent_tree_problems == tuple(document.parent_tree_problems)


def annotated(entries, catalog=""):
    pdf = PdfBuilder()
    annotation = pdf.add()
    pdf.page(LINES, extra=f"/Annots [{annotation}] /Tabs /S")
    names = {"second": pdf.page(), "field": pdf.add("<</T (trip) /FT /Tx /TU (Your name)>>")}
    names["look"] = pdf.form(show("typed", 0, 2), box="0 0 50 10")
    names["note"] = pdf.add(f"<</S /Note /Pg {names['second']}>>")
    pdf.set(annotation, f"<</Rect [110 20 10 40] {entries.format(**names)}>>")
    document = read_whole(
        pdf.build(
            element("Link", object_reference(annotation)), names["note"], catalog=catalog.format(**names)
        )
    )
    assert document.root.kids[0].kids == document.pages[0].annotations
    return document, document.pages[0].annotations[0]


@pytest.mark.parametrize(
    ("entries", "target", "point"),
    [
        ("/A <</S /URI /URI (https://example.org/a)>>", "https://example.org/a", None),
        ("/Dest [{second} /XYZ 5 600 0]", "#page=2", (5, 600)),
        ("/A <</S /GoTo /D (new)>>", "#page=2", (0, 300)),
        ("/Dest /old", "#page=2", None),
        ("/A <</S /GoToR /F <</F (other.pdf)>> /D [0 /Fit]>>", "other.pdf", None),
        ("/Dest (lost)", None, None),
    ],
)
def test_link_targets(entries, target, point):
    catalog = "/Dests <</old [{second} /Fit]>> "
    catalog += "/Names <</Dests <</Kids [<</Names [(new) <</D [{second} /FitH 300]>>]>>]>>>>"
    _, link = annotated("/Subtype /Link " + entries, catalog)
    assert (link.target, link.target_point, link.box) == (target, point, (10, 20, 110, 40))


def test_a_structure_destination():
    document, link = annotated("/Subtype /Link /A <</S /GoTo /SD [{note} /Fit]>>")
    assert (link.target, link.target_element) == ("#page=2", document.root.kids[1].uid)


def test_a_widget_takes_its_name_from_its_field_and_keeps_its_appearance_apart():
    document, widget = annotated(
        "/Subtype /Widget /T (who) /Parent {field} /AS /On /AP <</N <</On {look}>>>>"
    )
    assert (widget.field_name, widget.field_type, widget.accessible_name) == ("trip.who", "Tx", None)
    assert (widget.appearance.painted, widget.appearance.runs[0].style.size) == ("typed", 20)
    assert [content.painted for content in document.pages[0].contents] == ["zero", "one", "two"]
    assert document.pages[0].tab_order == "S"


def test_a_file_without_a_parent_tree_reads_well():
    document = read_whole(builder()[0].build(element("P", 0), parent_tree=False))
    assert (texts(document), messages(document.parent_tree_problems)) == (
        ["zero"],
        ["the document has no ParentTree"],
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda page, numbers: None, None),
        (
            lambda page, numbers: numbers[1].__setitem__(0, numbers[3]),
            'MCID 0 of page 1 ("zero") to a Link, not to the P',
        ),
        (lambda page, numbers: numbers[1].__delitem__(0), "to nothing"),
        (lambda page, numbers: page.Annots[0].__setitem__("/StructParent", 0), "share the ParentTree key 0"),
        (lambda page, numbers: numbers.__setitem__(3, page.Annots[0]), "to the annotation itself"),
        (lambda page, numbers: page.obj.__delitem__("/StructParents"), "page 1 has no StructParents key"),
        (lambda page, numbers: numbers.__setitem__(0, 9), "no array for page 1"),
    ],
)
def test_parent_tree_faults(change, reason):
    pdf = PdfBuilder()
    link = pdf.add("<</Subtype /Link /Rect [0 0 9 9]>>")
    pdf.page(LINES, extra=f"/Annots [{link}]")
    with pikepdf.open(
        io.BytesIO(pdf.build(element("P", 0), element("Link", object_reference(link))))
    ) as opened:
        change(opened.pages[0], opened.Root.StructTreeRoot.ParentTree.Nums)
        opened.save(out := io.BytesIO())
    found = messages(read_whole(out.getvalue()).parent_tree_problems)
    assert [reason in message for message in found] == ([True] if reason else [])


@pytest.mark.parametrize(
    ("body", "title"),
    [
        (
            '<d:title><r:Alt><r:li xml:lang="cy">Fferi</r:li>'
            '<r:li xml:lang="x-default">A &amp; B</r:li></r:Alt></d:title>',
            "A & B",
        ),
        ("<d:creator><r:li>Someone</r:li></d:creator>", "From Info"),
        ("<broken", "From Info"),
    ],
)
def test_title_and_language(body, title):
    pdf, _ = builder()
    spaces = (
        'xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    )
    catalog = f"/Lang (en-GB) /Metadata {pdf.stream(f'<r:RDF {spaces}>{body}</r:RDF>')}"
    document = read_whole(pdf.build(catalog=catalog, trailer=f"/Info {pdf.add('<</Title (From Info)>>')}"))
    assert (document.title, document.lang, document.root) == (title, "en-GB", None)
