"""Build the PDFs of the wrong-tree tests, each with the producer version in its name.

Run it once in each environment; it builds what the installed versions can:

    pip install typst==0.15.2 weasyprint==70.0 && python build.py
    pip install typst==0.14.2 weasyprint==69.0 && python build.py

WeasyPrint needs the Liberation fonts.
"""

from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).parent
SOURCES = {
    ("typst", "0.15.2"): ["handbook.typ", "emphasis.typ"],
    ("typst", "0.14.2"): ["emphasis.typ"],
    ("weasyprint", "70.0"): ["nested-list.html", "inline-language.html", "long-table.html", "form.html"],
    ("weasyprint", "69.0"): ["nested-list.html"],
}


def build(source):
    if source.suffix == ".typ":
        import typst

        return typst.compile(str(source), ignore_system_fonts=True)
    import weasyprint

    return weasyprint.HTML(source).write_pdf(pdf_variant="pdf/ua-1")


if __name__ == "__main__":
    for package in distributions():
        for name in SOURCES.get((package.name.lower(), package.version), []):
            target = HERE / "pdfs" / f"{Path(name).stem}.{package.name.lower()}-{package.version}.pdf"
            target.write_bytes(build(HERE / "sources" / name))
            print(target.name)
