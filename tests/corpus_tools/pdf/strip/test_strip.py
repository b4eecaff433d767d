import io
import struct
from importlib import resources
from itertools import accumulate

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name, String

from support.commands import tagcorpus
from support.hostile_pdfs import nested_forms
from support.leftovers import tags_seen_by_playa
from support.rewriting import form, page_pdf
from tagcorpus.corpus_tools.demo.examples import EXAMPLES
from tagcorpus.corpus_tools.pdf import strip
from tagcorpus.corpus_tools.pdf.strip import StripError, strip_pdf
from tagcorpus.corpus_tools.pdf.strip.leftovers import find_leftovers
from tagcorpus.engine.limits import Limits

TEXT = b"BT /F 12 Tf 20 100 Td (Fares) Tj ET"
MARKED = b"/P <</MCID 0>> BDC " + TEXT + b" EMC"
FARES = resources.files("tagcorpus.examples") / "fares.pdf"
XMP = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:s="urn:schemas"
 xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/" {}>{}
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">Ferry Guide</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"""


def add_tree(pdf, page):
    root = pdf.Root.StructTreeRoot = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
    root.K = pdf.make_indirect(Dictionary(S=Name.P, P=root, Pg=page, K=0, Alt="secret words"))
    pdf.Root.MarkInfo = Dictionary(Marked=True)
    page.StructParents = 0
    return root.K


def stripped(content=MARKED, prepare=None, **options):
    data = strip_pdf(page_pdf(content, prepare), "test.pdf", **options).data
    assert not tags_seen_by_playa(data)
    return pikepdf.open(io.BytesIO(data))


def instructions(holder):
    return [pikepdf.unparse_content_stream([each]) for each in pikepdf.parse_content_stream(holder)]


def drawing(data):
    with pikepdf.open(io.BytesIO(data)) as pdf:
        found = [each for page in pdf.pages for each in instructions(page)]
    return [each for each in found if not each.endswith((b"BDC", b"BMC", b"EMC"))]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_real_producers_lose_their_tags_and_nothing_else(example):
    source = example.read(".pdf")
    data = strip_pdf(source, "source").data
    assert {"a tree", "the PDF/UA claim"} <= tags_seen_by_playa(source)
    assert not tags_seen_by_playa(data)
    assert drawing(data) == drawing(source)
    assert strip_pdf(source, "another name").data == data
    with pikepdf.open(io.BytesIO(source)) as before, pikepdf.open(io.BytesIO(data)) as after:
        for key in ("/Lang", "/Outlines", "/AcroForm"):
            assert (key in after.Root) == (key in before.Root)
        assert after.open_metadata()["dc:title"] == before.open_metadata()["dc:title"]
        assert [len(page.get("/Annots", ())) for page in after.pages] == [
            len(page.get("/Annots", ())) for page in before.pages
        ]


@pytest.mark.parametrize(
    ("opener", "left"),
    [
        (b"/P <</MCID 0 /Lang (cy)>> BDC", None),
        (b"/Artifact BMC", None),
        (b"/Artifact <</Type /Pagination>> BDC", None),
        (b"/H1 BMC", None),
        (b"/Span <</Alt (a map)>> BDC", None),
        (b"/P <</M#43ID 0>> BDC", None),
        (b"/P /Named BDC", b"/Span << /ActualText (Tolls) >> BDC"),
        (b"/P <</MCID 0 /ActualText (a\\)b)>> BDC", b"/Span << /ActualText (a\\)b) >> BDC"),
        (b"/Artifact <</ActualText ()>> BDC", b"/Span << /ActualText () >> BDC"),
        (b"/Span <</ActualText (x) /Alt (y)>> BDC", b"/Span << /ActualText (x) >> BDC"),
        (b"/Span <</Lang (cy)>> BDC", b"/Span << /Lang (cy) >> BDC"),
        (b"/OC /Layer BDC", b"/OC /Layer BDC"),
        (b"/Tx BMC", b"/Tx BMC"),
        (b"/ReversedChars <</MCID 1>> BDC", b"/ReversedChars BMC"),
    ],
)
def test_what_is_left_of_a_mark(opener, left):
    def prepare(pdf, page):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Layer"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
        page.Resources.Properties = Dictionary(Named=Dictionary(MCID=0, ActualText="Tolls"), Layer=layer)

    with stripped(b"/Sect BMC " + opener + b" 0 0 9 9 re f EMC EMC", prepare) as pdf:
        painted = [b"0 0 9 9 re", b"f"]
        assert instructions(pdf.pages[0]) == ([left, *painted, b"EMC"] if left else painted)
        assert list(pdf.pages[0].Resources.Properties.keys()) == ["/Layer"]


