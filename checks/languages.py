"""`languages`: the language in which passages are read."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from tagcorpus.engine.analysis.languages import Stretch, languages_in, letters, primary, stretches_of
from tagcorpus.engine.analysis.lookup import on_page
from tagcorpus.engine.analysis.units import units_of
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.model import View
from tagcorpus.engine.text import quoted

ANY = "any"


@dataclass(frozen=True, slots=True, eq=False)
class LanguageEntry:
    lang: str
    text: str | None
    """None for all the text that no other entry names."""
    page: int | None

    @property
    def problem(self) -> str | None:
        return (
            "`text` has no letter, so it has no language"
            if self.text is not None and not letters(self.text)
            else None
        )


class _Pool:
    """The letters of some stretches, page by page, of which each may be claimed once."""

    def __init__(self, stretches: list[Stretch]) -> None:
        self.stretches = sorted(stretches, key=lambda stretch: stretch.page)
        self.pages = [stretch.page for stretch in self.stretches]
        parts = [letters("".join(run.text for run in stretch.runs)) for stretch in self.stretches]
        self.text = "".join(parts)
        self.starts = [0, *accumulate(map(len, parts))]
        self.claimed = bytearray(len(self.text))

    def occurrences(self, needle: str, page: int | None) -> Iterator[int]:
        start = self.starts[bisect_left(self.pages, page)] if page else 0
        while (start := self.text.find(needle, start, self._page_end(page) + len(needle) - 1)) >= 0:
            yield start
            start += 1

    def _page_end(self, page: int | None) -> int:
        return self.starts[bisect_right(self.pages, page)] if page else len(self.text)

    def claim(self, needle: str, page: int | None, *, whole: bool) -> bool:
        for start in self.occurrences(needle, page):
            stop = start + len(needle)
            fits = not whole or self.starts[self._at(start) : self._at(start) + 2] == [start, stop]
            if fits and self.claimed.find(1, start, stop) < 0:
                self.claimed[start:stop] = b"\1" * len(needle)
                return True
        return False

    def _at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def over(self, start: int, length: int) -> list[Stretch]:
        return self.stretches[self._at(start) : self._at(start + length - 1) + 1]

    def unclaimed(self) -> Iterator[Stretch]:
        for index, stretch in enumerate(self.stretches):
            if self.claimed.find(0, self.starts[index], self.starts[index + 1]) >= 0:
                yield stretch


def _all_stretches(view: View) -> list[Stretch]:
    return [stretch for unit in units_of(view) for stretch in stretches_of(unit)]


def _whole_text(view: View) -> _Pool:
    return _Pool(view.derived(_all_stretches))


class _Claims:
    def __init__(self, context: Context) -> None:
        view = context.view
        entries: list[LanguageEntry] = [entry for rank in context.rivals("languages") for entry in rank]
        named = [entry for entry in entries if entry.text is not None and not entry.problem]
        # Most of a document is in the language of "the rest", which needs no closer look.
        rest = {entry.lang for entry in entries if entry.text is None}
        skipped = rest - {entry.lang for entry in named} if len(rest) == 1 else set()
        by_lang: dict[str, list[Stretch]] = defaultdict(list)
        for unit in units_of(view):
            if not skipped.issuperset(map(primary, languages_in(unit))):
                for stretch in stretches_of(unit):
                    by_lang[stretch.lang].append(stretch)
        self.pools = {lang: _Pool(stretches) for lang, stretches in by_lang.items()}
        self.failed = dict.fromkeys(named)
        for whole in (True, False):
            for entry in list(self.failed):
                langs = sorted(self.pools.keys() - rest) if entry.lang == ANY else [entry.lang]
                pools = (self.pools[lang] for lang in langs if lang in self.pools)
                needle, page = letters(entry.text or ""), entry.page if view.paged else None
                if any(pool.claim(needle, page, whole=whole) for pool in pools):
                    del self.failed[entry]
        self.failed = {entry: None for entry in self.failed if entry.lang != ANY}


def _called(lang: str) -> str:
    return f"the language {lang}" if lang else "no language"


def _misread(entry: LanguageEntry, view: View) -> Violation:
    pool, needle = view.derived(_whole_text), letters(entry.text or "")
    for start in pool.occurrences(needle, entry.page if view.paged else None):
        for stretch in pool.over(start, len(needle)):
            if stretch.lang != entry.lang:
                reason = f"{quoted(entry.text or '')}{on_page(stretch.page)} has {_called(stretch.lang)}"
                return Violation(f"{reason}, not {entry.lang}", stretch.unit.block, stretch.page or None)
    reason = f"no passage {quoted(entry.text or '')}{on_page(entry.page)} has {_called(entry.lang)}"
    return Violation(f"{reason}; that text is not there", page=entry.page)


def _unnamed(entry: LanguageEntry, claims: _Claims) -> Iterator[Violation]:
    # Text of an entry that failed is left over too, and has been reported.
    reported = {(failed.lang, failed.page) for failed in claims.failed}
    failed_text = "\0".join(letters(failed.text or "") for failed in claims.failed)
    for lang, pool in claims.pools.items():
        for stretch in pool.unclaimed() if lang != entry.lang else ():
            known = reported & {(lang, stretch.page), (lang, None)} or letters(stretch.text) in failed_text
            if not known and entry.page in (None, stretch.page or entry.page):
                reason = f"{quoted(stretch.text)}{on_page(stretch.page)} has {_called(lang)}"
                yield Violation(f"{reason}, not {entry.lang}", stretch.unit.block, stretch.page or None)


class LanguagesCheck(Check[LanguageEntry]):
    key = "languages"
    order = 230
    schema = shapes.array(
        "The language of passages.",
        shapes.assertion(
            "One passage or, without `text`, all the text that no other entry names.",
            {
                "lang": {
                    **shapes.text("A language tag, or `any`. Only the primary language counts."),
                    "minLength": 1,
                },
                "page": shapes.page("The page on which the passage begins."),
                "text": shapes.text("The passage."),
            },
            ["lang"],
        ),
    )
    lint_codes = {  # noqa: RUF012
        "no-letters": "Only letters have a language, so the `text` of an entry of `languages` needs one."
    }
    manual = Manual(
        "A passage has this language, its own or inherited.",
        """\
