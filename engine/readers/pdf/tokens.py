"""The syntax of content streams.

One regular expression matches a whole instruction. Its operands stay bytes until an operator needs them, so
they can key caches, and most are never parsed.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tagcorpus.engine.readers.pdf.names import decode_name

BROKEN = b"<broken>"
"""The operator where the syntax cannot be followed. Its operands say why, and nothing follows it."""

_REGULAR = rb"[^\0\t\n\f\r ()<>\[\]{}/%]"
_END = rb"(?!" + _REGULAR + rb")"
_HEX = rb"<[0-9A-Fa-f\0\t\n\f\r ]*+>"
_COMMENT = rb"%[^\r\n]*+"
_STRING_DEPTH = 2
_LISTED_AT_ONCE = 1 << 20


def _string_pattern() -> bytes:
    pattern = rb"\([^()\\]*+(?:\\.[^()\\]*+)*+\)"
    for _ in range(_STRING_DEPTH):
        pattern = rb"\([^()\\]*+(?:(?:\\.|" + pattern + rb")[^()\\]*+)*+\)"
    return pattern


_STRING = _string_pattern()
_PLAIN = rb"[-+.0-9\0\t\n\f\r \[\]]*+"
_OTHER = b"|".join(
    [rb"/" + _REGULAR + rb"*+", _STRING, rb"<<|>>", _HEX, _COMMENT, rb"(?:true|false|null)" + _END]
)
_OPERANDS = _PLAIN + rb"(?:(?:" + _OTHER + rb")" + _PLAIN + rb")*+"
# Where no operator can be matched, the rest of the data is taken for one, so that nothing is scanned twice.
_OPERATOR = rb"(d[01]|[^-+.0-9\0\t\n\f\r ()<>\[\]{}/%]++|.*)"
_BLANK = rb"[\0\t\n\f\r ]*+(?:" + _COMMENT + rb"[\0\t\n\f\r ]*+)*+"
_INSTRUCTION = re.compile(_BLANK + rb"(" + _OPERANDS + rb")" + _OPERATOR, re.DOTALL)
_OPERAND = re.compile(
    b"|".join(
        [_STRING, rb"<<|>>", _HEX, rb"[\[\]]", _COMMENT, rb"/" + _REGULAR + rb"*+", _REGULAR + rb"++", rb"\("]
    ),
    re.DOTALL,
)
_SHOWN = re.compile(_STRING + b"|" + _HEX + rb"|[-+.0-9]++|/|%|\(", re.DOTALL)
_PARENTHESIS = re.compile(rb"\\.|[()]", re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:[0-7]{1,3}|\r\n|.)", re.DOTALL)
_NOT_AS_IN_PYTHON = re.compile(rb"\\(?![0-3nrtbf])")
_NUMBER = re.compile(rb"([-+]*)(\d*\.?\d*)")
_BEGIN_IMAGE = re.compile(rb"BI[\0\t\n\f\r /%]")
_END_IMAGE = re.compile(rb"EI(?=[\0\t\n\f\r ]|\Z)")
_AFTER_IMAGE = re.compile(
    rb"[\t\n\f\r -~]{0,10}\Z|[\0\t\n\f\r ]++(?:[-+.0-9\t\n\f\r ]{0,200}+"
    rb"(?:[A-Za-z][A-Za-z*]{0,2}(?:[\t\n\f\r /\[(<]|\Z)|[/%\[(<])[\t\n\f\r -~]{0,3}|\Z)"
)
_DELIMITERS = b"()<>{}"
_COMPONENTS = {
    "G": 1,
    "DeviceGray": 1,
    "I": 1,
    "Indexed": 1,
    "RGB": 3,
    "DeviceRGB": 3,
    "CMYK": 4,
    "DeviceCMYK": 4,
}


class Instruction(NamedTuple):
    operands: bytes
    """As written. An inline image is one instruction, `BI`, with its dictionary for operands."""
    operator: bytes
    start: int
    end: int
    """`data[start:end]` is the whole instruction."""


def instructions(data: bytes) -> Iterator[Instruction]:
    """Every instruction of a stream, holding one at a time."""
    position = 0
    while match := _INSTRUCTION.match(data, position):
        start = match.start(1)
        while match and data[match.start(2) : match.start(2) + 1] == b"(":
            # A string nested deeper than the pattern goes.
            end = _string_end(data, match.start(2))
            match = _INSTRUCTION.match(data, end) if end else None
        if match is None:
            yield Instruction(b"a string is never closed", BROKEN, start, len(data))
            return
        operands, operator, position = data[start : match.end(1)], match[2], match.end()
        fault = None
        if not operator:
            if not operands:
                return
            fault = b"it ends in the middle of an instruction"
        elif operator[0] in _DELIMITERS:
            fault = b"it has a stray " + operator[:1]
        elif operator == b"BI":
            operands, position = _inline_image(data, position)
            fault = None if position else b"an inline image is never closed"
        if fault:
            yield Instruction(fault, BROKEN, start, len(data))
            return
        yield Instruction(operands, operator, start, position)


def operations(data: bytes) -> Iterable[tuple[bytes, bytes]]:
    """The operands and operator of every instruction, the quickest way."""
    if len(data) <= _LISTED_AT_ONCE and not (b"ID" in data and _BEGIN_IMAGE.search(data)):
        found = _INSTRUCTION.findall(data)
        while found and found[-1] == (b"", b""):
            found.pop()
        if not found or (found[-1][1] and found[-1][1][0] not in _DELIMITERS):
            return found
    return (instruction[:2] for instruction in instructions(data))


def _string_end(data: bytes, start: int) -> int:
    """0 if the string that opens at `start` never closes."""
    depth = 0
    for match in _PARENTHESIS.finditer(data, start):
        depth += (match[0] == b"(") - (match[0] == b")")
        if not depth:
            return match.end()
    return 0


def _inline_image(data: bytes, position: int) -> tuple[bytes, int]:
    """The dictionary of the image whose BI ends at `position`, and where its EI ends; 0 if nowhere."""
    match = _INSTRUCTION.match(data, position)
    if match is None or not data.startswith(b"ID", match.start(2)):
        return b"", 0
    start = match.start(2) + 3
    length = _image_length(parse_operands(b"<<" + match[1] + b">>")[0])
    # Pixels may spell EI, so it counts only past the known length, or where instructions follow.
    for end in _END_IMAGE.finditer(data, min(start + length, len(data))):
        if length and not data[start + length : end.start()][:16].strip(b"\0\t\n\f\r "):
            return match[1], end.end()
        if data[end.start() - 1] in b"\0\t\n\f\r >" and _AFTER_IMAGE.match(data, end.end()):
            return match[1], end.end()
    return b"", 0


def _image_length(image: Any) -> int:
    """How many bytes of data an inline image has; 0 if that cannot be told."""

    def value(short: str, long: str) -> Any:
        return image.get(short, image.get(long)) if isinstance(image, dict) else None

    def size(short: str, long: str) -> int:
        found = value(short, long)
        return int(found) if isinstance(found, float) and 0 < found < 2**31 else 0

    if value("F", "Filter"):
        return size("L", "Length")
    space = value("CS", "ColorSpace")
    space = space[0] if isinstance(space, list) and space else space
    components = _COMPONENTS.get(space, 0) if isinstance(space, str) else 0
    bits = 1 if value("IM", "ImageMask") is True else components * size("BPC", "BitsPerComponent")
    return (size("W", "Width") * bits + 7) // 8 * size("H", "Height")


def operand_tokens(operands: bytes) -> Iterator[bytes]:
    """Each number, name, string, bracket and comment, as written."""
    position = 0
    while match := _OPERAND.search(operands, position):
        position = match.end()
        if match[0] == b"(":
            position = _string_end(operands, match.start()) or len(operands)
        yield operands[match.start() : position]


def last_name(operands: bytes) -> bytes:
    """As written. Raises ValueError if there is none."""
    *_, name = (token for token in operand_tokens(operands) if token[0] == ord("/"))
    return name


def printable(token: bytes) -> str:
    """For a message."""
    return ascii(token[:40])[2:-1]


def shown_tokens(operands: bytes) -> list[bytes]:
    """The strings and numbers of a text-showing operator, as written."""
    found: list[bytes] = _SHOWN.findall(operands)
    if b"(" in found or b"%" in found or b"/" in found:
        return [token for token in operand_tokens(operands) if token[0] not in b"[]%"]
    return found


def parse_operands(operands: bytes) -> list[Any]:
    """A number is a float, a name a str without its slash, and a string bytes."""
    stack: list[list[Any]] = [[]]
    for token in operand_tokens(operands):
        if token in (b"[", b"<<"):
            stack.append([])
        elif token in (b"]", b">>"):
            if len(stack) > 1:
                members = stack.pop()
                stack[-1].append(members if token == b"]" else _dictionary(members))
        elif token[0] in b"(<":
            stack[-1].append(string_bytes(token))
        elif token[0] == ord("/"):
            stack[-1].append(decode_name(token))
        elif token[0] in b"+-.0123456789":
            stack[-1].append(parse_number(token))
        elif token[0] != ord("%"):
            stack[-1].append({b"true": True, b"false": False}.get(token))
    return stack[0] if len(stack) == 1 else [*stack[0], None]


def _dictionary(members: list[Any]) -> dict[str, Any]:
    pairs = zip(members[::2], members[1::2], strict=False)
    return {key: value for key, value in pairs if isinstance(key, str)}


def parse_number(token: bytes) -> float:
    """Viewers read `--5` and `1.5-3` as far as they make sense, and `-` as 0."""
    try:
        return float(token) if len(token) < 30 else max(-1e30, min(float(token), 1e30))
    except ValueError:
        match = _NUMBER.match(token)
        if match is None or not match[2].strip(b"."):
            return 0.0
        return parse_number(match[2]) * (-1 if b"-" in match[1] else 1)


class _Escapes(dict[bytes, bytes]):
    def __missing__(self, written: bytes) -> bytes:
        rest = written[1:]
        self[written] = meant = bytes([int(rest, 8) & 255]) if rest[0] in b"01234567" else rest
        return meant


_ESCAPES = _Escapes({b"\\n": b"\n", b"\\r": b"\r", b"\\t": b"\t", b"\\b": b"\b", b"\\f": b"\f"})
_ESCAPES.update({b"\\\n": b"", b"\\\r": b"", b"\\\r\n": b""})


def _unescape(body: bytes) -> bytes:
    """Python's codec is much quicker, where it reads every escape as PDF does."""
    if _NOT_AS_IN_PYTHON.search(body):
        return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], body)
    return body.decode("unicode_escape").encode("latin-1")


def string_bytes(token: bytes) -> bytes:
    """The bytes that a literal or hexadecimal string stands for."""
    body = token[1:-1]
    if token[0] == ord("("):
        return _unescape(body) if b"\\" in body else body
    digits = body.translate(None, b"\0\t\n\f\r ").decode("latin-1")
    return bytes.fromhex(digits + "0" if len(digits) % 2 else digits)
