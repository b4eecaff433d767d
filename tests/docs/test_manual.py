"""Every example in the manual is run, or where it needs a store or a service, held against the real parser."""

import ast
import json
import re
import shlex
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import takewhile

import click
import pytest
from ruamel.yaml import YAML

from support.environment import ROOT
from support.inner_pytest import run_pytest
from support.manual import PAGES, examples, table_selectors
from support.specimen import specimen
from tagcorpus.cli import group, main
from tagcorpus.cli.manual import all_entries
from tagcorpus.corpus_tools.config import load_config
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.spec.lint.codes import LINT_CODES
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text

SPECIMEN = specimen()
OTHER_YAML = {"repos", "jobs", "steps", "on"}
"""Top keys of pre-commit's and CI's files."""
SESSIONS = [
    "README.md",
    "docs/tutorial.md",
    "docs/assertions.md",
    "docs/spec.md",
    "docs/drafting.md",
    "docs/diff.md",
]
"""Pages whose commands are run, and must print what the page shows."""


def run_spec(code, codes=()):
    text = code if "spec_version" in code else f"spec_version: 1\n{code}"
    found = [each for each in lint_text(text) if code == text or each.code != "spec-empty"]
    assert tuple(each.code for each in found) == codes, found
    if not codes and "\nvars:" not in text:  # A template needs data, and has a test of its own.
        for result in evaluate(SPECIMEN, load_spec_text(text)).results:
            assert not re.match(r"could not evaluate: \w+(Error|Exception)", result.reason)


@pytest.mark.parametrize("example", examples("yaml"), ids=str)
def test_yaml(example):
    value = YAML(typ="safe", pure=True).load(example.code)
    keys = set(value[0] if isinstance(value, list) else value)
    if not keys & (OTHER_YAML | {"uses", "run", "name"}):
        run_spec(example.code, example.codes)


@pytest.mark.parametrize("key", default_registry().checks)
def test_the_example_that_explain_shows(key):
    run_spec(default_registry().checks[key].manual.example)


def test_the_selectors_in_tables():
    selectors = table_selectors()
    assert len(selectors) > 35
    matching = [selector for selector in selectors if SPECIMEN.select(selector)]
    assert len(matching) > len(selectors) * 0.7


@pytest.mark.parametrize("page", SESSIONS)
def test_following_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for example in examples(page=page):
        if example.language == "yaml" and (name := re.match(r"# (\S+\.yaml)\n", example.code)):
            (tmp_path / name[1]).write_text(example.code, encoding="utf-8")
        elif example.language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", example.code, re.M):
                run_command(command, shown)
        elif example.language == "python" and "def test_" in example.code:
            run_pytest(example.code, passed=1)
        elif example.language == "python":
            exec(example.code, {})


def run_command(command, shown):
    output = StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        code = main.run(shlex.split(command)[1:])
    pattern = "".join(
        "(?:.*\n)*" if line == "..." else re.escape(line) + " *\n" for line in shown.splitlines()
    )
    assert re.fullmatch(pattern, output.getvalue()), f"$ {command}\n{output.getvalue()}"
    assert code == bool(re.search("FAIL|DIFFERENT", output.getvalue()))


def command_lines():
    for example in examples("console", "sh", "bash", "shell", ""):
        for line in example.code.replace("\\\n", " ").splitlines():
            prompt = r"\$ " if example.language == "console" else ""
            if found := re.match(rf"{prompt}(?:\w+=\S+ )*(?:\.venv/bin/)?tagcorpus (.*)", line):
                yield pytest.param(found[1], id=f"{example}:{found[1].split()[0]}")


@pytest.mark.parametrize("line", list(command_lines()))
def test_a_command_line_has_only_real_commands_and_flags(line):
    words = list(takewhile(lambda word: word not in ("|", ">", "&&"), shlex.split(line, comments=True)))
    command, context = group.tagcorpus, click.Context(group.tagcorpus)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(context, words.pop(0))
        assert command is not None
    command.make_parser(click.Context(command, parent=context)).parse_args(
        [each for each in words if each != "--debug"]
    )


@pytest.mark.parametrize("example", examples("toml", "json", "python"), ids=str)
def test_other_code_is_valid(example, tmp_path, monkeypatch):
    parsed = {"toml": tomllib.loads, "json": json.loads, "python": ast.parse}[example.language](example.code)
    assert parsed
    if example.language == "toml" and "project" not in parsed:
        (tmp_path / ("pyproject.toml" if "tool" in parsed else "tagcorpus.toml")).write_text(example.code)
        monkeypatch.chdir(tmp_path)
        assert load_config().values


def test_the_plugin_on_the_page_is_the_one_that_is_tested():
    source, entry_point, _ = (example.code for example in examples(page="docs/plugins.md"))
    assert source == (ROOT / "examples/plugin/tagcorpus_short_headings.py").read_text()
    assert entry_point in (ROOT / "examples/plugin/pyproject.toml").read_text()


def test_the_page_of_lint_codes_is_whole_and_true():
    page = (ROOT / "docs/spec.md").read_text(encoding="utf-8")
    table = page[page.index("| About |") :].partition("\n\n")[0]
    listed = set(re.findall(r"`([a-z][a-z-]+)`", table))
    assert listed == {*LINT_CODES, *default_registry().checks["assert"].lint_codes}


def test_every_code_in_the_source_has_an_entry():
    files = [path for folder in ("engine", "checks") for path in (ROOT / folder).rglob("*.py")]
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    used = set(re.findall(r'(?:Finding\(|(?:diagnostic|_at)\(\s*[^,"]+,)\s*"([a-z-]+)",', source))
    assert len(used) > 30
    assert used <= {entry.name for entry in all_entries(default_registry()) if entry.kind == "lint"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}
