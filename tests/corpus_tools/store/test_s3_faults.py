"""Answers that a healthy local server never gives, from one that is told what to say."""

import base64
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support import s3
from support.commands import tagcorpus
from support.corpora import enter_project
from tagcorpus.corpus_tools.store import StoreError, open_store


class Scripted(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, {name.lower(): value for name, value in self.headers.items()}))
        status, text = self.server.answers.pop(0)
        body = (
            text if status < 300 else f"<Error><Code>{text}</Code><Message>No.</Message></Error>"
        ).encode()
        self.send_response(status)
        for name, value in (("ETag", '"v1"'), ("Content-Length", len(body)), ("Connection", "close")):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_PUT = do_HEAD = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        s3.point_at(monkeypatch, f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        server.store = open_store("s3://corpus")
        yield server
        server.shutdown()


def test_a_busy_key_is_tried_again_with_no_checksum_that_r2_refuses(server):
    server.answers = [(409, "ConditionalRequestConflict"), (429, "Busy"), (200, "")]
    assert server.store.create("a", b"ours")
    assert [method for method, _ in server.seen] == ["PUT"] * 3
    assert all("if-none-match" in headers for _, headers in server.seen)
    assert not [
        name for _, headers in server.seen for name in headers if "checksum" in name or "trailer" in name
    ]
    server.answers = [(409, "ConditionalRequestConflict")] * 5
    with pytest.raises(StoreError, match="s3://corpus/a: cannot be written"):
        server.store.create("a", b"ours")


@pytest.mark.parametrize(
    ("settings", "on_write", "on_read"),
    [
        ({"SERVER_SIDE_ENCRYPTION": "AES256"}, {"": "AES256"}, False),
        ({"SSE_KMS_KEY_ID": "alias/corpus"}, {"": "aws:kms", "-aws-kms-key-id": "alias/corpus"}, False),
        ({"SSE_CUSTOMER_KEY": "k" * 32}, {"-customer-key": base64.b64encode(b"k" * 32).decode()}, True),
    ],
)
def test_an_rclone_remotes_endpoint_and_encryption_are_honoured(
    server, monkeypatch, settings, on_write, on_read
):
    monkeypatch.setenv("RCLONE_CONFIG", os.devnull)
    monkeypatch.setenv("RCLONE_CONFIG_SAFE_TYPE", "s3")
    keys = {"ACCESS_KEY_ID": "remote", "SECRET_ACCESS_KEY": "secret"}
    for name, value in {"ENDPOINT": f"http://127.0.0.1:{server.server_port}", **keys, **settings}.items():
        monkeypatch.setenv(f"RCLONE_S3_{name}", value)
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", f"http://127.0.0.1:{s3.free_ports(1)[0]}")
    server.answers = [(200, ""), (200, "ours")]
    store = open_store("safe:corpus")
    assert store.create("a", b"ours") and store.read("a") == b"ours"
    (_, written), (_, read) = server.seen
    assert {name: written.get(f"x-amz-server-side-encryption{name}") for name in on_write} == on_write
    assert ("x-amz-server-side-encryption-customer-key" in read) is on_read


def test_a_write_whose_answer_was_lost_is_still_ours(server):
    for stored, expected in (("ours", True), ("theirs", False)):
        server.answers = [(500, "InternalError"), (412, "PreconditionFailed"), (200, stored)]
        assert server.store.create("a", b"ours") is expected


def test_a_server_with_no_conditional_delete_is_asked_first(server):
    server.answers = [(200, ""), (501, "NotImplemented"), (204, "")]
    assert server.store.delete("a", '"v1"')
    assert [method for method, _ in server.seen] == ["HEAD", "DELETE", "DELETE"]
    server.answers = [(200, "")]
    assert not server.store.delete("a", '"v0"')


@pytest.mark.parametrize("command", ["ingest", "status", "respec", "run"])
def test_a_store_that_is_down_is_one_sentence(command, tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    s3.point_at(monkeypatch, f"http://127.0.0.1:{s3.free_ports(1)[0]}")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    outcome = tagcorpus(command, "--store", "s3://corpus/golden")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "s3://corpus/golden/" in outcome.err and "Could not connect" in outcome.err
