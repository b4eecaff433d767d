"""GitHub's Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from tagcorpus.cli.output import one_line

_LIVE = r"(?:(?<![\w.+-])[\w.+-]*@[\w.+/-]+|#\d+|:[a-z+-][a-z0-9_+-]*:)+"
"""GitHub acts on a mention, an address, an issue's number or an emoji's name despite a backslash, but not in code."""
_SPECIAL = re.compile(
    rf"(?P<live>{_LIVE})" r"|[\\`*[\]<>|&~$#!@]|(?<!\w)_|_(?!\w)|_(?=_)|(?<=_)_|:(?=//)|(?<=www)\."
)


def escaped(text: str) -> str:
    """For a cell or the middle of a line."""
    return _SPECIAL.sub(
        lambda match: f"`{match[0]}`" if match["live"] else f"\\{match[0]}",
        one_line(text).replace("\t", " "),
    )


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool] = ()) -> str:
    """The cells are Markdown already."""
    rule = ["--:" if right else "---" for right in numeric or [False] * len(header)]
    return "\n".join(map(table_row, (header, rule, *rows)))
