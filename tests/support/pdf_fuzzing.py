"""Seeded fuzzing of the PDF reader. `run_case(kind, seed)` raises if the reader misbehaves on one mutated file.

A file must be refused with a TagcorpusError or read into a sound model. If nothing is reported unread, it must
hold what an independent source says: qpdf's parser, or the file before it was damaged.
"""

import io
import math
import random
import re
import warnings
import zlib
from functools import cache
from unittest import mock

import pikepdf

from support.environment import ROOT
from support.pdfs import PdfBuilder, artifact, element, marked, object_reference, show
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.model import Content, Element
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.readers.pdf.written import WrittenObjects

TOKEN = re.compile(rb"\s+|[()<>\[\]]|/?[^\s()<>\[\]/]+|/")
SHOWING = (b"Tj", b"TJ", b"'", b'"')
NUMBERS = [
    b"0",
    b"-1",
    b"1",
    b"32",
    b".",
    b"--2",
    b"1e9",
    b"4294967296",
    b"9" * 400,
    b"." + b"0" * 320 + b"1",
]
SYNTAX = [*b"( ) [ ] << >> < > / % \\ { null true () <> /F1 /X <ffffffff> (a) # R".split(), b"\0", b"\xff"]
CONTENT = (
    marked(
        0,
        "BT /F1 9 Tf 12 TL 1 Tc 2 Tw 90 Tz 1 Ts 72 700 Td (a (b) c) ' 1 2 (d\\051) \" [(e) -400 <66>] TJ ET",
    )
    + "/Span <</ActualText <feff0078> /Lang (cy)>> BDC q 2 0 0 2 5 5 cm 0 0 9 9 re W n /X Do Q EMC\n"
    + artifact("1 w 0 0 m 1 2 3 4 5 6 c 1 2 3 4 v 1 2 3 4 y h S /G gs /S sh % note\n")
    + "/P /M BDC BI /W 2 /H 1 /BPC 8 /CS /G ID ab EI BT 0 1 -1 0 9 9 Tm 3 Tr 0 -9 TD T* (g) Tj ET EMC BX x EX"
).encode()
ENCODING = b"""/Identity-H usecmap /WMode 0 def 2 begincodespacerange <00> <7f> <8000> <ffff> endcodespacerange
1 begincidrange <00> <7f> 1 endcidrange 1 begincidchar <8001> 200 endcidchar
2 beginbfrange <00> <7f> <05d0> <8000> <8001> [<0066006c> <d835dc00>] endbfrange 1 beginbfchar <01> /A endbfchar"""


@cache
def example_streams():
    """Slices of the examples' content, and their ToUnicode CMaps."""
    contents, cmaps = [], []
    for path in sorted((ROOT / "examples" / "documents").glob("*.pdf")):
        with pikepdf.open(path) as pdf:
            operations = pikepdf.parse_content_stream(pdf.pages[0])
            for start in range(0, min(len(operations), 400), 50):
                data = pikepdf.unparse_content_stream(operations[start : start + 50])
                contents.append(b"/F1 9 Tf " + re.sub(rb"/\S+ (\S+ Tf)", rb"/F1 \1", data))
            fonts = pdf.pages[0].Resources.get("/Font", {})
            cmaps += [
                font.ToUnicode.read_bytes()[:1500]
                for _, font in sorted(fonts.items())
                if "/ToUnicode" in font
            ]
    return contents, cmaps


def mutate(data, chance):
    tokens = TOKEN.findall(data)
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        at, other = chance.randrange(len(tokens)), chance.choice(tokens)
        kind = chance.randrange(8)
        if kind == 0:
            tokens[at] = b""
        elif kind == 1:
            tokens[at] = other
        elif kind == 2:
            tokens.insert(at, b" " + chance.choice([*SYNTAX, other]) + b" ")
        elif kind == 3:
            tokens[at:at] = tokens[at : at + chance.randrange(12)] * chance.choice([1, 2, 20])
        elif kind == 4:
            tokens[at] = tokens[at][:-1] + bytes([chance.randrange(256)])
        elif kind == 5 and chance.random() < 0.3:
            del tokens[at + 1 :]
        elif numeric := [index for index, token in enumerate(tokens) if token[-1:].isdigit()]:
            tokens[chance.choice(numeric)] = chance.choice([*NUMBERS, b"%d" % chance.randrange(24)])
    return b"".join(tokens)


