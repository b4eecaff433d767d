"""`counts`: each page has its notes, captions and the like, and no more tables than it should."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tagcorpus.checks.shared.violations import MOST_COUNTED
from tagcorpus.engine.analysis.captions import captions_of
from tagcorpus.engine.analysis.joined_lists import whole_lists
from tagcorpus.engine.analysis.surroundings import surroundings_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Place, places_of
from tagcorpus.engine.model import Node, View
from tagcorpus.engine.text import counted

MOST_PAGES = 8
"""A draft counts by page what is on this many pages at most, and anything else in the whole document."""


class _Counted(NamedTuple):
    noun: str
    plural: str
    code: str
    find: Callable[[View], Iterable[Node]]
    at_most: bool = False


def _saying(*roles: str) -> Callable[[View], Iterable[Node]]:
    """Finds the elements with these roles, less blank ones and those in a header row that a page repeats."""

    def find(view: View) -> Iterator[Node]:
        nodes = (node for role in roles for node in view.with_role(role))
        return (node for node in nodes if node.quote and not surroundings_of(view)[node.order].repeated)

    return find


def _entries(view: View) -> Iterator[Node]:
    return (node for node in _saying("TOCI")(view) if node.nearest("TOC"))


def _subentries(view: View) -> Iterator[Node]:
    return (node for node in _entries(view) if _depth(node) > 1)


def _subitems(view: View) -> Iterator[Node]:
    rests = {part for whole in whole_lists(view) for parts in whole.item_parts for part in parts[1:]}
    return (node for node in _saying("LI")(view) if _depth(node) > 1 and node not in rests)


def _depth(node: Node) -> int:
    slot = surroundings_of(node.view)[node.order].slot
    return slot.depth if slot else 0


def _tables(view: View) -> list[Node]:
    from tagcorpus.engine.analysis.joined_tables import whole_tables

    return [table.parts[0] for table in whole_tables(view) if table.parts[0].quote]


_KINDS = {
    "notes": _Counted("note", "notes", "note_missing", _saying("Note", "FENote")),
    "captions": _Counted("Caption", "Captions", "caption_missing", _saying("Caption")),
    "subitems": _Counted("item in a sublist", "items in sublists", "list_nesting_wrong", _subitems),
    "toc_entries": _Counted("contents entry", "contents entries", "toc_entry_missing", _entries),
    "toc_subentries": _Counted(
        "nested contents entry", "nested contents entries", "list_nesting_wrong", _subentries
    ),
    "max_tables": _Counted("table", "tables", "table_extra", _tables, at_most=True),
}


class Count(NamedTuple):
    kind: _Counted
    wanted: Mapping[int | None, int]
    """By page, or under None for the whole document."""


def _schema(kind: _Counted) -> dict[str, Any]:
    description = (
        f"The {'most' if kind.at_most else 'fewest'} {kind.plural}: in all, or by the page they begin on."
    )
    least = 0 if kind.at_most else 1
    by_page = shapes.by_page(description, shapes.count("How many.", least))
    return {**by_page, "type": ["integer", "object"], "minimum": least, "minProperties": 1}


def _faults(kind: _Counted, page: int | None, found: list[Node], wanted: int) -> Iterator[Violation]:
    """Each that is lacking or too many is a subject, so that a count that gets worse is seen."""
    numbers = range(wanted, len(found)) if kind.at_most else range(len(found), wanted)
    if numbers:
        subject, *covers = (
            ((page or 0, number),) for number in (numbers if kind.at_most else numbers[::-1])[:MOST_COUNTED]
        )
        bound = f"at most {wanted}" if kind.at_most else str(wanted)
        reason = f"{counted(len(found), kind.noun, kind.plural)}{on_page(page)}, expected {bound}"
        places = [place for node in found for place in places_of(node)] if kind.at_most else []
        places += [Place(page, expected=True)] if page and not kind.at_most else []
        yield Violation(reason, code=kind.code, subject=subject, covers=covers, places=places)


def _pages_to_draft(kind: _Counted, source: Source) -> list[int | None]:
    """A page for each that counts, by either reading of a doubted place."""
    # Some producers call the title of a theorem or a box its Caption, which no tagger need do.
    loose = {each.node for each in captions_of(source.view) if not each.owners}
    nodes = (node for node in kind.find(source.view) if node not in loose)
    lost_by = () if kind.at_most else ("paragraph", "paragraphs", "other_rows", "joined", "artifact")
    return [node.page for node in nodes if not source.doubts.cover(node.page, node.bbox, *lost_by)]


class CountsCheck(Check[Count]):
    key = "counts"
    section = "invariants"
    order = 175
    topics = ("notes", "figures", "tables", "lists")
    schema = shapes.assertion(
        "How many notes, captions and the like there are.",
        {name: _schema(kind) for name, kind in _KINDS.items()},
    )
    manual = Manual(
        "No note, caption, sublist or contents entry is lost, and no table invented.",
        "The document has at least this many of each, and at most `max_tables` tables. A count is one number, or "
        "one for each page; `max_tables` then allows none on the other pages. Elements that say nothing do not "
        "count. A table that page breaks cut is one table.",
        "invariants:\n  - counts: {captions: {1: 1}, max_tables: 2}",
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Count]]:
        if value.keys().isdisjoint(_KINDS):
            raise CannotEvaluate(f"it counts nothing: give one of {', '.join(_KINDS)}")
        for name, kind in _KINDS.items():
            if (wanted := value.get(name)) is not None:
                by_page = wanted.items() if isinstance(wanted, Mapping) else [(0, wanted)]
                counts = {int(page) or None: count for page, count in by_page}
                yield Rule(Count(kind, counts), (name,), f"counts.{name}")

    def evaluate(self, params: Count, context: Context) -> Iterator[Violation]:
        in_all = None in params.wanted
        if not in_all:
            context.require_pages()
            if (last := max(filter(None, params.wanted))) > len(context.view.document.pages):
                raise CannotEvaluate(f"there is no page {last}")
        found: dict[int | None, list[Node]] = defaultdict(list)
        for node in params.kind.find(context.view):
            if not (params.kind.at_most and context.doubts.cover(node.page, node.bbox, "table")):
                found[None if in_all else node.page].append(node)
        for page in sorted({*params.wanted, *found}, key=lambda page: page or 0):
            yield from _faults(params.kind, page, found[page], params.wanted.get(page, 0))

    def asks(self, params: Count, context: Context) -> int:
        return sum(params.wanted.values()) + params.kind.at_most

    def asks_about(self, params: Count, asks: int) -> dict[str, int]:
        return {params.kind.plural.lower(): asks}

    def draft(self, source: Source) -> Iterator[Any]:
        # A strict draft has each of them, with its text.
        drafted: dict[str, Any] = {}
        for name, kind in () if source.strict else _KINDS.items():
            pages = Counter(_pages_to_draft(kind, source))
            if pages or kind.at_most:
                by_page = 0 < len(pages) <= MOST_PAGES and None not in pages and not source.portable
                drafted[name] = dict(sorted(pages.items())) if by_page else pages.total()
        if drafted:
            yield drafted


CHECK = CountsCheck()
