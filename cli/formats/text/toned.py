"""The colour of each tone."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tagcorpus.cli.output import emit, new_console
from tagcorpus.engine.toned import Part, Tone

if TYPE_CHECKING:
    from rich.console import Console

_ASK_FOR_COLOUR = ("FORCE_COLOR", "TTY_COMPATIBLE")
_STYLES: dict[Tone, str] = {
    "good": "green",
    "passed": "bold green",
    "error": "bold red",
    "warning": "bold yellow",
    "excused": "yellow",
    "strong": "bold",
    "faint": "dim",
    "gutter": "bold blue",
}


def print_parts(console: "Console", parts: Iterable[Part]) -> None:
    from rich.segment import Segment, Segments
    from rich.style import Style

    styles = {tone: Style.parse(style) for tone, style in _STYLES.items()}
    console.print(Segments(Segment(text, styles.get(tone)) for text, tone in parts), end="")


def emit_parts(parts: Iterable[Part], output: Path | None) -> None:
    """To a file or standard output. Importing rich takes as long as scoring a page, so plain text does without."""
    if output is None and (sys.stdout.isatty() or any(map(os.environ.get, _ASK_FOR_COLOUR))):
        print_parts(new_console(), parts)
    elif output is None:
        sys.stdout.write("".join(text for text, _ in parts))
    else:
        emit("".join(text for text, _ in parts), output)
