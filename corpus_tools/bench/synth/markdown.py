"""A case as gold Markdown."""

import json
import re

from tagcorpus.corpus_tools.bench.synth.content import (
    Block,
    Case,
    Formula,
    ItemList,
    Paragraph,
    Span,
    Table,
    Text,
    items_of,
)

_SPECIAL = re.compile(r"[\\`*_[\]<>|$&#~]")


def write_markdown(case: Case) -> bytes:
    front_matter = f"---\ntitle: {json.dumps(case.title, ensure_ascii=False)}\nlang: {case.lang}\n---"
    return ("\n\n".join([front_matter, *(_block(block, case) for block in case.blocks)]) + "\n").encode()


def _block(block: Block, case: Case) -> str:
    if isinstance(block, Paragraph):
        text = f'<span lang="{block.lang}">{_text(block.text)}</span>' if block.lang else _text(block.text)
        return text if block.role == "P" else f"{'#' * int(block.role[1])} {text}"
    if isinstance(block, ItemList):
        return "\n".join(
            f"{'    ' * depth}{item.label.replace('•', '-')} {_text(item.text)}"
            for depth, item in items_of(block)
        )
    if isinstance(block, Table):
        header, *body = ([_text(cell) for cell in row] for row in block.rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])
    if isinstance(block, Formula):
        return f"$$\n{block.text.plain}\n$$"
    return f"![{block.alt}]({case.id}.png)"


def _text(text: Text) -> str:
    return "".join(map(_span, text.spans))


def _span(span: Span) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", span.text)
    marks = "**" * span.bold + "*" * span.italic
    return marks + (f"[{text}]({span.target})" if span.target else text) + marks
