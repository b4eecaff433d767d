"""`words_intact`: words are neither run together nor broken, in the characters that a screen reader gets."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from tagcorpus.checks.shared.allowances import (
    ALLOWANCE,
    Allowance,
    drafted_allowance,
    lines_asked,
    run_subject,
)
from tagcorpus.checks.shared.values import options_of
from tagcorpus.engine.analysis.text_search import TreeText, on_page
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import painted_subject
from tagcorpus.engine.geometry import upright
from tagcorpus.engine.model import Block, Run, View
from tagcorpus.engine.model.reading import replacements
from tagcorpus.engine.model.spacing import HYPHENS, SOFT_HYPHEN, WORD_GAP, gap_between, is_unspaced
from tagcorpus.engine.text import quoted, squash, with_article

WIDEST_WORD_GAP = 0.8
"""In ems. A wider gap is a tab or a column, where taggers differ on what is one block."""
TOUCHING = 0.08
"""In ems: letters closer than this are in one word."""
SILENCED = 20
"""How many letters and digits ActualText may not hide. Fewer may be an ornament or a label."""
OPTIONS = ("gaps", "line_ends", "hyphens")
_CAUSES = {"gaps": "no space is in the gap", "line_ends": "no space ends the line"}
ALWAYS = "always"
_HIDDEN_HYPHEN = "hidden hyphen"
_MOST_ALLOWED = 0.05
"""A draft asks for an option if the source breaks it at no more than this share of its lines."""


class Intact(NamedTuple):
    kinds: frozenset[str]
    allowance: Allowance
    compounds: frozenset[str]


class Joint(NamedTuple):
    kind: str
    page: int | None
    fault: Callable[[], Violation]
    """Made on demand: a file may have thousands of a kind that nothing asks about."""
    compound: str = ""
    """The two words, squashed, if a hyphen stands between them."""


def _at_run(reason: str, block: Block, run: Run) -> Violation:
    """A fault of the joint before a run."""
    return Violation(reason, block, run.page, run.box, code="words_not_intact", subject=run_subject(run))


def _between(kind: str, first: str, second: str, block: Block, run: Run) -> Joint:
    compound = squash(first + second) if kind == "hyphens" else ""
    return Joint(
        kind, run.page, lambda: _at_run(_joint_reason(kind, first, second, run.page), block, run), compound
    )


def _of_replacement(reason: str, block: Block, code: str, number: int) -> Joint:
    def fault() -> Violation:
        subject = (*painted_subject(block), ("replacement", number))
        return Violation(reason, block, block.page, block.bbox, code=code, subject=subject)

    return Joint(ALWAYS, block.page, fault)


class _Unread:
    """The spaces and hyphens that the tree lacks, and spaces tagged on their own, by where they begin and end."""

    def __init__(self, view: View) -> None:
        self._runs: dict[tuple[int, int, int], list[tuple[Run, bool]]] = defaultdict(list)
        for page in view.document.pages:
            for content in page.contents:
                claimed = content in view.claims
                # A space that is marked together with a word is read where that word is.
                for run in content.runs if not claimed or content.painted.isspace() else ():
                    if run.text.isspace() or run.text.strip() in HYPHENS:
                        x0, y0, x1, _ = upright(run.box, run.style.angle)
                        for x in {round(x0 / 2), round(x1 / 2)}:
                            self._runs[run.page, x, round(y0 / 2)].append((run, claimed))

    def beside(self, run: Run, backwards: bool, *, tagged_too: bool) -> str:
        """The text that stands right after a run on its line."""
        if not self._runs:
            return ""
        x0, y0, x1, _ = upright(run.box, run.style.angle)
        x, y = round((x0 if backwards else x1) / 2), round(y0 / 2)
        near = (
            each
            for dx in (0, 1, -1)
            for dy in (0, 1, -1)
            for each, claimed in self._runs.get((run.page, x + dx, y + dy), ())
            if tagged_too or not claimed
        )
        outside = (
            each
            for each in near
            if (each.box[0] < run.box[0] if backwards else each.box[2] > run.box[2]) or run.style.angle
        )
        return next((each.text for each in outside if each.text), "")


def joints(view: View) -> list[Joint]:
    """Every doubtful meeting of two words, with the option under which it is a fault."""
    unread = _Unread(view)
    several = (
        block for block in view.blocks if len(block.pieces) > 1 or len(block.pieces[0].content.runs) > 1
    )
    found = [joint for block in several for joint in _inside(block, unread)]
    found += [joint for block in view.replaced_blocks for joint in _respaced(block)]
    return found + list(_cut_words(view))


def _heard(block: Block) -> Iterator[tuple[Run, str] | None]:
    """Each run with the characters that it gives; None where a reader pauses anyway."""
    in_label = False
    for piece in block.pieces:
        if piece.hidden or in_label != (piece.node.role == "Lbl"):
            in_label = piece.node.role == "Lbl"
            yield None
        if piece.hidden:
            continue
        replacement = piece.replacement
        if replacement and not piece.content.runs:
            yield None
        for run in piece.content.runs:
            yield (
                run,
                (run.text if run.actual is None else run.actual) if replacement is None else replacement,
            )
            replacement = replacement and ""


def _inside(block: Block, unread: _Unread) -> Iterator[Joint]:
    last: Run | None = None
    said = silenced = ""
    unbroken = 0  # How much of `said` the page shows with no gap, so that a quotation is true to it.
    for heard in _heard(block):
        if heard is None:
            last = None
            continue
        run, text = heard
        if not text:
            if run.text.isspace() or run.text in HYPHENS:
                silenced = run.text
            elif last is not None:
                last = run
            continue
        if last is not None and not said[-1].isspace() and not text[0].isspace() and run.page:
            gap = gap_between(last, run)
            kind = _joint_kind(last, run, gap, said, text, silenced, unread)
            if kind is not None:
                words = said[-unbroken:].rpartition(" ")[2][-25:], text.partition(" ")[0][:25]
                yield _between(kind, *words, block, run)
            if kind is not None or (gap or 0) > WORD_GAP:
                unbroken = 0
        unbroken += len(text)
        last, said, silenced = run, (said[-25:] + text if len(text) < 25 and last else text), ""


def _joint_kind(
    last: Run, run: Run, gap: float | None, said: str, text: str, silenced: str, unread: _Unread
) -> str | None:
    if gap is not None and gap <= TOUCHING and not silenced:
        return None
    if is_unspaced(said[-1]) or is_unspaced(text[0]) or not (squash(said[-3:]) and squash(text[:3])):
        return None
    if said[-1] in "·•|" or text[0] in "·•|":
        return None  # A separator parts words as a space does.
    backwards = "\u0590" <= said[-1] <= "\u08ff" or (
        gap is not None and run.box[0] < last.box[0] and not run.style.angle
    )
    # A space that is read elsewhere counts only in mid-sentence: producers misplace those around labels.
    in_prose = said[-1].islower() and text[0].islower()
    between = silenced or unread.beside(last, backwards, tagged_too=in_prose)
    if between.isspace():
        return ALWAYS if said[-1] not in HYPHENS or gap is not None else None
    if gap is not None:
        is_word_gap = WORD_GAP < gap <= WIDEST_WORD_GAP and last.style.size == run.style.size
        return (
            "gaps"
            if is_word_gap and said[-1].isalpha() and text[0].isalpha() and last.actual is None
            else None
        )
    if between or said[-1] == SOFT_HYPHEN or (last.text.endswith(tuple(HYPHENS)) and said[-1] not in HYPHENS):
        return _HIDDEN_HYPHEN
    if said[-1] in HYPHENS:
        return "hyphens" if said[-2:-1].isalpha() and text[0].islower() else None
    in_sentence = (said[-1].isalpha() or said[-1] == ",") and text[0].isalpha()
    return "line_ends" if in_sentence and last.style.size == run.style.size else None


def _joint_reason(kind: str, first: str, second: str, page: int) -> str:
    if kind in ("hyphens", _HIDDEN_HYPHEN):
        return f"a word is broken on p{page}: the line-break hyphen stays in {quoted(first + second)}"
    # Every other text shows a space wherever the page has a gap, so the words are quoted apart as well.
    words = f"{quoted(first + second)} where the page shows {quoted(f'{first} {second}')}"
    return f"words run together on p{page}: {words}; {_CAUSES.get(kind, 'the space is lost')}"


def _respaced(block: Block) -> Iterator[Joint]:
    """ActualText with the painted letters, but other word boundaries, or with only some of them."""
    for number, (painted, actual) in enumerate(replacements(block.pieces)):
        if painted == actual:
            continue
        if squash(painted) and squash(painted) == squash(actual):
            before, after = _boundaries(painted), _boundaries(actual)
            if before != after:
                fault = "words run together" if before - after else "a word is broken"
                cause = f"ActualText {quoted(actual)} changes the spaces of {quoted(painted)}"
                reason = f"{fault}{on_page(block.page)}: {cause}"
                yield _of_replacement(reason, block, "words_not_intact", number)
        elif _silences(painted, actual, block):
            lost = quoted(painted.removeprefix(actual).removesuffix(actual))
            cause = f"a blank ActualText hides {lost}"
            if squash(actual):
                cause = f"{with_article(block.role)} is merged with {lost}, which its ActualText hides"
            reason = f"words are lost{on_page(block.page)}: {cause}"
            yield _of_replacement(reason, block, "text_missing", number)


def _silences(painted: str, actual: str, block: Block) -> bool:
    """Text that is painted twice, for a shadow or for weight, is rightly read once."""
    before, after = squash(painted), squash(actual)
    if len(before) < SILENCED or not (before.startswith(after) or before.endswith(after)):
        return False
    rest = before.replace(after, "")
    return len(rest) >= SILENCED and not block.node.view.derived(TreeText).place(rest, block.page)


def _boundaries(text: str) -> set[int]:
    lengths = [length for word in text.split() if (length := len(squash(word)))]
    return set(accumulate(lengths[:-1]))


def _cut_words(view: View) -> Iterator[Joint]:
    for first, second in pairwise(view.blocks if view.paged else ()):
        ending, starting = first.pieces[-1], second.pieces[0]
        if not (ending.content.runs and starting.content.runs) or ending.hidden or starting.hidden:
            continue
        last, run = ending.content.runs[-1], starting.content.runs[0]
        if run.text[:1].islower() and run.text[0].isalpha() and last.text[-1:].isalpha():
            gap = gap_between(last, run)
            if gap is not None and abs(gap) <= TOUCHING:
                word = quoted(last.text.rpartition(" ")[2] + run.text.partition(" ")[0])
                reason = f"a word is broken on p{run.page}: {word} is split over two blocks"
                yield Joint(ALWAYS, run.page, partial(_at_run, reason, second, run))


class WordsIntactCheck(Check[Intact]):
    key = "words_intact"
    section = "invariants"
    order = 120
    topics = ("text",)
    schema = shapes.switch(
        "Words are neither run together nor broken.",
        {
            "gaps": shapes.boolean("Each gap between two words has a space character."),
            "line_ends": shapes.boolean("Each line that ends between two words has a space character."),
            "hyphens": shapes.boolean("A hyphen at a line break is soft, or is not read."),
            "compounds": shapes.array(
                "Words whose hyphen is their own, and may end a line.", shapes.anchor("A word.")
            ),
            **ALLOWANCE,
        },
    )
    manual = Manual(
        "Words are neither run together nor broken.",
        "It looks at the characters that a screen reader gets, with no space inferred from a gap, as `query` and "
        "the other checks infer one. A space that is "
        "painted between two words of a block is in the tree; `ActualText` neither drops nor adds spaces, nor hides 20 "
        "letters that are read nowhere else on the page; and no word is cut over two blocks.\n\n"
        "`gaps`, `line_ends` and `hyphens` ask for more, and drafts set those that the source keeps to. `allow` gives "
        "the number of known faults by page. Scripts that put no spaces between words are passed over.",
        "invariants:\n  - words_intact: {line_ends: true}",
    )

    def compile(self, value: Any) -> Iterator[Rule[Intact]]:
        if value is not False:
            options = options_of(value)
            kinds = frozenset([ALWAYS, *filter(options.get, OPTIONS)])
            yield Rule(
                Intact(kinds, Allowance.of(options), frozenset(map(squash, options.get("compounds", ()))))
            )

    def evaluate(self, params: Intact, context: Context) -> Iterator[Violation]:
        found = context.view.derived(joints)
        return params.allowance.exceeded_by(
            (
                each.fault()
                for each in found
                if each.kind in params.kinds and each.compound not in params.compounds
            ),
            context,
        )

    def asks(self, params: Intact, context: Context) -> int:
        return lines_asked(context)

    def draft(self, source: Source) -> Iterator[Any]:
        view = source.view
        found = view.derived(joints)
        kinds = [joint.kind for joint in found]
        runs = [run for piece in view.pieces if not piece.hidden for run in piece.content.runs]
        has_spaces = view.paged and any(" " in run.text for run in runs)
        wanted = {
            "gaps": has_spaces and kinds.count("gaps") <= _MOST_ALLOWED * len(runs) * source.strict,
            "line_ends": has_spaces and kinds.count("line_ends") <= _MOST_ALLOWED * len(runs) * source.strict,
            "hyphens": source.strict and _HIDDEN_HYPHEN in kinds,
        }
        if source.portable:
            yield _portable_options(wanted, found, view)
            return
        allowed = drafted_allowance(
            joint.fault() for joint in found if wanted.get(joint.kind, joint.kind == ALWAYS)
        )
        yield {name: True for name in OPTIONS if wanted[name]} | allowed or True


def _portable_options(
    wanted: Mapping[str, bool], found: Sequence[Joint], view: View
) -> dict[str, Any] | bool:
    """Only what the source keeps to on every page. In another layout any hyphen may come to end a line."""
    words = (word for block in view.blocks for word in block.text.split() if "-" in word.strip("-"))
    compounds = {squash(word): word.strip(".,;:!?()") for word in words if any(map(str.isalpha, word))}
    broken = {joint.kind for joint in found if joint.compound not in compounds}
    options: dict[str, Any] = {name: True for name in OPTIONS if wanted[name] and name not in broken}
    if "hyphens" in options and compounds:
        options["compounds"] = sorted(compounds.values())
    return options or True


CHECK = WordsIntactCheck()
