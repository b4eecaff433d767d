from importlib.util import find_spec

import click

from tagcorpus.cli.options import configured_limits
from tagcorpus.engine.errors import UsageError


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)  # Some editors always pass it.
def command() -> None:
    """Run the language server for specs, on standard input and output. An editor starts it."""
    if find_spec("pygls") is None:
        raise UsageError("the language server needs pygls: install tagcorpus[lsp]")
    from tagcorpus.cli.lsp.server import serve

    serve(configured_limits())
