"""Signing a spec as reviewed."""

import datetime

from tagcorpus.corpus_tools.review import decisions
from tagcorpus.corpus_tools.review.assessment import FAILS_ON_SOURCE
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.ir import Diagnostic
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.text import collapse, counted


class Objections(UsageError):
    """Reasons not to approve, which the reviewer may overrule."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__("; ".join(reasons))
        self.reasons = reasons


def approved(
    text: str,
    document: Document,
    reviewer: str,
    source: str,
    limits: Limits,
    *,
    overruled: frozenset[str] = frozenset(),
) -> str:
    """The text with its review fields set, and its open flags kept as comments.

    An error in the spec always stops it. A failure on the source does not have to: the reviewer may have
    corrected the spec where the source is wrong.
    """
    if not collapse(reviewer):
        raise UsageError("say who reviewed it")
    editor = YamlEditor(text, limits)
    flags = editor.value((decisions.FLAGS,))
    open_flags = len(flags) if isinstance(flags, list) else 0
    for _ in range(open_flags):
        decisions.keep_flag(editor, (decisions.FLAGS, 0))
    fields = {
        "source": source.strip(),
        "reviewed_by": collapse(reviewer),
        "reviewed_at": datetime.date.today().isoformat(),
    }
    for key, value in fields.items():
        if value and editor.value((key,)) != value:
            decisions.set_key(editor, (key,), value)
    found = lint_text(editor.text, "spec", against=document, limits=limits)
    if errors := [each for each in found if each.severity == "error" and each.code != FAILS_ON_SOURCE]:
        raise UsageError("; ".join(map(_worded, errors[:5])))
    # An advisory assertion may fail: that is what it is for.
    reasons = [_worded(each) for each in found if (each.code, each.severity) != (FAILS_ON_SOURCE, "warning")]
    if open_flags:
        reasons.insert(0, f"{counted(open_flags, 'flag')} still open; each is kept as a comment")
    if not overruled.issuperset(reasons):
        raise Objections(reasons)
    return editor.text


def _worded(diagnostic: Diagnostic) -> str:
    return str(diagnostic.to_json()["message"])
