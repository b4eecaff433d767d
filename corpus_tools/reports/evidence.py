"""The document and the spec behind a verdict, for a report that shows pages and excerpts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.ir import Spec, SpecError, wrappers_of
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document, View
from tagcorpus.engine.model.roles import DEFAULT_WRAPPERS
from tagcorpus.engine.readers import read_loaded
from tagcorpus.engine.spec.yaml.reader import read_yaml

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.reports.document_report import DocumentReport
    from tagcorpus.corpus_tools.reports.run_changes import DocumentChange


@dataclass(frozen=True, slots=True)
class Evidence:
    """What was scored, as far as it is still to be had."""

    document: Document | None = None
    data: bytes | None = None
    """The document's file."""
    password: str | None = None
    spec_text: bytes | None = None
    wrappers: frozenset[str] | None = DEFAULT_WRAPPERS
    """An element's path holds only in the tree as these normalise it."""
    gaps: Sequence[str] = ()
    """A sentence for each thing that is missing."""
    before: Document | None = None
    """The same document as the baseline had it."""

    @property
    def view(self) -> View | None:
        return self.document.view(self.wrappers) if self.document and self.wrappers is not None else None

    def with_spec(self, text: bytes, spec: Spec | None) -> "Evidence":
        return replace(self, spec_text=text, wrappers=spec.wrappers if spec else self.wrappers)


def evidence_of_run(
    doc: "DocumentReport",
    local_spec: str | None,
    change: "DocumentChange | None",
    password: str | None,
    limits: Limits,
) -> Evidence:
    """What a run kept of one document, as far as its faults need it."""
    faults = [fault for result in doc.results for fault in result.faults]
    found = Evidence()
    if any(fault.places for fault in faults):
        found = read_back([doc.output], doc.output_sha256, "The tagger's output", password, limits)
        if change and change.regressions:
            before = read_back([change.output_before], change.output_sha256_before, "", password, limits)
            found = replace(found, before=before.document)
    try:
        text, name = unchanged([doc.spec, local_spec], doc.spec_sha256, limits.spec_bytes)
    except InputError as error:
        gap = f"The spec {error}, so its lines and the tree are not shown."
        return replace(found, wrappers=None, gaps=[*found.gaps, gap] if faults else ())
    with suppress(SpecError, InputError):
        found = replace(found, wrappers=wrappers_of(read_yaml(text, name, limits).value))
    return replace(found, spec_text=text)


def read_back(
    copies: Iterable[str | None], digest: str | None, what: str, password: str | None, limits: Limits
) -> Evidence:
    """The document that was scored, or a gap that says of `what` why it cannot be shown."""
    try:
        data, name = unchanged(copies, digest, limits.file_bytes)
    except InputError as error:
        return Evidence(gaps=[f"{what} {error}, so its pages and the tree are not shown."])
    try:
        return Evidence(read_loaded(data, Path(name).name, password=password, limits=limits), data, password)
    except InputError as error:
        return Evidence(gaps=[f"{what} is not shown: {error}."])


def unchanged(copies: Iterable[str | None], digest: str | None, limit: int) -> tuple[bytes, str]:
    """A report may come from anywhere, so no file that it names is shown unless the checksum agrees."""
    if digest is None:
        raise InputError("has no checksum in the report")
    cause = "is no longer where it was kept"
    for name in filter(None, copies):
        try:
            if Path(name).is_file():
                data = read_bytes(name, limit)
                if sha256(data).hexdigest() == digest:
                    return data, name
                cause = "has changed since it was scored"
        except (InputError, OSError, ValueError):
            cause = "cannot be read"
    raise InputError(cause)
