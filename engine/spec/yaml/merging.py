"""Two versions of a spec side by side: pairing their entries, merging them, and editing one into the other."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.yaml.edits import YamlEditor

ABSENT: Any = object()
"""Stands for a key or an entry that one version does not have."""

_PAIR_WITHIN = 50
"""How far ahead an entry looks for its changed self."""


def as_key(value: Any) -> str:
    """Equal for equal values. Unlike `==` it tells `true` from `1`."""
    return "" if value is ABSENT else json.dumps(value, sort_keys=True)


def paired(
    ours: Sequence[Any], theirs: Sequence[Any], *, least: float = 0.5
) -> Iterator[tuple[int | None, int | None]]:
    """The indexes of each entry in both lists, in order. A changed entry is paired if it is `least` alike."""
    matcher = SequenceMatcher(None, [*map(as_key, ours)], [*map(as_key, theirs)], autojunk=False)
    for tag, start, stop, first, last in matcher.get_opcodes():
        if tag == "equal":
            yield from zip(range(start, stop), range(first, last), strict=True)
            continue
        for index in range(first, last):
            ahead = range(start, min(stop, start + _PAIR_WITHIN))
            twin = _most_like(theirs[index], ours, ahead)
            likeness = 0 if twin is None else _likeness(ours[twin], theirs[index])
            # A new entry may have taken the number of the one that now follows it.
            later = theirs[index + 1 : min(last, index + _PAIR_WITHIN)]
            if (
                twin is None
                or likeness < least
                or any(
                    _likeness(ours[twin], each) > likeness and _most_like(each, ours, ahead) == twin
                    for each in later
                )
            ):
                yield None, index
                continue
            yield from ((at, None) for at in range(start, twin))
            yield twin, index
            start = twin + 1
        yield from ((at, None) for at in range(start, stop))


def _most_like(entry: Any, ours: Sequence[Any], among: range) -> int | None:
    return max(among, key=lambda at: _likeness(ours[at], entry), default=None)


def _likeness(ours: Any, theirs: Any) -> float:
    """0 if one entry cannot be the other changed, 0.5 if it is only of the same form, and more the surer."""
    if isinstance(ours, list) and isinstance(theirs, list):
        return sum(bool(a == b) for a, b in zip(ours, theirs, strict=False))
    if not isinstance(ours, dict) or not isinstance(theirs, dict):
        short, long = (theirs, ours) if isinstance(ours, dict) else (ours, theirs)
        return isinstance(long, dict) and isinstance(short, str) and short in long.values()
    if "code" in ours and "code" in theirs:
        return 2 if ours["code"] == theirs["code"] else 0
    if ours.get("page", theirs.get("page")) != theirs.get("page", ours.get("page")):
        return 0
    has_same_id = "id" in ours and all(ours.get(key) == theirs.get(key) for key in ("id", "pages"))
    ours, theirs = (
        {k: v for k, v in each.items() if k not in (*COMMON_KEYS, "role")} for each in (ours, theirs)
    )
    shared = sum(value in theirs.values() for value in ours.values() if not isinstance(value, bool))
    if ours.keys() == theirs.keys() and len(ours) == 1:
        (mine,), (other,) = ours.values(), theirs.values()
        return shared + (0.5 if isinstance(mine, str) else 1 + _likeness(mine, other))
    return has_same_id + (shared if 2 * shared >= min(len(ours), len(theirs)) else 0)


def in_both_orders(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Our keys, with each that only they have after the one that it follows there."""
    keys, place = list(ours), 0
    for key in theirs:
        if key not in keys:
            keys.insert(place, key)
        place = max(place, keys.index(key) + 1)
    return keys


