"""From codes to characters and widths."""

import io
import random

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pytest import approx

from support.pdf_reading import in_font, unread
from support.pdfs import PdfBuilder, simple_pdf
from tagcorpus.engine.readers.pdf.fonts.cmaps import Ranges, parse_cmap
from tagcorpus.engine.text import UNDECODED


def simple(entries):
    return lambda pdf: f"<</Type /Font /Subtype /Type1 {entries}>>"


def composite(encoding, face="", entries=""):
    face = f"<</Type /Font /Subtype /CIDFontType2 /BaseFont /Test {face}>>"
    return f"<</Type /Font /Subtype /Type0 /BaseFont /Test /Encoding {encoding} /DescendantFonts [{face}] {entries}>>"


def collection(ordering):
    return f"/CIDSystemInfo <</Registry (Adobe) /Ordering ({ordering}) /Supplement 2>>"


def widths(content):
    return [glyph.box[2] - glyph.box[0] for run in content.runs for glyph in run.glyphs()]


def true_type():
    """Glyph 1 is Ж, and glyph 2 is é."""
    names = [".notdef", "one_", "two_"]
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({0x416: "one_", 0xE9: "two_"})
    builder.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (500, 0)))
    builder.setupHorizontalHeader()
    builder.setupPost(keepGlyphNames=False)
    builder.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("entries", "string", "expected"),
    [
        ("/BaseFont /Symbol", "(abgDW)", "αβγΔΩ"),
        ("/BaseFont /Symbol /Encoding /WinAnsiEncoding", "(p)", "π"),
        ("/BaseFont /ZapfDingbats", "(4l)", "✔●"),
        ("/BaseFont /Times-Roman", "<27ae>", "’ﬁ"),
        ("/BaseFont /Times-Roman /Encoding /MacRomanEncoding", "<8ed2>", "é“"),
        ("/BaseFont /Arial /Encoding /WinAnsiEncoding", "<80e995>", "€é•"),
        (
            "/BaseFont /Any /Encoding <</Differences [1 /f_i /uni0416 /A.sc 65 /u1D400]>>",
            "<0102034142>",
            "fiЖA𝐀B",
        ),
    ],
)
def test_encodings(entries, string, expected):
    assert in_font(simple(entries), f"{string} Tj").painted == expected


def test_widths_missing_width_and_those_of_symbol():
    given = simple("/BaseFont /Any /FirstChar 65 /Widths [400 700] /FontDescriptor <</MissingWidth 250>>")
    assert widths(in_font(given, "(ABC) Tj")) == approx([4, 7, 2.5])
    assert widths(in_font(simple("/BaseFont /Symbol"), "(ab) Tj")) == approx([6.31, 5.49])


def test_to_unicode_comes_first_and_the_encoding_fills_its_holes():
    def font(pdf):
        cmap = pdf.stream("2 beginbfchar <41> <00660066> <42> <0000> endbfchar")
        return f"<</Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding /ToUnicode {cmap}>>"

    assert [glyph.text for glyph in in_font(font, "(ABC) Tj").runs[0].glyphs()] == ["ff", "B", "C"]


@pytest.mark.parametrize(("unit", "width", "size"), [(0.01, 50, 10), (1, 50, 1000)])
def test_type_3_fonts_have_their_own_units(unit, width, size):
    entries = f"/FontMatrix [{unit} 0 0 {unit} 0 0] /FirstChar 1 /Widths [{width}] /Encoding <</Differences [1 /a]>>"
    content = in_font(lambda pdf: f"<</Subtype /Type3 {entries}>>", "<0101> Tj")
    assert (content.painted, content.runs[0].style.size) == ("aa", size)
    assert widths(content) == approx([size / 2] * 2)


def test_an_embedded_cmap_with_one_byte_codes():
    def font(pdf):
        cmap = pdf.stream(
            "1 begincodespacerange <00> <ff> endcodespacerange 1 begincidrange <41> <42> 1 endcidrange"
        )
        # A codespace that disagrees with the Encoding's, as producers write it.
        text = pdf.stream(
            "1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfrange <41> <42> <0078> endbfrange"
        )
        return composite(cmap, "/W [1 [300 800]]", f"/ToUnicode {text}")

    content = in_font(font, "(ABA) Tj")
    assert (content.painted, widths(content)) == ("xyx", approx([3, 8, 3]))


def test_mixed_code_lengths_split_by_codespace():
    cmap = parse_cmap(b"2 begincodespacerange <00> <7f> <8140> <9ffc> endcodespacerange")
    assert cmap.split(b"A\x81\x41B\x81\x20C") == [b"A", b"\x81\x41", b"B", b"\x81\x20", b"C"]


