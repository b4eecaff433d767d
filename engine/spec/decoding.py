"""Moved to `tagcorpus.engine.decoding`."""

from tagcorpus.engine.decoding import decode_text, normalise_text

__all__ = ["decode_text", "normalise_text"]
