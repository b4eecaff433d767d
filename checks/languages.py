"""`languages`: the language in which passages are read."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

from tagcorpus.checks.document import is_language_doubted
from tagcorpus.checks.shared.allowances import line_subjects, lines_asked
from tagcorpus.checks.shared.expected import or_pattern
from tagcorpus.checks.shared.pattern_entries import PatternEntries, entry_text, is_pattern
from tagcorpus.checks.shared.values import present
from tagcorpus.engine.analysis.identifying import resembles
from tagcorpus.engine.analysis.languages import (
    Stretch,
    language_of,
    languages_agree,
    languages_in,
    letters,
    primary,
    stretches_of,
)
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.analysis.units import each_unit, units_of
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.evaluation.pages import require_on_page
from tagcorpus.engine.evaluation.quality import CONTENT
from tagcorpus.engine.faults import Impact, Place, places_of
from tagcorpus.engine.geometry import union
from tagcorpus.engine.model import View
from tagcorpus.engine.records import record
from tagcorpus.engine.text import counted, quoted

ANY = "any"
_TENTHS = 10
_NO_LANGUAGE = frozenset(["x", "und", "mul", "mis", "zxx"])
"""Tags that name no language, such as Word's x-none."""
_TELLING = 25
"""Letters: fewer do not show what language they are in."""


