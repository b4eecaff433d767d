"""What every store must do, on a folder and on a real S3 server. One module, so that one server is started."""

import pickle
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import s3
from support.commands import tagcorpus
from support.corpora import enter_project, id_of, tagged_pdf, warm_up
from support.environment import unavailable
from tagcorpus.corpus_tools.store import StoreError, open_store
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.work import WorkDir


@pytest.fixture(scope="session")
def endpoint(tmp_path_factory):
    with s3.s3_server(tmp_path_factory.mktemp("s3")) as address:
        yield address


@pytest.fixture
def bucket(endpoint, monkeypatch):
    s3.point_at(monkeypatch, endpoint)
    return open_store(f"s3://{s3.BUCKET}/{uuid.uuid4().hex}/golden")


@pytest.fixture(params=["folder", "bucket"])
def store(request, tmp_path):
    return open_store(tmp_path / "store") if request.param == "folder" else request.getfixturevalue("bucket")


def test_an_unused_store_is_empty(store):
    assert (store.entries(), store.entries("docs/"), store.get("docs/a")) == ([], [], None)
    assert store.delete("docs/a")


def test_create_never_overwrites(store):
    assert store.create("a/b", b"first")
    assert not store.create("a/b", b"second")
    assert store.read("a/b") == b"first"


def test_replace_needs_the_current_version(store):
    store.put("a", b"one")
    seen = store.get("a")
    assert store.replace("a", b"two", seen.version)
    assert not store.replace("a", b"six", seen.version)
    assert store.read("a") == b"two"
    latest = store.get("a")
    store.delete("a")
    assert not store.replace("a", b"ten", latest.version)
    assert store.read("a") is None


def test_delete_spares_an_object_that_was_replaced(store):
    store.put("a", b"one")
    seen = store.get("a")
    store.put("a", b"two")
    assert not store.delete("a", seen.version)
    assert store.read("a") == b"two"
    assert store.delete("a", store.get("a").version)
    assert store.delete("a", seen.version)
    assert store.entries() == []


def test_of_many_writers_exactly_one_wins(store):
    bodies = [b"writer %d" % number for number in range(8)]
    store.entries()
    with ThreadPoolExecutor(len(bodies)) as pool:
        created = list(pool.map(lambda body: store.create("a", body), bodies))
        assert created.count(True) == 1
        seen = store.get("a")
        assert seen.data == bodies[created.index(True)]
        replaced = list(pool.map(lambda body: store.replace("a", body + b"!", seen.version), bodies))
    assert replaced.count(True) == 1
    assert store.read("a") == bodies[replaced.index(True)] + b"!"


def test_a_listing_holds_one_folder_at_any_depth(store):
    for key in ("docs/b/c/d", "docs/a", "docs-old/a", "inbox/a"):
        store.put(key, key.encode())
    store.put("docs/empty", b"")
    assert store.entries("docs/") == [("docs/a", 6), ("docs/b/c/d", 10), ("docs/empty", 0)]
    assert store.read("docs/empty") == b""


def test_more_than_a_thousand_objects_list_whole(store):
    keys = [f"docs/{number % 3}/{number:04}" for number in range(1003)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: store.put(key, b""), keys))
    assert [entry.key for entry in store.entries("docs/")] == sorted(keys)


def test_odd_names_come_back_as_they_went_in(store):
    names = [
        "two  words.pdf",
        "Årsmelding é.PDF",
        "a..b.pdf",
        "...pdf",
        "50% + #1?.pdf",
        "a&b<c>=%41.pdf",
        "表.pdf",
    ]
    for name in names:
        assert store.create(f"inbox/{name}", name.encode())
    assert {entry.key: store.read(entry.key).decode() for entry in store.entries()} == {
        f"inbox/{name}": name for name in names
    }


@pytest.mark.parametrize("key", ["../a", "a/../../b", "/a", "a//b", "a/./b", "", "a\0", "..\\a"])
def test_a_key_cannot_leave_the_store(tmp_path, key):
    store = open_store(tmp_path / "store")
    for operation in (store.get, store.delete, lambda key: store.put(key, b"")):
        with pytest.raises(StoreError, match="not a usable key"):
            operation(key)
    assert list(tmp_path.iterdir()) == []


