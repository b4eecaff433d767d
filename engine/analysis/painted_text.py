"""Finding text as it stands on a page, in whatever order the tree or the content stream has its parts."""

from collections import defaultdict
from collections.abc import Iterator

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Content, Page
from tagcorpus.engine.text import squash

_WORD_GAP = 1.5
_LINE_GAP = 1.0
"""Both in heights of the line."""


def _goes_on(last: Box, box: Box) -> bool:
    """Beside it on its line, on either side, or on the next line."""
    height = max(last[3] - last[1], box[3] - box[1])
    drop = last[1] - box[3]
    if abs(last[1] + last[3] - box[1] - box[3]) < height:
        return max(last[0] - box[2], box[0] - last[2]) <= _WORD_GAP * height
    return -height < drop <= _LINE_GAP * height


def painted_at(text: str, page: Page) -> Iterator[Content]:
    """Where runs that follow one another on the page spell the text: the content in which it begins."""
    needle = squash(text)
    runs = [
        (letters, run, content)
        for content in page.contents
        for run in content.runs
        if (letters := squash(run.text))
    ]
    by_initial = defaultdict(list)
    for letters, run, _ in runs:
        by_initial[letters[0]].append((letters, run))
    for letters, first, content in runs:
        stack = [(done, first) for done in range(1, len(needle)) if letters.endswith(needle[:done])]
        seen = set()
        while stack and stack[-1][0] < len(needle):
            done, last = stack.pop()
            for more, run in by_initial[needle[done]]:
                fits = needle.startswith(more, done) or more.startswith(needle[done:])
                if fits and run is not last and (done, id(run)) not in seen and _goes_on(last.box, run.box):
                    seen.add((done, id(run)))
                    stack.append((done + len(more), run))
        if stack:
            yield content
