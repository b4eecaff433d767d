"""A paid call in canonical form, its key, and its reply."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.text import quoted

BlobKind = Literal["image", "pdf", "other"]
Path = tuple[str | int, ...]
Located = Callable[[str, str], str | None]
"""The base64 content of an S3 object, by bucket and name, if it is known."""

BLOB_DIGEST = "$sha256"
MAX_DEPTH = 100
_BLOB_FIELDS = frozenset({"bytes", "Bytes", "$bytes", "inputImage"})
_NOT_IMAGES = frozenset({"document", "video", "audio"})
_PROMPT_FIELDS = frozenset({"text", "content", "prompt", "inputText"})
_BASE64_OF_PDF = "JVBER"
_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


class Refusal(TagcorpusError):
    """A call that gets no answer, which is its document's error."""


class Blob(NamedTuple):
    kind: BlobKind
    base64: str


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class Call:
    service: str
    operation: str
    model: str
    request: Any
    """Canonical JSON, in which a digest stands for each image or file."""
    blobs: tuple[Blob, ...] = field(default=(), compare=False)
    locations: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """The S3 objects that it names."""
    known_key: str = field(default="", compare=False)

    def to_json(self) -> dict[str, Any]:
        return {
            "service": self.service,
            "operation": self.operation,
            "model": self.model,
            "request": self.request,
        }

    @cached_property
    def key(self) -> str:
        return self.known_key or digest(self.to_json())

    @property
    def title(self) -> str:
        return f"{self.operation} on {self.model}" if self.model else self.operation

    @property
    def prompt(self) -> str:
        """The start of the last message, quoted; empty if the call has no text."""
        texts = [(path, value) for path, value in leaves(self.request) if isinstance(value, str) and path]
        said = [(path, text) for path, text in texts if path[-1] in _PROMPT_FIELDS]
        messages = [(path, text) for path, text in said if "messages" in path]
        if messages:
            last = messages[-1][0][: messages[-1][0].index("messages") + 2]
            return quoted(next(text for path, text in messages if path[: len(last)] == last))
        if not said and self.service == "python":
            said = [(path, text) for path, text in texts if " " in text]
        return quoted(said[0][1]) if said else ""


def canonical_json(value: Any) -> bytes:
    return _ENCODER.encode(value).encode("ascii")


def digest(value: Any) -> str:
    return hashlib.sha256(canonical_json(value)).hexdigest()


def json_reply(value: Any, status: int = 200, content_type: str = "application/json") -> Reply:
    return Reply(status, {"content-type": content_type}, json.dumps(value).encode())


def json_object(data: bytes | str) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def leaves(value: Any) -> Iterator[tuple[Path, Any]]:
    """Each scalar and empty container with its path, in order."""
    stack: list[tuple[Path, Any]] = [((), value)]
    while stack:
        path, item = stack.pop()
        if item and isinstance(item, dict):
            stack.extend(((*path, name), inner) for name, inner in reversed(item.items()))
        elif item and isinstance(item, list):
            stack.extend(((*path, index), item[index]) for index in reversed(range(len(item))))
        else:
            yield path, item


def make_call(service: str, operation: str, model: str, request: Any, located: Located | None = None) -> Call:
    form = _Canonical(located)
    canonical = form.of(request, 0, True)
    return Call(service, operation, model, canonical, tuple(form.blobs), tuple(form.locations))


class _Canonical:
    def __init__(self, located: Located | None) -> None:
        self._located = located
        self.blobs: list[Blob] = []
        self.locations: list[tuple[str, str]] = []

    def of(self, value: Any, depth: int, pictorial: bool) -> Any:
        if depth > MAX_DEPTH:
            raise Refusal(f"a request is nested more than {MAX_DEPTH} levels deep, and cannot be recorded")
        if isinstance(value, dict):
            return self._fields(value, depth + 1, pictorial and value.get("type") != "document")
        if isinstance(value, list):
            return [self.of(item, depth + 1, pictorial) for item in value]
        # SDKs disagree on whether a temperature of zero is 0 or 0.0.
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def _fields(self, fields: dict[str, Any], depth: int, pictorial: bool) -> dict[str, Any]:
        made = {}
        for name, value in fields.items():
            if not isinstance(value, str):
                content = self._object(name, value) if name in ("S3Object", "s3Location") else None
                if content is None:
                    made[name] = self.of(value, depth, pictorial and name not in _NOT_IMAGES)
                else:
                    made[name] = self._blob(content, pictorial)
            elif name in _BLOB_FIELDS or (name == "data" and fields.get("type") == "base64"):
                made[name] = self._blob(value, pictorial)
            else:
                made[name] = value
        return made

    def _object(self, name: str, location: Any) -> str | None:
        """Objects often get a new name on each run, so one whose content is known is keyed on that."""
        if not isinstance(location, dict):
            return None
        if name == "S3Object":
            bucket, key = str(location.get("Bucket")), str(location.get("Name"))
        else:
            bucket, _, key = str(location.get("uri")).removeprefix("s3://").partition("/")
        self.locations.append((bucket, key))
        return self._located(bucket, key) if self._located else None

    def _blob(self, base64: str, pictorial: bool) -> dict[str, str]:
        kind: BlobKind = "pdf" if base64.startswith(_BASE64_OF_PDF) else "image" if pictorial else "other"
        self.blobs.append(Blob(kind, base64))
        hashed = hashlib.sha256(base64.encode("utf-8", "surrogatepass")).hexdigest()
        return {BLOB_DIGEST: f"{'image' if kind == 'image' else 'file'}:{hashed}"}
