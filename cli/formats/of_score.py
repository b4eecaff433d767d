"""The findings of one document against one spec."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tagcorpus.cli.formats.findings import (
    Finding,
    Findings,
    Location,
    Scored,
    Subject,
    Verdict,
    from_diagnostic,
    from_results,
    gravest,
)
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers import load_source, read_document
from tagcorpus.engine.spec.ir import SpecError
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.text import counted


def score_findings(doc: Path, spec_file: Path, password: str | None, limits: Limits) -> Findings:
    """Each file is read once, so that what a report shows is what was scored, even from a pipe."""
    data, name = load_source(doc, limits)
    named = io.BytesIO(data)
    named.name = name
    document = read_document(named, password=password, limits=limits)
    text = read_bytes(spec_file, limits.spec_bytes)
    try:
        spec = load_spec_text(text, str(spec_file), limits=limits)
    except SpecError as error:
        found = [from_diagnostic(each, strict=True) for each in error.diagnostics]
        doc_type, summary = None, f"spec.schema: the spec has {counted(len(found), 'error')}"
    else:
        found = list(from_results(evaluate(document, spec, limits=limits).results, Verdict.FAILED))
        doc_type, summary = spec.data.get("type"), _summary(found)
    verdict = Verdict.FAILED if gravest(found).gates else Verdict.PASSED
    scored = Scored(document, data if document.pages else None, text, password)
    subject = Subject(name, verdict, found, Location(str(spec_file)), doc_type, scored=scored)
    return Findings("score", name, summary, [subject])


def _summary(found: Sequence[Finding]) -> str:
    if any(each.id == "document.tagged" and not each.passed for each in found):
        return "nothing could be checked"
    counts = Counter(each.verdict for each in found)
    excused = {"advisory failure": counts[Verdict.ADVISORY], "expected failure": counts[Verdict.EXPECTED]}
    passed = f"{counts[Verdict.PASSED]} of {counted(len(found), 'assertion')} passed"
    return ", ".join([passed, *(counted(number, noun) for noun, number in excused.items() if number)])