@record
class LanguageEntry:
    lang: str
    text: str | None
    """None for all the text that no other entry names."""
    page: int | None
    letters: int | None = None
    """In place of `text`: how many letters at least are in this language."""

    @property
    def is_rest(self) -> bool:
        return self.text is None and self.letters is None

    @property
    def problem(self) -> str | None:
        return (
            "`text` has no letter, so it has no language"
            if self.text is not None and not is_pattern(self.text) and not letters(self.text)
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
        named = [
            entry
            for entry in entries
            if entry.text is not None and not (entry.problem or is_pattern(entry.text))
        ]
        # Most of a document is in the language of "the rest", which needs no closer look.
        rest = {entry.lang for entry in entries if entry.is_rest}
        self.counted = [entry for entry in entries if entry.letters is not None]
        skipped = rest - {entry.lang for entry in (*named, *self.counted)} if len(rest) == 1 else set()
        by_lang: dict[str, list[Stretch]] = defaultdict(list)
        is_all_skipped = skipped.issuperset(map(language_of, languages_in(view.pieces)))
        for unit in () if is_all_skipped else units_of(view):
            if not skipped.issuperset(map(language_of, languages_in(unit.pieces))):
                for stretch in stretches_of(unit):
                    by_lang[stretch.lang].append(stretch)
        self.pools = {lang: _Pool(stretches) for lang, stretches in by_lang.items()}
        self.failed = dict.fromkeys(named)
        for whole in (True, False):
            for entry in list(self.failed):
                others = [self.pools[lang] for lang in sorted(self.pools.keys() - rest)]
                pools = others if entry.lang == ANY else self.pools_of(entry.lang)
                needle, page = letters(entry.text or ""), entry.page if view.paged else None
                if any(pool.claim(needle, page, whole=whole) for pool in pools):
                    del self.failed[entry]
        self.failed = {entry: None for entry in self.failed if entry.lang != ANY}

    def pools_of(self, lang: str) -> list[_Pool]:
        return [pool for other, pool in self.pools.items() if languages_agree(lang, other)]


def _called(lang: str) -> str:
    return f"the language {lang}" if lang else "no language"


def _wrong_language(stretch: Stretch) -> str:
    return "language_wrong" if stretch.lang else "no_lang"


def _misread(entry: LanguageEntry, view: View) -> Violation:
    from tagcorpus.engine.align.whereabouts import missing_text_places

    pool, needle = view.derived(_whole_text), letters(entry.text or "")
    for start in pool.occurrences(needle, entry.page if view.paged else None):
        for stretch in pool.over(start, len(needle)):
            if not languages_agree(stretch.lang, entry.lang):
                reason = f"{quoted(entry.text or '')}{on_page(stretch.page)} has {_called(stretch.lang)}"
                place = stretch.unit.block, stretch.page or None
                return Violation(
                    f"{reason}, not {entry.lang}", *place, code="language_wrong", subject=("lang",)
                )
    reason = f"no passage {quoted(entry.text or '')}{on_page(entry.page)} has {_called(entry.lang)}"
    places = missing_text_places(view, entry.text or "", entry.page)
    return Violation(
        f"{reason}; that text is not there", code="text_missing", places=places, impact=Impact.SERIOUS
    )


def _too_few(entry: LanguageEntry, claims: _Claims) -> Iterator[Violation]:
    wanted, found = entry.letters or 0, sum(len(pool.text) for pool in claims.pools_of(entry.lang))
    if found < wanted:
        # Each tenth that is lacking is a subject, so that a loss that grows is seen.
        subject, *covers = ((("tenth", at),) for at in range(math.ceil(_TENTHS * (1 - found / wanted))))
        reason = f"{counted(found, 'letter')} of the text have the language {entry.lang}, expected at least {wanted}"
        yield Violation(reason, code="language_wrong", subject=subject, covers=covers)


def _unnamed(entry: LanguageEntry, claims: _Claims) -> Iterator[Stretch]:
    # Text of an entry that failed is left over too, and has been reported.
    reported = {(failed.lang, failed.page) for failed in claims.failed}
    failed_text = "\0".join(letters(failed.text or "") for failed in claims.failed)
    for lang, pool in claims.pools.items():
        if not any(languages_agree(lang, each.lang) for each in (entry, *claims.counted)):
            for stretch in pool.unclaimed():
                known = (
                    reported & {(lang, stretch.page), (lang, None)} or letters(stretch.text) in failed_text
                )
                if not known and entry.page in (None, stretch.page or entry.page):
                    yield stretch


def _rest_faults(entry: LanguageEntry, claims: _Claims, view: View) -> Iterator[Violation]:
    """All that has the document's own, wrong language is one fault."""
    inherited: list[Violation] = []
    for stretch in _unnamed(entry, claims):
        block, page = stretch.unit.block, stretch.page or None
        reason = f"{quoted(stretch.text)}{on_page(page)} has {_called(stretch.lang)}, not {entry.lang}"
        if stretch.lang == language_of(view.document.lang):
            inherited.append(
                Violation(reason, block, page, code=_wrong_language(stretch), subject=("inherited",))
            )
            continue
        lines = line_subjects(run for run in stretch.runs if run.visible)
        subject = lines[0] if lines else None
        yield Violation(reason, block, page, code="language_wrong", subject=subject, covers=lines[1:])
    if inherited:
        first, *others = inherited
        more = f" (likewise {counted(len(others), 'more block')})" if others else ""
        places = [place for each in others if each.at for place in places_of(each.at, each.page)]
        yield replace(first, reason=first.reason + more, places=places)


def _block_texts(entry: LanguageEntry, context: Context) -> Iterator[str]:
    page = entry.page if context.view.paged else None
    for unit in units_of(context.view):
        if page is None or any(piece.content.page == page for piece in unit.pieces):
            yield unit.text


_PATTERNS = PatternEntries[LanguageEntry](
    "languages", _block_texts, lambda entry, text: replace(entry, text=text), takes_part=True
)


class LanguagesCheck(Check[LanguageEntry]):
    key = "languages"
    order = 230
    topics = ("language",)
    schema = shapes.array(
        "The language of passages.",
        shapes.assertion(
            "One passage or, without `text`, all the text that no other entry names.",
            {
                "lang": {
                    **shapes.text("A language tag, or `any`. Its region does not count."),
                    "minLength": 1,
                },
                "page": shapes.page("The page on which the passage begins."),
                "text": or_pattern(shapes.text("The passage.")),
                "letters": shapes.count(
                    "In place of `text`: how many letters at least are in this language."
                ),
            },
            ["lang"],
        ),
        minimum=1,
    )
    lint_codes = {  # noqa: RUF012
        "no-letters": "Only letters have a language, so the `text` of an entry of `languages` needs one."
    }
    manual = Manual(
        "A passage has this language, its own or inherited.",
        """\
Passes when every letter of `text` is read in `lang`, whether that comes from the content, an element or the
document. The region does not count, so `en-GB` meets `en`, but the script does: `zh-Hant` does not meet
`zh-Hans`. `any` exempts a passage. The passage is found by its letters alone, and each occurrence serves one
entry. Alt text is written `[Figure]`. A pattern stands for the first part of a block that it matches and that no other
entry has.

An entry without `text` speaks of all the text that no other entry names, and so catches a language that was
added by mistake. With `letters` it asks only that the document has that much text in `lang`, all of which is
then exempt from the rest.""",
        """\
languages:
  - {lang: en}
  - {lang: fr, text: "bon voyage", page: 2}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[LanguageEntry]]:
        has_rest = any(not entry.keys() & {"text", "letters"} for entry in value)
        for index, entry in enumerate(value):
            text = entry_text(entry["text"]) if "text" in entry else None
            params = LanguageEntry(language_of(entry["lang"]), text, entry.get("page"), entry.get("letters"))
            only_exempts = params.lang == ANY or params.letters == 0
            if params.letters is not None and (params.text is not None or params.page):
                raise CannotEvaluate("`letters` counts in the whole document, in place of `text` and `page`")
            if only_exempts and not has_rest:
                raise CannotEvaluate("it cannot fail: it only exempts text, and no entry speaks of the rest")
            if params.lang == ANY and params.text is None:
                raise CannotEvaluate("`any` needs `text`")
            yield Rule(params, (index,), "language-#")

    def evaluate(self, params: LanguageEntry, context: Context) -> Iterator[Violation]:
        params, context = _PATTERNS.settled(params, context)
        if is_pattern(params.text):
            if params.lang != ANY:
                reason = f"no passage{on_page(params.page)} matches {params.text}"
                places = [Place(params.page, None, expected=True)] if params.page else []
                yield Violation(reason, code="text_missing", places=places, impact=Impact.SERIOUS)
            return
        if params.problem:
            raise CannotEvaluate(params.problem)
        if params.is_rest and params.page and context.view.paged:
            require_on_page(context, params.page)
        claims = context.shared(_Claims)
        if params in claims.failed:
            yield _misread(params, context.view)
        elif params.letters is not None:
            yield from _too_few(params, claims)
        elif params.is_rest:
            if not any(any(map(str.isalpha, unit.text)) for unit in each_unit(context.view)):
                yield Violation("the tree has no letters, so nothing has a language", code="text_missing")
            yield from _rest_faults(params, claims, context.view)

    def asks(self, params: LanguageEntry, context: Context) -> int:
        return lines_asked(context) if params.is_rest else 2 if params.letters is None else _TENTHS

    def asks_about(self, params: LanguageEntry, asks: int) -> dict[str, int]:
        return {CONTENT if params.is_rest else self.key: asks}

    def lint(self, params: LanguageEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if params.problem:
            yield Finding("no-letters", params.problem, ("text",))

    def draft(self, source: Source) -> Iterator[Any]:
        stretches = [
            replace(each, lang="") if primary(each.lang) in _NO_LANGUAGE else each
            for each in source.view.derived(_all_stretches)
        ]
        weights: Counter[str] = Counter()
        for stretch in stretches:
            weights[stretch.lang] += sum(len(run.text) for run in stretch.runs)
        if not any(weights):
            return
        # That text has no language is the source's fault: a tagger that gives it one must not fail.
        main = weights.most_common(1)[0][0]
        if is_language_doubted(source) and main == language_of(source.view.document.lang):
            main, stretches = "", [each for each in stretches if each.lang not in (main, "")]
        others = [each for each in stretches if not languages_agree(each.lang, main) and letters(each.text)]
        entries: list[dict[str, Any]] = [{"lang": main}] if main else []
        if source.strict:
            entries += [
                present(lang=each.lang or ANY, text=each.text, page=each.page or None) for each in others
            ]
        elif main and all(each.lang for each in source.view.derived(_all_stretches)):
            entries += _counted_entries(source, main)
        else:
            return
        if entries:
            yield entries


def _counted_entries(source: Source, main: str) -> Iterator[dict[str, Any]]:
    """How many letters each further language has, less those that may as well be in another."""
    texts: dict[str, list[str]] = defaultdict(list)
    for each in source.view.derived(_all_stretches):
        if not languages_agree(each.lang, main):
            box = union(run.box for run in each.runs)
            is_doubted = source.doubts.cover(each.page, box, "other_language", "artifact")
            texts[each.lang].append("" if is_doubted else each.text)
    for lang in sorted(texts):
        text = " ".join(texts[lang])
        count = len(letters(text))
        # A word processor leaves the language of the keyboard on whatever was typed.
        is_wrong = primary(lang) in _NO_LANGUAGE or (count >= _TELLING and not resembles(text, primary(lang)))
        yield {"lang": lang, "letters": 0 if is_wrong else count}


CHECK = LanguagesCheck()
