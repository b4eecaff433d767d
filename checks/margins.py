"""`margin_text_is_artifact`: running headers and footers are artifacts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tagcorpus.checks.shared.margin_text import is_artifact, margin_texts, running_texts, tagged_running_texts
from tagcorpus.checks.shared.values import EXCEPT_PAGES, present
from tagcorpus.checks.shared.whereabouts import home_of
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.model import Marking
from tagcorpus.engine.text import quoted, shorten

MOST_DRAFTED = 12


@dataclass(frozen=True, slots=True)
class Margin:
    pattern: str
    band: str | None
    except_pages: frozenset[int]


class MarginsCheck(Check[Margin]):
    key = "margin_text_is_artifact"
    section = "invariants"
    order = 150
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
        "gaps. It fails if it matches no text in its band.",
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
                f"/{params.pattern}/ matches no text in the {params.band or 'top or bottom'} band"
            )
        reported = set()
        for text in checked:
            wrong = next((each for each in text.contents if view.marking(each) is not Marking.ARTIFACT), None)
            if wrong is not None and wrong not in reported:
                reported.add(wrong)
                piece = view.claims.get(wrong)
                name = "header" if text.band == "top" else "footer"
                state = home_of(piece) if piece else "unmarked"
                reason = f"the {name} {quoted(text.segment.text)} on p{text.page} is {state}, not an artifact"
                yield Violation(reason, piece and piece.block, text.page, text.segment.box)

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        for running in view.derived(tagged_running_texts):
            first, pages = running.places[0], len({text.page for text in running.places})
            where = f"{quoted(first.segment.text)} runs in the {running.band} margin"
            message = f"{where}, and is no artifact on {pages} of its pages"
            source.flag("margin_text_tagged", first.page, message)
        entries = []
        for running in view.derived(running_texts):
            pattern = re.compile(running.pattern)
            texts = [
                t for t in view.derived(margin_texts) if t.band == running.band and pattern.search(t.squashed)
            ]
            wrong = {text.page for text in texts if not is_artifact(view, text)}
            right = [text for text in running.places if text.page not in wrong]
            if right:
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


CHECK = MarginsCheck()
