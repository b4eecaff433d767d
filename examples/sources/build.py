"""Build the example PDFs and their wrong versions: `python examples/sources/build.py [NAME...]`.

Needs the `typst` and `weasyprint` packages, LibreOffice Writer and the Liberation and Nimbus fonts.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tagcorpus.corpus_tools.demo.examples import EXAMPLES

SOURCES = Path(__file__).parent
DOCUMENTS = SOURCES.parent / "documents"
WRONG = SOURCES.parent / "wrong"


def with_typst(source: Path) -> bytes:
    import typst

    return typst.compile(str(source), pdf_standards=["ua-1"], ignore_system_fonts=True)


def with_weasyprint(source: Path) -> bytes:
    import weasyprint

    return weasyprint.HTML(source).write_pdf(pdf_variant="pdf/ua-1", pdf_forms=True)


def with_libreoffice(source: Path) -> bytes:
    switches = ("UseTaggedPDF", "PDFUACompliance")
    options = json.dumps({name: {"type": "boolean", "value": "true"} for name in switches})
    with tempfile.TemporaryDirectory() as folder:
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        convert = ["--convert-to", f"pdf:writer_pdf_Export:{options}", "--outdir", folder, str(source)]
        subprocess.run(["soffice", profile, "--headless", *convert], check=True, capture_output=True)
        return Path(folder, f"{source.stem}.pdf").read_bytes()


PRODUCERS = {".typ": with_typst, ".html": with_weasyprint, ".fodt": with_libreoffice}


def main(names: list[str]) -> None:
    for source in sorted(SOURCES.iterdir()):
        if source.suffix in PRODUCERS and (not names or source.stem in names):
            data = PRODUCERS[source.suffix](source)
            (DOCUMENTS / f"{source.stem}.pdf").write_bytes(data)
            print(f"{source.stem}.pdf: {len(data):,} bytes")
    for example in EXAMPLES:
        (WRONG / f"{example.name}.pdf").write_bytes(example.wrong_version())


if __name__ == "__main__":
    main(sys.argv[1:])
