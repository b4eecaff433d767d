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

    __slots__ = ("__dict__", "_hash", "_parts")
    _hash: int | None
    _parts: tuple[Any, ...]

    def __init__(self, *values: Any, **named: Any) -> None:
        fields = type(self).__annotations__
        given = dict(zip(fields, values, strict=False), **named)
        vars(self).update(
            {name: given[name] if name in given else getattr(self, name) for name in [*fields, "span"]}
        )
        object.__setattr__(self, "_hash", None)
        object.__setattr__(self, "_parts", tuple(vars(self).values())[:-1])

    def parts(self) -> tuple[Any, ...]:
        """Its fields, less the span."""
        return self._parts

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.parts(), vars(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, _Record) and self._parts == other._parts

    def __hash__(self) -> int:
        if self._hash is None:  # `each` looks the same selectors up for every match.
            object.__setattr__(self, "_hash", hash(self.parts()))
        return self._hash or 0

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
        return f'"{_escaped(self.text)}"'


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("${this.", "\\${this.")


class This(Syntax):
    """An attribute of the element that `each` is at, alone or between pieces of text."""

    pieces: tuple[str | Name, ...]

    @property
    def names(self) -> list[Name]:
        return [piece for piece in self.pieces if isinstance(piece, Name)]

    def __str__(self) -> str:
        text = "".join(
            f"${{this.{each}}}" if isinstance(each, Name) else _escaped(each) for each in self.pieces
        )
        return text if len(self.pieces) == 1 else f'"{text}"'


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
    value: String | Number | Regex | This | None = None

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

    def has(self, pseudo_class: str) -> bool:
        return any(isinstance(each, Pseudo) and each.name.text == pseudo_class for each in self.filters)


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
    other: Selector | Number | This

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


class Unique(Syntax):
    subject: Selector
    name: Name

    def __str__(self) -> str:
        return f"unique {self.subject} by {self.name}"


class Each(Syntax):
    subject: Selector
    body: "Statement"

    def __str__(self) -> str:
        return f"each {self.subject} satisfies {self.body}"


class Not(Syntax):
    operand: "Statement"

    def __str__(self) -> str:
        return f"not {_enclosed(self.operand)}"


class And(Syntax):
    operands: "tuple[Statement, ...]"

    def __str__(self) -> str:
        return " and ".join(map(_enclosed, self.operands))


class Or(Syntax):
    """`if A then B` is read as `not A or B`, and keeps its wording."""

    operands: "tuple[Statement, ...]"
    is_condition: bool = False

    def __str__(self) -> str:
        first = self.operands[0]
        if self.is_condition and isinstance(first, Not):
            return f"if {first.operand} then {self.operands[1]}"
        return " or ".join(map(_enclosed, self.operands))


Simple = Exists | Absent | Comparison | Between | Every | Before | Unique | Each
Statement = Simple | Not | And | Or


def _enclosed(statement: Statement) -> str:
    return f"({statement})" if isinstance(statement, And | Or | Each) else str(statement)


def simple_parts(statement: Statement, *, in_bodies: bool = False) -> Iterator[Simple]:
    """What its `and`, `or` and `not` join; with `in_bodies`, also what follows `satisfies`."""
    if isinstance(statement, Not | And | Or):
        for operand in [statement.operand] if isinstance(statement, Not) else statement.operands:
            yield from simple_parts(operand, in_bodies=in_bodies)
    else:
        yield statement
        if in_bodies and isinstance(statement, Each):
            yield from simple_parts(statement.body, in_bodies=True)


def selectors_of(statement: Statement, *, in_bodies: bool = False) -> list[Selector]:
    parts = simple_parts(statement, in_bodies=in_bodies)
    return [each for part in parts for each in part.parts() if isinstance(each, Selector)]


def references(part: object) -> Iterator[This | Pseudo]:
    """Each `${this.…}` and `:scope` that stands for the match of an `each` around this part."""
    if isinstance(part, This) or (isinstance(part, Pseudo) and part.name.text == "scope"):
        yield part
    elif isinstance(part, Each):
        yield from references(part.subject)
    elif isinstance(part, Syntax | tuple):
        for each in part if isinstance(part, tuple) else part.parts():
            yield from references(each)


def attribute_names(part: object) -> Iterator[str]:
    """All the attributes that are read in it."""
    if isinstance(part, Attribute | Unique):
        yield part.name.text
    elif isinstance(part, This):
        yield from map(str, part.names)
    if isinstance(part, Syntax | tuple):
        for each in part if isinstance(part, tuple) else part.parts():
            yield from attribute_names(each)
