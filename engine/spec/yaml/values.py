"""Values on their way into a spec, written as a draft would write them."""

from typing import Any

from tagcorpus.engine.spec.source import Spot
from tagcorpus.engine.spec.yaml.writer import dump_spec

_ONE_LINE_EACH = "items"


class _Spelt(float):
    """A number that is written as it was read: in a text field, `007` is not `7`."""

    spelling: str

    def __repr__(self) -> str:
        return self.spelling


def as_spelt(value: Any, spot: Spot) -> Any:
    """A value of one text, made ready to be copied into another."""
    if isinstance(value, dict):
        return {key: as_spelt(item, spot.kids[key]) for key, item in value.items()}
    if isinstance(value, list):
        return [as_spelt(item, kid) for item, kid in zip(value, spot.kids, strict=True)]
    if type(value) not in (int, float) or spot.spelling in (None, repr(value)):
        return value
    number = _Spelt(value)
    number.spelling = str(spot.spelling)
    return number


def block_member(key: str, value: Any) -> list[str]:
    """The lines of `key: value`."""
    return dump_spec(_with_page_numbers({key: value})).rstrip("\n").split("\n")[1:]


def block_item(list_key: str, value: Any) -> list[str]:
    """The lines of `- value`."""
    lines = block_member(list_key, [value])[1:]
    return [line[2:] for line in lines] or [f"- {flow(value)}"]


def flow(value: Any) -> str:
    return block_member(_ONE_LINE_EACH, [value])[1].removeprefix("  - ")


def flow_member(key: str, value: Any) -> str:
    return flow({key: value})[1:-1]


def flow_under(key: str, value: Any) -> str:
    """A value as it is written after this key: a name stands bare."""
    return flow_member(key, value)[len(flow_member(key, 0)) - 1 :]


def _with_page_numbers(value: Any) -> Any:
    """Keys are read as text, but those that are pages were written as numbers."""
    if isinstance(value, dict):
        return {_page_number(key): _with_page_numbers(item) for key, item in value.items()}
    return [_with_page_numbers(item) for item in value] if isinstance(value, list) else value


def _page_number(key: str) -> str | int:
    return int(key) if key.isascii() and key.isdigit() and key[0] != "0" and len(key) < 10 else key
