"""The entry point: turns every error into one sentence and an exit code.

It imports the rest only once it can catch Ctrl-C, since imports are much of a brief command's time.
"""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

COULD_NOT_START = 2
INTERRUPTED = 130
CLOSED_PIPE = 141
_BRIEF_COMMANDS = ("score", "inspect", "walk", "query", "spec", "diff")
"""They keep nearly all that they build until they end, so looking for garbage only costs a quarter of their time."""


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit code."""
    words = list(arguments)
    options_end = words.index("--") if "--" in words else len(words)
    debug = "--debug" in words[:options_end]
    words[:options_end] = [word for word in words[:options_end] if word != "--debug"]
    try:
        from tagcorpus.cli.group import invoke

        code = invoke(words)
        sys.stdout.flush()
    except BrokenPipeError:
        return CLOSED_PIPE
    except (Exception, KeyboardInterrupt) as error:
        code, message = (INTERRUPTED, "interrupted") if _is_interruption(error) else _explain(error, debug)
        with suppress(OSError):
            print(message, file=sys.stderr)
    return code


def _is_interruption(error: BaseException | None) -> bool:
    """An import or a library may wrap Ctrl-C in an error of its own."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _explain(error: BaseException, debug: bool) -> tuple[int, str]:
    import traceback

    from tagcorpus.engine.errors import TagcorpusError
    from tagcorpus.engine.toned import printable

    code = COULD_NOT_START
    if isinstance(error, TagcorpusError):
        code, cause = error.exit_code, str(error)
    elif isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    elif isinstance(error, MemoryError):
        cause = "out of memory"
    else:
        cause = f"unexpected {type(error).__name__}: {error} (--debug shows where)"
    return code, printable("".join(traceback.format_exception(error) if debug else ()) + f"error: {cause}")


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by the caller. `print` would mix messages into the output.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w"))
        if hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(errors="backslashreplace")


def _discard_what_cannot_be_written() -> None:
    """Python flushes both streams at exit, and would report the same error again with a code of its own."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def main() -> None:
    _prepare_streams()
    arguments = sys.argv[1:]
    try:
        if arguments and arguments[0] in _BRIEF_COMMANDS:
            gc.disable()
            from tagcorpus.engine.cores import using_cores

            with using_cores():
                code = run(arguments)
        else:
            code = run(arguments)
    except KeyboardInterrupt:  # A second one, or one while an error was told.
        code = INTERRUPTED
    except MemoryError:  # Too little was left even to tell an error.
        code = COULD_NOT_START
        with suppress(OSError):
            os.write(2, b"error: out of memory\n")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Nothing is left to undo.
    _discard_what_cannot_be_written()
    gc.freeze()  # Or Python would free a whole document, object by object, on its way out.
    sys.exit(code)
