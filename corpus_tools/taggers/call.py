"""The process in which a Python tagger is called: `python -m … MODULE:FUNCTION INPUT OUTPUT RESULT`."""

import functools
import importlib
import json
import os
import sys
import traceback
from collections.abc import Coroutine, Mapping
from pathlib import Path
from typing import Any


def _as_result(returned: Any) -> str | None:
    """What a function returns is its result, unless it is something else, such as the output's path."""
    if isinstance(returned, str):
        return returned if returned.lstrip().startswith("{") else None
    if (
        isinstance(returned, tuple)
        and not hasattr(returned, "passed")
        and any(each is False for each in returned)
    ):
        raise TypeError(
            f'the tagger returned {returned!r:.80}; to report failure, return {{"passed": False}}'
        )
    if isinstance(returned, bool):
        returned = {"passed": returned}
    elif hasattr(returned, "passed"):
        returned = {name: getattr(returned, name, None) for name in ("passed", "route", "pixel_baseline")}
    return json.dumps(dict(returned), default=str) if isinstance(returned, Mapping) else None


def _call(target: str, input_path: str, output_path: str, result_path: str) -> None:
    module, _, name = target.partition(":")
    function: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))
    returned = function(Path(input_path), Path(output_path))
    if isinstance(returned, Coroutine):
        import asyncio

        returned = asyncio.run(returned)
    if (result := _as_result(returned)) is not None:
        Path(result_path).write_text(result, encoding="utf-8")


def _main() -> None:
    arguments, sys.argv[1:] = sys.argv[1:], []
    try:
        _call(*arguments)
    except SystemExit:
        raise
    except BaseException:
        sys.stdout.flush()  # So that the exception is the last thing in the log.
        traceback.print_exc()
        sys.stderr.flush()
        os._exit(1)  # Threads that the tagger left running would keep the process alive.


if __name__ == "__main__":
    _main()
