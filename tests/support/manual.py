"""The examples in the manual."""

import re
from typing import NamedTuple

from support.environment import ROOT

PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
    *sorted((ROOT / "examples").rglob("*.md")),
]

_BLOCK = re.compile(
    r"(?:<!-- lint: (?P<codes>[^>]*?) -->\n)?^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^ *```$",
    re.M | re.S,
)


class Example(NamedTuple):
    page: str
    line: int
    heading: str
    language: str
    code: str
    codes: tuple[str, ...]
    """The lint codes of a spec that is wrong on purpose, from a `<!-- lint: … -->` line above it."""

    def __str__(self):
        return f"{self.page}:{self.line}"


def examples(*languages, page=None):
    found = []
    for path in PAGES:
        name, text = path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")
        for block in _BLOCK.finditer(text):
            if page in (None, name) and (not languages or block["language"] in languages):
                before = text[: block.start("code")]
                heading = ["", *re.findall(r"^##+ (.*)", before, re.M)][-1]
                code = re.sub(rf"(?m)^{block['indent']}", "", block["code"])
                codes = tuple(block["codes"].split(", ")) if block["codes"] else ()
                found.append(Example(name, before.count("\n"), heading, block["language"], code, codes))
    return found


def table_selectors():
    """Those in the Example columns of the language's page."""
    text = (ROOT / "docs/assertions.md").read_text(encoding="utf-8")
    rows = "".join(re.findall(r"^\| Example \|.*?\n\n", text, re.M | re.S))
    cells = re.findall(r"^\| (`.*?`) \| ", rows, re.M)
    return [each.replace("\\|", "|") for cell in cells for each in re.findall("`(.*?)`", cell)]
