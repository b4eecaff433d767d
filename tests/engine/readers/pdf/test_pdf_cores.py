"""A document is the same whether one core reads it or several."""

import dataclasses
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest

import tagcorpus
from support.corpora import assert_ended, eventually
from support.environment import CASES, data_folder
from support.pdf_reading import read
from support.pdfs import PdfBuilder, element, marked, show
from tagcorpus.engine import cores
from tagcorpus.engine.evaluation import evaluator, registry
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Content, Element
from tagcorpus.engine.readers import read_document
from tagcorpus.engine.readers.pdf import painting, reader
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.plugin import Check, Code, Impact, Manual, Rule, inspection

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="helpers are forked on Linux only")


def described(value):
    """Everything in a document as plain values, with each glyph placed."""
    if isinstance(value, Content):
        runs = [(described(run._replace(source=None)), list(run.glyphs())) for run in value.runs]
        return (
            runs,
            described(value.graphics),
            value.box,
            value.page,
            value.mcid,
            value.stream,
            value.artifact_kind,
        )
    if dataclasses.is_dataclass(value):
        return [described(getattr(value, each.name)) for each in dataclasses.fields(value) if each.init]
    return [described(each) for each in value] if isinstance(value, tuple | list) else value


@pytest.fixture
def readings(monkeypatch):
    """For each reading of a file, whether it was shared. Helpers do all the painting of even the smallest."""
    shared, real = [], reader._read
    monkeypatch.setattr(threading, "active_count", lambda: 1)  # The threads that other tests leave are idle.
    monkeypatch.setattr(painting, "BYTES_PER_HELPER", 1)
    monkeypatch.setattr(reader, "_read", lambda *a, **k: (shared.append(k["shared"]), real(*a, **k))[1])
    return shared


def _is_fork(child):
    with suppress(psutil.Error):
        return child.cmdline() == psutil.Process().cmdline()
    return False


def helpers():
    return [each for each in psutil.Process().children() if _is_fork(each)]


def read_by_helpers(data, **options):
    others = helpers()
    with cores.using_cores(3, lambda: eventually(lambda: helpers() == others, "the helpers finish")):
        return read(data, **options)


def letterheads(pages, last=""):
    pdf = PdfBuilder()
    form = pdf.form(show("Letterhead", y=750) * 20)
    for n in range(pages):
        content = "/X Do " + marked(0, show(f"Page {n}")) + last * (n == pages - 1)
        pdf.page(content, resources=f"/XObject <</X {form}>>")
    return pdf.build(*(element("P", 0, page=page) for page in range(pages, 0, -1)))


def test_the_cases_and_a_sample_of_real_files(readings):
    real = sorted(data_folder("real").glob("*.pdf"), key=lambda path: path.stat().st_size)[:30:6]
    for path in [*sorted(CASES.glob("*/*.pdf"))[::8], *real]:
        assert described(read_by_helpers(path.read_bytes())) == described(read(path.read_bytes())), path


def test_the_tree_holds_the_pages_own_contents(readings):
    document = read_by_helpers(letterheads(30))
    assert readings == [True]
    assert described(document) == described(read(letterheads(30)))
    assert list(document.root.contents()) == [page.contents[-1] for page in reversed(document.pages)]
    assert all(isinstance(kid, Element) for kid in document.root.kids)


@pytest.mark.parametrize(
    ("data", "limits"),
    [(letterheads(6, " (never closed"), Limits()), (letterheads(3), Limits(form_operators=250))],
    ids=["a fault", "a budget that each process alone would keep"],
)
def test_a_file_with_unread_content_is_read_again_on_one_core(readings, data, limits):
    document = read_by_helpers(data, limits=limits)
    assert readings == [True, False] and document.unread
    assert described(document) == described(read(data, limits=limits))


