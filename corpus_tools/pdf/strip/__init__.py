"""Removing all tagging from a PDF, with proof that no tag is left and no pixel changed."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import pikepdf

from tagcorpus.corpus_tools.pdf.strip.leftovers import find_leftovers
from tagcorpus.corpus_tools.pdf.strip.removal import remove_tagging
from tagcorpus.corpus_tools.pdf.writer.marks import UnreadableContent
from tagcorpus.corpus_tools.pdf.writer.objects import needs_password, save
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model.document import GaveUp, Problem
from tagcorpus.engine.readers.pdf.opening import open_pdf
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.rendering import DPI, describe_difference

__all__ = ["StripError", "Stripped", "strip_pdf"]

REPORT_VERSION = 1


class StripError(TagcorpusError):
    """The file opens, but cannot be shown to lose its tags and keep its pixels."""

    exit_code = 1


class StripReport(TypedDict):
    """What `strip.schema.json` describes."""

    format_version: int
    pages: int
    removed: dict[str, int]
    metadata_dropped: bool
    decrypted: bool
    needs_password: bool
    tags_left: int
    pixel_identical: bool
    dpi: int
    sha256: str


class Stripped(NamedTuple):
    data: bytes
    report: StripReport


def strip_pdf(
    data: bytes,
    name: str,
    *,
    drop_metadata: bool = False,
    password: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    unread: Sequence[Problem] | None = None,
) -> Stripped:
    """The same source gives the same bytes, unless it needs a password, which it keeps.

    A file that does not open raises `InputError`. `unread` is from a caller that has read it already.
    """
    if unread is None:
        unread = read_pdf(data, name, password=password, limits=limits).unread
    if stopped := [problem for problem in unread if isinstance(problem, GaveUp)]:
        raise StripError(f"{name}: cannot be stripped: on p{stopped[-1].page}, {stopped[-1].message}")
    try:
        with open_pdf(data, name, password=password, limits=limits) as pdf:
            pages, was_encrypted, locked = len(pdf.pages), pdf.is_encrypted, needs_password(pdf)
            removed = remove_tagging(pdf, drop_metadata, limits)
            stripped = save(pdf)
        leftover = next(find_leftovers(stripped, (locked and password) or ""), None)
    except (pikepdf.PdfError, UnreadableContent) as error:
        raise StripError(f"{name}: cannot be stripped: {error}") from error
    if leftover:
        raise StripError(f"{name}: cannot be stripped: {leftover}")
    if difference := describe_difference(
        data, stripped, names=(name, f"{name}, stripped"), password=password, limits=limits
    ):
        raise StripError(f"{name}: cannot be stripped to the same pixels: {difference.message}")
    report: StripReport = {
        "format_version": REPORT_VERSION,
        "pages": pages,
        "removed": removed,
        "metadata_dropped": drop_metadata,
        "decrypted": was_encrypted and not locked,
        "needs_password": locked,
        "tags_left": 0,
        "pixel_identical": True,
        "dpi": DPI,
        "sha256": hashlib.sha256(stripped).hexdigest(),
    }
    return Stripped(stripped, report)
