"""`formulas`: each formula is a Formula, with alt text or MathML."""

from tagcorpus.checks.shared.opaque_entries import OpaqueCheck, entry_schema
from tagcorpus.engine.evaluation.check import Manual


class FormulasCheck(OpaqueCheck):
    key = "formulas"
    order = 60
    topics = ("formulas",)
    role = "Formula"
    schema = entry_schema("Formula")
    manual = Manual(
        "Each formula is a Formula, with alt text or MathML.",
        "Entries are located like those of `figures`, and take the same keys. MathML, as child elements or as an "
        "associated file, also meets `alt_required`.",
        "formulas:\n  - {page: 3, bbox: [60, 500, 150, 514], alt_required: true}",
    )


CHECK = FormulasCheck()
