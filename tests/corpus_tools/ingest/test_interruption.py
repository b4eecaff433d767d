"""Ingest and respec cut off, or overtaken by a rival, at every store operation in turn."""

import functools
import json
import shutil
from itertools import count

import pytest

from support.corpora import files_in, id_of, put, review, tagged_pdf
from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.ingest import ingest, intake, respec
from tagcorpus.corpus_tools.ingest.preparing import prepare
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.corpus_tools.store.folder import FolderStore
from tagcorpus.corpus_tools.store.work import WorkDir

OLD, NEW, TWICE, BAD = tagged_pdf("Old"), tagged_pdf("New"), tagged_pdf("Twice"), b"not a PDF"
OLD_ID, NEW_ID = id_of("report", OLD), id_of("report", NEW)


class Killed(BaseException):
    """Nothing in ingest tidies up on the way out, so this leaves the store as SIGKILL would."""


class Watched(FolderStore):
    """Calls `event` just before its nth operation."""

    def __init__(self, root, at=None, event=None):
        super().__init__(root)
        self.left, self.event, self.happened = at, event, False

    def _errors(self, key, action):
        if self.left is not None:
            self.left -= 1
            if self.left == -1:
                self.happened = True
                self.event()
        return super()._errors(key, action)


def corpus_on(store):
    return Corpus(store, WorkDir(store.root.parent / "work"), Config(store.root.parent))


def raising(error):
    def event():
        raise error

    return event


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """The real steps, but one after another, and each PDF is worked on once."""

    def serial(function, items, **_):
        return [function(item) for item in items]

    monkeypatch.setitem(ingest.__globals__, "parallel_map", serial)
    monkeypatch.setattr(respec, "parallel_map", serial)
    monkeypatch.setattr(intake, "prepare", functools.cache(prepare))
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


@pytest.fixture
def start(tmp_path):
    root = tmp_path / "start"
    put(root / "inbox/report/old.pdf", OLD)
    ingest(corpus_on(FolderStore(root)))
    return root


@pytest.fixture
def busy(start):
    review(start / "docs" / OLD_ID / "spec.yaml")
    for name, data in {
        "flyer/old again.pdf": OLD,
        "flyer/twice.pdf": TWICE,
        "form/twice.pdf": TWICE,
        "report/bad.pdf": BAD,
        "report/bad.txt": b"notes of the bad one",
        "report/new.pdf": NEW,
        "report/new.txt": b"source: synthetic",
    }.items():
        put(start / "inbox" / name, data)
    return start


def copies(start):
    root = start.with_name("copy")
    for step in count():
        shutil.rmtree(root, ignore_errors=True)
        yield step, shutil.copytree(start, root)


def assert_sound(root, start):
    files = files_in(root)
    visible = [each.id for each in layout.list_documents(FolderStore(root))]
    for doc_id in visible:
        meta = json.loads(files[f"docs/{doc_id}/meta.json"])
        assert sha256(files[f"docs/{doc_id}/source.pdf"]) == meta["sha256"]
        assert sha256(files[f"docs/{doc_id}/input.pdf"]) == meta["input_sha256"]
        assert f"type: {layout.type_of(doc_id)}\n".encode() in files[f"docs/{doc_id}/spec.yaml"]
    assert len({each.rpartition("-")[2] for each in visible}) == len(visible)
    kept = {
        data for name, data in files.items() if not name.startswith("docs/") or name.split("/")[1] in visible
    }
    assert set(files_in(start / "inbox").values()) <= kept
    assert files_in(root / "docs" / OLD_ID) == files_in(start / "docs" / OLD_ID)


def assert_finished(root, start):
    assert_sound(root, start)
    assert files_in(root / "inbox") == files_in(root / "claims") == {}
    assert [each.complete for each in layout.list_folders(FolderStore(root))] == [True] * 3
    assert b"source: synthetic" in (root / "docs" / NEW_ID / "spec.yaml").read_bytes()
    assert set(files_in(root / "rejected")) == {"report/bad.pdf", "report/bad.txt", "report/bad.reason.txt"}


@pytest.mark.parametrize("error", [Killed(), StoreError("the store is down")], ids=["killed", "down"])
def test_cut_off_anywhere_a_second_ingest_finishes_the_job(busy, error):
    for step, root in copies(busy):
        store = Watched(root, step, raising(error))
        try:
            ingest(corpus_on(store))
        except type(error):
            assert_sound(root, busy)
            ingest(corpus_on(FolderStore(root)))
        else:
            assert not store.happened
        assert_finished(root, busy)
        if not store.happened:
            break
    assert step > 50


def test_a_rival_that_starts_from_another_type_at_any_moment_does_no_harm(busy):
    for step, root in copies(busy):

        def rival(root=root):
            for doc_type in ("form", None):
                ingest(corpus_on(FolderStore(root)), doc_type=doc_type, strict=True)

        store = Watched(root, step, rival)
        outcomes = ingest(corpus_on(store))
        assert "left" not in {each.status for each in outcomes}
        assert_finished(root, busy)
        if not store.happened:
            break
    assert step > 50


def test_a_file_replaced_at_any_moment_is_not_deleted_unread(start):
    put(start / "inbox/report/a.pdf", NEW)
    put(start / "inbox/report/a.txt", b"source: synthetic")
    for step, root in copies(start):
        store = Watched(root, step, functools.partial(put, root / "inbox/report/a.pdf", TWICE))
        ingest(corpus_on(store))
        if not store.happened:
            break
        ingest(corpus_on(FolderStore(root)))
        assert (root / "docs" / id_of("report", TWICE) / "notes.txt").read_bytes() == b"source: synthetic"
    assert step > 10


def test_a_review_saved_at_any_moment_of_respec_survives(start):
    saved = b"spec_version: 1\nreviewed_by: model\nreviewed_at: 2025-03-01\ndocument: {pages: 1}\n"
    for step, root in copies(start):
        spec = root / "docs" / OLD_ID / "spec.yaml"
        store = Watched(root, step, functools.partial(spec.write_bytes, saved))
        respec.respec(corpus_on(store), strict=True)
        if not store.happened:
            break
        assert spec.read_bytes() == saved
    assert step > 5


def test_respec_cut_off_anywhere_leaves_a_draft_that_is_still_ours(start):
    for step, root in copies(start):
        try:
            respec.respec(corpus_on(Watched(root, step, raising(Killed()))), strict=True)
        except Killed:
            assert respec.respec(corpus_on(FolderStore(root)), strict=True)[0].status == "updated"
        else:
            break
    assert step > 5
