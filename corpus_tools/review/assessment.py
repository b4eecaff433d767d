"""A spec's text held against its answer key: its problems, and its cards."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypedDict

from tagcorpus.corpus_tools.drafting.checksums import HEADER_KEYS
from tagcorpus.corpus_tools.drafting.updating import FLAGS, corrections_of
from tagcorpus.corpus_tools.review.answer_keys import AnswerKey, AnswerKeys
from tagcorpus.corpus_tools.review.cards import Card, CardMaker
from tagcorpus.engine.edit.corrections import failed_correction
from tagcorpus.engine.evaluation.check import Context
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.ir import Diagnostic, Spec, SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.memory import paused_collection
from tagcorpus.engine.spec.analysis import Analysis, analyse
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.extending import ReadBase
from tagcorpus.engine.spec.lint.linter import lint_analysis
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.yaml.layout import Layout
from tagcorpus.engine.spec.yaml.reader import read_yaml

FAILS_ON_SOURCE = "fails-on-source"


@dataclass(frozen=True, slots=True)
class SpecOrigin:
    """What loading a spec needs beside its text."""

    file: str = "spec"
    read: ReadBase | None = None
    data: Data | None = None
    limits: Limits = field(default_factory=Limits)

    def analyse(self, written: SpecSource) -> Analysis:
        return analyse(written, default_registry(), data=self.data, read=self.read, limits=self.limits)


class AssessmentJson(TypedDict, total=False):
    valid: bool
    cards: list[Card] | None
    problems: list[dict[str, Any]]
    key: str
    wrappers: list[str]
    header: dict[str, Any]


class Assessment(NamedTuple):
    diagnostics: list[Diagnostic]
    cards: list[Card] | None = None
    """None while the text is too broken to have any."""
    key: AnswerKey | None = None
    spec: Spec | None = None
    is_valid: bool = False

    def to_json(self) -> AssessmentJson:
        """A failure on the key is on its card, and so is not among the problems."""
        problems = [
            {**each.to_json(), "is_own": self.spec is None or each.file == self.spec.file}
            for each in self.diagnostics
            if each.code != FAILS_ON_SOURCE
        ]
        found = AssessmentJson(valid=self.is_valid, cards=self.cards, problems=problems)
        if self.spec and self.key:
            found["key"], found["wrappers"] = self.key.name, sorted(self.spec.wrappers)
            found["header"] = {name: self.spec.data.get(name) for name in HEADER_KEYS}
        return found


def assess(text: str, origin: SpecOrigin, keys: AnswerKeys) -> Assessment:
    """The text is parsed once and evaluated once."""
    with paused_collection():
        try:
            written = read_yaml(text, origin.file, origin.limits)
            analysis = origin.analyse(written)
        except SpecError as error:
            return Assessment(list(error.diagnostics))
        spec, limits = analysis.spec, origin.limits
        key = keys.made_by(sound_corrections(analysis))
        # The header of an invalid spec may be malformed, and with it what its flags accept.
        sound = replace(spec, data={**spec.data, FLAGS: None}) if analysis.fatal else spec
        report = evaluate(key.document, sound, limits=limits)
        diagnostics = [failed_correction(spec, index, error) for index, error in key.failures.items()]
        diagnostics += lint_analysis(analysis, key=key.document, report=report, limits=limits)
        context = Context(key.document.view(spec.wrappers), spec.assertions, limits)
        cards = CardMaker(written, analysis, key, context).cards(report.results)
    return Assessment(diagnostics, cards, key, spec, not analysis.fatal)


def sound_corrections(analysis: Analysis) -> list[Any]:
    """Those before the first that breaks the schema, as one does while it is being typed."""
    own = corrections_of(analysis.spec.data)
    lines = [each.span.line for each in analysis.fatal if each.file == analysis.spec.file]
    for index in range(len(own) if lines else 0):
        first, last = Layout(analysis.source).lines(("corrections", index))
        if any(first <= line <= last for line in lines):
            return own[:index]
    return own
