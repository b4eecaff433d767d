"""Writes the reference pages from the registry, so that they say what `tagcorpus explain` says."""

from pathlib import Path

from tagcorpus.cli.manual import Entry, all_entries
from tagcorpus.engine.evaluation.registry import default_registry

NOTE = "<!-- Written by `make manual`. -->"


def table(head: tuple[str, str], rows: dict[str, str]) -> str:
    cells = (
        f"| `{name}` | {' '.join(text.split()).replace('|', chr(92) + '|')} |" for name, text in rows.items()
    )
    return "\n".join([f"| {head[0]} | {head[1]} |", "|---|---|", *cells])


def section(entry: Entry) -> str:
    keys = [table(("Key", "Meaning"), entry.keys)] if entry.keys else []
    return "\n\n".join([f"## {entry.name}", entry.text, f"```yaml\n{entry.example}\n```", *keys])


def pages() -> dict[str, str]:
    entries = all_entries(default_registry())
    checks = [entry for entry in entries if entry.kind in ("check", "invariant")]
    index = [f"| [`{each.name}`](#{each.name}) | {each.summary} |" for each in checks]
    flags = {each.name: f"{each.summary} {each.text}" for each in entries if each.kind == "flag"}
    checks_page = [
        f"# Checks\n\n{NOTE}",
        "[Specs](spec.md) has what they share. `tagcorpus explain NAME` prints any of these entries.",
        "\n".join(["| Key | Passes when |", "|---|---|", *index]),
        *map(section, checks),
    ]
    flags_page = [
        f"# Review flags\n\n{NOTE}",
        "A [draft](drafting.md) lists these under `review_flags`, where its source looks wrong. They fail nothing.",
        table(("Code", "Raised when"), flags),
    ]
    return {"checks.md": "\n\n".join(checks_page) + "\n", "flags.md": "\n\n".join(flags_page) + "\n"}


if __name__ == "__main__":
    for name, text in pages().items():
        (Path(__file__).parent / name).write_text(text, encoding="utf-8")
