"""The hashes of a benchmark corpus, which keep its frozen part from changing unnoticed."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from tagcorpus.corpus_tools.json_files import read_json
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes

NAME = "manifest.json"
FORMAT_VERSION = 1
FROZEN = "frozen/"


def make_manifest(
    files: Mapping[str, bytes], generator: Mapping[str, bytes], cases: list[dict[str, Any]]
) -> dict[str, Any]:
    hashes = _hashes(files)
    return {
        "format_version": FORMAT_VERSION,
        "corpus_sha256": _hash_of_all(hashes),
        "generator_sha256": _hash_of_all(_hashes(generator)),
        "cases": cases,
        "files": hashes,
    }


def verify_frozen(expected: Path) -> str | None:
    """The hash of the corpus that a path is in, whose frozen files must be as written; None if in none."""
    folder = expected.resolve() if expected.is_dir() else expected.resolve().parent
    if not (folder / NAME).exists() and folder.name in ("development", "frozen"):
        folder = folder.parent
    if not (folder / NAME).exists():
        return None
    manifest = read_json(folder / NAME, "bench-manifest", FORMAT_VERSION)
    hashes: dict[str, str] = manifest["files"]
    if _hash_of_all(hashes) != manifest["corpus_sha256"]:
        raise InputError(f"{folder / NAME}: has been edited: its files do not give its corpus_sha256")
    for name, digest in hashes.items():
        if name.startswith(FROZEN) and sha256(read_bytes(folder / name)).hexdigest() != digest:
            raise InputError(f"{folder / name}: is frozen, and has changed since the manifest was written")
    for path in sorted((folder / FROZEN).rglob("*.records.json")):
        if path.relative_to(folder).as_posix() not in hashes:
            raise InputError(f"{path}: has been added to the frozen cases since the manifest was written")
    return str(manifest["corpus_sha256"])


def _hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: sha256(files[name]).hexdigest() for name in sorted(files)}


def _hash_of_all(hashes: Mapping[str, str]) -> str:
    """The hash of what `sha256sum` prints for the files in order."""
    return sha256("".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode()).hexdigest()
