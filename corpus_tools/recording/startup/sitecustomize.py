"""Starts wrapping in a tagger's Python, which need not have tagcorpus installed."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path

_HERE = Path(__file__).parent


def _run(spec: "importlib.machinery.ModuleSpec | None") -> None:
    if spec and spec.loader:
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


if __name__ == "sitecustomize":
    _run(importlib.util.spec_from_file_location("_tagcorpus_wrapping", _HERE.parent / "wrapping/__init__.py"))
    importlib.import_module("_tagcorpus_wrapping.imports").install()
    # This file hides the environment's own, if it has one.
    _run(
        importlib.machinery.PathFinder.find_spec(__name__, [path for path in sys.path if Path(path) != _HERE])
    )
