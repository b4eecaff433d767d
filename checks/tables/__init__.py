"""`tables`: each table is one Table, with its rows, columns and header cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagcorpus.checks.shared.values import box_from
from tagcorpus.checks.tables.drafting import draft_tables
from tagcorpus.checks.tables.entry import ENTRY_SCHEMA, TableEntry
from tagcorpus.checks.tables.faults import table_faults
from tagcorpus.checks.tables.joined import JoinedTable
from tagcorpus.checks.tables.locating import (
    TableIndex,
    best_entries,
    by_box,
    by_text,
    claimed_starts,
    with_continuations,
)
from tagcorpus.engine.analysis.text_search import on_page, standing_in, whereabouts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.model.tables import rows_of
from tagcorpus.engine.text import quoted


class TablesCheck(Check[TableEntry]):
    key = "tables"
    order = 40
    schema = shapes.array("The document's tables.", {**ENTRY_SCHEMA, "minProperties": 1})
    manual = Manual(
        "Each table is one Table, with its rows, columns and header cells.",
        "It is located by `bbox_first_page`, in which at least half of the Table lies; with no box, by its row "
        "text or `caption_or_heading`, or by `nth`. Two outermost Tables in the box fail. "
        "Tables that continue it on later `pages` are joined, unless `continuation: forbid`, and a repeated "
        "header row counts once. One that follows a heading and has another header row is another table.\n\n"
        "`columns` (± `columns_tolerance`) counts spans. `min_rows`, `min_full_rows` and `min_cells` may fall short "
        "by `allow_row_deficit` rows. `header_row`: the first row is all TH, empty cells aside. `row_headers`: most "
        "body rows begin with a TH. `false` asserts nothing. `must_contain_row`: one row has these as separate "
        "cells, in order; numbers also agree in value, and cells of symbols are compared on those.\n\n"
        "`cells` lists every row. A cell is a TD's text or a mapping. Every cell must have that text, place, "
        "spans and role, and the same header cells, whether by Headers, by Scope or by position: a TH with no "
        "scope heads its column if its row is all TH, and else its row. With `header_row`, a header row that "
        "a later page repeats has the same roles and spans there.",
        "tables:\n  - pages: [2, 3]\n    bbox_first_page: [60, 420, 530, 770]\n    columns: 3\n    min_rows: 14\n"
        '    header_row: true\n    must_contain_row: ["Bicycle", "£2.50", "£4.00"]',
    )

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[TableEntry]]:
        return (Rule(TableEntry.from_value(each), (index,), "table-#") for index, each in enumerate(value))

    def evaluate(self, params: TableEntry, context: Context) -> Iterator[Violation]:
        view, box = context.view, params.bbox_first_page
        if params.pages or box is not None:
            context.require_pages()
        families = by_box(params, view) if box is not None and box_from(box) else [by_text(params, view)]
        if len(families) > 1:
            second = families[1][0]
            reason = f"the table{on_page(second.page)} is cut into {len(families)} Tables"
            faults = [Violation(f"{reason}; the second begins {quoted(second.text, 40)}", second)]
        elif families and families[0]:
            faults = _fewest_faults(params, families[0], context)
            if faults and all(_is_not_the_one(params, start, context) for start in families[0]):
                faults = [_absent(params, view)]
        else:
            faults = [_absent(params, view)]
        for fault in faults:
            on_first_page = params.pages[:1] == (fault.page or (fault.at and fault.at.page),)
            yield replace(fault, expected_bbox=box) if on_first_page else fault

    def counts(self, params: TableEntry) -> Iterator[Count]:
        yield Count("Table", self.key, least=1)

    def lint(self, params: TableEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        widest = None if params.columns is None else params.columns + params.columns_tolerance
        if widest is not None and len(params.must_contain_row) > widest:
            message = (
                f"must_contain_row has {len(params.must_contain_row)} cells, but columns is {params.columns}"
            )
            yield Finding("contradiction", message, ("must_contain_row",))
        if params.cells is not None and params.min_rows - params.allow_row_deficit > len(params.cells):
            message = f"min_rows is {params.min_rows}, but cells lists {len(params.cells)} rows"
            yield Finding("contradiction", message, ("min_rows",))
        if params.bbox_first_page is not None and params.columns is not None and not params.columns_tolerance:
            place = (list(params.pages), list(params.bbox_first_page))
            for other in spec[self.key]:
                same_box = (
                    isinstance(other, Mapping) and (other.get("pages"), other.get("bbox_first_page")) == place
                )
                if (
                    same_box
                    and not other.get("columns_tolerance")
                    and other.get("columns", params.columns) != params.columns
                ):
                    message = f"another entry gives this box {other['columns']} columns"
                    yield Finding("contradiction", message, ("columns",), severity="warning")

    def draft(self, source: Source) -> Iterator[Any]:
        if entries := draft_tables(source, self):
            yield entries


def _fewest_faults(entry: TableEntry, starts: list[Node], context: Context) -> list[Violation]:
    index = context.view.derived(TableIndex)
    claimed = context.shared(claimed_starts) if len(entry.pages) > 1 else set()
    attempts = []
    for start in starts:
        table = JoinedTable(with_continuations(start, entry, claimed, index))
        if table.grid.columns > context.limits.table_span:
            raise CannotEvaluate(
                f"a table is wider than the limit of {context.limits.table_span:,} columns (table_span)"
            )
        attempts.append(list(table_faults(entry, table)))
        if not attempts[-1]:
            break
    return min(attempts, key=len)


def _is_not_the_one(entry: TableEntry, table: Node, context: Context) -> bool:
    """A Table with no rows, or the one around a nested table that is lost, would give a misleading reason."""
    if not rows_of(table):
        return True
    rival = context.shared(best_entries).get(table, entry)
    return rival is not entry and rival.bbox_first_page != entry.bbox_first_page


def _absent(entry: TableEntry, view: View) -> Violation:
    page = entry.pages[0] if entry.pages else None
    reason, piece = f"no Table{on_page(page)}", None
    if entry.bbox_first_page is not None and page is not None:
        cause, piece = standing_in(view, page, entry.bbox_first_page)
        if piece is not None and not piece.hidden and piece.block.role in CELLS:
            found = quoted(piece.content.painted, 40)
            reason += f" fits {list(entry.bbox_first_page)}; {found} is in a cell of a larger one"
        elif piece is not None:
            reason += f"; {cause.replace('what is painted there', quoted(piece.content.painted, 40), 1)}"
        else:
            reason += f"; {cause}"
    elif entry.nth is not None:
        reason = f"no Table number {entry.nth}{on_page(page)}"
    elif text := entry.sample or entry.caption_or_heading:
        cause, piece = whereabouts(view, text, entry.pages)
        reason += f"{'' if entry.sample else ' under that heading'}; {cause}"
    return Violation(reason, piece and piece.block, page)


CHECK = TablesCheck()
