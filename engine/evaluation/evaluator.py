"""Evaluating a spec's assertions on a document. What could not be checked has failed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation.check import Context, Violation
from tagcorpus.engine.evaluation.registry import Registry, default_registry
from tagcorpus.engine.evaluation.results import Report, Result
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.model import Block, Document, Element, Node, Problem
from tagcorpus.engine.spec.ir import Assertion, Diagnostic, Spec, SpecError

MAX_FAULTS = 20
"""How many faults of one assertion are reported."""
COULD_NOT_EVALUATE = "could not evaluate: "


def score_document(
    document: Document, spec_source: Any, *, limits: Limits = DEFAULT_LIMITS, registry: Registry | None = None
) -> Report:
    """Score against a path, a dict or a loaded spec. An invalid spec is a failed report, not an error."""
    from tagcorpus.engine.spec.load import load_spec

    registry = registry or default_registry()
    try:
        spec = load_spec(spec_source, limits=limits, registry=registry)
    except SpecError as error:
        return invalid_spec_report(error.diagnostics)
    return evaluate(document, spec, limits=limits, registry=registry)


def invalid_spec_report(diagnostics: Sequence[Diagnostic]) -> Report:
    first, *others = (f"line {each.place.line}: {each.to_json()['message']}" for each in diagnostics)
    reason = "; ".join([first, *others[: MAX_FAULTS - 1]])
    result = Result("spec.schema", "spec", False, reason, spec_line=diagnostics[0].place.line)
    return Report((result,), tuple(diagnostics))


def evaluate(
    document: Document, spec: Spec, *, limits: Limits = DEFAULT_LIMITS, registry: Registry | None = None
) -> Report:
    registry = registry or default_registry()
    with paused_collection():
        context = Context(document.view(spec.wrappers), spec.assertions, limits)
        results = [_evaluate_one(assertion, spec, context, registry) for assertion in spec.assertions]
    failed_first = [*_spec_failures(spec, registry), *document_failures(document)]
    return Report((*failed_first, *_settle_expected_failures(spec.assertions, results)))


def _spec_failures(spec: Spec, registry: Registry) -> Iterator[Result]:
    if registry.problems:
        yield Result("spec.plugins", "spec", False, "; ".join(registry.problems))
    if not any(assertion.required for assertion in spec.assertions):
        cause = "all are advisory or expected to fail" if spec.assertions else "the spec has none"
        yield Result("spec.empty", "spec", False, f"no assertion is required: {cause}")


def document_failures(document: Document) -> Iterator[Result]:
    # A tree may well hold the content that was not read.
    if document.root is None or not (document.unread or document.is_tagged):
        reason = "there is no structure tree" if document.root is None else "the structure tree holds nothing"
        reason += "".join(f", and {problem.message}" for problem in document.unread[:1])
        yield Result("document.tagged", "document", False, f"the document is not tagged: {reason}")
    elif not document.unread and _holds_only_artifacts(document.root):
        reason = "the document is not tagged: all that the structure tree holds is in Artifact elements"
        yield Result("document.tagged", "document", False, reason)
    if document.unread:
        yield _from_problems("document.content_unread", document.unread)
    if document.tree_problems:
        yield _from_problems("document.tree_problems", document.tree_problems)


def _holds_only_artifacts(root: Element) -> bool:
    pending = [root]
    while pending:
        for kid in pending.pop().kids:
            if not isinstance(kid, Element):
                return False
            if kid.role != "Artifact":
                pending.append(kid)
    return True


def _from_problems(result_id: str, problems: Sequence[Problem]) -> Result:
    more = tuple(problem.message for problem in problems[1:MAX_FAULTS])
    return Result(result_id, "document", False, problems[0].message, page=problems[0].page, more=more)


def _evaluate_one(assertion: Assertion[Any], spec: Spec, context: Context, registry: Registry) -> Result:
    line = assertion.place.line if assertion.place else None
    try:
        violations = _violations(assertion, context, registry)
        result = Result(
            assertion.id,
            assertion.kind,
            passed=not violations,
            advisory=assertion.advisory,
            expected_failure=assertion.expected_failure,
            spec_line=line,
        )
        return _with_faults(result, violations, assertion, spec) if violations else result
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, CannotEvaluate) else f"{type(error).__name__}: {error}"
        return Result(assertion.id, assertion.kind, False, COULD_NOT_EVALUATE + cause, spec_line=line)


def _violations(assertion: Assertion[Any], context: Context, registry: Registry) -> list[Violation]:
    if assertion.error is not None:
        raise CannotEvaluate(assertion.error)
    if assertion.kind not in registry.checks:
        raise CannotEvaluate(f"no check named {assertion.kind} is installed")
    found: Any = registry.checks[assertion.kind].evaluate(assertion.params, context)
    if found is None:
        raise CannotEvaluate(f"the check {assertion.kind} returned nothing")
    violations = list(islice(found, MAX_FAULTS))
    if isinstance(found, str) or not all(isinstance(each, Violation) for each in violations):
        raise CannotEvaluate(f"the check {assertion.kind} gave something other than violations")
    return violations


def _with_faults(
    result: Result, violations: list[Violation], assertion: Assertion[Any], spec: Spec
) -> Result:
    first = violations[0]
    at = first.at
    page = first.page or (at.page if at is not None else None)
    node = at.node if isinstance(at, Block) else at
    place = spec.places.get(assertion.path + first.path) if first.path else None
    return replace(
        result,
        reason=str(first.reason),
        page=page,
        bbox=first.bbox or (at.box_on(page) if at is not None and page else None),
        expected_bbox=first.expected_bbox,
        element=node.path or None if isinstance(node, Node) and node.parent else None,
        spec_line=place.line if place else result.spec_line,
        more=tuple(str(violation.reason) for violation in violations[1:]),
    )


def _settle_expected_failures(
    assertions: Sequence[Assertion[Any]], results: list[Result]
) -> Iterator[Result]:
    pairs = list(zip(assertions, results, strict=True))
    still_failing = {each.marker for each, result in pairs if each.expected_failure and not result.passed}
    for assertion, result in pairs:
        if result.expected_failure is None:
            yield result
        elif not result.passed:
            yield replace(result, passed=True, reason=f"expected failure: {result.reason}")
        elif assertion.marker and assertion.marker in still_failing:
            yield replace(result, expected_failure=None)
        else:
            reason = f"passes, but was expected to fail ({result.expected_failure}): remove expected_failure"
            yield replace(result, passed=False, reason=reason)
