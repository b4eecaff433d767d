"""The attributes of structure elements, direct and through the ClassMap."""

from typing import Any

from pikepdf import String

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.matrices import read_box
from tagcorpus.engine.readers.pdf.written import WrittenObjects

_TEXTS = ("Scope", "ListNumbering", "Summary")
_CACHED = 10_000

Attributes = dict[str, object]


class AttributeReader:
    def __init__(self, class_map: Any, written: WrittenObjects) -> None:
        self._classes = objects.named_entries(class_map)
        self._written = written
        self._by_class: dict[str | None, Attributes] = {}
        self._known: dict[tuple[bytes | None, bytes | None], Attributes] = {}

    def read(self, own: bytes | None, classes: bytes | None) -> Attributes:
        """From /A and /C as written. Equal attributes share one result. BBox is still in user space."""
        found = self._known.get((own, classes))
        if found is None:
            if len(self._known) > _CACHED:
                self._known.clear()
            found = self._known[own, classes] = {}
            for name in map(objects.name, objects.items(self._written.value(classes))):
                if name not in self._by_class:
                    self._by_class[name] = _read_objects(self._classes.get(f"/{name}"))
                found |= self._by_class[name]
            found |= _read_objects(self._written.value(own))
        return found


def _read_objects(value: Any) -> Attributes:
    """One attribute object or an array of them, where the later hold and revision numbers mean nothing."""
    found: Attributes = {}
    for member in objects.items(value):
        found |= _read_object(objects.entries(member))
    return found


def _read_object(entries: objects.Entries) -> Attributes:
    found: Attributes = {}
    if objects.name(entries.get("/O")) == "UserProperties":
        return found
    for key, value in entries.items():
        name = key[1:]
        if name in ("RowSpan", "ColSpan"):
            found[name] = objects.integer(value)
        elif name in _TEXTS:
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
