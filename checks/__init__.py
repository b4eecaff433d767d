"""The built-in checks and inspections. Each is imported when a spec names it."""

from functools import partial
from importlib import import_module
from typing import Any

from tagcorpus.engine.evaluation.check import Check
from tagcorpus.engine.evaluation.inspection import InspectCheck, Inspection
from tagcorpus.engine.evaluation.registry import Promised

# The module that has the `CHECK` of each key.
_TOP = {
    "document": "document",
    "outline": "outline",
    "figures": "figures",
    "tables": "tables",
    "lists": "lists",
    "formulas": "formulas",
    "flow": "flow",
    "links": "links",
    "notes": "notes",
    "languages": "languages",
    "captions": "captions",
    "toc": "toc",
    "forms": "forms",
    "details": "details",
    "assert": "assertions",
}
_INVARIANTS = {
    "no_element_spans_columns": "columns",
    "no_duplicate_text": "no_duplicate_text",
    "words_intact": "words_intact",
    "no_extra": "no_extra",
    "not_in_role": "not_in_role",
    "margin_text_is_artifact": "margins",
    "reading_order": "reading_order",
    "order_follows_layout": "order_follows_layout",
    "tree_text_coverage": "tree_text_coverage",
    "counts": "counts",
    "opaque_text": "opaque_text",
    "parent_tree_consistent": "parent_tree",
    "no_new_faults": "no_new_faults",
}


def builtin_checks() -> list[Promised]:
    return [
        *(Promised(key, "top", partial(_check_in, module)) for key, module in _TOP.items()),
        *(Promised(key, "invariants", partial(_check_in, module)) for key, module in _INVARIANTS.items()),
        Promised(InspectCheck.key, "top", _inspections),
    ]


def _check_in(module: str) -> list[Check[Any]]:
    return [import_module(f"{__name__}.{module}").CHECK]


def _inspections() -> list[Inspection]:
    from tagcorpus.checks.inspections import builtin_inspections

    return builtin_inspections()
