import subprocess
import sys
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.commands import tagcorpus
from support.corpora import enter_project, tagged_pdf
from tagcorpus.corpus_tools.config import load_config
from tagcorpus.engine.errors import TagcorpusError
from tagcorpus.engine.limits import Limits
from tagcorpus.schemas import load_schema

CLEAN = 'store = "Bøker"\ntypes = ["invoice"]\n\n[limits]\npages = 30_000\n'
VALUES = {"store": "Bøker", "types": ["invoice"], "limits": {"pages": 30000}}
IN_PYPROJECT = "[tool.tagcorpus]\n" + CLEAN.replace("[limits]", "[tool.tagcorpus.limits]")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    return enter_project(tmp_path, monkeypatch)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tagcorpus.toml", CLEAN),
        ("tagcorpus.toml", "\t" + CLEAN.replace(" = ", "\t=\t").replace("\n", " \r\n\t")),
        ("tagcorpus.toml", CLEAN.replace("\n", "\r").rstrip()),
        ("tagcorpus.toml", IN_PYPROJECT),
        ("pyproject.toml", f'[project]\nname = "x"\n{IN_PYPROJECT}'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(project, name, text, encoding):
    (project / name).write_bytes(text.encode(encoding))
    config = load_config()
    assert config.values == VALUES
    assert config.limits == Limits(pages=30000)
    assert config.types[-2:] == ("other", "invoice")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("store = “corpus”", "curly"),
        ('store\u00a0= "corpus"', "no-break"),
        ('store = "C:\\Users\\me"', "Windows path"),
        ('store = "C:\\temp"', "Windows path"),
        ('store = "C:\\new"', "Windows path"),
        ("store: corpus", "`name = value`"),
        ("store = corpus", "put text in quotes"),
        ('store = "a"\nstore = "b"', "twice"),
        ("[env]\nFAST = True", "lower case"),
        ("[env]\nVERSION = 1.10", "`env.VERSION` must be text in quotes"),
        ("[limits]\npages = 30,000", "without commas"),
        ('stor = "a"', r"unknown setting `stor` \(did you mean `store`\?\)"),
        ('work-dir = "a"', "did you mean `work_dir`"),
        ("[limits]\npage = 1", "unknown setting `limits.page`"),
        ('[limits]\nstore = "a"', "move `store` above"),
        ('[env]\nA = "b"\ntagger = "mytool {input} {output}"', "move `tagger` above"),
        ("[metrics.weights]\ntable = 1\ntimeout = 5", "move `timeout` above"),
        ("[recording]\nbugdet = 1", "unknown setting `recording.bugdet`"),
        ('timeout = "60"', '`timeout` must be a number, not "60"'),
        ("timeout = nan", "`timeout` must be a number"),
        ("timeout = 0", "more than 0"),
        ("jobs = 2.0", "whole number"),
        ("[limits]\npages = 0", "at least 1"),
        ('types = "invoice"', "a list in"),
        ('types = ["../up"]', "lower-case letters"),
        ("store = 2024-01-02", "must be text in quotes"),
        ("store = " + "[" * 5000, "nested too deeply|not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_names_the_file_and_the_cause(project, text, cause):
    (project / "tagcorpus.toml").write_text(text, encoding="utf-8")
    with pytest.raises(TagcorpusError, match=f"tagcorpus.toml: .*(?:{cause})"):
        load_config()


@settings(max_examples=100)
@given(st.integers(0, len(CLEAN)), st.integers(0, 4), st.text("[]{}=.\"'\\\n\0 a1é", max_size=4))
def test_any_typing_gives_settings_or_a_clear_error(tmp_path_factory, at, cut, typed):
    path = tmp_path_factory.getbasetemp() / "typed.toml"
    path.write_text(CLEAN[:at] + typed + CLEAN[at + cut :], encoding="utf-8")
    try:
        config = load_config(path)
    except TagcorpusError as error:
        assert str(error).startswith(str(path))
    else:
        assert config.limits.pages >= 1 and set(config.values) <= set(VALUES)


def test_the_nearest_file_in_the_repository_wins(project, monkeypatch):
    (project / "tagcorpus.toml").write_text("jobs = 1")
    (project / "pyproject.toml").write_text("[tool.tagcorpus]\njobs = 2")
    (project / "package").mkdir()
    (project / "package/pyproject.toml").write_text('dependencies = ["tagcorpus"]\nnot even TOML')
    monkeypatch.chdir("package")
    assert (load_config().values, load_config().folder) == ({"jobs": 1}, project)
    (project / "package/.git").mkdir()
    assert load_config().values == {}
    monkeypatch.setenv("TAGCORPUS_CONFIG", "../pyproject.toml")
    assert load_config().values == {"jobs": 2}


def test_wrap_joins_the_recording_section(project):
    (project / "tagcorpus.toml").write_text('wrap = ["a:b"]')
    assert (load_config().section("recording"), load_config().section("metrics")) == ({"wrap": ["a:b"]}, {})


def test_every_limit_can_be_set_and_commands_obey(project):
    settable = load_schema("config")["properties"]["limits"]["properties"]
    assert set(settable) == {each.name for each in fields(Limits)}
    (project / "a.pdf").write_bytes(tagged_pdf("Ferries"))
    (project / "tagcorpus.toml").write_text("[limits]\nfile_bytes = 100")
    outcome = tagcorpus("walk", "a.pdf")
    assert outcome.code == 2 and "limit of 100 bytes" in outcome.err


def test_finding_no_file_imports_no_library():
    script = (
        "import sys; from tagcorpus.corpus_tools.config import load_config; load_config().limits;"
        "print({'jsonschema', 'tomllib', 'boto3', 'pikepdf'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