def test_a_helper_that_dies_costs_only_time(readings, monkeypatch):
    monkeypatch.setattr(pickle, "dump", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    assert described(read_by_helpers(letterheads(6))) == described(read(letterheads(6)))
    assert readings == [True, False, False]


def read_apart(data):
    """By a helper alone, as the commands read a short file."""
    others = helpers()
    with cores.using_cores(2, lambda: eventually(lambda: helpers() == others, "the helper finishes")):
        return read_document(data)


def test_a_short_file_that_a_helper_reads_whole_is_the_same(readings):
    for path in sorted(CASES.glob("*/*.pdf"))[3::8]:
        document = read_apart(path.read_bytes())
        assert not readings, "this process read it"
        assert described(document) == described(read_document(path.read_bytes())), path
        painted = {content for page in document.pages for content in page.contents}
        assert painted.issuperset(document.root.contents() if document.root else ())
        readings.clear()


def test_what_a_helper_cannot_read_or_hand_over_is_read_here(readings):
    with pytest.raises(tagcorpus.InputError, match="is truncated"):
        read_apart(letterheads(2)[:-200])
    pdf, tree = PdfBuilder(), element("P", 0)
    pdf.page(marked(0, show("Deep")))
    for _ in range(300):
        tree = element("Sect", tree)
    assert [content.painted for content in read_apart(pdf.build(tree)).root.contents()] == ["Deep"]


def test_the_library_and_the_workers_of_a_pool_use_one_core(readings, monkeypatch):
    assert cores.spare_cores() == 0
    with cores.using_cores(2):
        assert cores.spare_cores() == 1
        monkeypatch.setattr(os, "getpid", lambda: -1)
        assert cores.spare_cores() == 0


ENDLESS_WORK = """
import time
from tagcorpus.engine.cores import SharedWork
with SharedWork(lambda part: time.sleep(0.1), 2000) as work:
    work.start(2, lambda: None)
    list(work)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_helpers_end_with_their_command(ending):
    with subprocess.Popen([sys.executable, "-c", ENDLESS_WORK], stderr=subprocess.DEVNULL) as command:
        eventually(lambda: len(psutil.Process(command.pid).children()) == 2, "the helpers start")
        time.sleep(0.05)
        started = psutil.Process(command.pid).children()
        command.send_signal(ending)
    assert_ended([each.pid for each in started])


@pytest.mark.parametrize("helper_dies", [False, True])
def test_faults_that_a_helper_finds_stand_in_their_place_in_the_report(readings, monkeypatch, helper_dies):
    invariants = [{"no_new_faults": True}, {"no_duplicate_text": True}]
    spec = {"spec_version": 1, "invariants": invariants, "assert": ["count(H1) == 7", "count(H2) == 7"]}
    path, command = CASES / "not_marked" / "wrong.pdf", os.getpid()
    alone, judged_here, real = tagcorpus.score(path, spec), set(), evaluator._evaluate_one

    def judge(assertion, *arguments):
        if os.getpid() == command:
            eventually(lambda: helpers() == others, "the helper finishes")
        elif helper_dies:
            os._exit(1)
        judged_here.add(assertion.kind)
        return real(assertion, *arguments)

    others = helpers()
    monkeypatch.setattr(evaluator, "_evaluate_one", judge)
    with cores.using_cores(2):
        assert tagcorpus.score(path, spec).to_json() == alone.to_json()
    assert len(judged_here) == 3 if helper_dies else len(judged_here) <= 1
    assert len(alone.failures) > 2


def test_a_plugin_runs_in_the_commands_own_process_in_the_specs_order(readings, monkeypatch):
    seen, start = [], cores.SharedWork.start

    class Noting(Check):
        key, schema, manual = "noting", {"type": "boolean"}, Manual("Notes.", "Notes.", "noting: true")

        def compile(self, value):
            yield Rule(value)

        def evaluate(self, params, context):
            seen.append("check")
            return []

    @inspection(errors=[Code("noted", "links", Impact.MINOR, "Notes.")])
    def noting(view):
        seen.append("inspection")
        return []

    def leave_all_to_the_helper(*arguments, **options):
        others = helpers()
        start(*arguments, **options)
        seen.append("helper")
        eventually(lambda: helpers() == others, "the helper finishes")

    point = SimpleNamespace(load=lambda: [Noting(), noting])
    monkeypatch.setattr(registry, "plugin_entry_points", lambda: [point])
    monkeypatch.setattr(cores.SharedWork, "start", leave_all_to_the_helper)
    installed, document, another = registry.discover(), read(letterheads(1)), read(letterheads(1))
    text = (
        b"{spec_version: 1, noting: true, inspect: {noted: error}, assert: [exists P], document: {lang: en}}"
    )
    spec = load_spec_text(text, "spec.yaml", registry=installed)
    alone = evaluator.evaluate(document, spec, registry=installed)
    with cores.using_cores(2):
        assert evaluator.evaluate(another, spec, registry=installed) == alone
    assert seen == ["check", "inspection", "helper", "check", "inspection"]


CTRL_C_AT_THE_FORK = """
import os, signal, sys
from tagcorpus.engine.cores import SharedWork
signal.signal(signal.SIGINT, signal.default_int_handler)
os.register_at_fork(**{sys.argv[1]: lambda: signal.raise_signal(signal.SIGINT)})
try:
    with SharedWork(str, 1) as work:
        work.start(1)
        os.wait()
        print(*work)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize(
    ("hook", "said"), [("before", "interrupted"), ("after_in_parent", "interrupted"), ("after_in_child", "0")]
)
def test_ctrl_c_at_the_fork_is_neither_lost_nor_a_traceback(hook, said):
    done = subprocess.run(
        [sys.executable, "-c", CTRL_C_AT_THE_FORK, hook], capture_output=True, text=True, check=False
    )
    assert (done.stdout.strip(), done.stderr) == (said, "")
