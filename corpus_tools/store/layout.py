"""The keys of a corpus, and the documents that they make up."""

import json
import posixpath
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from tagcorpus.corpus_tools.store.base import DamagedError, Store, is_safe_key
from tagcorpus.engine.errors import InputError

FORMAT_VERSION = 1

README = "README.txt"
BASELINE = "baseline.json"
HISTORY = "baselines/"
ACCEPTED_OUTPUTS = "outputs/"
INBOX = "inbox/"
DOCS = "docs/"
REJECTED = "rejected/"
CLAIMS = "claims/"
PARTS = (README, BASELINE, HISTORY, ACCEPTED_OUTPUTS, INBOX, DOCS, REJECTED, CLAIMS)

SOURCE = "source.pdf"
INPUT = "input.pdf"
SPEC = "spec.yaml"
GENERATED_SPEC = "spec.generated.yaml"
META = "meta.json"
NOTES = "notes.txt"
RECORDINGS = "recordings/"

ID_HASH_DIGITS = 10


def document_id(doc_type: str, source_sha256: str) -> str:
    return f"{doc_type}-{source_sha256[:ID_HASH_DIGITS]}"


def type_of(doc_id: str) -> str:
    return doc_id.rpartition("-")[0] or doc_id


def document_key(doc_id: str, name: str) -> str:
    return f"{DOCS}{doc_id}/{name}"


def read_extended(store: Store, doc_id: str, path: str) -> bytes:
    """A spec that a document's own extends, by its path from that document's folder."""
    key = posixpath.normpath(posixpath.join(f"{DOCS}{doc_id}", path))
    if not is_safe_key(key):
        raise InputError(f"{path}: is outside the store, so another machine would not have it")
    if (data := store.read(key)) is None:
        raise InputError(f"{store.describe(key)}: no such file")
    return data


@dataclass(frozen=True, slots=True)
class Listed:
    """A folder under `docs/`, as one listing shows it."""

    id: str
    files: frozenset[str]

    @property
    def type(self) -> str:
        return type_of(self.id)

    @property
    def complete(self) -> bool:
        """`meta.json` is written last, so until then the document does not exist."""
        return META in self.files


def list_folders(store: Store) -> list[Listed]:
    """Every folder under `docs/`, finished or not, in order of id."""
    files: dict[str, set[str]] = defaultdict(set)
    for entry in store.entries(DOCS):
        doc_id, _, name = entry.key.removeprefix(DOCS).partition("/")
        if name and is_safe_key(entry.key):
            files[doc_id].add(RECORDINGS if name.startswith(RECORDINGS) else name)
    return [Listed(doc_id, frozenset(files[doc_id])) for doc_id in sorted(files)]


def list_documents(store: Store) -> list[Listed]:
    return [folder for folder in list_folders(store) if folder.complete]


def read_required(store: Store, key: str) -> bytes:
    data = store.read(key)
    if data is None:
        raise DamagedError(f"{store.describe(key)}: is missing")
    return data


def parse_versioned(data: bytes, name: str) -> dict[str, Any]:
    """A JSON object of ours. Other fields, or no version, are fine; a newer version is not."""
    try:
        value = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise DamagedError(f"{name}: is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise DamagedError(f"{name}: is not a JSON object")
    require_known_version(value, name)
    return value


def require_known_version(value: dict[str, Any], name: str) -> None:
    version = value.get("format_version")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise DamagedError(f"{name}: has format version {version}, which needs a newer tagcorpus")


def read_meta(store: Store, doc_id: str) -> dict[str, Any]:
    key = document_key(doc_id, META)
    return parse_versioned(read_required(store, key), store.describe(key))


def original_name(meta: dict[str, Any]) -> str | None:
    """Stores made by other tools have their own words for it."""
    names = (meta.get(field) for field in ("original_name", "original_filename", "filename", "name"))
    return next((name for name in names if name and isinstance(name, str)), None)


def json_bytes(value: Any) -> bytes:
    return (json.dumps(value, indent=2, allow_nan=False) + "\n").encode()
