"""The syntax tree of selectors and assertions. `str` of a node is text that parses back to it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Any, dataclass_transform

Span = tuple[int, int]
"""Start and end in the parsed text."""

DESCENDANT = " "


@dataclass_transform(frozen_default=True)
class _Record:
    """A frozen dataclass in all but its cost: making these with `dataclass` took a twentieth of a whole `check`."""

    def __init__(self, *values: Any, **named: Any) -> None:
        fields = type(self).__annotations__
        given = dict(zip(fields, values, strict=False), **named)
        vars(self).update(
            {name: given[name] if name in given else getattr(self, name) for name in [*fields, "span"]}
        )

    def parts(self) -> tuple[Any, ...]:
        """Its fields, less the span."""
        return tuple(vars(self).values())[:-1]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, _Record) and self.parts() == other.parts()

    def __hash__(self) -> int:
        return hash(self.parts())

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.parts()}"


class Syntax(_Record):
    _: KW_ONLY
    span: Span = (0, 0)


class Name(Syntax):
    text: str

    def __str__(self) -> str:
        return self.text


class String(Syntax):
    text: str

    def __str__(self) -> str:
        return '"' + self.text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Number(Syntax):
    spelling: str

    @property
    def value(self) -> float:
        return float(self.spelling)

    def __str__(self) -> str:
        return self.spelling


class Regex(Syntax):
    source: str
    flags: str = ""

    def __str__(self) -> str:
        return f"/{self.source}/{self.flags}"


class Formula(Syntax):
    """The places `step * n + offset`, for n from 0."""

    step: int
    offset: int

    def __str__(self) -> str:
        return f"{self.step}n{self.offset:+}" if self.step else str(self.offset)


class Attribute(Syntax):
    name: Name
    operator: str = ""
    value: String | Number | Regex | None = None

    def __str__(self) -> str:
        return f"[{self.name}{self.operator}{self.value or ''}]"


class Pseudo(Syntax):
    name: Name
    argument: "Selector | Formula | None" = None

    def __str__(self) -> str:
        return f":{self.name}({self.argument})" if self.argument else f":{self.name}"


class Compound(Syntax):
    combinator: str
    """How it stands to the compound before it. The first of a chain has "", or any in `:has`."""
    role: Name | None
    filters: tuple[Attribute | Pseudo, ...] = ()

    def __str__(self) -> str:
        return str(self.role or ("" if self.filters else "*")) + "".join(map(str, self.filters))


class Chain(Syntax):
    compounds: tuple[Compound, ...]

    def __str__(self) -> str:
        return " ".join(f"{each.combinator} {each}".lstrip() for each in self.compounds)


class Selector(Syntax):
    chains: tuple[Chain, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.chains))

    def compounds(self) -> Iterator[Compound]:
        """Its own, and those in the arguments of its pseudo-classes."""
        for chain in self.chains:
            for compound in chain.compounds:
                yield compound
                for each in compound.filters:
                    if isinstance(each, Pseudo) and isinstance(each.argument, Selector):
                        yield from each.argument.compounds()

    def attributes(self) -> Iterator[Attribute]:
        return (each for part in self.compounds() for each in part.filters if isinstance(each, Attribute))


class Exists(Syntax):
    subject: Selector

    def __str__(self) -> str:
        return f"exists {self.subject}"


class Absent(Syntax):
    subject: Selector

    def __str__(self) -> str:
        return f"no {self.subject}"


class Comparison(Syntax):
    subject: Selector
    operator: str
    other: Selector | Number

    def __str__(self) -> str:
        other = f"count({self.other})" if isinstance(self.other, Selector) else self.other
        return f"count({self.subject}) {self.operator} {other}"


class Between(Syntax):
    subject: Selector
    low: Number
    high: Number

    def __str__(self) -> str:
        return f"count({self.subject}) between {self.low} and {self.high}"


class Every(Syntax):
    subject: Selector
    other: Selector

    def __str__(self) -> str:
        return f"every {self.subject} is {self.other}"


class Before(Syntax):
    subject: Selector
    other: Selector

    def __str__(self) -> str:
        return f"{self.subject} before {self.other}"


Statement = Exists | Absent | Comparison | Between | Every | Before


def selectors_of(statement: Statement) -> list[Selector]:
    return [part for part in statement.parts() if isinstance(part, Selector)]
