"""Documents built in memory, with known content and geometry.

    document(el("H1", "Fares"), el("P", "One line.", text("Placed", x=300, y=500, page=2)))

A bare string is a line of 10-point text below the previous one. A character is half an em wide.
"""

import itertools
from dataclasses import replace

from tagcorpus.engine.document import Document
from tagcorpus.engine.model import Annotation, Content, Element, Graphic, Page, Run, Style
from tagcorpus.engine.model.roles import ROOT_ROLE

WIDTH, HEIGHT = 612, 792
_uids = itertools.count(1)
_serials = itertools.count(0, 1000)


def run(string, x=72, y=700, page=1, size=10, bold=False, italic=False, **fields):
    box = (x, y, x + len(string) * size / 2, y + size)
    return Run(string, page, next(_serials), box, box, Style("Test", size, bold, italic), **fields)


def text(string, x=72, y=700, page=1, artifact=False, **options):
    return Content(page, (run(string, x, y, page, **options),), artifact=artifact)


def image(box, page=1, kind="image", artifact=False):
    return Content(page, graphics=(Graphic(kind, page, next(_serials), tuple(box)),), artifact=artifact)


def el(role, *kids, **fields):
    """Capitalised keywords are attributes: `el("TH", "Fare", Scope="Column")`."""
    attributes = {name: fields.pop(name) for name in list(fields) if name[0].isupper()}
    return Element(role, kids, **{"tag": role, "uid": next(_uids), "attributes": attributes, **fields})


def table(rows, x=72, y=600, page=1, header=True):
    """Cells stand 100 points apart, and rows 20."""

    def cell(string, row, column):
        kids = [text(string, x + 100 * column, y - 20 * row, page)] if string else []
        return el("TH" if header and row == 0 else "TD", *kids)

    return el("Table", *(el("TR", *(cell(s, r, c) for c, s in enumerate(row))) for r, row in enumerate(rows)))


def numbered_list(items, x=72, y=400, page=1):
    def item(index, string):
        line = y - 14 * index
        label = el("Lbl", text(f"{index + 1}.", x, line, page))
        return el("LI", label, el("LBody", text(string, x + 20, line, page)))

    return el("L", *(item(index, string) for index, string in enumerate(items)))


def document(*kids, outside=(), pages=1, **fields):
    """`outside` is content and annotations that are on the pages but not in the tree."""
    lines = itertools.count()

    def place(kid):
        if isinstance(kid, str):
            page, line = divmod(next(lines), 45)
            return text(kid, y=720 - 14 * line, page=page + 1)
        return replace(kid, kids=tuple(map(place, kid.kids))) if isinstance(kid, Element) else kid

    root = place(el(ROOT_ROLE, el("Document", *kids)))
    things = list(dict.fromkeys([*root.descend(), *outside]))

    def on(number, kind):
        return tuple(thing for thing in things if isinstance(thing, kind) and thing.page == number)

    count = max([pages, *(thing.page for thing in things)])
    made = tuple(Page(n, WIDTH, HEIGHT, on(n, Content), on(n, Annotation)) for n in range(1, count + 1))
    return Document(root, made, **{"name": "test.pdf", "lang": "en", **fields})
