import io
import shutil
import subprocess
import sys
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from support.environment import unavailable
from support.pageless import blocks, grid, links, nodes, paths, styled
from tagcorpus.engine.errors import InputError, LimitError, PasswordError, UsageError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.readers.docx import read_docx
from tagcorpus.engine.readers.docx.number_formats import spell_number

EVERYTHING = """---
title: Guide
lang: en-GB
---
# Ferries

Some **bold**, *italic* and ***both***, [a link](https://example.org/a#b) and a note.[^1]

## Steps

3. Buy
4. Wait
    - here
    - or there

        Bring a coat.
5. Board

Between.

1. Again

> Quoted.

| Fare | Price |
|------|-------|
| Bike | 2.50 |

```
code
```

[^1]: The note.
"""


def saved(word):
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def read(word):
    return read_docx(saved(word), "a.docx")


def with_body(markup):
    word = docx.Document()
    for element in list(parse_xml(f"<w:body {nsdecls('w', 'wp', 'm', 'pic')}>{markup}</w:body>")):
        word.element.body.sectPr.addprevious(element)
    return word


def rewritten(data, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for path in old.namelist():
            if (content := change(path, old.read(path))) is not None:
                new.writestr(path, content)
    return file.getvalue()


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("suffix", ["docx", "html"])
def test_what_pandoc_makes_of_markdown_reads_as_the_markdown_does(tmp_path, suffix):
    if not shutil.which("pandoc"):
        unavailable("pandoc")
    source, made = tmp_path / "a.md", tmp_path / f"a.{suffix}"
    source.write_text(EVERYTHING)
    subprocess.run(["pandoc", source, "-o", made], check=True)
    expected, found = read_document(source), read_document(made)
    assert [item for item in paths(found) if item[0] != "Title"] == paths(expected)
    assert styled(found, "italic") == ["italic", "both"]
    assert [node.text for node in nodes(found, "Strong")] == ["bold", "both"]
    assert links(found) == [("a link", "https://example.org/a#b")]
    assert nodes(found, "Reference")[0].element.refs == (nodes(found, "Note")[0].element.uid,)


def test_styles_give_roles_and_nest_lists():
    word = docx.Document()
    word.core_properties.title = "Guide"
    word.styles.add_style("Chapter", 1).base_style = word.styles["Heading 2"]
    for style in [
        "Title",
        "Heading 1",
        "Chapter",
        "TOC Heading",
        "Caption",
        "List Number",
        "List Bullet 2",
        "List Number",
    ]:
        word.add_paragraph("x", style)
        word.add_paragraph(" ")
    assert read(word).title == "Guide"
    assert paths(read(word)) == [
        *((role, "x") for role in ["Title", "H1", "H2", "P", "Caption"]),
        *[("L > LI[1]", "1. x"), ("L > LI[1] > LBody > L > LI", "• x"), ("L > LI[2]", "2. x")],
    ]


def test_bold_comes_from_styles_and_toggles():
    word = docx.Document()
    word.add_paragraph().add_run("strong", "Strong")
    heading = word.add_heading("heading ")
    heading.add_run("off ").bold = False
    heading.add_run("toggled", "Strong")
    assert styled(read(word), "bold") == ["strong", "heading"]


def test_merged_cells():
    word = docx.Document()
    table = word.add_table(3, 3)
    for corner, other, text in [((0, 0), (0, 1), "H"), ((1, 0), (2, 1), "big"), ((2, 2), (2, 2), "z")]:
        table.cell(*corner).merge(table.cell(*other)).text = text
    assert [cell for cell in grid(read(word)) if cell[1]] == [
        ("TH", "H", 0, 0, 1, 2),
        ("TD", "big", 1, 0, 2, 2),
        ("TD", "z", 2, 2, 1, 1),
    ]


def test_tracked_changes_hidden_text_and_content_controls():
    inner = f"{r('a')}<w:ins>{r('b')}</w:ins><w:del>{r('x')}</w:del>"
    inner += f"{r('y', '<w:vanish/>')}<w:r><w:tab/></w:r>{r('c')}"
    word = with_body(f"<w:sdt><w:sdtContent><w:p>{inner}</w:p></w:sdtContent></w:sdt>")
    assert blocks(read(word)) == [("P", "ab c")]


def test_a_field_shows_its_result_and_may_be_a_link():
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end")
    )
    code = '<w:r><w:instrText>HYPERLINK "https://example.org" \\l "top"</w:instrText></w:r>'
    french = r("ici", '<w:lang w:val="fr"/>')
    document = read(with_body(f"<w:p>{begin}{code}{separate}{french}{end}{r(' now')}</w:p>"))
    assert (blocks(document), links(document)) == ([("P", "ici now")], [("ici", "https://example.org#top")])
    assert [piece.lang for piece in document.view().pieces] == ["fr", "en-US"]