def test_opened_read_only_it_refuses_every_write_even_in_a_worker(store):
    store.put("a", b"one")
    reader = pickle.loads(pickle.dumps(open_store(store.location, read_only=True)))
    version = reader.get("a").version
    for write in (
        lambda: reader.put("a", b""),
        lambda: reader.create("b", b""),
        lambda: reader.replace("a", b"", version),
        lambda: reader.delete("a"),
    ):
        with pytest.raises(StoreError, match="read-only"):
            write()
    assert store.entries() == [("a", 3)]


def test_a_missing_bucket_is_an_error_and_is_not_created(bucket):
    absent = open_store("s3://no-such-bucket/golden")
    for operation in (absent.entries, lambda: absent.get("a")):
        with pytest.raises(StoreError, match=r"s3://no-such-bucket/golden.*NoSuchBucket"):
            operation()


def test_an_rclone_remote_reaches_the_same_objects(bucket, endpoint, tmp_path, monkeypatch):
    bucket.put("a", b"one")
    config = tmp_path / "rclone.conf"
    config.write_text(
        f"[my-r2]\ntype = s3\nprovider = Other\naccess_key_id = {s3.KEY}\n"
        f"secret_access_key = {s3.SECRET}\nendpoint = {endpoint}\n"
    )
    s3.point_at(monkeypatch, f"http://127.0.0.1:{s3.free_ports(1)[0]}", "wrong", "wrong")
    monkeypatch.setenv("RCLONE_CONFIG", str(config))
    remote = open_store(bucket.location.replace("s3://", "my-r2:"))
    assert remote.read("a") == b"one"
    assert s3.SECRET.encode() not in pickle.dumps(remote)


def test_a_download_is_cached_by_its_hash_and_checked(bucket, tmp_path):
    work, digest = WorkDir(tmp_path / "work"), sha256(b"content")
    bucket.put("a", b"content")
    assert work.download(bucket, "a", digest) == b"content"
    assert work.download(bucket, "never-written", digest) == b"content"
    (work.root / "downloads" / digest).write_bytes(b"rotten")
    assert work.download(bucket, "a", digest) == b"content"
    with pytest.raises(StoreError, match="has changed since it was ingested"):
        work.download(bucket, "a", sha256(b"other"))


def test_a_corpus_goes_from_inbox_to_baseline_in_a_bucket(bucket, tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    monkeypatch.setenv("TAGCORPUS_STORE", bucket.location)
    warm_up()
    source = tagged_pdf("Ferries")
    (tmp_path / "source.pdf").write_bytes(source)
    bucket.put("inbox/report/Båt ruter.PDF", source)
    bucket.put("inbox/flyer/same.pdf", source)
    files = tagcorpus("ingest", "--jobs", 2, "--format", "json").json("ingest")["files"]
    assert sorted(each["status"] for each in files) == ["duplicate", "ingested"]
    doc_id = files[0]["id"]
    assert doc_id in (id_of("report", source), id_of("flyer", source))
    assert [entry.key for entry in bucket.entries()] == [
        "README.txt",
        *(f"docs/{doc_id}/{name}" for name in ("input.pdf", "meta.json", "source.pdf", "spec.yaml")),
    ]
    run = ("run", "--tagger", "cp source.pdf {output}", "--format", "json")
    assert tagcorpus(*run, "--report", "run.json").json("run-report")["docs"][0]["passed"]
    assert tagcorpus("report", "run.json", "--accept").code == 0
    assert tagcorpus(*run, "--baseline", "store").json()["comparison"]["regressions"] == []


def test_keys_that_may_only_read_can_run_but_not_ingest(bucket, endpoint, tmp_path, monkeypatch):
    if not shutil.which("weed"):
        unavailable("SeaweedFS (weed), which checks keys,")
    enter_project(tmp_path, monkeypatch)
    monkeypatch.setenv("TAGCORPUS_STORE", bucket.location)
    warm_up()
    (tmp_path / "source.pdf").write_bytes(tagged_pdf("Ferries"))
    assert tagcorpus("ingest", "source.pdf", "--type", "report").code == 0
    bucket.put("inbox/report/next.pdf", tagged_pdf("Buses"))
    before = bucket.entries()
    s3.point_at(monkeypatch, endpoint, s3.READER_KEY, s3.READER_SECRET)
    assert tagcorpus("run", "--tagger", "cp source.pdf {output}", "--format", "json").json()["docs"][0][
        "passed"
    ]
    refused = tagcorpus("ingest")
    assert refused.code == 2
    assert "cannot be written" in refused.err and "AccessDenied" in refused.err
    assert bucket.entries() == before
