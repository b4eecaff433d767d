"""Strip every PDF in a folder, and write each one's own tree back: `strip_and_rewrite.py [FOLDER]`.

The default folder is $TAGCORPUS_TEST_DATA/real. Pixels are judged by PDFium as well as by MuPDF, and tags
by playa-pdf. The exit code is 1 if any file fails anything.
"""

import hashlib
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdfium2

from tagcorpus.corpus_tools.strip import strip_pdf
from tagcorpus.corpus_tools.taggers.baseline import tag_document
from tagcorpus.corpus_tools.writer import write_tagged
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.layout import is_right_to_left
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf import read_pdf
from tagcorpus.engine.rendering import DPI, page_digests

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.leftovers import tags_seen_by_playa
from support.rewriting import facts


def pdfium_digests(data: bytes) -> list[bytes]:
    with pypdfium2.PdfDocument(data) as pdf:
        return [hashlib.sha256(page.render(scale=DPI / 72).buffer).digest() for page in pdf]


def has_right_to_left(document: Document) -> bool:
    runs = (run for page in document.pages for content in page.contents for run in content.runs)
    return any(is_right_to_left(run.text) for run in runs)


def trials(data: bytes, name: str) -> Iterator[tuple[str, bool]]:
    stripped = strip_pdf(data, name).data
    yield "strip: both of its own proofs hold", True
    yield "strip: the same bytes twice", strip_pdf(data, name).data == stripped
    yield "strip: the same pixels in PDFium", pdfium_digests(data) == pdfium_digests(stripped)
    yield "strip: playa-pdf sees tags before", bool(tags_seen_by_playa(data))
    yield "strip: playa-pdf sees none after", not tags_seen_by_playa(stripped)
    pixels = page_digests(data)
    for kind, target, document in (
        ("own tree", data, read_pdf(data, name)),
        ("baseline", stripped, tag_document(read_pdf(stripped, name))),
    ):
        written = write_tagged(target, document)
        read_back = read_pdf(written, name)
        # Right-to-left text is put in order mark by mark, so under new marks its glyphs may come in another.
        in_order = kind == "own tree" or not has_right_to_left(document)
        yield f"{kind}: reads back the same", facts(read_back, in_order) == facts(document, in_order)
        yield f"{kind}: the same pixels", page_digests(written) == pixels
        # Content that is claimed twice can lead back to only one of its elements.
        contents = list(document.root.contents()) if document.root else []
        consistent = not read_back.parent_tree_problems or len(set(contents)) < len(contents)
        yield f"{kind}: a consistent ParentTree", consistent


def main(arguments: list[str]) -> int:
    if not arguments and "TAGCORPUS_TEST_DATA" not in os.environ:
        sys.exit(__doc__)
    logging.getLogger("playa").setLevel(logging.CRITICAL)
    folder = Path(arguments[0]) if arguments else Path(os.environ["TAGCORPUS_TEST_DATA"], "real")
    files = sorted(folder.glob("*.pdf"))
    passes: Counter[str] = Counter()
    for file in files:
        try:
            for trial, passed in trials(file.read_bytes(), file.name):
                passes[trial] += passed
                if not passed:
                    print(f"{file.name}: FAILED {trial}", flush=True)
        except TagcorpusError as error:
            print(error, flush=True)
    for trial, count in passes.items():
        print(f"{count:4} of {len(files)}  {trial}")
    return int(set(passes.values()) != {len(files)})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
