"""Marks, graphics, forms and pages."""

import base64
import io
import zlib

import pikepdf
import pytest
from pytest import approx

from support.environment import ROOT
from support.hostile_pdfs import lzw_pack
from support.pdf_reading import contents, read, read_whole, runs, texts, unread
from support.pdfs import PdfBuilder, artifact, element, marked, show, simple_pdf
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.tokens import instructions, operations
from tagcorpus.engine.readers.pdf.trace import trace_pages

HELLO = marked(0, show("Hello")).encode()


def summary(found):
    return [(content.mcid, content.artifact, content.painted) for content in found]


def graphics(content, **options):
    return [
        (graphic.kind, graphic.visible)
        for found in contents(content, **options)
        for graphic in found.graphics
    ]


def test_marks_begin_and_end_inside_text_objects():
    content = "/P <</MCID 0>> BDC BT /F1 9 Tf (a) Tj EMC (b) Tj /P <</MCID 1>> BDC (c) Tj ET EMC"
    assert summary(contents(content)) == [(0, False, "a"), (None, False, "b"), (1, False, "c")]


def test_the_innermost_mark_decides():
    inner = (
        show("a") + artifact(show("b", y=680) + marked(1, show("c"))) + f"/Span BMC {show('d', y=660)} EMC"
    )
    assert summary(contents(marked(0, inner))) == [(0, False, "a d"), (None, True, "b"), (1, False, "c")]


def test_named_properties():
    properties = "/Properties <</M#201 <</MCID 4 /ActualText (said) /Lang (cy)>>>>"
    (content,) = contents(f"/P /M#201 BDC {show('x')} EMC", resources=properties)
    assert (content.mcid, content.spoken, content.runs[0].lang) == (4, "said", "cy")


def test_unbalanced_operators_lose_nothing():
    assert summary(contents(f"Q EMC ET q /P <</MCID 0>> BDC {show('a')}")) == [(0, False, "a")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("10 20 30 40 re f", [("path", (10, 20, 40, 60))]),
        ("4 w 10 20 m 50 20 l S", [("path", (8, 18, 52, 22))]),
        ("0 0 m 0 100 100 100 100 0 c f", [("path", (0, 0, 100, 75))]),
        ("10 20 30 40 re n", []),
        ("0 0 25 25 re W n 10 20 30 40 re f", [("path", (10, 20, 25, 25))]),
        ("q 0 0 5 5 re W n 10 20 30 40 re f Q 0 0 9 9 re f", [("path", None), ("path", (0, 0, 9, 9))]),
        ("600 780 50 50 re f", [("path", (600, 780, 612, 792))]),
        ("10 10 20 20 re W n /S sh", [("shading", (10, 10, 30, 30))]),
        ("9 0 0 9 1 1 cm BI /W 8 /H 1 /BPC 8 /CS /G ID  EI (( ) EI", [("image", (1, 1, 10, 10))]),
        (
            "BI /W 1 /H 1 /F /DCT ID \xff EI \xfe(\x80 EI 0 0 2 2 re f",
            [("image", (0, 0, 1, 1)), ("path", (0, 0, 2, 2))],
        ),
    ],
)
def test_graphics(content, expected):
    assert graphics(content) == expected


def test_clipped_text_is_text_that_does_not_show():
    (run,) = runs("0 0 10 10 re W n " + show("gone"))
    assert (run.text, run.visible) == ("gone", None)


def test_a_layer_that_is_off_does_not_show():
    pdf = PdfBuilder()
    layer = pdf.add("<</Type /OCG /Name (Draft)>>")
    pdf.page(f"/OC /L BDC {show('off')} EMC {show('on')}", resources=f"/Properties <</L {layer}>>")
    page = read_whole(pdf.build(catalog=f"/OCProperties <</OCGs [{layer}] /D <</OFF [{layer}]>>>>")).pages[0]
    assert [run.visible is not None for run in page.contents[0].runs] == [False, True]


@pytest.mark.parametrize(
    ("extra", "size", "box"),
    [
        ("", (200, 100), (10, 20, 40, 60)),
        ("/Rotate 90", (100, 200), (20, 160, 60, 190)),
        ("/Rotate 180", (200, 100), (160, 40, 190, 80)),
        ("/Rotate -90", (100, 200), (40, 10, 80, 40)),
        ("/UserUnit 2", (400, 200), (20, 40, 80, 120)),
    ],
)
def test_pages_are_as_displayed(extra, size, box):
    page = read_whole(simple_pdf("60 70 30 40 re f", extra=f"/CropBox [50 50 250 150] {extra}")).pages[0]
    assert ((page.width, page.height), page.contents[0].box) == (size, approx(box))


def test_pages_inherit_rotation():
    data = simple_pdf("").replace(b"/Type /Pages /Count 1", b"/Rotate 90 /Type /Pages /Count 1")
    assert read_whole(data).pages[0].width == 792


def test_a_form_numbers_its_own_mcids():
    pdf = PdfBuilder()
    form = pdf.form(marked(0, show("inner")) + show("plain", y=600))
    pdf.page(marked(0, show("outer") + "/X Do"), resources=f"/XObject <</X {form}>>")
    document = read_whole(pdf.build(element("P", 0), element("P", f"<</Type /MCR /Stm {form} /MCID 0>>")))
    assert texts(document) == ["outer plain", "inner"]
    assert not document.parent_tree_problems


def test_mcids_of_a_placed_page_that_nothing_claims_go_to_the_figure():
    pdf = PdfBuilder()
    form = pdf.form(marked(0, show("stale")))
    pdf.page(marked(0, "/X Do"), resources=f"/XObject <</X {form}>>")
    document = read_whole(pdf.build(element("Figure", 0)))
    assert texts(document) == ["stale"] == [content.painted for content in document.pages[0].contents]


