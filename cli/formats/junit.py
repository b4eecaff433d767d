"""JUnit XML as Jenkins defines it: a suite for each subject, and a case for each finding."""

import re
from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tagcorpus.cli.formats.findings import Finding, Findings, Subject, Verdict
from tagcorpus.cli.formats.wording import explanation, spec_place
from tagcorpus.cli.output import one_line

_NOT_XML = re.compile("[\ufffe\uffff]")
"""Besides control codes, which are spelled out already."""


def write(findings: Findings) -> str:
    counts = _counts(each for subject in findings.subjects for each in subject.findings)
    del counts["skipped"]  # Only a suite may have it.
    root = Element("testsuites", counts, name=f"tagcorpus {findings.command}")
    root.extend(_suite(subject) for subject in findings.subjects)
    indent(root)
    text = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _outcome(finding: Finding) -> str | None:
    """JUnit has no warnings, so what fails without failing the command is skipped."""
    if finding.verdict.gates:
        return "error" if finding.verdict is Verdict.ERROR else "failure"
    return None if finding.passed else "skipped"


def _counts(found: Iterable[Finding]) -> dict[str, str]:
    counts = Counter(map(_outcome, found))
    return {
        "tests": str(counts.total()),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def _suite(subject: Subject) -> Element:
    name = one_line(subject.id)
    suite = Element("testsuite", {"name": name, **_counts(subject.findings)})
    if subject.entry and subject.entry["seconds"] is not None:
        suite.set("time", f"{subject.entry['seconds']:.3f}")
    if subject.type:
        SubElement(SubElement(suite, "properties"), "property", name="type", value=one_line(subject.type))
    seen: Counter[str] = Counter()
    for finding in subject.findings:
        seen[finding.id] += 1
        # Readers keep only one of the cases that share a name.
        number = f" ({seen[finding.id]})" if seen[finding.id] > 1 else ""
        case = SubElement(suite, "testcase", classname=name, name=one_line(finding.id) + number)
        if outcome := _outcome(finding):
            lines = [*explanation(finding), one_line(spec_place(subject, finding))]
            if outcome == "skipped":
                SubElement(case, outcome).text = f"{finding.verdict.label}: " + "\n".join(lines)
            else:
                SubElement(case, outcome, type=one_line(finding.check), message=lines[0]).text = "\n".join(
                    lines
                )
    return suite
