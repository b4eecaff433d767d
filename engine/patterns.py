"""Users' regular expressions, run within a time limit."""

import math
import re
import time
from collections.abc import Callable
from typing import TypeVar

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.regexes import lazy_regex

Found = TypeVar("Found")

MAX_UNROLLED = 100_000
"""Compiling writes `x{n}` out n times, with no time limit, so nested counts could take all memory."""

_COUNT = r"\{\s*(\d[\d\s]*)[,}]"
_PART = lazy_regex(rf"{_COUNT}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]?|.", re.DOTALL)
_MAY_HAVE_COMMENTS = lazy_regex(r"\(\?(?:#|\w*x)")


def _unrolled_size(source: str) -> int:
    """About how many parts the pattern has once its least counts are written out."""
    if _MAY_HAVE_COMMENTS.search(source):
        # A comment can hide parentheses, so every count is taken to be inside every other.
        return len(source) + math.prod(map(_times, re.findall(_COUNT, source)))
    groups, last = [0], 0
    for part in _PART.finditer(source):
        if part[0] == "(":
            groups.append(0)
        elif part[1]:
            groups[-1] += last * (_times(part[1]) - 1)
        else:
            last = groups.pop() if part[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
        if groups[-1] > MAX_UNROLLED:
            break
    return sum(groups)


def _times(digits: str) -> int:
    return max(int("".join(digits.split()).lstrip("0")[:12] or 0), 1)


class Pattern:
    """One pattern on one document: all its searches share one allowance of time."""

    __slots__ = ("_compiled", "_left", "_seconds", "source")

    def __init__(self, source: str, seconds: float, *, ignore_case: bool = False) -> None:
        import regex

        self.source = source
        self._seconds = self._left = seconds
        if len(source) > MAX_UNROLLED or _unrolled_size(source) > MAX_UNROLLED:
            raise CannotEvaluate(
                f"bad pattern /{source[:200]}/: with its repeats it is over {MAX_UNROLLED:,} parts long"
            )
        try:
            self._compiled = regex.compile(source, regex.IGNORECASE if ignore_case else 0)
        except Exception as error:  # Odd patterns also raise KeyError, RecursionError and others.
            raise CannotEvaluate(f"bad pattern /{source[:200]}/: {error}") from None

    def search(self, text: str) -> bool:
        return self._timed(lambda seconds: self._compiled.search(text, timeout=seconds) is not None)

    def found_in(self, text: str) -> list[str]:
        """Each part of the text that it matches."""
        return self._timed(
            lambda seconds: [each[0] for each in self._compiled.finditer(text, timeout=seconds)]
        )

    def _timed(self, search: Callable[[float], Found]) -> Found:
        started = time.process_time()
        try:
            if self._left <= 0:
                raise TimeoutError
            return search(self._left)
        except TimeoutError:
            raise CannotEvaluate(
                f"/{self.source}/ ran past the pattern limit of {self._seconds:g} seconds (pattern_seconds)"
            ) from None
        finally:
            self._left -= time.process_time() - started


def pattern_error(source: str) -> tuple[str, int] | None:
    """Why a pattern does not compile, and at which character."""
    try:
        Pattern(source, 0)
    except CannotEvaluate as error:
        position = re.search(r" at position (\d+)(?: \(line.*)?$", str(error))
        if position is None:
            return str(error), 0
        return str(error)[: position.start()], min(int(position[1]), len(source))
    return None
