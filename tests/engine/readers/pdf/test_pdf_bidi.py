"""Right-to-left text, held against FriBidi's layout of the same strings."""

import random
import shutil
import subprocess

import pytest

from support.environment import CASES, unavailable
from support.pdf_reading import in_font, read_whole
from support.pdfs import PdfBuilder, text_string
from tagcorpus.engine.readers import read_document

HEBREW = ["שלום", "עולם", "ספר", "בית"]
ARABIC = ["سلام", "كتاب", "تقرير", "بيت"]
LATIN = ["ferry", "PDF", "Oslo"]
NUMBERS = ["7", "10-20", "2024-09-15", "25%", "1,250.5", "3/4", "12:30", "$40", "-5", "١٢٣", "١٠-٢٠", "۱۴۰۲"]


def displayed(lines, direction):
    """Each line from left to right. Brackets keep their logical names, as in a font's ToUnicode."""
    if not shutil.which("fribidi"):
        unavailable("fribidi")
    command = ["fribidi", "--nopad", "--nobreak", "--novisual", "--vtol", f"--{direction}"]
    done = subprocess.run(
        command, input="\n".join(lines) + "\n", capture_output=True, encoding="utf-8", check=True
    )
    orders = [row.split() for row in done.stdout.splitlines() if row.strip()]
    return ["".join(line[int(at)] for at in order) for line, order in zip(lines, orders, strict=True)]


def painted(paragraphs, lang="en", matrix="1 0 0 1", right_edge=None):
    """What is read of paragraphs, each a list of lines that are painted in the order given."""
    pdf = PdfBuilder()
    characters = sorted({each for lines in paragraphs for line in lines for each in line})
    content = ""
    for mcid, lines in enumerate(paragraphs):
        content += f"/P <</MCID {mcid}>> BDC BT /T 10 Tf\n"
        for number, line in enumerate(lines):
            codes = "".join(f"{characters.index(each) + 1:04x}" for each in line)
            x = right_edge - 5 * len(line) if right_edge else 300
            content += f"{matrix} {x} {700 - 14 * number} Tm <{codes}> Tj\n"
        content += "ET EMC\n"
    pdf.page(content, fonts=f"/T {pdf.unicode_font(characters)}")
    return [each.painted for each in read_whole(pdf.build(catalog=f"/Lang ({lang})")).pages[0].contents]


def sentences(seed, own, foreign):
    """Sentences in one script with numbers, brackets and phrases in another. No number touches a foreign word."""
    chance = random.Random(seed)

    def insertion():
        phrase = " ".join(chance.choices(foreign, k=chance.randint(1, 2)))
        return chance.choice([chance.choice(NUMBERS), phrase, f"({chance.choice(own)})", f"({phrase})"])

    for _ in range(150):
        words = [chance.choice(own)]
        for _ in range(chance.randint(1, 3)):
            words += [insertion() + chance.choice(["", "", ","]), chance.choice(own)]
        yield " ".join(words) + chance.choice(["", "."])


@pytest.mark.parametrize(
    ("own", "foreign", "direction"),
    [(HEBREW, LATIN, "rtl"), (ARABIC, LATIN, "rtl"), (LATIN, HEBREW, "ltr"), (LATIN, ARABIC, "ltr")],
)
def test_reading_undoes_fribidis_layout(own, foreign, direction):
    lines = list(sentences(1, own, foreign))
    assert painted([[line] for line in displayed(lines, direction)]) == lines


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("See שלום עולם ספר בית שלום עולם here", "ltr"),
        ("See שלום עולם ספר בית שלום עולם.", "ltr"),
        ("ספר Portable Document Format Reference בית", "rtl"),
        ("ספר Portable Document Format Reference.", "rtl"),
        ("25% من التقرير", "rtl"),
        ("التقرير 10-20", "rtl"),
        ("ספר 10-20", "rtl"),
        ("كتاب ISO 32000-2 بيت", "rtl"),
    ],
)
def test_a_paragraphs_direction_is_not_that_of_most_of_its_letters(text, direction):
    assert painted([displayed([text], direction)]) == [text]


def test_a_line_that_begins_in_the_other_script_takes_its_paragraphs_direction():
    lines = ["שלום עולם ספר בית", "Portable ספר Format"]
    assert painted([displayed(lines, "rtl")], right_edge=500) == [" ".join(lines)]


def test_the_side_on_which_lines_are_flush_tells_their_direction():
    lines = ["ספר Portable Document Format", "בית Oslo"]
    assert painted([displayed(lines, "rtl")], right_edge=500) == [" ".join(lines)]


def test_the_documents_language_decides_where_nothing_else_does():
    text = "ספר Portable Document"
    assert painted([displayed([text], "rtl")], lang="he-IL") == [text]


def test_a_number_at_the_start_of_a_line_follows_the_letter_that_ends_the_line_above():
    (whole,) = displayed(["كتاب 10-20 بيت"], "rtl")
    assert painted([[whole[-4:], whole[:-5]]], right_edge=500) == ["كتاب 10-20 بيت"]


@pytest.mark.parametrize("text", ["שלום עולם", "ספר 2024 PDF בית.", "كتاب 10-20 (بيت)"])
def test_a_mirrored_ocr_layer_is_read_in_the_order_of_its_strings(text):
    assert painted([[text]], matrix="3 Tr -1 0 0 1") == [text]


def test_an_ocr_layer_that_mirrors_only_its_right_to_left_words():
    words = (
        "-1 0 0 1 300 500 Tm <00010002> Tj 1 0 0 1 275 500 Tm <00030004> Tj -1 0 0 1 270 500 Tm <00020001> Tj"
    )
    assert in_font(lambda pdf: pdf.unicode_font("אב12"), f"3 Tr {words}").painted == "אב 12 בא"


def test_a_vowel_mark_known_only_by_its_actual_text_follows_its_letter():
    mark = f"/Span <</ActualText {text_string(chr(0x5B8))}>> BDC 1 0 0 1 110 500 Tm <0004> Tj EMC"
    content = in_font(
        lambda pdf: pdf.unicode_font("גבא\ue000"), f"{mark} 1 0 0 1 100 500 Tm <000100020003> Tj"
    )
    assert content.spoken == "אָבג"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("arabic_numbers_reversed", [" 10-20 ", " 2024-09-15 ", " 25% "]),
        ("ocr_rtl_mirrored", ["העצים פרחו מוקדם השנה"]),
        ("rtl_overlapping_glyphs", ["העצים פרחו.", "הָעצים פרחוּ"]),
    ],
)
def test_the_cases(case, expected):
    blocks = read_document(CASES / case / "input.pdf").view().blocks
    assert [part for part, block in zip(expected, blocks, strict=True) if part not in block.text] == []
