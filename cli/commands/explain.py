from pathlib import Path

import click

from tagcorpus.cli.options import format_option, output_option
from tagcorpus.cli.output import console_for, emit_json, warn


@click.command("explain")
@click.argument("name", required=False)
@format_option()
@output_option
def command(name: str | None, output_format: str, output: Path | None) -> int:
    """Show the manual entry of a check, key, lint code, result or fault code; with no NAME, list them."""
    from tagcorpus.cli.formats.text.explain import print_entry, print_index
    from tagcorpus.cli.manual import all_entries, entries_named
    from tagcorpus.engine.evaluation.registry import default_registry

    registry = default_registry()
    for problem in registry.problems:
        warn(f"error: {problem}")
    entries = all_entries(registry)
    if name is not None:
        entries = entries_named(name, entries)
    if output_format == "json":
        emit_json({"entries": [entry.to_json() for entry in entries]}, output)
    else:
        with console_for(output) as console:
            if name is None:
                print_index(console, entries)
            else:
                for entry in entries:
                    print_entry(console, entry)
    return 1 if registry.problems else 0
