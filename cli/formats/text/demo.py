"""The demo in the terminal."""

import shlex
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tagcorpus.cli.formats.text.run import print_run
from tagcorpus.cli.output import one_line
from tagcorpus.corpus_tools.demo.tour import Demo
from tagcorpus.engine.evaluation.results import Report


def print_demo(console: Console, demo: Demo, kept: Path | None) -> None:
    console.print(Text("1. Scoring: each example against its spec, then a copy that looks the same", "bold"))
    for example, right, wrong in demo.scored:
        console.print()
        _print_score(console, f"{example.name}.pdf", right, f"as {example.producer} tagged it")
        _print_score(console, f"{example.name}-wrong.pdf", wrong, example.fault)
    console.print()
    console.print(Text("2. A corpus: the examples stripped, tagged again by `baseline`, and scored", "bold"))
    console.print("   Their specs are drafted from the originals. `baseline` knows no tables or alt text.\n")
    print_run(console, demo.run)
    console.print()
    if kept is None:
        console.print("To try the commands on these files: tagcorpus demo --keep FOLDER")
        return
    console.print(Text("Try next:", "bold"))
    console.print(f"  cd {one_line(shlex.quote(str(kept)))}")
    for words in (
        "walk fares.pdf",
        "score fares-wrong.pdf fares.yaml",
        "diff fares.pdf fares-wrong.pdf",
        "run",
    ):
        console.print(f"  tagcorpus {words}")


def _print_score(console: Console, name: str, report: Report, note: str) -> None:
    verdict = ("PASS ", "green") if report.passed else ("FAIL ", "bold red")
    passed = f"{sum(result.passed for result in report.results)}/{len(report.results)}"
    console.print(Text.assemble(verdict, f" {name:<22} {passed:>7}  ", (note, "dim")))
    for failure in report.failures:
        console.print(one_line(f"      ✗ {failure.id}: {failure.reason}"))
