"""The two framings of a streamed reply: AWS's binary frames, and server-sent events."""

import base64
import re
import struct
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.recording.calls import json_object


class Stream(NamedTuple):
    events: list[dict[str, Any]]
    fault: str
    """Why it is not a whole answer; empty if nothing is wrong with its framing."""


def read_frames(data: bytes) -> Stream:
    """A Converse event comes as `{its type: its payload}`, and an InvokeModel chunk as the JSON it wraps."""
    from botocore.eventstream import EventStreamBuffer, ParserError

    events: list[dict[str, Any]] = []
    position = 0
    for frame in _frames(data):
        # One frame at a time, since the buffer copies all that it holds after each.
        buffer = EventStreamBuffer()
        buffer.add_data(frame)
        try:
            message: Any = next(iter(buffer))
        except (ParserError, StopIteration, struct.error, KeyError, ValueError):
            return Stream(events, "a damaged frame")
        position += len(frame)
        headers = message.headers
        if headers.get(":message-type") != "event":
            return Stream(events, str(headers.get(":exception-type") or headers.get(":error-code")))
        kind, payload = headers.get(":event-type"), json_object(message.payload) or {}
        events.append(_unwrapped(payload) if kind == "chunk" else {kind: payload})
    return Stream(events, "" if position == len(data) else "a frame that is cut short")


def rewrite_frames(data: bytes, change: Callable[[bytes], bytes]) -> bytes:
    """Well-formed frames with each payload changed, and lengths and checksums to match."""
    made = []
    for frame in _frames(data):
        (header_length,) = struct.unpack_from(">I", frame, 4)
        rest = frame[12 : 12 + header_length] + change(frame[12 + header_length : -4])
        lengths = struct.pack(">II", len(rest) + 16, header_length)
        message = lengths + struct.pack(">I", zlib.crc32(lengths)) + rest
        made.append(message + struct.pack(">I", zlib.crc32(message)))
    return b"".join(made)


def read_server_sent(data: bytes) -> Stream:
    events: list[dict[str, Any]] = []
    for block in re.split(rb"\r?\n\r?\n", data):
        lines = [line[5:] for line in block.splitlines() if line.startswith(b"data:")]
        event = json_object(b"\n".join(lines))
        if event and event.get("type") == "error":
            return Stream(events, "an error event")
        if event:
            events.append(event)
    return Stream(events, "")


def _frames(data: bytes) -> list[bytes]:
    frames, position = [], 0
    while position + 16 <= len(data):
        length = max(struct.unpack_from(">I", data, position)[0], 16)
        if position + length > len(data):
            break
        frames.append(data[position : position + length])
        position += length
    return frames


def _unwrapped(chunk: dict[str, Any]) -> dict[str, Any]:
    try:
        return json_object(base64.b64decode(chunk.get("bytes", ""))) or {}
    except (ValueError, TypeError):
        return {}
