"""Small corpora, and taggers that misbehave on request."""

import hashlib
import os
import shlex
import time
from pathlib import Path

import pytest

from support.commands import tagcorpus
from support.pdfs import paragraphs_pdf


def tagged_pdf(title):
    return paragraphs_pdf(
        ("H1", title), f"The first paragraph of {title}.", ("H2", "Fares"), "Bicycles go free."
    )


def id_of(doc_type, data):
    return f"{doc_type}-{hashlib.sha256(data).hexdigest()[:10]}"


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def review(spec, by="model", at="2025-03-01"):
    text = spec.read_text(encoding="utf-8")
    assert "reviewed_by: null" in text and "reviewed_at: null" in text
    text = text.replace("reviewed_by: null", f"reviewed_by: {by}").replace(
        "reviewed_at: null", f"reviewed_at: {at}"
    )
    spec.write_text(text, encoding="utf-8")


def enter_project(folder, monkeypatch):
    """Work in a folder that has no settings above it or in the environment."""
    (folder / ".git").mkdir(exist_ok=True)
    monkeypatch.chdir(folder)
    for name in ("CONFIG", "STORE", "WORK_DIR", "TAGGER", "JOBS", "SCHEDULER"):
        monkeypatch.delenv(f"TAGCORPUS_{name}", raising=False)
    return folder


def warm_up():
    """Import here, once, what each forked worker would otherwise import for itself."""
    from tagcorpus.corpus_tools.drafting import draft_spec
    from tagcorpus.corpus_tools.pdf.strip import strip_pdf
    from tagcorpus.engine.readers import read_document
    from tagcorpus.engine.spec.load import load_spec_text

    strip_pdf(tagged_pdf("Warm"), "warm.pdf")
    load_spec_text(draft_spec(read_document(tagged_pdf("Warm"))).text)


def ingested(root, titles_by_type):
    """Fills the store at `root`, and gives each title's id."""
    ids = {}
    for doc_type, titles in titles_by_type.items():
        for title in titles:
            put(root / "inbox" / doc_type / f"{title}.pdf", tagged_pdf(title))
            ids[title] = id_of(doc_type, tagged_pdf(title))
    outcome = tagcorpus("ingest", "--store", root, "--jobs", 1)
    assert outcome.code == 0, outcome
    return ids


def scripted_tagger(root, **actions):
    """A command that hands back the source, but for the documents given a line of shell by id.

    The line sees the input as $1, the output as $2, the result as $3 and the source as $source.
    """
    cases = "".join(f"*/{doc_id}) {action};;\n" for doc_id, action in actions.items())
    script = root.parent / "tagger.sh"
    script.write_text(
        f"for doc in {shlex.quote(str(root))}/docs/*; do\n"
        'cmp -s "$doc/input.pdf" "$1" || continue\nsource="$doc/source.pdf"\n'
        f'case "$doc" in\n{cases}*) cp "$source" "$2";;\nesac\nexit\ndone\nexit 9\n'
    )
    return f"sh {shlex.quote(str(script))} {{input}} {{output}} {{result}}"


def is_running(pid):
    try:
        os.kill(pid, 0)
        state = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except ProcessLookupError:
        return False
    except FileNotFoundError:
        return not Path("/proc/self").exists()
    return state != "Z"


def eventually(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"never happened: {what}")
        time.sleep(0.02)
    return value


def pids_in(path):
    """The process ids that a script writes as one line."""
    eventually(lambda: path.exists() and path.read_text().endswith("\n"), f"{path} is written")
    return [int(word) for word in path.read_text().split()]


def assert_ended(pids):
    eventually(lambda: not any(map(is_running, pids)), f"processes {pids} end")
