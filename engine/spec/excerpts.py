"""Moved to `tagcorpus.engine.evaluation.excerpts`."""

from tagcorpus.engine.evaluation.excerpts import diagnostic_parts

__all__ = ["diagnostic_parts"]
