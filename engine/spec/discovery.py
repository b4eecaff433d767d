"""Telling specs from the other YAML files of a project."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from tagcorpus.engine.errors import InputError, TagcorpusError
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.yaml.reader import read_yaml

_NOT_SEARCHED = ("node_modules", "site-packages")


def yaml_files(folder: Path) -> Iterator[Path]:
    """Those at any depth, less hidden ones and those of installed packages."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_SEARCHED)
        for name in sorted(names):
            if name[0] != "." and name.lower().endswith((".yaml", ".yml")):
                yield Path(parent, name)


def is_other_file(file: Path, limits: Limits) -> bool:
    try:
        return is_other_yaml(read_bytes(file, limits.spec_bytes), str(file), limits)
    except TagcorpusError:
        return False


def is_other_yaml(content: bytes, file: str, limits: Limits) -> bool:
    """Such as a CI pipeline. Any doubt makes it a spec, so that a broken one is never passed over."""
    if b"spec_version" in content or PurePath(file).stem.rpartition(".")[2] == "spec":
        return False
    try:
        value = read_yaml(content, file, limits).value
    except TagcorpusError:
        return False
    keys = {"spec_version", "invariants", "reviewed_by", *default_registry().checks}
    return isinstance(value, dict) and not keys & set(value)
