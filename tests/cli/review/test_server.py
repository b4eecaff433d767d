"""The command, and whom its server answers."""

import http.client
import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, put, tagged_pdf
from support.hostile_pdfs import nested_forms
from support.reviewing import FARES, file_service, serving


def request(url, path="", body=None, **headers):
    address = urlsplit(url)
    if body is not None:
        headers = {"Content-Type": "application/json", "Origin": f"http://{address.netloc}", **headers}
    with closing(http.client.HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else address.path + path,
            body if isinstance(body, bytes | None) else json.dumps(body),
            {name: value for name, value in headers.items() if value is not None},
        )
        response = connection.getresponse()
        return response.status, response.read(), response.headers


@pytest.fixture
def server(tmp_path):
    with serving(file_service(tmp_path)) as running:
        yield running


def test_it_listens_on_loopback_with_a_new_token_each_launch(server, tmp_path):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with serving(file_service(tmp_path)) as other:
        assert request(other.url)[0] == 200
        assert request(other.url, urlsplit(server.url).path)[0] == 403


@pytest.mark.parametrize("path", ["/", "/api/queue", "/static/review.css", "/wrong/api/queue", "/%C3%A9/"])
def test_nothing_is_served_without_the_token(server, path):
    status, body, _ = request(server.url, path)
    assert status == 403 and urlsplit(server.url).path.encode() not in body


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_host_or_origin_reads_nothing(server, headers):
    assert request(server.url, "api/docs/document/spec", **headers)[0] == 403


def test_a_write_needs_the_pages_own_origin(server, tmp_path):
    version = json.loads(request(server.url, "api/docs/document/spec")[1])["version"]
    save = "api/docs/document/save", {"text": f"{FARES}# new\n", "version": version}
    for origin in (None, "http://other.example", "http://127.0.0.1:1"):
        assert request(server.url, *save, Origin=origin)[0] == 403
    assert (tmp_path / "fares.yaml").read_text() == FARES
    assert [request(server.url, *save)[0] for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("path", ["", "/", "static/none.js", "api/docs/document/spoken.txt"])
def test_every_answer_has_the_policy(server, path):
    headers = request(server.url, path)[2]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("static/..%2Froutes.py", None, 404, "404"),
        ("api/docs/other", None, 400, "not under review"),
        ("api/docs/document/pages/2/800.png", None, 400, "no page 2"),
        ("api/docs/document/elements/99", None, 400, "no element 99"),
        ("api/add", b"{", 400, "not JSON"),
        ("api/add", [], 400, "no `text`"),
        ("api/add", {"text": 1}, 400, "not a str"),
        ("api/decide", {"text": FARES, "decision": "delete", "paths": [["assert", -1]]}, 400, "paths"),
        ("api/docs/document/save", {"text": "a: \ud800"}, 400, "not YAML"),
    ],
)
def test_a_bad_request_is_told_why(server, path, body, status, message):
    answer = request(server.url, path, body)
    assert answer[0] == status and message in json.loads(answer[1])["error"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.pdf"], "none.pdf"),
        (["a.pdf", "a.pdf"], "is a PDF, not a spec"),
        (["a.pdf", "--store", "store"], "not both"),
        (["."], "is a folder"),
        (["notes.txt"], "notes.txt"),
        (["--store", "store"], "no documents"),
    ],
)
def test_the_command_says_why_it_cannot_start(tmp_path, monkeypatch, arguments, message):
    enter_project(tmp_path, monkeypatch)
    put(tmp_path / "a.pdf", tagged_pdf("A"))
    put(tmp_path / "notes.txt", b"plain words")
    (tmp_path / "store").mkdir()
    outcome = tagcorpus("review", "--no-browser", *arguments)
    assert outcome.code == 2 and message in outcome.err, outcome


def test_a_port_in_use_is_named(server, tmp_path):
    outcome = tagcorpus("review", tmp_path / "fares.pdf", "--no-browser", "--port", server.server_port)
    assert outcome.code == 2 and f"--port {server.server_port}" in outcome.err


def test_the_command_serves_until_interrupted_and_writes_nothing(tmp_path):
    put(tmp_path / "a.pdf", tagged_pdf("A"))
    with subprocess.Popen(
        [sys.executable, "-m", "tagcorpus", "review", "a.pdf", "--no-browser", "--reviewer", "model"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        # A shell's background job ignores the signal, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            facts = json.loads(request(process.stdout.readline().strip(), "api/docs/document")[1])
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert (facts["name"], facts["reviewer"]) == ("a.pdf", "model")
    assert list(files_in(tmp_path)) == ["a.pdf"]


def test_the_browser_is_given_a_private_file_and_not_the_token(tmp_path):
    put(tmp_path / "a.pdf", tagged_pdf("A"))
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$@"\n')
    browser.chmod(0o755)
    with subprocess.Popen(
        [sys.executable, "-m", "tagcorpus", "review", "a.pdf"],
        cwd=tmp_path,
        env={**os.environ, "BROWSER": str(browser)},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url, given = (process.stdout.readline().strip() for _ in range(2))
            assert given.startswith("file:") and urlsplit(url).path not in given
            file = Path(unquote(urlsplit(given).path))
            assert url in file.read_text()
            assert [each.stat().st_mode & 0o077 for each in (file, file.parent)] == [0, 0]
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()
    assert not file.parent.exists()


def test_a_page_past_a_limit_is_not_rendered(tmp_path):
    with serving(file_service(tmp_path, nested_forms(40, 1))) as server:
        status, body, _ = request(server.url, "api/docs/document/pages/1/800.png")
    assert status == 400 and b"page 1 cannot be rendered" in body
