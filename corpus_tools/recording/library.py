"""One document's recordings in the store: a manifest, and a file for each call."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, NamedTuple, TypeGuard

from tagcorpus.corpus_tools.recording.calls import Call, Reply, canonical_json, json_object
from tagcorpus.corpus_tools.store import Store, Stored, StoreError
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.folder import FolderStore
from tagcorpus.corpus_tools.store.layout import document_key, json_bytes

State = Literal["recorded", "unrecorded", "outdated", "corrupt"]
FORMAT = "tagcorpus-recordings"
VERSION = 1
RECORDINGS_MANIFEST = "recordings/manifest.json"
MANIFEST_BESIDE_ANOTHER = "recordings/manifest.tagcorpus.json"
_KEY = re.compile(r"[0-9a-f]{64}")
_SEAL = b'{"sha256":"%b",'
_SEAL_LENGTH = len(_SEAL % (b"0" * 64))
_UPLOAD_ATTEMPTS = 20


class UnreadableRecording(StoreError):
    pass


class MissingRecording(UnreadableRecording):
    pass


class Recording(NamedTuple):
    call: Call
    reply: Reply
    covers: tuple[str, ...] = ()
    """The keys of the calls that a wrapped function made, which replaying it makes unnecessary."""
    fingerprint: str = ""
    """Of the request as it was sent."""


class Manifest(NamedTuple):
    key: str
    stored: Stored | None
    titles: dict[str, str]
    fingerprints: dict[str, str]
    """The key of each."""
    beside_another: bool


def read_manifest(store: Store, doc_id: str) -> Manifest:
    """Another tool's manifest is left where it is, and ours stands beside it."""
    for name in (RECORDINGS_MANIFEST, MANIFEST_BESIDE_ANOTHER):
        key, beside = document_key(doc_id, name), name != RECORDINGS_MANIFEST
        stored = store.get(key)
        if stored is None:
            return Manifest(key, None, {}, {}, beside)
        try:
            content = json.loads(stored.data)
        except (ValueError, RecursionError):
            break
        if isinstance(content, dict) and content.get("format") == FORMAT:
            _require_version(content, store.describe(key))
            calls, fingerprints = content.get("calls"), content.get("fingerprints")
            if not (_holds_texts(calls) and _holds_texts(fingerprints) and all(map(_KEY.fullmatch, calls))):
                break
            return Manifest(key, stored, calls, fingerprints, beside)
    raise UnreadableRecording(
        f"{store.describe(key)}: the manifest is corrupt; delete the document's recordings/ and record again"
    )


def _holds_texts(value: Any) -> TypeGuard[dict[str, str]]:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _require_version(content: Mapping[str, Any], name: str) -> None:
    version = content.get("format_version")
    if isinstance(version, int) and version > VERSION:
        raise UnreadableRecording(f"{name}: has format version {version}, which needs a newer tagcorpus")


def recording_state(store: Store, doc_id: str) -> State:
    try:
        manifest = read_manifest(store, doc_id)
    except UnreadableRecording:
        return "corrupt"
    return "recorded" if manifest.titles else "outdated" if manifest.beside_another else "unrecorded"


def _seal(recording: Recording, scrub: Callable[[bytes], bytes]) -> bytes:
    """JSON whose first field is the checksum of all the bytes after it."""
    call, reply, covers, fingerprint = recording
    try:
        body = {"body": reply.body.decode()}
    except UnicodeDecodeError:
        body = {"body_base64": base64.b64encode(reply.body).decode()}
    content = {
        "format_version": VERSION,
        "key": call.key,
        "call": call.to_json(),
        "reply": {"status": reply.status, "headers": dict(reply.headers), **body},
        "covers": covers,
        "fingerprint": fingerprint,
    }
    rest = scrub(canonical_json(content))[1:] + b"\n"
    return _SEAL % sha256(rest).encode() + rest


def _unseal(data: bytes, key: str) -> Recording | None:
    if data[:_SEAL_LENGTH] != _SEAL % sha256(data[_SEAL_LENGTH:]).encode():
        return None
    try:
        content = json.loads(data)
        if content["key"] != key or content["format_version"] != VERSION:
            return None
        reply = content["reply"]
        body = reply["body"].encode() if "body" in reply else base64.b64decode(reply["body_base64"])
        answer = Reply(reply["status"], reply["headers"], body)
        call = Call(**content["call"], known_key=key)
        return Recording(call, answer, tuple(content["covers"]), content["fingerprint"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


class Library:
    def __init__(self, store: Store, doc_id: str) -> None:
        self._store, self._doc_id = store, doc_id
        self._calls = document_key(doc_id, "recordings/calls/")
        self.manifest = read_manifest(store, doc_id)
        self._loaded: dict[str, Recording] = {}
        self._fetching: dict[str, Future[bytes | None]] = {}
        if self.manifest.titles and not isinstance(store, FolderStore):
            # A bucket is a round trip away, so all are fetched at once, while the tagger starts.
            pool = ThreadPoolExecutor(8)
            self._fetching = {key: pool.submit(store.read, self._file(key)) for key in self.manifest.titles}
            pool.shutdown(wait=False)

    def find(self, key: str) -> Recording | None:
        if key not in self._loaded and key in self.manifest.titles:
            self._loaded[key] = self._load(key)
        return self._loaded.get(key)

    def readable(self, keys: Iterable[str]) -> list[Recording]:
        found = []
        for key in keys:
            try:
                found.append(self.find(key))
            except StoreError:
                continue
        return [recording for recording in found if recording]

    def upload(self, recordings: Iterable[Recording], scrub: Callable[[bytes], bytes]) -> None:
        """The manifest comes last, so that it never lists a call that is not there."""
        titles, fingerprints = {}, {}
        for recording in recordings:
            self._store.put(self._file(recording.call.key), _seal(recording, scrub))
            titles[recording.call.key] = scrub(recording.call.title.encode("utf-8", "replace")).decode()
            if recording.fingerprint:
                fingerprints[recording.fingerprint] = recording.call.key
        for _ in range(_UPLOAD_ATTEMPTS):
            # Another run may have recorded this document meanwhile.
            key, stored, listed, known, _beside = read_manifest(self._store, self._doc_id)
            calls = dict(sorted({**listed, **titles}.items()))
            heading = {"format": FORMAT, "format_version": VERSION}
            data = json_bytes({**heading, "calls": calls, "fingerprints": {**known, **fingerprints}})
            if self._store.replace(key, data, stored.version) if stored else self._store.create(key, data):
                return
        raise StoreError(f"{self._store.describe(key)}: keeps changing, so it could not be updated")

    def close(self) -> None:
        for fetch in self._fetching.values():
            fetch.cancel()

    def _file(self, key: str) -> str:
        return f"{self._calls}{key}.json"

    def _load(self, key: str) -> Recording:
        fetch = self._fetching.pop(key, None)
        data = fetch.result() if fetch else self._store.read(self._file(key))
        if data is not None and (recording := _unseal(data, key)):
            return recording
        name = self._store.describe(self._file(key))
        if data is None:
            raise MissingRecording(
                f"{name}: the manifest lists this recording, and it is missing; record again"
            )
        _require_version(json_object(data) or {}, name)
        raise UnreadableRecording(f"{name}: the recording is corrupt; delete it and record again")
