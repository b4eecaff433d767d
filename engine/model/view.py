"""A document normalised for one set of wrapper roles, with indexes that are built on first use."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, TypeVar

from tagcorpus.engine.model import roles
from tagcorpus.engine.model.content import Annotation, Content, Marking, Page
from tagcorpus.engine.model.element import Element
from tagcorpus.engine.model.node import Block, Node, Piece
from tagcorpus.engine.model.normalise import Item, Normaliser
from tagcorpus.engine.model.placing import place_empty_figures
from tagcorpus.engine.model.reading import Form, read

if TYPE_CHECKING:
    from tagcorpus.engine.model.document import Document

T = TypeVar("T")


class View:
    def __init__(self, document: "Document", wrappers: frozenset[str]) -> None:
        self.document = document
        self.wrappers = wrappers
        self.nodes: list[Node] = []
        """In tree order. The first is `root`, which stands for no element."""
        self.pieces: list[Piece] = []
        """All that the tree holds, in reading order."""
        self.blocks: list[Block] = []
        """In reading order; some hold only blanks or graphics. Every piece is in exactly one."""
        normaliser = Normaliser(wrappers)
        self.root = normaliser.build(document.root or Element(roles.ROOT_ROLE), document.lang)
        self._in_artifact_elements = set(normaliser.artifacts)
        self._derived: dict[Callable[[View], Any], Any] = {}
        self.nearest_above: dict[tuple[str, ...], dict[Node, Node | None]] = {}
        """What `Node.nearest` found at the end of a long way up, by the roles that it looked for."""
        self._block_texts: dict[Form, list[str]] = {}
        self._step_names: dict[Node, str] = {}
        self._number()
        if document.pages and ("Figure" in self.by_role or "Formula" in self.by_role):
            place_empty_figures(self.pieces, document.pages)

    def _number(self) -> None:
        pieces, blocks = self.pieces, self.blocks
        block_pieces: list[Piece] = []
        self.root.open(self, None)
        # Each entry: a node, its remaining items, and the block element around it, if any.
        stack: list[tuple[Node, Iterator[Item], Node | None]] = [(self.root, iter(self.root.items), None)]
        while stack:
            node, items, around = stack[-1]
            for item in items:
                if isinstance(item, Piece):
                    owner = around or node
                    if not blocks or blocks[-1].node is not owner:
                        block_pieces = []
                        blocks.append(Block(owner, len(blocks), block_pieces))
                    item.index, item.node, item.block = len(pieces), node, blocks[-1]
                    pieces.append(item)
                    block_pieces.append(item)
                elif isinstance(item, Node):
                    item.open(self, node)
                    stack.append((item, iter(item.items), _block_around(item, around)))
                    break
            else:
                stack.pop()
                node.end, node.pieces.stop = len(self.nodes), len(pieces)

    def derived(self, build: "Callable[[View], T]") -> T:
        """`build(view)`, computed once: how checks share an index."""
        if build not in self._derived:
            self._derived[build] = build(self)
        result: T = self._derived[build]
        return result

    def has_derived(self, build: "Callable[[View], Any]") -> bool:
        return build in self._derived

    @property
    def paged(self) -> bool:
        return bool(self.document.pages)

    def with_role(self, role: str) -> list[Node]:
        return self.by_role.get(role, [])

    @cached_property
    def by_role(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes[1:]:
            index[node.role].append(node)
        return dict(index)

    @cached_property
    def headings(self) -> list[Node]:
        """In reading order, less those that say nothing."""
        found = [node for role, nodes in self.by_role.items() if roles.is_heading(role) for node in nodes]
        return sorted((node for node in found if any(node.forms)), key=lambda node: node.order)

    def block_texts(self, form: Form) -> list[str]:
        if form not in self._block_texts:
            replaced = self.replaced_blocks if form is not Form.SPOKEN else ()
            self._block_texts[form] = [
                read(each.pieces, form) if each in replaced else each.text for each in self.blocks
            ]
        return self._block_texts[form]

    @cached_property
    def replaced_pieces(self) -> list[Piece]:
        """Those that are read as something else than they paint."""
        return [piece for piece in self.pieces if piece.is_replaced]

    @cached_property
    def replaced_blocks(self) -> Collection[Block]:
        """Those with such a piece, in reading order."""
        return dict.fromkeys(piece.block for piece in self.replaced_pieces)

    def pieces_on(self, page: int) -> list[Piece]:
        return self._pieces_by_page.get(page, [])

    @cached_property
    def _pieces_by_page(self) -> dict[int, list[Piece]]:
        index = defaultdict(list)
        for piece in self.pieces:
            index[piece.content.page].append(piece)
        return dict(index)

    def blocks_on(self, page: int) -> list[Block]:
        return list(dict.fromkeys(piece.block for piece in self.pieces_on(page)))

    @cached_property
    def claims(self) -> dict[Content, Piece]:
        """The first piece that claims each content."""
        return {piece.content: piece for piece in reversed(self.pieces)}

    def unclaimed_on(self, page: Page) -> list[Content]:
        """The artifacts and unmarked contents of a page."""
        return list(filterfalse(self.claims.__contains__, page.contents))

    @cached_property
    def owned_annotations(self) -> list[tuple[int, Annotation]]:
        """Each with the `order` of its owner, by which they are sorted."""
        return [
            (node.order, item) for node in self.nodes for item in node.items if isinstance(item, Annotation)
        ]

    @cached_property
    def annotation_owners(self) -> dict[Annotation, Node]:
        return {annotation: self.nodes[order] for order, annotation in self.owned_annotations}

    def marking(self, content: Content) -> Marking:
        """Content with an MCID that no element claims is unmarked: a reader never gets it."""
        if content in self.claims:
            return Marking.TAGGED
        artifact = content.artifact or content in self._in_artifact_elements
        return Marking.ARTIFACT if artifact else Marking.UNMARKED

    def step_name(self, node: Node) -> str:
        """A node's step in its path."""
        if node not in self._step_names:
            siblings = node.parent.children if node.parent else [node]
            total = Counter(sibling.role for sibling in siblings)
            seen: Counter[str] = Counter()
            for sibling in siblings:
                role = sibling.role
                seen[role] += 1
                self._step_names[sibling] = f"{role}[{seen[role]}]" if total[role] > 1 else role
        return self._step_names[node]

    def at_path(self, path: str) -> Node | None:
        """The node whose `path` this is. It is not split at ` > `, which a role may hold."""
        pending = [(self.root, 0)]
        while pending:
            parent, start = pending.pop()
            for node in parent.children:
                step = self.step_name(node)
                if path.startswith(step, start):
                    end = start + len(step)
                    if end == len(path):
                        return node
                    if path.startswith(" > ", end):
                        pending.append((node, end + len(" > ")))
        return None


def _block_around(node: Node, outer: Node | None) -> Node | None:
    role = node.role
    if role in roles.INLINE:
        return outer
    if role in roles.CONTAINERS:
        return None
    return node if outer is None or roles.always_block(role) else outer