Passes when every letter of `text` is read in `lang`, whether that comes from the content, an element or the
document. Only the primary language counts, so `en-GB` meets `en`; `any` exempts a passage. The
passage is found by its letters alone, and each occurrence serves one entry. Alt text is written `[Figure]`.

An entry without `text` speaks of all the text that no other entry names, and so catches a language that was
added by mistake.""",
        """\
languages:
  - {lang: en}
  - {lang: fr, text: "bon voyage", page: 2}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[LanguageEntry]]:
        for index, entry in enumerate(value):
            lang = primary(entry["lang"])
            yield Rule(LanguageEntry(lang, entry.get("text"), entry.get("page")), (index,), "language-#")

    def evaluate(self, params: LanguageEntry, context: Context) -> Iterator[Violation]:
        if params.problem:
            raise CannotEvaluate(params.problem)
        claims = context.shared(_Claims)
        if params in claims.failed:
            yield _misread(params, context.view)
        elif params.text is None:
            if not any(any(map(str.isalpha, unit.text)) for unit in units_of(context.view)):
                yield Violation("the tree has no letters, so nothing has a language")
            yield from _unnamed(params, claims)

    def lint(self, params: LanguageEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params.problem:
            yield Finding("no-letters", params.problem, ("text",))

    def draft(self, source: Source) -> Iterator[Any]:
        stretches = source.view.derived(_all_stretches) if source.strict else []
        weights: Counter[str] = Counter()
        for stretch in stretches:
            weights[stretch.lang] += sum(len(run.text) for run in stretch.runs)
        if not any(weights):
            return
        # That text has no language is the source's fault: a tagger that gives it one must not fail.
        main = weights.most_common(1)[0][0]
        entries: list[dict[str, Any]] = [{"lang": main}] if main else []
        for stretch in stretches:
            if stretch.lang != main and letters(stretch.text):
                entries.append(
                    {"lang": stretch.lang or ANY, "text": stretch.text}
                    | ({"page": stretch.page} if stretch.page else {})
                )
        if entries:
            yield entries


CHECK = LanguagesCheck()
