"""A small tagger that goes by geometry alone: a floor for other taggers to beat.

It finds paragraphs, headings, lists, figures and repeated margin text. It sees no spec and no earlier tree.
"""

from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.corpus_tools.taggers.baseline.tree import tag_document
from tagcorpus.engine.files import StrPath, write_whole
from tagcorpus.engine.readers import load_source
from tagcorpus.engine.readers.pdf.reader import read_pdf

__all__ = ["tag", "tag_document"]


def tag(input_path: StrPath, output_path: StrPath) -> None:
    data, name = load_source(input_path)
    write_whole(output_path, write_tagged(data, tag_document(read_pdf(data, name))))
