"""The built-in checks: each module that has a `CHECK`, and the inspections. They register as any plugin does."""

import importlib
import pkgutil
from typing import Any

from tagcorpus.checks.inspections import builtin_inspections
from tagcorpus.engine.evaluation.check import Check
from tagcorpus.engine.evaluation.inspection import Inspection


def builtin_checks() -> list[Check[Any] | Inspection]:
    modules = [
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    ]
    checks = [module.CHECK for module in modules if hasattr(module, "CHECK")]
    return [*checks, *builtin_inspections()]
