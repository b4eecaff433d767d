"""A spec's problems as a compiler shows them: the place, an excerpt and the likely fix."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from tagcorpus.cli.output import one_line
from tagcorpus.engine.spec.ir import Diagnostic

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_COLOURS = {"error": "bold red", "warning": "bold yellow"}
_GUTTER = "bold blue"
_BEFORE, _WIDTH = 60, 110
"""How many characters of a long line are shown before the place, and in all."""


def print_diagnostics(console: "Console", diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        console.print(_render(diagnostic))


def _render(diagnostic: Diagnostic) -> "Text":
    from rich.cells import cell_len
    from rich.text import Text

    line, column, _ = diagnostic.place
    colour, margin = _COLOURS[diagnostic.severity], " " * len(str(line))
    text = Text.assemble(
        (f"{diagnostic.severity}[{diagnostic.code}]", colour),
        (f": {one_line(diagnostic.message)}\n", "bold"),
        (f"{margin}--> ", _GUTTER),
        f"{one_line(diagnostic.file)}:{line}:{column}\n",
    )
    if diagnostic.excerpt.strip() and column <= len(diagnostic.excerpt) + 1:
        before, marked, after = _window(diagnostic)
        text.append(f"{margin} |\n{line} | ", _GUTTER).append(f"{before}{marked}{after}".rstrip() + "\n")
        text.append(f"{margin} | ", _GUTTER).append(" " * cell_len(before))
        text.append("^" * max(cell_len(marked), 1) + "\n", colour)
    if diagnostic.hint:
        text.append(f"{margin} = ", _GUTTER).append("help: ", "bold").append(f"{one_line(diagnostic.hint)}\n")
    return text


def _window(diagnostic: Diagnostic) -> list[str]:
    """The excerpt before, at and after the place, cut to fit a terminal."""
    excerpt, start = diagnostic.excerpt, diagnostic.place.column - 1
    first = max(start - _BEFORE, 0) if len(excerpt) > _WIDTH else 0
    last = first + _WIDTH
    end = min(start + diagnostic.place.length, last)
    before = ("…" if first else "") + excerpt[first:start]
    after = excerpt[end:last] + ("…" if last < len(excerpt) else "")
    return [one_line(part).replace("\t", "    ") for part in (before, excerpt[start:end], after)]
