"""Settings: flags, then the environment, then `tagcorpus.toml` or `[tool.tagcorpus]` in `pyproject.toml`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits

BUILT_IN_TYPES = (
    "checklist",
    "financial-schedule",
    "newsletter",
    "catalog",
    "policy-manual",
    "formula-handout",
    "flyer",
    "scanned",
    "form",
    "report",
    "slides-export",
    "other",
)
CONFIG_NAME = "tagcorpus.toml"
PROJECT_NAME = "pyproject.toml"
PASSWORD_VARIABLE = "TAGCORPUS_PASSWORD"


@dataclass(frozen=True, slots=True)
class Config:
    folder: Path
    """Where the file's relative paths start: its own folder, or the current one if there is no file."""
    file: Path | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    """The file's settings, validated."""

    @property
    def limits(self) -> Limits:
        return Limits(**self.values["limits"]) if "limits" in self.values else DEFAULT_LIMITS

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*BUILT_IN_TYPES, *self.values.get("types", ())]))

    def section(self, name: str) -> dict[str, Any]:
        """A validated table, empty if it is absent. `recording` takes in the top-level `wrap`."""
        table = dict(self.values.get(name, {}))
        if name == "recording" and "wrap" in self.values:
            table["wrap"] = [*self.values["wrap"], *table.get("wrap", ())]
        return table

    def path(self, written: str) -> Path:
        """A path as the file gives it."""
        return self.folder / os.path.expanduser(written)  # noqa: PTH111 (pathlib raises on an unknown user)


def load_config(file: Path | None = None) -> Config:
    """Read this file, or the one that TAGCORPUS_CONFIG names, or the nearest one in this repository."""
    named = file or os.environ.get("TAGCORPUS_CONFIG")
    if named:
        path = Path(named).absolute()
        config = _read(path)
        if config is None:
            raise UsageError(f"{path}: has no [tool.tagcorpus] table")
        return config
    here = Path.cwd()
    for folder in (here, *here.parents):
        for name in (CONFIG_NAME, PROJECT_NAME):
            if os.path.lexists(folder / name) and (config := _read(folder / name)):
                return config
        if os.path.lexists(folder / ".git"):
            break
    return Config(here)


def _read(path: Path) -> Config | None:
    from tagcorpus.corpus_tools.config.reading import read_settings

    values = read_settings(path, shared=path.name == PROJECT_NAME)
    return None if values is None else Config(path.parent, path, values)