def test_strings_and_pixels_that_spell_marks_are_kept():
    text = b"BT /F 9 Tf (/P <</MCID 0>> BDC (EMC)) Tj ET"
    image = b"BI /W 9 /H 1 /BPC 8 /CS /G ID  EMC BMC \nEI"
    with stripped(b"/P<</MCID 0>>BDC " + text + b" " + image + b" EMC EMC /Note MP") as pdf:
        assert pdf.pages[0].Contents.read_bytes().strip() == text + b" " + image


def test_a_mark_may_be_cut_between_streams():
    def prepare(pdf, page):
        page.Contents = Array([pdf.make_stream(part) for part in (b"/P", b"<</MCID 0>> BDC " + TEXT, b"EMC")])

    with stripped(b"", prepare) as pdf:
        assert pdf.pages[0].Contents.read_bytes().strip() == TEXT


def test_a_page_with_no_content_or_a_hole_in_it():
    def prepare(pdf, page):
        del pdf.add_blank_page().obj.Contents
        pdf.add_blank_page().obj.Contents = Array([None, pdf.make_stream(b"0 0 9 9 re f")])

    assert strip_pdf(page_pdf(MARKED, prepare), "test").report["pages"] == 3


def test_marks_go_from_forms_appearances_patterns_and_glyphs_even_if_never_drawn():
    def prepare(pdf, page):
        page.Resources.Properties = Dictionary(Named=Dictionary(MCID=0, ActualText="Tolls"))
        page.Resources.XObject = Dictionary(
            X=form(pdf, b"/P /Named BDC 0 0 5 5 re f EMC", StructParents=1, Alt="a")
        )
        page.Resources.Pattern = Dictionary(P=pdf.make_stream(MARKED, PatternType=1, BBox=[0, 0, 1, 1]))
        page.Resources.Font.Three = Dictionary(CharProcs=Dictionary(a=pdf.make_stream(b"0 0 d0 " + MARKED)))
        down = Dictionary(D=Dictionary(On=pdf.make_stream(MARKED)))
        page.Annots = [Dictionary(Subtype=Name.Stamp, Rect=[0, 0, 9, 9], AP=down, StructParent=2)]

    with stripped(b"/X Do", prepare) as pdf:
        streams = [each.read_bytes() for each in pdf.objects if isinstance(each, pikepdf.Stream)]
        assert sum(TEXT in each for each in streams) == 3
        assert not any(b"MCID" in each for each in streams)
        drawn = pdf.pages[0].Resources.XObject.X
        assert instructions(drawn)[0] == b"/Span << /ActualText (Tolls) >> BDC"
        assert "/Alt" not in drawn


def test_every_reference_to_an_element_goes_and_destinations_keep_their_page():
    def prepare(pdf, page):
        second = pdf.add_blank_page().obj
        inner = add_tree(pdf, second)
        outer = pdf.Root.StructTreeRoot.K = pdf.make_indirect(Dictionary(S=Name.Sect, P=inner.P, K=[inner]))
        inner.P, inner.K = outer, [0, outer]
        orphan = pdf.make_indirect(Dictionary(S=Name.H1, P=outer, T="secret words"))
        view = [Name.XYZ, 10, 20, None]
        item = pdf.make_indirect(Dictionary(Title="Fares", SE=orphan, Dest=[outer, *view]))
        pdf.Root.Outlines = Dictionary(First=item, Last=item)
        pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(S=Name.r, P=inner)])
        pdf.Root.Dests = Dictionary(both=Dictionary(D=[page, Name.Fit], SD=[inner, *view]))
        pdf.Root.OpenAction = Dictionary(S=Name.GoTo, SD=[inner, *view])
        pdf.Root.Private = [inner, 7]

    with stripped(MARKED, prepare) as pdf:
        first, second = (page.obj.objgen for page in pdf.pages)
        item = pdf.Root.Outlines.First
        assert (item.Title, item.Dest[0].objgen, list(item.Dest)[1:]) == (
            "Fares",
            second,
            ["/XYZ", 10, 20, None],
        )
        assert pdf.Root.OpenAction.D[0].objgen == second
        assert (pdf.Root.Dests.both.D[0].objgen, set(pdf.Root.Dests.both.keys())) == (first, {"/D"})
        assert dict(pdf.Root.PageLabels.Nums[1]) == {"/S": "/r"}
        assert list(pdf.Root.Private) == [None, 7]
        assert not any(
            b"secret" in each.unparse(True) for each in pdf.objects if isinstance(each, Dictionary)
        )


