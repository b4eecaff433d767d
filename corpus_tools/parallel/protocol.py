"""What passes between a worker and the process that feeds it."""

import pickle
import signal
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Lost:
    """Stands for the value of an item whose worker died."""

    reason: str

    @classmethod
    def from_exit(cls, code: int | None) -> "Lost":
        return cls(f"the worker process {describe_exit(code or 0)}")


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"exited with code {code}"
    try:
        return f"was killed by {signal.Signals(-code).name}"
    except ValueError:
        return f"was killed by signal {-code}"


def answer(function: Callable[[Any], Any], item: Any) -> bytes:
    """Call the function, and pack its value or its exception."""
    try:
        return pickle.dumps((function(item), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        try:
            packed = pickle.dumps((None, error))
            pickle.loads(packed)
        except Exception:
            packed = pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return packed


def unpack(packed: bytes) -> Any:
    value, error = pickle.loads(packed)
    if error is not None:
        raise error
    return value
