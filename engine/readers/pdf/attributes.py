"""The attributes of structure elements, direct and through the ClassMap."""

from typing import Any

from pikepdf import Object, String

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.matrices import read_box

_NAMES = ("Scope", "ListNumbering", "Placement", "Role", "Checked", "checked", "NoteType")
_TEXTS = ("Summary", "Short", "Desc")
_CACHED = 10_000

Attributes = dict[str, object]


class AttributeReader:
    def __init__(self, class_map: Any) -> None:
        self._classes = objects.entries(class_map)
        self._known: dict[bytes | int, Attributes] = {}

    def read(self, element: objects.Entries) -> Attributes:
        """Elements with the same attributes share the result. BBox is still in user space."""
        own = self._remembered(element.get("/A"))
        if "/C" not in element:
            return own
        found: Attributes = {}
        for name in map(objects.name, objects.items(element["/C"])):
            found |= self._remembered(self._classes.get(f"/{name}"))
        return found | own

    def _remembered(self, value: Any) -> Attributes:
        key = value.unparse() if isinstance(value, Object) else 0
        found = self._known.get(key)
        if found is None:
            if len(self._known) > _CACHED:
                self._known.clear()
            found = self._known[key] = {}
            for member in objects.items(value):
                found.update(_read_object(objects.entries(member)))
        return found


def _read_object(entries: objects.Entries) -> Attributes:
    found: Attributes = {}
    if objects.name(entries.get("/O")) == "UserProperties":
        return found
    for key, value in entries.items():
        name = key[1:]
        if name in ("RowSpan", "ColSpan"):
            found[name] = objects.integer(value)
        elif name in _NAMES or name in _TEXTS:
            found[name] = objects.name(value) or objects.text(value)
        elif name == "Headers":
            found[name] = tuple(
                text for member in objects.items(value) if (text := read_id(member)) is not None
            )
        elif name == "BBox":
            found[name] = read_box(value)
    return {name: value for name, value in found.items() if value is not None}


def read_id(value: Any) -> str | None:
    """An ID is bytes. Where they are no text, each byte still gets a character of its own."""
    if not isinstance(value, String):
        return objects.name(value)
    data = bytes(value)
    return objects.decode_text(data) if data[:2] == b"\xfe\xff" else data.decode("latin-1")


def has_mathml_file(value: Any) -> bool:
    """Whether an /AF entry holds MathML."""
    for file in map(objects.entries, objects.items(value)):
        streams = objects.entries(file.get("/EF")).values()
        kinds = [objects.name(objects.entries(stream).get("/Subtype")) or "" for stream in streams]
        name = objects.text(file.get("/UF", file.get("/F"))) or ""
        if any("mathml" in kind.lower() for kind in kinds) or (kinds and name.lower().endswith(".mml")):
            return True
    return False
