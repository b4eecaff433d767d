"""The entries of a document's tables of contents, and those that a spec expects."""

from collections import defaultdict
from typing import NamedTuple

from tagcorpus.checks.shared.loose_lines import Looseness
from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.lookup import without_leaders
from tagcorpus.engine.analysis.surroundings import Slot
from tagcorpus.engine.analysis.units import Unit, units_of
from tagcorpus.engine.model import View


class Contents(NamedTuple):
    lines: tuple[Unit, ...]
    depths: tuple[int, ...]
    refs: tuple[bool, ...]
    looseness: Looseness


def entries_of(view: View) -> list[Unit]:
    """One for each TOCI in a TOC, whatever blocks it is made of."""
    blocks: dict[Slot, list[Unit]] = defaultdict(list)
    for unit in units_of(view):
        if unit.slot and unit.slot.group and unit.slot.node.role == "TOCI":
            blocks[unit.slot].append(unit)
    texts = {slot: without_leaders(" ".join(unit.text for unit in units)) for slot, units in blocks.items()}
    return [
        Unit("TOCI", text, exact_text(text), blocks[slot][0].block, slot=slot)
        for slot, text in texts.items()
        if text
    ]


def has_link(slot: Slot) -> bool:
    return any(annotation.target for annotation in slot.node.annotations)


def _uids(view: View) -> set[int]:
    return {element.uid for element in view.root.element.elements()}


def has_ref(slot: Slot) -> bool:
    refs = [uid for element in slot.node.element.elements() for uid in element.refs]
    return bool(refs) and not slot.node.view.derived(_uids).isdisjoint(refs)
