"""All that a package needs to add a check or an inspection. These names are stable; the modules behind them are not."""

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Code, Impact, Place
from tagcorpus.engine.model import Block, Node, View
from tagcorpus.engine.text import squash

__all__ = [
    "Block",
    "CannotEvaluate",
    "Check",
    "Code",
    "Context",
    "Finding",
    "Impact",
    "Manual",
    "Node",
    "Place",
    "Rule",
    "Source",
    "View",
    "Violation",
    "inspection",
    "shapes",
    "squash",
]
