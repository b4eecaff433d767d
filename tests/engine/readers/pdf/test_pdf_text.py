"""Text: where it stands, where its words part, and in which order it is read."""

import io

import pdfplumber
import pytest
from pytest import approx

from support.pdf_reading import contents, in_font, read_whole, runs
from support.pdfs import PdfBuilder, marked, show, simple_pdf, text_string

LATIN = [
    *(
        family + style
        for family in ("Helvetica", "Courier")
        for style in ("", "-Bold", "-Oblique", "-BoldOblique")
    ),
    *("Times-" + style for style in ("Roman", "Bold", "Italic", "BoldItalic")),
]


def courier(operators):
    """Each character is 6 points wide."""
    return f"BT /F3 10 Tf 100 500 Td {operators} ET"


def word_boxes(run):
    words, gap = [], True
    for glyph in run.glyphs():
        if glyph.text != " ":
            text, box = ("", glyph.box) if gap else words.pop()
            words.append((text + glyph.text, (*box[:2], *glyph.box[2:])))
        gap = glyph.text == " "
    return words


@pytest.mark.parametrize("name", LATIN)
def test_word_boxes_of_standard_fonts_agree_with_pdfplumber(name):
    line = (
        "Quick wizards jump (over) 1,234 café boxes: " + bytes(range(33, 127)).decode()[::3] + " £5 “Über”—ß"
    )
    font = f"/T <</Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding>>"
    content = "".join(show(line, 20, 700 - 50 * n, size, "T") for n, size in enumerate((8, 12, 24)))
    data = simple_pdf(content, fonts=font, box="0 0 1400 792")
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        expected = pdf.pages[0].extract_words(x_tolerance=1)
    found = read_whole(data).pages[0].contents[0].runs
    ours = [word for run in found for word in word_boxes(run)]
    assert [text for text, _ in ours] == [word["text"] for word in expected] == line.split() * 3
    for (_, box), word in zip(ours, expected, strict=True):
        assert box == approx((word["x0"], 792 - word["bottom"], word["x1"], 792 - word["top"]), abs=0.01)
    assert {run.style[2:4] for run in found} == {("Bold" in name, "Ital" in name or "Obli" in name)}


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("[(ker) 80 (n) -100 (ed)] TJ", ["kerned"]),
        ("[(two) -200 (words)] TJ", ["two", "words"]),
        ("[(loose ) -400 (line)] TJ", ["loose line"]),
        ("[(cell ) -3000 (cell)] TJ", ["cell ", "cell"]),
        ("(one) Tj ( run) Tj", ["one run"]),
        ("(a) Tj 6 0 Td (b) Tj 6 0 Td (c) Tj", ["abc"]),
        ("(up) Tj 0 -12 Td (down) Tj", ["up", "down"]),
        ("40 Tc (123) Tj", ["1", "2", "3"]),
        ("40 Tw (12 34) Tj", ["12 ", "34"]),
        ("3 Tc (SPACED OUT) Tj", ["SPACED OUT"]),
        ("3 Tc [(o) 300 (n) 300 (et) 300 (w) 300 (o)] TJ", ["one", "two"]),
        ("(on) Tj 3 Tc (et) Tj 0 Tc -3 0 Td 0 -20 Td (x) Tj", ["one", "t", "x"]),
        ("[(W) -250 (I) -250 (D) -250 (E) -900 (S) -250 (E) -250 (T)] TJ", ["WIDE", "SET"]),
        ("(W) Tj 9 0 Td (I) Tj 9 0 Td (D) Tj 9 0 Td (E) Tj", ["WIDE"]),
        ("[(1) -300 (2) -300 (3) -300 (4)] TJ", ["1", "2", "3", "4"]),
        ("[(A) -2000 (B) -2000 (C) -2000 (D)] TJ", ["A", "B", "C", "D"]),
        ("(a\\(b\\051 (c)\\\n\\\\) Tj <4 14> Tj", ["a(b) (c)\\A@"]),
        ("(" + "(" * 20 + ")" * 20 + ") Tj", ["(" * 20 + ")" * 20]),
        ("[(a) % not (this) -900\n(b)] TJ", ["ab"]),
    ],
)
def test_runs_are_cut_at_gaps(operators, expected):
    assert [run.text for run in runs(courier(operators))] == expected


def test_small_type_keeps_its_word_gaps():
    (content,) = contents("BT /F1 8 Tf 72 700 Td [(small) -278 (type)] TJ 40 0 Td (here) Tj ET")
    assert content.painted == "small type here"


@pytest.mark.parametrize(
    ("operators", "origin", "width"),
    [
        ("50 Tz (abcd) Tj", (100, 500), 12),
        ("1 Tc (abcd) Tj", (100, 500), 27),
        ("2 Tw (a cd) Tj", (100, 500), 26),
        ("4 Ts (abcd) Tj", (100, 504), 24),
        ("12 TL (abcd) '", (100, 488), 24),
        ('12 TL 2 1 (a cd) "', (100, 488), 29),
        ("5 -12 TD T* (abcd) Tj", (105, 476), 24),
        ("1 0 0 1 30 40 Tm [-1000 (abcd)] TJ", (40, 40), 24),
        ("q 50 Tz 9 Ts Q (abcd) Tj", (100, 500), 24),
    ],
)
def test_text_state(operators, origin, width):
    (run,) = runs(courier(operators))
    x, y = origin
    assert run.box == approx((x, y - 1.94, x + width, y + 8.06))
    assert (run.glyphs()[0].box[0], run.glyphs()[-1].box[2]) == approx((x, x + width))


