"""`document`: the page count, the language and the title."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from tagcorpus.checks.shared.expected import Matches, Text, or_pattern, shown, text_from
from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.languages import language_of, languages_agree
from tagcorpus.engine.analysis.text_search import anchor_of, opening
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import IN_CATALOG
from tagcorpus.engine.phrases import Phrase
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import counted, quoted, squash

_LANGUAGE = lazy_regex(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{1,8})*")
_PRODUCERS_TITLE = lazy_regex(
    r"^(microsoft \w+ - |untitled|powerpoint presentation$)|\.[a-z]{3,4}\d?$", re.IGNORECASE
)


class Fact(NamedTuple):
    name: str
    expected: Any


def is_language_doubted(source: Source) -> bool:
    """Whether a flag suggests another language for the whole document."""
    return any(list(each) == ["lang"] for flag in source.flags for each in flag.corrections)


class DocumentCheck(Check[Fact]):
    key = "document"
    order = 10
    topics = ("document",)
    schema = shapes.assertion(
        "Facts about the whole document.",
        {
            "pages": shapes.count("The number of pages.", minimum=1),
            "lang": {
                **shapes.text("The language, such as en-GB. Its region is not compared."),
                "minLength": 1,
            },
            "title_contains": or_pattern(shapes.anchor("Text that the title has.")),
        },
    )
    manual = Manual(
        "The page count, the language and the title.",
        "`pages` is the page count. `lang` has the same primary language as the catalog's, so `en-GB` matches "
        "`en`, and no other script: `zh-Hant` does not match `zh-Hans` or `zh-CN`. "
        "The title (from XMP, else from Info) contains `title_contains`.",
        'document: {pages: 3, lang: en-GB, title_contains: "Ferry Guide"}',
    )

    def compile(self, value: Mapping[str, Any]) -> Iterator[Rule[Fact]]:
        for name in ("pages", "lang", "title_contains"):
            if name in value:
                yield Rule(Fact(name, value[name]), (name,), f"document.{name}")

    def evaluate(self, params: Fact, context: Context) -> Iterator[Violation]:
        document, expected = context.view.document, params.expected
        if params.name == "pages":
            context.require_pages()
            if len(document.pages) != expected:
                yield Violation(
                    f"{counted(len(document.pages), 'page')}, expected {expected}", code="page_count_changed"
                )
        elif params.name == "lang":
            if not language_of(expected):
                raise CannotEvaluate(f"{quoted(expected)} is no language")
            if not document.lang:
                yield Violation(
                    f"the document has no language, expected {expected}", code="no_lang", places=[IN_CATALOG]
                )
            elif not languages_agree(document.lang, expected):
                yield Violation(
                    f"the language is {quoted(document.lang)}, expected {expected}",
                    code="language_wrong",
                    places=[IN_CATALOG],
                )
        elif not _has(document.title or "", text_from(expected), context):
            found = (
                f"the title is {quoted(document.title)}" if document.title else "the document has no title"
            )
            yield Violation(
                f"{found}, expected one with {shown(text_from(expected))}",
                code="title_changed",
                places=[IN_CATALOG],
            )

    def draft(self, source: Source) -> Iterator[Any]:
        document = source.view.document
        lang, title = (document.lang or "").strip(), (document.title or "").strip()
        words = opening(title, 80)
        usable = squash(words) and squash(words) in squash(title) and not _PRODUCERS_TITLE.search(title)
        facts = present(
            lang=lang if _LANGUAGE.fullmatch(lang) and not is_language_doubted(source) else None,
            title_contains=words if usable else None,
            pages=None if source.portable else len(document.pages) or None,
        )
        if facts:
            yield facts


def _has(title: str, text: Text, context: Context) -> bool:
    if isinstance(text, Matches):
        return bool(title and context.pattern(text.source).search(title))
    return anchor_of(text, "title_contains").is_in(Phrase(title))


CHECK = DocumentCheck()
