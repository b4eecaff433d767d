"""Faults in the extent, role and order of blocks."""

from collections.abc import Sequence

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit, halve
from tagcorpus.corpus_tools.mutation.sites import described
from tagcorpus.engine.edit.cutting import run_together
from tagcorpus.engine.model import Element, Node, Problem, View
from tagcorpus.engine.text import quoted, with_article

_STRETCH = 4
_NAMED_BLOCKS = ("BlockQuote", "Code", "BibEntry")
_LOST_BY_ROLE = (
    *("heading_missing", "caption_missing", "note_missing", "toc_entry_missing", "list_item_missing"),
    *("cell_text_wrong", "table_row_missing"),
)
"""The codes of a lost block that is more than a paragraph."""


def _paragraph_pairs(view: View) -> list[tuple[Node, Node]]:
    """At any depth, but in a cell or an item, which is read as one whatever paragraphs it has."""
    found = [node for node in view.derived(sites.text_blocks) if node.role == "P"]
    return sites.neighbours(node for node in found if not node.nearest("TD", "TH", "LI"))


def _stacked_paragraphs(view: View) -> list[list[Node]]:
    """Two to four plain paragraphs, each below the last. Labelled ones might rightly be a list."""
    plain = [node for node in view.derived(sites.paragraphs) if not sites.starts_like_an_item(node)]
    following = {first: second for first, second in sites.neighbours(plain) if _is_below(second, first)}
    stretches = [[first] for first in following]
    for stretch in stretches:
        while len(stretch) < _STRETCH and stretch[-1] in following:
            stretch.append(following[stretch[-1]])
    return stretches


def _is_below(lower: Node, upper: Node) -> bool:
    a, b = upper.bbox, lower.bbox
    return upper.pages == lower.pages and a is not None and b is not None and b[3] < (a[1] + a[3]) / 2


def _body_pairs(view: View) -> list[tuple[Node, Node]]:
    return sites.neighbours(sites.spoken_children(view.root))


def _splittable(view: View) -> list[Node]:
    blocks = view.derived(sites.text_blocks)
    return [node for node in blocks if sites.is_body_text(node) and not node.nearest("TD", "TH", "LI")]


def _named_blocks(view: View) -> list[Node]:
    return [node for node in view.derived(sites.text_blocks) if node.role in _NAMED_BLOCKS]


def _regroup(edit: RandomEdit, paragraphs: Sequence[Node], group: Element) -> Damage:
    for paragraph in paragraphs:
        edit.remove(paragraph.element)
    edit.put(paragraphs[0].element, group)
    message = f"{len(paragraphs)} paragraphs from {described(paragraphs[0])} made {with_article(group.role)}"
    return Damage(message, tuple(paragraphs))


@fault(sites.paragraphs, codes=["mcid_referenced_twice"], diff="extra")
def content_claimed_twice(edit: RandomEdit, paragraph: Node) -> Damage:
    """A second paragraph claims the content of one."""
    edit.add_after(paragraph.element, edit.new("P", paragraph.element.contents()))
    problem = (
        f"the ParentTree leads back to only one of the elements that claim {quoted(paragraph.quote, 40)}"
    )
    edit.parent_tree_problems.append(Problem(problem, paragraph.page, about=paragraph.pieces[0].content))
    return Damage(f"{described(paragraph)} claimed twice", (paragraph,))


@fault(_stacked_paragraphs, codes=["table_extra"], diff="retagged")
def paragraphs_made_table(edit: RandomEdit, paragraphs: list[Node]) -> Damage:
    """Plain paragraphs are made the cells of a table."""
    width = edit.random.choice([1, 2]) if len(paragraphs) % 2 == 0 else 1
    cells = [edit.new("TD", [paragraph.element]) for paragraph in paragraphs]
    rows = [edit.new("TR", cells[start : start + width]) for start in range(0, len(cells), width)]
    return _regroup(edit, paragraphs, edit.new("Table", rows))


@fault(_stacked_paragraphs, codes=["list_extra"], diff="retagged")
def paragraphs_made_list(edit: RandomEdit, paragraphs: list[Node]) -> Damage:
    """Plain paragraphs are made the items of a list."""
    items = [edit.new("LI", [edit.new("LBody", [paragraph.element])]) for paragraph in paragraphs]
    return _regroup(edit, paragraphs, edit.new("L", items))


@fault(_body_pairs, codes=["order_changed"], diff="moved", strict_only=True)
def blocks_swapped(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage | None:
    """Two blocks, lists or tables change places."""
    if not sites.differ(*pair):
        return None
    edit.swap(pair[0].element, pair[1].element)
    return Damage(f"{described(pair[0])} swapped with {described(pair[1])}", pair)


@fault(_paragraph_pairs, codes=["blocks_merged"], diff="merged", strict_only=True)
def blocks_merged(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage:
    """Two paragraphs are made one."""
    first, second = pair
    edit.put(first.element, edit.new("P", run_together(edit, first.element, second.element)))
    edit.remove(second.element)
    return Damage(f"{described(first)} merged with {described(second)}", pair)


@fault(_splittable, codes=["paragraph_split", "heading_split"], diff="split", strict_only=True)
def block_split(edit: RandomEdit, block: Node) -> Damage | None:
    """A paragraph or heading is cut in two."""
    halves = halve(edit, block)
    if halves is None:
        return None
    edit.put(block.element, halves.head, halves.tail)
    return Damage(f"{described(block)} split before {quoted(halves.tail_text, 30)}", (block,))


@fault(
    sites.text_blocks,
    codes=["text_missing", "untagged_text", *_LOST_BY_ROLE],
    diff="missing",
    strict_only=True,
)
def block_dropped(edit: RandomEdit, block: Node) -> Damage:
    """The text of a block is left out of the tree."""
    edit.update(block.element, kids=(), actual_text=None)
    return Damage(f"{described(block)} dropped", (block,))


@fault(
    sites.text_blocks, codes=["text_made_artifact", *_LOST_BY_ROLE], diff="made an artifact", strict_only=True
)
def block_made_artifact(edit: RandomEdit, block: Node) -> Damage:
    """The text of a block is made an artifact."""
    edit.make_artifacts(block.element.contents())
    edit.update(block.element, kids=(), actual_text=None)
    return Damage(f"{described(block)} made an artifact", (block,))


@fault(_named_blocks, codes=["role_changed"], diff="retagged", strict_only=True)
def block_retagged(edit: RandomEdit, block: Node) -> Damage:
    """A quotation, a piece of code or a bibliography entry is made a paragraph."""
    edit.retag(block.element, "P")
    return Damage(f"{described(block)} made a P", (block,))
