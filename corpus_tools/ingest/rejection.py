"""Keeping a file that cannot be in the corpus, with the reason, and overwriting nothing."""

import re
from collections.abc import Iterator
from itertools import count

from tagcorpus.corpus_tools.ingest.candidates import stem
from tagcorpus.corpus_tools.ingest.preparing import Submission
from tagcorpus.corpus_tools.store import Store, layout
from tagcorpus.corpus_tools.store.base import sha256

REASON_SUFFIX = ".reason.txt"

# File systems allow 255 bytes, and a hash and a suffix may follow.
_STEM_BYTES = 200


def reject(store: Store, source: bytes, submission: Submission, reason: str) -> str:
    """The key at which the file is now kept."""
    return next(
        f"{base}.pdf"
        for base in _bases(submission, sha256(source))
        if _keep_at(store, base, source, submission.notes, f"{reason}\n".encode())
    )


def _bases(submission: Submission, digest: str) -> Iterator[str]:
    name = (
        re.sub(r"[\x00-\x1f/\\]", "_", stem(submission.name)).encode()[:_STEM_BYTES].decode(errors="ignore")
    )
    base = f"{layout.REJECTED}{submission.type}/{name}"
    yield base
    yield f"{base}-{digest[: layout.ID_HASH_DIGITS]}"
    yield from (f"{base}-{digest[: layout.ID_HASH_DIGITS]}-{number}" for number in count(2))


def _keep_at(store: Store, base: str, source: bytes, notes: bytes | None, reason: bytes) -> bool:
    """False if the name is another file's. Finding the same bytes there means that the work was begun."""
    if store.read(base + REASON_SUFFIX) not in (None, reason) and store.read(f"{base}.pdf") != source:
        return False
    if store.read(f"{base}.txt") not in (None, notes) and (notes or store.read(f"{base}.pdf") != source):
        return False
    for key, data in ((f"{base}.pdf", source), (f"{base}.txt", notes)):
        if data is not None and not store.create(key, data) and store.read(key) != data:
            return False
    store.create(base + REASON_SUFFIX, reason)
    return True
