"""Where results and messages go. Text from a document or a spec never acts on the terminal."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagcorpus.engine.files import write_whole
from tagcorpus.engine.toned import one_line as one_line
from tagcorpus.engine.toned import printable as printable

if TYPE_CHECKING:
    from rich.console import Console


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def emit(text: str, output: Path | None) -> None:
    """Write a finished report to the file that `-o` named, or to standard output."""
    if output is None:
        if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
            # `> spec.yaml` must give the same file as `-o spec.yaml`, whatever the locale.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        sys.stdout.write(text)
    else:
        write_whole(output, text)


def emit_json(value: Any, output: Path | None) -> None:
    try:
        text = json.dumps(value, indent=2, allow_nan=False)
    except RecursionError:
        text = "".join(_deep_json(value))
    emit(text + "\n", output)


def _deep_json(value: Any) -> Iterator[str]:
    """`json` recurses on depth, and a tree may be nested deeper than Python allows."""
    pending: list[tuple[str, Any]] = [("", value)]
    closing = object()
    while pending:
        prefix, item = pending.pop()
        yield prefix
        if isinstance(item, dict | list | tuple):
            is_object = isinstance(item, dict)
            names = [json.dumps(str(name)) + ":" for name in item] if is_object else [""] * len(item)
            values = item.values() if isinstance(item, dict) else item
            members = [("," * bool(n) + names[n], member) for n, member in enumerate(values)]
            yield "{" if is_object else "["
            pending += [("}" if is_object else "]", closing), *reversed(members)]
        elif item is not closing:
            yield json.dumps(item)


def new_console(**options: Any) -> "Console":
    """Reads no markup: style with `rich.text.Text`, and pass users' text through `printable`."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    return PipeAwareConsole(markup=False, emoji=False, highlight=False, soft_wrap=True, **options)


@contextmanager
def console_for(output: Path | None) -> Iterator["Console"]:
    """A console on standard output, or one whose text goes whole to the file that `-o` named."""
    if output is None:
        yield new_console()
        return
    buffer = io.StringIO()
    yield new_console(file=buffer, force_terminal=False, width=120)
    write_whole(output, buffer.getvalue())
