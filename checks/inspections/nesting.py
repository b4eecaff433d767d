"""What may contain what: ISO 32000's tables, lists and ruby, and ISO 32005 for a file that claims PDF/UA-2.

Wrappers are see-through here as everywhere, so a Sect around a table's rows is no fault.
"""

from collections.abc import Iterator, Sequence

from tagcorpus.engine.analysis.elements import Kid, all_elements, families, passage_of
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact
from tagcorpus.engine.model import Content, Element, View, roles
from tagcorpus.engine.model.roles import ROOT_ROLE
from tagcorpus.engine.text import quoted, with_article

_TEXT = "content"


def _table(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    return {name: frozenset(values.split()) for names, values in rows.items() for name in names.split()}


_PARENTS = _table(
    {
        "TR": "Table THead TBody TFoot",
        "THead TBody TFoot": "Table",
        "TH TD": "TR",
        "LI": "L",
        "LBody": "LI",
        "TOCI": "TOC",
        "RB RT RP": "Ruby",
        "WT WP": "Warichu",
    }
)
_KIDS = _table(
    {
        "Table": "TR THead TBody TFoot Caption",
        "THead TBody TFoot": "TR",
        "TR": "TH TD",
        "L": "L LI Caption",
        "LI": "Lbl LBody",
        "TOC": "TOC TOCI Caption",
    }
)
_INLINE = (
    "Annot BibEntry Code Em FENote Figure Form Formula Lbl Link Note Quote Reference Ruby Strong Sub Warichu"
)
_KIDS_IN_UA_2 = _table(
    {
        "H Em Strong Lbl Quote BibEntry": _INLINE,
        "Sub": f"{_INLINE} L",
        "P": f"{_INLINE} L Table",
        "Title": f"{_INLINE} Caption L P Table",
        "TD TH": f"{_INLINE} H L P Table",
        "Caption": f"{_INLINE} BlockQuote H L P Table",
        "Code Note FENote": f"{_INLINE} BlockQuote Caption L P Table",
        "Figure Formula LBody Link Reference Annot": f"{_INLINE} BlockQuote Caption H L P Table Title",
        "BlockQuote": f"{_INLINE} BlockQuote Caption H L P Table TOC",
        "Form": "BibEntry Caption Code FENote Figure Formula L Lbl Note Reference Table",
        "TOCI": "Annot Lbl P Reference TOC",
        "RB RT RP WT WP": "Annot Em Form Link Quote Reference Strong Sub",
    }
)
_SEQUENCES = {"Ruby": (["RB", "RT"], ["RB", "RP", "RT", "RP"]), "Warichu": (["WP", "WT", "WP"],)}
_TABLE_ROLES = roles.TABLE_PARTS
_LIST_ROLES = {"L", "LI", "LBody", "TOC", "TOCI"}


def _kind(role: str) -> str:
    return "H" if roles.heading_level(role) else role


def _misplaced(view: View, element: Element, message: str, *involved: str) -> Violation:
    code = "illegal_nesting"
    if not _TABLE_ROLES.isdisjoint(involved):
        code = "table_parts_misplaced"
    elif not _LIST_ROLES.isdisjoint(involved):
        code = "list_parts_misplaced"
    at = passage_of(view, element)
    is_silent = not at.text and element.role not in roles.CELLS
    return Violation(
        message, at, at.page or element.page or None, code=code, impact=Impact.MINOR if is_silent else None
    )


@inspection(errors=["table_parts_misplaced", "list_parts_misplaced", "illegal_nesting"])
def containment(view: View) -> Iterator[Violation]:
    in_ua_2 = view.document.ua_part == 2
    for parent, kids in view.derived(families).items() if view.paged else ():
        role = parent.role
        if len(kids) == 1 and isinstance(kids[0], Content) and role not in _KIDS and role not in _SEQUENCES:
            continue
        children = [kid for kid in kids if isinstance(kid, Element) and kid.role != "Artifact"]
        allowed = _KIDS.get(role) or (_KIDS_IN_UA_2.get(_kind(role)) if in_ua_2 else None)
        # One fault for each role, since a producer that misplaces one kid misplaces them all.
        wrong = {kid.role: kid for kid in reversed(children) if not _may_hold(parent, kid, allowed)}
        for kid in reversed(wrong.values()):
            if kid.role in _PARENTS and role not in _PARENTS[kid.role]:
                homes = "Table" if kid.role == "TR" else " or ".join(sorted(_PARENTS[kid.role]))
                where = "" if role == ROOT_ROLE else f" but in {with_article(role)}"
                yield _misplaced(view, kid, f"{with_article(kid.role)} is in no {homes}{where}", kid.role)
            else:
                name = (
                    "a wrapper that is empty"
                    if kid.role in roles.DEFAULT_WRAPPERS
                    else with_article(kid.role)
                )
                at = kid if passage_of(view, kid).bbox else parent
                yield _misplaced(view, at, f"{with_article(role)} may not hold {name}", role)
        for message in _whole_faults(role, kids, [kid.role for kid in children], in_ua_2):
            yield _misplaced(view, parent, f"{with_article(role)} {message}", role)


def _may_hold(parent: Element, kid: Element, allowed: frozenset[str] | None) -> bool:
    if kid.role in _PARENTS:
        return parent.role in _PARENTS[kid.role]
    if kid.role_namespace == roles.MATHML_NAMESPACE:
        return parent.role == "Formula" or parent.role_namespace == roles.MATHML_NAMESPACE
    if kid.role in roles.DEFAULT_WRAPPERS:
        return parent.role not in _KIDS
    return allowed is None or _kind(kid.role) in allowed or not roles.is_standard(kid.role)


def _whole_faults(role: str, kids: Sequence[Kid], held: list[str], in_ua_2: bool) -> Iterator[str]:
    if role in _KIDS and (role != "LI" or in_ua_2 or "LBody" in held):
        loose = (kid.painted for kid in kids if isinstance(kid, Content))
        if text := next(filter(str.strip, loose), None):
            yield f"holds the text {quoted(text, 30)} outside its parts"
    if role in _SEQUENCES and held not in _SEQUENCES[role]:
        yield f"holds {', '.join(held) or 'no parts'}, not {', '.join(_SEQUENCES[role][0])}"
    if role in ("Table", "L", "TOC") or (in_ua_2 and role in ("Figure", "Formula")):
        may_end = (role != "L" and role != "TOC") or in_ua_2
        for part in ("Caption", "THead", "TFoot"):
            if held.count(part) > 1:
                yield f"has more than one {part}"
        if held.count("Caption") == 1 and "Caption" in held[1 : -1 if may_end else None]:
            yield f"has a Caption that is not its first{' or last' * may_end} part"
    if role == "Table" and "TBody" not in held and "TR" not in held and {"THead", "TFoot"} & set(held):
        yield "has a THead or TFoot, but no TBody"


@inspection(errors=["mixed_headings"])
def unnumbered_headings(view: View) -> Iterator[Violation]:
    unnumbered = view.with_role("H")
    if not unnumbered:
        return
    in_ua_2 = view.document.ua_part == 2
    if in_ua_2 or any(node.level for node in view.headings):
        cause = "which PDF/UA-2 does not allow" if in_ua_2 else "in a document with numbered headings"
        for node in unnumbered:
            yield Violation(f"{quoted(node.text)} is an H, {cause}", node, code="mixed_headings")
        return
    for element in view.derived(all_elements):
        for further in [kid for kid in element.children if kid.role == "H"][1:]:
            at = passage_of(view, further)
            message = f"{quoted(at.text)} is a second H in one {element.role}, so its level is unknown"
            yield Violation(message, at, code="mixed_headings")


@inspection(errors=["illegal_nesting"])
def document_of_pdf_2(view: View) -> Iterator[Violation]:
    top = view.root.element.children if view.document.ua_part == 2 else []
    in_pdf_2 = [each.role_namespace == roles.PDF_2_NAMESPACE for each in top if each.role == "Document"]
    if len(top) > 1 and any(in_pdf_2):
        yield Violation(
            "the Document is not alone at the top of the tree, as PDF/UA-2 asks", code="illegal_nesting"
        )
    elif len(top) == 1 and in_pdf_2 == [False]:
        yield Violation(
            "the Document is not in the namespace of PDF 2.0, as PDF/UA-2 asks", code="illegal_nesting"
        )


def is_foreign_wrapper(element: Element) -> bool:
    """Whether it is a wrapper of another namespace than its own, as an Aside in PDF 1.7 is."""
    return element.unmapped and element.role in roles.DEFAULT_WRAPPERS


@inspection(optional=["grouping_not_standard"])
def groupings(view: View) -> Iterator[Violation]:
    """What a validator fails, though a reader gets the same as from the conforming tree."""
    code = "grouping_not_standard"
    for element in view.derived(all_elements) if view.paged else ():
        held = {kid.role for kid in element.children if kid.kids}
        if element.role in _KIDS and (wrappers := held & roles.DEFAULT_WRAPPERS):
            message = f"{with_article(element.role)} may not hold {with_article(min(wrappers))}"
            yield Violation(message, passage_of(view, element), code=code)
        elif is_foreign_wrapper(element):
            message = f"{quoted(element.tag)} is no standard role of its namespace"
            yield Violation(message, passage_of(view, element), code=code)
        elif element.role == "Table" and "TR" in held and held & roles.ROW_GROUPS:
            message = "a Table has rows both inside and outside THead, TBody and TFoot"
            yield Violation(message, passage_of(view, element), code=code)
    if view.document.ua_part == 2 and "Document" not in (each.role for each in view.root.element.children):
        yield Violation("the tree is in no Document, as PDF/UA-2 asks", code=code)
