"""Changes to text that is outside the tree on both sides: an artifact on one, and unmarked on the other."""

from collections.abc import Iterator

from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.kinds import Difference, Kind
from tagcorpus.engine.faults import Place, painted_subject
from tagcorpus.engine.model import Content, Marking, View
from tagcorpus.engine.text import counted, quoted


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
