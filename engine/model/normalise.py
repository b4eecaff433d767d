"""From the tree as written to the tree as read: wrappers see-through, opacity applied."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tagcorpus.engine.model import roles
from tagcorpus.engine.model.content import Annotation, Content
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.node import Node, Piece
from tagcorpus.engine.model.placeholders import is_placeholder
from tagcorpus.engine.model.runs import spoken_instead

Item = Node | Piece | Annotation

_ANONYMOUS = Element("P", uid=-1)


@dataclass(slots=True, eq=False, repr=False)
class _Frame:
    element: Element
    kids: Iterator[Element | Content | Annotation]
    visible: bool
    """False if it is see-through, or swallowed by a figure."""
    lang: str | None
    in_block: bool
    """Whether text right here has a block around it."""
    opaque: "_Frame | None"
    """The frame of the outermost Figure or Formula around it, itself included."""
    hidden: bool
    first_piece: int
    items: list[Item | None]
    """None marks the edge of a grouping wrapper, where an anonymous block ends."""
    first_item: int
    swallowed: list[Element] = field(default_factory=list)


class Normaliser:
    """Builds the nodes in one pass. `View` then numbers them and groups their pieces into blocks."""

    def __init__(self, wrappers: frozenset[str]) -> None:
        self.see_through = wrappers | roles.ROW_GROUPS
        self._never_plain = (self.see_through - roles.INLINE) | roles.CONTAINERS | roles.OPAQUE
        self.artifacts: list[Content] = []
        """Content in Artifact elements."""
        self._pieces: list[Piece] = []
        self._has_blocks: set[Node] = set()

    def build(self, root: Element, lang: str | None) -> Node:
        top = _Frame(root, iter(root.kids), True, lang, False, None, False, 0, [], 0)
        stack = [top]
        while True:
            frame = stack[-1]
            for kid in frame.kids:
                if isinstance(kid, Content):
                    self._add_piece(frame, kid)
                elif isinstance(kid, Annotation):
                    frame.items.append(kid)
                elif kid.role == "Artifact":
                    self.artifacts.extend(kid.contents())
                    if not frame.hidden:
                        frame.items.append(Node(kid, frame.lang))
                elif frame.opaque is not None or not self._add_plain(frame, kid):
                    stack.append(self._enter(kid, frame))
                    break
            else:
                node = self._leave(stack.pop())
                if node is not None:
                    if not stack:
                        return node
                    stack[-1].items.append(node)

    def _add_piece(self, frame: _Frame, content: Content) -> None:
        piece = Piece(content, frame.lang, frame.hidden)
        self._pieces.append(piece)
        frame.items.append(piece)

    def _add_plain(self, frame: _Frame, element: Element) -> bool:
        """Most elements only hold content, and need no frame. Returns whether this was one."""
        if element.role in self._never_plain or _has_own_text(element):
            return False
        lang = frame.lang if element.lang is None else element.lang
        pieces = []
        for kid in element.kids:
            if not isinstance(kid, Content):
                return False
            pieces.append(Piece(kid, lang, False))
        self._pieces += pieces
        if element.role in self.see_through:
            frame.items += pieces
        else:
            frame.items.append(node := Node(element, lang))
            node.items = [*pieces]
        return True

    def _enter(self, element: Element, parent: _Frame) -> _Frame:
        role, opaque, hidden = element.role, parent.opaque, parent.hidden
        visible = role not in self.see_through
        if opaque is not None and visible:
            if hidden and role in roles.VISIBLE_IN_FIGURE and opaque.element.role == "Figure":
                hidden = False
            elif hidden or role in roles.UNSEEN_IN_FIGURE or roles.is_heading(role):
                visible = False
                opaque.swallowed.append(element)
        in_block, items = parent.in_block, parent.items
        if visible:
            items = []
            if role not in roles.INLINE:
                # A grouping role that the spec does not tolerate starts afresh, like a table or a list.
                in_block = role not in roles.CONTAINERS
        elif not in_block and role not in roles.INLINE:
            items.append(None)
        lang = parent.lang if element.lang is None else element.lang
        frame = _Frame(
            element,
            iter(element.kids),
            visible,
            lang,
            in_block,
            opaque,
            hidden,
            len(self._pieces),
            items,
            len(items),
        )
        if visible and role in roles.OPAQUE:
            frame.opaque, frame.hidden = frame, True
        return frame

    def _leave(self, frame: _Frame) -> Node | None:
        element = frame.element
        replaces = _has_own_text(element)
        if not frame.visible:
            if replaces and not frame.hidden:
                self._describe_only_figure(frame)
                self._replace_text(frame)
            if not frame.in_block and element.role not in roles.INLINE:
                frame.items.append(None)
            return None
        node = Node(element, frame.lang)
        if frame.opaque is frame:
            node.swallowed = tuple(frame.swallowed)
            self._read_as_alt(frame, node)
        elif replaces:
            self._replace_text(frame)
        node.items = self._arrange(frame, node)
        return node

    def _read_as_alt(self, frame: _Frame, node: Node) -> None:
        own = [item for item in frame.items if isinstance(item, Piece)]
        if not own:
            own = [Piece(Content(), frame.lang, hidden=True)]
            self._pieces.append(own[0])
            frame.items.insert(0, own[0])
        if node.raw_alt is None:
            glosses = (gloss.alt for piece in own for gloss in piece.content.glosses if gloss.alt)
            node.raw_alt = " ".join(dict.fromkeys(glosses)) or None
        _cover(own, frame.element, node.alt or "")

    def _replace_text(self, frame: _Frame) -> None:
        text = frame.element.actual_text
        if text is None:
            self._read_gloss(frame)
            return
        covered = self._pieces[frame.first_piece :]
        shown = [piece for piece in covered if not piece.hidden]
        if not covered and text:
            self._add_piece(frame, Content())
            shown = self._pieces[-1:]
        # ActualText stands for all beneath it, so a figure in there is not read a second time.
        _cover(shown + [piece for piece in covered if piece.hidden], frame.element, text)

    def _read_gloss(self, frame: _Frame) -> None:
        """Alt or E stands for all beneath it, if there is text among that."""
        element = frame.element
        alt = None if element.role in roles.DESCRIBED_BY_ALT else element.alt
        if text := spoken_instead(alt, element.expansion):
            covered = self._pieces[frame.first_piece :]
            shown = [piece for piece in covered if not piece.hidden]
            if any(piece.content.painted.strip() for piece in shown):
                _cover(shown + [piece for piece in covered if piece.hidden], element, text)

    def _describe_only_figure(self, frame: _Frame) -> None:
        """The text of a wrapper is a figure's alt text only if that figure is all that it holds."""
        element = frame.element
        held = [item for item in frame.items[frame.first_item :] if item and not _is_blank(item)]
        node = held[0] if len(held) == 1 and element.role != "Document" else None
        if isinstance(node, Node) and node.role in roles.OPAQUE and node.alt is None:
            texts = (element.alt, element.actual_text)
            if alt := next((text for text in texts if text and not is_placeholder(text)), None):
                node.raw_alt = alt
                _cover([item for item in node.items if isinstance(item, Piece)], element, alt)

    def _arrange(self, frame: _Frame, node: Node) -> list[Item]:
        role = node.role
        if frame.in_block or role in roles.INLINE:
            items = [item for item in frame.items if item is not None]
        else:
            items = self._group_anonymous(frame.items)
        if role in roles.CELLS or role == "LBody":
            items = _dissolve_only_paragraph(items)
        elif role == "L":
            items = _adopt_sublists(items)
        if role in roles.INLINE:
            inner = (item for item in items if isinstance(item, Node) and item.role not in roles.OPAQUE)
            if any(self._is_block(item) for item in inner):
                self._has_blocks.add(node)
        return items

    def _is_block(self, item: Item) -> bool:
        return isinstance(item, Node) and (item.role not in roles.INLINE or item in self._has_blocks)

    def _group_anonymous(self, items: list[Item | None]) -> list[Item]:
        grouped: list[Item] = []
        loose: list[Item] = []
        for item in [*items, None]:
            if item is not None and not self._is_block(item):
                loose.append(item)
                continue
            if loose:
                first = _first_text(loose)
                if first is None:
                    grouped.extend(loose)
                else:
                    block = Node(_ANONYMOUS, first.lang)
                    block.items = loose
                    grouped.append(block)
                loose = []
            if item is not None:
                grouped.append(item)
        return grouped


