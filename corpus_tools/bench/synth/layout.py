"""Sets a case on pages. A paragraph, item or row is never broken, so each text has one page."""

import pikepdf
from pikepdf import Dictionary, Name

from tagcorpus.corpus_tools.bench.synth import fonts, picture
from tagcorpus.corpus_tools.bench.synth.canvas import Canvas
from tagcorpus.corpus_tools.bench.synth.content import (
    Block,
    Case,
    Formula,
    ItemList,
    Paragraph,
    Span,
    Table,
    Text,
)

_PAGE_SIZES = {"portrait": (595, 842), "scan": (595, 842), "columns": (595, 420), "slides": (720, 405)}
_TYPE_SIZES = {"H1": 22.0, "H2": 16.0, "H3": 13.0}
_BODY = 11.0
_LEADING = 1.35
_MARGIN = 64.0
_GUTTER = 24.0
_INDENT = 20.0
_PADDING = 5.0
_GAP = 9.0


def write_pdf(case: Case) -> tuple[bytes, dict[Text, int]]:
    """The file, and the page of each text."""
    layout = _Layout(case)
    for block in case.blocks:
        layout.add(block)
    return layout.canvas.save(as_scan=case.layout == "scan"), layout.pages


class _Layout:
    def __init__(self, case: Case) -> None:
        self.pages: dict[Text, int] = {}
        self._case = case
        self._page_width, self._page_height = size = _PAGE_SIZES[case.layout]
        self.canvas = Canvas(size, case.title, case.lang)
        self._columns = 2 if case.layout == "columns" else 1
        self._width = (self._page_width - 2 * _MARGIN - _GUTTER * (self._columns - 1)) / self._columns
        self._y: float
        self._new_page()

    def add(self, block: Block) -> None:
        if isinstance(block, Paragraph):
            self._paragraph(block)
        elif isinstance(block, ItemList):
            self._list(block, self.canvas.root, 0.0)
        elif isinstance(block, Table):
            self._table(block)
        elif isinstance(block, Formula):
            self._make_room(_BODY * _LEADING)
            formula = self.canvas.element(self.canvas.root, "Formula", Alt=block.text.plain)
            self._y -= self._set(formula, block.text, self._x + 2 * _INDENT, self._y, self._width)
        else:
            self._make_room(2 * picture.HEIGHT)
            box = (self._x, self._y - 2 * picture.HEIGHT, self._x + 2 * picture.WIDTH, self._y)
            self.canvas.picture(self.canvas.element(self.canvas.root, "Figure", Alt=block.alt), box)
            self._y = box[1]
        self._y -= _GAP

    def _new_page(self) -> None:
        self.canvas.new_page()
        self._column, self._x = 1, _MARGIN
        self._top = self._y = self._page_height - _MARGIN
        word = "Side" if self._case.lang == "nb" else "Page"
        self.canvas.text(None, f"{word} {self.canvas.page_number}", fonts.FACES[0], 8, _MARGIN, _MARGIN / 2)

    def _make_room(self, height: float) -> None:
        if self._y - height >= _MARGIN:
            return
        if self._column == self._columns:
            self._new_page()
        else:
            self._column, self._x, self._y = self._column + 1, self._x + self._width + _GUTTER, self._top

    def _paragraph(self, block: Paragraph) -> None:
        is_heading, size = block.role != "P", _TYPE_SIZES.get(block.role, _BODY)
        if block.role == "H2" and self._case.layout == "slides":
            self._new_page()
        if is_heading and self._y < self._top:
            self._y -= _GAP
        width = self._page_width - 2 * _MARGIN if block.role == "H1" else self._width
        self._make_room(_height(block.text, width, size) + (6 * _BODY * _LEADING if is_heading else 0))
        element = self.canvas.element(self.canvas.root, block.role, Lang=block.lang)
        self._y -= self._set(element, block.text, self._x, self._y, width, size, bold=is_heading)
        if block.field:
            box = (self._x + width / 3, self._y, self._x + width, self._y + _BODY * _LEADING)
            self.canvas.text_field(self.canvas.element(element, "Form"), box, block.field, block.text.plain)
        if block.role == "H1":
            self._top = self._y - _GAP

    def _list(self, block: ItemList, parent: pikepdf.Object, indent: float) -> None:
        numbering = Dictionary(O=Name.List, ListNumbering=Name.Decimal if block.ordered else Name.Disc)
        outer = self.canvas.element(parent, "L", A=numbering)
        width = self._width - indent - _INDENT
        for item in block.items:
            self._make_room(_height(item.text, width, _BODY))
            entry, x = self.canvas.element(outer, "LI"), self._x + indent
            label = self.canvas.element(entry, "Lbl")
            self.canvas.text(label, f"{item.label} ", fonts.FACES[0], _BODY, x, self._y - _BODY)
            body = self.canvas.element(entry, "LBody")
            self._y -= self._set(body, item.text, x + _INDENT, self._y, width) + 2
            if item.sublist:
                self._list(item.sublist, body, indent + _INDENT)

    def _table(self, block: Table) -> None:
        table = self.canvas.element(self.canvas.root, "Table")
        width = self._width / len(block.rows[0])
        inner = width - 2 * _PADDING
        for index, cells in enumerate(block.rows):
            height = max(_height(cell, inner, _BODY) for cell in cells) + 2 * _PADDING
            self._make_room(height)
            row = self.canvas.element(table, "TR")
            for column, text in enumerate(cells):
                x = self._x + column * width
                scope = None if index else Dictionary(O=Name.Table, Scope=Name.Column)
                cell = self.canvas.element(row, "TD" if index else "TH", A=scope)
                self.canvas.frame((x, self._y - height, x + width, self._y))
                self._set(cell, text, x + _PADDING, self._y - _PADDING, inner, bold=not index)
            self._y -= height

    def _set(
        self,
        owner: pikepdf.Object,
        text: Text,
        left: float,
        top: float,
        width: float,
        size: float = _BODY,
        *,
        bold: bool = False,
    ) -> float:
        """Paint a text, and return its height."""
        self.pages[text] = self.canvas.page_number
        spans = [span._replace(bold=span.bold or bold) for span in text.spans]
        lines = fonts.wrap(spans, size, width)
        holders: dict[int, pikepdf.Object] = {}
        for number, line in enumerate(lines):
            x, y = left, top - size - number * size * _LEADING
            for index, part in line:
                span = spans[index]
                if index not in holders:
                    holders[index] = self.canvas.element(owner, "Link") if span.target else owner
                x = self._stretch(holders[index], span._replace(text=part), size, x, y)
        return len(lines) * size * _LEADING

    def _stretch(self, owner: pikepdf.Object, span: Span, size: float, x: float, y: float) -> float:
        face = fonts.face_of(span)
        end = x + fonts.width_of(span.text, face, size)
        self.canvas.text(owner, span.text, face, size, x, y)
        if span.target:
            self.canvas.link(owner, (x, y - size / 4, end, y + size), span.target)
        return end


def _height(text: Text, width: float, size: float) -> float:
    return len(fonts.wrap(text.spans, size, width)) * size * _LEADING