def test_size_and_angle_are_as_displayed():
    (run,) = runs("0 2 -2 0 300 100 cm BT /F3 1 Tf 5 0 0 5 0 0 Tm (up) Tj ET")
    assert (run.style.size, run.style.angle) == (10, 90)
    assert run.box == approx((291.94, 100, 301.94, 112))


def test_fill_and_stroke_is_one_copy_and_no_ink_is_still_text():
    bold, hidden = runs(courier("2 Tr (once) Tj 3 Tr (scan) Tj"))
    assert (bold.text, bold.style.bold, bold.style.invisible) == ("once", True, False)
    assert (hidden.text, hidden.style.invisible) == ("scan", True)


def script(shown, operators="{} Tj"):
    """`shown` lists glyphs from left to right."""
    characters = sorted(set(shown))
    codes = "".join(f"{characters.index(glyph) + 1:04x}" for glyph in shown)
    return in_font(lambda pdf: pdf.unicode_font(characters), operators.format(f"<{codes}>"))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("םלוע םולש", "שלום עולם"),
        ("ףוס 1,250.5 ריחמ", "מחיר 1,250.5 סוף"),
        ("בוט PDF 2.0 ץבוק", "קובץ PDF 2.0 טוב"),
        ("34 12 דומע", "עמוד 12 34"),
        ("the word םלוע םולש is Hebrew", "the word שלום עולם is Hebrew"),
        (["م", "لا", "س"], "سلام"),
        ("١٢٣ ماع", "عام ١٢٣"),
        ("(בא) גד", "דג (אב)"),
        (")בא( גד", "דג (אב)"),
    ],
)
def test_right_to_left_text_is_in_logical_order(shown, expected):
    assert script(shown).painted == expected


def test_reversed_chars_are_turned_once():
    assert script("םולש", "/ReversedChars BMC {} Tj EMC").painted == "שלום"


def test_text_painted_from_right_to_left_is_not_turned():
    steps = " -5 0 Td ".join(f"<{n:04x}> Tj" for n in range(1, 5)) + " 15 -12 Td <00020001> Tj"
    assert in_font(lambda pdf: pdf.unicode_font("שלום"), steps).painted == "שלום של"


def test_actual_text_follows_right_to_left_glyphs():
    first, second = (f"/Span <</ActualText {text_string(word)}>> BDC" for word in ("אב", "גד"))
    operators = f"{second} <00040003> Tj EMC 15 0 Td {first} <0002> Tj <0001> Tj EMC"
    assert in_font(lambda pdf: pdf.unicode_font("אבגד"), operators).spoken == "אב גד"


def test_a_mark_that_steps_back_opens_no_gap():
    content = in_font(lambda pdf: pdf.unicode_font("ae\u0301"), "[<00010002> 900 <0003> -400 <0001>] TJ")
    assert content.painted == "ae\u0301a"


def test_actual_text_covers_all_of_its_runs():
    (content,) = contents(
        marked(0, courier("(a ) Tj /Span <</ActualText (ck) /Lang (de)>> BDC (k-) Tj T* (k) Tj EMC"))
    )
    assert [(run.actual, run.lang) for run in content.runs] == [(None, None), ("ck", "de"), ("", "de")]
    assert content.spoken == "a ck"


def test_actual_text_blanks_one_copy_of_overprinted_text():
    (content,) = contents(marked(0, show("Bold") + f"/Span <</ActualText ()>> BDC {show('Bold', 72.3)} EMC"))
    assert (content.spoken, [run.text for run in content.runs]) == ("Bold", ["Bold", "Bold"])


def test_actual_text_over_a_drawing_is_an_empty_run():
    (content,) = contents(marked(0, "10 20 30 40 re f", extra="/ActualText (A)"))
    assert [(run.text, run.actual, run.box) for run in content.runs] == [("", "A", (10, 20, 40, 60))]


def test_outer_actual_text_holds():
    inner = f"/Span <</ActualText (in)>> BDC {show('x')} EMC"
    assert contents(marked(0, inner, extra="/ActualText (out)"))[0].spoken == "out"


def test_serials_depend_on_neither_marks_nor_streams():
    def serials(*streams):
        pdf = PdfBuilder()
        pdf.page(contents=f"[{' '.join(map(pdf.stream, streams))}]")
        found = read_whole(pdf.build()).pages[0].contents
        glyphs = [(g.serial, g.text) for content in found for run in content.runs for g in run.glyphs()]
        return sorted(glyphs + [(g.serial, g.kind) for content in found for g in content.graphics])

    expected = [(0, "a"), (1, "b"), (2, "path"), (3, "c")]
    assert serials(courier("(ab) Tj") + " 0 0 1 1 re f " + courier("(c) Tj")) == expected
    cut = (
        courier("/P <</MCID 0>> BDC (a) Tj EMC (b)| Tj")
        + " /Artifact BMC 0 0 1| 1 re f EMC "
        + courier("(c) Tj")
    )
    assert serials(*cut.split("|")) == expected
