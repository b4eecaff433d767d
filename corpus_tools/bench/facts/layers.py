"""Scores one document's output, layer by layer."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tagcorpus.corpus_tools.bench.facts.records import Fact, Identity, Json, Record, folded, records_in, tidy
from tagcorpus.engine.align.pairing import pair_by_overlap
from tagcorpus.engine.metrics import Score, fragments_found
from tagcorpus.engine.text import quoted


class Failure(NamedTuple):
    kind: str
    message: str


class _Match(NamedTuple):
    """A fact that was expected, given, or both."""

    record: Record
    expected: Fact | None
    given: Fact | None


@dataclass(slots=True)
class Marks:
    layers: dict[str, Score] = field(default_factory=dict)
    fields: dict[str, Score] = field(default_factory=dict)
    failures: list[tuple[str, Failure]] = field(default_factory=list)
    """Each with its layer."""


def share(matched: int, of: int, *, expected: int, found: int) -> Score:
    return Score(matched / of if of else None, expected, found, matched)


def mark(expected: Json, output: Json) -> Marks:
    """`output` is empty for a document that has none."""
    wanted, given = (records_in(each, expected["record_types"]) for each in (expected, output))
    pairs = list(_pair_records(wanted, given))
    matches = [match for pair in pairs for match in _pair_facts(*pair)]
    marks = Marks()
    marks.layers["fragment_recall"] = fragments_found(expected.get("fragments", ()), _text_of(output))
    _mark_facts(marks, matches)
    both = [(a.bag, b.bag) for a, b in pairs if a and b]
    counts = {"expected": len(wanted), "found": len(given)}
    marks.layers["records_complete"] = share(sum(a <= b for a, b in both), len(wanted), **counts)
    marks.layers["records_exact"] = share(sum(a == b for a, b in both), len(given), **counts)
    _mark_provenance(marks, matches, output.get("blocks", []))
    _mark_abstention(marks, matches, expected, output)
    return marks


def _text_of(output: Json) -> str:
    return str(output.get("text") or " ".join(block["text"] for block in output.get("blocks", ())))


def _pair_records(wanted: list[Record], given: list[Record]) -> Iterator[tuple[Record | None, Record | None]]:
    """One to one, within an identity: two spells in the same post are two records."""
    groups: dict[Identity, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, records in enumerate((wanted, given)):
        for record in records:
            groups[record.identity][side].append(record)
    for left, right in groups.values():
        paired = dict(pair_by_overlap([record.bag for record in left], [record.bag for record in right]))
        taken = set(paired.values())
        spare = (record for index, record in enumerate(right) if index not in taken)
        for index, record in enumerate(left):
            yield record, right[paired[index]] if index in paired else next(spare, None)
        yield from ((None, record) for record in spare)


def _pair_facts(wanted: Record | None, given: Record | None) -> Iterator[_Match]:
    waiting: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    # Equal values pair in the order of the document, whatever order the pipeline lists them in.
    for fact in sorted(given.facts if given else (), key=_place, reverse=True):
        waiting[fact.key].append(fact)
    if wanted:
        for fact in sorted(wanted.facts, key=lambda fact: fact.occurrence):
            yield _Match(wanted, fact, waiting[fact.key].pop() if waiting[fact.key] else None)
    if given:
        yield from (_Match(given, None, fact) for facts in waiting.values() for fact in facts)


def _place(fact: Fact) -> tuple[int, int, str]:
    return fact.page or 0, len(fact.block or ""), fact.block or ""


def _mark_facts(marks: Marks, matches: list[_Match]) -> None:
    by_field = defaultdict(list)
    for match in matches:
        fact = match.expected or match.given
        assert fact is not None
        by_field[f"{match.record.type}.{fact.field}"].append(match)
        if not (match.expected and match.given):
            kind = "missing fact" if match.expected else "invented fact"
            message = f"{match.record.name}: {fact.field} {quoted(fact.written)}"
            marks.failures.append(("facts", Failure(kind, message)))
    marks.layers["facts"] = _f1(matches)
    marks.fields = {name: _f1(some) for name, some in by_field.items()}


def _f1(matches: list[_Match]) -> Score:
    expected, found = sum(bool(m.expected) for m in matches), sum(bool(m.given) for m in matches)
    return Score.f1(expected, found, expected + found - len(matches))


def _mark_provenance(marks: Marks, matches: list[_Match], blocks: list[Json]) -> None:
    """Occurrences are counted in the pipeline's own blocks, so it may cut the text as it likes."""
    texts = [tidy(block["text"]) for block in blocks]
    holders: dict[str, list[Json]] = {}
    expected = right = 0
    for record, fact, given in matches:
        if fact is None or not (literal := tidy(fact.literal or "")):
            continue
        expected += 1
        if given is None:
            continue
        if literal not in holders:
            holders[literal] = [
                b for b, text in zip(blocks, texts, strict=True) for _ in range(text.count(literal))
            ]
        fault = _citation_fault(fact, given, holders[literal])
        right += fault is None
        if fault:
            message = f"{record.name}: {fact.field} {quoted(literal)} {fault}"
            marks.failures.append(("provenance", Failure("wrong source", message)))
    found = sum(match.given is not None and match.given.block is not None for match in matches)
    marks.layers["provenance"] = share(right, expected, expected=expected, found=found)


