"""Subjects say what is wrong in terms that hold for any tagging of the same pages."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

from tagcorpus.engine.geometry import NO_BOX, Box
from tagcorpus.engine.model import Annotation, Content, Passage

Subject = tuple[str | int | tuple[str | int, ...], ...]
"""Steps from a whole to its part: `(("row", 3), ("cell", 1))`. The empty one is the whole assertion.

A step counts in the spec or stands on the page. It never counts in the tree, and never holds a document's text.
"""


def subject_id(subject: Subject) -> str:
    """The opaque form of a subject, from which `wholes_of` can still tell what it is part of."""
    return ".".join(map(_digest, subject))


def wholes_of(subject: str) -> list[str]:
    """The ids of all that a subject is part of, the outermost first."""
    steps = subject.split(".")
    return [".".join(steps[:count]) for count in range(1, len(steps))]


def spot_of(subject: str, pages: Iterable[int]) -> str | None:
    """The steps of a subject that stand on one of these pages. They are the same whichever assertion has it."""
    starts = {_digest(("page", page)) for page in pages}
    return next((f"{page}.{spot}" for page, spot in pairwise(subject.split(".")) if page in starts), None)


def is_whole(subject: str) -> bool:
    """Whether a subject is all of its assertion."""
    return "." not in subject


@lru_cache(4096)
def _digest(step: object) -> str:
    return blake2b(repr(step).encode(), digest_size=6).hexdigest()


def painted_subject(at: Passage | Content | Annotation) -> Subject:
    """The page and the spot at which something starts to paint, whatever its tags and its order."""
    if isinstance(at, Annotation):
        return _spot(at.page, at.box) if at.box else (("page", at.page), ("annotation", at.index))
    contents = [at] if isinstance(at, Content) else [piece.content for piece in at.pieces]
    runs = [run for content in contents for run in content.runs if run.page and run.text.strip()]
    if runs:
        top = min((run.page, -round(run.box[1])) for run in runs)
        line = (run for run in runs if (run.page, -round(run.box[1])) == top)
        return _spot(top[0], min(glyph.box for run in line for glyph in run.glyphs() if glyph.text.strip()))
    drawn = [(each.page, each.visible) for content in contents for each in content.graphics if each.visible]
    if drawn:
        return _spot(*min(drawn))
    annotations: list[Annotation] = getattr(at, "annotations", [])
    if annotations:
        return painted_subject(min(annotations, key=lambda each: (each.page, each.box or NO_BOX, each.index)))
    # Without pages only the text tells blocks apart.
    return (("page", at.page or 0), ("text", _digest("".join("".join(c.painted for c in contents).split()))))


def _spot(page: int, box: Box) -> Subject:
    return ("page", page), (round(box[0]), round(box[1]))
