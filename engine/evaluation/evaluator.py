"""Evaluating a spec's assertions on a document. What could not be checked has failed."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tagcorpus.engine.cores import CannotShare, SharedWork, spare_cores
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.backstop import without_repeats
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.evaluation.doubts import Doubts, doubts_of
from tagcorpus.engine.evaluation.registry import Registry, default_registry
from tagcorpus.engine.evaluation.results import Report, Result
from tagcorpus.engine.faults import Fault, Place, fault_of
from tagcorpus.engine.ir import Assertion, Diagnostic, Spec
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Document, Problem

_MOST_NODES_TO_FORK = 20_000
"""A helper comes to hold a copy of all that it looks at, so on a larger tree it would double the memory."""


def invalid_spec_report(diagnostics: Sequence[Diagnostic], file: str | None = None) -> Report:
    """`file` is the spec's own name, by which the errors of an extended one are told from its own."""
    files = [None if file in (None, each.file) else each.file for each in diagnostics]
    errors = (
        f"{f'{name}:' if name else 'line '}{each.span.line}: {each.with_hint}"
        for name, each in zip(files, diagnostics, strict=True)
    )
    result = Result.failure("spec.schema", "spec", "spec_unusable", "; ".join(errors))
    return Report(
        (replace(result, spec_line=diagnostics[0].span.line, spec_file=files[0]),), tuple(diagnostics)
    )


def evaluate(
    document: Document, spec: Spec, *, limits: Limits = DEFAULT_LIMITS, registry: Registry | None = None
) -> Report:
    registry = registry or default_registry()
    kinds = {each.kind for each in spec.assertions if each.kind in registry.checks}
    backstop_kinds = {kind for kind in kinds if registry.checks[kind].is_backstop}
    implied = {kind for kind in kinds if registry.checks[kind].backstop_to in kinds}
    with paused_collection():
        view, doubts = document.view(spec.wrappers), Doubts(doubts_of(spec.data))
        contexts = _contexts(Context(view, spec.assertions, limits, doubts))

        def judge(assertion: Assertion[Any]) -> Result:
            return _evaluate_one(assertion, spec, contexts[assertion.kind, assertion.base], registry)

        # A plugin may keep state, print or hold a connection, and none of that comes back from a helper.
        built_in = kinds - registry.plugin_keys
        shared = len(built_in) > 1 and len(view.nodes) <= _MOST_NODES_TO_FORK and spare_cores()
        done = _on_two_cores(judge, spec.assertions, built_in) if shared else {}
        results = [done[at] if at in done else judge(each) for at, each in enumerate(spec.assertions)]
    backstops = [
        at
        for at, each in enumerate(spec.assertions)
        if each.kind in backstop_kinds | implied and each.required
    ]
    results = without_repeats(results, backstops, of_any_topic=implied)
    failed_first = [*_spec_failures(spec, registry), *document_failures(document)]
    return Report((*failed_first, *_settle_expected_failures(spec.assertions, results)))


def _on_two_cores(
    judge: Callable[[Assertion[Any]], Result], assertions: Sequence[Assertion[Any]], kinds: set[str]
) -> dict[int, Result]:
    """The results of those of `kinds` by their places, less any that were lost with the helper.

    The two begin at either end of the checks, since neighbours in a spec share most of their analyses.
    """
    by_check: dict[str, list[int]] = {}
    for at, each in enumerate(assertions):
        if each.kind in kinds:
            by_check.setdefault(each.kind, []).append(at)
    waiting = list(by_check.values())
    results: dict[int, Result] = {}
    work = SharedWork(lambda _: {at: judge(assertions[at]) for at in waiting.pop(0)}, len(waiting))
    with work, suppress(CannotShare):
        work.start(1, prepare=waiting.reverse)
        for part in work:
            results |= part
    return results


def _contexts(whole: Context) -> dict[tuple[str, Spec | None], Context]:
    """The context of each check in each file. Entries compete for elements only with those of their own file."""
    contexts = {(each.kind, each.base): whole for each in whole.assertions}
    files = Counter(kind for kind, _ in contexts)
    for kind, base in contexts:
        if base is not None or files[kind] > 1:
            seen = [each for each in whole.assertions if each.kind != kind or each.base is base]
            doubts = Doubts(doubts_of(base.data)) if base else whole.doubts
            contexts[kind, base] = Context(whole.view, seen, whole.limits, doubts)
    return contexts


