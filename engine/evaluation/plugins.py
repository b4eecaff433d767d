"""Finding the installed packages that add checks."""

import os
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINT_GROUP = "tagcorpus.checks"


def plugin_entry_points() -> "list[EntryPoint]":
    """By name. Most people have none, and to ask the library takes a tenth of the time of scoring a short file."""
    if not _may_have_plugins():
        return []
    from importlib.metadata import entry_points

    points = entry_points(group=ENTRY_POINT_GROUP)
    return sorted((each for each in points if each.module != "tagcorpus.checks"), key=lambda each: each.name)


def _may_have_plugins() -> bool:
    if any(hasattr(finder, "find_distributions") for finder in sys.meta_path if finder is not PathFinder):
        return True
    try:
        return any(map(_names_the_group, sys.path))
    except OSError:  # An archive, perhaps.
        return True


def _names_the_group(folder: str) -> bool:
    with suppress(FileNotFoundError):
        for package in list(os.scandir(folder or ".")):
            if package.name.lower().endswith(("dist-info", "egg-info")):
                with suppress(FileNotFoundError, NotADirectoryError):
                    if ENTRY_POINT_GROUP.encode() in Path(package, "entry_points.txt").read_bytes():
                        return True
    return False
