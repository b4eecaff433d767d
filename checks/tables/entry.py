"""An entry of `tables`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tagcorpus.checks.tables.cells import CELLS_SCHEMA, ExpectedRows, expected_rows
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.geometry import Box

ENTRY_SCHEMA = shapes.assertion(
    "One table.",
    {
        "pages": shapes.array("The pages that it is on.", shapes.page(), minimum=1),
        "bbox_first_page": shapes.box("Where it is on the first of its pages."),
        "caption_or_heading": shapes.or_null(
            shapes.text("Its caption or heading, which locates an entry with no box.")
        ),
        "nth": shapes.count("Which Table of its first page it is, where no box tells them apart.", minimum=1),
        "role": shapes.choice("What must be there.", "Table"),
        "continuation": shapes.choice("Whether it may be cut into one Table per page.", "allow", "forbid"),
        "columns": shapes.count("The number of columns, spans counted.", minimum=1),
        "columns_tolerance": shapes.count("How many columns it may be off by."),
        "min_rows": shapes.count("The fewest rows. A repeated header row counts once."),
        "min_full_rows": shapes.count("The fewest rows with text in every column."),
        "min_cells": shapes.count("The fewest cells with text."),
        "min_header_cells": shapes.count("The fewest TH cells with text."),
        "allow_row_deficit": shapes.count("How many rows it may fall short by."),
        "regular": shapes.boolean("Every row is as wide as the table."),
        "header_row": shapes.boolean("The first row is all TH."),
        "row_headers": shapes.boolean("Most body rows begin with a TH."),
        "explicit_headers": shapes.boolean("Each TH has a Scope, or is named in the Headers of a cell."),
        "must_contain_row": shapes.array(
            "One row has these as separate cells, in order.", shapes.text("A cell."), 1
        ),
        "last_row_contains": shapes.anchor("Text in the last row."),
        "cells": CELLS_SCHEMA,
    },
)


@dataclass(frozen=True, slots=True, eq=False)
class TableEntry:
    pages: tuple[int, ...] = ()
    bbox_first_page: Box | None = None
    caption_or_heading: str | None = None
    nth: int | None = None
    continuation: str = "allow"
    columns: int | None = None
    columns_tolerance: int = 0
    min_rows: int = 0
    min_full_rows: int = 0
    min_cells: int = 0
    min_header_cells: int = 0
    allow_row_deficit: int = 0
    regular: bool = False
    header_row: bool = False
    row_headers: bool = False
    explicit_headers: bool = False
    must_contain_row: tuple[str, ...] = ()
    last_row_contains: str | None = None
    cells: ExpectedRows | None = None

    @classmethod
    def from_value(cls, value: Mapping[str, Any]) -> "TableEntry":
        known: dict[str, Any] = {key: item for key, item in value.items() if key in cls.__slots__}
        known.update({key: tuple(item) for key, item in known.items() if isinstance(item, list)})
        known["pages"] = tuple(sorted(set(value.get("pages", ()))))
        if "cells" in value:
            known["cells"] = expected_rows(value["cells"])
        return cls(**known)

    @property
    def sample(self) -> str | None:
        """Some text of the table, to say where it went."""
        first_cells = (cell.text for row in self.cells or () for cell in row)
        texts = [*self.must_contain_row, self.last_row_contains or ""]
        return next((text for source in (texts, first_cells) for text in source if text.strip()), None)
