"""How a correction names a part of a document: finding what it names, and naming what was found."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.geometry import iou, rounded
from tagcorpus.engine.model import Block, Node, Piece, View, roles
from tagcorpus.engine.text import counted, quoted, squash

Correction = Mapping[str, Any]
"""An entry of a spec's `corrections`: a target, and what it should be."""
Target = Mapping[str, Any]
"""`text`, `table`, `list` or `box`, with `page` and `nth`."""
Part = Block | Node
"""A block, or a whole table, list or figure."""

FINDERS = ("text", "table", "list", "box")
QUOTE_LENGTH = 50
_WHOLES = {"table": "Table", "list": "L"}
_LEAST_OVERLAP = 0.5


class CannotCorrect(TagcorpusError):
    """A correction finds nothing, finds several things, or makes no sense for what it finds."""


def text_key(text: str) -> str:
    """What is compared. A bullet or a rule has no letters, and is compared as it is."""
    return squash(text) or "".join(text.split())


def node_of(part: Part) -> Node:
    return part.node if isinstance(part, Block) else part


def is_blank(part: Part) -> bool:
    return not part.text and not any(piece.content.box for piece in part.pieces)


class _PageTexts:
    """The blocks of one page, or of all, by their text."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.by_key: dict[str, list[Block]] = defaultdict(list)
        for block in blocks:
            for key in dict.fromkeys(map(text_key, block.forms)):
                self.by_key[key].append(block)

    def holding(self, key: str) -> list[Block]:
        found = {block for text, blocks in self.by_key.items() if key in text for block in blocks}
        return sorted(found, key=lambda block: block.index)


def _page_texts(view: View) -> dict[int | None, _PageTexts]:
    return {}


def _candidates(view: View, target: Target) -> Sequence[Part]:
    page = target.get("page")
    if "box" in target:
        return _in_box(view, page or 1, target["box"])
    indexes = view.derived(_page_texts)
    if page not in indexes:
        indexes[page] = _PageTexts(view.blocks_on(page) if page else view.blocks)
    finder = next(name for name in FINDERS if name in target)

    def named(blocks: Sequence[Block]) -> Sequence[Part]:
        if finder == "text":
            return blocks
        return list(dict.fromkeys(filter(None, (block.node.nearest(_WHOLES[finder]) for block in blocks))))

    key = text_key(target[finder])
    return (named(indexes[page].by_key.get(key, ())) or named(indexes[page].holding(key))) if key else []


def _in_box(view: View, page: int, box: Sequence[float]) -> Sequence[Part]:
    """Those that fit the box best. A figure inside a paragraph is a part of its own here."""
    pieces = view.pieces_on(page)
    inline = (piece.node for piece in pieces if piece.hidden and piece.node is not piece.block.node)
    wanted = box[0] - 1, box[1] - 1, box[2] + 1, box[3] + 1
    fits: dict[Part, float] = {}
    parts: list[Part] = [*dict.fromkeys(inline), *view.blocks_on(page)]
    for part in parts:
        if found := part.box_on(page):
            fits[part] = iou(wanted, (found[0] - 1, found[1] - 1, found[2] + 1, found[3] + 1))
    best = max([_LEAST_OVERLAP, *fits.values()])
    return [part for part, fit in fits.items() if fit == best]


def described(target: Target) -> str:
    finder = next(name for name in FINDERS if name in target)
    where = f" on p{target['page']}" if target.get("page") else ""
    if finder == "box":
        return f"at {list(target['box'])}{where}"
    return f"with the text {quoted(target[finder])}{where}"


def find(view: View, target: Target | str, page: int | None = None) -> Part:
    """The one part that a target names. One that gives no page is on `page`, that of its correction."""
    target = {"page": page, **({"text": target} if isinstance(target, str) else target)}
    finders = [name for name in FINDERS if name in target]
    if len(finders) != 1:
        raise CannotCorrect("name what it corrects by one of `text`, `table`, `list` and `box`")
    found, nth = _candidates(view, target), target.get("nth")
    noun = finders[0] if finders[0] in _WHOLES else "block"
    if not found:
        raise CannotCorrect(f"there is no {noun} {described(target)}")
    if nth is None and len(found) > 1:
        raise CannotCorrect(f"there are {len(found)} {noun}s {described(target)}: choose one with `nth`")
    if nth is not None and nth > len(found):
        raise CannotCorrect(f"`nth` is {nth}, of {counted(len(found), noun)} {described(target)}")
    return found[(nth or 1) - 1]


def chosen_by(view: View, correction: Correction) -> list[Part]:
    """All that a correction names, in reading order but for `also`, which follows in the order given."""
    page = correction.get("page")
    parts = [find(view, correction)]
    if "through" in correction:
        first, last = parts[0].pieces[0], find(view, correction["through"], page).pieces[-1]
        if last.index < first.index:
            raise CannotCorrect("what `through` names is read before the start")
        between = view.blocks[first.block.index : last.block.index + 1]
        parts = [block for block in between if not is_blank(block)]
    parts += [find(view, target, page) for target in correction.get("also", ())]
    return list(dict.fromkeys(parts))


def blocks_of(part: Part) -> list[Block]:
    """The blocks that it lies in, less the blank ones."""
    return [block for block in dict.fromkeys(piece.block for piece in part.pieces) if not is_blank(block)]


def target_of(part: Part) -> dict[str, Any] | None:
    """The shortest target that finds it again. None if it has neither text nor a place."""
    node, blocks = node_of(part), blocks_of(part)
    if not blocks:
        return None
    view = node.view.document.view()
    finder = next((name for name, role in _WHOLES.items() if part is node and node.role == role), "text")
    if finder != "text":
        own = (each for each in blocks if each.quote and each.node.nearest(node.role) is node)
        named: Part | None = next(own, None)
    else:
        named = part if part is node and node.role in roles.OPAQUE else blocks[0]
    if named is None:
        return None
    target: dict[str, Any] = {"page": named.page} if named.page else {}
    if text := named.quote or (not named.page and named.text):
        target[finder] = opening_words(text)
    elif named.bbox:
        target["box"] = [round(side) for side in rounded(named.bbox)]
    else:
        return None
    first = (named if finder == "text" else part).pieces[0]
    for attempt in (target, {**target, finder: text}) if text else (target,):
        found = _candidates(view, attempt)
        if nth := next((n for n, each in enumerate(found, 1) if _is_same(each.pieces[0], first)), None):
            return {**attempt, "nth": nth} if len(found) > 1 else attempt
    return None


def _is_same(piece: Piece, other: Piece) -> bool:
    """A spec with wrappers of its own has another view. Within one, content may be claimed twice."""
    return piece is other if piece.node.view is other.node.view else piece.content is other.content


def opening_words(text: str) -> str:
    if len(text) <= QUOTE_LENGTH:
        return text
    opening = text[: QUOTE_LENGTH + 1].rpartition(" ")[0]
    return opening if squash(opening) else text[:QUOTE_LENGTH]


def beside(target: Target, page: int | None) -> Target | str:
    """A target as a correction on `page` names it further on: just its text, where that is enough."""
    brief = {key: value for key, value in target.items() if (key, value) != ("page", page)}
    return str(brief["text"]) if list(brief) == ["text"] else brief


def fix(parts: Part | Sequence[Part], **action: Any) -> tuple[Correction, ...]:
    """The correction that does this to the parts, or none if they cannot be named.

    A table or list stands for itself. Any other element stands for all its blocks.
    """
    named: list[Part] = []
    for part in parts if isinstance(parts, Sequence) else [parts]:
        is_whole = isinstance(part, Node) and (part.role in _WHOLES.values() or part.role in roles.OPAQUE)
        named += [part] if is_whole else blocks_of(part)
    named = list(dict.fromkeys(named))
    if "join_rows" in action:  # Any cell names its row, and one with text does so most plainly.
        named = [part for part in named if part.quote] or named
        named = named[:1] + named[1:][-1:]
    in_a_row = len(named) > 2 and all(_follows(*pair) for pair in pairwise(named))
    in_a_row |= "join_rows" in action and len(named) > 1
    targets = [target_of(part) for part in ([named[0], named[-1]] if in_a_row else named)]
    found = [target for target in targets if target]
    if not found or len(found) < len(targets):
        return ()
    first, *others = found
    rest = [beside(target, first.get("page")) for target in others]
    more = {"through": rest[0]} if in_a_row else {"also": rest} if rest else {}
    for key in ("move_after", "move_before"):
        if key in action:
            if action[key] is None:
                return ()
            action[key] = beside(action[key], first.get("page"))
    return ({**first, **more, **action},)


def _follows(first: Part, second: Part) -> bool:
    if not (isinstance(first, Block) and isinstance(second, Block)) or second.index <= first.index:
        return False
    return all(map(is_blank, first.node.view.blocks[first.index + 1 : second.index]))
