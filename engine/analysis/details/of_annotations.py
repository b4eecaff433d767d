"""Details of links, fields and comments."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tagcorpus.engine.analysis.details.detail import Detail, words_before
from tagcorpus.engine.analysis.details.of_elements import references
from tagcorpus.engine.analysis.languages import language_of
from tagcorpus.engine.analysis.layout import segments
from tagcorpus.engine.analysis.wording import keeps_a_word
from tagcorpus.engine.geometry import centre
from tagcorpus.engine.model import Annotation, Node, Page, Run, View
from tagcorpus.engine.model.placeholders import is_placeholder
from tagcorpus.engine.text import legible, squash

_READ_ONLY, _REQUIRED, _MULTILINE, _PASSWORD = 1, 1 << 1, 1 << 12, 1 << 13
_RADIO, _PUSH_BUTTON, _COMBO, _EDITABLE, _MULTIPLE = 1 << 15, 1 << 16, 1 << 17, 1 << 18, 1 << 21
_FLAGS = {
    "Tx": {_MULTILINE: "multi-line", _PASSWORD: "protected"},
    "Ch": {_EDITABLE: "editable", _MULTIPLE: "multiple choice"},
}
_LANDING_WORDS = 3
_SAME_HEIGHT, _COLUMN = 36, 144
"""In points."""
_SILENT_TYPES = ("Popup", "PrinterMark", "TrapNet")
_COMMENT_ENTRIES = ("Subj", "T", "Name", "UF", "Desc", "Alt")


def annotation_details(view: View) -> Iterator[Detail]:
    """In the order in which they stand on each page, which tagging does not change."""
    for page in view.document.pages:
        shown = (each for each in page.annotations if not each.hidden and each.subtype not in _SILENT_TYPES)
        for annotation in sorted(shown, key=_position):
            owner = view.annotation_owners.get(annotation)
            name = {"Link": annotation.target, "Widget": annotation.field_name}.get(annotation.subtype)
            of = legible(name or "") or annotation.subtype
            base = Detail("comment", "", of, page.number, at=owner, annotation=annotation, heard=bool(owner))
            yield from _of_annotation(view, annotation, owner, replace(base, may_be_new=True))


def _position(annotation: Annotation) -> tuple[int, int]:
    x, _, _, top = annotation.box or (0, 0, 0, 0)
    return -round(top), round(x)


def _of_annotation(view: View, annotation: Annotation, owner: Node | None, base: Detail) -> Iterator[Detail]:
    if lang := language_of(str(annotation.entries.get("Lang", ""))):
        yield replace(base, name="annotation_lang", value=lang, may_be_new=False)
    if annotation.box is None:
        yield replace(base, name="defect", value="has no Rect", may_be_new=False)
    if annotation.subtype == "Link":
        link = owner and owner.nearest("Link")
        if owner:
            # `links` speaks for those in a Link, but a Reference may hold one as well.
            yield replace(base, name="bare_link", value="in the tree", heard=not link)
        yield from _of_link(view, annotation, link, base)
    elif annotation.subtype == "Widget":
        form = owner and owner.nearest("Form")
        name = legible(annotation.accessible_name or "") or (form and form.alt)
        # That a field has no name is for `forms` to say.
        yield replace(base, name="field_name", value=name or "", heard=base.heard and bool(name))
        yield replace(base, name="field", value=field_state(annotation))
    else:
        alt = owner.alt if owner and owner.role == "Annot" else None
        text = alt or annotation.contents or annotation.entries.get("RC")
        parts = [text, *map(annotation.entries.get, _COMMENT_ENTRIES)]
        value = ", ".join(filter(None, (legible(str(each or "")) for each in parts))) or "no text"
        yield replace(base, value=value, after=words_before(view, owner.pieces.start) if owner else "")


def _of_link(view: View, annotation: Annotation, link: Node | None, base: Detail) -> Iterator[Detail]:
    alt = legible(link.raw_alt or "") if link else ""
    own = f"{link.text if link else ''} {annotation.target or ''}" if alt or annotation.contents else ""
    for said in dict.fromkeys([alt, legible(annotation.contents or "")]):
        if said and _describes(said):
            is_apt = said == annotation.target or keeps_a_word(said, own)
            # Contents only adds to the link's text. Alt is read in its place, and Contents should then agree.
            may_be_new = (
                is_apt or not alt or (keeps_a_word(said, alt) if said != alt else not (link and link.text))
            )
            yield replace(base, name="link_description", value=said, is_apt=is_apt, may_be_new=may_be_new)
    if words := _landing(view, annotation):
        yield replace(base, name="lands_on", value=words)
    # A Link that has no working annotation at all is for `links` to name.
    if link and annotation.target is None and any(each.target for each in link.annotations):
        yield replace(base, name="defect", value="leads nowhere", may_be_new=False)
    if link and annotation.target_element is not None:
        yield from references(view, link.element, [annotation.target_element])


def _landing(view: View, link: Annotation) -> str:
    """The first words under the point that an internal link leads to."""
    page = (link.target or "").removeprefix("#page=")
    if link.target_point is None or not page.isdecimal():
        return ""
    x, y = link.target_point
    lines = view.derived(_lines_by_page).get(int(page), [])
    below = [
        line
        for line in islice(lines, bisect_left(lines, -y, key=lambda line: line.depth), None)
        if line.right > x
    ]
    # The next column may have a line that starts a little higher.
    near = (line for line in below if line.depth < below[0].depth + _SAME_HEIGHT)
    first = min(near, key=lambda line: (line.left > x + _COLUMN, line.depth), default=None)
    return " ".join(first.text.split()[:_LANDING_WORDS]) if first else ""


class _Line(NamedTuple):
    depth: float
    """Its middle, counted downward."""
    left: float
    right: float
    text: str


def _lines_by_page(view: View) -> dict[int, list[_Line]]:
    """As the pages that links lead to paint them, whatever their tags."""
    targets = {each.target for page in view.document.pages for each in page.annotations if each.target_point}
    return {
        page.number: sorted(
            _Line(-round(centre(each.box)[1]), each.box[0], each.box[2], legible(each.text))
            for each in segments(_shown_runs(page))
            if squash(each.text)
        )
        for page in view.document.pages
        if f"#page={page.number}" in targets
    }


def _shown_runs(page: Page) -> list[Run]:
    runs = (run for content in page.contents for run in content.runs if run.visible)
    return sorted(runs, key=lambda run: run.serial)


def _describes(text: str) -> bool:
    """An address says nothing of a picture, but does of a link."""
    return "://" in text or text.strip().lower().endswith(".pdf") or not is_placeholder(text)


def field_state(widget: Annotation) -> str:
    """As a reader announces it: `check box, required, checked`."""
    entries = widget.entries
    flags, kind = int(entries.get("Ff", 0)), widget.field_type or ""
    named = {_READ_ONLY: "read-only", _REQUIRED: "required", **_FLAGS.get(kind, {})}
    parts: list[object] = [_field_type(kind, flags), *(word for bit, word in named.items() if flags & bit)]
    if kind == "Btn":
        is_on = entries.get("AS", entries.get("V", "Off")) != "Off"
        parts.append(entries.get("CA") if flags & _PUSH_BUTTON else is_on and "checked")
    else:
        extras = (("MaxLen", "at most"), ("V", "value"), ("Opt", "options"))
        parts += [f"{word} {entries[key]}" for key, word in extras if legible(str(entries.get(key, "")))]
    return legible(", ".join(map(str, filter(None, parts))))


def _field_type(kind: str, flags: int) -> str:
    if kind == "Btn":
        return "button" if flags & _PUSH_BUTTON else "radio button" if flags & _RADIO else "check box"
    if kind == "Ch":
        return "combo box" if flags & _COMBO else "list box"
    return {"Tx": "edit field", "Sig": "signature field"}.get(kind, "field")
