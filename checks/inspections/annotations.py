"""Links, form fields and other annotations: PDF/UA-1 7.18, and PDF/UA-2 8.9 and 8.10."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tagcorpus.engine.analysis.elements import all_elements, elements_by_uid, families, passage_of
from tagcorpus.engine.box_index import BoxIndex
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import area, centre, intersection
from tagcorpus.engine.model import Annotation, Content, Element, View
from tagcorpus.engine.model.placeholders import is_left_by_a_program
from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.text import legible, quoted, with_article

_INVISIBLE, _NO_VIEW, _TOGGLE_NO_VIEW = 1, 32, 256
_NEEDS_CONTENTS_IN_UA_2 = ("Ink", "Screen", "3D", "RichMedia")


class _Held(NamedTuple):
    """An annotation, with the nearest element around it that is no wrapper."""

    view: View
    annotation: Annotation
    holder: Element | None

    @property
    def role(self) -> str | None:
        return self.holder.role if self.holder else None

    @property
    def alt(self) -> str:
        return legible((self.holder.alt if self.holder else None) or "")

    def outside(self, role: str) -> str:
        if self.holder is None:
            return "is not in the tree"
        return f"is in no {role}" + f", but in {with_article(self.holder.role)}" * (self.role != ROOT_ROLE)

    def fault(self, code: str, message: str) -> Violation:
        each = self.annotation
        at = passage_of(self.view, self.holder) if self.holder and self.role != ROOT_ROLE else None
        return Violation(message, at, each.page, each.box, code=code, subject=painted_subject(each))


def _annotations(view: View) -> list[_Held]:
    """Those to which the rules apply: not hidden, not off the page, and no artifact."""
    if not any(page.annotations for page in view.document.pages):
        return []
    holders = {
        kid: parent
        for parent, kids in view.derived(families).items()
        for kid in kids
        if isinstance(kid, Annotation)
    }
    elements = view.derived(all_elements)
    artifacts = {item for each in elements if each.role == "Artifact" for item in each.descend()}
    return [
        _Held(view, each, holders.get(each))
        for page in view.document.pages
        for each in page.annotations
        if each not in artifacts
        and (each.box is None or intersection(each.box, (0, 0, page.width, page.height)))
        and (not each.hidden or (each in holders and _is_unseen(each)))
    ]


def _is_unseen(annotation: Annotation) -> bool:
    flags = int(annotation.entries.get("F", 0))
    return bool(flags & _INVISIBLE or (flags & _NO_VIEW and not flags & _TOGGLE_NO_VIEW))


def _shown(view: View, subtype: str) -> list[_Held]:
    every = view.derived(_annotations)
    return [each for each in every if each.annotation.subtype == subtype and not each.annotation.hidden]


def _is_pdf_2(view: View) -> bool:
    return view.document.ua_part == 2 or (not view.document.ua_part and (view.document.version or "") >= "2")


@inspection(
    errors=[
        "link_missing",
        "link_broken",
        "link_without_description",
        "link_target_wrong",
        "reference_broken",
    ]
)
def links(view: View) -> Iterator[Violation]:
    first_of: dict[Element, Annotation] = {}
    for held in _shown(view, "Link"):
        link = held.annotation
        name = f"the link to {quoted(link.target)}" if link.target else "a link"
        if held.holder is None or not (held.role == "Link" or (held.role == "Reference" and _is_pdf_2(view))):
            code = "link_broken" if _covers_link(view, link) else "link_missing"
            yield held.fault(code, f"{name} {held.outside('Link')}")
            continue
        first = first_of.setdefault(held.holder, link)
        if not _is_pdf_2(view) and not legible(link.contents or ""):
            yield held.fault("link_without_description", f"{name} has no Contents")
        elif link.contents and is_left_by_a_program(link.contents):
            yield held.fault(
                "link_without_description", f"{name} is described only as {quoted(link.contents)}"
            )
        if link.target and first.target and _destination(first) != _destination(link):
            message = f"one {held.role} leads to two places: {quoted(first.target)} and {quoted(link.target)}"
            yield held.fault("link_target_wrong", message)
        if link.target_element is not None and link.target_element not in view.derived(elements_by_uid):
            yield held.fault("reference_broken", f"{name} names an element that is not in the tree")
        elif (
            view.document.ua_part == 2 and link.target_element is None and (link.target or "").startswith("#")
        ):
            yield held.fault("reference_broken", f"{name} names no element, as PDF/UA-2 asks")


def _link_texts(view: View) -> dict[int, BoxIndex[None]]:
    boxes = defaultdict(list)
    for run in (run for node in view.with_role("Link") for run in node.runs):
        boxes[run.page].append(((*centre(run.box), *centre(run.box)), None))
    return {page: BoxIndex(found) for page, found in boxes.items()}


def _covers_link(view: View, link: Annotation) -> bool:
    """Whether the text under the annotation is in a Link."""
    texts = view.derived(_link_texts).get(link.page)
    return bool(texts and link.box and texts.touching(link.box))


def _destination(link: Annotation) -> object:
    return link.target, link.target_point, link.target_element


@inspection(advisories=["link_without_annotation"])
def links_that_lead_nowhere(view: View) -> Iterator[Violation]:
    for node in view.with_role("Link") if view.paged else ():
        if (
            any(map(str.isalpha, node.text))
            and not node.annotations
            and not any(up.role == "Link" for up in node.ancestors())
        ):
            yield Violation(
                f"the Link {quoted(node.text)} owns no annotation", node, code="link_without_annotation"
            )


@inspection(errors=["field_missing", "field_broken"])
def fields(view: View) -> Iterator[Violation]:
    in_ua_2 = view.document.ua_part == 2
    for held in _shown(view, "Widget"):
        widget = held.annotation
        name = f"the field {quoted(widget.field_name)}" if widget.field_name else "a field"
        if held.holder is None or held.role != "Form":
            if area(widget.box) or not in_ua_2:
                yield held.fault("field_missing", f"{name} {held.outside('Form')}")
            continue
        kids = view.derived(families)[held.holder]
        has_label = any(isinstance(kid, Element) and kid.role == "Lbl" for kid in kids)
        described = _is_pdf_2(view) and (has_label or legible(widget.contents or ""))
        if not (described or (not in_ua_2 and (legible(widget.accessible_name or "") or held.alt))):
            lack = "neither a Lbl nor Contents" if in_ua_2 else "no accessible name"
            yield held.fault("field_broken", f"{name} has {lack}")
        elif in_ua_2 or "Role" not in held.holder.attributes:
            others = [
                kid for kid in kids if kid is not widget and not (isinstance(kid, Content) and kid.stream)
            ]
            if any(isinstance(kid, Annotation) or not _is_pdf_2(view) for kid in others):
                yield held.fault("field_broken", f"{name} shares its Form with something else")


@inspection(advisories=["field_name_placeholder"])
def fields_named_by_a_program(view: View) -> Iterator[Violation]:
    for held in _shown(view, "Widget"):
        said = held.annotation.accessible_name or held.alt
        if is_left_by_a_program(said):
            yield held.fault(
                "field_name_placeholder", f"a field is called {quoted(said)}, which says nothing"
            )


@inspection(errors=["annotation_untagged", "annotation_without_description", "annotation_not_allowed"])
def other_annotations(view: View) -> Iterator[Violation]:
    in_ua_2 = view.document.ua_part == 2
    for held in view.derived(_annotations):
        each, kind = held.annotation, held.annotation.subtype
        name = f"{with_article(kind)} annotation"
        if reason := _why_not_allowed(held, in_ua_2):
            yield held.fault("annotation_not_allowed", f"{name} {reason}")
        elif kind not in ("Link", "Widget", "Popup", "PrinterMark") and not each.hidden:
            if held.role != "Annot" and not (in_ua_2 and held.holder is None):
                yield held.fault("annotation_untagged", f"{name} {held.outside('Annot')}")
            if lack := _lacking_description(held, in_ua_2):
                yield held.fault("annotation_without_description", f"{name} {lack}")


def _why_not_allowed(held: _Held, in_ua_2: bool) -> str | None:
    each, kind = held.annotation, held.annotation.subtype
    if kind == "TrapNet" or (in_ua_2 and kind in ("Sound", "Movie")):
        return "is not allowed by PDF/UA"
    unseen = _is_unseen(each) or kind == "Popup" or (kind == "Widget" and not area(each.box))
    if held.holder is not None and (kind == "PrinterMark" or (in_ua_2 and unseen)):
        return "is in the tree, though it is no content of the document"
    return None


def _lacking_description(held: _Held, in_ua_2: bool) -> str | None:
    entries, kind = held.annotation.entries, held.annotation.subtype
    contents = legible(held.annotation.contents or "")
    if in_ua_2:
        if not contents and (kind in _NEEDS_CONTENTS_IN_UA_2 or (kind == "Stamp" and "Name" not in entries)):
            return "has no Contents"
        others = held.alt, legible(str(entries.get("RC", "")))
        if contents and any(other and other != contents for other in others):
            return "has Contents that differ from its Alt or rich text"
    elif not contents and not held.alt:
        return "has neither Contents nor an Alt on its element"
    needed = ["CT", "Alt"] if "clip" in entries and not in_ua_2 else []
    if kind == "FileAttachment":
        needed += ["AFRelationship"] if in_ua_2 else ["FS", "UF"]
    lacking = [key.removesuffix("S") for key in needed if not entries.get(key)]
    return f"has a file without {' and '.join(lacking)}" if lacking else None


@inspection(errors=["tab_order"])
def tab_order(view: View) -> Iterator[Violation]:
    allowed = ("S", "A", "W") if view.document.ua_part == 2 else ("S",)
    shown = [each.annotation for each in view.derived(_annotations) if not each.annotation.hidden]
    for number, first in {each.page: each for each in reversed(shown)}.items():
        order = view.document.pages[number - 1].tab_order
        if order not in allowed:
            found = f"its tab order is {order}" if order else "it has no tab order"
            message = f"the page has links, fields or comments, and {found}, not that of the tree (S)"
            yield Violation(message, None, number, first.box, code="tab_order")
