"""Signing a spec as reviewed."""

import datetime

from tagcorpus.corpus_tools.drafting.updating import FLAGS
from tagcorpus.corpus_tools.review import decisions
from tagcorpus.corpus_tools.review.assessment import FAILS_ON_SOURCE
from tagcorpus.corpus_tools.review.open_document import OpenDocument
from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.ir import Diagnostic, value_at
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.text import collapse, counted


class Objections(UsageError):
    """Reasons not to approve, which the reviewer may overrule."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__("; ".join(reasons))
        self.reasons = reasons


def approved(
    text: str, document: OpenDocument, reviewer: str, source: str, *, overruled: frozenset[str] = frozenset()
) -> str:
    """The text with its review fields set. Open flags become comments, so each has one reading: the key's.

    An error in the spec always stops it. A failure on the answer key stops it until it is overruled.
    """
    if not collapse(reviewer):
        raise UsageError("say who reviewed it")
    editor = YamlEditor(text, document.origin.limits)
    flags = editor.value((FLAGS,))
    open_flags = len(flags) if isinstance(flags, list) else 0
    for _ in range(open_flags):
        decisions.keep_flag(editor, (FLAGS, 0))
    fields = {
        "source": source.strip(),
        "reviewed_by": collapse(reviewer),
        "reviewed_at": datetime.date.today().isoformat(),
    }
    for key, value in fields.items():
        if value and editor.value((key,)) != value:
            decisions.set_key(editor, (key,), value)
    doubted = any(value_at(flag, ("accepts",)) for flag in flags) if open_flags else False
    signed = document.redraft(editor.text, text) if doubted else editor.text
    found = document.assess(signed).diagnostics
    if errors := [each for each in found if each.severity == "error" and each.code != FAILS_ON_SOURCE]:
        raise UsageError("; ".join(f"{_place(each, document)}: {each.with_hint}" for each in errors[:5]))
    # An advisory assertion may fail: that is what it is for.
    reasons = [each.with_hint for each in found if (each.code, each.severity) != (FAILS_ON_SOURCE, "warning")]
    if open_flags:
        reasons.insert(0, f"{counted(open_flags, 'flag')} still open; the source is taken to be right there")
    if not overruled.issuperset(reasons):
        raise Objections(reasons)
    return signed


def _place(error: Diagnostic, document: OpenDocument) -> str:
    return f"line {error.span.line}" + ("" if error.file == document.origin.file else f" of {error.file}")
