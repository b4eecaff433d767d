"""Judging a run by its baseline, with both sides scored by the same spec and the same tagcorpus where that can be."""

from dataclasses import dataclass, replace

from tagcorpus.corpus_tools.config import Config
from tagcorpus.corpus_tools.parallel import parallel_map
from tagcorpus.corpus_tools.reports.comparison import Gate, same_spec, with_comparison
from tagcorpus.corpus_tools.reports.document_report import DocumentReport
from tagcorpus.corpus_tools.reports.run_changes import GateName
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.run import kept
from tagcorpus.corpus_tools.run.baselines import output_of
from tagcorpus.corpus_tools.run.kept import KeptFiles, read_unchanged
from tagcorpus.corpus_tools.run.scorer import scorer_id
from tagcorpus.corpus_tools.run.scoring import Scoring, load_stored_spec
from tagcorpus.corpus_tools.store import StoreError, layout
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import OutputError, TagcorpusError, UsageError


def resolve_gate(name: GateName | None, tolerance: float | None, config: Config) -> Gate:
    """What is not given comes from the settings."""
    name = name or config.values.get("gate", "faults")
    if tolerance and name != "quality":
        raise UsageError(f"--tolerance is for --gate quality, and the gate is {name}")
    tolerance = config.values.get("tolerance", 0.0) if tolerance is None else tolerance
    if not 0 <= tolerance <= 1:
        raise UsageError(f"--tolerance {tolerance:g}: must be from 0 to 1, as quality is")
    return Gate(name, tolerance)


def judged(
    report: RunReport, baseline: RunReport, name: str, gate: Gate, corpus: Corpus, jobs: int | None = None
) -> RunReport:
    before = {doc.id: doc for doc in baseline.docs}
    stale = [(old, new) for new in report.docs if (old := before.get(new.id)) and _is_stale(old, new, corpus)]
    done = parallel_map(_Rescore(corpus), stale, jobs=corpus.jobs(jobs)) if stale else []
    rescored = {doc.id: doc for doc in done if isinstance(doc, DocumentReport)}
    baseline = replace(baseline, docs=list((before | rescored).values()))
    report = with_comparison(report, baseline, name, gate, rescored)
    assert report.comparison
    changes = {
        doc_id: replace(change, output_before=_local_copy(corpus, before[doc_id]))
        for doc_id, change in report.comparison.documents.items()
        if change.regressions or change.fixed
    }
    documents = {**report.comparison.documents, **changes}
    return replace(report, comparison=replace(report.comparison, documents=documents))


def _is_stale(old: DocumentReport, new: DocumentReport, corpus: Corpus) -> bool:
    """Whether scoring the baseline's output again would make it comparable."""
    if old.error or new.error or old.reviewed != new.reviewed or old.output_sha256 == new.output_sha256:
        return False
    return not (same_spec(old, new) and old.scorer == new.scorer) and new.scorer == scorer_id(
        corpus.config.limits
    )


@dataclass(frozen=True, slots=True)
class _Rescore:
    corpus: Corpus

    def __call__(self, pair: tuple[DocumentReport, DocumentReport]) -> DocumentReport | None:
        """The baseline's document as today's would be scored, if its output and today's spec are to be had."""
        (old, new), corpus = pair, self.corpus
        doc = replace(old, warnings=[])
        try:
            output = output_of(corpus, old)
            copy = read_unchanged([new.spec], new.spec_sha256, corpus.config.limits.spec_bytes)
            text = copy[1] if copy else corpus.store.read(layout.document_key(new.id, layout.SPEC))
            if output is None or text is None:
                return None
            scoring = Scoring(corpus, doc, load_stored_spec(corpus, doc, text), output)
            doc.results = (*scoring.results(), *(each for each in old.results if each.kind == "output"))
            scoring.grade()
        except TagcorpusError:
            return None
        return doc if same_spec(doc, new) and doc.error is None else None


def _local_copy(corpus: Corpus, doc: DocumentReport) -> str | None:
    """A report shows a change before and after, and the baseline may have been made on another machine."""
    if found := read_unchanged([doc.output], doc.output_sha256, corpus.config.limits.file_bytes):
        return str(found[0])
    try:
        data = output_of(corpus, doc)
        return None if data is None else str(KeptFiles(corpus, doc.id).keep(data, kept.OUTPUT))
    except (StoreError, OutputError):
        return None
