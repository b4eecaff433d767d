"""`...` and `{matches}` among the lines of `flow` and `toc`. Both are gone before the lines are aligned."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from typing import NamedTuple

from tagcorpus.checks.shared.expected import Matches
from tagcorpus.checks.shared.sequences import Lineup
from tagcorpus.engine.analysis.units import Unit, role_class
from tagcorpus.engine.evaluation.check import Context, Violation


class Looseness(NamedTuple):
    places: Sequence[int] = ()
    """For each line, its place in the spec's list, where `...` takes places too."""
    gaps: frozenset[int] = frozenset()
    patterns: Mapping[int, Matches] = field(default_factory=dict)
    """By the line's number."""

    def settled(
        self, lines: Sequence[Unit], units: Sequence[Unit], context: Context
    ) -> tuple[Sequence[Unit], Sequence[Unit]]:
        """The lines, each pattern as the text that it matches; and the blocks, less those that `...` stands for."""
        if not (self.gaps or self.patterns):
            return lines, units

        def matches(e: int, f: int) -> bool:
            unit, search = units[f], context.pattern(self.patterns[e].source).search
            return unit.is_text and bool(search(unit.text))

        def fits(e: int, f: int) -> bool:
            line, unit = lines[e], units[f]
            if role_class(line.role) != role_class(unit.role):
                return False
            return matches(e, f) if e in self.patterns else line.key in (unit.key, *unit.other_keys)

        steps = Lineup(
            range(len(lines)),
            range(len(units)),
            lambda e: "" if e in self.patterns else lines[e].text,
            lambda f: units[f].text,
            fits,
            self.gaps,
        ).steps()
        settled = list(lines)
        for step in (step for step in steps if len(step.expected) == len(step.found) == 1):
            e, f = step.expected[0], step.found[0]
            if e in self.patterns and matches(e, f):
                settled[e] = replace(lines[e], text=units[f].text, key=units[f].key)
        return settled, [units[f] for f in sorted(f for step in steps for f in step.found)]

    def in_spec(self, faults: Iterable[Violation]) -> Iterator[Violation]:
        """The faults, with the spec's own places for their lines."""
        for fault in faults:
            line = fault.path[0] if self.gaps and fault.path else None
            yield (
                replace(fault, path=(self.places[line],)) if isinstance(line, int) and self.places else fault
            )
