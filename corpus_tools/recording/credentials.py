"""Keeping credentials out of everything that is stored or shown."""

import re
from collections.abc import Mapping

MASK = "***"
_SECRET_NAME = re.compile(
    r"SECRET|PASSW(OR)?D|CREDENTIAL|(API|ACCESS|ROLE|PRIVATE)_?KEY|(^|_)TOKEN(_BEDROCK)?$", re.IGNORECASE
)
_RANDOM_LOOKING = re.compile(r"[A-Za-z0-9]{20}")
# Masking a short or ordinary word would change answers that merely use it.
_ORDINARY = re.compile(r".{0,7}|[A-Za-z][a-z]{0,14}|\d{0,15}|[/~].*/.*\.\w+|https?://[^@]*", re.DOTALL)


class Secrets:
    def __init__(self) -> None:
        self._values: tuple[str, ...] = ()

    def add(self, *values: str | None) -> None:
        found = {value for value in values if value and not _ORDINARY.fullmatch(value)}
        self._values = tuple(sorted(found.union(self._values), key=len, reverse=True))

    def add_variables(self, variables: Mapping[str, str]) -> None:
        for name, value in variables.items():
            if _SECRET_NAME.search(name) or (name.upper().endswith("_KEY") and _RANDOM_LOOKING.search(value)):
                self.add(value.strip())

    def scrub(self, text: str) -> str:
        for value in self._values:
            text = text.replace(value, MASK)
        return text

    def scrub_bytes(self, data: bytes) -> bytes:
        for value in self._values:
            data = data.replace(value.encode("utf-8", "surrogateescape"), MASK.encode())
        return data
