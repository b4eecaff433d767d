import shlex
import shutil
import sys

from support.commands import tagcorpus
from support.environment import ROOT, unavailable
from tagcorpus.corpus_tools.taggers import opendataloader
from tagcorpus.engine.errors import UsageError

SCRIPT = str(ROOT / "benchmarks" / "converters.py")
CONVERT = shlex.join([sys.executable, SCRIPT, "--convert", "opendataloader", "{input}", "{output}"])


def test_opendataloader_is_scored_on_a_synthetic_case_and_compared_with_the_truth(tmp_path):
    try:
        opendataloader.command()
    except UsageError:
        unavailable("opendataloader-pdf with Java")
    assert tagcorpus("bench", "synth", "--untagged", "-o", tmp_path / "synth").code == 0
    gold, out = tmp_path / "gold", tmp_path / "out"
    for folder in (gold, out):
        folder.mkdir()
    for suffix in ("pdf", "gold.md"):
        shutil.copy(tmp_path / "synth" / "frozen" / f"cv-table.{suffix}", gold)

    def report(name, *options):
        outcome = tagcorpus("diff", gold, out, "--metrics", "table,style", "--format", "json", *options)
        (tmp_path / name).write_text(outcome.out, "utf-8")
        return outcome.json("converter-report")

    shutil.copy(gold / "cv-table.gold.md", out / "cv-table.md")
    assert report("truth.json")["score"] == 100
    real = report("real.json", "--convert", CONVERT)
    # It finds a ruled table, and writes no bold.
    assert "**" not in (out / "cv-table.md").read_text("utf-8")
    assert (real["errors"], real["parts"]["table"]["value"], real["metrics"]["bold_f1"]) == ([], 1, 0)
    compared = tagcorpus("report", tmp_path / "truth.json", tmp_path / "real.json")
    assert compared.code == 1 and "bold_f1" in compared.out.partition("Regressed")[2]