def test_no_element_rides_along_in_an_object_stream_that_another_extends():
    def object_stream(number, held, body, extra=b""):
        data = b"%d 0 " % held + body
        head = b"<</Type/ObjStm/N 1/First 4/Length %d%s>>" % (len(data), extra)
        return b"%d 0 obj %s stream\n%s\nendstream endobj\n" % (number, head, data)

    parts = [
        b"%PDF-1.7\n",
        b"1 0 obj <</Type/Catalog/Pages 2 0 R/StructTreeRoot 6 0 R/ViewerPreferences 7 0 R>> endobj\n",
        b"2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj\n",
        b"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Resources<<>>>> endobj\n",
        object_stream(4, 6, b"<</Type/StructTreeRoot/K<</S/P/Alt(secret)>>>>"),
        object_stream(5, 7, b"<</FitWindow true>>", b"/Extends 4 0 R"),
    ]
    *offsets, end = accumulate(map(len, parts))
    rows = [(0, 0), *((1, offset) for offset in offsets), (2, 4), (2, 5), (1, end)]
    table = b"".join(struct.pack(">BHB", kind, where, 0) for kind, where in rows)
    parts.append(b"8 0 obj <</Type/XRef/Size 9/W[1 2 1]/Root 1 0 R/Length 36>> stream\n" + table)
    source = b"".join(parts) + b"\nendstream endobj\nstartxref\n%d\n%%%%EOF" % end
    data, report = strip_pdf(source, "test")
    assert report["removed"]["elements"] == 1
    assert b"FitWindow" in data
    assert not tags_seen_by_playa(data)
    assert "an object stream is left, in which elements could hide" in find_leftovers(source)


def test_a_transparency_group_is_no_element():
    def prepare(pdf, page):
        page.Group = Dictionary(S=Name.Transparency, K=False, CS=Name.DeviceRGB)

    with stripped(MARKED, prepare) as pdf:
        assert Name.DeviceRGB == pdf.pages[0].Group.CS


def test_a_formulas_mathml_goes_and_other_attachments_stay():
    def prepare(pdf, page):
        for name in ("formula.mml", "invoice.xml"):
            pdf.attachments[name] = pikepdf.AttachedFileSpec(pdf, b"<x/>", relationship=Name.Supplement)
        add_tree(pdf, page).AF = [pdf.attachments["formula.mml"].obj]

    with stripped(MARKED, prepare) as pdf:
        assert list(pdf.attachments) == ["invoice.xml"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "claim",
    [
        ('pdfuaid:part="1" pdfaid:conformance="A"', ""),
        ("", "<pdfuaid:part>2</pdfuaid:part><pdfaid:conformance>A</pdfaid:conformance>"),
        (
            'pdfaid:conformance="B"',
            "<s:all><rdf:Bag><rdf:li><s:uri>http://www.aiim.org/pdfua/ns/id/</s:uri></rdf:li></rdf:Bag></s:all>",
        ),
    ],
)
def test_claims_go_and_the_title_stays(claim, encoding):
    def prepare(pdf, page):
        pdf.Root.Metadata = pdf.make_stream(XMP.format(*claim).encode(encoding), Type=Name.Metadata)

    with stripped(MARKED, prepare) as pdf:
        assert b"pdfua" not in pdf.Root.Metadata.read_bytes()
        metadata = pdf.open_metadata()
        assert (metadata["dc:title"], metadata["pdfaid:conformance"]) == ("Ferry Guide", "B")


def test_drop_metadata():
    def prepare(pdf, page):
        pdf.Root.Metadata = pdf.make_stream(XMP.format("", "").encode())
        pdf.Root.Lang, pdf.docinfo.Title, pdf.docinfo.Author = String("cy"), "Ferry Guide", "The harbour"

    with stripped(b"/Span <</Lang (cy)>> BDC " + TEXT + b" EMC", prepare, drop_metadata=True) as pdf:
        assert "/Lang" not in pdf.Root
        assert dict(pdf.docinfo) == {"/Author": "The harbour"}
        assert b"Ferry Guide" not in pdf.Root.Metadata.read_bytes()
        assert pdf.pages[0].Contents.read_bytes().strip() == TEXT


