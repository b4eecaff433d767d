"""What is wrong with a table's cells, against `tables[].cells`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagcorpus.checks.shared.expected import Matches, Text, literal, matches, shown
from tagcorpus.checks.shared.sequences import Lineup, Step, cheapest_pairs, text_code, text_difference
from tagcorpus.checks.shared.violations import absence
from tagcorpus.checks.tables.expected_cells import ExpectedGrid, ExpectedRow
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.joined_tables import WholeTable, has_text
from tagcorpus.engine.analysis.text_search import Sighting, on_page, whereabouts
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import Subject, painted_subject
from tagcorpus.engine.model import Node
from tagcorpus.engine.model.headers import Place, Slot, header_cells, scopes, slots_of
from tagcorpus.engine.model.tables import Cell, Grid, Row, build_grid, span_of
from tagcorpus.engine.text import quoted


def is_empty_row(row: Row) -> bool:
    """Whether a table says the same without it."""
    is_spanned = row.from_above or any(cell.rowspan > 1 for cell in row.cells)
    return not (is_spanned or has_text(row.node) or row.node.annotations)


def without_empty_rows(grid: Grid, most: float = math.inf) -> Grid:
    empty = [row for row in grid.rows if is_empty_row(row)]
    dropped = set(empty[int(max(len(empty) - most, 0)) :])
    return build_grid([row.node for row in grid.rows if row not in dropped]) if dropped else grid


def _cell_subject(row: int, cell: int, *aspect: str) -> Subject:
    return ("row", row), ("cell", cell), *aspect


class CellComparison:
    """Each expected cell beside the cell that it became. Text, spans, role and headers are judged apart."""

    def __init__(self, expected: ExpectedGrid, table: WholeTable, empty_rows: int, context: Context) -> None:
        self._expected, self._table, self._context = expected, table, context
        self._grid = without_empty_rows(table.grid, empty_rows) if empty_rows else table.grid
        self._wanted = [
            tuple(exact_text(text) if isinstance(text, str) else text for text in row.texts)
            for row in expected.rows
        ]
        known = {text for row in self._wanted for text in row if isinstance(text, str)}
        self._rows = list(self._grid.rows)
        self._found = [tuple(_known_text(cell.node, known) for cell in row.cells) for row in self._rows]
        self._partners: dict[tuple[int, int], Cell] = {}
        self._upset_rows: set[int] = set()
        """The expected rows that have lost or gained a cell, or are not in their place."""
        self._join_cut_rows()

    def _join_cut_rows(self) -> None:
        """Make one row of two that a page break parts, if together they are an expected one."""
        rows, wanted = self._rows, set(self._wanted)
        for f in reversed(range(1, len(rows))):
            above, below = rows[f - 1], rows[f]
            if self._found[f - 1] in wanted and self._found[f] in wanted:
                continue
            if above.node.page != below.node.page and len(above.cells) == len(below.cells):
                pairs = list(zip(above.cells, below.cells, strict=True))
                texts = tuple(exact_text(f"{a.node.quote} {b.node.quote}") for a, b in pairs)
                if texts in wanted and has_text(above.node) and has_text(below.node):
                    cells = tuple(a if has_text(a.node) else b for a, b in pairs)
                    rows[f - 1 : f + 1] = [replace(above, cells=cells)]
                    self._found[f - 1 : f + 1] = [texts]

    def faults(self) -> list[Violation]:
        rows, found = self._expected.rows, self._rows
        lineup = Lineup(
            self._wanted,
            self._found,
            lambda e: " ".join(map(literal, rows[e].texts)).strip(),
            lambda f: found[f].node.quote,
            None if all(row.is_literal for row in rows) else self._row_fits,
            self._expected.gaps,
        )
        faults: list[Violation] = []
        for step in lineup.steps():
            lines = [row.line for row in rows[step.expected.start : step.expected.start + 1]]
            faults += (replace(fault, path=("cells", *lines)) for fault in self._row_faults(step))
        return [*faults, *self._span_and_role_faults(), *self._header_faults()]

    def _cell_fits(self, e: int, n: int, f: int, m: int) -> bool:
        text = self._wanted[e][n]
        if isinstance(text, Matches):
            return matches(self._context, text, self._rows[f].cells[m].node)
        return text == self._found[f][m]

    def _row_fits(self, e: int, f: int) -> bool:
        wanted, found, gaps = len(self._wanted[e]), len(self._found[f]), self._expected.rows[e].gaps
        if not gaps:
            return wanted == found and all(self._cell_fits(e, n, f, n) for n in range(wanted))
        pairs = cheapest_pairs(
            wanted, found, lambda n, m: 0 if self._cell_fits(e, n, f, m) else math.inf, gaps
        )
        return len(pairs) == wanted

    def _row_faults(self, step: Step) -> Iterator[Violation]:
        e, f = step.expected.start, step.found.start
        if step.kind in ("same", "changed", "moved"):
            yield from self._cell_faults(e, f)
            if step.kind != "moved":
                return
        self._upset_rows.update(step.expected)
        if step.kind == "missing":
            yield self._missing_row(e, f)
            return
        node = self._rows[f].node
        where = on_page(node.page)
        if step.kind == "extra":
            yield extra_row(node, f)
            return
        name = f"row {e + 1} {_row_text(self._expected.rows[e])}"
        if step.kind == "moved":
            reason = f"{name} is moved: it is row {f + 1}{where}"
            yield Violation(reason, node, code="order_changed", subject=(("row", e), "order"))
        elif step.kind == "merged":
            reason = f"rows {e + 1} to {step.expected.stop}{where} are fused into one: {quoted(node.text)}"
            covers = [(("row", each),) for each in step.expected[1:]]
            yield Violation(reason, node, code="cells_fused", subject=(("row", e),), covers=covers)
        else:
            reason = f"{name}{where} is split into {len(step.found)} rows"
            yield Violation(reason, node, code="table_row_extra", subject=(("row", e),))

    def _missing_row(self, e: int, f: int) -> Violation:
        row, rows = self._expected.rows[e], self._rows
        beside = [each.node for each in rows[max(f - 1, 0) : f + 1]] or self._table.parts[:1]
        pages = sorted(
            {page + step for node in beside for page in node.pages for step in (0, f >= len(rows))}
        )
        texts = [text for text in map(literal, row.texts) if text.strip()]
        seen = whereabouts(self._context.view, " ".join(texts), pages)
        if texts and not seen.is_whole:
            seen = whereabouts(self._context.view, max(texts, key=len), pages)
        cause = f"; {seen.clause}" if texts and (seen.piece or seen.box) else ""
        # Text that is in no other place is looked for beside the row that it should follow.
        if not cause or (seen.piece and any(part.holds(seen.piece.node) for part in self._table.parts)):
            page = beside[0].page
            seen, cause = Sighting("", None, page, beside[0].box_on(page) if page else None), ""
        covers = [_cell_subject(e, n) for n in range(1, len(row.cells))]
        reason = f"missing row {e + 1} {_row_text(row)}{cause}"
        fault = absence(reason, seen, "table_row_missing", (("row", e),), covers=covers)
        return fault if fault.at or fault.page else replace(fault, at=beside[0])

    def _cell_faults(self, e: int, f: int) -> Iterator[Violation]:
        row, cells = self._expected.rows[e], self._rows[f].cells
        if self._wanted[e] == self._found[f] and not row.gaps:
            self._partners.update(((e, n), cell) for n, cell in enumerate(cells))
            return
        lineup = Lineup(
            self._wanted[e],
            self._found[f],
            lambda n: literal(row.cells[n].text),
            lambda m: cells[m].node.quote,
            None if row.is_literal else lambda n, m: self._cell_fits(e, n, f, m),
            row.gaps,
        )
        steps = lineup.steps()
        is_regrouped = any(step.kind in ("merged", "split") for step in steps)
        if not (is_regrouped or row.gaps) and len(cells) == len(row.cells) and not _has_moved(steps):
            # With as many cells as there should be, each is judged in its column.
            steps = [
                Step("same" if self._cell_fits(e, n, f, n) else "changed", range(n, n + 1), range(n, n + 1))
                for n in range(len(cells))
            ]
        for step in steps:
            if step.kind in ("same", "changed", "moved"):
                self._partners[e, step.expected.start] = cells[step.found.start]
            if step.kind not in ("same", "changed"):
                self._upset_rows.add(e)
            # Cells that are fused or split leave or take up empty ones.
            is_blank = not any(self._wanted[e][n] for n in step.expected) and not any(
                self._found[f][m] for m in step.found
            )
            if step.kind != "same" and not (is_blank and is_regrouped):
                yield self._cell_fault(e, self._rows[f], step)

    def _cell_fault(self, e: int, row: Row, step: Step) -> Violation:
        n, m = step.expected.start, step.found.start
        node = row.cells[m].node if step.found else row.node
        text: Text = self._expected.rows[e].cells[n].text if step.expected else ""
        code, subject = "cell_text_wrong", _cell_subject(e, n)
        match step.kind:
            case "merged":
                code, reason = "cells_fused", f"cells are fused: {quoted(node.text)}"
            case "split":
                code, reason = "table_columns_wrong", f"cell {shown(text)} is split into {len(step.found)}"
            case "moved":
                code, subject = "order_changed", _cell_subject(e, n, "order")
                reason = f"cells are moved: {shown(text)} is cell {m + 1}, expected {n + 1}"
            case "extra":
                code, reason = "table_columns_wrong", f"extra cell {quoted(node.text)}"
                subject = (("row", e), ("extra cell", n, m))
            case "missing" if text == "":
                code, reason = "cells_fused", f"cells are fused, or the empty cell {n + 1} is missing"
            case "missing":
                reason = f"missing cell {shown(text)}"
            case _:
                code, subject = text_code(text, node.text, code), _cell_subject(e, n, "text")
                reason = f"cell {n + 1} {text_difference(text, node.text)}"
        covers = [_cell_subject(e, each) for each in step.expected[1:]]
        return Violation(
            f"row {e + 1}{on_page(node.page)}: {reason}", node, code=code, subject=subject, covers=covers
        )

    def _span_and_role_faults(self) -> Iterator[Violation]:
        for (e, n), cell in sorted(self._partners.items()):
            row, node = self._expected.rows[e], cell.node
            wanted = row.cells[n]
            # A span that reaches over a lost row or cell has changed through that fault.
            is_as_tall = wanted.rowspan == cell.rowspan or (
                wanted.rowspan == span_of(node, "RowSpan") and len(self._rows) < len(self._expected.rows)
            )
            if not is_as_tall or (wanted.colspan != cell.colspan and e not in self._upset_rows):
                spans = f"{cell.rowspan}×{cell.colspan} (rows × columns), expected {wanted.rowspan}×{wanted.colspan}"
                yield Violation(
                    f"cell {quoted(node.text)}{on_page(node.page)} has a span of {spans}",
                    node,
                    path=("cells", row.line),
                    code="cell_span_wrong",
                    subject=_cell_subject(e, n, "span"),
                )
            if wanted.role != node.role and not wanted.is_blank:
                name = "header cell" if wanted.role == "TH" else "data cell"
                yield Violation(
                    f"{name} {quoted(node.text)}{on_page(node.page)} is tagged as {node.role}, not {wanted.role}",
                    node,
                    path=("cells", row.line),
                    code=role_fault_code(wanted.role),
                    subject=_cell_subject(e, n, "role"),
                )

    def _header_faults(self) -> Iterator[Violation]:
        """The found Scope and Headers are tried on the expected grid, so that no other fault upsets them."""
        wanted = self._expected.slots()
        found = {slot.place: slot for row in slots_of(self._grid) for slot in row}
        sound: dict[Place, Slot] = {}
        numbers: dict[Place, tuple[int, int]] = {}
        for (e, n), cell in self._partners.items():
            slot, own = wanted[e][n], found[cell.row, cell.column]
            # A figure makes a cell speak, and the role of an empty cell is free.
            if slot.is_empty:
                slot = wanted[e][n] = slot._replace(is_empty=own.is_empty, is_header=own.is_header)
            if slot.is_header == own.is_header:
                sound[slot.place], numbers[slot.place] = own, (e, n)
        places = {own.place: place for place, own in sound.items()}

        def as_found(slot: Slot) -> Slot:
            if (own := sound.get(slot.place)) is None:
                return slot
            named = frozenset(places[each] for each in own.headers or () if each in places)
            return slot._replace(scope=own.scope, headers=named or None)

        actual = [[as_found(slot) for slot in row] for row in wanted]
        is_named = any(slot.headers for rows in (wanted, actual) for row in rows for slot in row)
        if not is_named and scopes(wanted) == scopes(actual):
            return
        given, alike = header_cells(actual), dict[object, list[Place]]()
        due = header_cells(wanted)
        is_whole = len(sound) == sum(map(len, wanted))
        # A spec may list just what a cell's Headers names, without the headers of those.
        pairs = (pair for rows in zip(wanted, actual, strict=True) for pair in zip(*rows, strict=True))
        as_named = {slot.place for slot, own in pairs if slot.headers and slot.headers == own.headers}
        for place, headers in ((place, each) for place, each in due.items() if place not in as_named):
            odd = frozenset(each for each in headers ^ given[place] if is_whole or each in sound)
            names_a_lost_one = not is_whole and not all(each in sound for each in headers)
            if odd and place in sound and not (is_named and names_a_lost_one):
                alike.setdefault(odd, []).append(place)

        def names(headers: frozenset[Place]) -> str:
            cells = (self._partners[numbers[place]] for place in sorted(headers) if place in numbers)
            return ", ".join(quoted(cell.node.text, 30) for cell in cells) or "none"

        for first, *others in alike.values():
            node = self._partners[numbers[first]].node
            reason = f"cell {quoted(node.text)}{on_page(node.page)} has the wrong header cells (by Scope or Headers)"
            more = f", as have {len(others)} more" if others else ""
            yield Violation(
                f"{reason}{more}: {names(given[first])}, expected {names(due[first])}",
                node,
                path=("cells", self._expected.rows[first[0]].line),
                code="cell_headers_wrong",
                subject=_cell_subject(*numbers[first], "headers"),
                covers=[_cell_subject(*numbers[place], "headers") for place in others],
            )


def role_fault_code(expected_role: str) -> str:
    return "header_cell_as_data" if expected_role == "TH" else "data_cell_as_header"


def extra_row(row: Node, number: int) -> Violation:
    """An empty row paints nothing, and so is shown at the row beside it."""
    if has_text(row):
        reason, subject = f"extra row {quoted(row.text)}{on_page(row.page)}", painted_subject(row)
        return Violation(reason, row, code="table_row_extra", subject=("extra row", *subject))
    rows = row.parent.children if row.parent else []
    place = rows.index(row)
    beside = next((each for each in (*rows[place:], *rows[place::-1]) if each.bbox), row)
    reason = f"extra row: row {number + 1} of the table{on_page(beside.page)} is empty"
    subject = ("empty row", *painted_subject(beside))
    return Violation(reason, row, beside.page, beside.bbox, code="table_row_extra", subject=subject)


def _has_moved(steps: Sequence[Step]) -> bool:
    return any(step.kind == "moved" for step in steps)


def _row_text(row: ExpectedRow) -> str:
    return quoted(" | ".join(text if isinstance(text, str) else shown(text) for text in row.texts))


def _known_text(node: Node, known: set[str]) -> str:
    """The wording of a cell that the spec uses, if it uses any."""
    texts = [exact_text(form) for form in node.forms]
    return next((text for text in texts if text in known), texts[0])
