"""How a spec differs from another version of it, in steps that can be taken one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from tagcorpus.corpus_tools.drafting.checksums import HEADER_KEYS
from tagcorpus.corpus_tools.drafting.updating import FLAGS
from tagcorpus.corpus_tools.review import decisions
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import KeyPath
from tagcorpus.engine.spec.protection import REVIEW_KEYS
from tagcorpus.engine.spec.source import path_name
from tagcorpus.engine.spec.yaml import values as yaml_values
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.spec.yaml.layout import Layout
from tagcorpus.engine.spec.yaml.merging import as_key, paired

_NEVER_DRAFTED = frozenset([*HEADER_KEYS, "tolerated", "assert", "corrections", "extends", "vars"])


class DifferenceJson(TypedDict):
    kind: str
    name: str
    path: KeyPath
    ours: str | None
    theirs: str | None


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Literal["add", "change", "remove"]
    path: KeyPath
    """In our spec. An added item goes to this index."""
    ours: Any = None
    theirs: Any = None

    def to_json(self) -> DifferenceJson:
        return {
            "kind": self.kind,
            "name": path_name(self.path),
            "path": self.path,
            "ours": None if self.kind == "add" else self._written(self.ours),
            "theirs": None if self.kind == "remove" else self._written(self.theirs),
        }

    def _written(self, value: Any) -> str:
        *_, outer, step = ("", *self.path)
        if isinstance(step, int):
            return "\n".join(line[len("- ") :] for line in yaml_values.block_item(str(outer), value))
        return "\n".join(yaml_values.block_member(str(step), value))


def from_draft(ours: YamlEditor, draft: YamlEditor) -> list[Difference]:
    """Less what only a person writes (the header, `assert`, ids and marks) and the flags already kept."""
    found = _Comparison(ours, draft, drafted=True).all()
    return [
        each for each in found if each.path[0] != FLAGS or decisions.kept_remark(each.theirs) not in ours.text
    ]


def between(ours: YamlEditor, theirs: YamlEditor) -> list[Difference]:
    """Every difference but those of the review fields."""
    return _Comparison(ours, theirs, drafted=False).all()


def take(editor: YamlEditor, difference: Difference, other_text: str) -> None:
    path = difference.path
    is_settled_flag = difference.kind == "remove" and path[:-1] == (FLAGS,)
    if is_settled_flag and decisions.kept_remark(difference.ours) in other_text:
        decisions.keep_flag(editor, path)
    elif difference.kind == "remove":
        # Only a whole section goes with its last entry: `exact: []` says something.
        (decisions.delete if len(path) == 2 else YamlEditor.remove)(editor, path)
    elif difference.kind == "add" and isinstance(path[-1], int):
        decisions.add_entry(editor, path[:-1], difference.theirs, path[-1])
    else:
        decisions.set_key(editor, path, difference.theirs)


class _Comparison:
    def __init__(self, ours: YamlEditor, theirs: YamlEditor, *, drafted: bool) -> None:
        self._ours, self._theirs, self._drafted = ours, theirs, drafted
        self._layout = Layout(theirs.source)
        self._ids = {each.get("id") for each in _mappings(ours.value()) if isinstance(each.get("id"), str)}

    def all(self) -> list[Difference]:
        skipped = _NEVER_DRAFTED if self._drafted else REVIEW_KEYS
        keys = dict.fromkeys([*self._theirs.value(), *self._ours.value()])
        return [each for key in keys if key not in skipped for each in self._member((key,), (key,))]

    def _member(self, here: KeyPath, there: KeyPath) -> Iterator[Difference]:
        ours, theirs = self._ours.value(here), self._theirs.value(there)
        is_section = len(here) == 1 and here[0] not in ("flow", "toc")
        if is_section and all(isinstance(each, list | None) for each in (ours, theirs)):
            yield from self._items(here, there)
        elif not self._ours.has(here):
            yield Difference("add", here, theirs=self._copy(there))
        elif not self._theirs.has(there):
            yield Difference("remove", here, ours)
        else:
            yield from self._values(here, there)

    def _values(self, here: KeyPath, there: KeyPath) -> Iterator[Difference]:
        ours, theirs = self._ours.value(here), self._theirs.value(there)
        if self._key(ours) == self._key(theirs):
            return
        if self._drafted and isinstance(ours, dict) and isinstance(theirs, list):
            inner = [key for key in ours if key not in COMMON_KEYS]
            if len(inner) == 1:  # The long form, as for an advisory `flow`.
                yield from self._values((*here, inner[0]), there)
                return
        # As in a diff of the two files, what they write on one line is taken whole.
        is_spread = len(there) == 1 or len(set(self._layout.lines(there))) > 1
        are_mappings = isinstance(ours, dict) and isinstance(theirs, dict)
        if are_mappings and (is_spread or (not self._drafted and set(ours) == set(theirs))):
            for key in dict.fromkeys([*theirs, *ours]):
                if not (self._drafted and key in COMMON_KEYS):
                    yield from self._member((*here, key), (*there, key))
        elif is_spread and isinstance(ours, list) and isinstance(theirs, list):
            yield from self._items(here, there)
        else:
            new = self._copy(there)
            yield Difference("change", here, ours, _with_marks(new, ours) if self._drafted else new)

    def _items(self, here: KeyPath, there: KeyPath) -> Iterator[Difference]:
        ours, theirs = self._ours.value(here) or [], self._theirs.value(there) or []
        at = 0
        for own, other in paired(
            *((_unmarked(ours), _unmarked(theirs)) if self._drafted else (ours, theirs))
        ):
            if own is None:
                yield Difference("add", (*here, at), theirs=self._copy((*there, other or 0)))
                continue
            at = own + 1
            if other is None:
                yield Difference("remove", (*here, own), ours[own])
            else:
                yield from self._values((*here, own), (*there, other))

    def _key(self, value: Any) -> str:
        return as_key(_unmarked(value) if self._drafted else value)

    def _copy(self, there: KeyPath) -> Any:
        value = yaml_values.as_spelt(self._theirs.value(there), self._layout.spot(there))
        if self._drafted and isinstance(value, dict) and str(value.get("id")) in self._ids:
            del value["id"]  # A draft numbers its entries afresh.
        return value


def _mappings(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _mappings(item)


def _unmarked(value: Any) -> Any:
    if isinstance(value, dict):
        rest = {key: _unmarked(item) for key, item in value.items() if key not in COMMON_KEYS}
        return rest if rest or not value else True
    return [_unmarked(item) for item in value] if isinstance(value, list) else value


def _with_marks(new: Any, old: Any) -> Any:
    """The new value with the ids and marks that the reviewer gave the old one."""
    if not isinstance(old, dict) or not (isinstance(new, dict) or new is True):
        return new
    inner = {key: _with_marks(item, old.get(key)) for key, item in ({} if new is True else new).items()}
    merged = {**inner, **{key: item for key, item in old.items() if key in COMMON_KEYS}}
    return {key: merged[key] for key in [*old, *merged] if key in merged} or new
