"""What a screen reader would say, line by line. Readers word it differently; the order and the text are theirs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.review.cues import Cues
from tagcorpus.corpus_tools.review.tag_tree import TagTree
from tagcorpus.engine.analysis.details.of_annotations import field_state
from tagcorpus.engine.analysis.fields import Field
from tagcorpus.engine.model import Annotation, Node, Piece, roles
from tagcorpus.engine.model.headers import header_cells, slots_of
from tagcorpus.engine.model.lists import items_of
from tagcorpus.engine.model.reading import Form, read
from tagcorpus.engine.model.tables import grid_of
from tagcorpus.engine.text import counted, shorten

_NAMES = {
    "Title": "title",
    "H": "heading",
    "Caption": "caption",
    "BlockQuote": "quotation",
    "Note": "note",
    "FENote": "note",
    "Code": "code",
    "Link": "link",
    "TOC": "table of contents",
}
_GROUPS = {"Table": "table", "L": "list", "TOC": "table of contents"}


class _Line(NamedTuple):
    node: Node
    parts: list[Node | Annotation | str | list[Piece]]
    """Elements and fields to announce, words of the reader's own, and stretches of text."""


class Speech:
    """The lines are laid out once, and worded only for the pages that are asked for."""

    def __init__(self, tree: TagTree) -> None:
        self._tree, self._view = tree, tree.document.view()
        self._lines: list[tuple[int, _Line]] = list(self._laid_out())
        self._by_page: dict[int, list[_Line]] = defaultdict(list)
        for page, line in self._lines:
            self._by_page[page].append(line)
        self._cells: dict[Node, dict[Node, str]] = {}

    def page(self, number: int) -> list[dict[str, Any]]:
        worded = ((line, self._worded(line)) for line in self._by_page.get(number, ()))
        return [
            {"element": self._tree.number_of(line.node), "lang": line.node.lang, "parts": parts}
            for line, parts in worded
            if parts
        ]

    def text(self) -> str:
        """The whole document, with the reader's own words in brackets."""
        worded = (self._worded(line) for _, line in self._lines)
        lines = (" ".join(f"[{said}]" if is_cue else said for is_cue, said in parts) for parts in worded)
        return "".join(f"{line}\n" for line in lines if line)

    def _laid_out(self) -> Iterator[tuple[int, _Line]]:
        root = self._view.root
        line, page, last_page = _Line(root, []), 0, 1
        for node, part, is_break in self._events():
            here = _page_of(part)
            if line.parts and (is_break or (here and page and here != page)):
                last_page = page or last_page
                yield last_page, line
                line, page = _Line(node, []), 0
            if part is None:
                continue
            if not line.parts:
                line = _Line(node, [])
            page = page or here
            if not isinstance(part, Piece):
                line.parts.append(part)
            elif line.parts and isinstance(line.parts[-1], list):
                line.parts[-1].append(part)
            else:
                line.parts.append([part])
        if line.parts:
            yield page or last_page, line

    def _events(self) -> Iterator[tuple[Node, Node | Annotation | Piece | str | None, bool]]:
        """In reading order: the element that speaks, what it adds, and whether a new line starts with it."""
        root, cues = self._view.root, Cues(self._view)
        yield from ((root, cue, True) for cue in cues.before.get(root, ()))
        stack = [(root, iter(root.items))]
        while stack:
            node, items = stack[-1]
            for item in items:
                if isinstance(item, Node):
                    is_announced = item.role in (*_NAMES, *_GROUPS, *roles.CELLS, *roles.OPAQUE) or item.level
                    yield item, item if is_announced else None, _stands_alone(item)
                    yield from ((item, cue, False) for cue in cues.before.get(item, ()))
                    stack.append((item, iter(item.items)))
                    break
                speaker = item.block.node if isinstance(item, Piece) else node
                yield from ((speaker, cue, False) for cue in cues.before.get(item, ()))
                if isinstance(item, Piece) or (item.subtype == "Widget" and not item.hidden):
                    yield speaker, item, False
                yield from ((speaker, cue, False) for cue in cues.after.get(item, ()))
            else:
                stack.pop()
                if node.role in _GROUPS:
                    yield node, f"end of {_GROUPS[node.role]}", True
                # An empty string says nothing, but keeps what follows out of the link or figure.
                yield node, "" if node.role in ("Link", *roles.OPAQUE) else None, _stands_alone(node)

    def _worded(self, line: _Line) -> list[tuple[bool, str]]:
        said = [(not isinstance(part, list), self._words(part)) for part in line.parts]
        return [(is_cue, words) for is_cue, words in said if words]

    def _words(self, part: Node | Annotation | str | list[Piece]) -> str:
        if isinstance(part, list):
            return read(part, Form.SPOKEN)
        if isinstance(part, Annotation):
            owner = self._view.annotation_owners[part]
            return f"{field_state(part)}, {Field(part, owner, owner.nearest('Form')).name or 'unlabelled'}"
        return part if isinstance(part, str) else self._cue(part)

    def _cue(self, node: Node) -> str:
        if node.role == "Table":
            grid = grid_of(node)
            return f"table with {counted(len(grid.rows), 'row')} and {counted(grid.columns, 'column')}"
        if node.role == "L":
            return f"list with {counted(len(items_of(node)), 'item')}"
        if node.role in roles.CELLS:
            cue = self._cell_cue(node)
            return cue if node.text or node.annotations else f"{cue}, blank"
        if node.role in roles.OPAQUE:
            name = "graphic" if node.role == "Figure" else "formula"
            return name if node.alt or node.has_mathml else f"unlabelled {name}"
        return _NAMES.get(node.role) or f"heading level {node.level}"

    def _cell_cue(self, node: Node) -> str:
        table = node.nearest("Table")
        if table is not None and table not in self._cells:
            self._cells[table] = dict(_cell_cues(table))
        return self._cells[table].get(node, "cell") if table is not None else "cell"


def _cell_cues(table: Node) -> Iterator[tuple[Node, str]]:
    grid = grid_of(table)
    cells = {(cell.row, cell.column): cell for cell in grid.cells}
    headers = header_cells(slots_of(grid))
    for place, cell in cells.items():
        named = [_short_name(cells[each].node) for each in sorted(headers.get(place, ()))]
        where = f"row {cell.row + 1}, column {cell.column + 1}"
        yield cell.node, ", ".join([where, *["header"] * cell.is_header, *named])


def _short_name(header: Node) -> str:
    return shorten(str(header.element.attributes.get("Short") or header.text), 40)


def _stands_alone(node: Node) -> bool:
    if node.role in roles.CONTAINERS or roles.always_block(node.role):
        return True
    inside_block = any(roles.always_block(each.role) for each in node.ancestors())
    return node.role not in roles.INLINE and not inside_block


def _page_of(part: Node | Annotation | Piece | str | None) -> int:
    if isinstance(part, Node):
        return part.pieces[0].content.page if part.pieces else 0
    if isinstance(part, Piece):
        return part.content.page
    return part.page if isinstance(part, Annotation) else 0
