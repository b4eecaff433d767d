"""The list of fault codes. Each topic's stand in `codes/<topic>.toml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

Topic = Literal[
    "document",
    "headings",
    "text",
    "order",
    "lists",
    "tables",
    "figures",
    "formulas",
    "links",
    "notes",
    "forms",
    "language",
    "artifacts",
    "tree",
]
TOPICS: tuple[Topic, ...] = get_args(Topic)


class Impact(StrEnum):
    """How much a fault costs a screen reader's user. Compare by `rank`, since the values are text."""

    MINOR = "minor"
    MODERATE = "moderate"
    SERIOUS = "serious"
    CRITICAL = "critical"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def weight(self) -> float:
        """How much of its subject's worth a fault takes away."""
        return _WEIGHTS[self]


_WEIGHTS = {Impact.MINOR: 0.25, Impact.MODERATE: 0.5, Impact.SERIOUS: 0.9, Impact.CRITICAL: 1.0}
_RANKS = {impact: rank for rank, impact in enumerate(Impact)}


class Code(NamedTuple):
    """A kind of fault, with its `explain` entry."""

    name: str
    topic: Topic
    impact: Impact
    meaning: str
    effect: str = ""
    """What a listener suffers."""
    remedy: str = ""
    references: Sequence[str] = ()
    """WCAG criteria, Matterhorn checkpoints and PDF techniques."""


class _Catalogue(Mapping[str, Code]):
    """An entry is parsed when it is asked for: most commands need a few of them, or only their names."""

    def __init__(self) -> None:
        folder = Path(__file__).with_name("codes")
        self._tables = {
            table[1 : table.index("]")]: (topic, table)
            for topic in TOPICS
            for table in re.split(r"\n(?=\[)", (folder / f"{topic}.toml").read_text("utf-8"))
        }
        self._parsed: dict[str, Code] = {}

    def __getitem__(self, name: str) -> Code:
        if name not in self._parsed:
            import tomllib

            topic, table = self._tables[name]
            entry = tomllib.loads(table)[name]
            self._parsed[name] = Code(name, topic, Impact(entry.pop("impact")), **entry)
        return self._parsed[name]

    def __contains__(self, name: object) -> bool:
        return name in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)


@cache
def builtin_codes() -> Mapping[str, Code]:
    return _Catalogue()
