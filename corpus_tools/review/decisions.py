"""What a reviewer can decide about an assertion or a flag, as edits of the spec's text."""

import re
from typing import Any

from tagcorpus.corpus_tools.drafting.checksums import HEADER_KEYS
from tagcorpus.corpus_tools.drafting.updating import CORRECTIONS, FLAGS, KEPT
from tagcorpus.engine.evaluation.check import Schema
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.evaluation.shapes import COMMON_KEYS
from tagcorpus.engine.ir import KeyPath, value_at
from tagcorpus.engine.spec.yaml.edits import EditError, YamlEditor
from tagcorpus.engine.text import collapse

_OUTLINE_OPTIONS = ("allow_missing", "allow_extra", "level_tolerance")
_NOT_IN_A_COMMENT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def entry_of(path: KeyPath) -> KeyPath:
    """What a reviewer edits or deletes for the assertion at `path`."""
    if path[0] == "invariants" and len(path) == 3:
        return path[:2]
    return path[:-1] if len(path) > 1 and path[-1] == _long_form_key(path[:-1]) else path


def advisory_scope(data: Any, entry: KeyPath) -> KeyPath:
    """What takes `advisory` for an entry: itself, or the mapping that it shares with others."""
    schema = _schema_at(entry)
    is_by_page, is_pattern = "propertyNames" in schema, list(schema.get("properties", ())) == ["matches"]
    is_mapping = isinstance(value_at(data, entry), dict) and not is_by_page
    if (is_mapping or _long_form_key(entry)) and not is_pattern:
        return entry
    around = (entry[:depth] for depth in range(len(entry) - 1, 0, -1))
    return next((path for path in around if isinstance(value_at(data, path), dict)), entry)


def _schema_at(path: KeyPath) -> Schema:
    path = path[2:] if path[0] == "invariants" and len(path) > 2 else path
    check = default_registry().checks.get(str(path[0]))
    schema = check.schema if check else {}
    for step in path[1:]:
        inner = schema.get("items") if isinstance(step, int) else schema.get("properties", {}).get(step)
        schema = inner if isinstance(inner, dict) else {}
    return schema


def _long_form_key(path: KeyPath) -> str | None:
    """For what may be written bare or as a mapping, the key that holds the bare form: `that`, `blocks`."""
    schema = _schema_at(path)
    kinds, required = schema.get("type"), schema.get("required", ())
    return required[0] if isinstance(kinds, list) and "object" in kinds and len(required) == 1 else None


def make_advisory(editor: YamlEditor, entry: KeyPath) -> None:
    make_required(editor, entry)
    scope = advisory_scope(editor.value(), entry)
    value = editor.value(scope)
    if not isinstance(value, dict):
        if key := _long_form_key(scope):
            editor.wrap(scope, key, {"advisory": True})
        elif value is True:
            editor.set(scope, {"advisory": True})
        else:
            raise EditError(f"`{scope[0]}` is written in a form that takes no `advisory`")
        return
    # It reads best near the top, and a long list must not push it out of sight.
    editor.set((*scope, "advisory"), True, after="id" if len(value) > 5 else None)


def make_required(editor: YamlEditor, entry: KeyPath) -> None:
    inner = [(*entry, name) for name in editor.value(entry) or ()] if _is_invariant(entry) else []
    for path in [*inner, *(entry[:depth] for depth in range(len(entry), 0, -1))]:
        if not editor.has((*path, "advisory")):
            continue
        if list(editor.value(path)) == ["advisory"]:
            editor.set(path, True)
            continue
        editor.remove((*path, "advisory"))
        if path != entry[: len(path)] or len(path) == len(entry):
            continue
        # The mark covered a whole list of entries, and the others stay as they were.
        for index, other in enumerate(editor.value(entry[:-1]) if isinstance(entry[-1], int) else ()):
            if index != entry[-1] and isinstance(other, dict) and "advisory" not in other:
                editor.set((*entry[:-1], index, "advisory"), True)


def _is_invariant(path: KeyPath) -> bool:
    return len(path) == 2 and path[0] == "invariants"


def delete(editor: YamlEditor, entry: KeyPath) -> None:
    """What is left with nothing to say goes too."""
    editor.remove(entry)
    parent = entry[:-1]
    if not parent or parent == (FLAGS,):
        return
    rest = editor.value(parent)
    if not rest or (isinstance(rest, dict) and set(rest) <= {*COMMON_KEYS, *_OUTLINE_OPTIONS}):
        delete(editor, parent)


def add_entry(editor: YamlEditor, path: KeyPath, value: Any, index: int | None = None) -> None:
    """To a list, which is made if the spec has none."""
    if editor.value(path) is None:
        set_key(editor, path, [value])
    else:
        editor.insert(path, len(editor.value(path)) if index is None else index, value)


def set_key(editor: YamlEditor, path: KeyPath, value: Any) -> None:
    """A new key of the header joins the header, `corrections` follows it, and any other stands before the flags."""
    keys = list(editor.value()) if len(path) == 1 else []
    if path[0] in HEADER_KEYS:
        keys = [key for key in keys if key in HEADER_KEYS[: HEADER_KEYS.index(str(path[0]))]]
    elif path[0] == CORRECTIONS:
        keys = [key for key in keys if key in HEADER_KEYS]
    elif FLAGS in keys:
        keys = keys[: keys.index(FLAGS)]
    editor.set(path, value, after=keys[-1] if keys else None)


def keep_flag(editor: YamlEditor, entry: KeyPath) -> None:
    """It stays on record as a comment: a reviewed spec has no open flags."""
    if len(entry) != 2 or entry[0] != FLAGS or not editor.has(entry):
        raise EditError("there is no such flag")
    editor.comment(FLAGS, kept_remark(editor.value(entry)))
    editor.remove(entry)


def kept_remark(flag: Any) -> str:
    fields = flag if isinstance(flag, dict) else {"code": flag}
    where = f" on p{fields['page']}" if fields.get("page") else ""
    said = f": {fields['message']}" if fields.get("message") else ""
    return _NOT_IN_A_COMMENT.sub("\ufffd", collapse(f"{KEPT} {fields.get('code')}{where}{said}"))
