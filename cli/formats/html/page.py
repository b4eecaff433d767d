"""The whole page, and how its bytes are shared among the documents."""

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from tagcorpus.cli.formats import overview, wording
from tagcorpus.cli.formats.code_table import code_table
from tagcorpus.cli.formats.html.album import Album
from tagcorpus.cli.formats.html.sections import Card, Section
from tagcorpus.cli.formats.html.templates import load_template
from tagcorpus.cli.output import printable
from tagcorpus.cli.progress import progress_bar
from tagcorpus.corpus_tools.reports.evidence import Evidence
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Verdict
from tagcorpus.corpus_tools.reports.grouping import grouped
from tagcorpus.corpus_tools.reports.run_wording import HEADLINE_METRICS, calls, quality_text, signed
from tagcorpus.corpus_tools.reports.scores import code_counts
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.text import counted

MOST_BYTES = 24_000_000
_REASONS_SHARE = 0.25
_LEAST_FOR_REASONS, _LEAST_FOR_DETAILS = 1_500, 30_000
"""When there are too many documents, the gravest get this much each, and the rest nothing."""
_GATING_WEIGHT = 4
_QUOTED = re.compile("&#34;.*?&#34;")


def html_page(findings: Findings, limits: Limits, *, quiet: bool = False) -> str:
    """Every document gets a line. What is left goes to reasons first, and then to pages and excerpts."""
    files = sorted(findings.files, key=lambda file: (file.verdict.rank, not file.fixed))
    sections = [
        Section(number, each, each.failures, Album(str(number))) for number, each in enumerate(files, 1)
    ]
    layout = _Layout(findings, quiet)
    for section in sections:
        layout.lay_out(section)
    telling = [section for section in sections if section.failures or section.file.fixed]
    room = int((MOST_BYTES - _size(layout.page(sections))) * _REASONS_SHARE)
    for section, share in _shares(telling, room, _LEAST_FOR_REASONS, layout.lay_out):
        section.list_reasons(share, layout.card_size)
    room = MOST_BYTES - _size(layout.page(sections))
    listed = [section for section in telling if section.cards]
    with progress_bar("Drawing") as progress:
        shares = _shares(listed, room, _LEAST_FOR_DETAILS, layout.lay_out)
        for done, (section, share) in enumerate(shares, 1):
            evidence = section.file.evidence() if section.file.evidence else Evidence()
            section.add_details(evidence, share, layout.card_size, limits, whole_pages=not findings.run)
            progress(done, len(listed))
    return layout.page(sections)


def _shares(
    sections: Sequence[Section], room: int, least: int, lay_out: Callable[[Section], None]
) -> Iterator[tuple[Section, int]]:
    """What one does not use goes to those after it. One that fails the command gets more.

    Each section is laid out again once it has been filled.
    """
    weights = [_GATING_WEIGHT if section.file.verdict.gates else 1 for section in sections]
    waiting = sum(weights)
    for section, weight in zip(sections, weights, strict=True):
        if room < 2 * least:  # A section may take a little more than its share.
            return
        before = section.size
        yield section, max((room - least) * weight // waiting, least)
        lay_out(section)
        room, waiting = room - (section.size - before), waiting - weight


def _size(text: str) -> int:
    return len(text.encode())


class _Layout:
    def __init__(self, findings: Findings, quiet: bool) -> None:
        self._findings, self._quiet = findings, quiet
        self._names: dict[str, Any] = {
            "findings": findings,
            "run": findings.run,
            "several": findings.is_about_several,
            "quiet": quiet,
            "codes": default_registry().codes,
            "isolated": _isolated,
            "with_code": _with_code,
            "tally": _tally,
            "code_counts": code_counts,
            "counted": counted,
            "wording": wording,
        }
        self._parts: Any = load_template("parts.html").make_module(self._names)
        self._overview = _overview(findings) | {
            "changes": overview.changes_in(findings),
            "choices": self._choices(),
        }

    def card_size(self, card: Card) -> int:
        return _size(self._parts.card(card, 0))

    def lay_out(self, section: Section) -> None:
        section.html = self._parts.document(section)

    def page(self, sections: Sequence[Section]) -> str:
        script = Path(__file__).with_name("report.js").read_text("utf-8")
        return load_template("report.html").render(
            **self._names,
            **self._overview,
            sections=sections,
            anchors={section.file.id: section.number for section in sections},
            left_out=_left_out(sections),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )

    def _choices(self) -> dict[str, list[str]]:
        """The values of each filter."""
        findings, files = self._findings, self._findings.files
        shown = [each for file in files for each in file.judgements if not (each.passed and self._quiet)]
        if findings.is_about_several:
            present = {file.verdict for file in files} | {each.verdict for each in shown if not each.passed}
        else:
            present = {each.verdict for each in shown}
        choices = {
            "type": sorted({file.type for file in files if file.type and findings.run}),
            "check": sorted({each.check for each in shown if findings.command != "inspect"}),
            "code": sorted({fault.code for each in shown for fault in each.faults}),
            "verdict": [each.label for each in Verdict if each in present]
            + ["fixed"] * any(file.fixed for file in files),
        }
        return {name: values for name, values in choices.items() if values}


def _overview(findings: Findings) -> dict[str, Any]:
    if run := findings.run:
        return {
            "means": {
                "Type": overview.mean_changes(run, reviewed=True),
                "Drafts": overview.mean_changes(run, reviewed=False),
            },
            "rates": overview.rates_by_type(run, reviewed=True),
            "draft_rates": overview.rates_by_type(run, reviewed=False),
            "ranking": grouped(run, "code").groups,
            "by_code": None,
            "metrics": list(HEADLINE_METRICS.values()),
            "calls": calls,
            "quality_text": quality_text,
            "signed": signed,
        }
    by_check = findings.command == "score" and not findings.is_about_several
    return dict.fromkeys(("draft_rates", "ranking", "metrics"), ()) | {
        "means": {},
        "rates": overview.rates_by_check(*findings.files) if by_check else [],
        "by_code": code_table(findings.faults(), len(findings.files)),
    }


def _tally(file: JudgedFile) -> str:
    if file.is_untagged:
        return "not tagged"
    faults = sum(len(each.faults) for each in file.failures)
    quality = file.entry and file.entry.error is None and file.entry.quality
    parts = faults and counted(faults, "fault"), quality and f"quality {quality_text(quality)}"
    return " · ".join(str(part) for part in parts if part)


def _left_out(sections: Sequence[Section]) -> list[str]:
    counts: Counter[tuple[str, str]] = Counter()
    for section in sections:
        counts["the reasons of ", "failure"] += len(section.failures) - len(section.cards)
        counts["the details of ", "failure"] += sum(not card.detailed for card in section.cards)
        counts["", "further fault"] += sum(
            len(c.judgement.faults) - c.listed for c in section.cards if c.detailed
        )
        counts["", "picture"] += section.album.left_out
    return [what + counted(number, noun) for (what, noun), number in counts.items() if number > 0]


def _isolated(text: str) -> Markup:
    """Right-to-left text in quotes would otherwise take the numbers and marks beside it along."""
    return Markup(_QUOTED.sub(r"<bdi>\g<0></bdi>", str(escape(printable(text)))))


def _with_code(markdown: str) -> Markup:
    return Markup(re.sub("`([^`]*)`", r"<code>\1</code>", str(escape(printable(markdown)))))
