"""The ties between the catalog, the tree, its roles and marked content."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tagcorpus.checks.inspections.content import in_margin
from tagcorpus.checks.inspections.nesting import is_foreign_wrapper
from tagcorpus.engine.analysis.elements import all_elements, elements_by_uid, passage_of
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import IN_CATALOG, Impact, painted_subject
from tagcorpus.engine.model import Breach, Content, Element, Marking, Problem, View, roles
from tagcorpus.engine.model.document import QualifiedTag
from tagcorpus.engine.text import quoted, with_article

_NEVER_EMPTY = frozenset(["P", "L", "LI", "Table", "Caption", "Link"]) | roles.OPAQUE | roles.NOTES
_BREACH_CODES = {
    Breach.MARK_LEFT_OPEN: "marks_unbalanced",
    Breach.MARK_NEVER_OPENED: "marks_unbalanced",
    Breach.MCID_OPENED_TWICE: "mcid_not_unique",
    Breach.FORM_DRAWN_TWICE: "mcid_not_unique",
    Breach.MCID_IN_MCID: "marks_unbalanced",
    Breach.ARTIFACT_IN_MCID: "artifact_nested",
    Breach.MCID_IN_ARTIFACT: "artifact_nested",
    Breach.REFERENCE_XOBJECT: "reference_xobject",
    Breach.WRONG_PARENT: "reference_broken",
    Breach.OBJECT_MISSING: "reference_broken",
    Breach.REF_DANGLING: "reference_broken",
    Breach.ID_NOT_LISTED: "reference_broken",
}
_ONLY_IF_TAGGED = (
    Breach.ARTIFACT_IN_MCID,
    Breach.MCID_IN_ARTIFACT,
    Breach.MCID_IN_MCID,
    Breach.MCID_OPENED_TWICE,
)


def _located(view: View, problem: Problem, code: str) -> Violation:
    about, element = problem.about, view.derived(elements_by_uid).get(problem.uid)
    if about is not None:
        piece = view.claims.get(about) if isinstance(about, Content) else None
        at = piece and piece.block
        return Violation(
            problem.message, at, about.page, about.box, code=code, subject=painted_subject(about)
        )
    return Violation(problem.message, passage_of(view, element) if element else None, problem.page, code=code)


@inspection(errors=["not_marked", "tags_suspect", "title_not_shown"])
def catalog(view: View) -> Iterator[Violation]:
    document = view.document
    if not document.marked:
        yield Violation(
            "MarkInfo does not say that the document is tagged", code="not_marked", places=[IN_CATALOG]
        )
    if document.suspects:
        yield Violation("MarkInfo says that the tags are suspect", code="tags_suspect", places=[IN_CATALOG])
    if document.ua_part and not (document.title and document.displays_title):
        lack = "does not set DisplayDocTitle" if document.title else "has no title"
        yield Violation(
            f"the document claims PDF/UA, and {lack}", code="title_not_shown", places=[IN_CATALOG]
        )


@inspection(errors=sorted(set(_BREACH_CODES.values())))
def breaches(view: View) -> Iterator[Violation]:
    with_id = {element.uid for element in view.derived(all_elements) if element.id}
    unlisted = [each for each in view.document.index_breaches if each.uid in with_id] if with_id else []
    if len(unlisted) == len(with_id) > 1:
        # One fault, since a producer that writes no IDTree may have an ID on every header cell.
        message = f"the IDTree is missing, or leads to none of the {len(with_id)} elements with an ID"
        yield Violation(message, code="reference_broken", places=[IN_CATALOG])
        unlisted = []
    for problem in (*view.document.breaches, *unlisted):
        is_read = problem.breach not in _ONLY_IF_TAGGED or problem.about in view.claims
        if problem.breach in _BREACH_CODES and is_read:
            yield _located(view, problem, _BREACH_CODES[problem.breach])
    bookmarks = view.document.bookmarks if view.document.ua_part == 2 else ()
    if loose := next((each for each in bookmarks if each.page and each.element is None), None):
        message = f"the bookmark {quoted(loose.title)} names no element, as PDF/UA-2 asks"
        yield Violation(message, code="reference_broken")


@inspection(errors=["parent_tree_broken", "parent_tree_missing"])
def parent_tree(view: View) -> Iterator[Violation]:
    for problem in view.document.parent_tree_problems:
        # A code of its own, or the loss of all entries would count as fewer faults than a few wrong ones.
        is_missing = problem.breach is Breach.NO_PARENT_TREE
        yield _located(view, problem, "parent_tree_missing" if is_missing else "parent_tree_broken")
    for problem in _first_of_each(view.document.index_breaches):
        about = problem.about
        # Untagged content that shows is a fault of its own.
        is_artifact = isinstance(about, Content) and view.marking(about) is Marking.ARTIFACT
        if problem.breach is Breach.ELEMENT_CUT_OFF and about and about.box and not is_artifact:
            fault = _located(view, problem, "parent_tree_broken")
            yield (
                fault
                if problem.page in view.derived(_pages_with_body_cut_off)
                else replace(fault, impact=Impact.MINOR)
            )


def _pages_with_body_cut_off(view: View) -> set[int]:
    """On the others only running text is, which loses a listener nothing."""
    lost = (each.about for each in view.document.index_breaches if each.breach is Breach.ELEMENT_CUT_OFF)
    pages = view.document.pages
    return {each.page for each in lost if each and each.box and not in_margin(pages[each.page - 1], each.box)}


def _first_of_each(problems: Iterable[Problem]) -> Iterable[Problem]:
    """One for each page, since what cuts off one element cuts off all beneath it."""
    shown = [each for each in problems if each.about is not None and each.about.box]
    return {(each.breach, each.page): each for each in reversed(shown)}.values()


@inspection(errors=["tree_problem"])
def damage(view: View) -> Iterator[Violation]:
    for problem in (*view.document.tree_problems, *view.document.unread):
        yield _located(view, problem, "tree_problem")


@inspection(advisories=["dangling_mcid"])
def dangling(view: View) -> Iterator[Violation]:
    counts = Counter(problem.page for problem in view.document.dangling)
    for page, first in {each.page: each for each in reversed(view.document.dangling)}.items():
        more = f" (and {counts[page] - 1} more)" * (counts[page] > 1)
        yield Violation(first.message + more, page=page, code="dangling_mcid")


@inspection(errors=["unmapped_role", "role_map_broken"])
def role_mapping(view: View) -> Iterator[Violation]:
    elements = reversed(view.derived(all_elements)[1:])
    for written, element in {(each.tag, each.namespace): each for each in elements}.items():
        name = QualifiedTag(*written)
        code, fault = "role_map_broken", _mapping_fault(name, view)
        if fault is None and (element.unmapped or not (roles.is_standard(element.role) or element.mathml)):
            code, fault = "unmapped_role", "maps to no standard role"
            if roles.is_standard(element.role):
                fault += " of its namespace"
        if fault and not (code == "unmapped_role" and (_is_mathml(element) or is_foreign_wrapper(element))):
            at = passage_of(view, element)
            yield Violation(f"{quoted(name.tag)} {fault}", at, code=code)


def _is_mathml(element: Element) -> bool:
    return element.role_namespace == roles.MATHML_NAMESPACE


def _mapping_fault(start: QualifiedTag, view: View) -> str | None:
    steps, in_pdf_2 = view.document.role_map, (view.document.version or "") >= "2"
    if start in steps and roles.is_standard_in(*start) and not in_pdf_2:
        return f"is a standard role, but is mapped to {quoted(steps[start].tag)}"
    passed, name = {start: None}, start
    while name in steps and not (name is not start and roles.is_standard_in(*name)):
        name = steps[name]
        if name in passed:
            return "is mapped in a circle"
        if name.namespace is not None and any(name.namespace == each.namespace for each in passed):
            return f"is mapped to {quoted(name.tag)} within the namespace {name.namespace}"
        passed[name] = None
    if name is not start and roles.is_standard_in(*start) and not roles.is_standard_in(*name):
        return f"is a standard role, but is mapped to {quoted(name.tag)}"
    return None


@inspection(errors=["attribute_malformed"])
def attributes(view: View) -> Iterator[Violation]:
    for element in view.derived(all_elements):
        for name, why, written in element.ignored_attributes:
            if name in ("RowSpan", "ColSpan", "Headers", "Scope", "ListNumbering", "NoteType", "Role"):
                fault = f"is under the owner {written}" if why == "owner" else f"is {written}"
                message = f"the {name} of {with_article(element.role)} {fault}, so it means nothing"
                yield Violation(message, passage_of(view, element), code="attribute_malformed")


@inspection(advisories=["empty_elements", "content_private"])
def silent_elements(view: View) -> Iterator[Violation]:
    reported = 0
    for node in view.nodes[1:]:
        if node.order >= reported and (node.role in _NEVER_EMPTY or roles.is_heading(node.role)):
            holds = any(
                piece.content.graphics or piece.content.painted.strip() or piece.spoken.strip()
                for piece in node.pieces
            )
            if not holds and not node.annotations and not node.has_mathml and not node.nearest(*roles.CELLS):
                reported = node.end
                box = next((run.box for run in node.runs if run.page), None)
                message = f"{with_article(node.role)} holds nothing"
                yield Violation(message, node, node.page, box, code="empty_elements")
    for element in view.derived(all_elements):
        if element.role == "Private" and _holds_blocks(element) and (at := passage_of(view, element)).text:
            message = f"{quoted(at.text)} is in a Private element, which readers may skip"
            yield Violation(message, at, code="content_private")


def _holds_blocks(element: Element) -> bool:
    """Inside a block, producers use Private as they would a Span."""
    return all(isinstance(kid, Element) and kid.role not in roles.INLINE for kid in element.kids)