def test_a_form_is_placed_and_clipped_and_leaks_no_state():
    pdf = PdfBuilder()
    form = pdf.form(
        "Q EMC 0 0 50 50 re f q 9 0 0 9 0 0 cm /Artifact BMC", "/Matrix [2 0 0 2 5 5]", "0 0 10 10"
    )
    pdf.page(marked(0, "q /X Do 0 0 1 1 re f Q"), resources=f"/XObject <</X {form}>>")
    content = read_whole(pdf.build()).pages[0].contents[0]
    assert [graphic.visible for graphic in content.graphics] == [(5, 5, 25, 25), (0, 0, 1, 1)]


@pytest.mark.parametrize(
    ("data", "entries"),
    [
        (zlib.compress(HELLO), "/Filter /FlateDecode"),
        (zlib.compress(HELLO)[:-4], "/Filter /FlateDecode"),
        (base64.a85encode(zlib.compress(HELLO), wrapcol=9) + b"~>", "/Filter [/ASCII85Decode /FlateDecode]"),
        (HELLO.hex() + ">", "/Filter /ASCIIHexDecode"),
        (bytes([len(HELLO) - 1]) + HELLO + b"\xf0 \x80", "/Filter /RunLengthDecode"),
        (lzw_pack([256, *HELLO, *b" " * 900, 257]), "/Filter /LZWDecode"),
        (
            zlib.compress(b"\0" + HELLO),
            f"/Filter /FlateDecode /DecodeParms <</Predictor 12 /Columns {len(HELLO)}>>",
        ),
    ],
    ids=range(7),
)
def test_filters(data, entries):
    pdf = PdfBuilder()
    pdf.page(contents=pdf.stream(data, entries))
    built = pdf.build(element("P", 0))
    with pikepdf.open(io.BytesIO(built)) as other:
        assert other.pages[0].Contents.read_bytes(pikepdf.StreamDecodeLevel.all).startswith(HELLO)
    assert texts(read_whole(built)) == ["Hello"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("BT /F1 9 Tf (never closed Tj ET", "never closed"),
        ("BT /F1 9 Tf [(a) (b)", "middle of an instruction"),
        ("BT /F1 9 Tf [(a) Tj ET", "wrong operands"),
        ("BT /F1 9 Tf Tj ET", "wrong operands"),
        ("BT /F1 9 Tf 12 Tj ET", "wrong operands"),
        ("BT /F1 9 Tf (lost) ET", "wrong operands"),
        ("[ 0 0 m", "wrong operands"),
        ("BI /W 1 /H 1 ID x", "inline image"),
        ("BT /F1 9 Tf (a) TjET", "unknown operator TjET"),
        ("<4g> Tj", "stray <"),
        ("\x8f\x01\xfe", "unknown operator"),
        ("1 0 0 cm", "cm has the wrong operands"),
        ("/Gone Do", "XObject /Gone is missing"),
        ("/P /Gone BDC EMC", "properties /Gone are missing"),
        ("/P <</MCID 3 BDC EMC", "wrong operands"),
    ],
)
def test_broken_content_is_unread(content, reason):
    document = read(simple_pdf(HELLO.decode() + content, element("P", 0)))
    assert reason in document.unread[0].message
    assert (document.unread[0].page, texts(document)) == (1, ["Hello"])


@pytest.mark.parametrize("content", ["BX (x) new EX", "1 2 new", "--1 0 m 1.5-2 3 l n", "% (\n", "9 0 0 m n"])
def test_what_viewers_forgive_is_read(content):
    assert contents(f"{content} {show('a')}")[0].painted == "a"


@pytest.mark.parametrize(
    ("data", "name", "reason"),
    [
        (zlib.compress(HELLO)[:-12], "FlateDecode", "cut off"),
        (zlib.compress(HELLO)[:-1] + b"!", "FlateDecode", "checksum"),
        (HELLO, "FlateDecode", "not Flate data"),
        (HELLO, "JBIG2Decode", "unsupported filter"),
        (lzw_pack([256, *HELLO]), "LZWDecode", "cut off"),
    ],
    ids=range(5),
)
def test_a_broken_stream_is_unread(data, name, reason):
    pdf = PdfBuilder()
    pdf.page(contents=pdf.stream(data, f"/Filter /{name}"))
    assert reason in unread(pdf.build())


def test_a_form_that_draws_itself_is_unread():
    pdf = PdfBuilder()
    pdf.page("/X Do", resources=f"/XObject <</X {pdf.form('/X Do')}>>")
    assert unread(pdf.build()) == "a form draws itself"


@pytest.mark.parametrize("name", ["newsletter", "fares", "form", "checklist"])
def test_the_tokenizer_agrees_with_qpdf_and_the_trace_with_the_reader(name):
    data = (ROOT / "examples" / "documents" / f"{name}.pdf").read_bytes()
    with open_pdf(data, name) as pdf:
        for trace, page, sheet in zip(trace_pages(pdf), read_whole(data).pages, pdf.pages, strict=True):
            stream = trace.content
            expected = [str(operator).encode() for _, operator in pikepdf.parse_content_stream(sheet)]
            assert [operator for _, operator in operations(stream.data)] == expected
            assert [step.instruction for step in stream.steps] == list(instructions(stream.data))
            glyphs = {glyph.serial for c in page.contents for run in c.runs for glyph in run.glyphs()}
            assert {step.serial + n for step in stream.steps for n in range(len(step.codes))} == glyphs
