"""OpenDataLoader PDF's auto-tagger, from the `opendataloader-pdf` package. It needs Java."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tagcorpus.engine.errors import TagcorpusError, UsageError
from tagcorpus.engine.files import StrPath, read_bytes, write_whole

_PROGRAM = "opendataloader-pdf"
_LOG_EXCERPT = 500


def command() -> list[str]:
    """How to start it. Raises `UsageError` if something that it needs is not installed."""
    if importlib.util.find_spec("opendataloader_pdf"):
        words = [sys.executable, "-m", "opendataloader_pdf"]
    elif found := shutil.which(_PROGRAM):
        words = [found]
    else:
        raise UsageError(f"the opendataloader tagger is not installed: pip install {_PROGRAM}")
    if not shutil.which("java"):
        raise UsageError("the opendataloader tagger needs Java, and there is no `java` on PATH")
    return words


def tag(input_path: StrPath, output_path: StrPath) -> None:
    words = command()
    with tempfile.TemporaryDirectory(prefix="tagcorpus-") as folder:
        # It goes by a file's extension, and would take some names for options.
        Path(folder, "in.pdf").write_bytes(read_bytes(input_path))
        done = subprocess.run(
            [*words, "-q", "-f", "tagged-pdf", "-o", "out", "in.pdf"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        written = list(Path(folder, "out").glob("*.pdf"))
        if done.returncode or len(written) != 1:
            outcome = f"exited with {done.returncode}" if done.returncode else "wrote no PDF"
            log = " ".join(done.stdout.decode(errors="replace").split())[-_LOG_EXCERPT:]
            raise TagcorpusError(f"{input_path}: {_PROGRAM} {outcome}{log and ': '}{log}")
        write_whole(output_path, written[0].read_bytes())
