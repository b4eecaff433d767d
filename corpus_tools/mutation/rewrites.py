"""Other ways to save the same document, which no spec should notice."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits


@dataclass(frozen=True, slots=True, eq=False)
class Rewrite:
    name: str
    summary: str
    steps: tuple[str, ...] = ()
    """Functions of `spelling`, by name: that module loads pikepdf."""
    options: Mapping[str, bool] = field(default_factory=dict)

    def apply(
        self, data: bytes, name: str = "", *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> bytes:
        """The same document in other bytes, which need a password only if these do."""
        import pikepdf

        from tagcorpus.corpus_tools.mutation import pdf_syntax
        from tagcorpus.corpus_tools.pdf.writer.objects import needs_password
        from tagcorpus.engine.readers.pdf.opening import open_pdf

        saving: dict[str, Any] = {"linearize": self.options.get("linearised", False)}
        if self.options.get("object_streams"):
            saving["object_stream_mode"] = pikepdf.ObjectStreamMode.generate
        if self.options.get("encrypted"):
            saving["encryption"] = pikepdf.Encryption(user="", owner="owner")
        else:
            saving["deterministic_id"] = True
        output = io.BytesIO()
        with open_pdf(data, name, password=password, limits=limits) as pdf:
            for step in self.steps:
                change: Callable[[pikepdf.Pdf], None] = getattr(pdf_syntax, step)
                change(pdf)
            if needs_password(pdf):
                saving |= {"encryption": True, "deterministic_id": False}
            pdf.save(output, fix_metadata_version=False, **saving)
        return output.getvalue()


def _spelled(name: str, summary: str) -> Rewrite:
    return Rewrite(name, summary, steps=(name,))


def _saved(name: str, summary: str) -> Rewrite:
    return Rewrite(name, summary, options={name: True})


REWRITES: dict[str, Rewrite] = {
    each.name: each
    for each in (
        _spelled("kids_in_arrays", "Every /K is an array."),
        _spelled("kids_bare", "A /K with one kid is no array."),
        _spelled(
            "mcids_as_references", "Every MCID is a dictionary with its own /Pg, and no element has one."
        ),
        _spelled("mcids_as_numbers", "An MCID on its element's page is a bare number."),
        _spelled("pages_inherited", "An element on its parent's page has no /Pg."),
        _spelled("mcids_renumbered", "The MCIDs of each page count backward."),
        _spelled("streams_cut", "The content of each page is cut into several streams."),
        _spelled("streams_joined", "The content streams of each page are joined."),
        _saved("object_streams", "The file is saved with object streams."),
        _saved("linearised", "The file is linearised."),
        _saved("encrypted", "The file is encrypted with an empty password."),
        Rewrite(
            "saved_combined",
            "MCIDs are renumbered and respelled, streams cut, and the file saved in all three ways.",
            ("mcids_renumbered", "mcids_as_references", "kids_bare", "streams_cut"),
            {"object_streams": True, "linearised": True, "encrypted": True},
        ),
    )
}
