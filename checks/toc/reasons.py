"""The faults of a table of contents."""

from collections.abc import Iterator
from dataclasses import replace

from tagcorpus.checks.flow.reasons import violations
from tagcorpus.checks.toc.entries import Contents, entries_of, has_link, has_ref
from tagcorpus.engine.align.by_text import align_by_text
from tagcorpus.engine.align.changes import block_changes, summarise
from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.whereabouts import TextWhereabouts
from tagcorpus.engine.analysis.lookup import find_text
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import places_of
from tagcorpus.engine.model import View
from tagcorpus.engine.text import counted, quoted


def contents_faults(params: Contents, context: Context) -> Iterator[Violation]:
    view = context.view
    alignment = align_by_text(*params.looseness.settled(params.lines, entries_of(view), context))
    changes = [*block_changes(alignment, TextWhereabouts(view)), *_misplaced(alignment, params)]
    yield from violations(
        alignment, [_with_whereabouts(each, view) for each in summarise(alignment, changes)]
    )


def _misplaced(alignment: Alignment, contents: Contents) -> Iterator[Difference]:
    """Entries in a row that are all at the wrong depth are one fault."""
    runs: list[list[tuple[Unit, Unit]]] = [[]]
    for match in alignment.matches:
        if match.one_to_one and (slot := match.actual[0].slot):
            line = match.expected[0]
            if slot.depth != contents.depths[line.line]:
                runs[-1].append((line, match.actual[0]))
            elif runs[-1]:
                runs.append([])
            if contents.refs[line.line] and not has_ref(slot) and not has_link(slot):
                yield difference(Kind.LINK, f"{line.name} points at nothing", [line], match.actual)
    for (line, entry), *others in filter(None, runs):
        more = f" (likewise {counted(len(others), 'more entry', 'more entries')})" if others else ""
        message = (
            f"{line.name} is at depth {entry.slot and entry.slot.depth}, not {contents.depths[line.line]}"
        )
        lines, entries = zip((line, entry), *others, strict=True)
        yield difference(Kind.NESTING, message + more, lines, entries)


def _with_whereabouts(found: Difference, view: View) -> Difference:
    if found.kind is not Kind.MISSING or found.actual:
        return found
    line = found.expected[0]
    unit = find_text(view, line.text)
    if unit is None or (unit.slot and unit.slot.group and unit.role == "TOCI"):
        return found
    instead = "a TOCI outside any TOC" if unit.role == "TOCI" else unit.role
    message = f"the contents entry {quoted(line.text)} is tagged as {instead}"
    if len(found.expected) > 1:
        message += f" (likewise {counted(len(found.expected) - 1, 'more entry', 'more entries')})"
    return replace(found, message=message, page=unit.page, places=places_of(unit.block) if unit.block else ())
