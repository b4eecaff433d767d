"""The whole page, and how its bytes are shared among the documents."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from tagcorpus.cli.formats import overview, wording
from tagcorpus.cli.formats.html.sections import Card, Section
from tagcorpus.cli.formats.html.templates import load_template
from tagcorpus.cli.formats.text.run_wording import HEADLINE_METRICS, calls
from tagcorpus.cli.output import printable
from tagcorpus.cli.progress import progress_bar
from tagcorpus.corpus_tools.reports.findings import Findings, Scored, Verdict
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.text import counted

MOST_BYTES = 24_000_000
_REASONS_SHARE = 0.25
_LEAST_FOR_REASONS, _LEAST_FOR_DETAILS = 1_500, 30_000
"""When there are too many documents, the gravest get this much each, and the rest nothing."""
_GATING_WEIGHT = 4
_HERE = Path(__file__).parent
_QUOTED = re.compile(r'("[^"]*")')


def html_page(findings: Findings, limits: Limits, *, quiet: bool = False) -> str:
    """Every document gets a line. What is left goes to reasons first, and then to pages and excerpts."""
    subjects = sorted(findings.files, key=lambda file: file.verdict.rank)
    sections = [Section(number, each, each.failures) for number, each in enumerate(subjects, 1)]
    layout = _Layout(findings, quiet)
    failing = [section for section in sections if section.failures]
    room = int((MOST_BYTES - _size(layout.page(sections))) * _REASONS_SHARE)
    for section, share in _shares(failing, room, _LEAST_FOR_REASONS, layout.section_size):
        section.list_reasons(share, layout.card_size)
    room = MOST_BYTES - _size(layout.page(sections))
    listed = [section for section in failing if section.cards]
    with progress_bar("Drawing") as progress:
        shares = _shares(listed, room, _LEAST_FOR_DETAILS, layout.section_size)
        for done, (section, share) in enumerate(shares, 1):
            section.add_details(_scored(findings, section, limits), share, layout.card_size, limits)
            progress(done, len(listed))
    return layout.page(sections)


def _shares(
    sections: Sequence[Section], room: int, least: int, size_of: Callable[[Section], int]
) -> Iterator[tuple[Section, int]]:
    """What one does not use goes to those after it. One that fails the command gets more."""
    weights = [_GATING_WEIGHT if section.file.verdict.gates else 1 for section in sections]
    waiting = sum(weights)
    for section, weight in zip(sections, weights, strict=True):
        if room < least:
            return
        before = size_of(section)
        yield section, max(room * weight // waiting, least)
        room, waiting = room - (size_of(section) - before), waiting - weight


def _scored(findings: Findings, section: Section, limits: Limits) -> Scored:
    if section.file.scored:
        return section.file.scored
    if findings.run and findings.run.redacted:
        return Scored(None, None, None)
    from tagcorpus.cli.formats.html.kept import read_back

    return read_back(section.file, limits)


def _size(text: str) -> int:
    return len(text.encode())


class _Layout:
    def __init__(self, findings: Findings, quiet: bool) -> None:
        self._findings = findings
        self._template = load_template(_HERE / "report.html")
        comparison = findings.run and findings.run.comparison
        self._names: dict[str, Any] = {
            "findings": findings,
            "run": findings.run,
            "comparison": comparison,
            "fixed": set(comparison.fixed if comparison else ()),
            "quiet": quiet,
            "isolated": _isolated,
            "with_code": _with_code,
            "counted": counted,
            "wording": wording,
        }
        self._parts: Any = self._template.environment.get_template("parts.html").make_module(self._names)
        self._overview = _overview(findings)

    def card_size(self, card: Card) -> int:
        return _size(self._parts.card(card, 0))

    def section_size(self, section: Section) -> int:
        return _size(self._parts.document(section)) + sum(map(len, section.images))

    def page(self, sections: Sequence[Section]) -> str:
        script = (_HERE / "report.js").read_text("utf-8")
        found = [each for section in sections for each in section.file.judgements]
        return self._template.render(
            **self._names,
            **self._overview,
            parts=self._parts,
            sections=sections,
            anchors={section.file.id: section.number for section in sections},
            types=sorted({section.file.type for section in sections if section.file.type}),
            checks=sorted({each.check for each in found if not (each.passed and self._names["quiet"])}),
            verdicts=self._verdicts(sections),
            left_out=_left_out(sections),
            style=Markup((_HERE / "report.css").read_text("utf-8")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def _verdicts(self, sections: Sequence[Section]) -> list[Verdict]:
        present = {each.verdict for section in sections for each in section.failures}
        if self._findings.run:
            present |= {section.file.verdict for section in sections}
        elif sections[0].passes and not self._names["quiet"]:
            present.add(Verdict.PASSED)
        return [verdict for verdict in Verdict if verdict in present]


def _overview(findings: Findings) -> dict[str, Any]:
    run = findings.run
    return {
        "rates": overview.rates_by_type(run, reviewed=True)
        if run
        else overview.rates_by_check(*findings.files),
        "draft_rates": overview.rates_by_type(run, reviewed=False) if run else [],
        "common": overview.common_faults(findings),
        "descriptions": wording.descriptions(),
        "metrics": list(HEADLINE_METRICS.values()),
        "calls": run and calls(run),
    }


def _left_out(sections: Sequence[Section]) -> list[str]:
    counts: Counter[str] = Counter()
    for section in sections:
        counts["the reasons"] += len(section.failures) - len(section.cards)
        counts["the details"] += sum(not card.detailed for card in section.cards)
        counts["the pages"] += section.pages_left_out
    return [f"{what} of {counted(number, 'failure')}" for what, number in counts.items() if number]


def _isolated(text: str) -> Markup:
    """Right-to-left text in quotes would otherwise take the numbers and marks beside it along."""
    return _wrapped(_QUOTED.split(printable(text)), Markup("<bdi>{}</bdi>"))


def _with_code(markdown: str) -> Markup:
    return _wrapped(printable(markdown).split("`"), Markup("<code>{}</code>"))


def _wrapped(parts: Sequence[str], wrapper: Markup) -> Markup:
    return Markup().join(wrapper.format(part) if at % 2 else part for at, part in enumerate(parts))
