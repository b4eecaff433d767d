"""Every kind of fault: first those that a default draft must catch, then those for a strict one."""

from typing import Any

from tagcorpus.corpus_tools.mutation.faults import (
    blocks,
    columns,
    details,
    figures,
    headings,
    inside_blocks,
    lists,
    lost_semantics,
    tables,
)
from tagcorpus.corpus_tools.mutation.kinds import FaultKind

_DEFINED = [
    value
    for module in (headings, tables, lists, figures, columns, blocks, inside_blocks, lost_semantics, details)
    for value in vars(module).values()
    if isinstance(value, FaultKind)
]

FAULTS: dict[str, FaultKind[Any]] = {
    fault.name: fault for fault in sorted(_DEFINED, key=lambda fault: fault.strict_only)
}
