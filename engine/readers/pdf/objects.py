"""Values out of pikepdf objects. A value of the wrong type reads as absent."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String

Entries = dict[str, Any]
"""A dictionary's values by key, with the slash."""

_LARGEST = 1e15


def entries(value: Any) -> Entries:
    """A dictionary, or a stream's dictionary."""
    return dict(value.items()) if isinstance(value, Dictionary | Stream) else {}


def named_entries(value: Any) -> Entries:
    """For keys that names will be looked up among: read as `name` reads them, where they are not UTF-8."""
    return {
        _latin_if_need_be(key.encode(errors="surrogateescape")): found
        for key, found in entries(value).items()
    }


def items(value: Any) -> list[Any]:
    """An array's members; anything else stands for an array of itself."""
    if value is None:
        return []
    return list(value) if isinstance(value, Array) else [value]


def name(value: Any) -> str | None:
    """A name, without its slash."""
    if not isinstance(value, Name):
        return None
    try:
        return str(value)[1:]
    except UnicodeDecodeError:
        return decode_name(value.unparse())


def _unescape_name(written: bytes) -> bytes:
    first, *rest = written.split(b"#")
    parts = [first]
    for part in rest:
        try:
            parts.append(bytes([int(part[:2], 16)]) + part[2:])
        except ValueError:
            parts.append(b"#" + part)
    return b"".join(parts)


def decode_name(written: bytes) -> str:
    """A name as it is written in a file, to text without the slash."""
    return _latin_if_need_be(_unescape_name(written)[1:])


def _latin_if_need_be(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def text(value: Any) -> str | None:
    return decode_text(bytes(value)) if isinstance(value, String) else None


def decode_text(data: bytes) -> str:
    """A text string, without the language escapes and closing NULs that some producers write."""
    if data[:2] in (b"\xfe\xff", b"\xff\xfe"):
        decoded = data.decode("utf-16", "replace")
    elif data[:3] == b"\xef\xbb\xbf":
        decoded = data[3:].decode("utf-8", "replace")
    else:
        return data.rstrip(b"\0").decode("pdfdoc_pikepdf", "replace")
    if decoded.count("\x1b") > 1:
        decoded = "".join(decoded.split("\x1b")[::2])
    return decoded.rstrip("\0")


def number(value: Any, default: float = 0.0) -> float:
    if type(value) in (int, Decimal, float) and -_LARGEST < value < _LARGEST:
        return float(value)
    return default


def integer(value: Any) -> int | None:
    if type(value) is int:
        return value
    return int(value) if isinstance(value, Decimal) and value.is_finite() and value == int(value) else None


def numbers(value: Any, count: int) -> tuple[float, ...] | None:
    """The first `count` members of an array of numbers."""
    found = items(value)[:count]
    if len(found) < count or not all(type(member) in (int, Decimal) for member in found):
        return None
    return tuple(map(number, found))


def object_number(value: Any) -> int:
    """0 for a direct object."""
    return value.objgen[0] if isinstance(value, Dictionary | Stream | Array) else 0


def ancestry(value: Any, depth: int = 256) -> Iterator[Entries]:
    """A dictionary, then each /Parent above it."""
    seen: set[int] = set()
    while isinstance(value, Dictionary) and depth and object_number(value) not in seen:
        if value.is_indirect:
            seen.add(object_number(value))
        found = entries(value)
        yield found
        value, depth = found.get("/Parent"), depth - 1


def tree_pairs(root: Any, key: str) -> Iterator[tuple[Any, Any]]:
    """The pairs of a name tree (`/Names`) or number tree (`/Nums`), however it is sorted or looped."""
    stack, seen = [root], {0}
    while stack:
        node = stack.pop()
        found = entries(node)
        kids = found.get("/Kids")
        own = {object_number(node), object_number(kids)} - {0}
        if own & seen:
            continue
        seen |= own
        flat = items(found.get(key))
        yield from zip(flat[::2], flat[1::2], strict=False)
        stack.extend(reversed(items(kids)))
