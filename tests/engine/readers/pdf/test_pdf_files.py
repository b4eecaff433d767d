"""Files that cannot be opened, are damaged, or are past a limit."""

import io
import re

import pikepdf
import pytest

from support import hostile_pdfs as hostile
from support.commands import tagcorpus
from support.pdf_fuzzing import KINDS, run_case
from support.pdf_reading import read, read_whole, texts, unread
from support.pdfs import PdfBuilder, element, marked, paragraphs_pdf, show, simple_pdf
from tagcorpus.engine.errors import InputError, LimitError, PasswordError
from tagcorpus.engine.limits import MIB, Limits

GOOD = paragraphs_pdf("One", "Two")


def locked():
    with pikepdf.open(io.BytesIO(GOOD)) as pdf:
        pdf.save(out := io.BytesIO(), encryption=pikepdf.Encryption(owner="owner", user="sésame"))
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (None, "(no such file|not exist|not found)"),
        (b"", "is empty"),
        (b"<html>", "is not a PDF"),
        (GOOD[: len(GOOD) // 2], "is truncated"),
        (GOOD[: GOOD.index(b"xref")], "is truncated"),
        (GOOD + b"7 0 obj\n<</S /H1", "is truncated"),
        (b"%PDF-1.7\nnothing\n%%EOF", "is damaged"),
        (locked(), "is password-protected"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_gets_one_sentence(tmp_path, data, reason):
    path = tmp_path / "bad.pdf"
    if data is not None:
        path.write_bytes(data)
    outcome = tagcorpus("walk", path)
    assert (outcome.code, outcome.out) == (2, "")
    assert re.search(f"bad.pdf: .*{reason}", " ".join(outcome.err.split()), re.IGNORECASE)
    assert "Traceback" not in outcome.err and "BytesIO" not in outcome.err


def test_passwords():
    assert texts(read_whole(locked(), password="sésame")) == ["One", "Two"]
    with pytest.raises(PasswordError, match="the password is wrong"):
        read(locked(), password="guess")


@pytest.mark.parametrize(
    "data",
    [
        b"junk\n" + GOOD,
        GOOD + b"\0" * 5000,
        GOOD.removesuffix(b"%%EOF\n"),
        re.sub(rb"startxref\n\d+", b"startxref\n1", GOOD),
        GOOD.replace(b"%\xe2\xe3\xcf\xd3", b"%"),
        re.sub(rb"/Length \d", b"/Length 0", GOOD),
    ],
    ids=range(6),
)
def test_a_repair_that_loses_nothing_is_read(data):
    assert texts(read_whole(data)) == ["One", "Two"]


@pytest.mark.parametrize("number", range(2, 9))
@pytest.mark.parametrize("filler", [b"", b" "])
def test_a_lost_object_never_goes_unnoticed(number, filler):
    data = re.sub(rb"(?s)\n%d 0 obj.*?endobj" % number, lambda found: filler * len(found[0]), GOOD)
    assert data != GOOD
    try:
        assert read(data).unread
    except InputError as error:
        assert "damaged" in str(error)


def test_a_missing_content_stream_is_unread():
    assert "content stream is missing" in unread(simple_pdf("", contents="99 0 R"))
    assert "content stream is missing" in unread(simple_pdf("", contents="[99 0 R]"))


def test_a_stream_that_runs_into_the_next_is_unread():
    pdf = PdfBuilder()
    first, _ = pdf.stream(show("Right")), pdf.stream(show("Wrong"))
    pdf.page(contents=first)
    data = re.sub(rb"(?s)(?<=\n4 0 obj).*?5 0 obj", lambda found: bytes(len(found[0])), pdf.build())
    assert "runs into the next object" in unread(data)


def test_a_missing_page_is_unread():
    pdf = PdfBuilder()
    pdf.page(show("a"))
    pdf.pages.append("99 0 R")
    assert "it counts 2 pages, and has 1" in unread(pdf.build())


def test_limits_on_the_file():
    pdf = PdfBuilder()
    pdf.page(marked(0, show("a")))
    pdf.page()
    data = pdf.build(element("Div", element("P", 0)), element("P"))
    for name, enough in {"file_bytes": len(data), "pages": 2, "elements": 3, "tree_depth": 2}.items():
        assert texts(read_whole(data, limits=Limits(**{name: enough}))) == ["a"]
        with pytest.raises(LimitError, match=f"test.pdf: .*limit of {enough - 1:,}"):
            read(data, limits=Limits(**{name: enough - 1}))


def test_the_limit_on_spans():
    def cell(span):
        return simple_pdf(marked(0, show("a")), element("TD", 0, extra=f"/A <</O /Table /ColSpan {span}>>"))

    assert read_whole(cell(100_000)).root.kids[0].attributes == {"ColSpan": 100_000}
    with pytest.raises(LimitError, match="table_span"):
        read(cell(10**9))


def test_a_tree_as_deep_as_the_limit_is_read():
    assert texts(read_whole(hostile.deep_tree(1000))) == ["Deep"]
    with pytest.raises(LimitError, match="nested deeper"):
        read(hostile.deep_tree(1001))


def test_the_limit_on_content_counts_a_page_with_its_forms():
    pdf = PdfBuilder()
    pdf.page("/X Do".ljust(600), resources=f"/XObject <</X {pdf.form(show('a').ljust(400))}>>")
    pdf.page(" " * 1000)
    assert unread(pdf.build(), limits=Limits(page_content_bytes=1000)) == ""
    assert "limit of 999 bytes" in unread(pdf.build(), limits=Limits(page_content_bytes=999))


@pytest.mark.parametrize("kind", hostile.BOMBS)
def test_inflation_bombs(kind):
    assert "more than the limit" in unread(
        hostile.inflation_bomb(kind, 16), limits=Limits(page_content_bytes=5 * MIB)
    )


@pytest.mark.parametrize(("kind", "size", "reason"), [("Flate", 100, "damaged"), ("LZW", 1000, "limit")])
def test_bombs_that_qpdf_would_inflate(kind, size, reason):
    before = pikepdf.settings.get_qpdf_limits()
    with pytest.raises(InputError, match=reason):
        read(hostile.object_stream_bomb(kind, size))
    assert pikepdf.settings.get_qpdf_limits() == before


@pytest.mark.parametrize(
    "filters", ["/LZWDecode", "5 0 R", "[/#4cZWDecode] /Pad (" + "obj " * 2000 + ")"], ids=len
)
def test_an_lzw_object_stream_is_bounded_however_its_filter_is_named(filters):
    with pytest.raises(LimitError, match="its objects decode to more than the limit"):
        read(hostile.lzw_object_stream(1000, filters))


def test_a_small_lzw_object_stream_is_read():
    assert read(hostile.lzw_object_stream(0, "5 0 R")).lang == "nb"


def test_limits_on_forms():
    assert texts(read_whole(hostile.nested_forms(32, 1))) == ["Leaf"]
    assert "nested past the limit of 32" in unread(hostile.nested_forms(33, 1))
    assert len(next(read_whole(hostile.nested_forms(5, 3)).root.contents()).runs) == 81
    assert "limit of 20,000 operators" in unread(
        hostile.nested_forms(30, 2), limits=Limits(form_operators=20_000)
    )


def test_a_letterhead_on_every_page_costs_no_budget():
    assert unread(hostile.nested_forms(1, 1, pages=1200), limits=Limits(form_operators=20_000)) == ""


def test_a_cmap_of_four_billion_codes_is_read():
    assert texts(read_whole(hostile.endless_cmap())) == ["AB"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_slice_of_the_fuzzing(kind):
    for seed in range(250):
        run_case(kind, seed)


def test_references_that_run_together_are_damage():
    data = simple_pdf(marked(0, show("One")), element("P", 0, extra="/A <</O /Table /Headers [8 0 R8 0 R]>>"))
    assert "the file is damaged" in read(data).unread[0].message
