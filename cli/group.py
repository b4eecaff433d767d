"""The `tagcorpus` command, which finds the others."""

import importlib
import io
import pkgutil

import click

from tagcorpus.cli import commands
from tagcorpus.cli.output import warn


class _LazyCommands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(found.name for found in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tagcorpus", prog_name="tagcorpus")
@click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an error.")
def tagcorpus() -> None:
    """State what a PDF's tag tree must say, and score any tagger's output against it."""


def invoke(words: list[str]) -> int:
    """A command returns its exit code, or None for 0."""
    try:
        with tagcorpus.make_context("tagcorpus", words) as context:
            code: int | None = tagcorpus.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show(shown := io.StringIO())
        warn(shown.getvalue().rstrip())  # It may quote a file's name, with control codes.
        return error.exit_code
    return code or 0
