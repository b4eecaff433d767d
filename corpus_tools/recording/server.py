"""A small HTTP/1.1 server on loopback. `http.server` is slower than a replay, and slow to stop."""

import contextlib
import socket
import threading
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

import h11

from tagcorpus.corpus_tools.recording.calls import Reply

MAX_BODY_BYTES = 512 * 2**20
_HEAD_BYTES, _READ_BYTES = 2**16, 2**18
_LAST_REQUEST_SECONDS = 1
_HTTP2_GOAWAY = bytes.fromhex("000000040000000000 000008070000000000 00000000 0000000d")


class Request(NamedTuple):
    method: str
    target: str
    headers: dict[str, str]
    """Their names are in lower case."""
    body: bytes


class Http2Attempt(Exception):
    pass


class Connection:
    def __init__(self, peer: socket.socket) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peer = peer
        self._http = h11.Connection(h11.SERVER, _HEAD_BYTES)
        self._head_only = False
        self.streaming = False
        """Whether the present request is being answered piece by piece."""

    def receive(self) -> Request | None:
        """The next request; None once the client has gone, or has sent something else."""
        try:
            return self._receive()
        except (OSError, h11.ProtocolError):
            return None

    def _receive(self) -> Request | None:
        if self._http.our_state is not h11.IDLE:
            self._http.start_next_cycle()
        head, pieces, size = None, [], 0
        while size <= MAX_BODY_BYTES:
            event = self._http.next_event()
            if event is h11.NEED_DATA:
                if self._http.they_are_waiting_for_100_continue:
                    self._write(h11.InformationalResponse(status_code=100, headers=[]))
                self._http.receive_data(self._peer.recv(_READ_BYTES))
            elif isinstance(event, h11.Request):
                if event.http_version == b"2.0":
                    with contextlib.suppress(OSError):
                        self._peer.sendall(_HTTP2_GOAWAY)
                    raise Http2Attempt
                head, self._head_only = event, event.method == b"HEAD"
            elif isinstance(event, h11.Data):
                pieces.append(event.data)
                size += len(event.data)
            elif head and isinstance(event, h11.EndOfMessage):
                headers = {name.decode(): value.decode("latin-1") for name, value in head.headers}
                return Request(head.method.decode(), head.target.decode(), headers, b"".join(pieces))
            else:
                break
        return None

    def send(self, reply: Reply) -> None:
        """The whole reply, or the end of one that has been streamed."""
        if self.streaming:
            self.streaming = False
            self._write(h11.EndOfMessage())
        else:
            head = _head(reply.status, {**reply.headers, "content-length": str(len(reply.body))})
            self._write(head, h11.Data(b"" if self._head_only else reply.body), h11.EndOfMessage())

    def begin_stream(self, status: int, headers: Mapping[str, str]) -> None:
        self.streaming = True
        self._write(_head(status, headers))

    def send_piece(self, piece: bytes) -> None:
        if piece:
            self._write(h11.Data(piece))

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._peer.close()

    def _write(self, *events: h11.Event) -> None:
        # An answer that is paid for is still read to its end and kept if the client has gone.
        with contextlib.suppress(OSError, h11.LocalProtocolError):
            self._peer.sendall(b"".join(self._http.send(event) or b"" for event in events))


def _head(status: int, headers: Mapping[str, str]) -> h11.Response:
    encoded = [(name.encode(), value.strip().encode("latin-1", "replace")) for name, value in headers.items()]
    return h11.Response(status_code=status, headers=encoded, reason="OK" if status < 300 else "Error")


class Server:
    """The server listens from the moment it is made, and gives each connection a thread."""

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
