"""The findings of one document against one spec."""

from pathlib import Path

from tagcorpus.corpus_tools.reports.findings import (
    Findings,
    JudgedFile,
    Location,
    Scored,
    Verdict,
    from_diagnostic,
    from_results,
    gravest,
)
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.report_text import summary_of
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers import load_source, read_loaded
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.text import counted


def score_findings(doc: Path, spec_file: Path, password: str | None, limits: Limits) -> Findings:
    """Each file is read once, so that what a report shows is what was scored, even from a pipe."""
    data, name = load_source(doc, limits)
    document = read_loaded(data, name, password=password, limits=limits)
    text = read_bytes(spec_file, limits.spec_bytes)
    try:
        spec = load_spec_text(text, str(spec_file), limits=limits)
    except SpecError as error:
        found = [from_diagnostic(each, strict=True) for each in error.diagnostics]
        doc_type, summary = None, f"spec.schema: the spec has {counted(len(found), 'error')}"
    else:
        report = evaluate(document, spec, limits=limits)
        found = list(from_results(report.results, Verdict.FAILED))
        doc_type, summary = spec.data.get("type"), summary_of(report)
    verdict = Verdict.FAILED if gravest(found).gates else Verdict.PASSED
    scored = Scored(document, data if document.pages else None, text, password)
    file = JudgedFile(name, verdict, found, Location(str(spec_file)), doc_type, scored=scored)
    return Findings("score", name, summary, [file])
