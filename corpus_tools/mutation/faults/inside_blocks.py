"""Faults inside a block: its words, their order and the spaces between them."""

import re
from collections import defaultdict

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit, halve
from tagcorpus.corpus_tools.mutation.sites import described
from tagcorpus.engine.edit.cutting import is_divisible, with_runs, words_and_spaces
from tagcorpus.engine.model import Content, Node, View
from tagcorpus.engine.model.spacing import is_unspaced
from tagcorpus.engine.text import counted, quoted, squash

_SPACE_BETWEEN_WORDS = re.compile(r"(\w)\s+(?=(\w))")


def _parts_words(text: str) -> bool:
    """In a script that puts no spaces between words, a reader does not miss one."""
    return any(not any(map(is_unspaced, pair)) for pair in _SPACE_BETWEEN_WORDS.findall(text))


def _spaced_contents(node: Node) -> list[Content]:
    """Its content that paints a space between two words."""
    contents = dict.fromkeys(piece.content for piece in node.pieces if piece.replacement is None)
    return [
        content
        for content in contents
        if is_divisible(content) and _parts_words("".join(run.text for run in content.runs))
    ]


def _spaced_paragraphs(view: View) -> list[Node]:
    return [paragraph for paragraph in view.derived(sites.paragraphs) if _spaced_contents(paragraph)]


def _spaced_pages(view: View) -> list[list[Node]]:
    by_page: dict[int | None, list[Node]] = defaultdict(list)
    for block in view.derived(sites.text_blocks):
        if _spaced_contents(block):
            by_page[block.page].append(block)
    return list(by_page.values())


def _lose_spaces(edit: RandomEdit, block: Node) -> None:
    for piece in block.pieces:
        content = piece.content
        if piece.replacement is None and is_divisible(content):
            stretches = words_and_spaces(content)
            parts = [with_runs(content, runs, artifact=runs[0].text.isspace()) for runs in stretches]
            edit.repaint(content, parts)
            edit.put(content, *(part for part in parts if not part.artifact))


@fault(_spaced_pages, codes=["words_not_intact"], diff="spacing changed")
def spaces_lost(edit: RandomEdit, blocks: list[Node]) -> Damage:
    """Every space in the blocks of a page is made an artifact."""
    for block in blocks:
        _lose_spaces(edit, block)
    return Damage(f"the spaces of {counted(len(blocks), 'block')} made artifacts", tuple(blocks))


@fault(_spaced_paragraphs, codes=["words_not_intact"], diff="spacing changed")
def spaces_lost_in_paragraph(edit: RandomEdit, paragraph: Node) -> Damage:
    """Every space in one paragraph is made an artifact."""
    _lose_spaces(edit, paragraph)
    return Damage(f"the spaces of {described(paragraph)} made artifacts", (paragraph,))


@fault(sites.text_blocks, codes=["order_inside_block"], diff="reordered inside", strict_only=True)
def pieces_swapped(edit: RandomEdit, block: Node) -> Damage | None:
    """The end of a block is read before its start."""
    halves = halve(edit, block)
    if halves is None:
        return None
    head, tail = squash(halves.head_text), squash(halves.tail_text)
    if head + tail == tail + head:
        return None
    edit.update(block.element, kids=halves.tail.kids + halves.head.kids)
    return Damage(f"{described(block)} read from {quoted(halves.tail_text, 30)} first", (block,))


@fault(
    sites.text_blocks,
    codes=["text_missing", "untagged_text", "cell_text_wrong"],
    diff="missing",
    strict_only=True,
)
def words_dropped(edit: RandomEdit, block: Node) -> Damage | None:
    """The end of a block is left out of the tree."""
    halves = halve(edit, block)
    if halves is None:
        return None
    edit.put(block.element, halves.head)
    return Damage(f"{described(block)} loses {quoted(halves.tail_text, 30)}", (block,))


@fault(sites.text_blocks, codes=["text_changed", "cell_text_wrong"], diff="text changed", strict_only=True)
def text_replaced(edit: RandomEdit, block: Node) -> Damage | None:
    """An ActualText says a block with one letter or digit changed."""
    text = block.text
    places = [index for index, character in enumerate(text) if character.isalnum()]
    if not places:
        return None
    at = edit.random.choice(places)
    other = next(each for each in ("78" if text[at].isdigit() else "xz") if each != squash(text[at]))
    edit.update(block.element, actual_text=text[:at] + other + text[at + 1 :])
    return Damage(f'{described(block)} read with "{other}" for "{text[at]}" as character {at + 1}', (block,))
