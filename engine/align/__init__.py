"""The one aligner behind `flow` and `diff`."""

from tagcorpus.engine.align.exact import exact_text

__all__ = ["exact_text"]
