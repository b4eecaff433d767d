"""The findings of linting specs."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from tagcorpus.corpus_tools.reports.findings import (
    Findings,
    JudgedFile,
    Judgement,
    Location,
    Verdict,
    from_diagnostic,
    gravest,
)
from tagcorpus.engine.ir import Diagnostic


def check_findings(
    files: Iterable[Path],
    diagnostics: Iterable[Diagnostic],
    unread: Mapping[str, str],
    *,
    strict: bool,
    title: str,
    summary: str,
) -> Findings:
    """`unread` has the error of each file that could not be linted."""
    by_file: dict[str, list[Judgement]] = {str(file): [] for file in files}
    for each in diagnostics:
        by_file.setdefault(each.file, []).append(from_diagnostic(each, strict=strict))
    for file, error in unread.items():
        by_file[file].append(Judgement("error", "error", Verdict.ERROR, error))
    subjects = [
        JudgedFile(file, gravest(found), found or [Judgement("lint", "lint", Verdict.PASSED)], Location(file))
        for file, found in by_file.items()
    ]
    return Findings("check", title, summary, subjects)
