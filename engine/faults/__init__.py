"""The one value in which checks, inspections and `diff` say what is wrong."""

from tagcorpus.engine.faults.catalogue import Code, Impact, Topic, builtin_codes
from tagcorpus.engine.faults.fault import IN_CATALOG, Fault, Place, fault_of, places_of
from tagcorpus.engine.faults.subjects import Subject, is_whole, painted_subject, subject_id, wholes_of

__all__ = [
    "IN_CATALOG",
    "Code",
    "Fault",
    "Impact",
    "Place",
    "Subject",
    "Topic",
    "builtin_codes",
    "fault_of",
    "is_whole",
    "painted_subject",
    "places_of",
    "subject_id",
    "wholes_of",
]