def _has_own_text(element: Element) -> bool:
    return element.actual_text is not None or bool(element.alt) or "E" in element.attributes


def _is_blank(item: Item) -> bool:
    return isinstance(item, Piece) and not item.content.graphics and not item.content.painted.strip()


def _cover(pieces: list[Piece], element: Element, text: str) -> None:
    for piece in pieces:
        piece.replace(element, text)
        text = ""


def _first_text(items: list[Item]) -> Piece | None:
    stack = items[::-1]
    while stack:
        item = stack.pop()
        if isinstance(item, Node):
            stack.extend(reversed(item.items))
        elif (
            isinstance(item, Piece)
            and not item.hidden
            and (item.spoken.strip() or item.content.painted.strip())
        ):
            return item
    return None


def _dissolve_only_paragraph(items: list[Item]) -> list[Item]:
    while True:
        paragraphs = [item for item in items if isinstance(item, Node) and item.role == "P"]
        if len(paragraphs) != 1:
            return items
        place = items.index(paragraphs[0])
        items[place : place + 1] = paragraphs[0].items


def _adopt_sublists(items: list[Item]) -> list[Item]:
    """An L right in an L belongs to the item before it, or is see-through if there is none."""
    arranged: list[Item] = []
    last_item: Node | None = None
    place = 0
    pending = items[::-1]
    while pending:
        item = pending.pop()
        if isinstance(item, Node) and item.role == "L":
            if last_item is None:
                pending.extend(reversed(item.items))
            else:
                # What stands between goes along, to keep the reading order.
                last_item.items.extend([*arranged[place:], item])
                del arranged[place:]
            continue
        arranged.append(item)
        if isinstance(item, Node) and item.role == "LI":
            last_item, place = item, len(arranged)
    return arranged
