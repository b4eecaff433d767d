"""qpdf itself decodes the streams that hold objects and offsets, and has no limit for LZW.

So a file that might use LZW is first opened in a process of its own, whose memory is capped.
"""

import logging
import pickle
import re
import sys
from contextlib import suppress

import pikepdf

from tagcorpus.engine.readers.pdf.streams import BrokenStream, StreamTooLong, decode_stream
from tagcorpus.engine.readers.pdf.unlocking import unlocked

_OWN_MEMORY = 256 << 20
_MEMORY_PER_BYTE = 20
"""What qpdf may need for the cross-reference table and the pages of a sound file."""
_TOO_LARGE = 3


def _spelled(name: bytes) -> bytes:
    """Any letter of a name may be written as its code."""
    return b"".join(b"(?:%c|#(?i:%02x))" % (letter, letter) for letter in name)


_NO_REFERENCE = rb"\s*(?:/|<|\[(?:\s*/\w+)*+\s*\])"
_SUSPECT = re.compile(
    b"/(?:%s(?:%s)?(?![\\w#+])|%s(?!\\w|%s))"
    % (*map(_spelled, (b"LZW", b"Decode", b"Filter")), _NO_REFERENCE)
)
"""The filter's name, or filters that are named by reference, and so perhaps inside another stream."""


def objects_fit(data: bytes, password: str | None, limit: int) -> bool:
    """False if the streams that hold the file's objects or offsets decode to more than `limit` bytes."""
    # Only a cross-reference stream can lead to objects in streams.
    if not (_SUSPECT.search(data) and re.search(b"/" + _spelled(b"XRef"), data)):
        return True
    import subprocess

    trial = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((data, password, limit)),
        capture_output=True,
        check=False,
    )
    # When memory runs out, qpdf only warns, and goes on without the stream.
    return trial.returncode == 0 and b"bad_alloc" not in trial.stderr


def _try(data: bytes, password: str | None, limit: int) -> bool:
    """Whatever else is wrong with the file is found when it is opened in earnest."""
    try:
        with unlocked(data, password, suppress_warnings=False) as pdf:
            return _decodes_within(pdf, limit)
    except pikepdf.PasswordError:
        return True
    except (pikepdf.PdfError, RuntimeError, ValueError, TypeError, IndexError) as error:
        return "bad_alloc" not in str(error)


def _decodes_within(pdf: pikepdf.Pdf, room: int) -> bool:
    holders = {entry.obj_stream_number for entry in pdf.get_xref_table().values() if entry.type == 2}
    for number in filter(None, holders):
        try:
            room -= len(decode_stream(pdf.get_object(number, 0), room))
        except StreamTooLong:
            return False
        except BrokenStream:
            continue
    return True


def _main() -> None:
    logging.basicConfig()
    data, password, limit = pickle.load(sys.stdin.buffer)
    cap = _OWN_MEMORY + 2 * limit + _MEMORY_PER_BYTE * len(data)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):  # The system's own limit is lower.
            resource.setrlimit(resource.RLIMIT_AS, (cap, resource.getrlimit(resource.RLIMIT_AS)[1]))
    sys.exit(0 if _try(data, password, limit) else _TOO_LARGE)


if __name__ == "__main__":
    _main()
