"""From a source PDF to the files of its document. Nothing here touches the store."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from tagcorpus.corpus_tools.ingest.notes import source_in
from tagcorpus.engine.errors import PasswordError, TagcorpusError
from tagcorpus.engine.limits import Limits

if TYPE_CHECKING:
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
    strip_report: dict[str, Any]
    spec: bytes
    pages: int
    flags: int


def unlocked(source: bytes, name: str, password: str | None, limits: Limits) -> bytes:
    """Nobody gives a password to `run`, `respec` or `review`, so the corpus holds a copy that needs none."""
    from tagcorpus.corpus_tools.pdf.writer.objects import save
    from tagcorpus.engine.readers.pdf import open_pdf

    try:
        with open_pdf(source, name, limits=limits):
            return source
    except PasswordError as error:
        if not password:
            raise PasswordError(f"{error}; ingest it again with --password") from None
    except TagcorpusError:
        return source  # It may be in the corpus already, under other limits. If not, `prepare` says why.
    with open_pdf(source, name, password=password, limits=limits) as pdf:
        return save(pdf)


def prepare(source: bytes, submission: Submission, limits: Limits) -> Prepared:
    """Raises a `TagcorpusError` for a file that cannot be in the corpus."""
    from tagcorpus.corpus_tools.pdf.strip import strip_pdf

    spec, pages, flags, unread = draft(source, submission, limits)
    drop_metadata = submission.recipe.drop_metadata
    stripped = strip_pdf(source, submission.name, drop_metadata=drop_metadata, limits=limits, unread=unread)
    return Prepared(stripped.data, stripped.report, spec, pages, flags)


def draft(source: bytes, submission: Submission, limits: Limits) -> Drafted:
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
    return Drafted(drafted.text.encode(), len(document.pages), len(drafted.flags), document.unread)
