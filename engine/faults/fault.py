"""A fault, and the places at which it is."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tagcorpus.engine.faults.catalogue import Code, Impact, Topic, builtin_codes
from tagcorpus.engine.faults.subjects import Subject, subject_id
from tagcorpus.engine.geometry import Box, rounded, union
from tagcorpus.engine.model import Block, Node, Passage


class Place(NamedTuple):
    """A spot on a page, in the tree, or both."""

    page: int | None = None
    box: Box | None = None
    path: str | None = None
    expected: bool = False
    """Something should be here, and is not."""

    def to_json(self) -> dict[str, Any]:
        data = {"page": self.page, "box": self.box and rounded(self.box), "path": self.path}
        return {**data, "expected": True} if self.expected else data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Place":
        box = data.get("box")
        return cls(data.get("page"), tuple(box) if box else None, data.get("path"), "expected" in data)


IN_CATALOG = Place(path="Catalog")
"""Where the entries of the whole document are, such as its language."""


def places_of(at: Passage, page: int | None = None, box: Box | None = None) -> tuple[Place, ...]:
    """Where a node or block is: on the one page that is given, or else on each that it paints."""
    node = at.node if isinstance(at, Block) else at
    path = node.path if isinstance(node, Node) and node.parent else None
    first = page or at.page
    if first is None:
        return (Place(None, box, path),) if box or path else ()
    later: dict[int, list[Box | None]] = defaultdict(list)
    for piece in () if page or box else at.pieces:
        if piece.content.page > first:
            later[piece.content.page].append(piece.content.box)
    others = (Place(number, union(later[number]), path) for number in sorted(later))
    return Place(first, box or at.box_on(first), path), *others


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing that is wrong with a document. Only people read its message."""

    code: str
    topic: Topic
    impact: Impact
    message: str
    subject: str
    places: tuple[Place, ...] = ()
    covers: tuple[str, ...] = ()
    """Further subjects that this one fault makes wrong, or keeps from being checked."""
    spec_line: int | None = None
    corrections: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    """What would mend it, as entries of a spec's `corrections`. They hold the document's text."""

    @property
    def page(self) -> int | None:
        return next((place.page for place in self.places if place.page), None)

    @property
    def path(self) -> str | None:
        return next((place.path for place in self.places if place.path), None)

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "code": self.code,
            "topic": self.topic,
            "impact": self.impact.value,
            "message": self.message,
            "subject": self.subject,
            "places": [place.to_json() for place in self.places],
        }
        optional = {
            "covers": list(self.covers),
            "spec_line": self.spec_line,
            "corrections": list(self.corrections),
        }
        return data | {name: value for name, value in optional.items() if value}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Fault":
        return cls(
            data["code"],
            data["topic"],
            Impact(data["impact"]),
            data["message"],
            data["subject"],
            tuple(map(Place.from_json, data["places"])),
            tuple(data.get("covers", ())),
            data.get("spec_line"),
            tuple(data.get("corrections", ())),
        )


def fault_of(
    code: Code | str,
    message: str,
    subject: Subject,
    places: Iterable[Place] = (),
    *,
    impact: Impact | None = None,
    covers: Iterable[Subject] = (),
    spec_line: int | None = None,
    corrections: Iterable[Mapping[str, Any]] = (),
) -> Fault:
    """A fault with the topic and, unless one is given, the impact of its code."""
    kind = builtin_codes()[code] if isinstance(code, str) else code
    subjects = subject_id(subject), tuple(places), tuple(map(subject_id, covers))
    return Fault(
        kind.name, kind.topic, impact or kind.impact, message, *subjects, spec_line, tuple(corrections)
    )
