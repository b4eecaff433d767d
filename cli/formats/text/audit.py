"""An audit in the terminal."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tagcorpus.cli.output import console_for, emit_json, one_line
from tagcorpus.corpus_tools.audit import Audit, Trial
from tagcorpus.corpus_tools.audit.auditor import RANDOM_ENTRY, RANDOM_ENTRY_SUMMARY
from tagcorpus.corpus_tools.audit.findings import Fragment, Probe
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, REWRITES
from tagcorpus.engine.spec.yaml.writer import dump_spec
from tagcorpus.engine.text import counted

LONGEST_SUGGESTION = 12
"""In lines. A longer one is a section of a draft, and is only named."""


def print_audit(console: Console, audit: Audit, spec_name: str) -> None:
    missed = {kind: list(trials) for kind, trials in groupby(audit.missed, key=lambda trial: trial.kind)}
    for kind, (caught, count) in audit.by_kind().items():
        mark = ("✓ ", "green") if caught == count else ("✗ ", "bold red")
        console.print(Text.assemble(mark, f"{kind}: {caught} of {count} caught"))
        for suggestion, trials in groupby(missed.get(kind, []), key=lambda trial: trial.suggestion):
            for trial in trials:
                console.print(f"    missed{_where(trial)}: {one_line(trial.message)}")
            for line in _suggestion(suggestion):
                console.print(Text(f"      {one_line(line)}", "cyan"))
    for trial in audit.false_alarms:
        console.print(
            Text.assemble(("✗ false alarm", "bold red"), f"{_where(trial)}: {one_line(trial.message)}")
        )
        for failure in trial.failures:
            console.print(one_line(f"    {failure.id}: {failure.reason}"))
    for probe in (each for each in audit.probes if each.passed):
        console.print(
            Text.assemble(("? let through", "yellow"), f"{_where(probe)}: {one_line(probe.message)}")
        )
        if probe.difference:
            console.print(one_line(f"    diff: {probe.difference}"))
    tried: list[Trial | Probe] = [*audit.trials, *audit.probes]
    if written := [each.file for each in tried if each.file]:
        console.print(one_line(f"Wrote {counted(len(written), 'PDF')} to {Path(written[0]).parent}"))
    if any(FAULTS[trial.kind].strict_only for trial in audit.missed):
        console.print(Text("Some of these faults need a whole-document spec: tagcorpus spec --strict", "dim"))
    verdict = ("PASS", "bold green") if audit.passed else ("FAIL", "bold red")
    console.print(Text.assemble(verdict, one_line(f" {spec_name}: {_summary(audit)}")))


def _where(trial: Trial | Probe) -> str:
    page = f" on p{trial.page}" if trial.page else ""
    return page + (f" ({one_line(Path(trial.file).name)})" if trial.file else "")


def _suggestion(fragment: Fragment | None) -> Iterator[str]:
    if fragment is None:
        yield "# no assertion was found that catches it"
        return
    if "assert" in fragment:
        # In single quotes, the double quotes of a selector need no escaping.
        yield from ["assert:", *("  - '" + line.replace("'", "''") + "'" for line in fragment["assert"])]
        return
    lines = [line for line in dump_spec(fragment).splitlines() if line.strip() and not line.startswith("#")]
    if len(lines) > LONGEST_SUGGESTION:
        yield f"# add {next(iter(fragment))} from tagcorpus spec --strict; --format json gives it whole"
    else:
        yield from lines


def _summary(audit: Audit) -> str:
    passed = sum(each.passed for each in audit.probes)
    probed = f"{passed} of {counted(len(audit.probes), 'random change')} let through, for you to judge"
    if audit.probes and not audit.trials:
        return probed
    if not audit.trials:
        return "the document has no place for any of these changes, so nothing was tried"
    caught = f"{len(audit.faults) - len(audit.missed)} of {counted(len(audit.faults), 'fault')} caught"
    alarms = counted(len(audit.false_alarms), "false alarm")
    return f"{caught}, {alarms} in {counted(len(audit.harmless), 'harmless change')}" + f"; {probed}" * bool(
        audit.probes
    )


def emit_kinds(output_format: str, output: Path | None) -> None:
    sections = {
        "Faults that a default draft catches": {n: f.summary for n, f in FAULTS.items() if not f.strict_only},
        "Faults that need a strict draft": {n: f.summary for n, f in FAULTS.items() if f.strict_only},
        "Harmless changes to the tree": {name: change.summary for name, change in HARMLESS.items()},
        "Harmless changes to the file": {name: change.summary for name, change in REWRITES.items()},
        "Changes for you to judge, made only if named": {RANDOM_ENTRY: RANDOM_ENTRY_SUMMARY},
    }
    if output_format == "json":
        listed = [
            {"name": name, "group": title, "summary": summary}
            for title, kinds in sections.items()
            for name, summary in kinds.items()
        ]
        emit_json({"kinds": listed}, output)
        return
    width = max(len(name) for kinds in sections.values() for name in kinds)
    with console_for(output) as console:
        for title, kinds in sections.items():
            console.print(Text(title, "bold"))
            for name, summary in kinds.items():
                console.print(f"  {name:{width}}  {summary}")
