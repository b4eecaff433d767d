"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tagcorpus.engine.analysis.layout import Segment
from tagcorpus.engine.model import Page
from tagcorpus.engine.text import squash

BAND = 0.1
"""The share of a page's height, at the top and at the bottom, that is margin."""
PAGE_SHARE = 0.3
"""Below a half, since left and right pages may differ."""


def repeated_in_margins(segments: Iterable[Segment], pages: Sequence[Page]) -> set[Segment]:
    """Margin text that, its digits aside, stands on two pages or more and on a fair share of all."""
    alike: dict[tuple[bool, str], list[Segment]] = defaultdict(list)
    for segment in segments:
        height = pages[segment.page - 1].height
        at_top = segment.box[1] > (1 - BAND) * height
        if at_top or segment.box[3] < BAND * height:
            alike[at_top, re.sub(r"\d+", "0", squash(segment.text))].append(segment)
    needed = max(2, PAGE_SHARE * len(pages))
    return {each for group in alike.values() if len({s.page for s in group}) >= needed for each in group}
