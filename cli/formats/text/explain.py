"""Manual entries in the terminal."""

from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tagcorpus.cli.manual import Entry
from tagcorpus.cli.output import printable

_TITLES = {
    "check": "Checks",
    "invariant": "Invariants",
    "key": "Other keys",
    "word": "Words of assertions and templates",
    "result": "Results that fail closed",
    "lint": "Lint codes",
    "flag": "Fault codes",
}
_KINDS = {"lint": "lint code", "flag": "fault code", "word": "word of the language"}


def print_index(console: Console, entries: list[Entry]) -> None:
    ordered = sorted(entries, key=lambda entry: list(_TITLES).index(entry.kind))
    for kind, group in groupby(ordered, key=lambda entry: entry.kind):
        console.print(Text(_TITLES[kind], "bold"))
        _print_pairs(console, {entry.name: entry.summary for entry in group})
    console.print("`tagcorpus explain NAME` shows one in full.")


def print_entry(console: Console, entry: Entry) -> None:
    from rich.markdown import Markdown

    console.print(
        Text.assemble((printable(entry.name), "bold"), f" ({_KINDS.get(entry.kind, entry.kind)})\n")
    )
    console.print(Markdown(printable(f"{entry.summary}\n\n{entry.text}")), soft_wrap=False)
    console.print()
    if entry.keys:
        console.print(Text("Keys", "bold"))
        _print_pairs(console, entry.keys)
    if entry.example:
        console.print(Text("Example", "bold"))
        console.print("".join(f"  {line}\n" for line in printable(entry.example).splitlines()))


def _print_pairs(console: Console, pairs: dict[str, str]) -> None:
    table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
    table.add_column(style="cyan", no_wrap=True)
    table.add_column()
    for name, description in pairs.items():
        table.add_row(Text(printable(name)), Text(printable(description)))
    console.print(table, soft_wrap=False)
    console.print()
