import errno
import os
import shutil
import subprocess

import pytest

from support.corpora import enter_project, files_in
from support.environment import unavailable
from tagcorpus.corpus_tools.store import StoreError, open_store
from tagcorpus.corpus_tools.store.corpus import open_corpus
from tagcorpus.corpus_tools.store.rclone import read_remote
from tagcorpus.corpus_tools.store.work import WorkDir
from tagcorpus.engine.errors import TagcorpusError

R2 = "[r2]\ntype = s3\nprovider = Cloudflare\naccess_key_id = id\nsecret_access_key = 50%#;x\nendpoint = r2.invalid\n"


@pytest.fixture
def rclone_file(tmp_path, monkeypatch):
    monkeypatch.setenv("RCLONE_CONFIG", str(tmp_path / "rclone.conf"))
    return tmp_path / "rclone.conf"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_remote_is_read_from_rclones_file(rclone_file, encoding):
    rclone_file.write_bytes(f"# mine\n[other]\ntype = drive\n\n{R2}".replace("\n", "\r\n").encode(encoding))
    remote = read_remote("r2")
    assert (remote.endpoint, remote.region) == ("https://r2.invalid", "auto")
    assert (remote.access_key, remote.secret_key) == ("id", "50%#;x")
    assert "50%" not in repr(remote)


def test_rclones_variables_override_the_file_or_stand_alone(rclone_file, monkeypatch):
    rclone_file.write_text(R2)
    monkeypatch.setenv("RCLONE_CONFIG_R2_ACCESS_KEY_ID", "rotated")
    assert (read_remote("r2").access_key, read_remote("r2").secret_key) == ("rotated", "50%#;x")
    monkeypatch.setenv("RCLONE_CONFIG_CI_STORE_TYPE", "s3")
    assert read_remote("ci-store").anonymous
    monkeypatch.setenv("RCLONE_CONFIG_CI_STORE_ENV_AUTH", "true")
    assert not read_remote("ci-store").anonymous


def test_the_file_and_both_kinds_of_variable_are_merged(rclone_file, monkeypatch):
    rclone_file.write_text(R2)
    monkeypatch.setenv("RCLONE_CONFIG_R2_TYPE", "s3")
    assert read_remote("r2").endpoint == "https://r2.invalid"
    monkeypatch.setenv("RCLONE_S3_ENDPOINT", "https://other.invalid")
    assert (read_remote("r2").endpoint, read_remote("r2").access_key) == ("https://other.invalid", "id")
    monkeypatch.setenv("RCLONE_CONFIG_R2_ENDPOINT", "https://third.invalid")
    with pytest.raises(TagcorpusError, match="RCLONE_CONFIG_R2_ENDPOINT and RCLONE_S3_ENDPOINT disagree"):
        read_remote("r2")


@pytest.mark.parametrize(
    ("content", "location", "message"),
    [
        (R2, "r3:bucket", "r3: is not an rclone remote"),
        (R2, "r2:", "names no bucket"),
        (R2, "s3://", "names no bucket"),
        (R2, "gs://bucket", "a store is a folder"),
        ("[r2]\ntype = drive\n", "r2:bucket", "of type drive"),
        ("[r2]\ntype = s3\naccess_key_id = id\n", "r2:bucket", "needs both"),
        ("[r2]\ntype = s3\nprovider = Cloudflare\n", "r2:bucket", "has no endpoint"),
        ("[r2]\ntype = s3\nprovider = Minio\n", "r2:bucket", "has no endpoint"),
        (f"{R2}role_arn = arn:aws:iam::1:role/a\n", "r2:bucket", "role_arn, which a store cannot honour"),
        (f"{R2}sse_customer_key = hunter2\n", "r2:bucket", "one customer key, of 32 bytes"),
        ("secret_access_key hunter2\n", "r2:bucket", "is not an rclone config file"),
        ("# Encrypted rclone configuration File\n\nRCLONE_ENCRYPT_V0:\nAAAA", "r2:bucket", "is encrypted"),
    ],
)
def test_a_bad_location_names_its_cause(rclone_file, content, location, message):
    rclone_file.write_text(content)
    with pytest.raises(TagcorpusError, match=message) as raised:
        open_store(location)
    assert "hunter2" not in str(raised.value)


def test_a_flag_beats_the_environment_which_beats_the_config(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    assert (open_corpus().store.location, open_corpus().work.root) == (
        str(tmp_path / "corpus"),
        tmp_path / ".work",
    )
    (tmp_path / "tagcorpus.toml").write_text('store = "golden"\nwork_dir = "scratch"\n')
    (tmp_path / "src").mkdir()
    monkeypatch.chdir("src")
    assert (open_corpus().store.location, open_corpus().work.root) == (
        str(tmp_path / "golden"),
        tmp_path / "scratch",
    )
    monkeypatch.setenv("TAGCORPUS_STORE", "./a:b")
    assert open_corpus().store.location == str(tmp_path / "src/a:b")
    assert open_corpus("flag").store.location == str(tmp_path / "src/flag")


def test_a_full_disk_leaves_the_old_object_and_nothing_else(tmp_path, monkeypatch):
    store = open_store(tmp_path)
    store.put("a", b"old")
    version = store.get("a").version

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    for write in (
        lambda: store.put("a", b"new"),
        lambda: store.replace("a", b"new", version),
        lambda: store.create("b", b"new"),
    ):
        with pytest.raises(StoreError, match="cannot be written: No space left"):
            write()
    assert files_in(tmp_path) == {"a": b"old"}


def test_a_folder_works_without_hard_links_and_with_a_link_back_up(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "no hard links")

    monkeypatch.setattr(os, "link", refuse)
    store = open_store(tmp_path)
    assert store.create("inbox/a", b"one") and not store.create("inbox/a", b"two")
    (tmp_path / "inbox/loop").symlink_to(tmp_path / "inbox")
    (tmp_path / "inbox/.0123456789abcdef.partial").write_bytes(b"left by a kill")
    assert store.entries() == [("inbox/a", 3)]


def test_a_file_is_not_a_store(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(StoreError, match="Not a directory"):
        open_store(tmp_path / "file").entries("docs/")


@pytest.mark.parametrize("work", [".work", "."])
def test_git_ignores_the_work_folder_but_not_the_project_around_it(tmp_path, work):
    (tmp_path / "mine.py").write_text("")
    for name in ("outputs", "reports"):
        (WorkDir(tmp_path / work).folder(name) / "secret.txt").write_text("")
    if not shutil.which("git"):
        unavailable("git")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=tmp_path) == b"?? mine.py\n"
