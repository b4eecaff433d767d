"""Ingest with nothing stood in for: rival processes, a folder that refuses writes, other producers' files."""

import csv
import errno
import subprocess
import sys

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, id_of, put, review, tagged_pdf, warm_up
from support.environment import data_folder
from support.leftovers import tags_seen_by_playa

SMALL = 30_000
"""In bytes. `benchmarks/real_corpus.py` takes in every file."""


@pytest.fixture
def root(tmp_path, monkeypatch):
    warm_up()
    return enter_project(tmp_path, monkeypatch) / "corpus"


def test_two_processes_at_once_take_each_file_in_once(root):
    old, *new = (tagged_pdf(f"Route {number}") for number in range(9))
    put(root / "inbox/report/old.pdf", old)
    assert tagcorpus("ingest", "--jobs", 1).code == 0
    reviewed = root / "docs" / id_of("report", old)
    review(reviewed / "spec.yaml")
    before = files_in(reviewed)
    for number, data in enumerate([old, *new]):
        put(root / f"inbox/report/{number}.pdf", data)
    command = [sys.executable, "-m", "tagcorpus", "ingest", "--jobs", "1"]
    with subprocess.Popen(command) as first, subprocess.Popen(command) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert {each.name: (each / "source.pdf").read_bytes() for each in (root / "docs").iterdir()} == {
        id_of("report", data): data for data in (old, *new)
    }
    assert all((each / "meta.json").is_file() for each in (root / "docs").iterdir())
    assert files_in(reviewed) == before
    assert files_in(root / "inbox") == files_in(root / "claims") == files_in(root / "rejected") == {}


def test_a_read_only_folder_is_one_sentence_and_the_inbox_keeps_its_file(root, monkeypatch):
    put(root / "inbox/report/a.pdf", tagged_pdf("Ferries"))
    before = files_in(root)

    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    # Permission bits do not stop root, which CI runs as.
    for name in ("link", "replace", "rename"):
        monkeypatch.setattr(f"os.{name}", refuse)
    outcome = tagcorpus("ingest", "--jobs", 1)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "read-only file system" in outcome.err.lower()
    assert files_in(root) == before


def test_a_small_file_of_each_producer_loses_its_tags_and_then_fails_its_draft(root):
    folder = data_folder("real")
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if int(row["bytes"]) < SMALL]
    files = {row["producer"]: folder / row["name"] for row in rows}.values()
    assert len(files) > 5
    assert tagcorpus("ingest", *files, "--type", "other", "--jobs", 1).code == 0
    for document in (root / "docs").iterdir():
        assert tags_seen_by_playa((document / "source.pdf").read_bytes())
        assert not tags_seen_by_playa((document / "input.pdf").read_bytes())
    docs = tagcorpus("run", "--tagger", "cp {input} {output}", "--jobs", 1, "--format", "json").json()["docs"]
    failed = [[result["id"] for result in doc["results"] if not result["passed"]] for doc in docs]
    assert [ids[0] for ids in failed] == ["document.tagged"] * len(files)
