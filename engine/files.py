"""Reading and writing files, with errors that name the file and the cause."""

import os
from pathlib import Path

from tagcorpus.engine.errors import InputError, LimitError, OutputError

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath, limit: int | None = None) -> bytes:
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if limit is None:
                return file.read()
            # A pipe or a device reports no size, so the read is bounded too.
            data = b"" if size > limit else file.read() if size else file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise InputError(f"{path}: is a folder, not a file") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    if max(size, len(data)) > limit:
        raise LimitError(f"{path}: is larger than the limit of {limit:,} bytes")
    return data


def write_whole(path: StrPath, data: bytes | str) -> None:
    """Write a file whole or not at all, making its folder if need be."""
    payload = data.encode("utf-8", "backslashreplace") if isinstance(data, str) else data
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(payload)  # A device or a pipe must not be replaced.
        else:
            _replace(target.resolve(), payload)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {error.strerror or error}") from error


def _replace(target: Path, payload: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        partial.write_bytes(payload)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
