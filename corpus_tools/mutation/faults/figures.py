"""Faults of figures and formulas."""

from collections import defaultdict
from itertools import pairwise

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described, spoken_text
from tagcorpus.engine.analysis.figures import doubled_figures
from tagcorpus.engine.model import Node, View, roles
from tagcorpus.engine.model.node import is_placeholder
from tagcorpus.engine.text import squash

RUNNING_TEXT_WORDS = 7
RUNNING_TEXT_LENGTH = 80


def _painted(view: View, role: str) -> list[Node]:
    """One that paints nothing is its producer's habit: no tagger could find it on the page."""
    return [node for node in sites.editable(view, role) if any(piece.content.box for piece in node.pieces)]


def _figures(view: View) -> list[Node]:
    """Of two Figures over one picture, one may go."""
    return [node for node in _painted(view, "Figure") if node not in view.derived(doubled_figures)]


def _formulas(view: View) -> list[Node]:
    return _painted(view, "Formula")


def _figures_with_paragraph(view: View) -> list[tuple[Node, Node]]:
    """Each paragraph with the figure of its page that is read nearest to it."""
    on_page: dict[int | None, list[Node]] = defaultdict(list)
    for figure in _figures(view):
        on_page[figure.page].append(figure)
    return [
        (min(on_page[paragraph.page], key=lambda figure: abs(figure.order - paragraph.order)), paragraph)
        for paragraph in view.derived(sites.paragraphs)
        if on_page[paragraph.page] and _is_running_text(paragraph)
    ]


def _is_running_text(paragraph: Node) -> bool:
    """A word or two may be a label of the figure, which a correct tagger may put in it."""
    return (
        len(paragraph.quote.split()) >= RUNNING_TEXT_WORDS
        or len(spoken_text(paragraph)) > RUNNING_TEXT_LENGTH
    )


def _figures_before_text(view: View) -> list[tuple[Node, Node]]:
    return [
        (figure, text)
        for figure, text in pairwise(node for node in view.root.children if node.text)
        if figure.role in roles.OPAQUE
        and figure.alt
        and sites.is_editable(figure)
        and sites.is_text_block(text)
    ]


def _retag(edit: RandomEdit, node: Node) -> Damage | None:
    role = edit.random.choice(["P", "Formula" if node.role == "Figure" else "Figure"])
    around = node.parent and node.parent.nearest("Figure")
    if role == "P" and node.alt is None and around in edit.view.derived(doubled_figures):
        return None  # The Figure around it is still the picture.
    edit.retag(node.element, role, **({"alt": None} if role == "P" else {}))
    return Damage(f"{described(node)} made a {role}", (node,))


def _drop(edit: RandomEdit, node: Node) -> Damage:
    edit.make_artifacts(node.element.contents())
    edit.remove(node.element)
    return Damage(f"{described(node)} dropped", (node,))


def _lose_alt(edit: RandomEdit, node: Node) -> Damage | None:
    element = node.element
    own = any(text and not is_placeholder(text) for text in (element.alt, element.actual_text))
    holders = edit.ancestry.holders[element]
    if not own or node.has_mathml or any(holder.alt for holder in holders):
        return None
    alt = edit.random.choice([None, None, "image 1", "IMG_0042.png"])
    edit.update(element, alt=alt, actual_text=None)
    return Damage(f"alt text of {described(node)} " + (f'made "{alt}"' if alt else "removed"), (node,))


@fault(_figures, codes=["figure_missing"], diff="retagged")
def figure_retagged(edit: RandomEdit, figure: Node) -> Damage | None:
    """A figure is made a paragraph or a formula."""
    return _retag(edit, figure)


@fault(_figures, codes=["figure_missing"], diff="made an artifact|missing")
def figure_dropped(edit: RandomEdit, figure: Node) -> Damage:
    """A figure is made an artifact."""
    return _drop(edit, figure)


@fault(_figures, codes=["figure_without_alt"], diff="alt changed")
def figure_alt_lost(edit: RandomEdit, figure: Node) -> Damage | None:
    """A figure's alt text is removed, or made a placeholder."""
    return _lose_alt(edit, figure)


@fault(_formulas, codes=["formula_missing"], diff="retagged")
def formula_retagged(edit: RandomEdit, formula: Node) -> Damage | None:
    """A formula is made a paragraph or a figure."""
    return _retag(edit, formula)


@fault(_formulas, codes=["formula_missing"], diff="made an artifact|missing")
def formula_dropped(edit: RandomEdit, formula: Node) -> Damage:
    """A formula is made an artifact."""
    return _drop(edit, formula)


@fault(_formulas, codes=["formula_without_alt"], diff="alt changed")
def formula_alt_lost(edit: RandomEdit, formula: Node) -> Damage | None:
    """A formula's alt text is removed, or made a placeholder."""
    return _lose_alt(edit, formula)


@fault(_figures_with_paragraph, codes=["text_hidden"], diff="hidden")
def paragraph_swallowed(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """A figure takes in a paragraph of its page."""
    figure, paragraph = pair
    if sites.holds_role(paragraph, "Link", "Form") and not any(
        piece.node is paragraph and squash(piece.spoken) for piece in paragraph.pieces
    ):
        return None  # Links and fields stay visible in a figure.
    edit.update(figure.element, kids=(*figure.element.kids, paragraph.element))
    edit.remove(paragraph.element)
    return Damage(f"{described(paragraph)} swallowed by {described(figure)}", (paragraph, figure))


@fault(_figures_before_text, codes=["order_changed"], diff="moved", strict_only=True)
def figure_moved(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage:
    """A figure or formula is read after the block that followed it."""
    edit.swap(pair[0].element, pair[1].element)
    return Damage(f"{described(pair[0])} moved after {described(pair[1])}", pair)
