import hashlib
import io
import json
import os

import jsonschema
import pikepdf
import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, id_of, put, review, tagged_pdf, warm_up
from support.pdfs import show, simple_pdf
from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.engine.spec.load import load_spec
from tagcorpus.schemas import load_schema

FERRIES, BUSES = tagged_pdf("Ferries"), tagged_pdf("Buses")
FERRIES_ID = id_of("report", FERRIES)
UNTAGGED = simple_pdf(show("No tags here"))


@pytest.fixture(scope="module", autouse=True)
def _warm():
    warm_up()


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    return enter_project(tmp_path, monkeypatch) / "corpus"


def ingest(*arguments, code=0):
    outcome = tagcorpus("ingest", "--jobs", 1, "--format", "json", *arguments)
    assert outcome.code == code, outcome
    return outcome.json("ingest")["files"]


def test_an_inbox_file_becomes_a_document_in_the_agreed_layout(root):
    put(root / "inbox/report/Ferry guide.pdf", FERRIES)
    put(root / "inbox/report/Ferry guide.txt", b"From the harbour.\nsource: public:https://example.org/a#b\n")
    assert [(each["status"], each["id"]) for each in ingest()] == [("ingested", FERRIES_ID)]
    folder = root / "docs" / FERRIES_ID
    names = ("source.pdf", "input.pdf", "spec.yaml", "meta.json", "notes.txt")
    assert set(files_in(root)) == {"README.txt", *(f"docs/{FERRIES_ID}/{name}" for name in names)}
    assert "written approval" in (root / "README.txt").read_text()
    assert (folder / "source.pdf").read_bytes() == FERRIES
    with pikepdf.open(folder / "input.pdf") as stripped:
        assert "/StructTreeRoot" not in stripped.Root and stripped.Root.Lang == "en"
    meta = json.loads((folder / "meta.json").read_bytes())
    assert (meta["original_name"], meta["sha256"]) == ("Ferry guide.pdf", hashlib.sha256(FERRIES).hexdigest())
    assert meta["strip"]["pixel_identical"] and meta["format_version"] == 1
    jsonschema.validate(meta, {**load_schema("meta"), "additionalProperties": False})
    spec = load_spec(folder / "spec.yaml").data
    assert (spec["doc"], spec["type"]) == ("Ferry guide.pdf", "report")
    assert spec["source"] == "public:https://example.org/a#b" and "flow" not in spec
    assert tagcorpus("score", folder / "source.pdf", folder / "spec.yaml").code == 0
    assert tagcorpus("score", folder / "input.pdf", folder / "spec.yaml").code == 1


def test_local_files_are_left_alone_and_flags_are_obeyed(root, tmp_path):
    put(tmp_path / "mine/a.pdf", FERRIES)
    put(tmp_path / "mine/a.txt", b"source: synthetic")
    put(root / "inbox/report/b.pdf", BUSES)
    before = files_in(tmp_path / "mine")
    assert len(ingest("mine/a.pdf", "--type", "report", "--strict", "--drop-metadata")) == 1
    assert files_in(tmp_path / "mine") == before and (root / "inbox/report/b.pdf").exists()
    spec = load_spec(root / "docs" / FERRIES_ID / "spec.yaml").data
    assert "flow" in spec and (spec["source"], spec["document"]["lang"]) == ("synthetic", "en")
    with pikepdf.open(root / "docs" / FERRIES_ID / "input.pdf") as stripped:
        assert "/Lang" not in stripped.Root


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.pdf"], "need --type"),
        (["a.pdf", "--type", "../x"], "is not one of checklist"),
        (["a.pdf", "b.pdf", "--type", "form"], "b.pdf: no such file"),
    ],
)
def test_bad_arguments_change_nothing(root, tmp_path, arguments, message):
    put(tmp_path / "a.pdf", FERRIES)
    outcome = tagcorpus("ingest", *arguments)
    assert outcome.code == 2 and message in outcome.err
    assert not root.exists()


def test_the_same_bytes_under_any_name_or_type_add_only_their_notes(root):
    put(root / "inbox/report/a.pdf", FERRIES)
    ingest()
    review(root / "docs" / FERRIES_ID / "spec.yaml")
    before = files_in(root)
    put(root / "inbox/flyer/other.pdf", FERRIES)
    put(root / "inbox/flyer/other.txt", b"source: synthetic")
    (outcome,) = ingest("--strict")
    assert (outcome["status"], outcome["id"]) == ("duplicate", FERRIES_ID)
    kept_as = outcome["reason"].rpartition(" ")[2]
    assert files_in(root) == before | {f"docs/{FERRIES_ID}/{kept_as}": b"source: synthetic"}


