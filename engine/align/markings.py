"""Changes to text outside the tree: it is marked another way, or the tree has an invisible copy in its place."""

from collections.abc import Iterator, Sequence

from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.kinds import Difference, Kind, difference
from tagcorpus.engine.analysis.units import Unit
from tagcorpus.engine.faults import Place, painted_subject
from tagcorpus.engine.geometry import intersection
from tagcorpus.engine.model import Content, Marking, Run, View
from tagcorpus.engine.text import counted, quoted, squash


def marking_changes(expected: View, actual: View, glyphs: GlyphMap) -> Iterator[Difference]:
    """One each way, since a running header that is marked wrongly is so on every page."""
    for kind, verdict, view, other, across in (
        (
            Kind.UNMARKED,
            "was an artifact, and is now neither that nor tagged",
            actual,
            expected,
            glyphs.backward,
        ),
        (Kind.ARTIFACT, "was unmarked, and is now an artifact", expected, actual, glyphs.forward),
    ):
        found = [
            content
            for content in _only_unmarked_in(view, other)
            if any(
                twin.painted.strip() and other.marking(twin) is Marking.ARTIFACT for twin in across(content)
            )
        ]
        if found:
            more = f" (likewise in {counted(len(found) - 1, 'more place')})" if found[1:] else ""
            yield Difference(
                kind,
                f"{quoted(found[0].painted)} {verdict}{more}",
                found[0].page,
                subjects=[("marking", *painted_subject(content)) for content in found],
                places=[Place(content.page, content.box) for content in found],
            )


def _unmarked(view: View) -> list[Content]:
    contents = (content for page in view.document.pages for content in page.contents if content.runs)
    return [each for each in contents if view.marking(each) is Marking.UNMARKED and each.painted.strip()]


def _only_unmarked_in(view: View, other: View) -> list[Content]:
    """Leaving out what both have spares most pages from being mapped glyph by glyph."""
    alike = {(run.text, run.page, run.box) for content in other.derived(_unmarked) for run in content.runs}
    return [
        content
        for content in view.derived(_unmarked)
        if any((run.text, run.page, run.box) not in alike for run in content.runs)
    ]


def invisible_copies(pairs: Sequence[tuple[Unit, Unit]], actual: View) -> Iterator[Difference]:
    """Invisible text that lies over what it spells, as on a scan, is no fault."""
    for first, second in pairs:
        invisible = _invisible_runs(second)
        if not invisible or sum(len(run.text) for run in invisible) <= sum(
            len(run.text) for run in _invisible_runs(first)
        ):
            continue
        for run in invisible:
            shown, letters = actual.derived(_shown_outside_tree).get(run.page, ([], ""))
            if squash(run.text) in letters and not any(intersection(run.box, each.box) for each in shown):
                message = f"{second.name} holds an invisible copy of {quoted(run.text)}; the visible text is not tagged"
                yield difference(Kind.TEXT, message, [first], [second], run.page, code="text_unseen")
                break


def _invisible_runs(unit: Unit) -> list[Run]:
    runs = (run for piece in unit.pieces for run in piece.content.runs)
    return [run for run in runs if run.style.invisible and len(squash(run.text)) > 2]


def _shown_outside_tree(view: View) -> dict[int, tuple[list[Run], str]]:
    """By page: the runs, and their squashed text."""
    found = {}
    for page in view.document.pages:
        runs = (run for content in page.contents if content not in view.claims for run in content.runs)
        shown = [run for run in runs if run.visible and not run.style.invisible]
        found[page.number] = shown, "".join(squash(run.text) for run in shown)
    return found
