"""The example plugin, installed by pip into a folder of its own, and plugins that go wrong."""

import shutil
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from support.commands import tagcorpus
from support.environment import ROOT
from support.inspecting import faults
from support.scoring import score
from support.trees import document, el
from tagcorpus import generate_spec
from tagcorpus.engine.evaluation.registry import default_registry

PDF = ROOT / "examples/documents/newsletter.pdf"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(ROOT / "examples/plugin", folder / "source")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", folder / "site", source],
        check=True,
    )
    return folder / "site"


@pytest.fixture
def use(monkeypatch):
    def put_on_path(folder):
        monkeypatch.syspath_prepend(folder)
        default_registry.cache_clear()

    yield put_on_path
    default_registry.cache_clear()
    sys.modules.pop("faulty", None)


def spec_file(folder, body):
    (folder / "spec.yaml").write_text(f"spec_version: 1\nassert: [exists H1]\n{body}\n")
    return folder / "spec.yaml"


def failures(spec):
    outcome = tagcorpus("score", PDF, spec, "--format", "json")
    found = {each["id"]: each["reason"] for each in outcome.json("score")["results"] if not each["passed"]}
    assert outcome.code == bool(found)
    return found


def codes(spec):
    return [
        each["code"] for each in tagcorpus("check", spec, "--format", "json").json("check")["diagnostics"]
    ]


def test_the_example_works_in_every_command(installed, use, tmp_path):
    def limit(body):
        return spec_file(tmp_path, f"invariants: [short_headings: {body}]")

    assert "plugin needs its package installed" in failures(limit("{max_words: 4}"))["spec.schema"]
    use(installed)
    assert failures(limit("{max_words: 4}")) == {}
    assert failures(limit("{max_words: 3}")) == {
        "short_headings": 'H2 "A third route opens" has 4 words, at most 3 allowed'
    }
    assert [codes(limit(f"{{{body}}}")) for body in ("max_words: 4", "max_word: 4", "max_words: 400")] == [
        [],
        ["unknown-key"],
        ["lax-heading-limit"],
    ]
    assert "- short_headings: {max_words: 12}" in tagcorpus("spec", PDF).out
    assert "short_headings" in tagcorpus("schema").json()["properties"]["invariants"]["items"]["properties"]
    assert "The most words that a heading may have." in tagcorpus("explain", "short_headings").out
    assert "a paragraph would pass" in tagcorpus("explain", "lax-heading-limit").out


FAULTY = """
from tagcorpus.plugin import *

class Faulty(Check):
    key = "faulty"
    schema = shapes.assertion("Goes wrong.", {"size": shapes.count("Any.")})
    manual = Manual("Goes wrong.", "", "")
    def compile(self, value): yield Rule(value)
    def evaluate(self, params, context): return []
"""


@pytest.fixture
def faulty(use, tmp_path):
    def install(change):
        (tmp_path / "faulty.py").write_text(f"{FAULTY}    {change}\n")
        info = tmp_path / "faulty-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[tagcorpus.checks]\nfaulty = faulty:Faulty\n")
        use(tmp_path)

    return install


@pytest.mark.parametrize(
    "change", ["import nowhere", "key = 'outline'", "key = 'source'", "manual = None", "raise SystemExit(0)"]
)
def test_one_that_cannot_load_or_clashes_fails_everything(faulty, tmp_path, change):
    faulty(change)
    spec = spec_file(tmp_path, "")
    assert list(failures(spec)) == ["spec.plugins"]
    assert codes(spec) == ["plugin-error"]
    for command in (["spec", PDF], ["schema"], ["explain"]):
        outcome = tagcorpus(*command)
        assert outcome.code != 0
        assert "the plugin faulty" in outcome.err


@pytest.mark.parametrize(
    ("change", "lint"),
    [
        ("def compile(self, value): raise KeyError(1)", ["not-compiled"]),
        ("def compile(self, value): return None", ["not-compiled"]),
        ("def compile(self, value): return [value]", ["not-compiled"]),
        ("schema = {'$ref': '#/$defs/nowhere'}", ["not-compiled"]),
        ("def evaluate(self, params, context): raise SystemExit(0)", []),
        ("def evaluate(self, params, context): return None", []),
    ],
)
def test_one_that_crashes_fails_its_assertion_even_if_advisory(faulty, tmp_path, change, lint):
    faulty(change)
    spec = spec_file(tmp_path, "faulty: {size: 1, advisory: true}")
    assert failures(spec)["faulty"].startswith("could not evaluate: ")
    assert codes(spec) == lint


@pytest.mark.parametrize("body", ["raise KeyError(1)", "return ['words']"])
def test_one_whose_lint_crashes(faulty, tmp_path, body):
    faulty(f"def lint(self, params, spec): {body}")
    assert codes(spec_file(tmp_path, "faulty: {size: 1}")) == ["plugin-error"]


def test_any_keyword_of_json_schema_is_applied(faulty, tmp_path):
    faulty(
        "schema = {'$defs': {'even': {'multipleOf': 2}}, 'type': 'array', 'items': {'$ref': '#/$defs/even'}}"
    )
    assert failures(spec_file(tmp_path, "faulty: [2, 4]")) == {}
    assert "3 is not a multiple of 2" in failures(spec_file(tmp_path, "faulty: [2, 3]"))["faulty"]
    published = Draft202012Validator(tagcorpus("schema").json())
    assert [published.is_valid({"spec_version": 1, "faulty": [n]}) for n in (2, 3)] == [True, False]


def test_the_manuals_inspection_is_scored_set_explained_and_flagged_in_any_draft(use, tmp_path):
    manual = (ROOT / "docs/plugins.md").read_text(encoding="utf-8").partition("## Adding an inspection")[2]
    (tmp_path / "vague.py").write_text(manual.split("```python\n")[1].partition("```")[0])
    info = tmp_path / "vague-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: vague\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tagcorpus.checks]\nvague = vague:vague_links\n")
    use(tmp_path)
    page = document(el("P", "For the fares, click ", el("Link", "here")))
    [fault] = faults(page, "vague_link_text")
    assert (fault.topic, fault.page, fault.places[0].path) == ("links", 1, "P > Link")
    assert score(page, inspect={"vague_link_text": "advisory", "no_lang": "error"})
    assert not score(page, inspect={"vague_link_text": "error"})
    assert "where it leads" in tagcorpus("explain", "vague_link_text").out
    for strict in (False, True):
        assert "vague_link_text" in {
            each["code"] for each in generate_spec(page, strict=strict)["review_flags"]
        }