def test_a_deleted_document_can_come_back_under_another_type(root):
    put(root / "inbox/report/a.pdf", FERRIES)
    ingest()
    for path in (root / "docs" / FERRIES_ID).iterdir():
        path.unlink()
    put(root / "inbox/flyer/a.pdf", FERRIES)
    assert ingest()[0]["id"] == id_of("flyer", FERRIES)


def test_the_inbox_copy_stays_if_the_corpus_has_lost_its_own(root):
    put(root / "inbox/report/a.pdf", FERRIES)
    ingest()
    (root / "docs" / FERRIES_ID / "source.pdf").write_bytes(BUSES)
    put(root / "inbox/report/a.pdf", FERRIES)
    assert ingest(code=1)[0]["status"] == "left"
    assert (root / "inbox/report/a.pdf").read_bytes() == FERRIES


def test_odd_names_are_ingested_and_kept(root):
    names = [
        "two  words.pdf",
        "Årsmelding é.PDF",
        "a..b.pdf",
        "...pdf",
        ".pdf",
        "a: #b\x1b[31m\n.pdf",
        "x" * 251 + ".pdf",
    ]
    for number, name in enumerate(names):
        put(root / "inbox/Report/sub folder" / name, tagged_pdf(f"Number {number}"))
    shown = tagcorpus("ingest", "--jobs", 1)
    assert shown.code == 0 and "\x1b" not in shown.out and shown.out.endswith(f"{len(names)} ingested\n")
    for number, name in enumerate(names):
        assert (
            load_spec(root / "docs" / id_of("report", tagged_pdf(f"Number {number}")) / "spec.yaml").data[
                "doc"
            ]
            == name
        )
    assert files_in(root / "inbox") == {}


def test_a_name_that_is_not_utf8_is_ingested(root):
    try:
        put(root / "inbox/report" / os.fsdecode(b"caf\xe9.pdf"), FERRIES)
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    ingest()
    assert load_spec(root / "docs" / FERRIES_ID / "spec.yaml").data["doc"] == "caf?.pdf"


def test_misplaced_files_stay_with_the_reason_until_their_type_is_added(root, tmp_path):
    misplaced = {
        "reprot/a.pdf": FERRIES,
        "reprot/a.txt": b"n",
        "b.pdf": BUSES,
        "form/c.docx": b"PK",
        "form/d.txt": b"n",
    }
    for name, data in {**misplaced, "form/.DS_Store": b"", "form/._c.pdf": b""}.items():
        put(root / "inbox" / name, data)
    before = files_in(root / "inbox")
    outcomes = {each["name"]: (each["status"], each["reason"]) for each in ingest(code=1)}
    assert {name: status for name, (status, _) in outcomes.items()} == {
        "inbox/reprot/a.pdf": "left",
        "inbox/b.pdf": "left",
        "inbox/form/c.docx": "ignored",
        "inbox/form/d.txt": "ignored",
    }
    assert "did you mean `report`" in outcomes["inbox/reprot/a.pdf"][1]
    assert files_in(root / "inbox") == before
    (tmp_path / "tagcorpus.toml").write_text('types = ["reprot"]')
    assert ingest("--type", "reprot")[0]["id"] == id_of("reprot", FERRIES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "source: approved-customer:Bø – 12\r\n",
        "Open source: no\r\nSource:\r\n  SOURCE :\tapproved-customer:Bø – 12  \r\nsource: synthetic",
        "- source: “approved-customer:Bø – 12”",
    ],
)
def test_the_source_line_is_found_in_notes_saved_on_windows(text, encoding):
    assert source_in(text.encode(encoding)) == "approved-customer:Bø – 12"


@pytest.mark.parametrize("notes", ["Båt.TXT", "Båt.pdf.txt", "Båt.txt.txt", "Ba\u030at.txt"])
def test_notes_find_their_pdf_and_any_source_line_leaves_a_valid_spec(root, notes):
    put(root / "inbox/report/Båt.pdf", FERRIES)
    put(root / "inbox/report" / notes, "source: the: {harbour} #1\r\n".encode("utf-16"))
    assert len(ingest()) == 1
    assert load_spec(root / "docs" / FERRIES_ID / "spec.yaml").data["source"] == "the: {harbour} #1"


def test_a_file_that_cannot_be_used_is_rejected_with_its_reason(root):
    locked = io.BytesIO()
    with pikepdf.open(io.BytesIO(FERRIES)) as pdf:
        pdf.save(locked, encryption=pikepdf.Encryption(user="secret", owner="secret"))
    bad = {"tree": UNTAGGED, "password": locked.getvalue(), "PDF": b"just text", "empty": b""}
    for number, data in enumerate(bad.values()):
        put(root / f"inbox/form/{number}.pdf", data)
    put(root / "inbox/form/0.txt", b"my notes")
    put(root / "inbox/report/good.pdf", FERRIES)
    assert [each["status"] for each in ingest(code=1)] == ["rejected"] * 4 + ["ingested"]
    for number, (cause, data) in enumerate(bad.items()):
        assert (root / f"rejected/form/{number}.pdf").read_bytes() == data
        assert cause in (root / f"rejected/form/{number}.reason.txt").read_text()
    assert (root / "rejected/form/0.txt").read_bytes() == b"my notes"
    assert files_in(root / "inbox") == {}


