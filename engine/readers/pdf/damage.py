"""What may have been lost where qpdf repaired a file."""

import re
from collections.abc import Iterator
from itertools import chain, islice

import pikepdf

from tagcorpus.engine.model.document import Problem
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.opening import plain_message
from tagcorpus.engine.readers.pdf.pages import Sheet
from tagcorpus.engine.readers.pdf.painted import Painted
from tagcorpus.engine.readers.pdf.written import WrittenObjects
from tagcorpus.engine.text import counted

_REBUILT = "reconstruct cross-reference table"
# Repairs that lose nothing. Any other warning counts as damage.
_HARMLESS = re.compile(
    "reported number of objects|object has offset 0|xref entry for the xref stream itself|duplicated key"
    "|expected endobj|expected endstream|recover(ed)? stream length|stream keyword|extraneous whitespace"
    "|/Length key|lacks /Length|/Type key should be|MediaBox is undefined|Resources is missing|is direct; converting"
    "|appears more than once in the pages tree|accepting invalid xref table entry|name with stray #|empty object"
    "|/ID in trailer|/Perms field|setting /Parent|Annots is not an array|file is damaged|" + _REBUILT
)
# Why the table had to be rebuilt, which loses nothing if every object is then found.
_CAUSES = re.compile(r"xref|expected n n obj|expected \d+ \d+ obj|trailer")
_SHOWN = 5


def find_damage(pdf: pikepdf.Pdf, written: WrittenObjects, painted: Painted) -> list[Problem]:
    """Once all has been read, since qpdf warns of an object only when it parses it."""
    warnings = pdf.get_warnings()
    rebuilt = any(_REBUILT in warning for warning in warnings)
    serious = [w for w in warnings if not _HARMLESS.search(w) and not (rebuilt and _CAUSES.search(w))]
    streams = [] if rebuilt else sorted(painted.streams_read)
    merged = (
        f"stream {number} runs into the next object" for number in streams if written.swallows_next(number)
    )
    faults = islice(chain(map(plain_message, serious), written.faults(), merged), _SHOWN)
    problems = [Problem(f"the file is damaged: {fault}") for fault in faults]
    if rebuilt:
        wanted = {target for number in list(written.places) for target in written.references(number)}
        if lost := sorted(wanted - written.places.keys() - {0}):
            problems.append(
                Problem(
                    f"the file is damaged, and has lost {counted(len(lost), 'object')} (first: {lost[0]})"
                )
            )
    return problems + list(_lost_pages(pdf, written, painted.sheets))


def _lost_pages(pdf: pikepdf.Pdf, written: WrittenObjects, sheets: list[Sheet]) -> Iterator[Problem]:
    """A reference to nothing is no fault to qpdf: it leaves out the page, or reads it as blank."""
    top = pdf.Root.get("/Pages")
    entries = written.open(top.unparse())[1] if isinstance(top, pikepdf.Dictionary) else None
    declared = objects.integer(written.value(entries.get(b"Count"))) if isinstance(entries, dict) else None
    if declared is not None and declared > len(sheets):
        yield Problem(f"the file is damaged: it counts {counted(declared, 'page')}, and has {len(sheets)}")
    for sheet in sheets:
        if "/Contents" not in sheet.entries or sheet.entries["/Contents"] is None:
            entries = written.open(b"%d 0 R" % sheet.object_number)[1]
            if isinstance(entries, dict) and written.number(entries.get(b"Contents")):
                yield Problem("the page's content stream is missing", sheet.number)
