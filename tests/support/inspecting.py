"""What the inspections find in a document."""

import tagcorpus
from tagcorpus.engine.edit.corrections import corrected_by


def faults(document, code=None):
    results = tagcorpus.score(document, "tagcorpus:recommended").results
    found = [fault for result in results for fault in result.faults]
    assert "could_not_evaluate" not in {fault.code for fault in found}, found
    return [fault for fault in found if code in (None, fault.code)]


def codes(document):
    return {fault.code for fault in faults(document)}


def mended(document, fault):
    assert fault.corrections
    for correction in fault.corrections:
        document = corrected_by(document, correction)
    return document
