"""From a settings file, as people type and save it, to validated values."""

import re
from pathlib import Path
from typing import Any

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import MIB

_MENTIONS_US = re.compile(rb"""tool["'\s]*\.["'\s]*tagcorpus|\[\s*tool\s*\]""", re.IGNORECASE)
_HINTS = (
    ("[“”‘’„]", "use straight quotes, not curly ones"),
    ("[\u00a0\u2007\u202f\u200b\ufeff\u3000]", "the line has a no-break or invisible space"),
    (r'"[^"]*\\', "write a Windows path in 'single quotes', or with forward slashes"),
    (r"^\s*[\w.-]+\s*:", "TOML has `name = value`, not `name: value`"),
    (r"=\s*(True|False|TRUE|FALSE|yes|no)\s*(#|$)", "TOML has true and false, in lower case"),
    (r"""=\s*[^\s"'\[{\d]""", "put text in quotes"),
    (r"=\s*\d+,\d", "write numbers without commas"),
)


def read_settings(path: Path, *, shared: bool) -> dict[str, Any] | None:
    """None for a file that is shared with other tools and says nothing to us, even if it is broken."""
    data = read_bytes(path, 16 * MIB)
    if shared and not _MENTIONS_US.search(data.replace(b"\0", b"")):
        return None
    values = _parse(data, path)
    tools = values.get("tool")
    ours = [name for name in tools if name.lower() == "tagcorpus"] if isinstance(tools, dict) else []
    if misspelt := [name for name in ours if name != "tagcorpus"]:
        raise UsageError(f"{path}: write [tool.{misspelt[0]}] in lower case")
    if shared and not ours:
        return None
    # The table may be pasted from pyproject.toml into a file of its own.
    if shared or (ours and list(values) == ["tool"]):
        values = values["tool"]["tagcorpus"]
    from tagcorpus.corpus_tools.config.validation import validate

    validate(values, path)
    return values


def _parse(data: bytes, path: Path) -> dict[str, Any]:
    import tomllib

    from tagcorpus.engine.decoding import decode_text

    text = decode_text(data, str(path))
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{path}: is nested too deeply") from None
    except ValueError as error:
        raise UsageError(f"{path}: is not valid TOML: {error}{_hint(text, str(error))}") from None


def _hint(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if "overwrite" in message or "twice" in message:
        return "; a setting or table is given twice"
    return next((f"; {hint}" for pattern, hint in _HINTS if re.search(pattern, line)), "")
