"""Names as a file spells them."""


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
    return latin_if_need_be(_unescape_name(written)[1:])


def latin_if_need_be(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")
