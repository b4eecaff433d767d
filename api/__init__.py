"""State what a PDF's tag tree must say, and score any tagger's output against it."""

from importlib import import_module

TYPE_CHECKING = False  # This runs on every import, pytest's included, so even `typing` is left out.

if TYPE_CHECKING:
    from tagcorpus._library import diff, dump_spec, generate_spec, inspect, load_spec, score, walk
    from tagcorpus.engine.document import Document
    from tagcorpus.engine.errors import (
        InputError,
        LimitError,
        PasswordError,
        ReplayMiss,
        TagcorpusError,
        UntaggedError,
    )
    from tagcorpus.engine.evaluation.results import Report, Result
    from tagcorpus.engine.faults import Fault
    from tagcorpus.engine.ir import Spec, SpecError
    from tagcorpus.engine.limits import Limits
    from tagcorpus.engine.model import Node

__all__ = [
    "Document",
    "Fault",
    "InputError",
    "LimitError",
    "Limits",
    "Node",
    "PasswordError",
    "ReplayMiss",
    "Report",
    "Result",
    "Spec",
    "SpecError",
    "TagcorpusError",
    "UntaggedError",
    "diff",
    "dump_spec",
    "generate_spec",
    "inspect",
    "load_spec",
    "score",
    "walk",
]

_HOMES = {
    "_library": "diff dump_spec generate_spec inspect load_spec score walk",
    "engine.errors": "InputError LimitError PasswordError ReplayMiss TagcorpusError UntaggedError",
    "engine.evaluation.results": "Report Result",
    "engine.faults": "Fault",
    "engine.limits": "Limits",
    "engine.document": "Document",
    "engine.model": "Node",
    "engine.ir": "Spec SpecError",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{home}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
