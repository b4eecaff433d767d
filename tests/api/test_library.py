import io
import subprocess
import sys

import pytest

import tagcorpus
from support.environment import ROOT

PDF = ROOT / "examples" / "documents" / "newsletter.pdf"
WRONG = ROOT / "examples" / "wrong" / "newsletter.pdf"


def test_a_document_is_a_path_bytes_or_a_binary_file():
    sources = [PDF, str(PDF), PDF.read_bytes(), io.BytesIO(PDF.read_bytes())]
    assert {tagcorpus.walk(source).select("H1")[0].text for source in sources} == {"Island Ferry News"}


def test_a_spec_is_a_path_a_dict_or_loaded_and_nothing_is_printed(tmp_path, capfd):
    draft = tagcorpus.generate_spec(PDF)
    path = tmp_path / "spec.yaml"
    path.write_text(tagcorpus.dump_spec(draft), encoding="utf-8")
    for spec in (draft, path, str(path), tagcorpus.load_spec(path)):
        assert tagcorpus.score(PDF, spec)
        report = tagcorpus.score(WRONG, spec)
        assert not report and not report.passed and report.failures
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "call",
    [
        lambda: tagcorpus.walk("missing.pdf"),
        lambda: tagcorpus.walk(b"not a PDF"),
        lambda: tagcorpus.walk(io.StringIO("text")),
        lambda: tagcorpus.walk(None),
        lambda: tagcorpus.walk("nul\0.pdf"),
        lambda: tagcorpus.walk(PDF, limits=tagcorpus.Limits(file_bytes=10)),
        lambda: tagcorpus.load_spec({"spec_version": 1, "tabels": []}),
        lambda: tagcorpus.load_spec(42),
        lambda: tagcorpus.score(PDF, "missing.yaml"),
        lambda: tagcorpus.walk(PDF).select("Tabel"),
    ],
)
def test_it_raises_only_its_own_errors(call):
    with pytest.raises(tagcorpus.TagcorpusError):
        call()


def test_every_public_name_exists_and_importing_loads_none_of_them():
    assert all(getattr(tagcorpus, name) for name in tagcorpus.__all__)
    probe = "import sys, tagcorpus; print([name for name in sys.modules if name.startswith('tagcorpus.')])"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "[]\n"
