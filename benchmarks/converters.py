"""Two Markdown converters on the synthetic corpus, development and frozen apart, compared with `report`.

    python benchmarks/converters.py [--keep FOLDER]

Needs `pip install pymupdf4llm opendataloader-pdf`, and Java. The PDFs are untagged, so no converter can copy the
answer. Performance is left out of the score, which then is the same on any machine.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = ("table", "style", "robustness")
METRICS = ("heading_f1", "bold_f1", "italic_f1", "reading_order")


def with_pymupdf4llm(source):
    import pymupdf4llm

    return pymupdf4llm.to_markdown(source)


def with_opendataloader(source):
    with tempfile.TemporaryDirectory() as folder:
        words = [sys.executable, "-m", "opendataloader_pdf", "-q", "-f", "markdown", "-o", folder, source]
        subprocess.run(words, check=True)
        return next(Path(folder).glob("*.md")).read_text("utf-8")


CONVERTERS = {"opendataloader": with_opendataloader, "pymupdf4llm": with_pymupdf4llm}


def tagcorpus(*arguments):
    """Exit code 1 only says that the outputs are not perfect."""
    if subprocess.run([sys.executable, "-m", "tagcorpus", *map(str, arguments)], check=False).returncode > 1:
        sys.exit(2)


def score(folder, split, name):
    command = shlex.join([sys.executable, __file__, "--convert", name, "{input}", "{output}"])
    path = folder / f"{name}-{split}.json"
    options = ["--convert", command, "--metrics", ",".join(PARTS), "--format", "json", "-o", path]
    tagcorpus("diff", folder / "corpus" / split, folder / name / split, *options)
    return path


def run(folder):
    tagcorpus("bench", "synth", "--untagged", "-o", folder / "corpus")
    rows = [["split", "converter", "score", *PARTS, *METRICS, "errors"]]
    for split in ("development", "frozen"):
        paths = {name: score(folder, split, name) for name in CONVERTERS}
        tagcorpus("report", *paths.values())
        for name, path in paths.items():
            report = json.loads(path.read_bytes())
            ratios = [report["parts"][part]["value"] for part in PARTS] + [
                report["metrics"][m] for m in METRICS
            ]
            shown = [f"{report['score']:.1f}", *(f"{ratio:.3f}" for ratio in ratios), len(report["errors"])]
            rows.append([split, name, *shown])
    print("", *(" | ".join(map(str, row)) for row in rows), sep="\n")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--keep", type=Path, help="a new folder for the corpus, the outputs and the reports")
    parser.add_argument("--convert", nargs=3, metavar=("NAME", "PDF", "MARKDOWN"), help="convert one file")
    options = parser.parse_args()
    if options.convert:
        name, source, target = options.convert
        Path(target).write_text(CONVERTERS[name](source), "utf-8")
        return
    with tempfile.TemporaryDirectory() as folder:
        run(options.keep or Path(folder))


if __name__ == "__main__":
    main()
