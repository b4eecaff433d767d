"""Whether what a reader gets are the words on the page."""

from collections import defaultdict
from collections.abc import Iterator

from tagcorpus.checks import no_duplicate_text, words_intact
from tagcorpus.engine.analysis.elements import all_elements, passage_of
from tagcorpus.engine.analysis.ligatures import misspelt_by, words_with_signs
from tagcorpus.engine.evaluation.check import Violation
from tagcorpus.engine.evaluation.inspection import inspection
from tagcorpus.engine.faults import Impact
from tagcorpus.engine.model import Block, Passage, Piece, View, roles
from tagcorpus.engine.model.reading import replacements
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.text import UNDECODED, legible, quoted, squash, with_article

ABBREVIATION_WORDS = 4
"""An Alt or E on text of fewer words may spell out a symbol or an abbreviation."""
_SHORTEST_HIDDEN = 2 * ABBREVIATION_WORDS - 1
"""So many words have this many characters at least. Most replacements stand for one glyph."""

# A few gaps may be kerning, and a hyphen at the end of a line may belong to its word.
_BREAKS_NEEDED = {"line_ends": 2, "gaps": 6}
_PRIVATE_USE = "\ue000-\uf8ff\U000f0000-\U0010ffff"
# InDesign leaves U+0003, U+0004, U+0007 and U+0008 in its text, as marks that paint nothing.
_NO_CHARACTER = lazy_regex(f"[{UNDECODED}\x01\x02\x05\x06\x0e-\x1b\ufffe\uffff{_PRIVATE_USE}]")
_BESIDE_LETTER = lazy_regex(rf"[^\W\d]{_NO_CHARACTER.pattern}{{1,4}}[^\W\d]")
_RADICAL = lazy_regex("[\u2e80-\u2fd5]")
_MOJIBAKE = lazy_regex("[a-z]Ã[\xa0-\xbf]|Ã[\xa0-\xbf][a-z]|â€[™œ“”˜¢¦]")
_UNSPEAKABLE = lazy_regex(r"(?<!\S)(?=\S*[A-Za-z])(?:[^\saeiouyAEIOUY]{5,}|\S*[A-Z][\[\\\]$%&]\S*)(?!\S)")
_VOWELS = frozenset("aeiouy")
_STANDS_FOR_ALL = roles.OPAQUE | {"Form", "Annot", "Lbl", "Artifact"}
_NAMED_BY_ALT = frozenset(["Link", "Reference", "Table", "L", "TOC"])


claimed_twice = inspection(errors=["mcid_referenced_twice"])(no_duplicate_text.claimed_twice)
overprinted = inspection(advisories=["duplicate_text"])(no_duplicate_text.overprinted)


@inspection(advisories=["words_not_intact"])
def broken_words(view: View) -> list[Violation]:
    """One fault for each block, which is what gets mended."""
    found = [
        joint.fault() for joint in view.derived(words_intact.joints) if joint.kind == words_intact.ALWAYS
    ]
    firsts = {each.at: each for each in reversed(found)}
    return [
        Violation(each.reason, each.at, each.page, code="words_not_intact")
        for each in reversed(firsts.values())
    ]


@inspection(advisories=["word_breaks_unmarked"])
def unmarked_word_breaks(view: View) -> Iterator[Violation]:
    """One fault for each page, since a producer does this everywhere or nowhere."""
    found: dict[tuple[int | None, str], list[words_intact.Joint]] = defaultdict(list)
    for joint in view.derived(words_intact.joints):
        if joint.kind in _BREAKS_NEEDED:
            found[joint.page, joint.kind].append(joint)
    by_page = {
        page: faults
        for (page, kind), faults in sorted(found.items(), key=lambda each: each[0][1])
        if len(faults) >= _BREAKS_NEEDED[kind]
    }
    for page, faults in by_page.items():
        first, subject = faults[0].fault(), (("page", page or 0), "breaks")
        message = f"{first.reason} ({len(faults)} such places on the page)"
        yield Violation(message, first.at, page, first.bbox, code="word_breaks_unmarked", subject=subject)


def _heard(block: Block) -> str:
    """Without a leading bullet, which Word paints as a private-use character and readers know."""
    text = block.text
    return text[1:] if "\uf000" <= text[:1] <= "\uf0ff" and block.node.nearest("LI") else text


@inspection(errors=["undecodable_text"], advisories=["garbled_text"])
def nonsense(view: View) -> Iterator[Violation]:
    with_sign: dict[str, dict[str, Block]] = defaultdict(dict)
    for block in view.blocks:
        text = _heard(block)
        if not (text.isascii() and text.isprintable()) and _NO_CHARACTER.search(text):
            what = "glyphs with no character" if UNDECODED in text else "a private-use or control character"
            in_words = _BESIDE_LETTER.search(text) or not squash(_NO_CHARACTER.sub("", text))
            impact = None if in_words else Impact.MODERATE
            yield Violation(f"{quoted(text)} has {what}", block, code="undecodable_text", impact=impact)
        elif len(text) > 3 and block.role not in ("Code", "Formula"):
            if cause := _garbling(text):
                yield Violation(f"{quoted(text)} {cause}", block, code="garbled_text")
            for sign, word in words_with_signs(text):
                with_sign[sign].setdefault(word, block)
    for sign, words in with_sign.items():
        for block, word in {words[word]: word for word in reversed(misspelt_by(sign, words))}.items():
            message = f"{quoted(word)} has {quoted(sign)} where the page shows a ligature"
            yield Violation(message, block, code="garbled_text")


