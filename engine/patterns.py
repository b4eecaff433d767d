"""Users' regular expressions, run within a time limit."""

import time

from tagcorpus.engine.errors import CannotEvaluate


class Pattern:
    """One pattern on one document: all its searches share one allowance of time."""

    __slots__ = ("_compiled", "_left", "_seconds", "source")

    def __init__(self, source: str, seconds: float, *, ignore_case: bool = False) -> None:
        import regex

        self.source = source
        self._seconds = self._left = seconds
        try:
            self._compiled = regex.compile(source, regex.IGNORECASE if ignore_case else 0)
        except (regex.error, RecursionError, OverflowError, ValueError) as error:
            raise CannotEvaluate(f"bad pattern /{source}/: {error}") from None

    def search(self, text: str) -> bool:
        started = time.process_time()
        try:
            if self._left <= 0:
                raise TimeoutError
            return self._compiled.search(text, timeout=self._left) is not None
        except TimeoutError:
            raise CannotEvaluate(
                f"/{self.source}/ ran past the pattern limit of {self._seconds:g} seconds (pattern_seconds)"
            ) from None
        finally:
            self._left -= time.process_time() - started
