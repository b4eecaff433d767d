"""Work on one document that was done before, from the same things. An entry that is damaged is done again."""

import io
import json
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.run.kept import SOURCE_AS_READ, KeptFiles, touched
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document

_PARTS_OF_DOCUMENTS = (
    "tagcorpus.engine.document",
    "tagcorpus.engine.model.",
    "tagcorpus.engine.readers.pdf.",
)


class Cache:
    def __init__(self, files: KeptFiles, scorer: object) -> None:
        """`scorer` is part of every key: it stands for the code and the settings that do the work."""
        self._files, self._scorer = files, scorer

    def value(
        self, kind: str, key: object, work: Callable[[], Any], lasts: Callable[[Any], bool] = lambda _: True
    ) -> Any:
        """The JSON value that `work` gave for this key before, or gives now."""
        path = self._path(f".{kind}", key)
        if (data := _read(path)) is None:
            data = json.dumps(value := work()).encode()
            if lasts(value):
                self._write(path, data)
        return json.loads(data)

    def document(self, key: object, read: Callable[[], Document]) -> Document:
        """Unpickling takes a tenth of the time of reading."""
        path = self._path(SOURCE_AS_READ, key)
        if (data := _read(path)) is not None:
            with suppress(pickle.UnpicklingError), paused_collection():
                known: Document = _DocumentUnpickler(io.BytesIO(data)).load()
                return known
        document = read()
        if not document.unread:  # The reader may have run out of time.
            with suppress(RecursionError):
                self._write(path, pickle.dumps(document, pickle.HIGHEST_PROTOCOL))
        return document

    def _path(self, suffix: str, key: object) -> Path:
        return self._files.path(sha256(json.dumps([key, self._scorer]).encode()), suffix)

    def _write(self, path: Path, data: bytes) -> None:
        # zlib's checksum shows damage, and the name shows an entry that was made for another key.
        self._files.write(path, zlib.compress(path.name.encode() + data, 1))


def _read(path: Path) -> bytes | None:
    with suppress(OSError, zlib.error):
        _, name, data = zlib.decompress(path.read_bytes()).partition(path.name.encode())
        if name and touched(path):
            return data
    return None


class _DocumentUnpickler(pickle.Unpickler):
    """Builds only the parts of a document, since a work folder may come out of a shared CI cache."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "tuple"):
            return tuple
        if module.startswith(_PARTS_OF_DOCUMENTS) and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no part of a document")
