"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from tagcorpus.cli.output_guard import guarded
from tagcorpus.engine.limits import Limits

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
"""Not checked by click, so that a missing file gets the same one sentence as in the library."""


def format_option(*others: str) -> Callable[[Command], Command]:
    choices = click.Choice(["text", "json", *others])
    return click.option(
        "--format", "output_format", type=choices, default="text", show_default=True, help="How to report."
    )


def output_option(command: Command) -> Command:
    text = "Write to this file, not standard output."
    return click.option("-o", "--output", type=PATH, callback=_unless_dash, help=text)(guarded(command))


def _unless_dash(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    return None if str(path) == "-" else path


def password_option(command: Command) -> Command:
    return click.option(
        "--password", envvar="TAGCORPUS_PASSWORD", show_envvar=True, help="Opens an encrypted PDF."
    )(command)


def configured_limits() -> Limits:
    from tagcorpus.corpus_tools.config import load_config

    return load_config().limits


def data_options(command: Command) -> Command:
    """`--data` and `--var`, for a command that loads a spec. It gets them as one argument, `data`."""

    @wraps(command)
    def with_data(*args: Any, data_file: Path | None, variables: tuple[str, ...], **options: Any) -> Any:
        data = None
        if data_file is not None or variables:
            from tagcorpus.engine.spec.data import read_data

            data = read_data(data_file, variables, configured_limits())
        return command(*args, data=data, **options)

    one = click.option(
        "--var", "variables", multiple=True, metavar="NAME=VALUE", help="One value for a template."
    )
    whole = click.option(
        "--data", "data_file", type=PATH, help="JSON or YAML with the values for a template."
    )
    return cast(Command, whole(one(with_data)))
