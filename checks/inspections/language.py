"""Whether each text has a language, and whether that is the one in which it is written."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tagcorpus.engine.analysis.elements import all_elements, passage_of
from tagcorpus.engine.analysis.identifying import (
    foreign_script,
    identified,
    is_filler,
    is_known,
    is_like,
    resembles,
)
from tagcorpus.engine.analysis.languages import is_language_tag, names_no_language, primary
from tagcorpus.engine.edit.targets import fix
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import IN_CATALOG
from tagcorpus.engine.model import Annotation, Block, Run, View
from tagcorpus.engine.model.spacing import join_spoken
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import collapse, quoted, with_article

SURE_FROM = 50
"""Letters: shorter text is told from its neighbours' language only by its script."""
SURE_WORDS = 12
"""Different words: with fewer, the language of a document is not judged."""
_WORD = lazy_regex(r"[^\W\d_]{2,}")
_ADDRESS = lazy_regex(r"\S*(?:://|www\.|@)\S*")


class _Spoken(NamedTuple):
    """All that one block says in one language."""

    block: Block
    lang: str
    text: str
    is_whole: bool


def _spoken(view: View) -> list[_Spoken]:
    found = []
    for block in view.blocks:
        if block.role in ("Code", "BibEntry", "Formula") or not block.quote:
            continue
        runs: dict[str | None, list[Run]] = defaultdict(list)
        for piece in block.pieces:
            for run in piece.content.runs if not piece.hidden and piece.node.role != "Code" else ():
                runs[piece.lang_of(run)].append(run)
        for lang, own in runs.items():
            text = block.quote if len(runs) == 1 else collapse(join_spoken(own))
            if "://" in text or "www." in text or "@" in text:
                text = _ADDRESS.sub("", text)
            found.append(_Spoken(block, primary(lang), text, len(runs) == 1))
    return found


@inspection(errors=["no_lang"])
def no_language(view: View) -> Iterator[Violation]:
    document = view.document
    if not (document.lang or "").strip() and (document.ua_part == 2 or (what := _without_language(view))):
        cause = "" if document.ua_part == 2 else f", so {what} has none"
        guess = identified(" ".join(each.text for each in view.derived(_spoken)[:500]))
        corrections = [{"lang": guess}] if guess else []
        yield Violation(
            f"the document does not give its language{cause}", code="no_lang", corrections=corrections
        )


def _without_language(view: View) -> str | None:
    for piece in view.pieces:
        if any(piece.lang_of(run) is None and run.text.strip() for run in piece.content.runs):
            return "its text"
    pending = [view.root.element]
    while pending:
        element = pending.pop()
        if element.lang is None:
            if element.alt or element.actual_text or element.expansion:
                return "its alt text"
            if any(isinstance(kid, Annotation) and _says_something(kid) for kid in element.kids):
                return "what its links and fields say"
            pending += element.children
    return "the text of its bookmarks" if view.document.bookmarks else None


def _says_something(annotation: Annotation) -> bool:
    return bool(annotation.contents or annotation.accessible_name) and "Lang" not in annotation.entries


@inspection(errors=["lang_malformed"])
def malformed_tags(view: View) -> Iterator[Violation]:
    def fault(lang: str, whose: str) -> str:
        return f"the Lang {quoted(lang)} of {whose} " + ("is no language tag" if lang else "means unknown")

    if (lang := view.document.lang) and not is_language_tag(lang):
        yield Violation(fault(lang, "the document"), code="lang_malformed", places=[IN_CATALOG])
    for element in view.derived(all_elements):
        if element.lang is not None and not is_language_tag(element.lang):
            at = passage_of(view, element)
            yield Violation(fault(element.lang, with_article(element.role)), at, code="lang_malformed")
    shown = (piece for piece in view.pieces if not piece.hidden)
    marked = {
        (piece.block.index, run.lang) for piece in shown for run in piece.content.runs if run.lang is not None
    }
    for index, lang in sorted(each for each in marked if not is_language_tag(each[1])):
        block = view.blocks[index]
        yield Violation(fault(lang, quoted(block.text, 30)), block, code="lang_malformed")


@inspection(advisories=["language_wrong"])
def wrong_languages(view: View) -> Iterator[Violation]:
    declared = primary(view.document.lang)
    spoken = [each for each in view.derived(_spoken) if each.lang]
    usual = " ".join(each.text for each in spoken if each.lang == declared)
    main = identified(usual, declared) if len(set(_WORD.findall(usual[:5000]))) >= SURE_WORDS else None
    if (
        main
        and not is_like(main, declared)
        and (names_no_language(declared) or not resembles(usual, declared))
    ):
        message = f"the document's Lang is {quoted(view.document.lang or '')}, but its text reads as {main}"
        yield Violation(message, code="language_wrong", corrections=[{"lang": main}])
        spoken = [each for each in spoken if each.lang != declared]
    elif not main:
        letters = Counter[str]()
        for each in spoken:
            letters[each.lang] += len(each.text)
        main = max(letters, key=letters.__getitem__, default=declared)
        usual = " ".join(each.text for each in spoken if each.lang == main)
    vocabulary = set(_WORD.findall(usual)) if any(each.lang != main for each in spoken) else set()
    for each in spoken:
        if found := _other_language(each, main, vocabulary):
            message = f"{quoted(each.text)} is read as {each.lang}, but is {found}"
            # A correction changes the tree, and cannot undo a Lang in the content.
            is_tag = each.is_whole and " " not in found and all(run.lang is None for run in each.block.runs)
            corrections = fix(each.block, lang=found) if is_tag else ()
            yield Violation(message, each.block, code="language_wrong", corrections=corrections)


def _other_language(spoken: _Spoken, main: str, vocabulary: set[str]) -> str | None:
    text, lang = spoken.text, spoken.lang
    if script := foreign_script(text, lang):
        return main if not foreign_script(text, main) and is_known(main) else f"in the {script} script"
    if lang == main and len(text) < SURE_FROM:
        return None
    words = _WORD.findall(text)
    # Names and titles, which are mostly capitalised, belong to no one language.
    common = [word for word in words if not word[0].isupper() or word.lower() in vocabulary]
    if (
        common
        and is_known(main)
        and not is_like(main, lang)
        and not is_filler(text)
        and not resembles(text, lang)
    ):
        # Less evidence is needed to say that a passage is in the language of all the rest.
        is_familiar = all(word.lower() in vocabulary for word in common) and 2 * len(common) >= len(words)
        if (is_familiar and len("".join(common)) > 5) or (len(words) > 1 and resembles(text, main)):
            return main
    if sum(map(len, words)) < SURE_FROM or 2 * len(common) < len(words):
        return None
    found = identified(text, lang)
    return found if found and not is_like(found, lang) and not resembles(text, lang) else None
