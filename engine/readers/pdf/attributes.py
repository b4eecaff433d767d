"""The attributes of structure elements, direct and through the ClassMap."""

from typing import Any, NamedTuple

from pikepdf import Object, String

from tagcorpus.engine.model.attributes import ARIA, MATHML, STANDARD_ATTRIBUTES, IgnoredAttribute, Standard
from tagcorpus.engine.model.roles import MATHML_NAMESPACE
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.objects import read_box
from tagcorpus.engine.readers.pdf.streams import BrokenStream, decode_stream
from tagcorpus.engine.readers.pdf.written import WrittenObjects, split_plain

_CACHED = 10_000
_MATHML_BYTES = 1 << 20
_STANDARD_OWNERS = frozenset([None, "Artifact", *(each.owner for each in STANDARD_ATTRIBUTES.values())])

Attributes = dict[str, object]


class Given(NamedTuple):
    attributes: Attributes
    ignored: tuple[IgnoredAttribute, ...]


class AttributeReader:
    def __init__(self, class_map: Any, written: WrittenObjects) -> None:
        self._classes = objects.named_entries(class_map)
        self._written = written
        self._by_class: dict[str | None, list[Given]] = {}
        self._known: dict[tuple[bytes | None, bytes | None], Given] = {}

    def read(self, own: bytes | None, classes: bytes | None) -> Given:
        """From /A and /C as written. Equal attributes share one result. BBox is still in user space."""
        found = self._known.get((own, classes))
        if found is None:
            if len(self._known) > _CACHED:
                self._known.clear()
            parts: list[Given] = []
            for name in map(objects.name, objects.items(self._written.value(classes))):
                if name not in self._by_class:
                    self._by_class[name] = _read_objects(self._classes.get(f"/{name}"))
                parts += self._by_class[name]
            parts += self._own(own) if own else ()
            attributes = {name: value for part in parts for name, value in part.attributes.items()}
            ignored = tuple(each for part in parts for each in part.ignored if each.name not in attributes)
            found = self._known[own, classes] = Given(attributes, ignored)
        return found

    def _own(self, written: bytes) -> list[Given]:
        """Cells differ in their Headers and share the rest, so each member of an array is remembered too."""
        members = split_plain(written) if written[:1] == b"[" else None
        if not isinstance(members, list) or any(each[:2] != b"<<" for each in members):
            return _read_objects(self._written.value(written))
        return [self.read(member, None) for member in members]


def _read_objects(value: Any) -> list[Given]:
    """One attribute object or an array of them, where the later hold and revision numbers mean nothing."""
    return [_read_object(objects.entries(member)) for member in objects.items(value)]


def _read_object(entries: objects.Entries) -> Given:
    owner = objects.name(entries.pop("/O", None))
    if owner not in _STANDARD_OWNERS:
        return Given(_read_foreign(owner or "", entries), ())
    found: Attributes = {}
    ignored = []
    for key, written in entries.items():
        name = "Checked" if key == "/checked" else key[1:]  # PDF 1.7 spells it so.
        standard = STANDARD_ATTRIBUTES.get(name)
        if standard is None or written is None:
            continue
        value = _read_value(standard, written)
        if owner != standard.owner and (owner, name) != ("Artifact", "BBox"):
            ignored.append(IgnoredAttribute(name, "owner", owner or "no owner"))
        elif value is None:
            ignored.append(IgnoredAttribute(name, "type", _syntax(written)))
        elif (standard.values and value not in standard.values) or (type(value) is int and value < 1):
            ignored.append(IgnoredAttribute(name, "value", _syntax(written)))
        else:
            found[name] = value
    return Given(found, tuple(ignored))


def _read_foreign(owner: str, entries: objects.Entries) -> Attributes:
    """ARIA's and MathML's attributes reach a screen reader. Those of other owners are for export."""
    if owner.startswith("ARIA-"):
        prefix = ARIA
    elif (
        owner == "NSO"
        and objects.text(objects.entries(entries.pop("/NS", None)).get("/NS")) == MATHML_NAMESPACE
    ):
        prefix = MATHML
    else:
        return {}
    return {
        prefix + key[1:]: objects.text(value) or objects.name(value) or _syntax(value)
        for key, value in entries.items()
        if value is not None
    }


def _read_value(standard: Standard, value: Any) -> object:
    """None for a value of the wrong type."""
    match standard.form:
        case "name":
            return objects.name(value)
        case "text":
            return objects.text(value)
        case "count":
            return objects.integer(value)
        case "flag":
            return value if isinstance(value, bool) else None
        case "id":
            return read_id(value)
        case "ids":
            return tuple(text for member in objects.items(value) if (text := read_id(member)) is not None)
        case "box":
            return read_box(value)


def _syntax(value: Any) -> str:
    return value.unparse()[:60].decode("latin-1") if isinstance(value, Object) else str(value).lower()


def read_id(value: Any) -> str | None:
    """An ID is bytes. Where they are no text, each byte still gets a character of its own."""
    if not isinstance(value, String):
        return objects.name(value)
    data = bytes(value)
    return objects.decode_text(data) if data[:2] == b"\xfe\xff" else data.decode("latin-1")


def read_mathml_file(value: Any) -> str | None:
    """The MathML in an /AF entry. A file that is empty or cannot be decoded holds none."""
    for file in map(objects.entries, objects.items(value)):
        name = objects.text(file.get("/UF", file.get("/F"))) or ""
        for stream in objects.entries(file.get("/EF")).values():
            kind = objects.name(objects.entries(stream).get("/Subtype")) or ""
            if "mathml" in kind.lower() or name.lower().endswith(".mml"):
                try:
                    return decode_stream(stream, _MATHML_BYTES).decode("utf-8-sig", "replace").strip() or None
                except BrokenStream:
                    continue
    return None
