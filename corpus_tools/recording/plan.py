"""What the workers of one run share, and what each document used."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Plan:
    """A plan holds no credential: each worker reads its own environment."""

    settings: Mapping[str, Any]
    mode: str
    budget: float
    run_id: str
    base_dir: Path
    journal_folder: Path
    pythonpath: tuple[Path, ...] = ()
    budget_folder: Path | None = None
    """There is none in a replay."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Usage:
    live_calls: int = 0
    replayed_calls: int = 0
    cost: float = 0.0
    unused: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
