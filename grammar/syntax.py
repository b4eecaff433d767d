"""The syntax tree of selectors and assertions. `str` of a node is text that parses back to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

Span = tuple[int, int]
"""Start and end in the parsed text."""

DESCENDANT = " "


@dataclass(frozen=True)
class Syntax:
    span: Span = field(default=(0, 0), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Name(Syntax):
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class String(Syntax):
    text: str

    def __str__(self) -> str:
        return '"' + self.text.replace("\\", "\\\\").replace('"', '\\"') + '"'


@dataclass(frozen=True)
class Number(Syntax):
    spelling: str

    @property
    def value(self) -> float:
        return float(self.spelling)

    def __str__(self) -> str:
        return self.spelling


@dataclass(frozen=True)
class Regex(Syntax):
    source: str
    flags: str = ""

    def __str__(self) -> str:
        return f"/{self.source}/{self.flags}"


@dataclass(frozen=True)
class Formula(Syntax):
    """The places `step * n + offset`, for n from 0."""

    step: int
    offset: int

    def __str__(self) -> str:
        return f"{self.step}n{self.offset:+}" if self.step else str(self.offset)


@dataclass(frozen=True)
class Attribute(Syntax):
    name: Name
    operator: str = ""
    value: String | Number | Regex | None = None

    def __str__(self) -> str:
        return f"[{self.name}{self.operator}{self.value or ''}]"


@dataclass(frozen=True)
class Pseudo(Syntax):
    name: Name
    argument: "Selector | Formula | None" = None

    def __str__(self) -> str:
        return f":{self.name}({self.argument})" if self.argument else f":{self.name}"


@dataclass(frozen=True)
class Compound(Syntax):
    combinator: str
    """How it stands to the compound before it. The first of a chain has "", or any in `:has`."""
    role: Name | None
    filters: tuple[Attribute | Pseudo, ...] = ()

    def __str__(self) -> str:
        return str(self.role or ("" if self.filters else "*")) + "".join(map(str, self.filters))


@dataclass(frozen=True)
class Chain(Syntax):
    compounds: tuple[Compound, ...]

    def __str__(self) -> str:
        return " ".join(f"{each.combinator} {each}".lstrip() for each in self.compounds)


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Exists(Syntax):
    subject: Selector

    def __str__(self) -> str:
        return f"exists {self.subject}"


@dataclass(frozen=True)
class Absent(Syntax):
    subject: Selector

    def __str__(self) -> str:
        return f"no {self.subject}"


@dataclass(frozen=True)
class Comparison(Syntax):
    subject: Selector
    operator: str
    other: Selector | Number

    def __str__(self) -> str:
        other = f"count({self.other})" if isinstance(self.other, Selector) else self.other
        return f"count({self.subject}) {self.operator} {other}"


@dataclass(frozen=True)
class Between(Syntax):
    subject: Selector
    low: Number
    high: Number

    def __str__(self) -> str:
        return f"count({self.subject}) between {self.low} and {self.high}"


@dataclass(frozen=True)
class Every(Syntax):
    subject: Selector
    other: Selector

    def __str__(self) -> str:
        return f"every {self.subject} is {self.other}"


@dataclass(frozen=True)
class Before(Syntax):
    subject: Selector
    other: Selector

    def __str__(self) -> str:
        return f"{self.subject} before {self.other}"


Statement = Exists | Absent | Comparison | Between | Every | Before


def selectors_of(statement: Statement) -> list[Selector]:
    return [part for part in vars(statement).values() if isinstance(part, Selector)]