@pytest.mark.parametrize(
    ("name", "ordering", "codec", "text"),
    [
        ("90ms-RKSJ-H", "Japan1", "cp932", "A日本ｱ"),
        ("GBK-EUC-H", "GB1", "gbk", "A中文"),
        ("ETen-B5-H", "CNS1", "big5", "A臺灣"),
        ("KSCms-UHC-H", "Korea1", "cp949", "A한글"),
        ("UniJIS-UTF16-H", "Japan1", "utf-16-be", "A𠮟る"),
    ],
)
def test_predefined_cmaps(name, ordering, codec, text):
    font = composite(f"/{name}", collection(ordering))
    assert in_font(lambda pdf: font, f"<{text.encode(codec).hex()}> Tj").painted == text


def test_a_predefined_cmap_finds_widths_by_cid():
    font = composite("/90ms-RKSJ-H", collection("Japan1") + " /W [231 389 500]")
    assert widths(in_font(lambda pdf: font, "<4193fa> Tj")) == approx([5, 10])


def test_cids_of_a_known_collection_and_vertical_writing():
    font = composite("/Identity-V", collection("Japan1") + " /W2 [845 [-500 500 880]]")
    (run,) = in_font(lambda pdf: font, "<034b034d> Tj <034b> Tj").runs
    assert (run.text, run.style.angle) == ("あいあ", 270)
    assert run.box == approx((95, 475, 105, 500))


def test_an_embedded_true_type_font_names_its_glyphs():
    def font(pdf):
        descriptor = f"/FontDescriptor <</FontFile2 {pdf.stream(true_type())}>>"
        return composite("/Identity-H", f"{descriptor} /CIDToGIDMap {pdf.stream(bytes([0, 0, 0, 2, 0, 1]))}")

    assert in_font(font, "<00010002> Tj").painted == "éЖ"


def test_embedded_type_1_and_cff_fonts_have_their_own_encoding():
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder([".notdef", "alpha"])
    builder.setupCFF(
        "Test", {}, {name: T2CharStringPen(0, None).getCharString() for name in (".notdef", "alpha")}, {}
    )
    table = builder.font["CFF "]
    table.cff[0].Encoding = [".notdef"] * 65 + ["alpha"] + [".notdef"] * 190
    builder.font.recalcBBoxes = False
    programs = {
        "FontFile3": table.compile(builder.font),
        "FontFile": "%!PS /Encoding 256 array dup 65 /alpha put",
    }
    for key, data in programs.items():
        entries = "<</Subtype /Type1 /BaseFont /Any /FontDescriptor <</Flags 4 /{} {}>>>>"
        assert in_font(lambda pdf: entries.format(key, pdf.stream(data)), "(A) Tj").painted == "α"  # noqa: B023


def test_pymupdf_fills_in_what_is_left():
    pdf = simple("/BaseFont /Helvetica /Encoding <</Differences [1 /a66]>>")
    assert in_font(pdf, "<4101> Tj").painted == "AB"


def test_unknown_characters_are_not_guessed():
    font = composite("/Identity-H", collection("Identity") + " /FontDescriptor <</Flags 4>>")
    assert in_font(lambda pdf: font, "<00410042> Tj").painted == UNDECODED * 2


def test_text_in_an_unreadable_font_is_unread():
    assert "the font /Gone is unreadable" in unread(simple_pdf("BT /Gone 9 Tf (a) Tj ET"))
    assert "no font is set" in unread(simple_pdf("BT (a) Tj ET"))
    assert "Encoding" in unread(simple_pdf("BT /T 9 Tf (a) Tj ET", fonts="/T " + composite("/Unheard-Of")))
    pdf = PdfBuilder()
    broken = pdf.stream("garbage", "/Filter /FlateDecode")
    pdf.page("BT /T 9 Tf (aa) Tj ET", fonts="/T " + composite("/Identity-H", entries=f"/ToUnicode {broken}"))
    assert "its CMap is not Flate data" in unread(pdf.build())


def test_ranges_agree_with_a_table():
    chance = random.Random(1)
    for _ in range(100):
        ranges, table = Ranges(), {}
        for value in range(chance.randrange(8)):
            low, high = chance.randrange(30), chance.randrange(30)
            ranges.add(low, high, value)
            table |= {code: (value, code - low) for code in range(low, high + 1)}
        assert [ranges.find(code) for code in range(32)] == [table.get(code) for code in range(32)]