def test_nothing_in_rejected_is_overwritten_or_doubled(root):
    for data in (UNTAGGED, b"just text", UNTAGGED, b"just text"):
        put(root / "inbox/form/a.pdf", data)
        before = files_in(root / "rejected")
        ingest(code=1)
        assert before.items() <= files_in(root / "rejected").items()
    kept = files_in(root / "rejected")
    assert len(kept) == 4 and {data for name, data in kept.items() if name.endswith(".pdf")} == {
        UNTAGGED,
        b"just text",
    }


def test_status_lists_what_needs_someone(root):
    for name, data in {"a": FERRIES, "b": BUSES, "c": UNTAGGED, "d": tagged_pdf("Trams")}.items():
        put(root / f"inbox/report/{name}.pdf", data)
    ingest(code=1)
    buses, trams = id_of("report", BUSES), id_of("report", tagged_pdf("Trams"))
    review(root / "docs" / FERRIES_ID / "spec.yaml")
    review(root / "docs" / trams / "spec.yaml", at="null")
    put(root / "docs" / buses / "recordings/manifest.json", b'{"calls": {"old": 1}}')
    put(root / "docs/form-0123456789/source.pdf", b"")
    put(root / "inbox/form/next.pdf", b"")
    before = files_in(root)
    status = tagcorpus("status", "--format", "json").json("status")
    docs = {doc["id"]: doc for doc in status["docs"]}
    assert status["waiting"] == [{"key": "inbox/form/next.pdf", "problem": None}]
    assert [each["key"] for each in status["rejected"]] == ["rejected/report/c.pdf"]
    assert (status["unfinished"], status["unreviewed"]) == (["form-0123456789"], sorted([buses, trams]))
    assert (docs[buses]["recording"], docs[FERRIES_ID]["recording"]) == ("outdated", "unrecorded")
    assert docs[trams]["problems"] == ["half a review: reviewed_at is not set"]
    text = tagcorpus("status").out
    assert "3 documents, 1 reviewed" in text and "needs a new recording" in text and f"{buses}  b.pdf" in text
    assert files_in(root) == before


def test_a_password_admits_the_file_as_it_came_and_stays_on_every_copy(root, tmp_path):
    for name, source in (("locked", FERRIES), ("untagged", UNTAGGED)):
        with pikepdf.open(io.BytesIO(source)) as pdf:
            pdf.save(tmp_path / f"{name}.pdf", encryption=pikepdf.Encryption(user="sesame", owner="owner"))
    locked = ("--type", "report", "locked.pdf")
    assert "ingest it again with --password" in ingest(*locked, code=1)[0]["reason"]
    assert ingest(*locked, "--password", "barley", code=1)[0]["reason"] == "the password is wrong"
    put(tmp_path / "open.pdf", BUSES)
    taken, plain, refused = ingest(*locked, "open.pdf", "untagged.pdf", "--password", "sesame", code=1)
    assert (taken["status"], taken["reason"]) == ("ingested", None)
    assert (plain["id"], plain["reason"]) == (id_of("report", BUSES), None)
    assert (root / refused["kept_at"]).read_bytes() == (tmp_path / "untagged.pdf").read_bytes()
    folder = root / "docs" / taken["id"]
    assert (folder / "source.pdf").read_bytes() == (tmp_path / "locked.pdf").read_bytes()
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(folder / "input.pdf")
    assert tagcorpus("score", folder / "source.pdf", folder / "spec.yaml", "--password", "sesame").code == 0
    assert ingest(*locked, "--password", "sesame")[0]["status"] == "duplicate"
    assert not any(b"sesame" in path.read_bytes() for path in root.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("**Source:** synthetic", "synthetic"),
        ("__Source__: `synthetic`", "synthetic"),
        ("# Source: Synthetic", "synthetic"),
        ("Source: Public: https://example.org/A", "public:https://example.org/A"),
        ("source: Synthetic fibres, Ltd", "Synthetic fibres, Ltd"),
    ],
)
def test_a_source_line_may_be_typed_as_prose_or_markdown(line, source):
    assert source_in(line.encode()) == source


def test_a_source_that_check_would_refuse_is_pointed_out_at_once(root):
    for name, pdf, source in (("a", FERRIES, b"my desk"), ("b", BUSES, b"synthetic")):
        put(root / f"inbox/report/{name}.pdf", pdf)
        put(root / f"inbox/report/{name}.txt", b"source: " + source)
    odd, plain = ingest()
    assert odd["status"] == "ingested" and 'the source "my desk"' in odd["reason"]
    assert plain["reason"] is None
