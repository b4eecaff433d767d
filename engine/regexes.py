"""Our own regular expressions. A run uses few of them, and each takes up to a millisecond to compile."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but on first use."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
