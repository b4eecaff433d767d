"""Scoring a document against a spec that is given as keywords."""

import tagcorpus


def score(document, /, **spec):
    return tagcorpus.score(document, {"spec_version": 1, **spec})


def fault(document, /, **spec):
    """The reason of the one assertion that fails; None if the document passes."""
    failures = score(document, **spec).failures
    assert len(failures) <= 1, failures
    assert not any(failure.id.startswith(("spec.", "document.tagged")) for failure in failures), failures
    return failures[0].reason if failures else None


def invariant_fault(document, **invariant):
    return fault(document, invariants=[invariant])


def drafted_invariant(document, key, strict=False):
    invariants = tagcorpus.generate_spec(document, strict=strict)["invariants"]
    return [each[key] for each in invariants if key in each]


def flags(document):
    return {flag["code"]: flag for flag in tagcorpus.generate_spec(document)["review_flags"]}
