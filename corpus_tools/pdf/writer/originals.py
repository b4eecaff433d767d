"""What a PDF's own tree has and the model does not hold, carried over to a corrected tree."""

from collections.abc import Iterator
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary

from tagcorpus.corpus_tools.pdf.writer.detach import looks_like_structure
from tagcorpus.corpus_tools.pdf.writer.objects import ObjectId, containers, entry, remove
from tagcorpus.engine.model import Content, Element
from tagcorpus.engine.model.attributes import OWN_ENTRIES, STANDARD_ATTRIBUTES
from tagcorpus.engine.readers.pdf.objects import items

_ELEMENT_KEYS = ("Type", "S", "NS", "P", "K", "Pg", "ID", "Ref", "Alt", "ActualText", "Lang", *OWN_ENTRIES)
_ROOT_KEYS = ("IDTree", "ParentTree", "ParentTreeNextKey")
_WRITTEN_ANEW = frozenset(f"/{key}" for key in (*_ELEMENT_KEYS, *_ROOT_KEYS, "A", "C", "AF"))


class Originals:
    """`source` is the tree as it was read from this very file, where a uid is the number of an object."""

    def __init__(self, pdf: pikepdf.Pdf, source: Element, corrected: Element) -> None:
        self.root = pdf.Root["/StructTreeRoot"]
        self.elements = list(source.elements())[1:]
        objects = {each.objgen[0]: each for each in pdf.objects if isinstance(each, Dictionary)}
        before = {each.uid: each for each in self.elements if each.uid in objects}
        elements = list(corrected.elements())[1:]
        self._objects = {each: pdf.make_indirect(Dictionary()) for each in elements}
        self._kept = {
            each: (before[each.uid], objects[each.uid])
            for each in elements
            if each.uid in before and _is_same(before[each.uid], each)
        }
        heirs = {old.uid: each for each, (old, _) in reversed(self._kept.items())}
        holders = {mark: each for each in elements for mark in _own_marks(each)}
        for uid in before.keys() - heirs.keys():
            if heir := next(filter(None, map(holders.get, _marks(before[uid]))), None):
                heirs[uid] = heir
        self.successors: dict[ObjectId, Any] = {
            objects[uid].objgen: self._objects[heir] for uid, heir in heirs.items()
        }
        """For each object of the old tree the new one; if its element is gone, that which has its content."""

    def take_object(self, element: Element) -> Any:
        """The object that is set aside for it, once."""
        return self._objects.pop(element, None)

    def restore_root(self, target: Any) -> None:
        _copy_other_entries(self.root, target)
        _copy(self.root, target, "/AF")

    def restore(self, element: Element, target: Any) -> None:
        """Completes an object that was written from the model."""
        if element not in self._kept:
            return
        old, original = self._kept[element]
        _copy_other_entries(original, target)
        if element.mathml_file == old.mathml_file:
            _copy(original, target, "/AF")
        if element.attributes == old.attributes:
            _copy(original, target, "/A", "/C")
        elif attributes := [*self._other_attributes(original), *items(target.get("/A"))]:
            target["/A"] = Array(attributes)

    def _other_attributes(self, original: Any) -> Iterator[Any]:
        """Those that a correction cannot change, with its classes written out."""
        classes = (entry(self.root, "/ClassMap", str(name)) for name in items(original.get("/C")))
        for each in (each for given in (*classes, original.get("/A")) for each in items(given)):
            if isinstance(each, Dictionary):
                others = {
                    key: value
                    for key, value in each.items()
                    if (known := STANDARD_ATTRIBUTES.get(key[1:])) is None
                    or each.get("/O") != f"/{known.owner}"
                }
                if others.keys() - {"/O"}:
                    yield Dictionary(others)


def _own_marks(element: Element) -> Iterator[tuple[int, int]]:
    for kid in element.kids:
        if isinstance(kid, Content):
            yield from _marks_in(kid)


def _marks(element: Element) -> Iterator[tuple[int, int]]:
    return (mark for content in element.contents() for mark in _marks_in(content))


def _marks_in(content: Content) -> Iterator[tuple[int, int]]:
    """The page and serial of each glyph and graphic."""
    glyphs = (glyph.serial for run in content.runs for glyph in run.glyphs())
    return ((content.page, serial) for serial in (*glyphs, *(each.serial for each in content.graphics)))


def _is_same(old: Element, new: Element) -> bool:
    """A new element may have been given the uid of one that an earlier correction removed."""
    return old is new or not (marks := set(_marks(old))) or not marks.isdisjoint(_marks(new))


def _copy(original: Any, target: Any, *keys: str) -> None:
    remove(target, *keys)
    for key in keys:
        if key in original:
            target[key] = original[key]


def _copy_other_entries(original: Any, target: Any) -> None:
    for key in sorted(original.keys() - _WRITTEN_ANEW):
        # One that leads into the old tree would bring all of it back.
        if original[key] is not None and not any(map(looks_like_structure, containers([original[key]]))):
            target[key] = original[key]