def merged(base: Any, ours: Any, theirs: Any, *, theirs_win: bool = False) -> Any:
    """What both made of `base`, in our order. Where they changed one value in different ways, ours stands."""
    if as_key(theirs) in (as_key(base), as_key(ours)):
        return ours
    if as_key(ours) == as_key(base):
        return theirs
    winner = theirs if theirs_win else ours
    if all(isinstance(each, list) or each in (ABSENT, None) for each in (base, ours, theirs)):
        old, own, other = (each if isinstance(each, list) else [] for each in (base, ours, theirs))
        if not any(isinstance(item, int | float) for item in (*old, *own, *other)):
            return _merged_lists(old, own, other, theirs_win) or (
                winner if winner is ABSENT or not winner else []
            )
    if isinstance(ours, dict) and isinstance(theirs, dict):
        start = base if isinstance(base, dict) else {}
        found = {
            key: merged(*(each.get(key, ABSENT) for each in (start, ours, theirs)), theirs_win=theirs_win)
            for key in in_both_orders(list(ours), list(theirs))
        }
        # `{H2: x}` made `{H1: x}` by one and `{H3: x}` by the other is a conflict, not both.
        renamed = [
            set(each) - set(start) for each in (ours, theirs) if set(start) - set(each) and len(start) < 3
        ]
        if len(renamed) < 2 or not all(renamed) or renamed[0] == renamed[1]:
            return {key: value for key, value in found.items() if value is not ABSENT}
    return winner


def _merged_lists(base: list[Any], ours: list[Any], theirs: list[Any], theirs_win: bool) -> list[Any]:
    """All that either added is kept, and what both added is kept once."""
    became: list[dict[int, Any]] = [{}, {}]
    added: dict[int, list[tuple[int, Any]]] = {}
    for side, items in enumerate((ours, theirs)):
        before = 0
        for old, new in paired(base, items):
            if old is not None:
                before = old + 1
                became[side][old] = ABSENT if new is None else items[new]
            elif new is not None:
                added.setdefault(before, []).append((side, items[new]))
    both = Counter(as_key(item) for items in added.values() for side, item in items if not side)
    result = []
    for at in range(len(base) + 1):
        for side, item in added.get(at, ()):
            if side and both[as_key(item)]:
                both[as_key(item)] -= 1
            else:
                result.append(item)
        if at < len(base):
            result.append(merged(base[at], became[0][at], became[1][at], theirs_win=theirs_win))
    return [item for item in result if item is not ABSENT]


def rewrite(editor: YamlEditor, value: dict[str, Any]) -> None:
    """Edit a text until it reads as `value`. Lines that need no change stay, and so does every comment."""
    before = editor.comments()
    _rewrite(editor, (), value)
    restore_comments(editor, before)


def restore_comments(editor: YamlEditor, comments: Sequence[tuple[str, str]]) -> None:
    """Add those that the text lacks, each above the top key that it stood at."""
    present = Counter(remark for _, remark in editor.comments())
    for key, remark in comments:
        present[remark] -= 1
        if present[remark] < 0:
            editor.comment(key if editor.has((key,)) else next(reversed(editor.value())), remark)


def _rewrite(editor: YamlEditor, path: KeyPath, new: Any) -> None:
    old = editor.value(path)
    if as_key(old) == as_key(new):
        return
    if len(path) == 1 and editor.is_as_drafted(str(path[0])):
        editor.set_section(str(path[0]), new)
    elif isinstance(old, dict) and isinstance(new, dict) and (not path or set(old) & set(new)):
        previous = None
        for key, value in new.items():
            if key in old:
                _rewrite(editor, (*path, key), value)
            else:
                editor.set((*path, key), value, after=previous)
            previous = key
        for key in [key for key in old if key not in new]:
            editor.remove((*path, key))
    elif (
        isinstance(old, list)
        and isinstance(new, list)
        and not all(isinstance(n, int | float) for n in old + new)
    ):
        at = 0
        for here, there in paired(old, new):
            if there is None:
                editor.remove((*path, at))
                continue
            if here is None:
                editor.insert(path, at, new[there])
            else:
                _rewrite(editor, (*path, at), new[there])
            at += 1
    else:
        editor.set(path, new)
