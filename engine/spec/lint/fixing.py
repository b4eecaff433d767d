"""Applying the fixes that have one clear answer, and changing no other byte."""

import re
from collections.abc import Callable

from tagcorpus.engine.ir import Diagnostic
from tagcorpus.engine.spec.yaml.file_form import codec_of

_MOST_ROUNDS = 10
"""One mistake can hide another, as a misspelt key hides all that stands under it."""


def split_lines(text: str) -> list[str]:
    """The lines that spans count, each with its ending."""
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)


def start_in(line: str, diagnostic: Diagnostic) -> int:
    """Where a diagnostic starts in its line as that is written: columns do not count a byte order mark."""
    marks = len(line) - len(line.lstrip("\ufeff")) if diagnostic.span.line == 1 else 0
    return marks + diagnostic.span.column - 1


def fixed(
    content: bytes, file: str, lint: Callable[[bytes], list[Diagnostic]]
) -> tuple[bytes, list[Diagnostic]]:
    """The content with its own mistakes fixed, and those mistakes. A spec that it extends is left alone."""
    codec = codec_of(content)
    done: list[Diagnostic] = []
    for _ in range(_MOST_ROUNDS):
        fixable = {each.span[1:3]: each for each in lint(content) if each.fix and each.file == file}
        if not fixable:
            break
        lines = split_lines(content.decode(codec))
        for _, each in sorted(fixable.items(), reverse=True):
            line = lines[each.span.line - 1]
            start = start_in(line, each)
            if each.fix and line.startswith(each.fix.old, start):
                lines[each.span.line - 1] = line[:start] + each.fix.new + line[start + len(each.fix.old) :]
                done.append(each)
        content = "".join(lines).encode(codec)
    return content, sorted(done, key=lambda each: each.span)
