"""A spec's problems in the terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tagcorpus.cli.formats.text.toned import print_parts
from tagcorpus.engine.evaluation.excerpts import diagnostic_parts
from tagcorpus.engine.ir import Diagnostic

if TYPE_CHECKING:
    from rich.console import Console


def print_diagnostics(console: "Console", diagnostics: Iterable[Diagnostic]) -> None:
    print_parts(console, (part for diagnostic in diagnostics for part in diagnostic_parts(diagnostic)))
