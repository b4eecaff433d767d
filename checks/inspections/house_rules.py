"""Rules that a house style may ask for, and that are off until a spec names them."""

from collections.abc import Iterator

from tagcorpus.engine.analysis.joined_tables import whole_tables
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.model import View
from tagcorpus.engine.model.headers import header_cells, slots_of
from tagcorpus.engine.text import quoted

LONG_FROM_PAGES = 10


@inspection(optional=["no_title", "no_bookmarks"])
def navigation(view: View) -> Iterator[Violation]:
    document = view.document
    if not (document.title or "").strip():
        yield Violation("the document has no title", code="no_title")
    if len(document.pages) >= LONG_FROM_PAGES and not document.bookmarks:
        yield Violation(f"the document has {len(document.pages)} pages and no bookmarks", code="no_bookmarks")


@inspection(optional=["cell_without_header"])
def cells_without_headers(view: View) -> Iterator[Violation]:
    for table in whole_tables(view):
        headers = header_cells(slots_of(table.grid))
        for cell in table.grid.cells:
            if cell in table.filled and not cell.is_header and not headers.get((cell.row, cell.column)):
                message = f"the cell {quoted(cell.node.text, 40)} has no header"
                yield Violation(message, cell.node, code="cell_without_header")
