"""`extends`: finding the specs that a spec extends, and joining their assertions to its own."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from tagcorpus.engine.errors import InputError, LimitError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath, Spec, SpecError, value_at
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.compiler import Compiled
from tagcorpus.engine.spec.files import BUILT_IN, read_built_in
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.reader import read_yaml
from tagcorpus.engine.text import shorten

MAX_BASES = 100
SPEC_SUFFIXES = (".yaml", ".yml", ".json")

ReadBase = Callable[[str], bytes]
"""Gives an extended file by its path from the spec's own folder, such as `../house.yaml`, or raises `InputError`."""


def extended_sources(
    source: SpecSource, read: ReadBase | None, limits: Limits
) -> tuple[list[SpecSource], list[Diagnostic]]:
    """All that a spec extends, each once and after what it extends itself; and what kept any from being read."""
    if not value_at(source.value, ("extends",)):
        return [], []
    walk = _Walk(source, read, limits)
    walk.visit(source, source.file if source.file.startswith(BUILT_IN) else Path(source.file).name)
    return walk.sources[:-1], walk.errors


class _Walk:
    """A depth-first walk over the files. A location is a built-in name, or a path from the first spec's folder."""

    def __init__(self, first: SpecSource, read: ReadBase | None, limits: Limits) -> None:
        self._first, self._read, self._limits = first, read, limits
        self._folder = Path(first.file).parent
        self._open: dict[str, str] = {}
        """The name of each file on the way down, by its identity."""
        self._seen: set[str] = set()
        self._size = len(first.text)
        self.sources: list[SpecSource] = []
        self.errors: list[Diagnostic] = []

    def visit(self, source: SpecSource, location: str) -> None:
        identity = self._identity(location)
        self._open[identity] = source.file
        names = value_at(source.value, ("extends",))
        entries = enumerate(names) if isinstance(names, list) else [(None, names)]
        for index, name in entries:
            path: KeyPath = ("extends",) if index is None else ("extends", index)
            try:
                if isinstance(name, str) and name:  # Validation reports any other.
                    self._follow(name, location)
            except LimitError:
                raise
            except InputError as error:
                self.errors.append(source.diagnostic(path, "bad-extends", str(error)))
            except SpecError as error:
                self.errors += error.diagnostics
        del self._open[identity]
        self.sources.append(source)

    def _follow(self, name: str, beside: str) -> None:
        location = name
        if not name.startswith(BUILT_IN):
            if not name.lower().endswith(SPEC_SUFFIXES) or "://" in name or not name.isprintable():
                raise InputError(f"`{shorten(name)}` is neither the path of a .yaml file nor {BUILT_IN}NAME")
            location = posixpath.normpath(posixpath.join(posixpath.dirname(beside), name.replace("\\", "/")))
        identity = self._identity(location)
        if identity in self._open:
            circle = list(self._open.values())[list(self._open).index(identity) :]
            raise InputError(f"a spec cannot extend itself: {' extends '.join([*circle, circle[0]])}")
        if identity in self._seen:
            return
        self._seen.add(identity)
        if len(self._seen) > MAX_BASES:
            raise LimitError(f"{self._first.file}: extends more than the limit of {MAX_BASES} specs")
        content = self._content(location)
        self._size += len(content)
        if self._size > self._limits.spec_bytes:
            limit = f"{self._limits.spec_bytes:,} bytes (spec_bytes)"
            raise LimitError(
                f"{self._first.file}: with what it extends it is larger than the limit of {limit}"
            )
        self.visit(read_yaml(content, self._name(location), self._limits), location)

    def _identity(self, location: str) -> str:
        on_disk = self._read is None and not location.startswith(BUILT_IN)
        return os.path.realpath(self._folder / location) if on_disk else location

    def _name(self, location: str) -> str:
        if location.startswith(BUILT_IN):
            return location
        scheme, mark, rest = self._first.file.rpartition("://")
        return scheme + mark + os.path.normpath(Path(rest).parent / location)

    def _content(self, location: str) -> bytes:
        if location.startswith(BUILT_IN):
            return read_built_in(location)
        if self._read is not None:
            return self._read(location)
        if not os.path.isfile(self._folder / location):  # noqa: PTH113 - Path.is_file raises on too long a name
            raise InputError(f"{self._name(location)}: no such file")  # A pipe could keep the read waiting.
        return read_bytes(self._folder / location, self._limits.spec_bytes)


def inherited(
    files: Sequence[tuple[SpecSource, Spec, list[Compiled]]],
) -> tuple[tuple[Assertion[Any], ...], list[Diagnostic]]:
    """The assertions of all the files, the extending one last; and an error for each id that two files use.

    An id that was made up for an extended spec gets its name in front, so that no id depends on another file.
    """
    joined: dict[str, tuple[Compiled, Assertion[Any]]] = {}
    errors = []
    stems: Counter[str] = Counter()
    for source, spec, compiled in files:
        stem = PurePosixPath(spec.file).stem.removeprefix(BUILT_IN)
        stems[stem] += 1
        prefix = f"{stem}-{stems[stem]}:" if stems[stem] > 1 else f"{stem}:"
        for each in compiled:
            assertion = each.assertion
            if source is not files[-1][0]:
                is_made_up = each.id_at is None and not each.setting
                assertion = replace(assertion, id=prefix * is_made_up + assertion.id, base=spec)
            earlier = joined.pop(assertion.id, None)
            if earlier and not (each.setting and earlier[0].setting):
                span = earlier[1].span
                message = f"the id `{shorten(assertion.id)}` is already used"
                message += f" at {span.file}:{span.line}" if span else ""
                path = assertion.path if each.id_at is None else (*each.id_at, "id")
                errors.append(source.diagnostic(path, "duplicate-id", message, "give each an id of its own"))
            if not (each.setting and assertion.params is None and assertion.error is None):
                joined[assertion.id] = each, assertion
    return tuple(assertion for _, assertion in joined.values()), errors