def read_soundly(data, parents=False):
    """The document, or None if it is refused."""
    try:
        document = read_pdf(data, "fuzz.pdf")
        if parents:
            list(document.parent_tree_problems)
    except TagcorpusError as error:
        assert str(error).startswith("fuzz.pdf: ") and "\n" not in str(error)
        return None
    for page in document.pages:
        serials = [graphic.serial for content in page.contents for graphic in content.graphics]
        for run in (run for content in page.contents for run in content.runs):
            glyphs = run.glyphs()
            assert run.text == "".join(glyph.text for glyph in glyphs)
            assert all(map(math.isfinite, (*run.box, run.style.size))) and run.box[0] <= run.box[2]
            run.text.encode()
            serials += [glyph.serial for glyph in glyphs]
        assert len(serials) == len(set(serials))
    if document.root:
        uids = [item.uid for item in document.root.elements()]
        assert len(uids) == len(set(uids)) and min(uids) > 0
        if parents:
            document.view()
    return document


def shown_by_qpdf(data):
    """How many bytes the page's own stream shows; None if qpdf cannot tell."""
    with pikepdf.open(io.BytesIO(data)) as pdf, warnings.catch_warnings(action="ignore"):
        try:
            found = pikepdf.parse_content_stream(pdf.pages[0])
        except (pikepdf.PdfError, TypeError, ValueError, IndexError, RuntimeError):
            return None
        if pdf.get_warnings():
            return None
        shown = [one.operands[-1] for one in found if one.operator.unparse() in SHOWING and len(one.operands)]
        members = [one for last in shown for one in (last if isinstance(last, pikepdf.Array) else [last])]
        return sum(len(bytes(member)) for member in members if isinstance(member, pikepdf.String))


def content_case(chance):
    content = mutate(chance.choice([CONTENT, chance.choice(example_streams()[0])]), chance)
    pdf = PdfBuilder()
    form = pdf.form(marked(0, "0 0 5 5 re f"))
    resources = f"/XObject <</X {form}>> /Properties <</M <</MCID 1>>>> /ExtGState <</G <</LW 2>>>>"
    pdf.page(content, resources=resources)
    data = pdf.build(element("P", 0, 1))
    document = read_soundly(data)
    if not document.unread and (expected := shown_by_qpdf(data)) is not None:
        assert (
            sum(len(run.glyphs()) for content in document.pages[0].contents for run in content.runs)
            >= expected
        )


def cmap_case(chance):
    pdf = PdfBuilder()
    sources = [ENCODING, chance.choice([ENCODING, *example_streams()[1]])]
    which = chance.randrange(2)
    sources[which] = mutate(sources[which], chance)
    face = "<</Subtype /CIDFontType0 /W [1 [500 600] 3 99 250]>>"
    font = pdf.add(
        f"<</Subtype /Type0 /Encoding {pdf.stream(sources[0])} /ToUnicode {pdf.stream(sources[1])} "
        f"/DescendantFonts [{face}]>>"
    )
    pdf.page(marked(0, f"BT /C 9 Tf <0102800180{chance.randbytes(7).hex()}> Tj ET"), fonts=f"/C {font}")
    document = read_soundly(pdf.build(element("P", 0)))
    assert document.unread or sum(len(run.glyphs()) for run in document.pages[0].contents[0].runs) >= 3


