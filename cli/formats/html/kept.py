"""What a run scored, read back only if it is still the same."""

from collections.abc import Sequence
from pathlib import Path

from tagcorpus.corpus_tools.reports.findings import JudgedFile, Scored
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.pdf import read_pdf


def read_back(file: JudgedFile, limits: Limits) -> Scored:
    entry, faults = file.entry, file.failures
    gaps: list[str] = []
    spec = pdf = document = None
    if entry and any(each.line or each.page or each.element for each in faults):
        copies = [entry.spec, file.spec.path if file.spec.store is None else None]
        try:
            spec = _unchanged(copies, entry.spec_sha256, limits.spec_bytes)
        except InputError as error:
            gaps.append(f"The spec {error}, so its lines and the tree are not shown.")
    if entry and any(each.page or each.element for each in faults):
        try:
            pdf = _unchanged([entry.output], entry.output_sha256, limits.file_bytes)
            document = read_pdf(pdf, "cannot be read", limits=limits)
        except InputError as error:
            pdf = None
            gaps.append(f"The tagger's output {error}, so its pages and the tree are not shown.")
    return Scored(document, pdf, spec, gaps=gaps)


def _unchanged(copies: Sequence[str | None], digest: str | None, limit: int) -> bytes:
    """A report may come from anywhere, so no file that it names is shown unless the checksum agrees."""
    if digest is None:
        raise InputError("has no checksum in the report")
    cause = "is no longer where the run kept it"
    for name in filter(None, copies):
        try:
            if Path(name).is_file():
                data = read_bytes(name, limit)
                if sha256(data) == digest:
                    return data
                cause = "has changed since the run"
        except (InputError, OSError, ValueError):
            cause = "cannot be read"
    raise InputError(cause)
