"""The GitHub Actions workflow that users copy, and the settings that the manual shows."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from ruamel.yaml import YAML

from support.commands import tagcorpus
from support.corpora import scripted_tagger
from support.environment import ROOT, unavailable
from support.reports import read_annotations
from tagcorpus.corpus_tools.config import load_config
from tagcorpus.schemas import load_schema

WORKFLOW = ROOT / "examples/github/tagcorpus.yml"


def test_actionlint_accepts_the_workflow():
    if not shutil.which("actionlint"):
        unavailable("actionlint")
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")


def test_its_commands_go_red_on_a_regression(corpus):
    steps = YAML(typ="safe").load(WORKFLOW)["jobs"]["corpus"]["steps"]
    run, publish, chart, accept = (
        step["run"] for step in steps if step.get("run", "").startswith("tagcorpus")
    )
    run, accept = shlex.split(run)[1:], shlex.split(accept)[1:]
    Path("tagcorpus.toml").write_text(f"jobs = 1\ntagger = '''{scripted_tagger(corpus.root)}'''")
    assert [tagcorpus(*words).code for words in (["run", "--report", "run.json"], accept, run, accept)] == [
        0
    ] * 4
    scripted_tagger(corpus.root, **{corpus.buses: 'cp "$1" "$2"'})
    failed = tagcorpus(*run)
    assert failed.code == 1
    answer, regression, *_ = read_annotations(failed.out)
    assert answer.properties["title"] == "Against the baseline"
    assert regression.properties["file"] == f"corpus/docs/{corpus.buses}/spec.yaml"

    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md", "PATH": programs}
    subprocess.run(["bash", "-e", "-c", publish], env=environment, check=True)
    assert tagcorpus(*shlex.split(chart)[1:]).code == 0 and "build" in Path("trend.html").read_text("utf-8")
    for file in ("summary.md", "report.html"):
        text = Path(file).read_text(encoding="utf-8")
        assert "FAIL" in text and corpus.buses in text and "Buses" not in text


def test_the_manuals_settings_are_valid_and_complete(tmp_path):
    pages = {
        name: (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
        for name in ("config", "taggers", "corpus", "ci", "limits")
    }
    examples = re.findall(r"```toml\n(.*?)```", "\n".join(pages.values()), re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example, encoding="utf-8")
        assert load_config(tmp_path / "example.toml").values
    settings = load_schema("config")["properties"]
    for page, names in (("config", settings), ("limits", settings["limits"]["properties"])):
        for name in names:
            assert re.search(rf"`\[?{name}\]?`", pages[page]), name
