"""The lesser entries of annotations and fields that assistive technology uses: `Annotation.entries`."""

import html
import re
from collections.abc import Iterator
from typing import Any

from pikepdf import Array, Stream

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.objects import Entries
from tagcorpus.engine.readers.pdf.streams import BrokenStream, decode_stream
from tagcorpus.engine.text import collapse

_MARKUP = re.compile(r"<[^<>]*>")
_TEXT_BYTES = 1 << 20


def read_entries(annotation: Entries, fields: list[Entries]) -> dict[str, str | int]:
    """`fields` are a widget and what is above it; none for another annotation."""
    found = {**dict(_of_annotation(annotation, is_widget=bool(fields))), **dict(_of_field(fields))}
    return {name: value for name, value in found.items() if value}


def _of_annotation(annotation: Entries, *, is_widget: bool) -> Iterator[tuple[str, str | int | None]]:
    yield "F", objects.integer(annotation.get("/F"))
    for name in ("Lang", "Subj", "Name", "AS" if is_widget else "T"):
        if f"/{name}" in annotation:
            yield name, _said(annotation[f"/{name}"])
    if "/RC" in annotation:
        yield "RC", collapse(html.unescape(_MARKUP.sub("", _said(annotation["/RC"]))))
    if "/FS" in annotation:
        file = objects.entries(annotation["/FS"])
        yield "FS", _said(file.get("/F", annotation["/FS"]))
        yield from ((name, _said(file.get(f"/{name}"))) for name in ("UF", "Desc", "AFRelationship"))
    action = objects.entries(annotation.get("/A"))
    yield "action", objects.name(action.get("/S"))
    yield "IsMap", int(action.get("/IsMap") is True)
    if "/R" in action and (clip := objects.entries(objects.entries(action["/R"]).get("/C"))):
        yield "clip", _said(clip.get("/N")) or "unnamed"
        yield "CT", _said(clip.get("/CT"))
        yield "Alt", " ".join(map(_said, objects.items(clip.get("/Alt"))[1::2])).strip()


def _of_field(fields: list[Entries]) -> Iterator[tuple[str, str | int | None]]:
    if fields:
        inherited = {key: value for field in reversed(fields) for key, value in field.items()}
        yield from ((name, objects.integer(inherited.get(f"/{name}"))) for name in ("Ff", "MaxLen"))
        yield "V", " | ".join(map(_said, objects.items(inherited.get("/V"))))
        # An option is its text, or a value to export and then its text.
        options = objects.items(inherited.get("/Opt"))
        yield (
            "Opt",
            " | ".join(
                _said(each[-1] if isinstance(each, Array) and len(each) else each) for each in options
            ),
        )
        yield "CA", _said(objects.entries(fields[0].get("/MK")).get("/CA"))


def _said(value: Any) -> str:
    """A text string, a text stream or a name."""
    if isinstance(value, Stream):
        try:
            return objects.decode_text(decode_stream(value, _TEXT_BYTES))
        except BrokenStream:
            return ""
    return objects.text(value) or objects.name(value) or ""
