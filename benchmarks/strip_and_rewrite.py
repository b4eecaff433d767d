"""Strip every PDF in a folder, and write each one's own tree back.

The default folder is $TAGCORPUS_TEST_DATA/real. Pixels are judged by PDFium as well as by MuPDF, and tags
by playa-pdf. The exit code is 1 if any file fails anything.
"""

import argparse
import hashlib
import itertools
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdfium2

from tagcorpus.corpus_tools.pdf.strip import strip_pdf
from tagcorpus.corpus_tools.pdf.strip.removal import remove_tagging
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.corpus_tools.pdf.writer.objects import save
from tagcorpus.corpus_tools.taggers.baseline import tag_document
from tagcorpus.engine.analysis.layout import is_right_to_left
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.limits import DEFAULT_LIMITS
from tagcorpus.engine.model import Document
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.reader import read_pdf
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


def strip_again(data: bytes, name: str) -> bytes:
    """Without the proofs, which take most of the time."""
    with open_pdf(data, name) as pdf:
        remove_tagging(pdf, False, DEFAULT_LIMITS)
        return save(pdf)


def strip_trials(data: bytes, name: str) -> Iterator[tuple[str, bool]]:
    stripped, report = strip_pdf(data, name)
    yield "strip: removes elements, and both proofs hold", report["removed"]["elements"] > 0
    yield "strip: the same bytes twice", strip_again(data, name) == stripped
    yield "strip: the same pixels in PDFium", pdfium_digests(data) == pdfium_digests(stripped)
    yield "strip: playa-pdf sees no tag", not tags_seen_by_playa(stripped)


def rewrite_trials(data: bytes, name: str) -> Iterator[tuple[str, bool]]:
    stripped = strip_again(data, name)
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


def main() -> int:
    parts = {"strip": strip_trials, "rewrite": rewrite_trials}
    shared = os.environ.get("TAGCORPUS_TEST_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=shared and Path(shared, "real"))
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    files = sorted(arguments.folder.glob("*.pdf")) if arguments.folder else []
    if not files:
        parser.error("name a folder of PDFs")
    logging.getLogger("playa").setLevel(logging.CRITICAL)
    chosen = [parts[arguments.only]] if arguments.only else parts.values()
    passes: Counter[str] = Counter()
    errors = 0
    for trials, file in itertools.product(chosen, files):
        try:
            for trial, passed in trials(file.read_bytes(), file.name):
                passes[trial] += passed
                if not passed:
                    print(f"{file.name}: FAILED {trial}", flush=True)
        except TagcorpusError as error:
            errors += 1
            print(error, flush=True)
    for trial, count in passes.items():
        print(f"{count:4} of {len(files)}  {trial}")
    return int(errors > 0 or set(passes.values()) != {len(files)})


if __name__ == "__main__":
    sys.exit(main())
