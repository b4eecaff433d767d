"""Flags on the tree and the text as a whole."""

import re
from collections.abc import Iterator

from tagcorpus.checks.tree_text_coverage import longest_outside, text_by_marking
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import Marking, View, roles
from tagcorpus.engine.text import UNDECODED, quoted, with_article

UNTAGGED_SHARE = 0.02
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
FLOOD_FROM_PAGES = 4

_NEVER_EMPTY = frozenset(["P", "L", "LI", "Table", "Caption", "Link"]) | roles.OPAQUE


@inspection(advisories=["dangling_mcid", "tree_problem"])
def problems(view: View) -> Iterator[Violation]:
    document = view.document
    for problem in (*document.tree_problems, *document.unread):
        yield Violation(problem.message, page=problem.page, code="tree_problem")
    for problem in document.dangling:
        yield Violation(problem.message, page=problem.page, code="dangling_mcid")


@inspection(errors=["no_lang"])
def no_language(view: View) -> Iterator[Violation]:
    if not (view.document.lang or "").strip():
        yield Violation("the document does not give its language", page=None, code="no_lang")


@inspection(advisories=["h1_flood"])
def h1_flood(view: View) -> Iterator[Violation]:
    pages = sorted({node.page for node in view.headings if node.role == "H1" and node.page})
    total = len(view.document.pages)
    if total >= FLOOD_FROM_PAGES and 2 * len(pages) > total:
        yield Violation(f"{len(pages)} of {total} pages have an H1", page=pages[0], code="h1_flood")


@inspection(errors=["untagged_text"])
def untagged_text(view: View) -> Iterator[Violation]:
    amounts = view.derived(text_by_marking)
    if amounts[Marking.UNMARKED] > UNTAGGED_SHARE * amounts.total():
        example, share = longest_outside(view, Marking.UNMARKED), amounts[Marking.UNMARKED] / amounts.total()
        message = (
            f"{share:.0%} of the text is neither tagged nor an artifact, such as {quoted(example.painted)}"
        )
        yield Violation(message, page=example.page, code="untagged_text")


@inspection(errors=["undecodable_text"])
def undecodable_text(view: View) -> Iterator[Violation]:
    for block in view.blocks:
        if piece := next(
            (each for each in block.pieces if not each.hidden and UNDECODED in each.spoken), None
        ):
            yield Violation(
                f"{quoted(piece.spoken)} has glyphs with no character",
                page=piece.content.page,
                code="undecodable_text",
            )
        elif _PRIVATE_USE.search(block.text, 1 if block.role == "LI" else 0):  # Word's bullets are such.
            message = f"{quoted(block.text)} has a private-use character, which means nothing to a reader"
            yield Violation(message, page=block.page, code="undecodable_text")


@inspection(advisories=["empty_elements"])
def empty_elements(view: View) -> Iterator[Violation]:
    for node in view.nodes[1:]:
        if node.role in _NEVER_EMPTY or roles.is_heading(node.role):
            holds = any(
                piece.content.graphics or piece.content.painted.strip() or piece.spoken.strip()
                for piece in node.pieces
            )
            if not holds and not node.annotations and not node.has_mathml:
                yield Violation(
                    f"{with_article(node.role)} holds nothing", page=node.page, code="empty_elements"
                )


@inspection(errors=["unmapped_role"])
def unmapped_roles(view: View) -> Iterator[Violation]:
    for role, nodes in view.by_role.items():
        if not roles.is_standard(role) and not nodes[0].element.mathml:
            yield Violation(
                f"{quoted(role)} maps to no standard role", page=nodes[0].page, code="unmapped_role"
            )


@inspection(errors=["tab_order"])
def tab_order(view: View) -> Iterator[Violation]:
    for page in view.document.pages:
        focusable = any(each.subtype in ("Link", "Widget") and not each.hidden for each in page.annotations)
        if focusable and page.tab_order != "S":
            found = f"its tab order is {page.tab_order}" if page.tab_order else "it has no tab order"
            yield Violation(
                f"the page has links or fields, and {found}, not that of the tree (S)",
                page=page.number,
                code="tab_order",
            )
