"""SARIF 2.1.0, with each result at its line of the spec."""

import hashlib
import json
import re
from collections import Counter
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from tagcorpus.cli.formats.overview import answer
from tagcorpus.cli.formats.wording import Description, descriptions, explanation, qualified, repository_path
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Judgement, Location, Verdict

MOST_RESULTS = 5_000
"""GitHub keeps no more."""

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_STORE = "STORE"

Json = dict[str, Any]


def write(findings: Findings) -> str:
    # GitHub ignores `suppressions`, and would raise an alert for an expected failure.
    every = [pair for pair in findings.failures() if pair[1].verdict is not Verdict.EXPECTED]
    faults = every[:MOST_RESULTS]
    notes = list(findings.warnings)
    if len(every) > len(faults):
        notes.append(f"only the gravest {len(faults)} of {len(every)} results are given")
    checks = {check: index for index, check in enumerate(sorted({each.check for _, each in faults}))}
    seen: Counter[tuple[str, str]] = Counter()
    results = []
    for file, judgement in faults:
        seen[file.id, judgement.id] += 1
        result = _result(findings, file, judgement, seen[file.id, judgement.id])
        results.append({"ruleId": one_line(judgement.check), "ruleIndex": checks[judgement.check], **result})
    described = descriptions() if checks else {}
    rules = [_rule(check, described.get(check) or Description(one_line(check))) for check in checks]
    notifications = [{"level": "warning", "message": _message(one_line(note))} for note in notes]
    if findings.baseline:
        notifications.insert(0, {"level": "note", "message": _message(answer(findings, by_document=False))})
    run: Json = {
        "tool": {"driver": {"name": "tagcorpus", "version": version("tagcorpus"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"passed": findings.passed, "summary": findings.summary},
    }
    for store in {file.spec.store for file, _ in faults} - {None}:
        # No URI: GitHub refuses one whose scheme is not that of the checkout.
        run["originalUriBaseIds"] = {_STORE: {"description": _message(one_line(store or "the store"))}}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(check: str, description: Description) -> Json:
    """GitHub asks for all three texts, and shows `help` beside a result."""
    summary, whole = _message(description.summary), _message("\n\n".join(filter(None, description)))
    return {
        "id": one_line(check),
        "shortDescription": summary,
        "fullDescription": summary,
        "help": {**whole, "markdown": whole["text"]},
    }


def _result(findings: Findings, file: JudgedFile, judgement: Judgement, occurrence: int) -> Json:
    about = qualified(judgement) if findings.command == "check" else f"{file.title}: {qualified(judgement)}"
    region = {"startLine": max(judgement.line or 1, 1)}
    if judgement.columns:
        region["startColumn"], region["endColumn"] = judgement.columns
    identity = hashlib.sha256(json.dumps([file.id, judgement.id, occurrence]).encode()).hexdigest()[:32]
    properties = {
        "id": one_line(judgement.id),
        "document": None if findings.command == "check" else one_line(file.id),
        "verdict": judgement.verdict.label,
        "codes": list(dict.fromkeys(one_line(fault.code) for fault in judgement.faults)) or None,
        "page": judgement.page,
        "element": judgement.element and one_line(judgement.element),
    }
    return {
        "level": judgement.verdict.level,
        "message": _message(f"{one_line(about)}: " + "\n".join(explanation(judgement))),
        "locations": [
            {"physicalLocation": {"artifactLocation": _artifact(file.place_of(judgement)), "region": region}}
        ],
        # GitHub reads only the second, and would take two documents that fail one line for one alert.
        "partialFingerprints": {"assertion/v1": identity, "primaryLocationLineHash": f"{identity[:16]}:1"},
        "properties": {name: value for name, value in properties.items() if value is not None},
    }


def _artifact(location: Location) -> Json:
    if location.store is not None:
        return {"uri": _quoted(location.path), "uriBaseId": _STORE}
    path = repository_path(location.path)
    return {"uri": path.as_uri() if path.is_absolute() else _quoted(path.as_posix())}


def _quoted(path: str) -> str:
    return quote(path, errors="surrogateescape")


def _message(text: str) -> Json:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    if "](" in text:
        text = re.sub(r"[\\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text)}
