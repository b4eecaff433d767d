"""Annotations: their appearance, where links lead, and the names of fields."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pikepdf import Array, Dictionary, Stream, String

from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.document import Bookmark
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.annotation_entries import read_entries
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.marks import Stretch
from tagcorpus.engine.readers.pdf.matrices import transform_point
from tagcorpus.engine.readers.pdf.objects import Entries, read_box
from tagcorpus.engine.readers.pdf.pages import Sheet

_HIDDEN_OR_NO_VIEW = 1 << 1 | 1 << 5
_CHAINED_ACTIONS = 16

Target = tuple[str | None, tuple[float, float] | None, int | None]
"""As in `Annotation`: the target, its point and its element."""
_NOWHERE: Target = (None, None, None)


def _is_hidden(found: Entries) -> bool:
    return bool((objects.integer(found.get("/F")) or 0) & _HIDDEN_OR_NO_VIEW)


def paint_appearance(annotation: Any, sheet: Sheet, interpreter: Interpreter) -> Stretch | None:
    """Runs its normal appearance, and returns what that paints outside any mark."""
    if not isinstance(annotation, Dictionary) or "/AP" not in annotation:
        return None
    found = objects.entries(annotation)
    appearance = objects.entries(found.get("/AP")).get("/N")
    if isinstance(appearance, Dictionary):
        appearance = objects.named_entries(appearance).get(f"/{objects.name(found.get('/AS'))}")
    rectangle = read_box(found.get("/Rect"))
    if not isinstance(appearance, Stream) or rectangle is None:
        return None
    canvas, own = interpreter.canvas, Stretch()
    before = len(canvas.stretches)
    canvas.start_stretch(own)
    interpreter.run_appearance(appearance, rectangle, sheet.matrix, None if _is_hidden(found) else sheet.box)
    added, canvas.stretches[before:] = canvas.stretches[before:], []
    for stretch in added:
        if stretch.mcid is not None:
            stretch.outer = stretch.outer if stretch.outer and stretch.outer.mcid is not None else own
            canvas.stretches.append(stretch)
        else:
            own.runs += stretch.runs
            own.graphics += stretch.graphics
    return own


class AnnotationReader:
    def __init__(self, catalog: Entries, sheets: list[Sheet]) -> None:
        self._catalog = catalog
        self._sheets = sheets
        self._by_object = {sheet.object_number: sheet for sheet in sheets}

    def read(self, value: Any, sheet: Sheet, index: int, appearance: Content | None) -> Annotation:
        found = objects.entries(value)
        subtype = objects.name(found.get("/Subtype")) or ""
        fields = list(objects.ancestry(value)) if subtype == "Widget" else []
        names = [name for field in reversed(fields) if (name := objects.text(field.get("/T")))]
        target, point, element = self._target(found)
        return Annotation(
            subtype,
            page=sheet.number,
            index=index,
            box=read_box(found.get("/Rect"), sheet.matrix),
            hidden=_is_hidden(found),
            contents=objects.text(found.get("/Contents")),
            target=target,
            target_point=point,
            target_element=element,
            field_name=".".join(names) or None,
            field_type=next((kind for field in fields if (kind := objects.name(field.get("/FT")))), None),
            accessible_name=_accessible_name(fields),
            appearance=appearance,
            entries=read_entries(found, fields),
        )

    def bookmarks(self) -> Iterator[Bookmark]:
        stack, seen = [(objects.entries(self._catalog.get("/Outlines")).get("/First"), 1)], set()
        while stack:
            item, level = stack.pop()
            if not isinstance(item, Dictionary) or (item.is_indirect and item.objgen in seen):
                continue
            seen.add(item.objgen)
            found = objects.entries(item)
            target, _, element = self._target(found)
            page = (target or "").removeprefix("#page=")
            number = int(page) if page != target and page.isdecimal() else None
            yield Bookmark(objects.text(found.get("/Title")) or "", level, number, element)
            stack += [(found.get("/Next"), level), (found.get("/First"), level + 1)]

    def _target(self, annotation: Entries) -> Target:
        if "/Dest" in annotation and (target := self._destination(annotation["/Dest"])) != _NOWHERE:
            return target
        actions = [annotation.get("/A")]
        for _ in range(_CHAINED_ACTIONS):
            if not actions:
                break
            action = objects.entries(actions.pop(0))
            if (target := self._action(action)) != _NOWHERE:
                return target
            actions += objects.items(action.get("/Next"))[:_CHAINED_ACTIONS]
        return _NOWHERE

    def _action(self, action: Entries) -> Target:
        kind = objects.name(action.get("/S"))
        if kind == "URI":
            return _uri(action.get("/URI")), None, None
        if kind == "GoTo":
            target, point, element = self._destination(action.get("/D"))
            structural = self._destination(action.get("/SD"))
            return target or structural[0], point, structural[2] or element
        if kind in ("GoToR", "GoToE", "Launch"):
            file = objects.entries(action.get("/F"))
            return objects.text(file.get("/UF", file.get("/F", action.get("/F")))) or None, None, None
        if kind == "Named" and (name := objects.name(action.get("/N"))):
            page = {"FirstPage": 1, "LastPage": len(self._sheets)}.get(name)
            return f"#page={page}" if page else f"#{name}", None, None
        return _NOWHERE

    @cached_property
    def _named(self) -> dict[str | None, Any]:
        named: dict[str | None, Any] = {
            key[1:]: value for key, value in objects.named_entries(self._catalog.get("/Dests")).items()
        }
        tree = objects.entries(self._catalog.get("/Names")).get("/Dests")
        named.update((objects.text(key), value) for key, value in objects.tree_pairs(tree, "/Names"))
        named.pop(None, None)
        return named

    def _destination(self, value: Any) -> Target:
        if value is not None and not isinstance(value, Array | Dictionary):
            value = self._named.get(objects.text(value) or objects.name(value))
        if isinstance(value, Dictionary):
            target, point, element = self._explicit(value.get("/D"))
            structural = self._explicit(value.get("/SD"))
            return target or structural[0], point, structural[2] or element
        return self._explicit(value)

    def _explicit(self, value: Any) -> Target:
        if not isinstance(value, Array) or not len(value):
            return _NOWHERE
        first, *view = objects.items(value)
        sheet, element = self._by_object.get(objects.object_number(first)), None
        if type(first) is int and 0 <= first < len(self._sheets):
            sheet = self._sheets[first]
        elif sheet is None and isinstance(first, Dictionary) and "/S" in first:
            sheet, element = self._page_of(first), objects.object_number(first) or None
        if sheet is None:
            return ("#page=1" if element else None), None, element
        return f"#page={sheet.number}", _point(view, sheet), element

    def _page_of(self, element: Any) -> Sheet | None:
        """The page of an element's first content."""
        sheet = None
        for _ in range(64):
            if not isinstance(element, Dictionary):
                break
            sheet = self._by_object.get(objects.object_number(element.get("/Pg")), sheet)
            kids = element.get("/K")
            element = kids[0] if isinstance(kids, Array) and len(kids) else kids
        return sheet


def _accessible_name(fields: list[Entries]) -> str | None:
    """The TU of the widget, or of its field: the first with a name. What is above that is a group."""
    for field in fields:
        if (name := objects.text(field.get("/TU"))) or "/T" in field:
            return name or None
    return None


def _uri(value: Any) -> str | None:
    if not isinstance(value, String):
        return None
    try:
        return bytes(value).decode("utf-8-sig").strip("\0 ") or None
    except UnicodeDecodeError:
        return objects.text(value)


def _point(view: list[Any], sheet: Sheet) -> tuple[float, float] | None:
    """The top left of what a destination shows, if it gives a top."""
    fit, *given = view or [None]
    left, top = {"XYZ": (0, 1), "FitH": (4, 0), "FitBH": (4, 0), "FitR": (0, 3)}.get(
        objects.name(fit) or "", (4, 4)
    )
    given = [*given[:4], *[None] * 5]
    if given[top] is None:
        return None
    return transform_point(objects.number(given[left]), objects.number(given[top]), sheet.matrix)
