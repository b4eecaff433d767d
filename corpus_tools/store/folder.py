"""A store in a local folder."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagcorpus.corpus_tools.store.base import Entry, Store, Stored, StoreError, sha256

_PARTIAL = re.compile(r"\.[0-9a-f]{16}\.partial")


class FolderStore(Store):
    def __init__(self, root: Path, *, read_only: bool = False) -> None:
        self.root = root.absolute()
        super().__init__(str(self.root), read_only=read_only)

    def _entries(self, prefix: str) -> list[Entry]:
        found = []
        pending: list[tuple[str, tuple[Path, ...]]] = [(prefix, ())]
        while pending:
            folder, above = pending.pop()
            with self._errors(folder, "listed"), suppress(FileNotFoundError):
                real = (self.root / folder).resolve()
                if real in above:
                    continue  # A symbolic link back up.
                for item in list(os.scandir(real)):
                    with suppress(FileNotFoundError):
                        if item.is_dir():
                            pending.append((f"{folder}{item.name}/", (*above, real)))
                        elif item.is_file() and not _PARTIAL.fullmatch(item.name):
                            found.append(Entry(folder + item.name, item.stat().st_size))
        return found

    def _get(self, key: str) -> Stored | None:
        with self._errors(key, "read"):
            try:
                data = (self.root / key).read_bytes()
            except (FileNotFoundError, IsADirectoryError):
                return None
        return Stored(data, sha256(data))

    def _create(self, key: str, data: bytes) -> bool:
        target = self.root / key
        with self._errors(key, "written"):
            if os.path.lexists(target):
                return False
            with _staged(target, data) as partial, _locked(target.parent):
                try:
                    os.link(partial, target)
                except OSError:
                    if os.path.lexists(target):
                        return False
                    partial.rename(target)  # This file system has no hard links; the lock has to do.
        return True

    def _replace(self, key: str, data: bytes, version: str) -> bool:
        target = self.root / key
        with self._errors(key, "written"):
            if not target.exists():
                return False
            with _staged(target, data) as partial, _locked(target.parent):
                if _version(target) != version:
                    return False
                shutil.copymode(target, partial)
                partial.replace(target)
        return True

    def _put(self, key: str, data: bytes) -> None:
        target = self.root / key
        with self._errors(key, "written"), _staged(target, data) as partial, _locked(target.parent):
            partial.replace(target)

    def _delete(self, key: str, version: str | None) -> bool:
        target = self.root / key
        with self._errors(key, "deleted"), suppress(FileNotFoundError), _locked(target.parent):
            if version is not None and _version(target) not in (version, None):
                return False
            target.unlink()
        return True

    @contextmanager
    def _errors(self, key: str, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"{self.describe(key)}: cannot be {action}: {error.strerror or error}"
            ) from error


def _version(path: Path) -> str | None:
    """The content's hash; empty if someone who takes no lock (an editor, `cp`) wrote while it was read."""
    try:
        before = path.stat()
        digest = sha256(path.read_bytes())
        after = path.stat()
    except FileNotFoundError:
        return None
    same = all(getattr(before, name) == getattr(after, name) for name in ("st_ino", "st_size", "st_mtime_ns"))
    return digest if same else ""


@contextmanager
def _staged(target: Path, data: bytes) -> Iterator[Path]:
    """The data on disk beside the target, synced since the inbox copy may be deleted next."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield partial
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """A lock on the folder itself, which leaves no file behind and ends with its process."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems lock only files.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