def _spec_failures(spec: Spec, registry: Registry) -> Iterator[Result]:
    if registry.problems:
        yield Result.failure("spec.plugins", "spec", "spec_unusable", "; ".join(registry.problems))
    if not any(assertion.required for assertion in spec.assertions):
        cause = "all are advisory or expected to fail" if spec.assertions else "the spec has none"
        yield Result.failure("spec.empty", "spec", "spec_unusable", f"no assertion is required: {cause}")


def document_failures(document: Document) -> Iterator[Result]:
    # A tree may well hold the content that was not read.
    if document.root is None or not (document.unread or document.is_tagged):
        unread = "".join(f", and {problem.message}" for problem in document.unread[:1])
        reason = f"{document.why_untagged}{unread}"
        yield Result.failure(
            "document.tagged", "document", "document_untagged", f"the document is not tagged: {reason}"
        )
    if document.unread:
        yield _from_problems("document.content_unread", "content_unread", document.unread)
    if document.tree_problems:
        yield _from_problems("document.tree_problems", "tree_problem", document.tree_problems)


def _from_problems(result_id: str, code: str, problems: Sequence[Problem]) -> Result:
    faults = (
        fault_of(
            code, each.message, (result_id, ("page", each.page or 0)), [Place(each.page)] if each.page else ()
        )
        for each in problems
    )
    return Result(result_id, "document", False, tuple(faults))


def _evaluate_one(assertion: Assertion[Any], spec: Spec, context: Context, registry: Registry) -> Result:
    line = assertion.span.line if assertion.span else None
    file = assertion.base.file if assertion.base else None
    try:
        violations = _violations(assertion, context, registry)
        found = (_fault(each, assertion, spec, registry) for each in violations)
        faults = tuple(fault for fault in found if not context.doubts.accept(fault))
        check = registry.checks[assertion.kind]
        asks = max(check.asks(assertion.params, context), 1)
        kinds = check.asks_about(assertion.params, asks)
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, CannotEvaluate) else f"{type(error).__name__}: {error}"
        return replace(
            Result.unevaluated(assertion.id, assertion.kind, cause), spec_line=line, asks=1, spec_file=file
        )
    line = (faults[0].spec_line if faults else None) or line
    if faults and assertion.message:
        faults = (
            replace(faults[0], message=f"{assertion.message.rstrip('.: ')}: {faults[0].message}"),
            *faults[1:],
        )
    marks = assertion.advisory, assertion.expected_failure
    return Result(
        assertion.id,
        assertion.kind,
        not faults,
        faults,
        *marks,
        line,
        asks=asks,
        spec_file=file,
        asks_about=None if kinds == {assertion.kind: asks} else kinds,
    )


def _violations(assertion: Assertion[Any], context: Context, registry: Registry) -> list[Violation]:
    if assertion.error is not None:
        raise CannotEvaluate(assertion.error)
    if assertion.kind not in registry.checks:
        raise CannotEvaluate(f"no check named {assertion.kind} is installed")
    found: Any = registry.checks[assertion.kind].evaluate(assertion.params, context)
    if found is None:
        raise CannotEvaluate(f"the check {assertion.kind} returned nothing")
    violations = list(found)
    if isinstance(found, str) or not all(isinstance(each, Violation) for each in violations):
        raise CannotEvaluate(f"the check {assertion.kind} gave something other than violations")
    return violations


def _fault(violation: Violation, assertion: Assertion[Any], spec: Spec, registry: Registry) -> Fault:
    in_spec = (assertion.base or spec).spans.get(assertion.path + violation.path) if violation.path else None
    return violation.as_fault(
        registry.code(violation.code, assertion.kind), assertion.id, in_spec.line if in_spec else None
    )


def _settle_expected_failures(
    assertions: Sequence[Assertion[Any]], results: list[Result]
) -> Iterator[Result]:
    pairs = list(zip(assertions, results, strict=True))
    still_failing = {
        (each.base, each.marker) for each, result in pairs if each.expected_failure and not result.passed
    }
    for assertion, result in pairs:
        if result.expected_failure is None:
            yield result
        elif not result.passed:
            yield replace(result, passed=True)
        elif assertion.marker and (assertion.base, assertion.marker) in still_failing:
            yield replace(result, expected_failure=None)
        else:
            reason = f"passes, but was expected to fail ({result.expected_failure}): remove expected_failure"
            yield replace(
                result, passed=False, faults=(fault_of("expected_failure_passes", reason, (result.id,)),)
            )
