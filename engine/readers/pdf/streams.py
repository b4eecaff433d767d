"""Decoding streams within a bound, whatever their filters."""

import base64
import re
import zlib
from collections.abc import Callable
from typing import Any

import pikepdf

from tagcorpus.engine.readers.pdf import objects

_WHITESPACE = b"\0\t\n\f\r "
_ASCII85_CHUNK = re.compile(rb"(?:z|[^z]{1,5}){1,4096}+")


class BrokenStream(Exception):
    """The message completes "the stream …". `partial` is what was decoded before the fault."""

    def __init__(self, message: str, partial: bytes = b"") -> None:
        super().__init__(message)
        self.partial = partial


class StreamTooLong(BrokenStream):
    def __init__(self) -> None:
        super().__init__("decodes to more than the limit")


def decode_stream(stream: Any, limit: int) -> bytes:
    """Its data, never holding much more than `limit` bytes. Raises BrokenStream."""
    if not isinstance(stream, pikepdf.Stream):
        raise BrokenStream("is missing")
    found = objects.entries(stream)
    if "/F" in found and not found.get("/Length"):
        raise BrokenStream("is kept in another file")
    try:
        data = stream.read_raw_bytes()
    except (pikepdf.PdfError, RuntimeError) as error:
        raise BrokenStream("is damaged") from error
    parameters = objects.items(found.get("/DecodeParms"))
    for index, written in enumerate(objects.items(found.get("/Filter"))):
        decode = _FILTERS.get(objects.name(written) or "")
        if decode is None:
            raise BrokenStream(f"has the unsupported filter {objects.name(written)}")
        options = objects.entries(parameters[index]) if index < len(parameters) else {}
        data = decode(data, limit, options)
        if len(data) > limit:
            raise StreamTooLong
        if decode in (_inflate, _lzw) and objects.number(options.get("/Predictor")) > 1:
            data = _undo_predictor(data, options)
    if len(data) > limit:
        raise StreamTooLong
    return data


def _inflate(data: bytes, limit: int, options: objects.Entries) -> bytes:
    if not data.strip(_WHITESPACE):
        return b""
    if len(data) < 2 or data[0] & 15 != 8 or int.from_bytes(data[:2]) % 31:
        raise BrokenStream("is not Flate data")
    # Inflated raw, because some producers leave the checksum out. One that is there must be right.
    inflater = zlib.decompressobj(-15)
    try:
        decoded = inflater.decompress(memoryview(data)[2:], limit + 1)
    except zlib.error as error:
        raise BrokenStream("has damaged Flate data") from error
    if len(decoded) > limit:
        raise StreamTooLong
    if not inflater.eof and not data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff"):
        raise BrokenStream("is cut off", decoded)
    checksum = inflater.unused_data[:4]
    if len(checksum) == 4 and not checksum.isspace() and int.from_bytes(checksum) != zlib.adler32(decoded):
        raise BrokenStream("fails its checksum", decoded)
    return decoded


def _lzw(data: bytes, limit: int, options: objects.Entries) -> bytes:
    early = 1 if objects.number(options.get("/EarlyChange"), 1) else 0
    table = [bytes([byte]) for byte in range(256)] + [b"", b""]
    decoded, previous = bytearray(), b""
    held = bits = 0
    width = 9
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits < width:
            continue
        bits -= width
        code, held = held >> bits, held & (1 << bits) - 1
        if code == 257:
            return bytes(decoded)
        if code == 256:
            del table[258:]
            previous, width = b"", 9
            continue
        if code > len(table) or (code == len(table) and not previous):
            raise BrokenStream("has damaged LZW data", bytes(decoded))
        entry = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < 4096:
            table.append(previous + entry[:1])
            width = min((len(table) + early).bit_length(), 12)
        decoded += entry
        previous = entry
        if len(decoded) > limit:
            raise StreamTooLong
    if data:
        raise BrokenStream("is cut off", bytes(decoded))
    return b""


def _run_length(data: bytes, limit: int, options: objects.Entries) -> bytes:
    decoded, position = bytearray(), 0
    while position < len(data) and (length := data[position]) != 128:
        end = position + 2 + (length if length < 128 else 0)
        if end > len(data):
            raise BrokenStream("is cut off", bytes(decoded))
        decoded += data[position + 1 : end] * (1 if length < 128 else 257 - length)
        position = end
        if len(decoded) > limit:
            raise StreamTooLong
    return bytes(decoded)


def _ascii85(data: bytes, limit: int, options: objects.Entries) -> bytes:
    digits = data.translate(None, _WHITESPACE).removeprefix(b"<~").partition(b"~")[0]
    zeros = digits.count(b"z")
    if 4 * zeros + (len(digits) - zeros) // 5 * 4 > limit:
        raise StreamTooLong
    try:
        return b"".join(base64.a85decode(chunk[0]) for chunk in _ASCII85_CHUNK.finditer(digits))
    except ValueError as error:
        raise BrokenStream("has damaged ASCII85 data") from error


def _ascii_hex(data: bytes, limit: int, options: objects.Entries) -> bytes:
    digits = data.translate(None, _WHITESPACE).partition(b">")[0]
    try:
        return bytes.fromhex(digits.decode("ascii") + "0" * (len(digits) % 2))
    except ValueError as error:
        raise BrokenStream("has damaged hexadecimal data") from error


def _undo_predictor(data: bytes, options: objects.Entries) -> bytes:
    """By qpdf, which only applies a predictor behind a filter."""
    keys = ("/Predictor", "/Columns", "/Colors", "/BitsPerComponent")
    known = {key: int(objects.number(options[key])) for key in keys if key in options}
    row_bits = known.get("/Columns", 1) * known.get("/Colors", 1) * known.get("/BitsPerComponent", 8)
    if row_bits > 8 * len(data) + 2**20:
        raise BrokenStream("has an impossible predictor")
    with pikepdf.new() as scratch:
        stream = scratch.make_stream(
            zlib.compress(data, 0), Filter=pikepdf.Name.FlateDecode, DecodeParms=pikepdf.Dictionary(known)
        )
        try:
            return stream.read_bytes()
        except (pikepdf.PdfError, RuntimeError, ValueError) as error:
            raise BrokenStream("has an impossible predictor") from error


_FILTERS: dict[str, Callable[[bytes, int, objects.Entries], bytes]] = {
    "FlateDecode": _inflate,
    "Fl": _inflate,
    "LZWDecode": _lzw,
    "LZW": _lzw,
    "RunLengthDecode": _run_length,
    "RL": _run_length,
    "ASCII85Decode": _ascii85,
    "A85": _ascii85,
    "ASCIIHexDecode": _ascii_hex,
    "AHx": _ascii_hex,
    "Crypt": lambda data, limit, options: data,  # qpdf has decrypted it.
}
