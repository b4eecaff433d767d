"""Where a corpus lives: a folder, or a bucket on S3 or Cloudflare R2."""

import os
import re
from pathlib import Path

from tagcorpus.corpus_tools.store.base import Entry, Store, Stored, StoreError
from tagcorpus.corpus_tools.store.folder import FolderStore
from tagcorpus.engine.errors import UsageError

__all__ = ["Entry", "Store", "StoreError", "Stored", "open_store"]

_URL = re.compile(r"([A-Za-z][\w+.-]+)://(.*)", re.DOTALL)
_REMOTE = re.compile(r"([\w.+@][\w.+@ -]*):(.*)", re.DOTALL)


def open_store(location: str | Path, *, read_only: bool = False, relative_to: Path | None = None) -> Store:
    """Open a folder, `s3://bucket/prefix` or `REMOTE:bucket/prefix`. Nothing is contacted or created."""
    if isinstance(location, str) and not os.path.splitdrive(location)[0]:
        if url := _URL.fullmatch(location):
            if url[1].lower() != "s3":
                raise UsageError(
                    f"{location}: a store is a folder, s3://bucket/prefix or REMOTE:bucket/prefix"
                )
            return _open_bucket(location, url[2], None, read_only)
        if remote := _REMOTE.fullmatch(location):
            return _open_bucket(location, remote[2], remote[1], read_only)
    folder = os.path.expanduser(location)  # noqa: PTH111 (pathlib raises on an unknown user)
    return FolderStore((relative_to or Path.cwd()) / folder, read_only=read_only)


def _open_bucket(location: str, path: str, remote: str | None, read_only: bool) -> Store:
    from tagcorpus.corpus_tools.store.rclone import read_remote
    from tagcorpus.corpus_tools.store.s3 import Connection, S3Store

    connection = read_remote(remote) if remote else Connection()
    bucket, *prefix = [part for part in path.split("/") if part] or [""]
    if not bucket:
        raise UsageError(f"{location}: names no bucket")
    return S3Store(location.rstrip("/"), bucket, "/".join(prefix), connection, read_only=read_only)
