"""CMaps: how a string splits into codes, and what each code stands for. Ranges are never expanded."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import Generic, TypeVar

from tagcorpus.engine.readers.pdf.tokens import string_bytes

T = TypeVar("T")

_TOKEN = re.compile(
    rb"<[0-9A-Fa-f\s]*+>|\((?:[^()\\]|\\.)*+\)?|%[^\r\n]*+|[\[\]]|/?[^\s<>\[\]()/%]++", re.DOTALL
)
_SECTIONS = {b"codespacerange": 2, b"bfchar": 2, b"cidchar": 2, b"bfrange": 3, b"cidrange": 3}
_MAX_CODESPACES = 100
_MAX_TARGET_BYTES = 512


class Ranges(Generic[T]):
    """Values for ranges of codes. Where ranges overlap, the one added last holds."""

    def __init__(self) -> None:
        self._added: list[tuple[int, int, int, T]] = []
        self._starts: list[int] = []
        self._owners: list[tuple[int, int, int, T] | None] = []

    def __bool__(self) -> bool:
        return bool(self._added)

    def add(self, low: int, high: int, value: T) -> None:
        if low <= high:
            self._added.append((-len(self._added), low, high, value))
            self._starts = []

    def find(self, code: int) -> tuple[T, int] | None:
        """The value of the range that holds a code, and how far into the range the code is."""
        if not self._starts:
            self._flatten()
        owner = self._owners[bisect_right(self._starts, code) - 1]
        return None if owner is None else (owner[3], code - owner[1])

    def _flatten(self) -> None:
        waiting = sorted(self._added, key=lambda added: -added[1])
        active: list[tuple[int, int, int, T]] = []
        self._starts = sorted({-1, *(edge for added in waiting for edge in (added[1], added[2] + 1))})
        self._owners = []
        for start in self._starts:
            while waiting and waiting[-1][1] <= start:
                heappush(active, waiting.pop())
            while active and active[0][2] < start:
                heappop(active)
            self._owners.append(active[0] if active else None)


class CMap:
    """An Encoding CMap or a ToUnicode one. Without a codespace, every code has two bytes."""

    def __init__(self) -> None:
        self.codespaces: list[tuple[bytes, bytes]] = []
        self.vertical = False
        self.parent: CMap | None = None
        self.parent_name: str | None = None
        self._cids: Ranges[int] = Ranges()
        self._texts: Ranges[bytes] = Ranges()
        self._code: re.Pattern[bytes] | None = None
        self._length: int | None = None

    def cid(self, code: int) -> int | None:
        found = self._cids.find(code)
        if found is None:
            return self.parent.cid(code) if self.parent else None
        return found[0] + found[1]

    def text(self, code: int) -> str | None:
        found = self._texts.find(code)
        if found is None:
            # Some producers write a ToUnicode with the operators of an Encoding.
            point = self._cids.find(code)
            if point is not None:
                return character(point[0] + point[1])
            return self.parent.text(code) if self.parent else None
        target, offset = found
        if offset:
            value = int.from_bytes(target) + offset
            target = value.to_bytes(max(len(target), (value.bit_length() + 7) // 8))
        return (b"\0" * (len(target) % 2) + target).decode("utf-16-be", "replace")

    def inherit(self, parent: "CMap") -> None:
        self.parent = parent
        self.codespaces = (self.codespaces + parent.codespaces)[:_MAX_CODESPACES]

    def split(self, string: bytes) -> list[bytes]:
        if self._code is None:
            shortest = min((len(low) for low, _ in self.codespaces), default=2)
            spaces = [_codespace_pattern(low, high) for low, high in sorted(self.codespaces, key=_length)]
            # A code that is in no codespace takes the length of one that its first byte fits.
            near = [
                _codespace_pattern(low[:1], high[:1]) + b"." * (len(low) - 1) for low, high in self.codespaces
            ]
            self._code = re.compile(b"|".join([*spaces, *near, b".{1,%d}" % shortest]), re.DOTALL)
        return self._code.findall(string)

    def codes(self, string: bytes) -> Sequence[int]:
        if self._length is None:
            lengths = set(map(_length, self.codespaces)) or {2}
            self._length = lengths.pop() if len(lengths) == 1 else 0
        if self._length == 1:
            return string
        if self._length == 2 and not len(string) % 2:
            return struct.unpack(f">{len(string) // 2}H", string)
        return [int.from_bytes(code) for code in self.split(string)]

    def add(self, section: bytes, entry: list[bytes | list[bytes]]) -> None:
        """One entry of a section, as tokens. Raises ValueError if it makes no sense."""
        first, last, target = entry[0], entry[-2], entry[-1]
        if isinstance(first, list) or isinstance(last, list):
            raise ValueError("an array is no code")
        low, high = _code(first), _code(last)
        if isinstance(target, list):
            for code, token in zip(range(low, high + 1), target, strict=False):
                self._texts.add(code, code, _target(token))
        elif section == b"codespacerange":
            bounds = string_bytes(first), string_bytes(target)
            if 0 < len(bounds[0]) == len(bounds[1]) <= 4 and len(self.codespaces) < _MAX_CODESPACES:
                self.codespaces.append(bounds)
        elif section.startswith(b"cid"):
            self._cids.add(low, high, _code(target))
        else:
            self._texts.add(low, high, _target(target))


class IdentityCMap(CMap):
    def cid(self, code: int) -> int | None:
        return code

    def text(self, code: int) -> str | None:
        return character(code)


def character(point: int) -> str | None:
    return chr(point) if 0 <= point < 0xD800 or 0xE000 <= point < 0x110000 else None


def parse_cmap(data: bytes) -> CMap:
    """What can be made of it: a code that a broken entry would have mapped stays unmapped."""
    cmap = CMap()
    tokens = (match[0] for match in _TOKEN.finditer(data) if match[0][0] != ord("%"))
    previous = b""
    for token in tokens:
        if token.startswith(b"begin") and token[5:] in _SECTIONS:
            for entry in _entries(tokens, _SECTIONS[token[5:]]):
                try:
                    cmap.add(token[5:], entry)
                except ValueError:
                    continue
        elif token == b"usecmap":
            cmap.parent_name = previous[1:].decode("latin-1")
        elif previous == b"/WMode":
            cmap.vertical = token == b"1"
        previous = token
    return cmap


def _entries(tokens: Iterator[bytes], size: int) -> Iterator[list[bytes | list[bytes]]]:
    entry: list[bytes | list[bytes]] = []
    array: list[bytes] | None = None
    for token in tokens:
        if token.startswith(b"end"):
            return
        if token == b"[":
            array = []
        elif array is None:
            entry.append(token)
        elif token == b"]":
            entry.append(array)
            array = None
        else:
            array.append(token)
        if len(entry) == size:
            yield entry
            entry = []


def _code(token: bytes) -> int:
    code = int.from_bytes(string_bytes(token)) if token[0] in b"<(" else int(token)
    if not 0 <= code < 2**32:
        raise ValueError("a code has at most four bytes")
    return code


def _target(token: bytes) -> bytes:
    if token[0] in b"<(":
        return string_bytes(token)[:_MAX_TARGET_BYTES]
    if token[0] != ord("/"):
        return _code(token).to_bytes(4).removeprefix(b"\0\0")
    from tagcorpus.engine.readers.pdf.fonts.encodings import glyph_text

    return (glyph_text(token[1:].decode("latin-1")) or "\0").encode("utf-16-be")


def _length(codespace: tuple[bytes, bytes]) -> int:
    return len(codespace[0])


def _codespace_pattern(low: bytes, high: bytes) -> bytes:
    return b"".join(rb"[\x%02x-\x%02x]" % (min(pair), max(pair)) for pair in zip(low, high, strict=True))
