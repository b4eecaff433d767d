"""Writes the reference pages from the code, so that they say what `tagcorpus explain` and `--help` say."""

import inspect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from tagcorpus.cli.group import tagcorpus
from tagcorpus.cli.manual import Entry, all_entries
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.faults import builtin_codes

NOTE = "<!-- Written by `make manual`. -->"


def table(head: tuple[str, str], rows: dict[str, str]) -> str:
    cells = (
        f"| `{name}` | {' '.join(text.split()).replace('|', chr(92) + '|')} |" for name, text in rows.items()
    )
    return "\n".join([f"| {head[0]} | {head[1]} |", "|---|---|", *cells])


def section(entry: Entry) -> str:
    keys = [table(("Key", "Meaning"), entry.keys)] if entry.keys else []
    return "\n\n".join([f"## {entry.name}", entry.text, f"```yaml\n{entry.example}\n```", *keys])


def commands(group: click.Group, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        elif command is not None:
            yield prefix + name, command


def options(command: click.Command) -> dict[str, str]:
    """Not from click's own help, whose layout changes between its releases."""
    rows = {}
    for each in command.params:
        if isinstance(each, click.Option) and each.name != "output_format" and not each.hidden:
            choices = "\\|".join(getattr(each.type, "choices", ()))
            kind = "N" if each.type.name.startswith(("integer", "float")) else each.type.name.upper()
            value = "" if each.is_flag else f" {each.metavar or choices or kind}"
            default = f" [default: {each.default}]" if each.show_default else ""
            rows[", ".join(each.opts) + value] = f"{each.help}{default}{' Required.' * each.required}"
    return rows


def command_section(name: str, command: click.Command, shared: dict[str, str]) -> str:
    """An option in `shared` is only named."""
    own = {flag: text for flag, text in options(command).items() if shared.get(flag) != text}
    others = [f"`{flag.split()[0].rstrip(',')}`" for flag in options(command) if flag not in own]
    formats = [each.type.choices for each in command.params if each.name == "output_format"]
    usage = " ".join(["tagcorpus", name, *command.collect_usage_pieces(click.Context(command))[1:]])
    blocks = [f"### {name}", f"`{usage}`", inspect.cleandoc(command.help or "")]
    blocks += [table(("Option", "Meaning"), own)] if own else []
    closing = [f"Formats: {', '.join(choices)}." for choices in formats]
    closing += [f"Also takes {', '.join(others)}."] if others else []
    return "\n\n".join([*blocks, " ".join(closing)]).rstrip()


def commands_page() -> str:
    """The page keeps what stands above the note."""
    every = dict(commands(tagcorpus))
    uses = Counter(row for command in every.values() for row in options(command).items())
    shared = dict(row for row, number in uses.items() if number > 2)
    opening = (Path(__file__).parent / "commands.md").read_text(encoding="utf-8").partition(NOTE)[0]
    blocks = ["## Shared options", table(("Option", "Meaning"), shared), "## Every command"]
    blocks += [command_section(name, command, shared) for name, command in every.items()]
    return opening + "\n\n".join([NOTE, *blocks]) + "\n"


def codes_page() -> str:
    levels = default_registry().inspect.levels
    blocks = [
        f"# Fault codes\n\n{NOTE}",
        "Checks, inspections and `diff` name each fault by one of these. The level is that at which "
        "`inspect` reports it; a code without one needs a spec or a second file. `tagcorpus explain CODE` adds what "
        "a listener suffers, the remedy, and the clauses of WCAG, Matterhorn and PDF/UA.",
    ]
    for topic, codes in groupby(builtin_codes().values(), key=lambda code: code.topic):
        rows = (
            f"| `{code.name}` | {levels.get(code.name, '')} | {code.impact} | {code.meaning} |"
            for code in sorted(codes)
        )
        blocks += [
            f"## {topic}",
            "\n".join(["| Code | Level | Impact | Meaning |", "|---|---|---|---|", *rows]),
        ]
    return "\n\n".join(blocks) + "\n"


def pages() -> dict[str, str]:
    entries = all_entries(default_registry())
    checks = [entry for entry in entries if entry.kind in ("check", "invariant")]
    index = [f"| [`{each.name}`](#{each.name}) | {each.summary} |" for each in checks]
    checks_page = [
        f"# Checks\n\n{NOTE}",
        "[Specs](spec.md) has what they share. `tagcorpus explain NAME` prints any of these entries.",
        "\n".join(["| Key | Passes when |", "|---|---|", *index]),
        *map(section, checks),
    ]
    return {
        "checks.md": "\n\n".join(checks_page) + "\n",
        "codes.md": codes_page(),
        "commands.md": commands_page(),
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
