"""Whether a tagger left the pages looking as they did."""

from collections.abc import Sequence

from tagcorpus.corpus_tools.run.cache import Cache
from tagcorpus.corpus_tools.store.base import sha256
from tagcorpus.engine import rendering
from tagcorpus.engine.errors import InputError, LimitError
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.faults import Place
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Problem

PIXELS = "output.pixels"


def compare(
    cache: Cache,
    expected: bytes,
    name: str,
    output: bytes,
    *,
    limits: Limits,
    unread: Sequence[Problem],
    if_same: str = "",
) -> Result:
    """`expected` is rendered once for each version of the renderer.

    Raises `LimitError` if a page takes too much.
    """
    try:
        difference = rendering.describe_difference(
            expected,
            output,
            names=(name, "the output"),
            limits=limits,
            unread=unread,
            expected_digests=cache.value(
                "digests",
                (sha256(expected), rendering.renderer_version()),
                lambda: rendering.page_digests(expected, name=name, limits=limits),
            ),
        )
    except InputError as error:
        if isinstance(error, LimitError) and not unread:  # What is unread has a result that says more.
            raise
        return unproven(str(error))
    if difference is None:
        return Result(PIXELS, "output", True, remark=if_same)
    reason = f"the output does not render as {name} does: {difference.message}"
    return Result.failure(PIXELS, "output", "pixels_changed", reason, Place(difference.page))


def unproven(cause: str) -> Result:
    return Result.unevaluated(PIXELS, "output", cause)
