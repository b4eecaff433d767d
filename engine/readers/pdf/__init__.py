"""The PDF reader: pikepdf gives objects and raw streams, and the rest is done here."""

from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.reader import read_pdf

__all__ = ["open_pdf", "read_pdf"]
