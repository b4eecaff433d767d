"""A draft's last line, by which tagcorpus later tells what it wrote from what a person wrote or changed."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from tagcorpus.engine.spec.yaml.merging import as_key

HEADER_KEYS = ("spec_version", "doc", "type", "source", "reviewed_by", "reviewed_at", "pipeline")
MOST_ENTRIES = 60
"""A longer list has one checksum, not one for each entry."""

_LINE = re.compile(
    r"^# tagcorpus draft v1, (default|strict)(, portable)?, checksums: ([\w-]{8}) ?([\w-]*)[ \t]*(?:\n|\Z)",
    re.MULTILINE | re.ASCII,
)
_NUMBERED_ID = re.compile(r"[a-z_.]+-\d+")


class Checksums(NamedTuple):
    strict: bool
    portable: bool
    entries: frozenset[str]
    """Of each value that was drafted, and of each name under which something was."""
    whole: str = ""
    """Of the whole text, and of how it came about."""

    @property
    def line(self) -> str:
        depth = ("strict" if self.strict else "default") + ", portable" * self.portable
        return f"# tagcorpus draft v1, {depth}, checksums: {self.whole} {''.join(sorted(self.entries))}\n"


def _digest(text: str, size: int) -> str:
    return urlsafe_b64encode(blake2b(text.encode(errors="replace"), digest_size=size).digest()).decode()


def of_name(name: str) -> str:
    return _digest(name, 3)


def of_value(name: str, value: Any) -> str:
    """The number in a drafted id shifts with the entries before it, and is no part of the entry."""
    if isinstance(value, dict) and _NUMBERED_ID.fullmatch(str(value.get("id"))):
        value = {key: item for key, item in value.items() if key != "id"}
    return _digest(f"{name}={as_key(value)}", 3)


def entry_name(section: str, entry: Any) -> str:
    """An invariant goes by its check and a flag by its code. Other entries share their section's name."""
    if section == "invariants" and isinstance(entry, dict) and entry:
        return f"{section}.{next(iter(entry))}"
    return f"{section}.{entry['code']}" if isinstance(entry, dict) and "code" in entry else section


def parts_of(data: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each section of a spec, and each member of one that is a mapping, by name."""
    for key, value in data.items():
        if key not in HEADER_KEYS and (value or key != "corrections"):
            yield key, value
            if isinstance(value, dict):
                yield from ((f"{key}.{member}", item) for member, item in value.items())


def entry_checksums(data: Mapping[str, Any], *, every_line: bool = False) -> frozenset[str]:
    """`data` has text for keys, as a spec that was read has."""
    parts = list(parts_of(data))
    for name, value in parts.copy():
        is_short = "." not in name and isinstance(value, list) and len(value) <= MOST_ENTRIES
        if isinstance(value, list) and (every_line or is_short or name == "corrections"):
            parts += [(entry_name(name, entry), entry) for entry in value]
    return frozenset(each for name, value in parts for each in (of_name(name), of_value(name, value)))


def checksums_in(text: str) -> Checksums | None:
    """None for a spec that was written by hand, or drafted by a release that left no checksums."""
    match = _LINE.search(text)
    if match is None:
        return None
    depth, portable, whole, entries = match.groups()
    return Checksums(depth == "strict", bool(portable), frozenset(re.findall("....", entries)), whole)


def without_checksums(text: str) -> str:
    return _LINE.sub("", text)


def with_checksums(text: str, checksums: Checksums, state: Literal["draft", "beside", "edited"]) -> str:
    """`beside` is for the update of a reviewed spec: it holds a person's work, but so does that spec."""
    body = without_checksums(text)
    body += "\n" * (not body.endswith("\n"))
    return body + checksums._replace(whole=_digest(state + body, 6)).line


def is_untouched(text: str, *, beside: bool = False) -> bool:
    """Whether tagcorpus wrote every character. `text` has line feeds only, as `decode_text` gives it."""
    checksums, state = checksums_in(text), "beside" if beside else "draft"
    return checksums is not None and checksums.whole == _digest(state + without_checksums(text), 6)
