"""PDFs in which one thing comes `count` times: rows of a table, items of a list, figures on a page."""

import sys

from support.pdfs import PdfBuilder, element, marked, object_reference, show

LINES = 50


class _Sheets:
    """Lines down the pages, or a grid of tiny words on one page."""

    def __init__(self, crowded=False):
        self.pdf, self.crowded, self.contents, self.annotations = PdfBuilder(), crowded, [[]], [[]]

    def mark(self, content):
        self.contents[-1].append(marked(len(self.contents[-1]), content))
        return len(self.contents[-1]) - 1

    def place(self, number):
        if self.crowded:
            return 6 * (number % 100), 780 - number // 100 * 0.7
        if number // LINES == len(self.contents):
            self.contents.append([])
            self.annotations.append([])
        return 72, 680 - 11 * (number % LINES)

    def element(self, role, number, text, column=0, kids=(), extra=""):
        x, y = self.place(number)
        mcid = self.mark(show(text, x + 150 * column, y, 0.5 if self.crowded else 9))
        return element(role, mcid, *kids, extra=extra, page=len(self.contents))

    def build(self, *tree):
        for content, annotations in zip(self.contents, self.annotations, strict=True):
            self.pdf.page("".join(content), extra=f"/Tabs /S /Annots [{' '.join(annotations)}]")
        return self.pdf.build(element("Document", *tree))


def table_rows(count):
    sheets = _Sheets()

    def row(n):
        cells = [("TH", f"Route {n}"), ("TD" if n else "TH", f"{n % 97}.50")]
        return element("TR", *(sheets.element(role, n, text, at) for at, (role, text) in enumerate(cells)))

    return sheets.build(element("Table", *map(row, range(count))))


def list_items(count):
    sheets = _Sheets()

    def item(n):
        return element(
            "LI", sheets.element("Lbl", n, f"{n + 1}."), sheets.element("LBody", n, f"Stop {n}", 1)
        )

    return sheets.build(element("L", *map(item, range(count))))


def _blocks(count, crowded, block):
    sheets = _Sheets(crowded)
    return sheets.build(*(block(sheets, n) for n in range(count)))


def _paragraph(sheets, n):
    return sheets.element("P", n, f"Stop {n}")


def _same_paragraph(sheets, n):
    return sheets.element("P", n, "The same words again.")


def _heading(sheets, n):
    return sheets.element("H2" if n else "H1", n, f"Stop {n}")


def _figure(sheets, n):
    x, y = sheets.place(n)
    mcid = sheets.mark(f"{x} {y} 4 0.5 re f" if sheets.crowded else f"{x} {y} 40 9 re f")
    return element("Figure", mcid, extra=f"/Alt (Chart of week {n})", page=len(sheets.contents))


def _link(sheets, n):
    x, y = sheets.place(n)
    box = f"{x} {y} {x + 4} {y + 0.5}" if sheets.crowded else f"{x} {y} {x + 40} {y + 9}"
    link = sheets.pdf.add(f"<</Subtype /Link /Rect [{box}] /A <</S /URI /URI (https://example.org/{n})>>>>")
    sheets.annotations[-1].append(link)
    return element("P", sheets.element("Link", n, f"Stop {n}", kids=[object_reference(link)]))


def _small_table(sheets, n):
    return element("Table", element("TR", sheets.element("TD", n, f"Stop {n}")))


def _small_list(sheets, n):
    return element("L", *(element("LI", sheets.element("LBody", 2 * n + k, f"Stop {n} {k}")) for k in (0, 1)))


def one_paragraph(count):
    sheets = _Sheets()
    return sheets.build(
        element("P", *(sheets.element("Span", n, f"stop {n} and then") for n in range(count)))
    )


def nested_tables(count):
    """Tables of 40 rows, each in the last cell of the one before."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), count))  # The builder recurses.
    sheets, inner = _Sheets(), []
    rows = [element("TR", sheets.element("TD", n, f"Stop {n}")) for n in range(count)]
    size = 40
    for start in reversed(range(0, count, size)):
        inner = [element("TR", element("TD", element("Table", *rows[start : start + size], *inner)))]
    return sheets.build(element("Table", *inner))


def markdown_lists(count):
    return "".join(f"- Stop {n} a\n- Stop {n} b\n\nThen\n\n" for n in range(count)).encode()


_BLOCKS = {
    "paragraphs": _paragraph,
    "equal paragraphs": _same_paragraph,
    "headings": _heading,
    "figures": _figure,
    "links": _link,
    "tables": _small_table,
    "lists": _small_list,
}
SHAPES = {
    "rows of one table": table_rows,
    "items of one list": list_items,
    "lines of one paragraph": one_paragraph,
    "nested tables": nested_tables,
    "lists without pages": markdown_lists,
    **{name: lambda count, block=block: _blocks(count, False, block) for name, block in _BLOCKS.items()},
    **{
        f"{name} on one page": lambda count, block=block: _blocks(count, True, block)
        for name, block in _BLOCKS.items()
    },
}
