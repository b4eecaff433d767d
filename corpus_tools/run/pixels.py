"""Whether a tagger left the pages looking as they did."""

import json
from contextlib import suppress

from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.corpus_tools.store.work import WorkDir
from tagcorpus.engine import rendering
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Place
from tagcorpus.engine.files import write_whole

PIXELS = "output.pixels"


def compare_with_input(work: WorkDir, expected: bytes, output: bytes) -> Result:
    """The input's pages are rendered once for each version of the renderer; the output's, every time."""
    with suppress(InputError):  # The full comparison says which file is at fault.
        if _input_digests(work, expected) == rendering.page_digests(output):
            return Result(PIXELS, "output", True)
    return compare(expected, output, "input.pdf")


def compare(expected: bytes, output: bytes, name: str, *, if_same: str = "") -> Result:
    try:
        difference = rendering.describe_difference(expected, output, names=(name, "the output"))
    except InputError as error:
        return unproven(str(error))
    if difference is None:
        return Result(PIXELS, "output", True, remark=if_same)
    reason = f"the output does not render as {name} does: {difference.message}"
    return Result.failure(PIXELS, "output", "pixels_changed", reason, Place(difference.page))


def unproven(cause: str) -> Result:
    return Result.unevaluated(PIXELS, "output", cause)


def _input_digests(work: WorkDir, data: bytes) -> object:
    renderer = sha256(f"{rendering.renderer_version()} {rendering.DPI}".encode())[:16]
    path = work.folder("pixels") / f"{sha256(data)}-{renderer}.json"
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes())
    digests = rendering.page_digests(data)
    write_whole(path, json.dumps(digests))
    return digests
