"""Spend that is not in the ledger yet, on disk before the call is sent.

A file has a heading and then a line for each step of each call; a call's last line counts. Its writer
holds a lock on it, so a file that can be locked was left by a process that is gone.
"""

import json
import os
import threading
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from tagcorpus.corpus_tools.recording.calls import json_object
from tagcorpus.engine.errors import InputError

Entry = dict[str, Any]
VERSION = 1


class Journal:
    def __init__(self, path: Path, file: IO[bytes], store: str) -> None:
        self.path, self.store = path, store
        self._file = file
        self._owed: dict[str, Entry] = {}
        self._lock = threading.Lock()

    @classmethod
    def create(cls, folder: Path, store: str) -> "Journal":
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{uuid.uuid4().hex}.jsonl"
        # It gets its name only once it is locked, so that no other run takes it for abandoned.
        unnamed = path.with_suffix(".new")
        journal = cls(path, unnamed.open("xb", buffering=0), store)
        _lock(journal._file)
        journal._append({"version": VERSION, "store": store})
        unnamed.rename(path)
        return journal

    @classmethod
    def adopt(cls, path: Path) -> "Journal | None":
        """The journal in a file, unless its writer is still at work."""
        try:
            file = path.open("r+b", buffering=0)
        except FileNotFoundError:
            return None
        try:
            if _lock(file) and path.exists():
                return cls._read(path, file)
        except BaseException:
            file.close()
            raise
        file.close()
        return None

    @classmethod
    def _read(cls, path: Path, file: IO[bytes]) -> "Journal":
        data = file.read()
        # A line without its end was cut off by a kill, before the step that it announces.
        whole = data[: data.rfind(b"\n") + 1]
        heading, *lines = [json_object(line) for line in whole.splitlines()] or [None]
        if not heading or not all(line and isinstance(line.get("id"), str) for line in lines):
            raise InputError(f"{path}: the journal is damaged, so its spend must be ledgered by hand")
        if heading.get("version") != VERSION:
            raise InputError(f"{path}: the journal was written by a newer tagcorpus")
        file.seek(len(whole))
        file.truncate()
        journal = cls(path, file, str(heading.get("store")))
        for line in filter(None, lines):
            journal._apply(line)
        return journal

    @property
    def owed(self) -> list[Entry]:
        with self._lock:
            return list(self._owed.values())

    def note(self, entry: Entry) -> None:
        with self._lock:
            self._append(entry)
            self._apply(entry)

    def clear(self, entry_id: str) -> None:
        """The call cost nothing, or is in the ledger."""
        self.note({"id": entry_id, "cleared": True})

    def close(self) -> None:
        if not self._owed:
            self.path.unlink(missing_ok=True)
        self._file.close()

    def _apply(self, line: Entry) -> None:
        if line.get("cleared"):
            self._owed.pop(line["id"], None)
        else:
            self._owed[line["id"]] = line

    def _append(self, line: Entry) -> None:
        data, start = json.dumps(line).encode() + b"\n", self._file.tell()
        if self._file.write(data) != len(data):
            self._file.truncate(self._file.seek(start))
            raise OSError("the disk is full")
        os.fsync(self._file.fileno())


def journal_files(folder: Path) -> Iterator[Path]:
    return iter(sorted(folder.glob("*.jsonl")))


def _lock(file: IO[bytes]) -> bool:
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
