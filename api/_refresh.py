"""What `pytest --tagcorpus-update` does to one spec file."""

from pathlib import Path

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.drafting.checksums import checksums_in
from tagcorpus.corpus_tools.drafting.replacing import update_file
from tagcorpus.corpus_tools.drafting.updating import Depth
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.files import read_bytes, write_whole
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.protection import is_protected


def refresh_file(file: Path, source: Document, depth: Depth, limits: Limits) -> str | None:
    """Draft a test's spec from the PDF that it has now. Says what it did, if anything, with `{}` for the file.

    The PDF may be another than the spec was drafted from, so only checksums can tell what tagcorpus wrote.
    """
    content = read_bytes(file, limits.spec_bytes) if file.exists() else b""
    if not content.strip():
        write_whole(file, draft_spec(source, strict=depth.strict, portable=depth.portable).text)
        return "drafted {}"
    if is_protected(content):
        return "kept {}: it is reviewed, or does not parse"
    if checksums_in(decode_text(content, str(file))) is None:
        return (
            "kept {}: it has no draft's checksums, so it may be someone's work; delete it to have it drafted"
        )
    update = update_file(file, source, depth, limits)
    return "refreshed {}" if update.new != update.old else None