@pytest.mark.parametrize(
    ("content", "prepare", "leftover"),
    [
        (MARKED, None, "a /P mark is left in the content"),
        (b"/Span <</MCID 0>> BDC EMC", None, "a /Span mark is left in the content"),
        (b"/Artifact BMC EMC", None, "a /Artifact mark is left in the content"),
        (TEXT, add_tree, "a structure element is left"),
        (TEXT, lambda pdf, page: setattr(page, "StructParents", 0), "a /StructParents entry is left"),
        (
            TEXT,
            lambda pdf, page: setattr(pdf.Root, "Metadata", pdf.make_stream(XMP.format("", "").encode())),
            "the PDF/UA claim is left",
        ),
    ],
)
def test_the_first_proof_can_fail(content, prepare, leftover):
    assert leftover in find_leftovers(page_pdf(content, prepare))


def test_a_failed_proof_writes_nothing(tmp_path, monkeypatch):
    real = strip.remove_tagging

    def smudging(pdf, *options):
        pdf.pages[1].contents_add(b"0 0 9 9 re f")
        return real(pdf, *options)

    for faulty, cause in ((smudging, "same pixels: page 2 differs"), (lambda *_: {}, "is left")):
        monkeypatch.setattr(strip, "remove_tagging", faulty)
        outcome = tagcorpus("strip", FARES, "-o", tmp_path / "out.pdf")
        assert (outcome.code, list(tmp_path.iterdir())) == (1, [])
        assert cause in outcome.err


def test_marks_cannot_hide_in_content_that_cannot_be_read():
    with pytest.raises(StripError, match="bad: cannot be stripped: the content of page 1 is broken"):
        strip_pdf(page_pdf(b"(open " + MARKED), "bad")
    with pytest.raises(StripError, match="on p1, the content decodes to more than the limit"):
        strip_pdf(page_pdf(MARKED), "long", limits=Limits(page_content_bytes=20))


def test_the_command(tmp_path):
    output = tmp_path / "new" / "out.pdf"
    report = tagcorpus("strip", FARES, "-o", output, "--format", "json").json("strip")
    with pikepdf.open(FARES) as pdf:
        elements = sum(
            isinstance(each, Dictionary) and each.get("/Type") == "/StructElem" for each in pdf.objects
        )
    assert (report["pages"], report["removed"]["elements"]) == (2, elements)
    again = tagcorpus("strip", output, "-o", tmp_path / "again.pdf")
    assert (again.code, again.out.splitlines()[0]) == (0, "There were no tags to remove.")


def test_the_command_never_replaces_its_source(tmp_path):
    source = tmp_path / "in.pdf"
    source.write_bytes(FARES.read_bytes())
    (tmp_path / "link.pdf").symlink_to(source)
    assert tagcorpus("strip", source, "-o", tmp_path / "link.pdf").code == 2
    assert source.read_bytes() == FARES.read_bytes()


def test_an_encrypted_source(tmp_path):
    source, output = tmp_path / "in.pdf", tmp_path / "out.pdf"
    source.write_bytes(page_pdf(MARKED, add_tree, encryption=pikepdf.Encryption(user="open", owner="owner")))
    assert tagcorpus("strip", source, "-o", output).code == 2
    assert "the same password" in tagcorpus("strip", source, "-o", output, "--password", "owner").out
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(output)
    with pikepdf.open(output, password="open") as pdf:
        pdf.save(tmp_path / "plain.pdf")
    assert not tags_seen_by_playa((tmp_path / "plain.pdf").read_bytes())


@pytest.mark.parametrize("data", [b"", b"words", b"%PDF-1.7\n1 0 obj", None])
def test_bad_input_gets_one_sentence(tmp_path, data):
    source = tmp_path / "in.pdf"
    if data is not None:
        source.write_bytes(data)
    outcome = tagcorpus("strip", source, "-o", tmp_path / "out.pdf")
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert outcome.err.startswith(f"error: {source}: ")


def test_content_past_a_limit_is_refused_before_the_renderer_gets_it():
    with pytest.raises(StripError, match=r"cannot be stripped: on p1, .*\(form_operators\)"):
        strip_pdf(nested_forms(14, 2), "bomb.pdf", limits=Limits(form_operators=1000))
