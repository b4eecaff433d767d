"""What is aligned: the blocks that say something, free of the habits of their producer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.surroundings import GROUPS, Slot, Surroundings, surroundings_of
from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model import Block, Node, Passage, Piece, View, roles
from tagcorpus.engine.text import collapse, quoted

UNMAPPED = "Unmapped"
_IS_HIDDEN = attrgetter("hidden")


@dataclass(slots=True, eq=False)
class Unit:
    """A block of a document, or a line of a spec."""

    role: str
    text: str
    """For a figure its alt text, and for a whole table or list its first words: neither is compared."""
    key: str
    """The form of `text` that is compared."""
    block: Block | None = None
    other_keys: tuple[str, ...] = ()
    """Other wordings that are as right."""
    slot: Slot | None = None
    figures: tuple[Node, ...] = ()
    """The figures and formulas that it is or holds."""
    line: int = 0
    """Its index among the lines of a spec."""
    place: tuple[int, Box] | None = None
    """The page and box of a figure."""

    @property
    def is_text(self) -> bool:
        return self.role not in roles.OPAQUE and self.role not in GROUPS

    @property
    def page(self) -> int | None:
        if self.place:
            return self.place[0]
        return (self.block.page or self.block.node.page) if self.block else None

    @property
    def pieces(self) -> Sequence[Piece]:
        return self.block.pieces if self.block else ()

    @property
    def name(self) -> str:
        """As a message shows it."""
        return f"{self.role} {quoted(self.text)}" if self.text else self.role


def text_unit(role: str, text: str, line: int = 0) -> Unit:
    return Unit(role, text, exact_text(text), line=line)


def units_of(view: View) -> list[Unit]:
    """In reading order."""
    return view.derived(_find_units)


def each_unit(view: View) -> Iterable[Unit]:
    """The same, for a check that looks at each only once: they are not kept unless they already are."""
    return units_of(view) if view.has_derived(_find_units) else _read_units(view)


def _find_units(view: View) -> list[Unit]:
    return list(_read_units(view))


def _read_units(view: View) -> Iterator[Unit]:
    settings = surroundings_of(view)
    shown: set[Node] = set()
    last: Block | None = None
    for block in view.blocks:
        if settings[block.node.order].repeated or not (block.quote or _shows_a_figure(block, settings)):
            continue
        if last is not None and _runs_on(last, block, settings):
            block = Block(block.node, last.index, [*last.pieces, *block.pieces])
        elif last is not None:
            yield from _units_in(last, settings, shown)
        last = block
    if last is not None:
        yield from _units_in(last, settings, shown)


def _perceivable(figure: Node) -> bool:
    painted = any(piece.content.box for piece in figure.pieces)
    return painted or bool(figure.alt) or figure.has_mathml or not figure.view.paged


def _shows_a_figure(block: Block, settings: list[Surroundings]) -> bool:
    figures = (settings[piece.node.order].figure for piece in block.pieces)
    return any(figure and _perceivable(figure) for figure in figures)


def _runs_on(first: Block, second: Block, settings: list[Surroundings]) -> bool:
    """Parts of one element with nothing said between them, or a label and the paragraph that it labels."""
    if first.node is second.node:
        return True
    if not settings[first.pieces[0].node.order].in_label:
        return False
    owner = settings[first.node.order].owner
    if owner is None or owner is not settings[second.node.order].owner:
        return False
    return not Passage([piece for piece in first.pieces if not settings[piece.node.order].in_label]).text


def _units_in(block: Block, settings: list[Surroundings], shown: set[Node]) -> list[Unit]:
    setting = settings[block.node.order]
    role = setting.owner.role if setting.owner else "P"
    if setting.figure is None and not any(map(_IS_HIDDEN, block.pieces)):
        forms, figures = block.forms, []
    else:
        parts = _parts(block.pieces, settings, shown)
        figures = [part for part in parts if isinstance(part, Node)]
        if role == "P" and len(figures) == len(parts):
            return [_figure_unit(figure, block, settings) for figure in figures]
        forms = _marked_forms(parts, figures)
    key = exact_text(forms[0])
    others = tuple(map(exact_text, forms[1:])) if len(forms) > 1 else ()
    return [Unit(role, forms[0], key, block, others, setting.slot, tuple(figures))] if key else []


def _parts(pieces: Sequence[Piece], settings: list[Surroundings], shown: set[Node]) -> list[Node | Passage]:
    """Stretches of text, and each figure at the place where it is first met."""
    parts: list[Node | Passage] = []
    for figure, stretch in groupby(pieces, key=lambda piece: settings[piece.node.order].figure):
        if figure is None:
            passage = Passage(list(stretch))
            parts += [passage] if exact_text(passage.quote) else []
        elif figure not in shown and _perceivable(figure):
            shown.add(figure)
            parts.append(figure)
    return parts


def marker(role: str, number: int | None = None) -> str:
    """What stands in a text for a figure or formula, whose own wording is free."""
    return f"[{role} {number}]" if number else f"[{role}]"


def _marked_forms(parts: list[Node | Passage], figures: list[Node]) -> tuple[str, ...]:
    # Numbers tell the markers apart only where they are not read in the order in which they are painted.
    ranks = {figure: rank for figure in figures if (rank := _painting_rank(figure))}
    painted = sorted(ranks, key=ranks.__getitem__)
    numbers = {} if painted == list(ranks) else {figure: at for at, figure in enumerate(painted, 1)}

    def worded(spoken: bool) -> str:
        words = (
            marker(part.role, numbers.get(part))
            if isinstance(part, Node)
            else part.text
            if spoken
            else part.quote
            for part in parts
        )
        return collapse(" ".join(words))

    return tuple(dict.fromkeys([worded(False), worded(True)]))


def _painting_rank(figure: Node) -> tuple[int, int] | None:
    """By its drawing if it has one, so that text which it takes in or gives up does not move it."""
    contents = [piece.content for piece in figure.pieces]
    drawn = [(each.page, each.serial) for content in contents for each in content.graphics]
    return min(
        drawn or [(run.page, run.serial) for content in contents for run in content.runs], default=None
    )


def _figure_unit(figure: Node, block: Block, settings: list[Surroundings]) -> Unit:
    own = [piece for piece in figure.pieces if settings[piece.node.order].figure is figure]
    part = Block(figure, block.index, own)
    page, box = part.page, part.bbox
    place = (page, box) if page and box else None
    slot = settings[figure.order].slot
    return Unit(figure.role, figure.alt or "", marker(figure.role), part, (), slot, (figure,), place=place)


def without_label(unit: Unit) -> str:
    """Its text less the Lbl that it begins with."""
    if unit.block is None:
        return unit.text
    settings = surroundings_of(unit.block.node.view)
    label: list[Piece] = []
    for piece in unit.block.pieces:
        if not settings[piece.node.order].in_label:
            break
        label.append(piece)
    return unit.text.removeprefix(Passage(label).quote).lstrip() if label else unit.text


def role_class(role: str) -> str:
    """Roles that a reader hears alike have one class."""
    return "Note" if role == "FENote" else role
