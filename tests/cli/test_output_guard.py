"""No output replaces an input, a part of the store or a file of another kind; and a second try always works."""

import shutil
from pathlib import Path

import click
import pytest

from support.commands import tagcorpus
from support.corpora import enter_project, files_in, id_of, ingested, put, review, scripted_tagger, tagged_pdf
from tagcorpus.cli.group import tagcorpus as group

STORED = f"corpus/docs/{id_of('report', tagged_pdf('Ferries'))}"
SPEC = "spec_version: 1\nreviewed_by: model\nreviewed_at: 2025-03-01\ndocument: {pages: 1}\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("guarded")
    files = {
        "a.pdf": tagged_pdf("Ferries"),
        "b.pdf": tagged_pdf("Buses"),
        "a.yaml": SPEC.encode(),
        "other.spec": SPEC.encode("utf-16"),
        "package.json": b'{"name": "mine"}',
        "page.html": b"<!DOCTYPE html><p>Mine",
        "tagger.py": b"print(1)\n",
        "photo": b"\xff\xd8\xff\xe0\0\x10JFIF",
        "gold/a.gold.md": b"# Ferries\n",
        "converted/a.md": b"# Ferries\n",
    }
    for name, data in files.items():
        put(root / name, data)
    with pytest.MonkeyPatch.context() as monkeypatch:
        enter_project(root, monkeypatch)
        ids = ingested(root / "corpus", {"report": ["Ferries"]})
        review(root / "corpus/docs" / ids["Ferries"] / "spec.yaml")
        put(root / "tagcorpus.toml", f"jobs = 1\ntagger = '{scripted_tagger(root / 'corpus')}'\n".encode())
        assert tagcorpus("run", "--report", "base.json").code == 0
        assert tagcorpus("report", "base.json", "--accept").code == 0
    return root


@pytest.fixture(autouse=True)
def folder(project, tmp_path, monkeypatch):
    return enter_project(shutil.copytree(project, tmp_path / "project"), monkeypatch)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run --baseline base.json --report base.json", "is an input"),
        ("run --baseline base.json --format json -o ./base.json", "is an input"),
        ("report corpus/baseline.json --baseline base.json --format json -o base.json", "is an input"),
        ("trend base.json --format json -o base.json", "is an input"),
        ("diff gold converted --format markdown -o gold/a.gold.md", "is an input"),
        ("strip a.pdf -o a.pdf", "is an input"),
        ("run --baseline store --report corpus/baseline.json", "is part of the store"),
        ("report base.json --format json -o corpus/baseline.json", "is part of the store"),
        ("status -o corpus/README.txt", "is part of the store"),
        ("run --store elsewhere --report corpus/baseline.json", "is part of the store"),
        ("walk a.pdf -o corpus/README.txt", "is part of the store"),
        (f"correct a.pdf a.yaml -o {STORED}/source.pdf", "is part of the store"),
        (f"strip b.pdf -o {STORED}/input.pdf", "is part of the store"),
        ("run --report a.yaml", "is a spec"),
        ("run --report other.spec", "is a spec"),
        ("run --report package.json", "is JSON of another kind"),
        ("run --report new --format html -o new", "both --report and --output"),
        ("run --format html -o base.json", "is the JSON of `run`"),
        ("status --format json -o base.json", "is a run report"),
        ("spec a.pdf --force -o base.json", "is a run report"),
        ("schema -o package.json", "is JSON of another kind"),
        ("walk a.pdf -o b.pdf", "is a PDF"),
        ("walk a.pdf -o photo", "is a binary file"),
        ("explain outline -o tagger.py", "is a .py file"),
        ("status -o tagcorpus.toml", "is a .toml file"),
        ("score a.pdf a.yaml --format html -o page.html", "is an HTML or XML document"),
        ("strip a.pdf -o a.yaml", "is a spec"),
        ("strip a.pdf -o b.pdf", "is a tagged PDF"),
        ("correct a.pdf a.yaml -o base.json", "is a run report"),
    ],
)
def test_what_is_there_stays(folder, command, cause):
    before, outcome = files_in(folder), tagcorpus(*command.split())
    assert outcome.code == 2 and cause in outcome.err
    assert files_in(folder) == before


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"report base.json --format {each}"
            for each in ("text", "json", "csv", "html", "junit", "sarif", "markdown")
        ),
        *(f"trend --format {each}" for each in ("text", "json", "csv", "html")),
        *(
            f"{each} --format json"
            for each in ("walk a.pdf", "query a.pdf H1", "score a.pdf a.yaml", "check a.yaml")
        ),
        *(
            f"{each} --format json"
            for each in (
                "status",
                "respec",
                "explain outline",
                "audit --list",
                "inspect a.pdf",
                "score . a.yaml",
            )
        ),
        "diff a.pdf b.pdf --format json",
        "diff a.pdf b.pdf --format html",
        "diff gold converted --format json",
        "schema",
        "strip a.pdf",
        "correct a.pdf a.yaml",
    ],
)
def test_a_command_replaces_what_it_wrote_before(command):
    Path("out").touch()
    for _ in range(2):
        outcome = tagcorpus(*command.split(), "-o", "out")
        assert outcome.code < 2 and Path("out").stat().st_size, outcome


def test_a_forgotten_format_can_be_given_afterwards():
    assert tagcorpus("walk", "a.pdf", "-o", "tree.json").code == 0
    assert tagcorpus("walk", "a.pdf", "-o", "tree.json", "--format", "json").code == 0
    assert Path("tree.json").read_text().startswith("{")


def every_command(parent, words=()):
    context = click.Context(parent)
    for name in parent.list_commands(context):
        command = parent.get_command(context, name)
        if isinstance(command, click.Group):
            yield from every_command(command, (*words, name))
        elif any(each.name == "output" for each in command.params):
            arguments = [
                each for each in command.params if isinstance(each, click.Argument) and each.required
            ]
            yield [*words, name, *["a.pdf"] * len(arguments)]


def test_every_command_is_guarded():
    commands = list(every_command(group))
    assert len(commands) > 15
    for words in commands:
        outcome = tagcorpus(*words, "-o", "photo")
        assert outcome.code == 2 and "is a binary file" in outcome.err, words


def test_a_run_report_is_no_baseline_for_score():
    assert "is a report of `run`" in tagcorpus("score", "a.pdf", "a.yaml", "--baseline", "base.json").err