def _citation_fault(fact: Fact, given: Fact, holders: list[Json]) -> str | None:
    if given.block is None:
        return "cites no block"
    if len(holders) < fact.occurrence:
        return f"has no occurrence {fact.occurrence} in the output's blocks"
    block = holders[fact.occurrence - 1]
    if given.block != str(block["id"]):
        return f"cites block {given.block}, but occurrence {fact.occurrence} is in block {block['id']}"
    page = fact.page or block.get("page")
    cited = {each for each in (given.page, block.get("page")) if each is not None}
    if page is not None and cited != {page}:
        return f"is on page {page}, but cites {next((f'page {n}' for n in cited - {page}), 'no page')}"
    return None


def _mark_abstention(marks: Marks, matches: list[_Match], expected: Json, output: Json) -> None:
    passages, offered = expected.get("unresolved", []), output.get("unresolved", [])
    waiting = Counter((folded(entry.get("heading") or ""), folded(entry["text"])) for entry in offered)
    guesses = _Guesses(matches, output)
    right = 0
    for passage in passages:
        heading, text = folded(passage.get("heading") or ""), folded(passage["text"])
        kept = next((key for key in +waiting if key[0] == heading and text in key[1]), None)
        if kept:
            waiting[kept] -= 1
        if guess := guesses.drawn_from(text):
            failure = Failure("guess", f"{quoted(guess.written)} was made of {quoted(passage['text'])}")
        elif not kept:
            failure = Failure("not kept", f"{quoted(passage['text'])} is not unresolved under its heading")
        else:
            right += 1
            continue
        marks.failures.append(("abstention", failure))
    for _, text in waiting.elements():
        marks.failures.append(("abstention", Failure("needlessly unresolved", quoted(text))))
    marks.layers["abstention"] = Score.f1(len(passages), len(offered), right)


class _Guesses:
    """Traces the facts that nobody expected back to the passage that they were made of."""

    def __init__(self, matches: list[_Match], output: Json) -> None:
        self._invented = [
            (match.record, match.given) for match in matches if match.given and not match.expected
        ]
        self._blocks = {str(block["id"]): folded(block["text"]) for block in output.get("blocks", ())}
        self._known = {match.expected.value for match in matches if match.expected}

    def drawn_from(self, passage: str) -> Fact | None:
        return next((fact for record, fact in self._invented if self._is_from(passage, record, fact)), None)

    def _is_from(self, passage: str, record: Record, fact: Fact) -> bool:
        block = self._blocks.get(fact.block or "")
        if block is not None and passage not in block and block not in passage:
            return False
        if block and block in passage:
            return True
        if fact.value in self._known:
            return False
        # A record that shares nothing with any expected one may be a rewording of the passage.
        return folded(fact.written) in passage or all(each.value not in self._known for each in record.facts)
