"""Flags on the tree and the text as a whole."""

import re
from collections.abc import Iterator

from tagcorpus.checks.tree_text_coverage import longest_outside, text_by_marking
from tagcorpus.engine.evaluation.check import Flag
from tagcorpus.engine.model import Marking, View, roles
from tagcorpus.engine.text import UNDECODED, quoted, with_article

UNTAGGED_SHARE = 0.02
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
FLOOD_FROM_PAGES = 4

_NEVER_EMPTY = frozenset(["P", "L", "LI", "Table", "Caption", "Link"]) | roles.OPAQUE


def problems(view: View) -> Iterator[Flag]:
    document = view.document
    for problem in (*document.tree_problems, *document.unread):
        yield Flag("tree_problem", problem.page, problem.message)
    for problem in document.dangling:
        yield Flag("dangling_mcid", problem.page, problem.message)


def no_language(view: View) -> Iterator[Flag]:
    if not (view.document.lang or "").strip():
        yield Flag("no_lang", None, "the document does not give its language")


def h1_flood(view: View) -> Iterator[Flag]:
    pages = sorted({node.page for node in view.headings if node.role == "H1" and node.page})
    total = len(view.document.pages)
    if total >= FLOOD_FROM_PAGES and 2 * len(pages) > total:
        yield Flag("h1_flood", pages[0], f"{len(pages)} of {total} pages have an H1")


def untagged_text(view: View) -> Iterator[Flag]:
    amounts = view.derived(text_by_marking)
    if amounts[Marking.UNMARKED] > UNTAGGED_SHARE * amounts.total():
        example, share = longest_outside(view, Marking.UNMARKED), amounts[Marking.UNMARKED] / amounts.total()
        message = (
            f"{share:.0%} of the text is neither tagged nor an artifact, such as {quoted(example.painted)}"
        )
        yield Flag("untagged_text", example.page, message)


def undecodable_text(view: View) -> Iterator[Flag]:
    for block in view.blocks:
        if piece := next(
            (each for each in block.pieces if not each.hidden and UNDECODED in each.spoken), None
        ):
            yield Flag(
                "undecodable_text", piece.content.page, f"{quoted(piece.spoken)} has glyphs with no character"
            )
        elif _PRIVATE_USE.search(block.text, 1 if block.role == "LI" else 0):  # Word's bullets are such.
            message = f"{quoted(block.text)} has a private-use character, which means nothing to a reader"
            yield Flag("undecodable_text", block.page, message)


def empty_elements(view: View) -> Iterator[Flag]:
    for node in view.nodes[1:]:
        if node.role in _NEVER_EMPTY or roles.is_heading(node.role):
            holds = any(
                piece.content.graphics or piece.content.painted.strip() or piece.spoken.strip()
                for piece in node.pieces
            )
            if not holds and not node.annotations and not node.has_mathml:
                yield Flag("empty_elements", node.page, f"{with_article(node.role)} holds nothing")


def unmapped_roles(view: View) -> Iterator[Flag]:
    for role, nodes in view.by_role.items():
        if not roles.is_standard(role) and not nodes[0].element.mathml:
            yield Flag("unmapped_role", nodes[0].page, f"{quoted(role)} maps to no standard role")


def tab_order(view: View) -> Iterator[Flag]:
    for page in view.document.pages:
        focusable = any(each.subtype in ("Link", "Widget") and not each.hidden for each in page.annotations)
        if focusable and page.tab_order != "S":
            found = f"its tab order is {page.tab_order}" if page.tab_order else "it has no tab order"
            yield Flag(
                "tab_order",
                page.number,
                f"the page has links or fields, and {found}, not that of the tree (S)",
            )


FINDERS = (
    problems,
    unmapped_roles,
    tab_order,
    no_language,
    h1_flood,
    untagged_text,
    undecodable_text,
    empty_elements,
)
