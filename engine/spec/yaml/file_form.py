"""Writing edited text back in the encoding and with the line endings that its file had."""

from json import detect_encoding

from tagcorpus.engine.decoding import decode_text


def codec_of(content: bytes) -> str:
    """A codec that gives the same bytes back: it keeps a byte order mark as a character."""
    encoding = detect_encoding(content).removesuffix("-sig")  # YAML tells its encoding as JSON does.
    order = "-le" if content.startswith(b"\xff") else "-be"
    return encoding + order if encoding in ("utf-16", "utf-32") else encoding


def in_form_of(original: bytes, text: str) -> bytes:
    """`text` has line feeds only, as `decode_text` gives it."""
    if text == decode_text(original, "spec"):
        return original
    codec = codec_of(original)
    old = original.decode(codec)
    mark = "\ufeff" * old.startswith("\ufeff")
    return (mark + (text.replace("\n", "\r\n") if "\r\n" in old else text)).encode(codec)
