"""The entry point: finds the command, and turns every error into one sentence and an exit code."""

import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from tagcorpus.cli import commands
from tagcorpus.cli.output import warn
from tagcorpus.engine.errors import TagcorpusError

COULD_NOT_START = 2
INTERRUPTED = 130
CLOSED_PIPE = 141
_BRIEF_COMMANDS = ("score", "walk", "query", "spec", "diff")
"""They keep nearly all that they build until they end, so looking for garbage only costs a quarter of their time."""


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


def run(arguments: Sequence[str]) -> int:
    """Run a command line. A command returns its exit code, or None for 0."""
    words = list(arguments)
    options_end = words.index("--") if "--" in words else len(words)
    debug = "--debug" in words[:options_end]
    words[:options_end] = [word for word in words[:options_end] if word != "--debug"]
    try:
        return _invoke(words)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return COULD_NOT_START
    except (KeyboardInterrupt, click.Abort):
        warn("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return CLOSED_PIPE
    except Exception as error:
        if debug:
            import traceback

            traceback.print_exc()
        warn(f"error: {_describe(error)}")
        if isinstance(error, OSError):
            _discard_output()
        return error.exit_code if isinstance(error, TagcorpusError) else COULD_NOT_START


def _invoke(words: list[str]) -> int:
    with tagcorpus.make_context("tagcorpus", words) as context:
        code: int | None = tagcorpus.invoke(context)
    sys.stdout.flush()
    return code or 0


def _describe(error: Exception) -> str:
    if isinstance(error, TagcorpusError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error} (--debug shows where)"


def _discard_output() -> None:
    """Python flushes standard output at exit, and would report the same error again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _BRIEF_COMMANDS:
        gc.disable()
    code = run(arguments)
    gc.freeze()  # Or Python would free a whole document, object by object, on its way out.
    sys.exit(code)
