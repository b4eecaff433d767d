"""Short ways to read a hand-written PDF."""

from support.pdfs import PdfBuilder, simple_pdf
from tagcorpus.engine.readers.pdf.reader import read_pdf


def read(data, **options):
    return read_pdf(data, "test.pdf", **options)


def read_whole(data, **options):
    document = read(data, **options)
    assert document.unread == ()
    return document


def contents(content, **page_options):
    return read_whole(simple_pdf(content, **page_options)).pages[0].contents


def runs(content, **page_options):
    return [run for found in contents(content, **page_options) for run in found.runs]


def texts(document):
    return [content.spoken for content in document.root.contents()]


def unread(data, **options):
    return "; ".join(problem.message for problem in read(data, **options).unread)


def in_font(make_font, operators):
    """The Content that text operators paint at (100, 500) in 10 points of `make_font(builder)`."""
    pdf = PdfBuilder()
    pdf.page(f"BT /T 10 Tf 100 500 Td {operators} ET", fonts=f"/T {make_font(pdf)}")
    return read_whole(pdf.build()).pages[0].contents[0]
