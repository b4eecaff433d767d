"""A corrected PDF keeps what was not corrected, whether or not the model holds it."""

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

from support.commands import tagcorpus
from support.rewriting import page_pdf
from tagcorpus.engine.readers import read_document

PDF_2, HOUSE = "http://iso.org/pdf2/ssn", "https://example.org/house"
TEXTS = ("Fares", "Single", "Return", "Notes")
CONTENT = "".join(
    f"/P <</MCID {n}>> BDC BT /F 12 Tf 20 {170 - 30 * n} Td ({text}) Tj ET EMC\n"
    for n, text in enumerate(TEXTS)
)


def with_tree(pdf, page):
    standard = pdf.make_indirect(Dictionary(NS=PDF_2))
    house = pdf.make_indirect(Dictionary(NS=HOUSE, RoleMapNS=Dictionary(section=[Name.H1, standard])))
    root = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, Namespaces=[standard, house]))
    root.ClassMap = Dictionary(Centred=Dictionary(O=Name.Layout, TextAlign=Name.Center))
    top = pdf.make_indirect(Dictionary(S=Name.Document, NS=standard, P=root))
    kids = [pdf.make_indirect(Dictionary(S=Name.P, NS=standard, P=top, Pg=page, K=n)) for n in range(4)]
    kids[0].S, kids[0].NS, kids[0].C = Name("/section"), house, Name.Centred
    kids[3].A = Dictionary(O=Name("/CSS-3"), color="red")
    kids[3].AF = [Dictionary(Type=Name.Filespec, F="notes.tex", EF=Dictionary(F=pdf.make_stream(b"\\notes")))]
    root.K, top.K, pdf.Root.StructTreeRoot = top, Array(kids), root

    def destination(kid):
        return Dictionary(S=Name.GoTo, D=[page, Name.Fit], SD=[kid, Name.XYZ, 20, 90, 0])

    pdf.Root.Dests = Dictionary(notes=destination(kids[3]))
    actions = destination(kids[0]), destination(kids[2]), Dictionary(S=Name.GoTo, D=Name("/notes"))
    marks = [pdf.make_indirect(Dictionary(Title="Mark", A=action)) for action in actions]
    marks[0].SE, marks[0].Next, marks[1].Next = kids[0], marks[1], marks[2]
    pdf.Root.Outlines = Dictionary(First=marks[0], Last=marks[2])


def corrected(folder, corrections, prepare=with_tree):
    source, spec, key = folder / "a.pdf", folder / "a.yaml", folder / "key.pdf"
    source.write_bytes(page_pdf(CONTENT.encode(), prepare, force_version="2.0"))
    spec.write_text(f"spec_version: 1\ndocument: {{pages: 1}}\ncorrections: {corrections}\n")
    outcome = tagcorpus("correct", source, spec, "-o", key)
    assert outcome.code == 0, outcome
    return key


@pytest.fixture
def key(tmp_path):
    return corrected(
        tmp_path, "[{text: Notes, role: H2}, {text: Single, through: {text: Return}, join: true}]"
    )


def test_namespaces_stay_and_a_corrected_element_joins_the_standard_one(key):
    found = [(each.tag, each.namespace, each.role) for each in read_document(key).root.elements()]
    assert found[1:] == [
        ("Document", PDF_2, "Document"),
        ("section", HOUSE, "H1"),
        ("P", PDF_2, "P"),
        ("H2", PDF_2, "H2"),
    ]


def test_bookmarks_lead_to_their_elements_or_to_what_those_were_joined_to(key):
    document = read_document(key)
    roles = {each.uid: each.role for each in document.root.elements()}
    assert [roles.get(mark.element) for mark in document.bookmarks] == ["H1", "P", "H2"]
    with pikepdf.open(key) as pdf:
        first = pdf.Root.Outlines.First
        assert list(first.A.SD)[1:] == [Name.XYZ, 20, 90, 0]
        assert first.SE.objgen == pdf.Root.StructTreeRoot.K[0].K[0].objgen
        assert (
            sum(isinstance(each, Dictionary) and each.get("/S") == Name.Document for each in pdf.objects) == 1
        )


def test_classes_other_attributes_and_files_stay(key):
    with pikepdf.open(key) as pdf:
        root = pdf.Root.StructTreeRoot
        title, _, notes = root.K[0].K
        assert root.ClassMap[title.C].TextAlign == Name.Center
        assert notes.A.color == "red"
        assert notes.AF[0].EF.F.read_bytes() == b"\\notes"


def test_a_role_that_the_role_map_leads_elsewhere_can_be_given(tmp_path):
    def remapping(pdf, page):
        with_tree(pdf, page)
        pdf.Root.StructTreeRoot.RoleMap = Dictionary(BlockQuote=Name.P)

    key = corrected(tmp_path, "[{text: Notes, role: BlockQuote}]", remapping)
    assert "BlockQuote" in [each.role for each in read_document(key).root.elements()]


def test_an_element_that_is_given_its_own_role_again_stays_in_its_namespace(tmp_path):
    key = corrected(tmp_path, "[{text: Notes, role: H2}, {text: Notes, role: P}]")
    assert [each.namespace for each in read_document(key).root.elements()][-1] == PDF_2
