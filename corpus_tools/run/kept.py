"""What the work folder keeps of one document. Files are named by their content, so no run replaces another's."""

import os
from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path

from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.corpus import Corpus
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.files import read_bytes, write_whole

OUTPUT, SPEC, LOG, PIXEL_BASELINE = ".pdf", ".spec", ".log", ".pixel-baseline"
SOURCE_AS_READ = ".source"
"""It is large, and another is made only by another tagcorpus, so only the last is kept."""
_LATEST_NAMES = {OUTPUT: "output.pdf", SPEC: "spec.yaml", LOG: "tagger.log"}
_DEFAULT_VERSIONS = 10


def versions_kept(corpus: Corpus) -> int:
    count: int = corpus.config.values.get("keep", _DEFAULT_VERSIONS)
    return count


def read_unchanged(
    paths: Iterable[str | Path | None], digest: str | None, limit: int
) -> tuple[Path, bytes] | None:
    """The first of these files that has this SHA-256. A report may come from anywhere, and name any file."""
    for path in map(Path, filter(None, paths)):
        with suppress(InputError, OSError, ValueError):
            if path.is_file() and sha256(data := read_bytes(path, limit)) == digest:
                return path, data
    return None


class KeptFiles:
    def __init__(self, corpus: Corpus, doc_id: str) -> None:
        self._corpus = corpus
        self.folder = corpus.work.root / "outputs" / doc_id

    @classmethod
    def of_all(cls, corpus: Corpus, but: Container[str]) -> list["KeptFiles"]:
        """Those of every other document. The work folder may hold the user's own folders too."""
        names = (each.parent.name for each in (corpus.work.root / "outputs").glob("*/kept"))
        return [cls(corpus, name) for name in names if name not in but]

    def path(self, digest: str, suffix: str) -> Path:
        return self.folder / "kept" / f"{digest}{suffix}"

    def read(self, digest: str | None, suffix: str) -> bytes | None:
        path = self.path(digest or "", suffix)
        found = read_unchanged([path], digest, self._corpus.config.limits.file_bytes)
        return found and found[1]

    def keep(self, data: bytes, suffix: str) -> Path:
        path = self.path(sha256(data), suffix)
        if self.read(path.stem, suffix) is None or not touched(path):
            self.write(path, data)
        return path

    def write(self, path: Path, data: bytes) -> None:
        self._corpus.work.folder("outputs")
        write_whole(path, data)

    def keep_earlier_output(self) -> None:
        """Version 1 kept an output only under its plain name, and the baseline may need it."""
        with suppress(InputError):
            if not (self.folder / "kept").exists():
                self.keep(
                    read_bytes(self.folder / _LATEST_NAMES[OUTPUT], self._corpus.config.limits.file_bytes),
                    OUTPUT,
                )

    def show_as_latest(self, *paths: str | None) -> None:
        """Gives these files their plain names, such as `output.pdf`, and takes those names from all others."""
        latest = {Path(path).suffix: path for path in paths if path}
        for suffix, name in _LATEST_NAMES.items():
            # They are a convenience: a file system may have no links, or a run be racing.
            with suppress(OSError):
                (self.folder / name).unlink(missing_ok=True)
                if suffix in latest:
                    os.link(latest[suffix], self.folder / name)

    def prune(self) -> None:
        """Of each kind of file, leaves those that were used last."""
        kinds = defaultdict(list)
        with suppress(OSError):
            for path in (self.folder / "kept").glob("[!.]*"):
                kinds[path.suffix].append((path.stat().st_mtime_ns, path))
            for suffix, files in kinds.items():
                count = 1 if suffix == SOURCE_AS_READ else versions_kept(self._corpus)
                for _, path in sorted(files, reverse=True)[count:]:
                    path.unlink(missing_ok=True)


def touched(path: Path) -> bool:
    try:
        os.utime(path)
    except OSError:
        return False
    return True
