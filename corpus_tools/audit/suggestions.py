"""What to add to a spec so that it catches a fault that it missed. Every suggestion is tried first."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from tagcorpus.corpus_tools.audit.candidates import candidates
from tagcorpus.corpus_tools.audit.findings import Fragment
from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.mutation import FAULTS, HARMLESS, Latitude, Mutant
from tagcorpus.corpus_tools.mutation.harmless import COMBINED
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.ir import KeyPath, Spec
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.load import load_spec

SHORT = 200
"""An assertion of up to this many characters is preferred to any entry of a draft."""
_WHOLE_SECTIONS = ("flow", "details")
"""Lists that say something only as a whole."""


class Suggester:
    def __init__(self, source: Document, spec: Spec, limits: Limits) -> None:
        self._source, self._spec, self._limits = source, spec, limits
        self._soundness: dict[str, bool] = {}

    def suggest(self, mutant: Mutant) -> Fragment | None:
        """What fails the mutant, and passes the source however that is regrouped."""
        options = self._options(mutant)
        return next((each for each in options if self._is_sound(each) and self._fails(each, mutant)), None)

    def _options(self, mutant: Mutant) -> Iterator[Fragment]:
        """First an invariant against the whole kind of fault, then a short assertion, then anything."""
        yield from self._invariants_naming(mutant)
        typed = list(self._assertions_against(mutant))
        yield from (each for each in typed if _length(each) <= SHORT)
        yield from sorted([*typed, *self._entries_against(mutant)], key=_length)

    def _invariants_naming(self, mutant: Mutant) -> Iterator[Fragment]:
        fault = FAULTS[mutant.kind]
        for path, result in (
            self._failures(self._invariants, mutant.document) if not fault.strict_only else ()
        ):
            if fault.named_by(result.faults):
                yield _fragment(self._invariants.data, path)

    def _assertions_against(self, mutant: Mutant) -> Iterator[Fragment]:
        lines = candidates(self._source.view(self._spec.wrappers), mutant)
        if lines:
            failures = self._failures(self._load({"assert": lines}), mutant.document)
            yield from ({"assert": [lines[int(path[1])]]} for path, _ in failures)

    def _entries_against(self, mutant: Mutant) -> Iterator[Fragment]:
        """The parts of the default and the strict draft that fail the mutant."""
        for draft in (self._default_draft, self._strict_draft):
            for path, _ in self._failures(draft, mutant.document):
                yield _fragment(draft.data, path)

    @cached_property
    def _default_draft(self) -> Spec:
        return self._load(draft_spec(self._source).data)

    @cached_property
    def _strict_draft(self) -> Spec:
        return self._load(draft_spec(self._source, strict=True).data)

    @cached_property
    def _invariants(self) -> Spec:
        return self._load(
            {key: value for key, value in self._default_draft.data.items() if key == "invariants"}
        )

    @cached_property
    def _regrouped(self) -> Sequence[Document]:
        view, latitude = (
            self._source.view(self._spec.wrappers),
            Latitude.of(self._spec.data, *(base.data for base in self._spec.bases)),
        )
        return [mutant.document for mutant in HARMLESS[COMBINED].mutants(view, latitude)]

    def _load(self, data: Mapping[str, Any]) -> Spec:
        tolerated = {key: value for key, value in self._spec.data.items() if key == "tolerated"}
        return load_spec({"spec_version": 1, **data, **tolerated}, limits=self._limits)

    def _failures(self, spec: Spec, document: Document) -> list[tuple[KeyPath, Result]]:
        failures = evaluate(document, spec, limits=self._limits).failures
        results = {failure.id: failure for failure in failures if failure.evaluated}
        return [(each.path, results[each.id]) for each in spec.assertions if each.id in results]

    def _fails(self, fragment: Fragment, mutant: Mutant) -> bool:
        return bool(self._failures(self._load(fragment), mutant.document))

    def _is_sound(self, fragment: Fragment) -> bool:
        key = json.dumps(fragment)
        if key not in self._soundness:
            spec, documents = self._load(fragment), [self._source, *self._regrouped]
            self._soundness[key] = all(evaluate(each, spec, limits=self._limits) for each in documents)
        return self._soundness[key]


def _length(fragment: Fragment) -> int:
    return len(json.dumps(fragment, ensure_ascii=False))


def _fragment(draft: Mapping[str, Any], path: KeyPath) -> Fragment:
    """The entry of a draft that holds an assertion. It loses its id, which the spec may use already."""
    key, value = str(path[0]), draft[str(path[0])]
    if key in _WHOLE_SECTIONS or not isinstance(value, list) or len(path) < 2:
        return {key: value}
    entry = value[int(path[1])]
    return {key: [{name: each for name, each in entry.items() if name != "id"}]}
