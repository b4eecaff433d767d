"""The value of `tables[].cells`: every cell, with its text, spans, role and header cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from tagcorpus.checks.shared.entries import words_of
from tagcorpus.checks.shared.expected import (
    MATCHES,
    Matches,
    Text,
    literal,
    or_pattern,
    or_rest,
    split_rest,
    text_from,
)
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.model.headers import Place, Slot

_CELL = shapes.mapping(
    'A TD as its text, or a mapping: {TH: "Fare", colspan: 2}.',
    {
        "TH": or_pattern(shapes.text("The text of a header cell.")),
        "TD": or_pattern(shapes.text("The text of a data cell.")),
        "matches": {**MATCHES, "description": "A pattern for the text of a data cell."},
        "rowspan": shapes.count("The rows that it spans.", minimum=1),
        "colspan": shapes.count("The columns that it spans.", minimum=1),
        "scope": shapes.choice("What a TH heads, if not what its position says.", "Row", "Column", "Both"),
        "headers": shapes.array(
            "Its header cells, if not those that the scopes give.",
            {**shapes.array("[row, column], from 1.", shapes.count("A place.", 1), 2), "maxItems": 2},
        ),
    },
)
CELLS_SCHEMA = shapes.array(
    "Every row, as its cells. `...` stands for any further rows, or in a row for any further cells.",
    or_rest(shapes.array("One row.", {**_CELL, "type": ["string", "object"]})),
    minimum=1,
)


class ExpectedCell(NamedTuple):
    text: Text
    role: str = "TD"
    rowspan: int = 1
    colspan: int = 1
    scope: str | None = None
    headers: frozenset[Place] | None = None

    @classmethod
    def from_value(cls, value: str | Mapping[str, Any]) -> "ExpectedCell":
        if isinstance(value, str):
            return cls(value)
        if sum(key in value for key in ("TH", "TD", "matches")) != 1:
            raise CannotEvaluate("a cell has exactly one of TH, TD and matches")
        role = "TH" if "TH" in value else "TD"
        headers = frozenset((row - 1, column - 1) for row, column in value.get("headers", ())) or None
        spans = value.get("rowspan", 1), value.get("colspan", 1)
        return cls(text_from(value.get(role, value)), role, *spans, value.get("scope"), headers)

    @property
    def is_blank(self) -> bool:
        return isinstance(self.text, str) and not self.text.strip()


class ExpectedRow(NamedTuple):
    cells: tuple[ExpectedCell, ...]
    gaps: frozenset[int]
    line: int
    """Its place in the spec's list."""

    @property
    def texts(self) -> list[Text]:
        return [cell.text for cell in self.cells]

    @property
    def is_literal(self) -> bool:
        return not self.gaps and not any(isinstance(text, Matches) for text in self.texts)


@dataclass(frozen=True)
class ExpectedGrid:
    rows: tuple[ExpectedRow, ...]
    gaps: frozenset[int]

    @classmethod
    def from_value(cls, value: Sequence[Any]) -> "ExpectedGrid":
        listed, gaps = split_rest(value)
        rows = []
        for line, row in listed:
            if isinstance(row, str):
                raise CannotEvaluate("a row is a list of cells")
            cells, row_gaps = split_rest(row)
            rows.append(
                ExpectedRow(tuple(ExpectedCell.from_value(cell) for _, cell in cells), row_gaps, line)
            )
        return cls(tuple(rows), gaps)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(literal(text) for row in self.rows for text in row.texts)

    @cached_property
    def is_literal(self) -> bool:
        """Whether it gives all of the table's text."""
        return not self.gaps and all(row.is_literal for row in self.rows)

    def slots(self) -> list[list[Slot]]:
        """The cells laid out, each after those that span down into its row."""
        rows: list[list[Slot]] = []
        above: list[Slot] = []
        for number, row in enumerate(self.rows):
            slots, column = [], 0
            for cell in row.cells:
                for tall in above:
                    column = max(column, tall.place[1] + tall.colspan) if tall.place[1] <= column else column
                spans = cell.rowspan, cell.colspan
                slots.append(
                    Slot((number, column), *spans, cell.role == "TH", cell.is_blank, cell.scope, cell.headers)
                )
                column += cell.colspan
            rows.append(slots)
            taller = (slot for slot in above + slots if slot.place[0] + slot.rowspan > number + 1)
            above = sorted(taller, key=lambda slot: slot.place[1])
        return rows
