"""Approving, saving and rejecting, for a file and for a store."""

import datetime
import shutil

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, review, tagged_pdf
from support.reviewing import FARES, corpus_service, file_service, ingest_three
from tagcorpus.corpus_tools.review.approval import Objections
from tagcorpus.corpus_tools.review.storage import Conflict
from tagcorpus.engine.errors import InputError, UsageError

SETTLED = FARES[: FARES.index("review_flags")]


def approve(service, doc="document", text=None, *, version=..., reviewer="model", overruled=()):
    spec = service.spec(doc)
    version = spec["version"] if version is ... else version
    return service.approve(doc, text or spec["text"], version, reviewer, "synthetic", overruled)


def signed(text):
    today = datetime.date.today().isoformat()
    return text.replace("by: null", 'by: "model"').replace("at: null", f'at: "{today}"')


@pytest.mark.parametrize(
    "form",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"\ufeff{text}".encode("utf-16-le"),
    ],
    ids=["plain", "crlf", "marked", "utf-16"],
)
def test_approving_changes_only_the_two_fields(tmp_path, form):
    approve(file_service(tmp_path, spec=form(SETTLED)))
    assert (tmp_path / "fares.yaml").read_bytes() == form(signed(SETTLED))
    assert tagcorpus("check", tmp_path / "fares.yaml", "--strict").code == 0


@pytest.mark.parametrize("name", ["null", "true", "a: b # c", "007"])
def test_any_name_stays_a_name(tmp_path, name):
    service = file_service(tmp_path, spec=SETTLED)
    approve(service, reviewer=name)
    assert service.queue()[0]["reviewed_by"] == name


def test_open_flags_and_failures_must_be_overruled(tmp_path):
    service = file_service(tmp_path, spec=FARES.replace("count(H2)", "count(Table)"))
    before = files_in(tmp_path)
    with pytest.raises(Objections) as raised:
        approve(service)
    flags, failure = raised.value.reasons
    assert "1 flag still open" in flags and "assert-2" in failure
    with pytest.raises(Objections):
        approve(service, overruled=[flags])
    assert files_in(tmp_path) == before
    assert "# Kept at review: paragraph_looks" in approve(service, overruled=[flags, failure])["text"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": f"{SETTLED}tabels: []\n"}, "tabels"),
        ({"text": SETTLED.replace("== 1", "== 2")}, "line 15: this cannot hold"),
        ({"reviewer": " "}, "who reviewed"),
    ],
)
def test_what_cannot_be_approved(tmp_path, fields, message):
    with pytest.raises(UsageError, match=message) as raised:
        approve(file_service(tmp_path, spec=SETTLED), **fields)
    assert not isinstance(raised.value, Objections)
    assert (tmp_path / "fares.yaml").read_text() == SETTLED


@pytest.mark.parametrize("spec", [SETTLED, None], ids=["changed", "created"])
def test_a_spec_written_meanwhile_is_not_overwritten(tmp_path, spec):
    service = file_service(tmp_path, spec=spec)
    version = service.spec("document")["version"]
    (tmp_path / "fares.yaml").write_text(f"{SETTLED}# theirs\n")
    before = files_in(tmp_path)
    for write in (
        lambda: approve(service, text=SETTLED, version=version),
        lambda: service.save("document", SETTLED, version),
        lambda: service.reject("document", None, version, "blurred"),
    ):
        with pytest.raises(Conflict):
            write()
    assert files_in(tmp_path) == before


def test_edits_are_not_saved_under_an_earlier_approval(tmp_path):
    service = file_service(tmp_path, spec=signed(SETTLED))
    with pytest.raises(UsageError, match="saved by approving"):
        service.save("document", f"{signed(SETTLED)}# more\n", service.spec("document")["version"])


def test_rejecting_a_file_only_adds_the_reason(tmp_path):
    service = file_service(tmp_path)
    before = files_in(tmp_path)
    for reason in ("blurred", "and torn"):
        service.reject("document", None, service.spec("document")["version"], reason)
    assert files_in(tmp_path) == {**before, "fares.reason.txt": b"blurred\nand torn\n"}


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    root = tmp_path_factory.mktemp("ingested")
    with pytest.MonkeyPatch.context() as patch:
        enter_project(root, patch)
        return root / "store", ingest_three(root / "store")


@pytest.fixture
def corpus(ingested, tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    return shutil.copytree(ingested[0], tmp_path / "store"), ingested[1]


def test_the_queue_has_the_flagged_first_and_the_reviewed_last(corpus):
    store, ids = corpus
    review(store / "docs" / ids["alpha"] / "spec.yaml")
    queue = corpus_service(store).queue()
    assert [(each["name"], each["reviewed_by"]) for each in queue] == [
        ("newsletter.pdf", None),
        ("beta.pdf", None),
        ("alpha.pdf", "model"),
    ]
    assert "paragraph_looks_like_heading" in queue[0]["flags"]


def test_a_broken_spec_stays_in_the_queue(corpus):
    store, ids = corpus
    (store / "docs" / ids["beta"] / "spec.yaml").write_text("a: [")
    assert [each["name"] for each in corpus_service(store).queue() if each["problem"]] == ["beta.pdf"]


def test_rejecting_loses_nothing(corpus):
    store, ids = corpus
    service = corpus_service(store)
    spec = service.spec(ids["beta"])
    service.reject(ids["beta"], "# my edits\n", spec["version"], "a scan")
    kept = files_in(store / "rejected")
    assert {tagged_pdf("Beta"), spec["text"].encode(), b"# my edits\n"} <= set(kept.values())
    assert any(b"a scan" in data for name, data in kept.items() if name.endswith(".reason.txt"))
    assert not files_in(store / "docs" / ids["beta"])
    assert [each["name"] for each in service.queue()] == ["newsletter.pdf", "alpha.pdf"]
    assert "a scan" in tagcorpus("status", "--store", store).out
    with pytest.raises(InputError, match="no longer in the corpus"):
        service.save(ids["beta"], spec["text"], None)


def test_a_spec_saved_during_a_rejection_undoes_it(corpus, monkeypatch):
    store, ids = corpus
    service, spec = corpus_service(store), store / "docs" / ids["beta"] / "spec.yaml"
    version, delete = service.spec(ids["beta"])["version"], service.storage.store.delete
    expected = {**files_in(store), spec.relative_to(store).as_posix(): b"# theirs\n"}

    def delete_after_their_save(*arguments):
        spec.write_bytes(b"# theirs\n")
        return delete(*arguments)

    monkeypatch.setattr(service.storage.store, "delete", delete_after_their_save)
    with pytest.raises(Conflict):
        service.reject(ids["beta"], None, version, "a scan")
    assert files_in(store) == expected


def test_only_listed_documents_can_be_named(corpus):
    with pytest.raises(InputError, match="not under review"):
        corpus_service(corpus[0]).spec("../inbox")
