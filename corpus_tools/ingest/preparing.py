"""From a source PDF to the files of its document. Nothing here touches the store."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.engine.limits import Limits


@dataclass(frozen=True, slots=True)
class Recipe:
    strict: bool = False
    drop_metadata: bool = False


@dataclass(frozen=True, slots=True)
class Submission:
    """With the source's bytes, all that decides what a document's files hold."""

    name: str
    type: str
    notes: bytes | None
    recipe: Recipe


class Prepared(NamedTuple):
    input: bytes
    strip_report: dict[str, Any]
    spec: bytes
    pages: int
    flags: int


def prepare(source: bytes, submission: Submission, limits: Limits) -> Prepared:
    """Raises a `TagcorpusError` for a file that cannot be in the corpus."""
    from tagcorpus.corpus_tools.strip import strip_pdf

    spec, pages, flags = draft(source, submission, limits)
    stripped = strip_pdf(
        source, submission.name, drop_metadata=submission.recipe.drop_metadata, limits=limits
    )
    return Prepared(stripped.data, stripped.report, spec, pages, flags)


def draft(source: bytes, submission: Submission, limits: Limits) -> tuple[bytes, int, int]:
    """The spec, and how many pages and review flags it has."""
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.engine.readers.pdf import read_pdf

    document = read_pdf(source, submission.name, limits=limits)
    drafted = draft_spec(
        document,
        strict=submission.recipe.strict,
        doc_type=submission.type,
        name=submission.name,
        source=source_in(submission.notes),
    )
    return drafted.text.encode(), len(document.pages), len(drafted.flags)
