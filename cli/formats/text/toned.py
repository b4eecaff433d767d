"""The colour of each tone."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tagcorpus.engine.toned import Part, Tone

if TYPE_CHECKING:
    from rich.console import Console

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
