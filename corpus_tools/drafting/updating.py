"""Drafting a spec again. Only what tagcorpus wrote, and nobody changed, is replaced, and at the same depth."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.drafting.checksums import (
    HEADER_KEYS,
    MOST_ENTRIES,
    Checksums,
    checksums_in,
    entry_checksums,
    entry_name,
    is_untouched,
    of_name,
    of_value,
    parts_of,
    with_checksums,
)
from tagcorpus.engine.edit.corrections import corrected
from tagcorpus.engine.edit.targets import Correction
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.spec.yaml.merging import ABSENT, as_key, in_both_orders, paired, rewrite

FLAGS = "review_flags"
CORRECTIONS = "corrections"
KEPT = "Kept at review:"
"""Begins the comment that a flag becomes when the reviewer finds the source right."""


@dataclass(frozen=True, slots=True)
class Depth:
    strict: bool = False
    portable: bool = False


def depth_of(text: str, data: Mapping[str, Any]) -> Depth:
    """Without checksums to say so, only a strict draft has `flow`."""
    found = checksums_in(text)
    return Depth(found.strict, found.portable) if found else Depth("flow" in data)


def corrections_of(data: Mapping[str, Any]) -> list[Correction]:
    given = data.get(CORRECTIONS)
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


Settled = frozenset[str] | Literal[True]
"""The codes of the flags that are decided, so that the draft no longer doubts the source there; or all."""
Drafter = Callable[[Sequence[Correction], Depth, Settled], dict[str, Any]]
"""Gives the draft of a source as some corrections leave it, as the values that reading it would give."""


def drafter_of(source: Document, limits: Limits = DEFAULT_LIMITS) -> Drafter:
    def draft(corrections: Sequence[Correction], depth: Depth, settled: Settled) -> dict[str, Any]:
        return drafted_values(corrected(source, corrections)[0], depth, settled, limits)

    return draft


def drafted_values(key: Document, depth: Depth, settled: Settled, limits: Limits) -> dict[str, Any]:
    draft = draft_spec(key, strict=depth.strict, portable=depth.portable, settled=settled)
    values: dict[str, Any] = YamlEditor(draft.text, limits).value()
    return values


def _flag_codes(data: Mapping[str, Any]) -> frozenset[str]:
    flags = data.get(FLAGS) if isinstance(data.get(FLAGS), list) else ()
    return frozenset(str(flag.get("code")) for flag in flags or () if isinstance(flag, dict))


def _settled_in(editor: YamlEditor, once_open: Collection[str]) -> Settled:
    """A flag is settled once it is deleted or kept as a comment."""
    if editor.value(("reviewed_by",)):
        return True
    return frozenset([*re.findall(rf"# {KEPT} (\w+)", editor.text), *once_open]) - _flag_codes(editor.value())


def updated(
    text: str,
    draft: Drafter,
    corrections_in: Callable[[str], list[Correction]],
    limits: Limits = DEFAULT_LIMITS,
    *,
    deeper: Depth | None = None,
    before: str | None = None,
) -> str:
    """The spec with its drafted entries made anew from the corrected source, and all else as it was.

    `corrections_in` reads a text's corrections as loading it does, to which `text: 2024` is text.
    `before` is the spec as it stood before one decision in review. Then only what that decision changes is
    added, so a spec that was written by hand does not fill up with a draft.
    """
    editor = YamlEditor(text, limits)
    earlier = editor if before is None else YamlEditor(before, limits)
    ours, recorded, depth = editor.spelt(), checksums_in(text), depth_of(text, editor.value())
    sums = recorded.entries if recorded else frozenset()
    corrections = corrections_in(text)
    followed = corrections if before is None else corrections_in(before)
    if recorded or before is None:
        followed = [each for each in followed if of_value(CORRECTIONS, each) in sums]
    # The drafts that the spec may have started from tell of the lines that have no checksum of their own.
    starts = [draft(followed, depth, frozenset())]
    once_open = {code for code in _flag_codes(starts[0]) if of_name(f"{FLAGS}.{code}") in sums}
    once_open |= _flag_codes(earlier.value())
    if was_settled := _settled_in(earlier, once_open):
        starts.append(draft(followed, depth, was_settled))
    update = _Update(starts, sums, is_one_step=before is not None)
    if recorded is None and FLAGS in ours:
        update.known |= _drafted_by_another_release(ours, draft(followed, depth, True))

    settled = _settled_in(editor, once_open)
    theirs = draft(corrections, depth, settled)
    if corrections != followed:
        ours = update.following(ours, starts[-1], theirs)
    if (
        deeper
        and (wanted := Depth(deeper.strict or depth.strict, deeper.portable or depth.portable)) != depth
    ):
        depth, theirs = wanted, draft(corrections, wanted, settled)
    still_open = [flag for flag in theirs[FLAGS] if settled is not True and flag["code"] not in settled]
    rewrite(editor, _with_unique_ids(update.of_spec(ours, {**theirs, FLAGS: still_open})))
    if recorded is None and before is not None and FLAGS not in ours:
        return editor.text
    entries = entry_checksums({**theirs, CORRECTIONS: corrections})
    if recorded and editor.text == text and (depth.strict, depth.portable, entries) == recorded[:3]:
        return text
    checksums = Checksums(depth.strict, depth.portable, entries)
    return with_checksums(editor.text, checksums, "draft" if is_untouched(text) else "edited")


class _Update:
    """Decides between a spec's values and a new draft's."""

    def __init__(
        self, starts: Sequence[Mapping[str, Any]], sums: frozenset[str], *, is_one_step: bool
    ) -> None:
        self.known = sums.union(*(entry_checksums(each, every_line=True) for each in starts))
        """The checksums of what tagcorpus wrote, which may be replaced."""
        lists = [
            (name, value) for each in starts for name, value in parts_of(each) if isinstance(value, list)
        ]
        recorded = [(name, value) for name, value in lists if of_value(name, value) in sums]
        lines = (of_value(entry_name(name, line), line) for name, value in recorded for line in value)
        self._offered = self.known if is_one_step else sums.union(lines)
        """Those of what the spec once had, so that a person deleted it if it is gone."""
        self._known_by_line = {name for name, _ in (recorded if sums and not is_one_step else lists)}

    def following(
        self, ours: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> dict[str, Any]:
        """In an entry that a person changed, the keys that they left alone follow new corrections.

        Otherwise one edit to a table's entry would keep a corrected header row from ever being asserted.
        """
        found = dict(ours)
        for name, entries in ours.items():
            drafts = [each.get(name) for each in (before, after)]
            if name in (FLAGS, "flow") or not all(isinstance(each, list) for each in (entries, *drafts)):
                continue
            olds, news = (_twins(entries, each or []) for each in drafts)
            found[name] = [
                _with_changes(entry, olds[at], news[at])
                if at in olds
                and at in news
                and not self._is_drafted(name, entry)
                and of_value(entry_name(name, olds[at]), olds[at]) in self._offered
                else entry
                for at, entry in enumerate(entries)
            ]
        return found

    def of_spec(self, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
        theirs = {key: value for key, value in theirs.items() if key not in HEADER_KEYS}
        own = {key: ours[key] for key in ours if key in (*HEADER_KEYS, CORRECTIONS)}
        keys = in_both_orders(list(ours), [*(key for key in ours if key in HEADER_KEYS), *theirs])
        found = {
            key: own[key] if key in own else self._value(key, ours.get(key, ABSENT), theirs.get(key, ABSENT))
            for key in keys
        }
        return {key: value for key, value in found.items() if value is not ABSENT}

    def _value(self, name: str, ours: Any, theirs: Any) -> Any:
        if ours is ABSENT:
            return ABSENT if of_name(name) in self._offered or (name == FLAGS and not theirs) else theirs
        if of_value(name, ours) in self.known:
            return theirs
        is_section = "." not in name
        if is_section and isinstance(ours, dict):
            return self._of_mapping(name, ours, theirs)
        if not isinstance(ours, list) or not (isinstance(theirs, list) or theirs is ABSENT):
            return ours
        lines = [] if theirs is ABSENT else theirs
        if not is_section or name == "flow" or len(lines) > MOST_ENTRIES:
            # One sequence, which can be taken line by line only if its drafted lines can be told.
            told = name in self._known_by_line or (is_section and len(lines) <= MOST_ENTRIES)
            if not (told and any(self._is_drafted(name, line) for line in ours)):
                return ours
        entries = self._of_entries(name, ours, lines)
        return ABSENT if ours and not entries and theirs is ABSENT else entries

    def _is_drafted(self, name: str, entry: Any) -> bool:
        return of_value(entry_name(name, entry), entry) in self.known

    def _of_mapping(self, name: str, ours: dict[str, Any], theirs: Any) -> Any:
        if isinstance(theirs, list):  # The long form, as of an advisory `flow`.
            return {
                key: self._value(name, item, theirs) if isinstance(item, list) else item
                for key, item in ours.items()
            }
        theirs = theirs if isinstance(theirs, dict) else {}
        found = {
            key: self._value(f"{name}.{key}", ours.get(key, ABSENT), theirs.get(key, ABSENT))
            for key in in_both_orders(list(ours), list(theirs))
        }
        left = {key: value for key, value in found.items() if value is not ABSENT}
        return left if set(left) - set(COMMON_KEYS) or left == ours else ABSENT

    def _of_entries(self, name: str, ours: list[Any], theirs: list[Any]) -> list[Any]:
        present, names = set(map(as_key, ours)), {entry_name(name, each) for each in ours}
        found = []
        for here, there in paired(ours, theirs, least=1):
            if here is not None and not self._is_drafted(name, ours[here]):
                found.append(ours[here])
            elif there is not None:
                entry, own_name = theirs[there], entry_name(name, theirs[there])
                deleted = of_value(own_name, entry) in self._offered and as_key(entry) not in present
                deleted |= own_name != name and own_name not in names and of_name(own_name) in self._offered
                if here is not None or not deleted:
                    found.append(entry)
        return found


def _twins(ours: Sequence[Any], drafted: Sequence[Any]) -> dict[int, dict[str, Any]]:
    """The drafted mapping that each of ours stands for, by its index."""
    pairs = ((a, drafted[b]) for a, b in paired(ours, drafted, least=1) if a is not None and b is not None)
    return {at: twin for at, twin in pairs if isinstance(ours[at], dict) and isinstance(twin, dict)}


def _with_changes(ours: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Our entry, with the change from `old` to `new` in each key that still has its old value."""
    found = {}
    for key in in_both_orders(list(ours), list(new)):
        is_own = key == "id" or ours.get(key, ABSENT) != old.get(key, ABSENT)
        if (value := (ours if is_own else new).get(key, ABSENT)) is not ABSENT:
            found[key] = value
    return found


