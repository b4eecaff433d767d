"""The files that wait to be taken in."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.store import Entry, Store, layout
from tagcorpus.corpus_tools.store.base import is_safe_key
from tagcorpus.engine.errors import InputError
from tagcorpus.grammar.suggestions import did_you_mean

_CLUTTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True, slots=True)
class Candidate:
    place: str
    """Its key in the store, or its path if it is `local`."""
    name: str
    type: str
    notes: str | None = None
    """The place of its notes."""
    local: bool = False
    problem: str | None = None
    """Why it cannot be taken from where it is."""


def stem(name: str) -> str:
    return name.rpartition(".")[0] if "." in name else name


def inbox_candidates(store: Store, config: Config) -> list[Candidate]:
    entries = [each for each in store.entries(layout.INBOX) if not _is_clutter(each.key)]
    notes = {each.key for each in entries if each.key.lower().endswith(".txt")}
    loosely = {_loose(stem(key)): key for key in sorted(notes) if is_safe_key(key)}
    paired = {
        each.key: _notes_of(each.key, notes, loosely) for each in entries if each.key.lower().endswith(".pdf")
    }
    used = set(paired.values())
    return [_candidate(each, paired.get(each.key), config) for each in entries if each.key not in used]


def local_candidates(files: Sequence[Path], doc_type: str) -> list[Candidate]:
    candidates = []
    for file in files:
        if not file.is_file():
            raise InputError(f"{file}: {'is a folder, not a file' if file.is_dir() else 'no such file'}")
        beside = (file.with_name(stem(file.name) + suffix) for suffix in (".txt", ".TXT"))
        notes = next((str(path) for path in beside if path != file and path.is_file()), None)
        candidates.append(Candidate(str(file), file.name, doc_type, notes, local=True))
    return candidates


def _notes_of(key: str, notes: set[str], loosely: dict[str, str]) -> str | None:
    """Windows hides extensions, so people also save `name.pdf.txt` and `name.txt.txt`."""
    for base in (stem(key), key, f"{stem(key)}.txt"):
        for found in (f"{base}.txt", loosely.get(_loose(base))):
            if found in notes:
                return found
    return None


def _loose(base: str) -> str:
    """macOS and other systems spell the same accented name differently."""
    return unicodedata.normalize("NFC", base)


def _is_clutter(key: str) -> bool:
    name = PurePosixPath(key).name.lower()
    return (
        name in _CLUTTER
        or name.startswith("._")
        or (name.startswith(".") and not name.endswith((".pdf", ".txt")))
    )


def _candidate(entry: Entry, notes: str | None, config: Config) -> Candidate:
    folder, _, rest = entry.key.removeprefix(layout.INBOX).partition("/")
    name = entry.key.rpartition("/")[2]
    doc_type = folder.lower() if rest else ""
    return Candidate(entry.key, name, doc_type, notes, problem=_problem(entry, doc_type, config))


def _problem(entry: Entry, doc_type: str, config: Config) -> str | None:
    if not is_safe_key(entry.key):
        return "its key has an empty, `.` or `..` part; upload it under a plain name"
    if entry.key.lower().endswith(".txt"):
        return "these notes have no PDF of the same name beside them"
    if not entry.key.lower().endswith(".pdf"):
        return "its name does not end in .pdf"
    if not doc_type:
        return f"move it into a type's folder, such as {layout.INBOX}report/"
    if doc_type not in config.types:
        hint = did_you_mean(doc_type, config.types) or f"the types are {', '.join(config.types)}"
        return f"`{doc_type}` is not a type; move the file, or add to `types` in the config ({hint})"
    if entry.size > config.limits.file_bytes:
        return f"is larger than the limit of {config.limits.file_bytes:,} bytes"
    return None
