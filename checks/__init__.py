"""The built-in checks: each module that has a `CHECK`. They register as any plugin does."""

import importlib
import pkgutil
from typing import Any

from tagcorpus.engine.evaluation.check import Check


def builtin_checks() -> list[Check[Any]]:
    modules = [
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    return [module.CHECK for module in modules if hasattr(module, "CHECK")]
