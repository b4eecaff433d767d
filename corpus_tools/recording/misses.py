"""Saying how a call differs from the nearest recording."""

import json
import os
import re
from collections.abc import Iterable
from typing import Any

from tagcorpus.corpus_tools.recording.calls import BLOB_DIGEST, Call, Path, Refusal, leaves
from tagcorpus.engine.text import quoted

IMAGE = "an image"
MODEL_FIELDS = ("model", "modelid", "modelname")
TOKEN_LIMIT_FIELDS = (
    "maxtokens",
    "maxoutputtokens",
    "maxcompletiontokens",
    "maxnewtokens",
    "maxtokenstosample",
    "maxtokencount",
    "maxgenlen",
)
# The outermost field that is listed names the part.
_PARTS = {
    **dict.fromkeys(MODEL_FIELDS, "the model"),
    **dict.fromkeys((*TOKEN_LIMIT_FIELDS, "budgettokens"), "the token limit"),
    **dict.fromkeys(("system", "systemprompt"), "the system prompt"),
    **dict.fromkeys(("messages", "prompt", "inputtext"), "the prompt"),
    **dict.fromkeys(("toolconfig", "tools", "toolchoice"), "the tool schema"),
    **dict.fromkeys(("schema", "textformat", "outputformat", "responseformat"), "the schema"),
    "temperature": "the temperature",
    "featuretypes": "the feature list",
}
_ABSENT = object()
_CONTEXT = 200

Differences = dict[str, list[tuple[Any, Any]]]
"""For each part that differs, its recorded and its present values."""


def plain_name(field: object) -> str:
    """`maxTokens` and `max_tokens` are one field."""
    return re.sub(r"[_-]", "", str(field)).lower()


def explain_miss(call: Call, recorded: Iterable[Call], without_any: str) -> Refusal:
    """`recorded` has the likelier ones first, and `without_any` is the reason if it is empty."""
    present = _values(call)
    compared = [(other, _compare(other, call, present)) for other in recorded]
    if compared:
        _, differences = min(compared, key=lambda pair: _distance(call, *pair))
        reason = _describe(differences)
    else:
        reason = without_any
    prompt = call.prompt
    subject = f"{call.title} with the prompt {prompt}" if prompt else call.title
    return Refusal(f"replay miss: {subject}: {reason}; run with --mode record")


def _values(call: Call) -> dict[Path, Any]:
    # JSON tells true from 1, as the key does, and Python does not.
    return {path: json.dumps(v) if isinstance(v, bool) else v for path, v in leaves(call.request)}


def _compare(old: Call, new: Call, present: dict[Path, Any]) -> Differences:
    differences: Differences = {}
    if (old.service, old.operation) != (new.service, new.operation):
        differences["the operation"] = [(old.operation, new.operation)]
    recorded = _values(old)
    for path in {**recorded, **present}:
        before, after = recorded.get(path, _ABSENT), present.get(path, _ABSENT)
        if before != after:
            differences.setdefault(_part(path, before, after), []).append((before, after))
    if old.model != new.model:
        differences["the model"] = [(old.model, new.model)]
    return differences


def _part(path: Path, before: Any, after: Any) -> str:
    if path and path[-1] == BLOB_DIGEST:
        return IMAGE if str(before if after is _ABSENT else after).startswith("image") else "a file's content"
    names = [str(step) for step in path if isinstance(step, str)]
    known = next((_PARTS[name] for name in map(plain_name, names) if name in _PARTS), None)
    return known or ".".join(names[:3]) or "the request"


def _distance(call: Call, other: Call, differences: Differences) -> tuple[bool, bool, int, float]:
    from rapidfuzz.distance import Indel

    unlike = sum(
        Indel.normalized_distance(*_from_first_difference(before, after))
        if isinstance(before, str) and isinstance(after, str) and part != IMAGE
        # A changed image is less likely than a changed word, when each page has its own of both.
        else 1.0
        for part, pairs in differences.items()
        for before, after in pairs
    )
    return other.service != call.service, other.operation != call.operation, len(differences), unlike


def _from_first_difference(before: str, after: str) -> tuple[str, str]:
    start = max(len(os.path.commonprefix([before, after])) - _CONTEXT, 0)  # noqa: RUF071 (texts, not paths)
    return before[start : start + 2 * _CONTEXT], after[start : start + 2 * _CONTEXT]


def _describe(differences: Differences) -> str:
    if list(differences) == [IMAGE]:
        return "only an image differs from the nearest recording, so a new renderer may be the cause"
    parts = [f"{part}{_change(part, pairs)}" for part, pairs in list(differences.items())[:5]] or ["its form"]
    listed = " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)
    return f"{listed} {'differ' if len(parts) > 1 else 'differs'} from the nearest recording"


def _change(part: str, pairs: list[tuple[Any, Any]]) -> str:
    """Both values, where they are settings and so cannot be a document's text."""
    (before, after), *others = pairs
    if part in ("the model", "the operation"):
        return f" (was {quoted(str(before), 120)})"
    if others or not all(value is _ABSENT or isinstance(value, int | float) for value in (before, after)):
        return ""
    return " (was {}, now {})".format(*("unset" if value is _ABSENT else value for value in (before, after)))
