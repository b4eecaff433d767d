"""A run in the terminal: what changed since the baseline, a line for each document, the rates and the verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from tagcorpus.cli.formats import overview
from tagcorpus.cli.formats.wording import told
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.reports.document_report import DocumentReport, title_of
from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault
from tagcorpus.corpus_tools.reports.grouping import Group, Grouping
from tagcorpus.corpus_tools.reports.run_changes import Comparison
from tagcorpus.corpus_tools.reports.run_report import Outcome, RunReport
from tagcorpus.corpus_tools.reports.run_wording import (
    HEADLINE_METRICS,
    calls,
    changed_codes,
    fault_counts,
    quality_text,
    run_summary,
    signed,
)
from tagcorpus.engine.evaluation.results import is_untagged
from tagcorpus.engine.text import counted

FAULTS_SHOWN = 3
_WIDEST_NAME = 48

_GOOD, _BAD, _MILD = "green", "bold red", "yellow"
_OUTCOMES = {Outcome.PASS: f"bold {_GOOD}", Outcome.FAIL: _BAD, Outcome.NOTHING_GATED: f"bold {_MILD}"}


def print_run(console: Console, report: RunReport, grouping: Grouping | None = None) -> None:
    lines = [
        *(_comparison(report, report.comparison) if report.comparison else ()),
        *(_groups(report, grouping) if grouping else _documents(report)),
        *_rates("Reviewed", overview.rates_by_type(report, reviewed=True)),
        *_rates("Drafts", overview.rates_by_type(report, reviewed=False)),
        Text(),
        Text.assemble(("PASS" if report.passed else report.outcome.word, _OUTCOMES[report.outcome]), " "),
    ]
    lines[-1].append(run_summary(report).removeprefix("nothing was gated: "))
    console.print(Text("\n").join(lines))


def _comparison(report: RunReport, comparison: Comparison) -> Iterator[Text]:
    heading = f"Against the baseline ({one_line(comparison.baseline)})"
    yield Text.assemble((heading, "bold"), f": {fault_counts(comparison)}" if comparison.documents else "")
    yield from (Text(f"  {one_line(line)}") for line in changed_codes(comparison))
    for each in overview.changes(report):
        style = _BAD if each.gates else _GOOD if each.is_good else _MILD
        yield Text.assemble((f"{each.label:<11}", style), one_line(each.sentence))
        yield from _faults("✗", each.regressions, "new")
        yield from _faults("✓", each.fixed, "fixed")
    for title, reviewed in (("Reviewed", True), ("Drafts", False)):
        if rows := overview.mean_changes(report, reviewed=reviewed):
            width = max(len(title), *(len(one_line(row.name)) + 2 for row in rows))
            yield Text()
            yield Text(
                f"{title:<{width}}  {'quality':<15}{'change':>7}  {'95% interval':<17} metrics", "bold"
            )
            for row in rows:
                cells = f"{row.quality:<15}{row.change:>7}  {row.interval:<17} {row.metrics}"
                yield Text(f"{'  ' + one_line(row.name):<{width}}  {cells}")
    for note in comparison.notes:
        yield Text(f"note: {one_line(note)}", _MILD)
    yield Text()


def _faults(mark: str, faults: Sequence[AssertionFault], word: str) -> Iterator[Text]:
    """One of each kind comes before a second of any."""
    seen: Counter[str] = Counter()
    turns = []
    for number, each in enumerate(faults):
        turns.append((seen[each.fault.code], number))
        seen[each.fault.code] += 1
    for _, number in sorted(turns)[:FAULTS_SHOWN]:
        assertion, fault = faults[number].assertion, faults[number].fault
        page = f" (p{fault.page})" if fault.page and f"p{fault.page}" not in fault.message else ""
        yield Text(one_line(f"      {mark} {assertion}: {told(fault)}{page}"))
    if faults[FAULTS_SHOWN:]:
        yield Text(f"      and {len(faults) - FAULTS_SHOWN} more {word}", "dim")


def _documents(report: RunReport) -> Iterator[Text]:
    width = min(max((cell_len(one_line(doc.name or "")) for doc in report.docs), default=0), _WIDEST_NAME)
    id_width = max((len(one_line(doc.id)) for doc in report.docs), default=0)
    compared = report.comparison.documents if report.comparison else {}
    for doc in report.docs:
        name = one_line(doc.name or "")
        name = set_cell_size(name, max(width, cell_len(name))) + "  " * bool(width)
        yield _line(doc, name, one_line(doc.id).ljust(id_width))
        yield from _details(doc, with_faults=doc.id not in compared)


def _line(doc: DocumentReport, name: str, doc_id: str) -> Text:
    word = ("PASS ", _GOOD) if doc.passed else ("FAIL ", _BAD if doc.reviewed else _MILD)
    checked = doc.results and not is_untagged(doc.results)
    passed = f"{sum(result.passed for result in doc.results)}/{len(doc.results)}" if checked else "–"
    notes = [
        calls(doc) if doc.live_calls or doc.replayed_calls else "",
        "" if doc.reviewed else "draft",
        doc.route and f"route: {doc.route}",
        doc.pixel_baseline and "pixels against its own pixel_baseline",
    ]
    return Text.assemble(
        word if doc.error is None else ("ERROR", _BAD),
        f" {name}",
        (doc_id, "dim" if name else ""),
        f" {passed:>7} {quality_text(doc.quality):>6}",
        (one_line("".join(f"  {note}" for note in notes if note)), "dim"),
    )


def _details(doc: DocumentReport, *, with_faults: bool) -> Iterator[Text]:
    """Beside a baseline the faults that stand would bury those that changed."""
    asides = []
    if doc.error is not None:
        yield Text(f"      {one_line(doc.error)}")
        asides += [f"log: {doc.log}"] if doc.log else []
    elif with_faults:
        failures = doc.failures
        for each in failures[:FAULTS_SHOWN]:
            yield Text(one_line(f"      ✗ {each.id}: {told(each.faults[0]) if each.faults else each.reason}"))
            if each.id in doc.key_fails:
                yield Text("        the answer key fails this too", _MILD)
        if more := sum(len(each.faults) for each in failures) - len(failures[:FAULTS_SHOWN]):
            asides.append(f"and {counted(more, 'more fault')}")
    if doc.unused_recordings:
        asides.append(f"{counted(len(doc.unused_recordings), 'recording')} went unused")
    for aside in [*asides, *(f"warning: {each}" for each in doc.warnings)]:
        yield Text(f"      {one_line(aside)}", "dim")


def _groups(report: RunReport, grouping: Grouping) -> Iterator[Text]:
    titles = {doc.id: doc.title for doc in report.docs}
    for group in grouping.groups:
        if grouping.by == "code":
            yield from _code(group, titles)
            continue
        size = f"{counted(len(group.failures), 'failure')} in {counted(group.documents, 'document')}"
        size += f", with {counted(group.faults, 'fault')}" * (group.faults > len(group.failures))
        name = titles[group.name] if grouping.by == "document" else group.name
        yield Text.assemble((one_line(name), "bold"), f": {size}")
        for row in group.failures:
            where = "" if grouping.by == "document" else f"{titles[row.document]}  "
            more = f" (and {row.faults - 1} more)" * (row.faults > 1)
            yield Text(one_line(f"  {where}{row.id}: {row.reason}{more}"))


def _code(group: Group, titles: dict[str, str]) -> Iterator[Text]:
    size = f"{counted(group.faults, 'fault')} in {counted(group.documents, 'document')}"
    gain = "" if group.gain is None else f"; mending it gains up to {signed(group.gain)} in quality"
    yield Text.assemble((one_line(group.name), "bold"), f": {size}{gain}")
    example = group.example
    yield Text(one_line(f"  {title_of(example.document, example.name)}  {example.id}: {example.reason}"))
    if group.one_away:
        names = ", ".join(titles[each] for each in group.one_away)
        yield Text(one_line(f"  the only kind of fault in {len(group.one_away)}: {names}"), _GOOD)


def _rates(title: str, rows: Sequence[overview.Rate]) -> Iterator[Text]:
    rows = [row for row in rows if row.total]
    if not rows:
        return
    width = max(len(title), *(len(one_line(row.name)) + 2 for row in rows))
    headings = "".join(f"{heading:>10}" for heading in HEADLINE_METRICS.values())
    yield Text()
    yield Text.assemble(
        (f"{title:<{width}}{'passed':>11}{'rate':>6}{'quality':>9}", "bold"), (headings, "dim")
    )
    for row in rows:
        graded = "".join(f"{'-':>10}" if mean is None else f"{mean:>10.2f}" for mean in row.metrics)
        cells = f"{f'{row.passed}/{row.total}':>11}{row.percent:>6}{quality_text(row.quality):>9}"
        yield Text.assemble(f"{'  ' + one_line(row.name):<{width}}{cells}", (graded, "dim"))
