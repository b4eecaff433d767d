"""Cutting a text-showing instruction between its glyphs, without moving any."""

from collections.abc import Iterator, Sequence

from tagcorpus.engine.readers.pdf.tokens import Instruction, shown_tokens, string_bytes


def split_shown(instruction: Instruction, lengths: Sequence[int]) -> list[bytes]:
    """One instruction for each of `lengths`, showing that many of its bytes; the last shows all the rest."""
    tokens = shown_tokens(instruction.operands)
    before = b""
    if instruction.operator == b'"':
        before = b"%s Tw %s Tc " % (tokens[0], tokens[1])
        tokens = tokens[2:]
    if instruction.operator in (b"'", b'"'):
        before += b"T* "
    parts = [b"[" + b" ".join(array) + b"] TJ" for array in _arrays(tokens, lengths)]
    return [before + parts[0], *parts[1:]]


def _arrays(tokens: list[bytes], lengths: Sequence[int]) -> Iterator[list[bytes]]:
    later = iter(lengths[:-1])
    room = next(later, None)
    array: list[bytes] = []
    for token in tokens:
        if token[0] not in b"(<":
            array.append(token)
            continue
        string, start = string_bytes(token), 0
        while room is not None and room <= len(string) - start:
            yield [*array, _hexadecimal(string[start : start + room])]
            array, start, room = [], start + room, next(later, None)
        if start < len(string):
            array.append(_hexadecimal(string[start:]))
            room = room and room - (len(string) - start)
    yield array


def _hexadecimal(string: bytes) -> bytes:
    return b"<" + string.hex().encode() + b">"
