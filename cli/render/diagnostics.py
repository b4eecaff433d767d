"""A spec's problems in the terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tagcorpus.cli.output import one_line
from tagcorpus.engine.spec.excerpts import diagnostic_parts
from tagcorpus.engine.spec.ir import Diagnostic

if TYPE_CHECKING:
    from rich.console import Console

_STYLES = {"error": "bold red", "warning": "bold yellow", "strong": "bold", "gutter": "bold blue"}


def print_diagnostics(console: "Console", diagnostics: Iterable[Diagnostic]) -> None:
    from rich.segment import Segment, Segments
    from rich.style import Style

    styles = {tone: Style.parse(style) for tone, style in _STYLES.items()}
    parts = (part for diagnostic in diagnostics for part in diagnostic_parts(diagnostic, one_line))
    console.print(Segments(Segment(text, styles.get(tone)) for text, tone in parts), end="")
