"""Serving the review page on loopback."""

import secrets
import sys
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from tempfile import TemporaryDirectory
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

from tagcorpus.cli.review.guard import Guard
from tagcorpus.cli.review.routes import application
from tagcorpus.corpus_tools.review.service import ReviewService
from tagcorpus.engine.errors import UsageError

LOOPBACK = "127.0.0.1"

_LAUNCHER = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={url}">
<title>tagcorpus review</title><a href="{url}">Open the review page</a></html>
"""


class _Handler(WSGIRequestHandler):
    timeout = 60

    def log_message(self, format: str, *args: Any) -> None:
        """Every path has the token in it."""


class ReviewServer(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows it would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, service: ReviewService, port: int = 0, reviewer: str = "") -> None:
        self._private: TemporaryDirectory[str] | None = None
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise UsageError(f"--port {port}: cannot be listened on: {error.strerror}") from error
        token = secrets.token_urlsafe(24)
        self.url = f"http://{LOOPBACK}:{self.server_port}/{token}/"
        self.set_app(Guard(application(service, reviewer), token, self.server_port))

    def launcher(self) -> Path:
        """A page that leads to `url`, in a file that only its owner can read, until the server closes.

        A browser is given this, since every user of the machine can read its command line.
        """
        # A browser from Snap has a /tmp of its own, and sees no hidden folder of the home.
        confined = sys.platform == "linux" and (Path.home() / "snap").is_dir()
        self._private = TemporaryDirectory(prefix="tagcorpus-review-", dir=Path.home() if confined else None)
        file = Path(self._private.name, "open.html")
        file.touch(0o600)
        file.write_text(_LAUNCHER.format(url=self.url), "utf-8")
        return file

    def server_close(self) -> None:
        super().server_close()
        if self._private:
            self._private.cleanup()

    def server_bind(self) -> None:
        """Without the look-up of its own name, which can take seconds."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = LOOPBACK, self.socket.getsockname()[1]
        self.setup_environ()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser drops connections that it no longer needs, and leaves spare ones idle."""
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):
            super().handle_error(request, client_address)
