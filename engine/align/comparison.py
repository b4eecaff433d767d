"""Two documents, aligned in the best way that they allow."""

from dataclasses import dataclass
from functools import cached_property

from tagcorpus.engine.align.by_glyph import align_by_glyph
from tagcorpus.engine.align.by_text import align_by_text
from tagcorpus.engine.align.equivalent_texts import with_plain_bullets
from tagcorpus.engine.align.glyphs import GlyphMap
from tagcorpus.engine.align.matches import Alignment
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import Document, Node, View


@dataclass(frozen=True)
class Comparison:
    expected: View
    actual: View
    alignment: Alignment
    glyphs: GlyphMap | None
    """None unless both have the same pages."""

    @classmethod
    def of(cls, expected: Document, actual: Document) -> "Comparison":
        first, second = expected.view(), actual.view()
        wanted, given = units_of(first), units_of(second)
        if glyphs := GlyphMap.of(expected, actual):
            return cls(first, second, align_by_glyph(wanted, given, glyphs), glyphs)
        if not first.paged or not second.paged:
            wanted, given = with_plain_bullets(wanted), with_plain_bullets(given)
        return cls(first, second, align_by_text(wanted, given), None)

    @cached_property
    def pairs(self) -> list[tuple[Unit, Unit]]:
        """Blocks of the same extent, whatever their roles and order."""
        matches = (match for match in self.alignment.matches if match.one_to_one)
        pairs = ((match.expected[0], match.actual[0]) for match in matches)
        return [(first, second) for first, second in pairs if first.key == second.key]

    @cached_property
    def figures(self) -> list[tuple[Node, Node, Unit, Unit]]:
        """Figures and formulas that correspond, with the blocks that they are or stand in."""
        found = []
        for match in self.alignment.matches:
            wanted = [(figure, unit) for unit in match.expected for figure in unit.figures]
            given = [(figure, unit) for unit in match.actual for figure in unit.figures] if wanted else []
            if (
                len(wanted) != len(given)
                or not match.one_to_one
                or match.expected[0].key != match.actual[0].key
            ):
                wanted, given = self._sharing_content(wanted, given)
            found += [(a[0], b[0], a[1], b[1]) for a, b in zip(wanted, given, strict=False)]
        return found

    def _sharing_content(
        self, wanted: list[tuple[Node, Unit]], given: list[tuple[Node, Unit]]
    ) -> tuple[list[tuple[Node, Unit]], list[tuple[Node, Unit]]]:
        if self.glyphs is None or not given:
            return (wanted, given) if len(wanted) == len(given) else ([], [])
        holders = {piece.content: each for each in given for piece in each[0].pieces}
        twins = {}
        for each in wanted:
            contents = (content for piece in each[0].pieces for content in self.glyphs.forward(piece.content))
            if twin := next((holders[content] for content in contents if content in holders), None):
                twins[twin] = each
        return list(twins.values()), list(twins)
