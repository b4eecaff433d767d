"""An entry of `tables`."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from tagcorpus.checks.shared.expected import Text, literal, or_pattern, text_from
from tagcorpus.checks.tables.expected_cells import CELLS_SCHEMA, ExpectedGrid
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.ir import is_rest
from tagcorpus.engine.records import record
from tagcorpus.engine.text import squash

ENTRY_SCHEMA = shapes.assertion(
    "One table.",
    {
        "pages": shapes.array("The pages that it is on.", shapes.page(), minimum=1),
        "bbox_first_page": shapes.box("Where it is on the first of its pages."),
        "caption_or_heading": or_pattern(
            shapes.or_null(shapes.text("Its caption, or the heading above it."))
        ),
        "nth": shapes.count("Which table it is, of its first page or else of the document.", minimum=1),
        "role": shapes.choice("What must be there.", "Table"),
        "optional": shapes.boolean("It may be absent, with its text."),
        "continuation": shapes.choice("Whether it may be cut into one Table per page.", "allow", "forbid"),
        "columns": shapes.count("The number of columns, spans counted.", minimum=1),
        "columns_tolerance": shapes.count("How many columns it may be off by."),
        "rows": shapes.count("The number of rows. A repeated header row counts once.", minimum=1),
        "min_rows": shapes.count("The fewest rows."),
        "max_rows": shapes.count("The most rows.", minimum=1),
        "min_full_rows": shapes.count("The fewest rows with text in every column."),
        "min_cells": shapes.count("The fewest cells with text."),
        "min_header_cells": shapes.count("The fewest TH cells with text."),
        "allow_row_deficit": shapes.count("How many rows it may fall short by."),
        "allow_empty_rows": shapes.count("How many empty rows it may have beyond those of `cells`."),
        "regular": shapes.boolean("Every row is as wide as the table."),
        "header_row": shapes.boolean("The first row is all TH."),
        "row_headers": shapes.boolean("Most body rows begin with a TH."),
        "explicit_headers": shapes.boolean("Each TH has a Scope, or is named in the Headers of a cell."),
        "must_contain_row": shapes.array(
            "One row has these as separate cells, in order.", or_pattern(shapes.text("A cell.")), 1
        ),
        "last_row_contains": or_pattern(shapes.anchor("Text in the last row.")),
        "cells": CELLS_SCHEMA,
    },
)


@record
class TableEntry:
    pages: tuple[int, ...] = ()
    bbox_first_page: Box | None = None
    caption_or_heading: Text | None = None
    nth: int | None = None
    optional: bool = False
    continuation: str = "allow"
    columns: int | None = None
    columns_tolerance: int = 0
    rows: int | None = None
    min_rows: int = 0
    max_rows: int | None = None
    min_full_rows: int = 0
    min_cells: int = 0
    min_header_cells: int = 0
    allow_row_deficit: int = 0
    allow_empty_rows: int = 0
    regular: bool = False
    header_row: bool = False
    row_headers: bool = False
    explicit_headers: bool = False
    must_contain_row: tuple[Text, ...] = ()
    last_row_contains: Text | None = None
    cells: ExpectedGrid | None = None
    lists_a_row: bool = False
    """It has `must_contain_row`, be that only `...`."""
    wants_none: bool = False
    """It stands for `tables: []`."""

    @classmethod
    def from_value(cls, value: Mapping[str, Any]) -> "TableEntry":
        known: dict[str, Any] = {key: item for key, item in value.items() if key in cls.__annotations__}
        known.update({key: tuple(item) for key, item in known.items() if isinstance(item, list)})
        known["pages"] = tuple(sorted(set(value.get("pages", ()))))
        for key in ("caption_or_heading", "last_row_contains"):
            known[key] = text_from(value[key]) if value.get(key) else None
        known["must_contain_row"] = tuple(
            text_from(cell) for cell in value.get("must_contain_row", ()) if not is_rest(cell)
        )
        known["lists_a_row"] = "must_contain_row" in value
        if "cells" in value:
            known["cells"] = ExpectedGrid.from_value(value["cells"])
        return cls(**known)

    @property
    def fewest_rows(self) -> int:
        return max(self.min_rows, self.rows or 0)

    @property
    def most_rows(self) -> int | None:
        return min(filter(None, (self.rows, self.max_rows)), default=None)

    @property
    def lists_text(self) -> bool:
        return self.cells is not None and (self.cells.is_literal or bool(self.cells.words))

    @property
    def has_text(self) -> bool:
        return bool(self.must_contain_row or self.last_row_contains or self.lists_text)

    @property
    def asks_of_it(self) -> bool:
        """Whether it asks more of its table than to be there."""
        counts = self.columns, self.fewest_rows, self.most_rows, self.min_full_rows, self.min_cells
        headers = self.min_header_cells, self.header_row, self.row_headers, self.explicit_headers
        return any(
            (*counts, *headers, self.regular, self.has_text, self.cells, self.continuation == "forbid")
        )

    @property
    def sample(self) -> list[str]:
        """The texts of some cells in a row, to say where the table went."""
        rows: list[Sequence[Text]] = [
            self.must_contain_row,
            *(row.texts for row in (self.cells.rows if self.cells else ())),
        ]
        rows.append([self.last_row_contains or ""])
        runs = (takewhile(lambda text: isinstance(text, str), row) for row in rows)
        texts = ([text for text in map(literal, run) if squash(text)] for run in runs)
        return next(filter(None, texts), [])
