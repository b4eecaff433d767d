"""Where a change is one that a reader would notice. No rule here asks what a check can see."""

import re
from collections.abc import Iterable
from itertools import pairwise

from tagcorpus.engine.edit.editing import Ancestry
from tagcorpus.engine.model import Node, Passage, View, roles
from tagcorpus.engine.text import UNDECODED, quoted, squash

_LIST_LABEL = re.compile(r"\s*(?:[^\w\s\"'“‘„«(\[¿¡]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|o\s)", re.IGNORECASE)


def spoken_text(passage: Passage) -> str:
    """The characters that a reader gets, less blanks, alt text and glyphs that could not be decoded."""
    return "".join(passage.quote.replace(UNDECODED, "").split())


def has_words(passage: Passage) -> bool:
    return bool(squash(passage.quote))


def differ(first: Passage, second: Passage) -> bool:
    """Whether reading them the other way round says something else."""
    a, b = spoken_text(first), spoken_text(second)
    return a + b != b + a


def described(node: Node) -> str:
    text = node.quote or node.text
    return f"{node.role} {quoted(text, 40)}" if text else node.role


def is_editable(node: Node) -> bool:
    """It stands in the file, and no ActualText above it is read in its place."""
    return not node.anonymous and node.element not in node.view.derived(Ancestry).replaced


def editable(view: View, *wanted: str) -> list[Node]:
    return [node for role in wanted for node in view.with_role(role) if is_editable(node)]


def is_one_block(node: Node) -> bool:
    return bool(node.pieces) and all(piece.block.node is node for piece in node.pieces)


def is_text_block(node: Node) -> bool:
    """One block of words, with no figure in it."""
    plain = is_editable(node) and is_one_block(node) and not any(piece.hidden for piece in node.pieces)
    return plain and has_words(node)


def text_blocks(view: View) -> list[Node]:
    """Paragraphs, headings, cells, items and the like."""
    nodes = dict.fromkeys(block.node for block in view.blocks)
    return [node for node in nodes if node is not view.root and is_text_block(node)]


def paragraphs(view: View) -> list[Node]:
    """Those of the body: in no table, list, note or figure."""
    return [node for node in view.root.children if node.role == "P" and is_text_block(node)]


def headings(view: View) -> list[Node]:
    return [node for node in view.headings if is_editable(node) and has_words(node)]


def neighbours(nodes: Iterable[Node]) -> list[tuple[Node, Node]]:
    """Each two of these siblings that are read with nothing between them."""
    return [
        (first, second)
        for first, second in pairwise(nodes)
        if first.parent is second.parent
        and first.end <= second.order
        and not any(
            between.text or between.has_mathml for between in first.view.nodes[first.end : second.order]
        )
        and not any(
            piece.spoken.strip() for piece in first.view.pieces[first.pieces.stop : second.pieces.start]
        )
    ]


def spoken_children(node: Node) -> list[Node]:
    return [child for child in node.children if is_editable(child) and spoken_text(child)]


def type_size(passage: Passage) -> float:
    return max((run.style.size for run in passage.runs if not run.text.isspace()), default=0.0)


def title_of(view: View) -> Node | None:
    """The visible title, which a correct tagger may tag as a paragraph or as a heading."""
    if view.headings and view.headings[0].role == "Title":
        return view.headings[0]
    first_heading = view.headings[0].order if view.headings else len(view.nodes)
    blocks = [block for block in view.blocks_on(1) if has_words(block)]
    sizes = [round(type_size(block), 1) for block in blocks]
    if len(set(sizes)) < 2:
        return None
    largest = blocks[sizes.index(max(sizes))].node
    return largest if largest.role == "P" and largest.order < first_heading else None


def starts_like_an_item(passage: Passage) -> bool:
    return _LIST_LABEL.match(passage.quote) is not None


def holds_role(node: Node, *wanted: str) -> bool:
    return any(inner.role in wanted for inner in node.descendants)


def is_body_text(node: Node) -> bool:
    return node.role == "P" or roles.is_heading(node.role)
