"""Pages that ask for endless time or memory."""

import signal
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from support.commands import tagcorpus
from support.corpora import assert_ended, enter_project, eventually, ingested, put, tagged_pdf
from support.hostile_pdfs import nested_forms
from support.pdfs import PdfBuilder, element, marked, show
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import MIB, Limits
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.rendering import open_renderer, page_digests

CASES = Path(__file__).parents[2] / "cases"
ENDLESS = CASES / "endless_pattern" / "input.pdf"
TOO_SLOW = "page 1 cannot be rendered: it takes more than the limit of 1.5 seconds"


def page_with(pdf, content, **options):
    pdf.page(marked(0, show("Seen")) + content, **options)
    return pdf.build(element("P", 0))


def endless_glyph():
    pdf = PdfBuilder()
    form = pdf.form("")
    for _ in range(12):
        form = pdf.form("/X Do " * 10, f"/Resources <</XObject <</X {form}>>>>")
    font = pdf.add(
        "<</Type /Font /Subtype /Type3 /FontBBox [0 0 9 9] /FontMatrix [.1 0 0 .1 0 0] /FirstChar 97 /LastChar 97"
        f" /Widths [9] /Encoding <</Differences [97 /a]>> /CharProcs <</a {pdf.stream('9 0 d0 /X Do')}>>"
        f" /Resources <</XObject <</X {form}>>>>>>"
    )
    return page_with(pdf, " BT /G 9 Tf (a) Tj ET", fonts=f"/G {font}")


def huge_image():
    """Its mask has the same size, which keeps the renderer from decoding it at a lower resolution."""
    pdf = PdfBuilder()
    image = "/Subtype /Image /Width 16000 /Height 16000 /BitsPerComponent 8 /Filter /FlateDecode"
    data = zlib.compress(b"\0" * 99)
    mask = pdf.stream(data, f"{image} /ColorSpace /DeviceGray /Matte [0 0 0]")
    drawn = pdf.stream(data, f"{image} /ColorSpace /DeviceRGB /SMask {mask}")
    return page_with(pdf, " 500 0 0 500 0 0 cm /I Do", resources=f"/XObject <</I {drawn}>>")


@pytest.fixture
def impatient(tmp_path, monkeypatch):
    put(enter_project(tmp_path, monkeypatch) / "tagcorpus.toml", b"[limits]\nrender_seconds = 1.5\n")


@pytest.mark.parametrize("data", [ENDLESS.read_bytes(), endless_glyph()], ids=["pattern", "glyph"])
def test_an_endless_page_is_an_error_and_the_next_file_is_rendered(data):
    with open_renderer(data, "slow.pdf", limits=Limits(render_seconds=1.5)) as renderer:
        for _ in range(2):
            with pytest.raises(LimitError, match=f"slow.pdf: {TOO_SLOW}"):
                renderer.png(1)
    assert len(page_digests(tagged_pdf("Next"))) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_an_image_that_does_not_fit_is_an_error_and_is_not_left_out():
    with pytest.raises(LimitError, match=r"big.pdf: page 1 .* 524,288,000 bytes"):
        page_digests(huge_image(), name="big.pdf", limits=Limits(render_bytes=500 * MIB))


def test_pages_that_each_keep_the_limit_cannot_add_up_without_end(monkeypatch):
    monkeypatch.setattr("tagcorpus.engine.rendering.raster._SHARE_PER_PAGE", 0)
    with pytest.raises(LimitError, match="the pages so far take more"):
        page_digests(nested_forms(4, 10, pages=5000), limits=Limits(render_seconds=1))


def test_a_page_on_which_the_reader_gave_up_is_not_tried():
    data = nested_forms(10, 10)
    unread = read_pdf(data, "deep.pdf", limits=Limits(form_operators=1000)).unread
    with open_renderer(data, unread=unread) as renderer, pytest.raises(LimitError) as raised:
        renderer.png(1)
    assert unread[-1].message in str(raised.value)


def test_a_page_of_one_point_by_ten_million_has_pixels():
    with open_renderer((CASES / "thin_page" / "input.pdf").read_bytes()) as renderer:
        assert [renderer.render(1, dpi).height for dpi in (100, 0.001)] == [1, 1]


def test_threads_do_not_get_each_others_pages():
    files = [tagged_pdf(title) for title in ("One", "Two")]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(page_digests, files * 3)) == [page_digests(each) for each in files] * 3


def test_strip_and_ingest_refuse_only_that_file(impatient):
    stripped = tagcorpus("strip", ENDLESS, "-o", "out.pdf")
    assert stripped.code == 2 and f"input.pdf: {TOO_SLOW}" in stripped.err and not Path("out.pdf").exists()
    put(Path("store/inbox/report/endless.pdf"), ENDLESS.read_bytes())
    put(Path("store/inbox/report/plain.pdf"), tagged_pdf("Plain"))
    outcome = tagcorpus("ingest", "--store", "store", "--jobs", 1, "--format", "json")
    assert TOO_SLOW in outcome.out and len(list(Path("store/docs").iterdir())) == 1


def test_an_endless_output_is_one_documents_error(impatient, tmp_path):
    ingested(tmp_path / "store", {"report": ["Plain"]})
    tagger = f"cp {ENDLESS} {{output}}"
    (doc,) = tagcorpus("run", "--store", "store", "--tagger", tagger, "--format", "json").json()["docs"]
    assert not doc["passed"] and f"the output: {TOO_SLOW}" in str(doc["error"])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere an orphaned renderer ends at its time limit")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_renderer_ends_with_the_command(tmp_path, ending):
    put(tmp_path / "tagcorpus.toml", b"[limits]\nrender_seconds = 600\n")
    words = [sys.executable, "-m", "tagcorpus", "strip", ENDLESS, "-o", "out.pdf"]
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.DEVNULL) as command:
        try:
            children = psutil.Process(command.pid).children
            busy = eventually(
                lambda: [each for each in children() if each.cpu_times().user > 0.6], "it renders"
            )
            command.send_signal(ending)
            assert command.wait(60) == (130 if ending == signal.SIGINT else -ending)
        finally:
            command.kill()
    assert_ended([each.pid for each in busy])
