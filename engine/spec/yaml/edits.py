"""Changing one value of a YAML text and no other character. Each result is read again before it is trusted."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.ir import KeyPath, SpecError, value_at
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.spec.source import SpecSource, Spot, path_name
from tagcorpus.engine.spec.yaml import values as yaml_values
from tagcorpus.engine.spec.yaml.layout import Layout, members, position
from tagcorpus.engine.spec.yaml.reader import read_yaml


class EditError(UsageError):
    """The change cannot be made, and the text is as it was."""


class YamlEditor:
    def __init__(self, text: str, limits: Limits = DEFAULT_LIMITS) -> None:
        self._limits = limits
        try:
            self._layout = Layout(read_yaml(text, "spec", limits))
        except SpecError as error:
            line = error.diagnostics[-1].span.line
            raise EditError(f"the spec is not YAML: mend line {line} first") from None
        if self.source.repeated_keys:
            raise EditError(self.source.repeated_keys[0].message)
        if not isinstance(self.source.value, dict):
            raise EditError("a spec is a mapping of keys: start it with `spec_version: 1`")

    @property
    def source(self) -> SpecSource:
        return self._layout.source

    @property
    def text(self) -> str:
        return self.source.text

    def has(self, path: KeyPath) -> bool:
        return self.source.spot(path) is not None

    def value(self, path: KeyPath = ()) -> Any:
        return value_at(self.source.value, path)

    def spelt(self) -> dict[str, Any]:
        """The whole value, ready to be copied into another text."""
        value: dict[str, Any] = yaml_values.as_spelt(self.value(), self._layout.spot(()))
        return value

    def comments(self) -> list[tuple[str, str]]:
        """Each comment's words, with the top key that it stands in or above."""
        ends = [
            (self._layout.line_end(self._layout.end(spot)), str(key))
            for key, spot in self._layout.spot(()).items()
        ]
        return [
            (next((key for end, key in ends if at < end), ends[-1][1] if ends else ""), remark)
            for at, remark in self._layout.comments()
        ]

    def is_as_drafted(self, key: str) -> bool:
        """Whether a section's text is what a draft would have for its value, and so has no comment."""
        start, end = self._section(key)
        return self.text[start:end] == "\n".join(yaml_values.block_member(key, self.value((key,))))

    def set_section(self, key: str, value: Any) -> None:
        """Write a top key's value anew, as a draft would."""
        lines = "\n".join(yaml_values.block_member(key, value))
        self._apply((key,), lambda _: value, lambda: self._spliced(*self._section(key), lines))

    def _section(self, key: str) -> tuple[int, int]:
        layout, spot = self._layout, self._layout.spot((key,))
        return layout.line_start((spot.key or spot).start), layout.line_end(layout.end(spot))

    def set(self, path: KeyPath, value: Any, *, after: str | None = None) -> None:
        """Replace a value, or add a key: at the end of its mapping, or after the key `after`."""
        if self.has(path):
            self._apply(path, lambda _: value, lambda: self._replaced(path, value))
            return
        parent, key = self.value(path[:-1]), str(path[-1])
        if not isinstance(parent, dict):
            raise EditError(f"`{path_name(path[:-1])}` is not a mapping, so it cannot take `{key}`")
        index = list(parent).index(after) + 1 if after in parent else len(parent)
        self._apply(
            path[:-1],
            lambda old: dict([*list(old.items())[:index], (key, value), *list(old.items())[index:]]),
            lambda: self._inserted(
                path[:-1], index, yaml_values.block_member(key, value), yaml_values.flow_member(key, value)
            ),
        )

    def insert(self, path: KeyPath, index: int, value: Any) -> None:
        """Add an item to the list at `path`."""
        if not isinstance(self.value(path), list):
            raise EditError(f"`{path_name(path)}` is not a list")
        lines = yaml_values.block_item(str(path[-1]), value)
        self._apply(
            path,
            lambda old: [*old[:index], value, *old[index:]],
            lambda: self._inserted(path, index, lines, yaml_values.flow(value)),
        )

    def remove(self, path: KeyPath) -> None:
        """The comments on its own lines go with it."""
        self._require(path)

        def without(old: Any) -> Any:
            rest = old.copy()
            del rest[path[-1]]
            return rest

        self._apply(path[:-1], without, lambda: self._removed(path))

    def wrap(self, path: KeyPath, key: str, beside: dict[str, Any]) -> None:
        """Turn a value into a mapping that has it under `key`."""
        self._apply(path, lambda old: {key: old, **beside}, lambda: self._wrapped(path, key, beside))

    def comment(self, top_key: str, remark: str) -> None:
        """Add a line above a key of the top mapping. `remark` is one line of printable text."""
        key = self._layout.spot((top_key,)).key
        if key is not None and self._layout.begins_line(key.start):
            at = self._layout.line_start(key.start)
            text = self._spliced(at, at, f"{self.text[at : key.start]}# {remark}\n")
        else:
            text = self.text + "\n" * (not self.text.endswith("\n")) + f"# {remark}\n"
        self._apply((), lambda old: old, lambda: text)

    def _require(self, path: KeyPath) -> None:
        if not self.has(path):
            raise EditError(f"the spec has no `{path_name(path)}`")

    def _apply(self, path: KeyPath, change: Callable[[Any], Any], surgery: Callable[[], str]) -> None:
        self._require(path)
        expected = _changed(self.spelt(), path, change)
        for text in self._attempts(path, expected, surgery):
            with suppress(SpecError):
                source = read_yaml(text, "spec", self._limits)
                if source.value == expected and not source.repeated_keys:
                    self._layout = Layout(source)
                    return
        raise EditError(
            f"`{path_name(path) or 'the spec'}` cannot be changed without changing something else, such as "
            "an alias of it: edit the YAML instead"
        )

    def _attempts(self, path: KeyPath, expected: Any, surgery: Callable[[], str]) -> Iterator[str]:
        """An alias or an odd spelling defeats surgery; then what is around it is written anew."""
        with suppress(LookupError):
            yield surgery()
        for depth in range(len(path), 0, -1):
            if not self._layout.has_comment(self._layout.spot(path[:depth])):
                yield self._replaced(path[:depth], value_at(expected, path[:depth]))

    def _spliced(self, start: int, end: int, new: str = "") -> str:
        return self.text[:start] + new + self.text[end:]

    def _replaced(self, path: KeyPath, value: Any) -> str:
        layout, spot = self._layout, self._layout.spot(path)
        new = yaml_values.flow_under(str(path[-1]), value)
        if spot.key is not None and (layout.is_block(spot) or spot.start == spot.end):
            colon = layout.after_colon(spot.key)
            return self._spliced(colon, max(layout.end(spot), colon) if spot.kids else colon, f" {new}")
        return self._spliced(spot.start, layout.end(spot), new)

    def _inserted(self, path: KeyPath, index: int, lines: list[str], flat: str) -> str:
        layout, parent = self._layout, self._layout.spot(path)
        kids = members(parent)
        if layout.is_block(parent):
            first = layout.start(parent, 0)
            indent = " " * layout.column(first)
            if index == 0:
                return self._spliced(first, first, "".join(f"{line}\n{indent}" for line in lines))
            at = layout.line_end(layout.end(kids[index - 1]))
            return self._spliced(at, at, "".join(f"\n{indent}{line}" for line in lines))
        if not kids:
            return self._filled(path, parent, lines, flat)
        beside = layout.start(parent, min(index, len(kids) - 1))
        comma = ",\n" + " " * layout.column(beside) if layout.begins_line(beside) else ", "
        if index < len(kids):
            return self._spliced(beside, beside, flat + comma)
        return self._spliced(layout.end(kids[-1]), layout.end(kids[-1]), comma + flat)

    def _filled(self, path: KeyPath, empty: Spot, lines: list[str], flat: str) -> str:
        """`key: []` becomes a block where it stands in one."""
        layout = self._layout
        if empty.key is None or not layout.is_block(layout.spot(path[:-1])) or layout.has_comment(empty):
            return self._spliced(layout.opening(empty) + 1, layout.opening(empty) + 1, flat)
        indent, end = " " * (layout.column(empty.key.start) + 2), layout.line_end(empty.end)
        block = "".join(f"\n{indent}{line}" for line in lines)
        before = self.text[: empty.start].rstrip(" ")
        return before + self.text[empty.end : end] + block + self.text[end:]

    def _removed(self, path: KeyPath) -> str:
        layout, parent = self._layout, self._layout.spot(path[:-1])
        index, kids = position(parent, path[-1]), members(parent)
        start, end = layout.start(parent, index), layout.end(kids[index])
        if not layout.is_block(parent):
            return self._removed_from_flow(parent, index, start, end)
        end = layout.line_end(end)
        if len(kids) == 1:
            empty = "{}" if isinstance(parent.kids, dict) else "[]"
            if parent.key is None:
                return self._spliced(start, end, empty)
            colon = layout.after_colon(parent.key)
            return f"{self.text[:colon]} {empty}{self.text[colon : layout.line_start(start) - 1]}{self.text[end:]}"
        if layout.begins_line(start):
            return self._spliced(layout.line_start(start), end + 1)
        # It shares its line with the dash of its mapping, which the next member takes over.
        following = layout.start(parent, index + 1)
        return self._spliced(start, end if self.text[end:following].strip() else following)

    def _removed_from_flow(self, parent: Spot, index: int, start: int, end: int) -> str:
        layout, kids = self._layout, members(parent)
        comma = layout.next_token(end)
        if self.text[comma] == ",":
            rest = self.text[comma + 1 :]
            if layout.begins_line(start) and not rest.partition("\n")[0].strip():
                return self._spliced(layout.line_start(start), layout.line_end(comma) + 1)
            return self.text[:start] + rest.lstrip(" ")
        if index and "#" not in self.text[layout.end(kids[index - 1]) : start]:
            start = layout.end(kids[index - 1])
        return self._spliced(start, end)

    def _wrapped(self, path: KeyPath, key: str, beside: dict[str, Any]) -> str:
        layout, spot = self._layout, self._layout.spot(path)
        others = [yaml_values.flow_member(name, value) for name, value in beside.items()]
        end = layout.end(spot)
        if spot.key is None or not layout.is_block(spot):
            own = yaml_values.flow(self.value(path)) if spot.kids is None else self.text[spot.start : end]
            return self._spliced(spot.start, end, "{" + ", ".join([f"{key}: {own}", *others]) + "}")
        indent, start = " " * (layout.column(spot.key.start) + 2), layout.line_end(spot.key.end)
        head = "".join(f"\n{indent}{line}" for line in [*others, f"{key}:"])
        body = "".join(f"\n  {line}" if line else "\n" for line in self.text[start + 1 : end].split("\n"))
        return self._spliced(start, end, head + body)


def _changed(value: Any, path: KeyPath, change: Callable[[Any], Any]) -> Any:
    if not path:
        return change(value)
    copy = value.copy()
    copy[path[0]] = _changed(value[path[0]], path[1:], change)
    return copy
