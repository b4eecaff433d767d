"""The rules for the keys that are no check, beyond their schema."""

import datetime
from collections.abc import Iterator
from typing import Any

from tagcorpus.engine.ir import Diagnostic
from tagcorpus.engine.regexes import lazy_regex
from tagcorpus.engine.spec.protection import REVIEW_KEYS, names_nobody
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.wording import shown

SPEC_VERSION = 1

_DAY = lazy_regex(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def version_error(source: SpecSource) -> Diagnostic | None:
    """A spec of another version is not looked at further, since its keys may mean anything."""
    version = source.value.get("spec_version")
    if type(version) not in (int, float) or version == SPEC_VERSION:
        return None
    message = f"unknown spec_version {shown(version)}: this tagcorpus reads version {SPEC_VERSION}"
    hint = "upgrade tagcorpus" if version > SPEC_VERSION else f"write spec_version: {SPEC_VERSION}"
    return source.diagnostic(("spec_version",), "unknown-version", message, hint)


def review_errors(data: dict[str, Any], source: SpecSource) -> Iterator[Diagnostic]:
    if names_nobody(source):
        message = f"`reviewed_by` is the reviewer's name, and {shown(data['reviewed_by'])} is none"
        hint = "write null while it is not reviewed; a name that reads like this goes in quotes"
        yield source.diagnostic(("reviewed_by",), "bad-value", message, hint)
        return
    given = [key for key in REVIEW_KEYS if str(data.get(key) or "").strip()]
    if len(given) == 1:
        (missing,) = set(REVIEW_KEYS) - set(given)
        message = f"half a review: `{given[0]}` is set and `{missing}` is not"
        yield source.diagnostic((given[0],), "half-review", message, "set both, or neither")
    elif not given:
        for key in REVIEW_KEYS:
            if isinstance(data.get(key), str) and data[key]:
                yield source.diagnostic((key,), "empty-value", f"`{key}` is blank", "write null")
    day = data.get("reviewed_at")
    if isinstance(day, str) and day.strip() and not _is_day(day):
        message = f"`reviewed_at` must be a real date, not {shown(day)}"
        yield source.diagnostic(("reviewed_at",), "bad-value", message, "write it as YYYY-MM-DD")


def _is_day(text: str) -> bool:
    """A time of day may follow, as YAML libraries write it."""
    try:
        datetime.datetime.fromisoformat(text)
    except ValueError:
        return False
    return _DAY.match(text) is not None