def rich_builder(compress=False):
    pdf = PdfBuilder()
    form = pdf.form(marked(0, show("Form", y=100)))
    link = pdf.add("<</Subtype /Link /Rect [0 0 9 9] /A <</S /GoTo /D (top)>>>>")
    field = pdf.add()
    widget = pdf.add(f"<</Subtype /Widget /Rect [0 0 9 9] /Parent {field} /AP <</N {pdf.form(show('v'))}>>>>")
    space = pdf.add("<</NS (urn:test) /RoleMapNS <</Own [/P null]>>>>")
    content = "".join(marked(n, show(f"Line {n}", y=700 - 20 * n)) for n in range(4)) + "/X Do"
    stream = pdf.stream(zlib.compress(content.encode()), "/Filter /FlateDecode") if compress else None
    extra = f"/Annots [{link} {widget}] /Rotate 90 /CropBox [5 5 600 780] /UserUnit 2"
    page = pdf.page(content, contents=stream, resources=f"/XObject <</X {form}>>", extra=extra)
    cell = element("TH", 1, extra="/ID (h) /C [/wide 0] /A [<</O /Table /Scope /Row /Headers [(h)]>> 0]")
    tree = element(
        "Document",
        element("Head", 0, extra="/Lang (cy) /Alt <feff0041> /T (a \\(b\\))"),
        element("Table", element("TR", cell), extra="/A <</BBox [0 0 9 9]>>"),
        element("Own", f"<</Type /MCR /Pg {page} /MCID 2>>", extra=f"/NS {space} /Ref [{link}]"),
        element(
            "Link", object_reference(link), object_reference(widget), "<</S /Span /K 3 /ActualText (x)>>"
        ),
        element("P", f"<</Type /MCR /Stm {form} /MCID 0>>"),
    )
    root = "/RoleMap <</Head /Big /Big /H1>> /ClassMap <</wide <</O /Table /ColSpan 2>>>>"
    form_fields = f"/AcroForm <</Fields [{field}]>>"
    pdf.set(field, f"<</T (a) /FT /Tx /TU (Name) /Kids [{widget}]>>")
    return pdf, pdf.build(
        tree, root=root, catalog=f"{form_fields} /Names <</Dests <</Names [(top) [{page} /XYZ 1 2 0]]>>>>"
    )


def outline(document):
    def describe(item):
        if isinstance(item, Element):
            return (
                item.tag,
                item.role,
                item.alt,
                item.actual_text,
                item.lang,
                item.id,
                item.attributes,
                len(item.kids),
            )
        return item.painted if isinstance(item, Content) else item.subtype

    return document.root and [describe(item) for item in document.root.descend()]


def tree_case(chance):
    pdf, _ = rich_builder()
    for _ in range(chance.choice([1, 1, 2])):
        index = chance.choice(
            [n for n, source in enumerate(pdf.objects) if b"stream" not in source and n > 1]
        )
        pdf.objects[index] = mutate(pdf.objects[index], chance) or b"null"
    data = pdf.serialise()
    document = read_soundly(data, parents=True)
    with mock.patch.object(WrittenObjects, "source", return_value=b""):
        by_qpdf = read_soundly(data)
    if document and by_qpdf and not by_qpdf.unread and not document.dangling:
        assert outline(document) == outline(by_qpdf)


@cache
def packed_file():
    """With its tree in an object stream, under a checksum, so that any change to content can be noticed."""
    with pikepdf.open(io.BytesIO(rich_builder(compress=True)[1])) as pdf:
        pdf.save(out := io.BytesIO(), object_stream_mode=pikepdf.ObjectStreamMode.generate, static_id=True)
    return out.getvalue(), outline(read_pdf(out.getvalue(), "whole.pdf"))


def file_case(chance):
    data, expected = packed_file()
    start = chance.randrange(len(data))
    end = chance.choice([start + 1, start + chance.randrange(200), len(data)])
    filler = chance.choice([b"", bytes(end - start), chance.randbytes(end - start)])
    document = read_soundly(data[:start] + filler + data[end:])
    if document and document.is_tagged and not document.unread:
        assert outline(document) == expected


KINDS = {"content": content_case, "cmap": cmap_case, "tree": tree_case, "file": file_case}


def run_case(kind, seed):
    KINDS[kind](random.Random(f"{kind} {seed}"))
