"""One PDF and its spec, as files."""

from pathlib import Path

from tagcorpus.corpus_tools.ingest.rejection import REASON_SUFFIX
from tagcorpus.corpus_tools.review.storage import QueueEntry, SourceFile, SpecStorage
from tagcorpus.corpus_tools.store import layout
from tagcorpus.corpus_tools.store.folder import FolderStore
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits

ONLY_ID = "document"


def spec_beside(pdf: Path) -> Path:
    in_store = pdf.with_name(layout.SPEC)
    return in_store if pdf.name == layout.SOURCE and in_store.is_file() else pdf.with_suffix(".yaml")


class FileStorage(SpecStorage):
    has_queue = False

    def __init__(self, pdf: Path, spec: Path | None, limits: Limits, password: str | None = None) -> None:
        self._original = SourceFile(read_bytes(pdf, limits.file_bytes), pdf.name, password=password)
        spec = spec or spec_beside(pdf)
        if spec.exists() and read_bytes(spec, limits.spec_bytes).startswith(b"%PDF-"):
            raise InputError(f"{spec}: is a PDF, not a spec")
        self._spec = spec.resolve()  # A link stays a link: what it leads to is replaced.
        super().__init__(FolderStore(self._spec.parent), limits)

    def queue(self) -> list[QueueEntry]:
        stored = self.spec(ONLY_ID)
        return [QueueEntry(ONLY_ID, self._original.name, **self.review_state(stored.data) if stored else {})]

    def source_file(self, doc_id: str) -> SourceFile:
        self.spec_key(doc_id)
        return self._original

    def spec_key(self, doc_id: str, *, generated: bool = False) -> str:
        if doc_id != ONLY_ID:
            raise InputError(f"{doc_id}: is not under review")
        return f"{self._spec.stem}.generated{self._spec.suffix}" if generated else self._spec.name

    def reject(self, doc_id: str, reason: str, version: str | None, edited: bytes | None) -> str:
        """The user's own files stay where they are."""
        self.unchanged_spec(doc_id, version)
        key, line = Path(self._original.name).stem + REASON_SUFFIX, f"{reason}\n".encode()
        while not self.store.create(key, line):
            earlier = self.store.get(key)
            if earlier is None:
                raise InputError(f"{self.store.describe(key)}: is in the way, and is not a file")
            if self.store.replace(key, earlier.data + line, earlier.version):
                break
        return f"The reason is in {self.store.describe(key)}. The PDF and its spec are unchanged."
