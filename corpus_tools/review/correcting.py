"""From what a reviewer chose on the page, and said that it should be, to entries of `corrections`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.edit.corrections import action_of
from tagcorpus.engine.edit.targets import (
    CannotCorrect,
    Correction,
    Part,
    blocks_of,
    fix,
    is_blank,
    node_of,
    target_of,
    text_key,
)
from tagcorpus.engine.model import Content, Node, roles
from tagcorpus.engine.text import counted, quoted

_LEAST_WORDS = 3
"""Where a block is split, so many of its words are quoted, so that a reader of the spec can find the place."""


class Choice(NamedTuple):
    """An element of the tree; or one block of it, by its index; or what lies outside the tree, by page and box."""

    element: int = 0
    block: int | None = None
    outside: Sequence[float] | None = None


class Command(NamedTuple):
    """What the chosen should be."""

    chosen: Sequence[Choice]
    action: Mapping[str, Any]
    """As in a correction, but `split_before` has the indexes of words, and a move has `true`."""
    anchor: Choice | None = None
    """What they are moved beside."""


def corrections_for(tree: TagTree, command: Command) -> list[Correction]:
    action = dict(command.action)
    name = action_of(action)
    if name == "lang" and not command.chosen:
        return [action]
    if action.get("artifact") is False:
        places = [each.outside for each in command.chosen if each.outside]
        if not places:
            raise CannotCorrect("choose something that is outside the tree")
        return [{"page": int(page), "box": [round(n) for n in box], **action} for page, *box in places]
    parts = [part for choice in command.chosen for part in _parts_of(tree, choice)]
    if not parts:
        raise CannotCorrect("choose something that has content on a page")
    if name in ("header_rows", "header_columns"):
        parts = list(dict.fromkeys(node_of(part).nearest("Table") or part for part in parts))
    elif name == "split_before":
        action[name] = _phrases_at(parts, action[name])
    elif name in ("move_after", "move_before"):
        anchors = _parts_of(tree, command.anchor) if command.anchor else []
        if not anchors:
            raise CannotCorrect("choose a block for it to be read beside")
        action[name] = target_of(anchors[-1 if name == "move_after" else 0])
    if command.anchor is None:  # What is moved arrives in the order in which it was chosen.
        parts.sort(key=lambda part: part.pieces[0].index)
    if found := fix(parts, **action):
        return list(found)
    raise CannotCorrect("it has neither text nor a place on a page, so a spec cannot name it")


def _parts_of(tree: TagTree, choice: Choice) -> list[Part]:
    """A table, a list or a figure is one part. Any other element stands for the blocks that it lies in."""
    view = tree.document.view()
    if not 0 <= choice.element < len(tree.elements) or not 0 <= (choice.block or 0) < len(view.blocks):
        raise CannotCorrect("the tree has no such element")
    if choice.block is not None:
        return [view.blocks[choice.block]]
    held = tree.held(choice.element) if choice.element else []
    pieces = [view.claims[each] for each in held if isinstance(each, Content) and each in view.claims]
    element = tree.elements[choice.element]
    parts: list[Part] = []
    for piece in pieces:
        around = _wholes_around(piece.node)
        inside = [node for node in around if tree.holds(choice.element, tree.number_of(node))]
        if inside and (inside[-1].element is element or inside[-1].role not in roles.OPAQUE):
            parts.append(inside[-1])
        else:
            parts.append(piece.block)
    return [part for part in dict.fromkeys(parts) if not is_blank(part)]


def _wholes_around(node: Node | None) -> list[Node]:
    found = []
    while node is not None:
        found += [node] if node.role in ("Table", "L") or node.role in roles.OPAQUE else []
        node = node.parent
    return found


def words_of(tree: TagTree, chosen: Sequence[Choice]) -> list[str]:
    """The words of the one block that is chosen, before any of which it can be split."""
    return _words([part for choice in chosen for part in _parts_of(tree, choice)])


def _words(parts: Sequence[Part]) -> list[str]:
    blocks = [block for part in parts for block in blocks_of(part)]
    if len(blocks) != 1:
        raise CannotCorrect("choose one block to split at its words")
    return blocks[0].quote.split()


def _phrases_at(parts: Sequence[Part], indexes: Any) -> str | list[str]:
    """For each index, the fewest words from there on that the block has only once."""
    words = _words(parts)
    if not isinstance(indexes, list) or not indexes or not set(indexes) <= set(range(1, len(words))):
        raise CannotCorrect("choose the words that begin a new block")
    whole, phrases = text_key(" ".join(words)), []
    for start in sorted(indexes):
        tries = (" ".join(words[start:stop]) for stop in range(start + _LEAST_WORDS, len(words)))
        rest = " ".join(words[start:])
        phrases.append(next((each for each in tries if whole.count(text_key(each)) == 1), rest))
    return phrases[0] if len(phrases) == 1 else phrases


def worded(correction: Correction) -> str:
    """What a correction does, in a few words: `"Fares" is an H2`."""
    try:
        name = action_of(correction)
    except CannotCorrect:
        return ""
    value, subject = correction[name], _named(correction)
    if "through" in correction:
        subject += f" to {_named(correction['through'])}"
    if isinstance(also := correction.get("also"), list):
        subject += f" and {_named(also[0]) if len(also) == 1 else f'{len(also)} more'}"
    headers = (
        counted(correction[key], noun)
        for key, noun in (("header_rows", "header row"), ("header_columns", "header column"))
        if type(correction.get(key)) is int
    )
    becomes = {
        "role": f"{value}",
        "join": "joined",
        "split": f"split by {value}",
        "split_before": f"split in {len(value) + 1 if isinstance(value, list) else 2}",
        "move_after": f"after {_named(value)}",
        "move_before": f"before {_named(value)}",
        "artifact": "artifact" if value else "tagged",
        "make": f"{value}",
        "join_rows": "one row",
        "alt": f"alt text {_named(value)}",
        "lang": f"language {value}",
    }
    return f"{subject} → {becomes.get(name) or ' and '.join(headers)}"


def _named(target: Any) -> str:
    if not isinstance(target, Mapping):
        return quoted(str(target))
    for finder, lead in (("text", ""), ("table", "the table with "), ("list", "the list with ")):
        if finder in target:
            return lead + quoted(str(target[finder]))
    return f"what is at {target['box']}" if "box" in target else "the document"
