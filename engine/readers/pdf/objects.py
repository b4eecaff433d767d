"""Values out of pikepdf objects. A value of the wrong type reads as absent."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pikepdf import Array, Dictionary, Name, Stream, String

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.readers.pdf.matrices import IDENTITY, Matrix, transform_box
from tagcorpus.engine.readers.pdf.names import decode_name, latin_if_need_be

Entries = dict[str, Any]
"""A dictionary's values by key, with the slash."""

_LARGEST = 1e15


def entries(value: Any) -> Entries:
    """A dictionary, or a stream's dictionary."""
    return dict(value.items()) if isinstance(value, Dictionary | Stream) else {}


def named_entries(value: Any) -> Entries:
    """For keys that names will be looked up among: read as `name` reads them, where they are not UTF-8."""
    return {
        latin_if_need_be(key.encode(errors="surrogateescape")): found for key, found in entries(value).items()
    }


def items(value: Any) -> list[Any]:
    """An array's members; anything else stands for an array of itself."""
    if value is None:
        return []
    if not isinstance(value, Array):
        return [value]
    # pikepdf ends an iteration with an exception in C++, which takes as long as fetching so many by index.
    return list(value) if (count := len(value)) > 16 else [value[index] for index in range(count)]


def name(value: Any) -> str | None:
    """A name, without its slash."""
    if not isinstance(value, Name):
        return None
    try:
        return str(value)[1:]
    except UnicodeDecodeError:
        return decode_name(value.unparse())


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


def read_matrix(value: Any) -> Matrix:
    return numbers(value, 6) or IDENTITY


def read_box(value: Any, matrix: Matrix = IDENTITY) -> Box | None:
    corners = numbers(value, 4)
    return (
        None if corners is None else transform_box((corners[0], corners[1], corners[2], corners[3]), matrix)
    )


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
