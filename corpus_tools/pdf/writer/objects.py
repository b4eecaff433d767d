"""Getting about a PDF's objects without trusting their types."""

import io
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from tagcorpus.engine.readers.pdf.objects import ancestry

ObjectId = tuple[int, int]
DIRECT: ObjectId = (0, 0)
MAPPINGS = (Dictionary, Stream)


def entry(holder: Any, *keys: str) -> Any:
    """`holder[key][key]…`, or None if a step is missing or is no dictionary."""
    for key in keys:
        holder = holder.get(key) if isinstance(holder, MAPPINGS) else None
    return holder


def remove(holder: Any, *keys: str) -> None:
    if isinstance(holder, MAPPINGS):
        for key in keys:
            if key in holder:
                del holder[key]


def containers(roots: Iterable[Any]) -> Iterator[Any]:
    """Each dictionary, stream and array that the roots lead to, once.

    A container is looked into after it is yielded, so what the caller cuts from it is not followed.
    """
    seen: set[ObjectId] = set()
    stack = list(roots)
    while stack:
        item = stack.pop()
        if not isinstance(item, pikepdf.Object):
            continue
        is_array = isinstance(item, Array)
        if not is_array and not isinstance(item, MAPPINGS):
            continue
        if item.is_indirect:
            if item.objgen in seen:
                continue
            seen.add(item.objgen)
        yield item
        stack.extend(item if is_array else (value for _, value in item.items()))


def inherited_resources(page: Any) -> Any:
    return next((each["/Resources"] for each in ancestry(page) if "/Resources" in each), None)


def indirect_annotation(pdf: pikepdf.Pdf, page: Any, index: int) -> Any:
    """A tree can point only at an indirect object."""
    if not isinstance(page["/Annots"], Array):
        page["/Annots"] = Array([page["/Annots"]])
    listed = page["/Annots"]
    if not listed[index].is_indirect:
        listed[index] = pdf.make_indirect(listed[index])
    return listed[index]


def needs_password(pdf: pikepdf.Pdf) -> bool:
    """False too for a file that is encrypted with an empty password, which anyone can open."""
    return pdf.is_encrypted and not (pdf.user_password_matched and not pdf.encryption.user_password)


def save(pdf: pikepdf.Pdf, *, decrypt: bool = False) -> bytes:
    """The file without unreferenced objects. One that needed a password keeps its passwords.

    Any other gives the same bytes for the same document.
    """
    # Either way no stream is decoded.
    options: dict[str, Any] = {
        "deterministic_id": True,
        "stream_decode_level": pikepdf.StreamDecodeLevel.none,
    }
    if needs_password(pdf) and not decrypt:
        options = {"encryption": True, "compress_streams": False}
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About faults that the source has too, such as a widget in no form.
        pdf.save(
            buffer,
            fix_metadata_version=False,
            # Preserved, an object stream brings along the one that it extends, with all that was removed.
            object_stream_mode=pikepdf.ObjectStreamMode.disable,
            **options,
        )
    return buffer.getvalue()


def name_object(text: str) -> Name:
    return Name("/" + (text.replace("\0", "") or "Span"))


def text_bytes(text: str) -> bytes:
    """As a PDF text string."""
    if text.isascii() and text.isprintable():
        return text.encode()
    return b"\xfe\xff" + text.encode("utf-16-be", "surrogatepass")


def set_text(holder: Any, key: str, text: str | None) -> None:
    if text is None:
        remove(holder, key)
    else:
        holder[key] = String(text_bytes(text))