def _garbling(text: str) -> str | None:
    if not text.isascii():
        if radical := _RADICAL.search(text):
            return f"has the radical U+{ord(radical[0]):04X} in place of a character"
        if _MOJIBAKE.search(text):
            return "was decoded with the wrong encoding"
        return None
    if len(text) > 30 and not _has_speakable_half(text) and _is_shifted(text):
        return "is no words: its font may map to the wrong characters"
    return None


def _has_speakable_half(text: str) -> bool:
    words = text.split(" ")
    # A word in lower case with a vowel is one that can be spoken, and prose has enough of those.
    doubtful = [word for word in words if not word.islower() or _VOWELS.isdisjoint(word)]
    most = (len(text) - len(words)) / 2
    return sum(map(len, doubtful)) <= most or sum(map(len, _UNSPEAKABLE.findall(" ".join(doubtful)))) <= most


def _is_shifted(text: str) -> bool:
    """Glyph numbers taken for characters leave mostly letters, unlike a code, a path or a table of figures."""
    return sum(map(str.isalpha, text)) > 0.7 * len(text) and "/" not in text and "_" not in text


@inspection(advisories=["text_changed"])
def actual_text_against_page(view: View) -> Iterator[Violation]:
    for block in view.replaced_blocks:
        changed = (pair for pair in replacements(block.pieces) if pair[0] != pair[1] and _contradicts(*pair))
        painted, actual = next(changed, ("", ""))
        if not painted or (len(block.forms) < 2 and block.quote == block.painted):
            continue
        # ActualText rightly mends a scan's unseen text.
        if not any(run.style.invisible for run in block.runs):
            message = f"the page shows {quoted(painted)}, which is read as {quoted(actual)}"
            yield Violation(message, block, code="text_changed")


def _contradicts(painted: str, actual: str) -> bool:
    """A letter or two differ. Other scripts' glyphs often map wrongly, and ActualText then mends them."""
    before, after = squash(painted), squash(actual)
    if len(before) != len(after) or (len(before) == 1 and not before.isdigit()):
        return False
    differing = [said for shown, said in zip(before, after, strict=True) if shown != said]
    return 0 < len(differing) <= 2 and all(map(str.isascii, differing)) and not _NO_CHARACTER.search(painted)


@inspection(advisories=["text_hidden"])
def text_under_alt(view: View) -> Iterator[Violation]:
    for element in view.derived(all_elements) if view.paged else ():
        if (
            element.alt or element.actual_text or "E" in element.attributes
        ) and element.role not in _STANDS_FOR_ALL:
            alt = None if element.role in _NAMED_BY_ALT else element.alt
            entries = {"Alt": alt, "E": element.expansion, "ActualText": element.actual_text}
            for name, said in entries.items():
                if said and legible(said) and _hides(said, at := passage_of(view, element)):
                    message = (
                        f"the {name} {quoted(said, 40)} of {with_article(element.role)} is read in place of"
                    )
                    yield Violation(f"{message} {quoted(at.painted, 40)}", at, code="text_hidden")
                    break
    for piece in view.pieces:
        if piece.hidden or len(piece.content.painted) < _SHORTEST_HIDDEN:
            continue
        glosses = piece.content.glosses
        for gloss in glosses:
            if (said := gloss.alt or gloss.expansion) and _hides(said, at := Passage([piece])):
                message = f"{quoted(said, 40)} is read in place of {quoted(at.painted, 40)}"
                yield Violation(message, piece.block, code="text_hidden")
        if piece.is_replaced and piece.replacement is None and not glosses:
            yield from _under_marked_actual_text(piece)


def _under_marked_actual_text(piece: Piece) -> Iterator[Violation]:
    """A blank one is a matter for `words_not_intact`, or carries on the ActualText of an earlier piece."""
    for painted, actual in replacements([piece]):
        if squash(actual) and _hides(actual, Passage([piece]), painted):
            message = f"the ActualText {quoted(actual, 40)} is read in place of {quoted(painted, 40)}"
            yield Violation(message, piece.block, code="text_hidden")
            break


def _hides(said: str, passage: Passage, part: str = "") -> bool:
    """Whether most of the words that it covers, which may be only a part of the passage, are not in it."""
    painted = part or passage.painted
    words = [word for word in map(squash, painted.split()) if len(word) > 1 and word.isascii()]
    if len(words) < ABBREVIATION_WORDS or _NO_CHARACTER.search(painted):
        return False
    if all(piece.hidden for piece in passage.pieces) or any(run.style.invisible for run in passage.runs):
        return False
    heard = squash(said)
    return 2 * sum(word in heard for word in words) < len(words)


@inspection(errors=["undecodable_text"])
def private_use_in_alt(view: View) -> Iterator[Violation]:
    """PDF/UA-2 allows it in no text that is meant for people."""
    pattern = lazy_regex(f"[{_PRIVATE_USE}]")
    for element in view.derived(all_elements) if view.document.ua_part == 2 else ():
        if element.role not in roles.OPAQUE and pattern.search(
            text := f"{element.alt or ''}{element.expansion or ''}"
        ):
            message = f"{quoted(text)} has a private-use character"
            yield Violation(message, passage_of(view, element), code="undecodable_text")
