"""A job summary or a pull request's comment."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tagcorpus.cli.formats.code_table import code_table
from tagcorpus.cli.formats.markdown_syntax import escaped, table, table_row
from tagcorpus.cli.formats.overview import (
    ChangeRow,
    MeansRow,
    Rate,
    changes,
    changes_in,
    mean_changes,
    rates_by_type,
)
from tagcorpus.cli.formats.wording import clipped, document_place, spec_line, spec_place, told
from tagcorpus.corpus_tools.reports.document_report import title_of
from tagcorpus.corpus_tools.reports.findings import Findings, JudgedFile, Judgement
from tagcorpus.corpus_tools.reports.grouping import Group, grouped
from tagcorpus.corpus_tools.reports.run_report import RunReport
from tagcorpus.corpus_tools.reports.run_wording import changed_codes, quality_text, signed
from tagcorpus.engine.text import counted

MOST_BYTES = 60_000
"""A comment on GitHub holds 65,536 characters, and a job summary 1 MiB."""
_MOST_ROWS = 20
_LONGEST_CELL = 300
_MARKS = {"error": "❌", "warning": "⚠️", "note": "ℹ️"}

_SAME = "Nothing got worse, and nothing was fixed."

_Failure = tuple[JudgedFile, Judgement]


def write(findings: Findings) -> str:
    blocks = [
        f"## {'✅' if findings.passed else '❌'} tagcorpus {findings.command}: {_cell(findings.title)}",
        f"**{findings.word}** {escaped(findings.summary)}",
    ]
    room = MOST_BYTES - 200  # For the note at the end.
    for block in _overview(findings, findings.run) if findings.run else _overview_of_scores(findings):
        if _size(*blocks, block) < room // 2:
            blocks.append(block)
    faults = findings.failures()
    tables, listed = _fault_tables(findings, faults, room - _size(*blocks))
    blocks += tables
    if listed < len(faults):
        blocks.append(f"And {len(faults) - listed} more, left out for size. `--format json` has them all.")
    return "\n\n".join(blocks) + "\n"


def _size(*blocks: str) -> int:
    return sum(len(block.encode()) + 2 for block in blocks)


def _cell(text: str) -> str:
    return escaped(clipped(text, _LONGEST_CELL))


def _overview_of_scores(findings: Findings) -> Iterator[str]:
    if findings.baseline:
        yield _against_baseline(changes_in(findings), (), _SAME)
    if findings.is_about_several and (codes := code_table(findings.faults(), len(findings.files))).rows:
        header = [*codes.head, *(_cell(Path(name).name) for name in codes.documents)]
        rows = ([_cell(cell) for cell in row] for row in codes.rows)
        yield "### Faults by code\n\n" + table(
            header, rows, [at >= codes.TEXT_COLUMNS for at in range(len(header))]
        )


def _against_baseline(rows: Sequence[ChangeRow], notes: Sequence[str], otherwise: str) -> str:
    worse = [_change(row) for row in rows if row.is_bad]
    others = [_change(row) for row in rows[len(worse) :]]
    listed = [*_capped(worse), *_capped(others), *map(_cell, notes)]
    return "### Against the baseline\n\n" + (_list(listed) or otherwise)


def _overview(findings: Findings, run: RunReport) -> Iterator[str]:
    if run.comparison:
        same = _SAME if run.comparison.compared else "Nothing was gated."
        yield _against_baseline(changes(run), run.comparison.notes, same)
        if codes_changed := [_cell(line.capitalize()) for line in changed_codes(run.comparison)]:
            yield "\n\n".join(codes_changed)
        for title, reviewed in (("Type", True), ("Drafts", False)):
            if means := mean_changes(run, reviewed=reviewed):
                yield _means(title, means)
    if rates := rates_by_type(run, reviewed=True):
        yield _rates("Pass rates", rates, compared=bool(run.comparison))
    if rates := rates_by_type(run, reviewed=False):
        yield _rates("Drafts, which do not gate", rates, compared=False)
    if codes := grouped(run, "code").groups[:_MOST_ROWS]:
        header = ("Fault", "Gain", "Faults", "Documents", "One kind away", "Example")
        yield "### What to mend first\n\n" + table(header, map(_code, codes), (False, *[True] * 4, False))
    if findings.warnings:
        yield _list(_capped([f"**Warning:** {_cell(each)}" for each in findings.warnings]))
    if run.redacted:
        yield "This report is redacted: it has none of the documents' text."


def _change(row: ChangeRow) -> str:
    mark = "❌" if row.gates else "✅" if row.is_good else "⚠️"
    examples = (
        f"\n  - {word}: {_cell(f'{each.assertion}: {told(each.fault)}')}"
        for word, faults in (("new", row.regressions), ("fixed", row.fixed))
        for each in faults[:2]
    )
    return f"{mark} **{row.label}** {_cell(row.sentence)}" + "".join(examples)


def _means(title: str, means: Sequence[MeansRow]) -> str:
    rows = (
        [
            f"**{row.name}**" if row.is_sum else _cell(row.name),
            row.quality,
            row.change,
            row.interval,
            _cell(row.metrics),
        ]
        for row in means
    )
    return table(
        (title, "Quality", "Change", "95% interval", "Metrics"), rows, (False, True, True, True, False)
    )


def _code(group: Group) -> list[str]:
    example = f"{title_of(group.example.document, group.example.name)}: {group.example.reason}"
    counts = map(str, (group.faults, group.documents, len(group.one_away)))
    return [_cell(group.name), "–" if group.gain is None else signed(group.gain), *counts, _cell(example)]


def _capped(items: Sequence[str]) -> list[str]:
    return [*items[:_MOST_ROWS], *([f"and {len(items) - _MOST_ROWS} more"] if items[_MOST_ROWS:] else [])]


def _list(items: Sequence[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _rates(title: str, rates: Sequence[Rate], *, compared: bool) -> str:
    header = ["Type", "Passed", "Rate", "Quality", *(["Baseline", "Change"] if compared else [])]
    rows = (
        [
            f"**{each.name}**" if each.is_sum else _cell(each.name),
            f"{each.passed}/{each.total}",
            each.percent,
            quality_text(each.quality),
            "{}/{}".format(*each.before) if each.before else "–",
            each.change,
        ][: len(header)]
        for each in rates
    )
    return f"### {title}\n\n" + table(header, rows, [name != "Type" for name in header])


def _fault_tables(findings: Findings, faults: Sequence[_Failure], room: int) -> tuple[list[str], int]:
    """Those that fit, the gravest first, and how many that is."""
    what = {"check": ("Code", "Problem"), "inspect": ("Code", "Fault")}.get(
        findings.command, ("Assertion", "Reason")
    )
    header = ("Verdict", *["Document"] * _names_documents(findings), *what, "Where")
    groups: dict[str, list[str]] = defaultdict(list)
    for file, judgement in faults:
        opening = f"### {_cell(_group(findings, file, judgement))}\n\n{table(header, ())}"
        row = table_row(_row(findings, file, judgement))
        room -= _size(row) if opening in groups else _size(opening, row)
        if room < 0:
            break
        groups[opening].append(row)
    tables = ["\n".join([opening, *rows]) for opening, rows in groups.items()]
    return tables, sum(map(len, groups.values()))


def _names_documents(findings: Findings) -> bool:
    return findings.is_about_several and findings.command != "check"


def _group(findings: Findings, file: JudgedFile, judgement: Judgement) -> str:
    by = findings.grouping.by if findings.grouping else None
    code = judgement.faults[0].code if judgement.faults else judgement.check
    names = {"check": judgement.check, "type": file.type, "document": file.title, "code": code}
    return names.get(by or "") or ("Problems" if findings.command == "check" else "Failures")


def _row(findings: Findings, file: JudgedFile, judgement: Judgement) -> Iterator[str]:
    yield f"{_MARKS[judgement.verdict.level]} {judgement.verdict.label}"
    if _names_documents(findings):
        yield _cell(file.title)
    yield _cell(judgement.id)
    more = len(judgement.faults) - 1
    asides = [f"and {counted(more, 'more fault')}"] if more > 0 else []
    asides += [judgement.note] if judgement.note else []
    asides += [] if judgement.excuse is None else [f"known: {judgement.excuse}"]
    yield " ".join([_cell(judgement.reason), *(_cell(f"({each})") for each in asides)])
    in_spec = (
        spec_line(judgement) if findings.run or findings.command == "inspect" else spec_place(file, judgement)
    )
    yield "; ".join(_cell(each) for each in (in_spec, document_place(judgement)) if each)