def test_pictures_text_boxes_and_formulas():
    picture = '<w:r><w:drawing><wp:docPr descr="A map"/><pic:pic/></w:drawing></w:r>'
    box = f"<w:r><w:pict><w:txbxContent><w:p>{r('Boxed')}</w:p></w:txbxContent></w:pict></w:r>"
    formula = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"
    document = read(with_body(f"<w:p>{picture}</w:p><w:p>{box}{r('Text')}</w:p><w:p>{formula}</w:p>"))
    assert blocks(document) == [("Figure", "A map"), ("P", "Text"), ("P", "Boxed"), ("Formula", "x=1")]


def test_what_cannot_be_read_is_reported():
    document = read(with_body('<w:altChunk/><w:p><w:r><w:footnoteReference w:id="7"/></w:r></w:p>'))
    assert [problem.message.split()[:2] for problem in document.unread] == [
        ["an", "embedded"],
        ["footnote", "1"],
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a zip",
        lambda data: data[: len(data) // 2],
        lambda data: rewritten(data, lambda path, xml: None if path == "word/document.xml" else xml),
        lambda data: rewritten(data, lambda path, xml: xml[:-20] if path == "word/document.xml" else xml),
        lambda data: rewritten(data, lambda path, xml: b"<sheet/>" if path == "word/document.xml" else xml),
    ],
)
def test_a_broken_file_gets_one_sentence(damage):
    with pytest.raises(InputError, match=r"^a\.docx: is not a readable DOCX: .+$"):
        read_docx(damage(saved(docx.Document())), "a.docx")


def test_an_encrypted_file():
    with pytest.raises(PasswordError, match="is encrypted"):
        read_docx(b"\xd0\xcf\x11\xe0" + bytes(100), "a.docx")


def test_a_file_that_inflates_past_the_limit():
    data = rewritten(
        saved(docx.Document()), lambda path, xml: xml + b" " * 3_000_000 * ("document.xml" in path)
    )
    with pytest.raises(
        LimitError, match=r"inflates past the limit of 2,000,000 bytes \(page_content_bytes\)"
    ):
        read_docx(data, "a.docx", limits=Limits(page_content_bytes=2_000_000))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "docx.package", None)
    with pytest.raises(UsageError, match=r"tagcorpus\[docx\]"):
        read_docx(b"PK", "a.docx")


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    gone = "<w:pPr><w:pStyle w:val='Heading1'/><w:rPr><w:del/></w:rPr></w:pPr>"
    body = f"<w:p>{gone}{r('One ')}</w:p><w:p>{gone}{r('two ')}</w:p><w:p>{r('three')}</w:p><w:p>{r('Next')}</w:p>"
    assert blocks(read(with_body(body))) == [("P", "One two three"), ("P", "Next")]


def test_each_script_of_a_run_has_its_own_language():
    languages = '<w:lang w:val="nb" w:eastAsia="ja-JP" w:bidi="he-IL"/>'
    body = f"<w:p>{r('ferje 船。 kai שלום', languages)}{r(' 12', '<w:rtl/>' + languages)}</w:p>"
    pieces = read(with_body(body)).view().pieces
    assert [(piece.spoken.strip(), piece.lang) for piece in pieces] == [
        *[("ferje", "nb"), ("船。", "ja-JP")],
        *[("kai", "nb"), ("שלום 12", "he-IL")],
    ]


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("ordinal", {1: "1st", 2: "2nd", 11: "11th", 23: "23rd"}),
        ("russianLower", {1: "а", 10: "к", 30: "аа"}),
        ("chineseCounting", {1: "一", 10: "十", 21: "二十一", 101: "一〇一"}),
        ("decimalEnclosedCircle", {3: "③", 21: "21"}),
        ("upperLetter", {28: "BB"}),
    ],
)
def test_number_formats(style, expected):
    assert {number: spell_number(number, style) for number in expected} == expected
