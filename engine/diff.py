"""What differs between two trees, with graded scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from tagcorpus.engine.align import properties
from tagcorpus.engine.align.as_faults import LocatedDifference, describe
from tagcorpus.engine.align.blank_tables import blank_table_changes
from tagcorpus.engine.align.changes import block_changes, in_reading_order, summarise
from tagcorpus.engine.align.comparison import Comparison
from tagcorpus.engine.align.detail_changes import detail_changes
from tagcorpus.engine.align.field_changes import field_changes
from tagcorpus.engine.align.kinds import Difference, Kind, units_named
from tagcorpus.engine.align.markings import invisible_copies, marking_changes
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.align.repeats import settle_repeats
from tagcorpus.engine.align.structure import label_changes, structure_changes
from tagcorpus.engine.align.whereabouts import GlyphWhereabouts, TextWhereabouts
from tagcorpus.engine.analysis.languages import language_of, languages_agree
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Fault, Place, builtin_codes, subject_id
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.metrics.documents import scores_of
from tagcorpus.engine.metrics.score import Score
from tagcorpus.engine.model import Document, Problem
from tagcorpus.engine.text import collapse, quoted


@dataclass(frozen=True, slots=True, kw_only=True)
class Change(Fault):
    """A fault that `diff` found, with the blocks of each side that it touches."""

    kind: Kind
    expected: Sequence[Unit] = field(default=(), compare=False, repr=False)
    actual: Sequence[Unit] = field(default=(), compare=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind.value, "page": self.page, **Fault.to_json(self)}


def _change(described: LocatedDifference) -> Change:
    found, code, impact, subjects, places = described
    subject, *covers = map(subject_id, subjects)
    fault = code, builtin_codes()[code].topic, impact, found.message, subject, tuple(places), tuple(covers)
    return Change(*fault, kind=found.kind, expected=found.expected, actual=found.actual)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Diff:
    changes: Sequence[Change]
    """In reading order."""
    scores: Mapping[str, Score]
    """Each metric with its counts."""
    aligned_by: Literal["glyph", "text"]
    _alignment: Alignment = field(kw_only=True)

    def __repr__(self) -> str:
        return f"<Diff with {len(self.changes)} changes>"

    @property
    def same(self) -> bool:
        return not self.changes

    @property
    def score(self) -> float:
        """From 0 to 100: the share of the blocks that are right, by impact. It is 100 only if nothing changed."""
        if any(each.code in ("document_untagged", "content_unread") for each in self.changes):
            return 0.0
        lost: dict[Unit | Change, float] = {}
        for each in self.changes:
            parts: Sequence[Unit | Change] = each.expected or each.actual or [each]
            lost |= {part: max(lost.get(part, 0), each.impact.weight) for part in parts}
        everything = len({*self._alignment.expected, *lost})
        return round(100 * (1 - sum(lost.values()) / everything), 6) if lost else 100.0

    @property
    def metrics(self) -> dict[str, float | None]:
        """From 0 to 1; None where there was nothing to measure."""
        return {name: score.value for name, score in self.scores.items()}

    def to_json(self) -> dict[str, Any]:
        return {
            "same": self.same,
            "aligned_by": self.aligned_by,
            "changes": [each.to_json() for each in self.changes],
            "metrics": self.metrics,
            "counts": {name: score.counts() for name, score in self.scores.items()},
        }


def alignment_of(diff: Diff) -> Alignment:
    """For renderers that show the two sides."""
    return diff._alignment


def diff_documents(expected: Document, actual: Document) -> Diff:
    with paused_collection():
        comparison = Comparison.of(expected, actual)
        changes = list(_unchecked(expected, actual))
        if expected.is_tagged and actual.is_tagged:
            changes += _document_changes(expected, actual)
        # Of an untagged PDF there is no more to say; an empty page of Markdown lacks each block.
        if all(each.is_tagged or (each.root and not each.pages) for each in (expected, actual)):
            changes += _tree_changes(comparison)
        # Content that is claimed twice or not at all upsets the ParentTree too, and has been named.
        if not changes and actual.parent_tree_problems and not expected.parent_tree_problems:
            changes.append(_of_problem(actual.parent_tree_problems[0], "parent_tree_broken"))
        aligned_by: Literal["glyph", "text"] = "glyph" if comparison.glyphs else "text"
        described = describe(comparison.alignment, changes, same_pages=aligned_by == "glyph")
        return Diff(
            tuple(map(_change, described)), scores_of(comparison), aligned_by, _alignment=comparison.alignment
        )


def _unchecked(expected: Document, actual: Document) -> Iterator[Difference]:
    """What could not be compared is never the same."""
    for side, document in (("expected", expected), ("actual", actual)):
        if not document.is_tagged and (document.pages or document.root is None):
            kind = Kind.MISSING if document is actual else Kind.UNREADABLE
            message = f"the {side} document is not tagged"
            yield Difference(kind, message, code="document_untagged", subjects=[("tagged", side)])
        for problem in document.unread[:1]:
            message = f"in the {side} document, {problem.message}"
            yield Difference(Kind.UNREADABLE, message, problem.page, subjects=[("read", side)])


def _of_problem(problem: Problem, code: str) -> Difference:
    places = [Place(problem.page)] if problem.page else []
    return Difference(Kind.DOCUMENT, problem.message, problem.page, code=code, places=places)


def _document_changes(expected: Document, actual: Document) -> Iterator[Difference]:
    if not expected.pages or not actual.pages:
        return
    before, after = collapse(expected.title or ""), collapse(actual.title or "")
    if before != after:
        yield Difference(
            Kind.DOCUMENT, f"the title is {quoted(after)}, not {quoted(before)}", code="title_changed"
        )
    if len(actual.tree_problems) > len(expected.tree_problems):
        yield _of_problem(actual.tree_problems[-1], "tree_problem")


def _tree_changes(comparison: Comparison) -> list[Difference]:
    expected, actual, alignment = comparison.expected, comparison.actual, comparison.alignment
    glyphs = comparison.glyphs
    whereabouts = GlyphWhereabouts(glyphs, expected, actual) if glyphs else TextWhereabouts(actual)
    changes = summarise(alignment, settle_repeats(block_changes(alignment, whereabouts), expected, actual))
    touched = units_named(changes)
    pairs = [pair for pair in comparison.pairs if touched.isdisjoint(pair)]
    changes += structure_changes(alignment, pairs, touched)
    blocks_agree, touched = not changes, units_named(changes)
    changes += blank_table_changes(expected, actual)
    changes += properties.alt_changes(comparison.figures)
    changes += properties.link_changes(expected, actual, pairs)
    if blocks_agree:
        # A block that moved or changed also changes what its neighbours are read beside.
        changes += properties.tie_changes(expected, actual, pairs)
    if expected.paged == actual.paged:
        changes += label_changes([pair for pair in pairs if touched.isdisjoint(pair)])
        changes += field_changes(expected, actual, touched)
    if glyphs or not (expected.paged or actual.paged):
        changes += properties.spacing_changes(pairs)
    if glyphs:
        changes += marking_changes(expected, actual, glyphs)
    if expected.paged and actual.paged:
        changes += invisible_copies(pairs, actual)
        changes += detail_changes(expected, actual, units_named(changes))
    # Markdown, for one, has no way to state a language.
    if all(view.paged or view.document.lang for view in (expected, actual)):
        changes += _language_changes(comparison, pairs)
    return in_reading_order(alignment, changes) if changes else changes


def _language_changes(comparison: Comparison, pairs: list[properties.Pair]) -> list[Difference]:
    before, after = (language_of(view.document.lang) for view in (comparison.expected, comparison.actual))
    changes = list(properties.language_changes(comparison.expected, comparison.actual, pairs))
    if not languages_agree(before, after) and not changes:
        message = f"the document's language is {after or 'not set'}, not {before or 'unset'}"
        return [Difference(Kind.LANGUAGE, message, code="language_wrong" if after else "no_lang")]
    return changes
