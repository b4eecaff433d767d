import pytest

import tagcorpus
from support.scoring import score
from support.trees import document, el
from tagcorpus.engine.evaluation.check import Check, Manual, Rule, Violation
from tagcorpus.engine.evaluation.registry import PluginError, Registry
from tagcorpus.engine.evaluation.results import Result
from tagcorpus.engine.model import Document, Problem
from tagcorpus.engine.spec.load import score_document

DOC = document(el("H1", "Guide"), el("P", "a" * 40 + "!"))
PASSES = {"document": {"pages": 1}}


def failed(report):
    return [failure.id for failure in report.failures]


def test_an_advisory_failure_is_shown_but_does_not_fail():
    report = score(DOC, **PASSES, outline={"exact": [], "advisory": True})
    assert report
    assert [(each.passed, each.advisory) for each in report.results] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    "invariant",
    [
        {"reading_order": {"before": "aaa", "after": "Guide", "advisory": True}},
        {"reading_order": {"before": "aaa", "after": "Guide"}, "advisory": True},
    ],
)
def test_advisory_stands_in_an_invariant_or_beside_it(invariant):
    report = score(DOC, **PASSES, invariants=[invariant])
    assert report.passed and not report.results[-1].passed


def test_an_expected_failure_is_accepted_and_fails_once_it_passes():
    known = score(DOC, **PASSES, outline={"exact": [], "max_h1": 1, "expected_failure": "title is H1"})
    assert known and known.results[1].expected_failure == "title is H1"
    mended = score(DOC, **PASSES, outline={"max_h1": 1, "expected_failure": "title is H1"})
    assert "remove expected_failure" in mended.failures[0].reason


@pytest.mark.parametrize("excuse", [{"advisory": True}, {"expected_failure": "known"}])
@pytest.mark.parametrize("broken", [{"each_item_matches": "("}, {"min_items": "three"}])
def test_nothing_excuses_what_could_not_be_evaluated(excuse, broken):
    [failure] = score(DOC, **PASSES, lists=[{"id": "steps", **broken, **excuse}]).failures
    assert failure.id == "steps" and failure.reason.startswith("could not evaluate: ")


def test_a_pattern_that_backtracks_for_ever_fails_its_assertion():
    doc = document(el("L", el("LI", "a" * 60 + "!")))
    spec = {"spec_version": 1, "lists": [{"each_item_matches": r"^(a|aa)+\1$"}]}
    report = tagcorpus.score(doc, spec, limits=tagcorpus.Limits(pattern_seconds=0.05))
    assert "pattern_seconds" in report.failures[0].reason


@pytest.mark.parametrize(
    "spec",
    [
        {},
        {"document": {"pages": 1, "advisory": True}},
        {"document": {"pages": 9, "expected_failure": "known"}},
    ],
)
def test_a_spec_that_requires_nothing_fails(spec):
    assert failed(score(DOC, **spec)) == ["spec.empty"]


@pytest.mark.parametrize(
    "spec",
    [
        {"tabels": []},
        {"tables": [{"min_row": 3}]},
        {"spec_version": 2},
        {"reviewed_by": "someone"},
        {"invariants": [{"reading_order": {"before": "a"}}]},
    ],
)
def test_an_invalid_spec_fails_as_spec_schema(spec):
    assert failed(score(DOC, **PASSES, **spec)) == ["spec.schema"]


def test_a_tree_whose_content_was_not_read_is_not_called_untagged():
    found = failed(score(document(el("P"), unread=(Problem("the stream is cut short", 1),)), **PASSES))
    assert found[0] == "document.content_unread" and "document.tagged" not in found


@pytest.mark.parametrize(
    ("doc", "result_id"),
    [
        (Document(None, DOC.pages), "document.tagged"),
        (document(el("P", el("Span"))), "document.tagged"),
        (document(el("Div", el("Artifact", el("P", "Text")))), "document.tagged"),
        (
            document(el("P", "Text"), unread=(Problem("the stream is cut short", 1),)),
            "document.content_unread",
        ),
        (
            document(el("P", "Text"), tree_problems=(Problem("a P has two parents"),)),
            "document.tree_problems",
        ),
    ],
)
def test_a_document_that_could_not_be_checked_fails(doc, result_id):
    assert failed(score(doc, **PASSES)) == [result_id]


def plugin(judge, name="mine"):
    class Mine(Check):
        key = name
        schema = {"type": "boolean"}  # noqa: RUF012
        manual = Manual("Mine.", "Mine.", "mine: true")

        def compile(self, value):
            return [Rule(value)]

        def evaluate(self, params, context):
            return judge()

    return Mine()


@pytest.mark.parametrize(
    "judge", [lambda: None, lambda: 1 / 0, lambda: True, lambda: "", lambda: ["bad"], exit]
)
def test_a_check_that_raises_or_returns_no_violations_fails_closed(judge):
    report = score_document(DOC, {"spec_version": 1, "mine": True}, registry=Registry([plugin(judge)]))
    assert failed(report) == ["mine"] and report.failures[0].reason.startswith("could not evaluate: ")


def test_the_engine_stamps_line_element_page_and_box(tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("spec_version: 1\n\nmine: true\n")
    registry = Registry([plugin(lambda: [Violation("first", DOC.view().headings[0]), Violation("second")])])
    [result] = score_document(DOC, spec, registry=registry).results
    where = {"page": 1, "bbox": (72, 720, 97, 730), "element": "H1", "spec_line": 3}
    assert {name: getattr(result, name) for name in where} == where
    assert (result.reason, result.more) == ("first", ("second",))
    assert [(fault.code, fault.page) for fault in result.faults] == [("mine", 1), ("mine", None)]
    assert Result.from_json(result.to_json()) == result


@pytest.mark.parametrize(
    "checks", [[object()], [plugin(list, "Bad Key")], [plugin(list, "source")], [plugin(list)] * 2]
)
def test_a_plugin_is_validated_when_it_registers(checks):
    with pytest.raises(PluginError):
        Registry(checks)
