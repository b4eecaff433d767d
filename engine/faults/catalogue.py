"""The list of fault codes. Each topic's stand in `codes/<topic>.toml`."""

import tomllib
from collections.abc import Mapping, Sequence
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


@cache
def builtin_codes() -> Mapping[str, Code]:
    folder = Path(__file__).with_name("codes")
    return {
        name: Code(name, topic, Impact(entry.pop("impact")), **entry)
        for topic in TOPICS
        for name, entry in tomllib.loads((folder / f"{topic}.toml").read_text("utf-8")).items()
    }
