"""`margin_text_is_artifact`: running headers and footers are artifacts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import pages_asked
from tagcorpus.checks.shared.values import EXCEPT_PAGES, present
from tagcorpus.engine.analysis.joined_tables import row_key
from tagcorpus.engine.analysis.margin_text import (
    is_artifact,
    margin_texts,
    running_texts,
)
from tagcorpus.engine.analysis.text_search import home_of
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Content, Marking, View
from tagcorpus.engine.text import quoted, shorten, squash

MOST_DRAFTED = 12


class Margin(NamedTuple):
    pattern: str
    band: str | None
    except_pages: frozenset[int]


def _in_repeated_rows(view: View, contents: set[Content]) -> set[Content]:
    """Those in a table row that repeats an original, which is rightly an artifact or a row."""
    pieces = (view.claims[content] for content in contents if content in view.claims)
    rows = {piece.content: row for piece in pieces if (row := piece.node.nearest("TR"))}
    if not rows:
        return set()
    # A running header that is laid out as a table has no original outside the margin.
    in_margin = set(rows.values())
    originals = {row_key(row) for row in view.with_role("TR") if row not in in_margin}
    return {content for content, row in rows.items() if row_key(row) in originals}


class MarginsCheck(Check[Margin]):
    key = "margin_text_is_artifact"
    section = "invariants"
    order = 150
    topics = ("artifacts",)
    schema = shapes.array(
        "Running headers and footers, which must be artifacts.",
        shapes.assertion(
            "One header or footer.",
            {
                "text_matches": shapes.pattern("A pattern for its squashed text.", squashed=True),
                "band": shapes.choice("Where it is. Both bands by default.", "top", "bottom"),
                "sample": shapes.text("The text on one page, for the reviewer."),
                "except_pages": EXCEPT_PAGES,
            },
            required=["text_matches"],
        ),
        minimum=1,
    )
    manual = Manual(
        "Running headers and footers are artifacts.",
        "On every page, text in the `top` or `bottom` 12% that matches is an artifact: neither in the tree nor left "
        "unmarked. The pattern runs on the squashed text of each line, and of each part of a line between wide "
        "gaps. It fails if it matches no text in its band. A header row that a table repeats on each page may "
        "be a row of the table.",
        "invariants:\n  - margin_text_is_artifact: [{text_matches: '^ferryguidepage\\d+$', band: bottom}]",
    )

    def compile(self, value: Sequence[Mapping[str, Any]]) -> Iterator[Rule[Margin]]:
        for index, each in enumerate(value):
            yield Rule(
                Margin(each["text_matches"], each.get("band"), frozenset(each.get("except_pages", ()))),
                (index,),
            )

    def evaluate(self, params: Margin, context: Context) -> Iterator[Violation]:
        context.require_pages()
        view, pattern = context.view, context.pattern(params.pattern)
        texts = [text for text in view.derived(margin_texts) if params.band in (None, text.band)]
        matching = {squashed for squashed in {text.squashed for text in texts} if pattern.search(squashed)}
        checked = [
            text for text in texts if text.squashed in matching and text.page not in params.except_pages
        ]
        if not checked:
            yield Violation(
                f"/{params.pattern}/ matches no text in the {params.band or 'top or bottom'} band",
                code="assertion_failed",
            )
        tagged = {c for text in checked for c in text.contents if view.marking(c) is not Marking.ARTIFACT}
        tagged -= _in_repeated_rows(view, tagged)
        reported: set[Content] = set()
        on_page: Counter[int] = Counter()
        for text in checked:
            wrong = next((each for each in text.contents if each in tagged), None)
            if wrong is not None and wrong not in reported:
                reported.add(wrong)
                piece = view.claims.get(wrong)
                name = "header" if text.band == "top" else "footer"
                state = home_of(piece) if piece else "unmarked"
                reason = f"the {name} {quoted(text.segment.text)} on p{text.page} is {state}, not an artifact"
                on_page[text.page] += 1
                subject = ("page", text.page), on_page[text.page]
                place = piece.block if piece else None, text.page, text.segment.box
                yield Violation(reason, *place, code="margin_text_tagged", subject=subject)

    def asks(self, params: Margin, context: Context) -> int:
        return pages_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        entries = []
        for running in view.derived(running_texts):
            pattern = re.compile(running.pattern)
            texts = [
                t for t in view.derived(margin_texts) if t.band == running.band and pattern.search(t.squashed)
            ]
            wrong = {text.page for text in texts if not is_artifact(view, text)}
            right = [text for text in running.places if text.page not in wrong]
            if right and not (source.portable and _depends_on_layout(right[0].squashed, view)):
                sample = shorten(right[0].segment.text, 80)
                entries.append(
                    present(
                        text_matches=running.pattern,
                        band=running.band,
                        sample=sample,
                        except_pages=sorted(wrong),
                    )
                )
            if len(entries) == MOST_DRAFTED:
                break
        if entries:
            yield entries


def _depends_on_layout(squashed: str, view: View) -> bool:
    """Elsewhere a table's numbers may reach the band of a bare page number, or its header row not be repeated."""
    rows = {cell.parent for cell in view.with_role("TH")}
    return squashed.isdigit() or any(row is not None and squashed in squash(row.quote) for row in rows)


CHECK = MarginsCheck()
