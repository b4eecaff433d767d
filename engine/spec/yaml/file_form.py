"""Writing edited text back in the encoding and with the line endings that its file had."""

from json import detect_encoding

from tagcorpus.engine.decoding import decode_text


def in_form_of(original: bytes, text: str) -> bytes:
    """`text` has line feeds only, as `decode_text` gives it."""
    if text == decode_text(original, "spec"):
        return original
    encoding = detect_encoding(original)  # YAML tells its encoding as JSON does.
    return (text.replace("\n", "\r\n") if "\r\n" in original.decode(encoding) else text).encode(encoding)
