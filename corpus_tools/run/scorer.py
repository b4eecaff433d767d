"""Which tagcorpus scores: two runs can be compared fault by fault only if the same one scored both."""

import hashlib
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module, metadata
from pathlib import Path

from tagcorpus.engine.evaluation.plugins import plugin_entry_points
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.limits import Limits

_PACKAGES = ("tagcorpus.grammar", "tagcorpus.engine", "tagcorpus.checks", "tagcorpus.corpus_tools.run")
_NO_SAY_IN_RESULTS = ("boto3", "bottle", "click", "h11", "jinja2", "rich")


@cache
def scorer_id(limits: Limits) -> str:
    """A digest of the code that scores, the plugins and the limits. A checkout's version would not tell."""
    registry = default_registry()
    modules = {type(check).__module__.partition(".")[0] for check in registry.checks.values()}
    points = plugin_entry_points()
    # An inspection has no class of its own to be found by. A plugin that did not load is among the problems.
    modules |= {each.module.partition(".")[0] for each in points if each.module in sys.modules}
    plugins = [f"{each.value} {each.dist and each.dist.version}" for each in points]
    digest = hashlib.sha256(
        repr((limits, sorted(plugins), list(registry.checks), registry.problems)).encode()
    )
    for name in (*_PACKAGES, *sorted(modules - {"tagcorpus"})):
        for file in _files_of(name):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def has_plugins() -> bool:
    return bool(plugin_entry_points())


def _files_of(name: str) -> Iterator[Path]:
    module = sys.modules.get(name) or import_module(name)
    found = (each for folder in getattr(module, "__path__", ()) for each in sorted(Path(folder).rglob("*")))
    for file in (Path(getattr(module, "__file__", None) or ""), *found):
        if "__pycache__" not in file.parts and file.is_file() and not file.name.startswith("."):
            yield file


@cache
def library_versions() -> dict[str, str]:
    versions = {"python": sys.version.split()[0]}
    required = (each for each in metadata.requires("tagcorpus") or () if "extra ==" not in each)
    names = (re.split(r"[^\w.-]", each)[0].lower() for each in required)
    for name in (
        "tagcorpus",
        *(name for name in names if name not in _NO_SAY_IN_RESULTS),
        "opendataloader-pdf",
    ):
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions
