"""The findings of `score` and `inspect`."""

from collections.abc import Callable
from functools import partial

from tagcorpus.corpus_tools.reports.evidence import Evidence
from tagcorpus.corpus_tools.reports.fault_changes import FaultChanges, by_assertion
from tagcorpus.corpus_tools.reports.findings import (
    Findings,
    JudgedFile,
    Judgement,
    Location,
    Verdict,
    from_diagnostic,
    from_results,
    gravest,
)
from tagcorpus.corpus_tools.reports.scores import DocumentScore, Scores
from tagcorpus.engine.evaluation.results import is_untagged


def score_findings(
    scores: Scores, doc_type: str | None, evidence: Callable[[DocumentScore], Evidence]
) -> Findings:
    files = []
    for doc in scores.docs:
        found = _judgements(doc, scores)
        verdict = gravest(found) if doc.gates or not doc.report.passed else Verdict.PASSED
        # The built-in spec is nothing to edit, so an inspection points at the document.
        where = Location(doc.path if scores.command == "inspect" else scores.spec)
        files.append(
            JudgedFile(
                doc.path,
                verdict,
                found,
                where,
                doc_type,
                evidence=partial(evidence, doc),
                changes=doc.changes or FaultChanges(),
                is_untagged=is_untagged(doc.report.results),
            )
        )
    return Findings(scores.command, scores.title, scores.summary, files, baseline=scores.baseline)


def _judgements(doc: DocumentScore, scores: Scores) -> list[Judgement]:
    if doc.error is not None:
        return [Judgement("error", "error", Verdict.ERROR, doc.error)]
    if doc.report.diagnostics:
        return [from_diagnostic(each, strict=True) for each in doc.report.diagnostics]
    failure = Verdict.KNOWN if doc.changes and doc.checked else Verdict.FAILED
    regressions = by_assertion(doc.changes.regressions) if doc.changes else None
    found = list(from_results(doc.report.results, failure, regressions))
    if scores.command == "score":
        return found
    faulty = [each.by_code() for each in found if not each.passed]
    faulty.sort(key=lambda each: -each.impact.rank if each.impact else 0)
    return faulty or [Judgement("inspect", "inspect", Verdict.PASSED)]
