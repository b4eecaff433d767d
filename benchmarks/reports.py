"""Tagged reports of any length with headings, lists and tables, made with Typst."""

import tempfile
from hashlib import sha256
from pathlib import Path

SOURCE = """
#set document(title: "Harbour report")
#set text(lang: "en")
#set page(footer: context align(center)[Harbour report, page #counter(page).display()])
#let words = "the ferry harbour tide pier crossing island boat crew weather timetable fare winter summer cargo".split()
#let word(seed, n) = words.at(calc.rem(seed * 7 + n * n + n * seed, words.len()))
#let prose(seed, length) = range(length).map(n => word(seed, n)).join(" ")
= Harbour report
#for n in range(1, PAGES + 1) [
  == Week #n
  #for k in range(3) [Sailing #n.#k: #prose(n + k, 60). #parbreak()]
  #list(..range(4).map(k => [Note #n.#k: #prose(n + k, 7)]))
  === Passengers in week #n
  #table(
    columns: 4,
    table.header[Route][Adults][Children][Bicycles],
    ..range(10).map(k => ([Route #n.#k], [#(n * 13 + k)], [#(n * 7 + k)], [#(n + k)])).flatten(),
  )
  #if n < PAGES { pagebreak() }
]
"""


def report(pages):
    """The path of a report, which is made once and kept among the temporary files."""
    import typst

    source = SOURCE.replace("PAGES", str(pages)).encode()
    path = Path(tempfile.gettempdir(), f"tagcorpus-report-{pages}-{sha256(source).hexdigest()[:8]}.pdf")
    if not path.exists():
        path.write_bytes(typst.compile(source))
    return path