def _drafted_by_another_release(ours: Mapping[str, Any], draft: Mapping[str, Any]) -> set[str]:
    """The checksums of the values that say nothing but what today's draft of the same tree says."""
    today, known = dict(parts_of(draft)), set()
    for name, value in parts_of(ours):
        twin = today.get(name)
        if isinstance(value, list) and isinstance(twin, list):
            pairs = [(value[a], twin[b]) for a, b in paired(value, twin) if a is not None and b is not None]
            known |= {of_value(entry_name(name, old), old) for old, new in pairs if _says_no_more(old, new)}
    flags = ours[FLAGS] if isinstance(ours[FLAGS], list) else ()
    return known | {of_value(entry_name(FLAGS, flag), flag) for flag in flags}


def _says_no_more(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _says_no_more(value, new[key]) for key, value in old.items())
    return as_key(old) == as_key(new)


def _with_unique_ids(data: dict[str, Any]) -> dict[str, Any]:
    """A draft numbers its entries afresh, so one may meet the id of an entry that was kept."""
    for key, entries in data.items():
        if isinstance(entries, list):
            ids = Counter(
                each.get("id")
                for each in entries
                if isinstance(each, dict) and isinstance(each.get("id"), str)
            )
            for at in reversed(range(len(entries))):
                if isinstance(entries[at], dict) and ids[str(entries[at].get("id"))] > 1:
                    stem = entries[at]["id"].rstrip("0123456789")
                    ids[entries[at]["id"]] -= 1
                    free = next(f"{stem}{n}" for n in count(1) if f"{stem}{n}" not in ids)
                    ids[free] = 1
                    entries = data[key] = [*entries[:at], {**entries[at], "id": free}, *entries[at + 1 :]]
    return data
