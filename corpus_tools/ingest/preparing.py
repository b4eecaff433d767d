"""From a source PDF to the files of its document. Nothing here touches the store."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.engine.errors import PasswordError
from tagcorpus.engine.limits import Limits

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.pdf.strip import StripReport
    from tagcorpus.engine.model import Problem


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


class Drafted(NamedTuple):
    spec: bytes
    pages: int
    flags: int
    unread: "tuple[Problem, ...]"


class Prepared(NamedTuple):
    input: bytes
    strip_report: "StripReport"
    spec: bytes
    pages: int
    flags: int


def prepare(source: bytes, submission: Submission, limits: Limits, password: str | None) -> Prepared:
    """Raises a `TagcorpusError` for a file that cannot be in the corpus."""
    from tagcorpus.corpus_tools.pdf.strip import strip_pdf

    try:
        spec, pages, flags, unread = draft(source, submission, limits, password)
    except PasswordError as error:
        raise error if password else PasswordError(f"{error}; ingest it again with --password") from None
    drop_metadata = submission.recipe.drop_metadata
    stripped = strip_pdf(
        source, submission.name, drop_metadata=drop_metadata, password=password, limits=limits, unread=unread
    )
    return Prepared(stripped.data, stripped.report, spec, pages, flags)


def draft(source: bytes, submission: Submission, limits: Limits, password: str | None = None) -> Drafted:
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.engine.readers.pdf.reader import read_pdf

    document = read_pdf(source, submission.name, password=password, limits=limits)
    drafted = draft_spec(
        document,
        strict=submission.recipe.strict,
        doc_type=submission.type,
        name=submission.name,
        source=source_in(submission.notes),
    )
    return Drafted(drafted.text.encode(), len(document.pages), len(drafted.flags), document.unread)
