"""The public functions. They print nothing, and raise only subclasses of `TagcorpusError`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tagcorpus.engine import model
from tagcorpus.engine.document import Document
from tagcorpus.engine.evaluation.results import Report
from tagcorpus.engine.files import StrPath
from tagcorpus.engine.ir import Spec
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.readers import DocumentSource, read_document

if TYPE_CHECKING:
    from tagcorpus.engine.diff import Diff

SpecSource = StrPath | Mapping[str, Any] | Spec


def walk(
    document: DocumentSource | Document, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Document:
    """Read a document from a path, bytes or a binary file."""
    if isinstance(document, model.Document):
        return document
    return read_document(document, password=password, limits=limits)


def load_spec(
    spec: SpecSource, *, data: Mapping[str, Any] | None = None, limits: Limits = DEFAULT_LIMITS
) -> Spec:
    """Load and compile a spec from a path or a dict. `SpecError` has every problem of an invalid one."""
    from tagcorpus.engine.spec import load

    return load.load_spec(spec, data=data, limits=limits)


def score(
    document: DocumentSource | Document,
    spec: SpecSource,
    *,
    data: Mapping[str, Any] | None = None,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Report:
    """Evaluate every assertion of a spec. An invalid spec or an untagged document gives a failed report.

    `data` fills a template.
    """
    from tagcorpus.engine.spec.load import score_document

    with paused_collection():
        return score_document(
            walk(document, password=password, limits=limits), spec, data=data, limits=limits
        )


def inspect(
    document: DocumentSource | Document, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> Report:
    """Find what is wrong with a document's tags, with no spec. The report passes if it has only advisories."""
    from tagcorpus.engine.spec.files import RECOMMENDED

    return score(document, RECOMMENDED, password=password, limits=limits)


def generate_spec(
    document: DocumentSource | Document,
    *,
    strict: bool = False,
    portable: bool = False,
    type: str | None = None,
    source: str | None = None,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> dict[str, Any]:
    """Draft a spec from a well-tagged document, as plain data that `score` and `dump_spec` take."""
    from tagcorpus.corpus_tools.drafting import draft_spec

    with paused_collection():
        read = walk(document, password=password, limits=limits)
        return draft_spec(read, strict=strict, portable=portable, doc_type=type, source=source).data


def dump_spec(spec: Mapping[str, Any] | Spec) -> str:
    """A spec as YAML, laid out as `tagcorpus spec` writes it."""
    from tagcorpus.engine.spec.yaml import writer as yaml_writer

    return yaml_writer.dump_spec(spec.data if isinstance(spec, Spec) else spec)


def diff(
    expected: DocumentSource | Document,
    actual: DocumentSource | Document,
    *,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> "Diff":
    """What differs between two trees, with graded scores."""
    from tagcorpus.engine.diff import diff_documents

    with paused_collection():
        return diff_documents(*(walk(each, password=password, limits=limits) for each in (expected, actual)))
