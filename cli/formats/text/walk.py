"""A tag tree in the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.segment import Segment, Segments
from rich.style import Style

from tagcorpus.cli.output import console_for, one_line
from tagcorpus.engine.model import roles
from tagcorpus.engine.text import counted, quoted

_SHOWN = ("alt", "actual_text", "lang", "scope", "rowspan", "colspan", "href", "field")
_DIM, _ROLE, _NOTE = Style(dim=True), Style(bold=True, color="cyan"), Style(color="yellow")


def print_tree(tree: dict[str, Any], name: str, output: Path | None) -> None:
    facts = [counted(tree["pages"], "page")] if tree["pages"] else []
    facts += [f"{key} {quoted(tree[key])}" for key in ("lang", "title") if tree[key]]
    heading = [Segment(one_line(name), Style(bold=True)), Segment(f"  {one_line(', '.join(facts))}\n")]
    with console_for(output) as console:
        console.print(Segments([*heading, *_branches(tree["root"])]), end="")


def _branches(root: dict[str, Any]) -> Iterator[Segment]:
    pending = _kids(root, "")
    while pending:
        node, indent, last = pending.pop()
        yield Segment(indent + ("└─ " if last else "├─ "), _DIM)
        yield from _label(node)
        pending += _kids(node, indent + ("   " if last else "│  "))


def _kids(node: dict[str, Any], indent: str) -> list[tuple[dict[str, Any], str, bool]]:
    return [(kid, indent, place == 0) for place, kid in enumerate(reversed(node["children"]))]


def _label(node: dict[str, Any]) -> Iterator[Segment]:
    yield Segment(one_line(node["role"]), _ROLE)
    if node["tag"] != node["role"]:
        yield Segment(f" ({one_line(node['tag'])})", _DIM)
    if pages := node["pages"]:
        yield Segment(f" p{pages[0]}" + (f"–{pages[-1]}" if len(pages) > 1 else ""), _DIM)
    for key in _SHOWN:
        if key in node:
            value = quoted(node[key], 200) if isinstance(node[key], str) else node[key]
            yield Segment(one_line(f" {key}={value}"), _NOTE)
    if node["text"] and _has_own_text(node):
        yield Segment(f' "{one_line(node["text"])}"')
    yield Segment("\n")


def _has_own_text(node: dict[str, Any]) -> bool:
    """A group's text is all in the lines beneath it, and is not said again."""
    kids = node["children"]
    if roles.always_block(node["role"]) and all(
        kid["role"] in roles.INLINE - roles.LIST_PARTS for kid in kids
    ):
        return True
    return bool(_letters(node) != sum(map(_letters, kids)))


def _letters(node: dict[str, Any]) -> int:
    return len(node["text"]) - int(node["text"].count(" "))
