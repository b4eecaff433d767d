"""A small HTTP/1.1 server on loopback.

`http.server` parses headers as e-mail, which alone costs as much as replaying a call, and takes half a
second to stop.
"""

import contextlib
import io
import socket
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from tagcorpus.corpus_tools.recording.calls import Reply

MAX_BODY_BYTES = 512 * 2**20
_MAX_LINE_BYTES = 2**16
_MAX_HEADERS = 200
_LAST_REQUEST_SECONDS = 1
_HTTP2_GOAWAY = bytes.fromhex("000000040000000000 000008070000000000 00000000 0000000d")


class Request(NamedTuple):
    method: str
    target: str
    headers: dict[str, str]
    """With names in lower case."""
    body: bytes


class Http2Attempt(Exception):
    pass


class Connection:
    def __init__(self, peer: socket.socket) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peer = peer
        self._input = peer.makefile("rb")
        self.streaming = False
        """Whether the present request is being answered piece by piece."""

    def receive(self) -> Request | None:
        """The next request; None once the client has gone, or has sent something else."""
        try:
            return self._receive()
        except (OSError, ValueError):
            return None

    def _receive(self) -> Request:
        method, target, version = self._line().split(" ")
        if version == "HTTP/2.0":
            self._write(_HTTP2_GOAWAY)
            raise Http2Attempt
        headers = {}
        for _ in range(_MAX_HEADERS):
            name, colon, value = self._line().partition(":")
            if not colon:
                break
            headers[name.lower()] = value.strip()
        if "expect" in headers:
            self._write(b"HTTP/1.1 100 Continue\r\n\r\n")
        if "chunked" in headers.get("transfer-encoding", ""):
            body = read_chunks(self._input)
        else:
            body = _read_exactly(self._input, int(headers.get("content-length", 0)))
        if version == "HTTP/1.0":
            headers["connection"] = "close"
        return Request(method, target, headers, body)

    def send(self, reply: Reply, *, head_only: bool = False) -> None:
        if self.streaming:
            self.streaming = False
            self._write(b"0\r\n\r\n")
        else:
            head = _head(reply.status, reply.headers, f"content-length: {len(reply.body)}")
            self._write(head if head_only else head + reply.body)

    def begin_stream(self, status: int, headers: Mapping[str, str]) -> None:
        self.streaming = True
        self._write(_head(status, headers, "transfer-encoding: chunked"))

    def send_piece(self, piece: bytes) -> None:
        if piece:
            self._write(b"%x\r\n%b\r\n" % (len(piece), piece))

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._input.close()
        self._peer.close()

    def _line(self) -> str:
        return self._input.readline(_MAX_LINE_BYTES).decode("latin-1").rstrip("\r\n")

    def _write(self, data: bytes) -> None:
        # An answer that is paid for is still read to its end and kept if the client has gone.
        with contextlib.suppress(OSError):
            self._peer.sendall(data)


def _head(status: int, headers: Mapping[str, str], framing: str) -> bytes:
    lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    reason = "OK" if status < 300 else "Error"
    return f"HTTP/1.1 {status} {reason}\r\n{lines}{framing}\r\n\r\n".encode("latin-1", "replace")


def _read_exactly(source: io.BufferedIOBase, size: int) -> bytes:
    if not 0 <= size <= MAX_BODY_BYTES:
        raise ValueError("the body's length is out of range")
    data = source.read(size)
    if len(data) < size:
        raise ValueError("the body is cut short")
    return data


def read_chunks(source: io.BufferedIOBase) -> bytes:
    """A body in HTTP's chunks, or in S3's, which have the same shape."""
    body = bytearray()
    while size := int(source.readline(_MAX_LINE_BYTES).partition(b";")[0], 16):
        if len(body) + size > MAX_BODY_BYTES:
            raise ValueError("the body is too long")
        body += _read_exactly(source, size)
        source.readline(_MAX_LINE_BYTES)
    while source.readline(_MAX_LINE_BYTES).strip():
        pass
    return bytes(body)


class Server:
    """Listens from the moment it is made, and gives each connection a thread."""

    def __init__(self, serve: Callable[[Connection], None]) -> None:
        self._serve = serve
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=socket.SOMAXCONN)
        self.port: int = self._listener.getsockname()[1]
        self._connections: dict[Connection, threading.Thread] = {}
        self._last_caller: object = None
        self._acceptor = threading.Thread(target=self._accept, name="tagcorpus-proxy", daemon=True)
        self._acceptor.start()

    def stop(self) -> None:
        # Closing a socket does not wake a thread that waits on it, on every system.
        with contextlib.suppress(OSError), socket.socket() as waker:
            waker.bind(("127.0.0.1", 0))
            self._last_caller = waker.getsockname()
            waker.connect(("127.0.0.1", self.port))
            self._acceptor.join()
        self._listener.close()
        remaining, deadline = self._connections.copy(), time.monotonic() + _LAST_REQUEST_SECONDS
        for connection in remaining:
            connection.hang_up()
        # A request that the tagger sent just before it ended may still be a miss.
        for thread in remaining.values():
            thread.join(max(deadline - time.monotonic(), 0))

    def _accept(self) -> None:
        while self._listener.fileno() >= 0:
            try:
                peer, caller = self._listener.accept()
                if caller == self._last_caller:
                    peer.close()
                    return
                connection = Connection(peer)
            except ConnectionError:
                continue
            except OSError:
                self._listener.close()
                return
            thread = threading.Thread(target=self._run, args=(connection,), daemon=True)
            self._connections[connection] = thread
            thread.start()

    def _run(self, connection: Connection) -> None:
        try:
            self._serve(connection)
        finally:
            del self._connections[connection]
            connection.close()
