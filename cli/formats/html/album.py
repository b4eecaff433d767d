"""The pictures of one document's pages, which all its shots share, within a number of bytes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tagcorpus.cli.formats.html.pictures import Figure, Outline, figure_of, is_on, take_picture
from tagcorpus.corpus_tools.reports.evidence import Evidence
from tagcorpus.engine.errors import InputError
from tagcorpus.engine.faults import Place
from tagcorpus.engine.geometry import Box, union
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Page
from tagcorpus.engine.rendering.raster import Renderer, open_renderer

_SMALLEST_PICTURE, _LARGEST_PICTURE = 22_000, 400_000


@dataclass(slots=True)
class Shot:
    """A page with outlines on it. An album fills in `figure` and `image`, or `note`."""

    page: int
    outlines: list[Outline] = field(default_factory=list)
    focus: Box | None = None
    """What a close-up must show. None asks for the whole page."""
    figure: Figure | None = None
    image: str = ""
    """The CSS class that has its picture."""
    note: str = ""
    """Why the page, or an outline on it, is not shown."""


def shots_of(marks: Iterable[tuple[Place, Outline | None]]) -> list[Shot]:
    """A shot for each page, in the order in which the pages come up. It closes in on all but standing faults."""
    by_page: dict[int, list[Outline]] = {}
    for place, outline in marks:
        if place.page:
            by_page.setdefault(place.page, []).extend([outline] if outline else [])
    return [
        Shot(page, outlines, union(each.box for each in outlines if each.kind != "standing"))
        for page, outlines in by_page.items()
    ]


@dataclass(slots=True)
class Album:
    name: str
    images: dict[str, str] = field(default_factory=dict)
    """The URL of each picture, by its CSS class."""
    gaps: list[str] = field(default_factory=list)
    left_out: int = 0
    """The shots that there was no room for."""

    @property
    def size(self) -> int:
        return sum(map(len, self.images.values()))

    def take(self, shots: Iterable[Shot], evidence: Evidence, room: int, limits: Limits) -> None:
        """The first shots get their pictures first."""
        by_page: dict[int, list[Shot]] = defaultdict(list)
        for shot in shots:
            by_page[shot.page].append(shot)
        document = evidence.document
        if not (by_page and evidence.data and document and document.pages):
            return
        pages = {page.number: page for page in document.pages}
        try:
            with open_renderer(
                evidence.data, "the document", evidence.password, limits=limits, unread=document.unread
            ) as renderer:
                for done, (number, own) in enumerate(by_page.items()):
                    if number in pages:
                        room -= self._draw(renderer, pages[number], own, room, len(by_page) - done)
                    else:
                        _explain(own, f"The document has no page {number}.")
        except InputError as error:
            self.gaps.append(f"No page is shown: {error}.")

    def _draw(self, renderer: Renderer, page: Page, shots: Sequence[Shot], room: int, pages_left: int) -> int:
        """Returns the bytes that it took."""
        size = min(max(room // pages_left, _SMALLEST_PICTURE), _LARGEST_PICTURE)
        image = f"i{self.name}-{page.number}"
        # Close-ups that lie far apart may be too much, where the first alone is not.
        for shown in (shots, shots[:1])[: len(shots)] if room >= _SMALLEST_PICTURE // 2 else ():
            try:
                picture = take_picture(renderer, page, [shot.focus for shot in shown], min(size, room))
            except InputError as error:
                _explain(shots, f"Page {page.number} is not shown: {error}.")
                return 0
            if len(picture.url) <= (size if shown[1:] else room + _SMALLEST_PICTURE):
                self.images[image] = picture.url
                for shot in shown:
                    shot.figure, shot.image = figure_of(picture, page, shot.focus, shot.outlines), image
                    if not all(is_on(page, each.box) for each in shot.outlines):
                        shot.note = f"Something lies outside page {page.number}, and has no outline."
                break
        without = [shot for shot in shots if shot.figure is None]
        _explain(without, f"Page {page.number} is left out for size.")
        self.left_out += len(without)
        return len(self.images.get(image, ""))


def _explain(shots: Sequence[Shot], note: str) -> None:
    for shot in shots:
        shot.note = note
