"""The table of codes by documents, as every format lays it out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from tagcorpus.corpus_tools.reports.fault_changes import AssertionFault
from tagcorpus.corpus_tools.reports.scores import count_codes


@dataclass(frozen=True, slots=True)
class CodeTable:
    rows: Sequence[Sequence[str]]
    documents: Sequence[str]
    """Those with a column of their own, after `head`. None has one if they are too many."""
    head: Sequence[str]
    TEXT_COLUMNS: ClassVar = 3


def code_table(faults: Iterable[tuple[str, AssertionFault]], total: int, most_columns: int = 10) -> CodeTable:
    """`faults` are each with their document, of which there are `total`."""
    listed = list(faults)
    documents = list(dict.fromkeys(document for document, _ in listed))
    columns = documents if total > 1 and len(documents) <= most_columns else []
    rows = [
        [
            *(
                code,
                "error" if required else "advisory",
                impact,
                *[str(len(counts))] * (total > 1),
                str(counts.total()),
            ),
            *(str(counts[document] or "·") for document in columns),
        ]
        for code, required, impact, counts in count_codes(listed)
    ]
    return CodeTable(rows, columns, ("Code", "Level", "Impact", *["Documents"] * (total > 1), "Faults"))
