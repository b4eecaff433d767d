"""Reading order, by cutting a page along its white space."""

from collections.abc import Callable, Sequence

from tagcorpus.corpus_tools.taggers.baseline.blocks import Block

COLUMN_WIDTH = 100.0
"""In points. What is narrower is more likely a table's column, and is read across."""
WIDEST_SHARE = 0.8
"""Gaps nearly as wide as the widest are cut together with it."""

Extent = Callable[[Block], tuple[float, float]]


def reading_order(blocks: Sequence[Block], right_to_left: bool = False) -> list[Block]:
    def across(block: Block) -> tuple[float, float]:
        return (-block.box[2], -block.box[0]) if right_to_left else (block.box[0], block.box[2])

    def down(block: Block) -> tuple[float, float]:
        return -block.box[3], -block.box[1]

    ordered: list[Block] = []
    stack = [list(blocks)]
    while stack:
        region = stack.pop()
        columns = _cut(region, across)
        parts = columns if len(columns) > 1 and all(map(_is_column, columns)) else _cut(region, down)
        if len(parts) == 1:
            parts = columns
        if len(parts) == 1:
            ordered += sorted(region, key=lambda block: (down(block)[0], across(block)[0]))
        else:
            stack += reversed(parts)
    return ordered


def _is_column(blocks: list[Block]) -> bool:
    return any(block.box[2] - block.box[0] >= COLUMN_WIDTH for block in blocks)


def _cut(blocks: list[Block], extent: Extent) -> list[list[Block]]:
    """The blocks parted at the widest gaps along one axis."""
    blocks = sorted(blocks, key=extent)
    gaps, reached = [], None
    for start, end in map(extent, blocks):
        gaps.append(0.0 if reached is None else start - reached)
        reached = end if reached is None else max(reached, end)
    wide = WIDEST_SHARE * max(gaps, default=0.0)
    parts: list[list[Block]] = [[]]
    for block, gap in zip(blocks, gaps, strict=True):
        if gap > 0 and gap >= wide:
            parts.append([])
        parts[-1].append(block)
    return parts
