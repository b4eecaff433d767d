"""A corpus: its store, its work folder and its settings."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

from tagcorpus.corpus_tools.config import PASSWORD_VARIABLE, Config, load_config
from tagcorpus.corpus_tools.parallel import available_cores
from tagcorpus.corpus_tools.store import layout, open_store
from tagcorpus.corpus_tools.store.base import DamagedError, Store
from tagcorpus.corpus_tools.store.work import WorkDir
from tagcorpus.engine.errors import InputError, PasswordError, UsageError

_DIGEST_FIELDS = {layout.SOURCE: "sha256", layout.INPUT: "input_sha256"}


@dataclass(frozen=True, slots=True)
class Corpus:
    store: Store
    work: WorkDir
    config: Config
    password: str | None = field(default=None, repr=False)
    """Opens the documents that need one."""

    def jobs(self, given: int | None) -> int:
        jobs: int = given or self.config.values.get("jobs") or available_cores()
        return jobs

    def documents(self, ids: Collection[str] = (), types: Collection[str] = ()) -> list[layout.Listed]:
        """The finished documents, or those with one of these ids or names and one of these types."""
        documents = layout.list_documents(self.store)
        ids = self._ids_among(documents, ids)
        self._require("--type", types, {each.type for each in documents})
        return [
            each for each in documents if (not ids or each.id in ids) and (not types or each.type in types)
        ]

    def ids_of(self, given: Collection[str]) -> tuple[str, ...]:
        """What `--id` was given, with each file name replaced by its document's id."""
        return self._ids_among(layout.list_documents(self.store), given) if given else ()

    def _ids_among(self, documents: Sequence[layout.Listed], given: Collection[str]) -> tuple[str, ...]:
        meant = {each.id: [each.id] for each in documents}
        if not meant.keys() >= set(given):
            meant = self._by_name(documents) | meant
        given = [each if each in meant else normalize("NFC", Path(each).name) for each in given]
        self._require("--id", given, set(meant))
        for name in (name for name in given if len(meant[name]) > 1):
            raise UsageError(f"--id {name}: is the name of several documents: {', '.join(meant[name])}")
        return tuple(meant[name][0] for name in given)

    def _by_name(self, documents: Sequence[layout.Listed]) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for each in documents:
            with suppress(DamagedError):
                original = layout.original_name(layout.read_meta(self.store, each.id))
                file = Path(normalize("NFC", original or ""))
                for name in {file.name, file.stem} - {""}:
                    ids.setdefault(name, []).append(each.id)
        return ids

    def read_pdf(self, doc_id: str, name: str, meta: dict[str, Any]) -> bytes:
        """The stored PDF, decrypted if need be. Nothing made from it may be kept but through `locked_for`."""
        data = self.stored_pdf(doc_id, name, meta)
        if not _needs_password(meta):
            return data
        if not self.password:
            raise PasswordError(f"{name}: is password-protected; give --password or set {PASSWORD_VARIABLE}")
        from tagcorpus.corpus_tools.pdf.passwords import decrypted

        return decrypted(data, name, self.password, self.config.limits)

    def locked_for(self, meta: dict[str, Any], data: bytes) -> bytes | None:
        """A PDF made from a document, under that document's password if it has one. None if that fails."""
        if not _needs_password(meta):
            return data
        from tagcorpus.corpus_tools.pdf.passwords import encrypted

        with suppress(InputError):
            return encrypted(data, "", self.password, self.config.limits) if self.password else None
        return None

    def stored_pdf(self, doc_id: str, name: str, meta: dict[str, Any]) -> bytes:
        """`source.pdf` or `input.pdf`, held against the hash in the document's `meta.json`."""
        digest = meta.get(_DIGEST_FIELDS[name])
        known = isinstance(digest, str) and re.fullmatch("[0-9a-f]{64}", digest)
        return self.work.download(self.store, layout.document_key(doc_id, name), digest if known else None)

    def _require(self, flag: str, wanted: Collection[str], present: set[str]) -> None:
        if absent := sorted(set(wanted) - present):
            import difflib

            close = difflib.get_close_matches(absent[0], sorted(present), n=1)
            hint = f" (did you mean {close[0]}?)" if close else ""
            raise UsageError(
                f"{flag} {', '.join(absent)}: is not in the corpus at {self.store.location}{hint}"
            )


def _needs_password(meta: dict[str, Any]) -> bool:
    return meta.get("needs_password") is True


def open_corpus(
    store: str | Path | None = None,
    work_dir: Path | None = None,
    *,
    config: Config | None = None,
    read_only: bool = False,
    password: str | None = None,
) -> Corpus:
    """What is not given comes from the environment, then the config, then the defaults."""
    config = config or load_config()
    if store == "":
        raise UsageError("--store is empty")
    if location := store or os.environ.get("TAGCORPUS_STORE"):
        opened = open_store(location, read_only=read_only)
    else:
        opened = open_store(
            config.values.get("store", "corpus"), read_only=read_only, relative_to=config.folder
        )
    work = (
        work_dir
        or os.environ.get("TAGCORPUS_WORK_DIR")
        or config.path(config.values.get("work_dir", ".work"))
    )
    return Corpus(
        opened, WorkDir(Path(work).absolute()), config, password or os.environ.get(PASSWORD_VARIABLE)
    )
