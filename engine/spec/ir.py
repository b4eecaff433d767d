"""Moved to `tagcorpus.engine.ir`."""

from tagcorpus.engine.ir import Assertion, Diagnostic, KeyPath, Params, Severity, Spec, SpecError

__all__ = ["Assertion", "Diagnostic", "KeyPath", "Params", "Severity", "Spec", "SpecError"]
