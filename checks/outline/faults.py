"""The faults of a document's headings against a spec's list."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tagcorpus.checks.outline.matching import Heading, Reading
from tagcorpus.checks.shared.expected import literal, reads
from tagcorpus.checks.shared.violations import absence
from tagcorpus.engine.analysis.text_search import Sighting, on_page, quoted_apart, whereabouts
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.faults import Place, painted_subject, places_of
from tagcorpus.engine.model import Block, Node, View
from tagcorpus.engine.model.roles import is_heading
from tagcorpus.engine.text import key_of, quoted, squash, with_article

_ALIKE = 0.7
"""An extra heading this like a missing one is shown in its place."""
_SHOWN = 60
_NEARBY = 30
"""So many of the headings that stand where one is missing are tried as its explanation."""


def extra_heading(node: Node) -> Violation:
    reason = f"extra heading: {node.role} {quoted(node.text)}{on_page(node.page)}"
    return Violation(reason, node, code="heading_extra", subject=("extra", *painted_subject(node)))


def outline_faults(reading: Reading, context: Context) -> Iterator[Violation]:
    expected, found = reading.outline.headings, context.view.headings
    for e, f in reading.wrong_levels:
        node = found[f]
        roles = f"{node.role}, expected {reading.expected_role(expected[e])}"
        yield Violation(
            f"heading {quoted(node.text)}{on_page(node.page)} is at the wrong level: {roles}",
            node,
            path=(expected[e].line,),
            code="heading_level_wrong",
            subject=(("heading", e), "level"),
        )
    missing = set(reading.missing)
    explainer = _Explainer(context, [found[f] for _, new in reading.stretches for f in new])
    for lost, new in reading.stretches:
        first = found[new.start - 1].page or 1 if new.start else 1
        last = found[new.stop].page if new.stop < len(found) else None
        for e in (e for e in lost if e in missing):
            pages = range(first, max(last or len(context.view.document.pages), first) + 1)
            fault = explainer.explain(expected[e], found[new.start : new.stop], pages)
            if fault.code != "order_changed":
                first = fault.page or (fault.at and fault.at.page) or first
            subject = (("heading", e), "order") if fault.code == "order_changed" else (("heading", e),)
            yield replace(fault, subject=subject, path=(expected[e].line,))
    yield from (extra_heading(node) for node in reading.extra if node in explainer.unexplained)


def _other_blocks(view: View) -> dict[str, list[Block]]:
    index: dict[str, list[Block]] = {}
    for block in view.blocks:
        if not is_heading(block.role):
            for key in {key_of(form) for form in block.forms}:
                index.setdefault(key, []).append(block)
    return index


class _Explainer:
    """Says what became of each missing heading. An extra heading that explains one is no fault of its own."""

    def __init__(self, context: Context, unpaired: Sequence[Node]) -> None:
        self._context, self._view = context, context.view
        self.unexplained = dict.fromkeys(unpaired)
        self._by_key: dict[str, list[Node]] = {}
        for node in unpaired:
            self._by_key.setdefault(key_of(node.quote), []).append(node)
        self._named: set[Block] = set()

    def explain(self, heading: Heading, in_its_place: Sequence[Node], pages: range) -> Violation:
        alike = self._by_key.get(heading.key, ()) if heading.is_plain else self.unexplained
        for node in alike:
            if node in self.unexplained and heading.has_text_of(node, self._context):
                del self.unexplained[node]
                return Violation(
                    f"heading {heading}{on_page(node.page)} is out of order", node, code="order_changed"
                )
        text = literal(heading.text)
        if block := self._retagged(heading, pages):
            cause = f"{quoted(text, 40)} is in {with_article(block.role)}{on_page(block.page)}"
            return Violation(f"missing heading: no {heading}; {cause}", block, code="heading_missing")
        nearby = [
            node for node in in_its_place if node in self.unexplained and (node.page or pages.start) in pages
        ][:_NEARBY]
        if not text:
            places = [Place(page, expected=True) for page in pages[:1] if self._view.paged]
            cause = f"; the {nearby[0].role} in its place reads {quoted(nearby[0].text)}" if nearby else ""
            at = nearby[0] if nearby else None
            if at is not None:
                del self.unexplained[at]
            return Violation(
                f"missing heading: no {heading}{cause}", at, code="heading_missing", places=places
            )
        return (
            next(filter(None, (self._regrouped(heading, node) for node in nearby)), None)
            or next(filter(None, (self._misspelt(heading, node) for node in nearby)), None)
            or self._absent(heading, whereabouts(self._view, text, pages), pages)
        )

    def _retagged(self, heading: Heading, pages: range) -> Block | None:
        blocks = [
            block
            for block in self._view.derived(_other_blocks).get(heading.key, ())
            if block not in self._named
            and (block.page or pages.start) in pages
            and reads(self._context, heading.text, block)
        ]
        doubted = [each for each in blocks if self._context.doubts.cover(each.page, each.bbox, "paragraph")]
        block = min(
            doubted or blocks, key=lambda each: each.node.nearest("Table", "TOC") is not None, default=None
        )
        self._named.update([block] if block else [])
        return block

    def _regrouped(self, heading: Heading, node: Node) -> Violation | None:
        text, name = literal(heading.text), f"heading {heading}{on_page(node.page)}"
        wanted, found = squash(text), squash(node.quote)
        if not (wanted and found) or wanted == found:
            return None
        places: list[Place] = []
        if found.startswith(wanted) and not (wanted[-1] + found[len(wanted)]).isdigit():
            end = node.text if len(text) < _SHOWN else "…" + node.text[len(text) - _SHOWN // 3 :]
            code, cause = "blocks_merged", f"is merged with what follows: {quoted(end, 90)}"
        elif found.endswith(wanted):
            code, cause = "blocks_merged", f"is merged with what comes before: {quoted(node.text, 90)}"
        elif wanted.startswith(found) and (rest := _blocks_that_read(wanted[len(found) :], node)):
            code = "heading_split"
            cause = f"is split: {quoted(node.text)} goes on in {with_article(rest[0].role)}"
            for block in rest:
                self.unexplained.pop(block.node, None)
                places += places_of(block)
        else:
            return None
        del self.unexplained[node]
        return Violation(f"{name} {cause}", node, code=code, places=places)

    def _misspelt(self, heading: Heading, node: Node) -> Violation | None:
        from rapidfuzz.distance import Levenshtein

        if Levenshtein.normalized_similarity(heading.key, key_of(node.quote)) < _ALIKE:
            return None
        # The whole text may stand elsewhere, and this be only a title that resembles it.
        seen = whereabouts(self._view, literal(heading.text), [node.page] if node.page else ())
        if seen.is_whole and not (seen.piece and node.holds(seen.piece.node)):
            return None
        del self.unexplained[node]
        found, wanted = quoted_apart(node.text, literal(heading.text))
        reason = f"no {heading.role} {wanted}; the {node.role}{on_page(node.page)} reads {found}"
        return Violation(f"missing heading: {reason}", node, code="text_changed")

    def _absent(self, heading: Heading, seen: Sighting, pages: range) -> Violation:
        piece, cause = seen.piece, seen.clause
        forms = piece.block.squashed_forms if piece and not piece.hidden and seen.is_whole else []
        if piece and heading.key in forms and is_heading(piece.block.role):
            cause += ", which serves another entry"
        elif any(form.startswith(heading.key) and form != heading.key for form in forms):
            cause += ", merged with what follows"
        page = pages.start if self._view.paged else None
        return absence(f"missing heading: no {heading}; {cause}", seen, "heading_missing", page=page)


def _blocks_that_read(rest: str, node: Node) -> list[Block]:
    """The blocks right after a node, if they begin with this squashed text."""
    blocks, found = node.view.blocks, []
    for place in range(node.pieces[-1].block.index + 1, len(blocks)):
        if text := squash(blocks[place].quote):
            if not (text.startswith(rest) or rest.startswith(text)):
                break
            found.append(blocks[place])
            if not (rest := rest[len(text) :]):
                return found
    return []
