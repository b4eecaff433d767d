"""The local folder for outputs, reports and caches."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tagcorpus.corpus_tools.store.base import DamagedError, Store, sha256
from tagcorpus.corpus_tools.store.folder import FolderStore
from tagcorpus.corpus_tools.store.layout import read_required
from tagcorpus.engine.errors import OutputError
from tagcorpus.engine.files import write_whole

_DOWNLOAD_UNUSED_FOR = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class WorkDir:
    root: Path

    def folder(self, name: str) -> Path:
        """A subfolder, made if need be, that git ignores: it may hold customers' text."""
        folder = self.root / name
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            # A folder with other things in it may be the user's project, which git must go on seeing.
            ignored = [folder] if any(self.root.iterdir()) else [self.root]
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise OutputError(f"{self.root}: cannot be the work folder: {error.strerror}") from error
        for each in ignored:
            if not _ignores_itself(self.root) and not _ignores_itself(each):
                write_whole(each / ".gitignore", "*\n")
        return folder

    def download(self, store: Store, key: str, digest: str | None) -> bytes:
        """An object whose SHA-256 may be known, in which case it is checked, and fetched only once."""
        cache = self.folder("downloads") if digest and not isinstance(store, FolderStore) else None
        if cache and digest:
            with suppress(OSError):
                cached = (cache / digest).read_bytes()
                if sha256(cached) == digest:
                    with suppress(OSError):
                        os.utime(cache / digest)
                    return cached
        data = read_required(store, key)
        if digest and sha256(data) != digest:
            raise DamagedError(
                f"{store.describe(key)}: has changed since it was ingested (its SHA-256 differs)"
            )
        if cache and digest:
            write_whole(cache / digest, data)
        return data

    def prune_downloads(self) -> None:
        """Those of deleted documents would stay for ever."""
        for path in (self.root / "downloads").glob("[0-9a-f]" * 64):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > _DOWNLOAD_UNUSED_FOR:
                    path.unlink()


def _ignores_itself(folder: Path) -> bool:
    try:
        return (folder / ".gitignore").read_bytes().strip() == b"*"
    except OSError:
        return False
