"""`tables`: each table is one Table, with its rows, columns and header cells."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tagcorpus.checks.outline.titles import Titles
from tagcorpus.checks.shared.entries import each_must_pass, outside_title, stands_outside, unwanted
from tagcorpus.checks.shared.expected import Matches, shown
from tagcorpus.checks.shared.violations import absence
from tagcorpus.checks.tables.drafting import draft_tables
from tagcorpus.checks.tables.entry import ENTRY_SCHEMA, TableEntry
from tagcorpus.checks.tables.faults import table_faults
from tagcorpus.checks.tables.locating import Located, are_stacked
from tagcorpus.engine.analysis.joined_tables import whole_table_of, whole_tables
from tagcorpus.engine.analysis.text_search import Sighting, anchor_of, on_page, standing_in, whereabouts
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Count, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Subject, painted_subject
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.roles import CELLS
from tagcorpus.engine.text import key_of, quoted


class TablesCheck(Check[TableEntry]):
    key = "tables"
    order = 40
    topics = ("tables",)
    schema = shapes.array(
        "The document's tables. [] means that there are none.", {**ENTRY_SCHEMA, "minProperties": 1}
    )
    manual = Manual(
        "Each table is one Table, with its rows, columns and header cells.",
        "Every anchor of an entry holds on one table: it is on one of `pages`, at least half of it lies in "
        "`bbox_first_page`, it is the `nth`, and it has the Caption, or stands under the heading, that "
        "`caption_or_heading` names. That title is found by its whole text however it is tagged; its number, or what "
        "follows a colon, may be left out. Among the tables that are left, the text of `must_contain_row`, "
        "`last_row_contains` and `cells` decides. Where several still fit, entries take them in order, and any that "
        "is left over must pass too. An `optional` table may be absent, but fails if its text is there in no Table.\n\n"
        "A table that page breaks cut into several Tables is one table, unless `continuation: forbid`, and a repeated "
        "header row counts once. Two outermost Tables in the box fail.\n\n"
        "`columns` (± `columns_tolerance`) counts spans. `rows`, `min_rows`, `min_full_rows` and `min_cells` may fall "
        "short by `allow_row_deficit` rows. `header_row`: the first row is all TH, empty cells aside, on every page "
        "that repeats it. `row_headers`: most body rows begin with a TH. `false` asserts nothing. `must_contain_row`: "
        "one row has these as separate cells, in order; cells of symbols are compared on those.\n\n"
        "`cells` lists every row. A cell is a TD's text or a mapping. Every cell must have that text, place, "
        "spans and role, and the same header cells, whether by Headers, by Scope or by position: a TH with no "
        "scope heads its column if its row is all TH, and else its row. With `header_row`, a header row that "
        "a later page repeats has the same roles and spans there. `...` stands for any further rows or cells, and "
        "any text may be `{matches: PATTERN}`.",
        "tables:\n  - pages: [2, 3]\n    bbox_first_page: [60, 420, 530, 770]\n    columns: 3\n    min_rows: 14\n"
        '    header_row: true\n    must_contain_row: ["Bicycle", "£2.50", "£4.00"]',
    )

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[TableEntry]]:
        if not value:
            yield Rule(TableEntry(wants_none=True))
        yield from (
            Rule(TableEntry.from_value(each), (index,), "table-#") for index, each in enumerate(value)
        )

    def evaluate(self, params: TableEntry, context: Context) -> Iterator[Violation]:
        view, box = context.view, params.bbox_first_page
        if params.wants_none:
            yield from unwanted((table.parts[0] for table in whole_tables(view)), self.key, "table_extra")
            return
        for key in ("caption_or_heading", "last_row_contains"):
            if isinstance(text := getattr(params, key), str):
                anchor_of(text, key)
        starts = context.shared(Located).starts(params)
        judged = [(start, list(_faults(params, start, context))) for start in starts]
        # A Table with no rows would give misleading reasons.
        if judged and (whole_table_of(starts[0]).grid.rows or not judged[0][1]):
            for fault in each_must_pass(judged, "tables"):
                is_whole = fault.at in starts and params.pages[:1] == (fault.at.page,) and not fault.page
                yield replace(fault, expected_bbox=box) if is_whole else fault
        elif judged or not params.optional or stands_outside(view, " ".join(params.sample), "Table"):
            yield _absent(params, context)

    def asks(self, params: TableEntry, context: Context) -> int:
        cells = sum(len(row.cells) for row in params.cells.rows) if params.cells else 0
        counts = params.fewest_rows, params.min_cells, params.min_full_rows, params.min_header_cells
        facts = params.must_contain_row, params.last_row_contains, params.row_headers, params.regular
        return cells + sum(counts) + sum(map(bool, facts)) + (params.columns or 1) * (1 + params.header_row)

    def locate(self, params: TableEntry, context: Context) -> list[Node]:
        located = context.shared(Located)
        tables = (located.table(params, located.pieces(params, start)) for start in located.starts(params))
        return [part for table in tables for part in table.parts]

    def counts(self, params: TableEntry) -> Iterator[Count]:
        if params.wants_none:
            yield Count("Table", self.key, most=0)
        elif not params.optional:
            yield Count("Table", self.key, least=1)

    def vet(self, params: TableEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        row = params.must_contain_row
        if params.lists_a_row and not any(isinstance(text, Matches) or key_of(text) for text in row):
            yield Finding("cannot-fail", "must_contain_row has no text to look for", ("must_contain_row",))
        if params.cells is not None and not params.cells.rows:
            yield Finding("cannot-fail", "`cells` cannot fail, since it lists no row", ("cells",))
        if params.min_rows and params.allow_row_deficit >= params.min_rows:
            message = f"min_rows cannot fail, since allow_row_deficit excuses all {params.min_rows}"
            yield Finding("cannot-fail", message, ("allow_row_deficit",))
        if params.optional and not params.asks_of_it:
            yield Finding(
                "cannot-fail", "an optional table of which nothing is asked cannot fail", ("optional",)
            )

    def lint(self, params: TableEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        widest = None if params.columns is None else params.columns + params.columns_tolerance
        if widest is not None and len(params.must_contain_row) > widest:
            message = (
                f"must_contain_row has {len(params.must_contain_row)} cells, but columns is {params.columns}"
            )
            yield Finding("contradiction", message, ("must_contain_row",))
        fewest, listed = (
            params.fewest_rows - params.allow_row_deficit,
            len(params.cells.rows) if params.cells else 0,
        )
        if params.cells is not None and not params.cells.gaps and fewest > listed + params.allow_empty_rows:
            key = "rows" if params.rows == params.fewest_rows else "min_rows"
            yield Finding(
                "contradiction", f"{key} is {params.fewest_rows}, but cells lists {listed} rows", (key,)
            )
        if params.most_rows is not None and max(fewest, listed) > params.most_rows:
            message = f"the table must have {max(fewest, listed)} rows, and at most {params.most_rows}"
            yield Finding("contradiction", message, ("max_rows" if params.max_rows else "rows",))

    def draft(self, source: Source) -> Iterator[Any]:
        if entries := draft_tables(source, self):
            yield entries


def _faults(entry: TableEntry, start: Node, context: Context) -> Iterator[Violation]:
    located = context.shared(Located)
    pieces = located.pieces(entry, start)
    are_rows = are_stacked(pieces)
    for piece in pieces[1:] if are_rows else pieces[1:2]:
        reason = f"the table{on_page(piece.page)} is cut into {len(pieces)} Tables"
        subject: Subject = ("split", *painted_subject(piece)) if are_rows else ()
        yield Violation(
            f"{reason}; one begins {quoted(piece.text, 40)}", piece, code="table_split", subject=subject
        )
    if not are_rows:
        return
    table = located.table(entry, pieces)
    if table.grid.columns > (most := context.limits.table_span):
        raise CannotEvaluate(f"a table is wider than the limit of {most:,} columns (table_span)")
    if (title := entry.caption_or_heading) is not None and not located.closeness(entry, pieces[0]):
        is_found = bool(context.shared(Titles).sections(title))
        yield outside_title(start, "the table", "caption_or_heading", title, is_found=is_found)
    parts = max(table.parts, whole_table_of(start).parts, key=len)
    for part in parts[1:] if entry.continuation == "forbid" else ():
        if part not in pieces[1:]:
            reason = f"the table is cut into {len(parts)} Tables, and its continuation is forbidden"
            subject = ("split", *painted_subject(part))
            reason += f"; one begins{on_page(part.page)}"
            yield Violation(reason, part, path=("continuation",), code="table_split", subject=subject)
    yield from table_faults(entry, table, context)


def _absent(entry: TableEntry, context: Context) -> Violation:
    view, page, box = context.view, entry.pages[0] if entry.pages else None, entry.bbox_first_page
    reason, seen, title = f"no Table{on_page(page)}", Sighting(""), entry.caption_or_heading
    sections = context.shared(Titles).sections(title) if title else []
    if box is not None and page is not None:
        seen = standing_in(view, page, box)
        found = quoted(seen.piece.content.painted, 40) if seen.piece and seen.piece.content.runs else None
        if seen.piece is not None and not seen.piece.hidden and seen.piece.block.role in CELLS:
            reason += f" fits {list(box)}; {found or 'what is painted there'} is in a cell of another"
            is_merged = seen.piece.node.nearest("Table") in context.shared(Located).assignment.holders
            return absence(reason, seen, "tables_merged" if is_merged and entry.has_text else "table_missing")
        reason += f"; {seen.clause.replace('what is painted there', found, 1) if found else seen.clause}"
    elif entry.nth is not None:
        reason = f"no Table number {entry.nth}{on_page(page)}"
    else:
        if title is not None:
            reason += (
                f" under {shown(title, 40)}{'' if sections else ': no heading, caption or block reads so'}"
            )
        if entry.sample:
            seen = whereabouts(view, " ".join(entry.sample), entry.pages)
            seen = seen if seen.is_whole else whereabouts(view, max(entry.sample, key=len), entry.pages)
            reason += f"; {seen.clause}"
        elif sections:
            return Violation(reason, sections[0].title, code="table_missing", subject=())
    return absence(reason, seen, "table_missing", page=page)


CHECK = TablesCheck()
