from pathlib import Path

import click

from tagcorpus.cli.options import format_option, output_option
from tagcorpus.cli.output import emit_json, warn


@click.command("schema")
@format_option()
@output_option
def command(output_format: str, output: Path | None) -> int:
    """Print the spec's JSON Schema, plugins included.

    Editors complete and check a draft once `-o tagcorpus.schema.json` has put it beside the spec.
    """
    from tagcorpus.engine.evaluation.registry import default_registry
    from tagcorpus.engine.spec.schema import SCHEMA_FILE, spec_schema

    registry = default_registry()
    emit_json(spec_schema(registry), output / SCHEMA_FILE if output and output.is_dir() else output)
    for problem in registry.problems:
        warn(f"error: {problem}")
    return 1 if registry.problems else 0
