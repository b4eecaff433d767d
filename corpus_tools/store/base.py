"""What every store promises."""

import hashlib
from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, NamedTuple

from tagcorpus.engine.errors import TagcorpusError


class StoreError(TagcorpusError):
    """The store is down, or refuses what was asked."""


class DamagedError(StoreError):
    """The store answers, but an object is missing, changed or not in a format that we know."""


class Entry(NamedTuple):
    key: str
    size: int


class Stored(NamedTuple):
    data: bytes
    version: str
    """Opaque. Hand it to `replace` or `delete` to act only if the object has not changed since."""


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_safe_key(key: str) -> bool:
    """Whether a key stays inside the store, and means the same in a folder as in a bucket."""
    parts = key.replace("\\", "/").split("/")
    return "\0" not in key and ".." not in parts and not {"", "."} & set(key.split("/"))


class Store(ABC):
    """Objects under keys like `docs/id/spec.yaml`. A write is whole or absent, whoever else writes."""

    def __init__(self, location: str, *, read_only: bool = False) -> None:
        self.location = location
        self.read_only = read_only

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker opens the store for itself, so no credential travels with a task."""
        return _reopen, (self.location, self.read_only)

    def describe(self, key: str) -> str:
        """What to call an object in a message."""
        return f"{self.location}/{key}"

    def entries(self, prefix: str = "") -> list[Entry]:
        """Every object under a folder such as `docs/`, at any depth, in key order."""
        folder = prefix.rstrip("/")
        return sorted(self._entries(self._checked(folder) + "/" if folder else ""))

    def get(self, key: str) -> Stored | None:
        return self._get(self._checked(key))

    def read(self, key: str) -> bytes | None:
        stored = self.get(key)
        return None if stored is None else stored.data

    def create(self, key: str, data: bytes) -> bool:
        """False, with nothing written, if the key exists."""
        return self._create(self._writable(key), data)

    def replace(self, key: str, data: bytes, version: str) -> bool:
        """False, with nothing written, if the object has changed or gone since it had this version."""
        return self._replace(self._writable(key), data, version)

    def put(self, key: str, data: bytes) -> None:
        """Write, whatever is there."""
        self._put(self._writable(key), data)

    def delete(self, key: str, version: str | None = None) -> bool:
        """Whether the key is now gone: false only if a version is given and the object has another."""
        return self._delete(self._writable(key), version)

    def _checked(self, key: str) -> str:
        if not is_safe_key(key):
            raise StoreError(f"{self.location}: {key!r} is not a usable key")
        return key

    def _writable(self, key: str) -> str:
        if self.read_only:
            raise StoreError(f"{self.describe(key)}: cannot be written: the store is open read-only")
        return self._checked(key)

    @abstractmethod
    def _entries(self, prefix: str) -> list[Entry]: ...

    @abstractmethod
    def _get(self, key: str) -> Stored | None: ...

    @abstractmethod
    def _create(self, key: str, data: bytes) -> bool: ...

    @abstractmethod
    def _replace(self, key: str, data: bytes, version: str) -> bool: ...

    @abstractmethod
    def _put(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def _delete(self, key: str, version: str | None) -> bool: ...


@lru_cache(maxsize=8)
def _reopen(location: str, read_only: bool) -> Store:
    from tagcorpus.corpus_tools.store import open_store

    return open_store(location, read_only=read_only)
