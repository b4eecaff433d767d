"""Finding, reading and writing files, with errors that name the file and the cause."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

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


def files_under(folder: Path) -> dict[str, Path]:
    """By their paths from the folder, in order. Hidden files and folders are left out."""

    def refuse(error: OSError) -> NoReturn:
        raise InputError(f"{error.filename}: cannot be read as a folder: {error.strerror}")

    found = {}
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def documents_in(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the PDFs under the folders, each once."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            pdfs = [each for each in files_under(path).values() if each.suffix.lower() == ".pdf"]
            if not pdfs:
                raise InputError(f"{path}: holds no PDF")
            found += pdfs
        else:
            found.append(path)
    return list(dict.fromkeys(found))
