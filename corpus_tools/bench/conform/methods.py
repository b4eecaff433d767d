"""How a case calls each public function, and what JSON stands for its result."""

import importlib.util
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tagcorpus.engine.errors import UsageError
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model.dump import document_json, node_json

Method = Callable[..., Any]

_BUILT_IN_FEATURES = ("pdf", "markdown", "html")
_MODULE_OF_EXTRA = {"docx": "docx", "dask": "distributed"}
_PROGRAMS = ("pandoc", "java")


def has_feature(name: str) -> bool:
    """A name that this version does not know is a feature that it lacks."""
    if name in _MODULE_OF_EXTRA:
        return importlib.util.find_spec(_MODULE_OF_EXTRA[name]) is not None
    return name in _BUILT_IN_FEATURES or name in METHODS or (name in _PROGRAMS and bool(shutil.which(name)))


def arguments_of(options: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths start at the folder of the cases. One that is missing is a broken fixture, never a result."""
    arguments = dict(options)
    for name in ("spec", "actual"):
        if isinstance(options.get(name), str):
            arguments[name] = existing(folder / options[name])
    if "limits" in options:
        try:
            arguments["limits"] = Limits(**options["limits"])
        except TypeError as error:
            raise UsageError(f"the option `limits` is wrong: {error}") from None
    return arguments


def existing(path: Path) -> Path:
    read_bytes(path)
    return path


# The library is handed in, since it is a layer above this one.
def _walk(library: Any, fixture: Path, **options: Any) -> Any:
    return document_json(library.walk(fixture, **options))


def _select(library: Any, fixture: Path, *, selector: str, **options: Any) -> Any:
    return {"matches": [node_json(node) for node in library.walk(fixture, **options).select(selector)]}


def _score(library: Any, fixture: Path, **options: Any) -> Any:
    return library.score(fixture, **options).to_json()


def _inspect(library: Any, fixture: Path, **options: Any) -> Any:
    report = library.inspect(fixture, **options)
    return report.to_json() | {"faults": [fault.to_json() for fault in report.faults]}


def _diff(library: Any, fixture: Path, **options: Any) -> Any:
    return library.diff(fixture, **options).to_json()


def _load_spec(library: Any, fixture: Path, **options: Any) -> Any:
    return dict(library.load_spec(fixture, **options).data)


def _generate_spec(library: Any, fixture: Path, **options: Any) -> Any:
    return library.generate_spec(fixture, **options)


def _dump_spec(library: Any, fixture: Path, **options: Any) -> Any:
    from tagcorpus.engine.spec.load import load_spec_text

    text = library.dump_spec(library.load_spec(fixture, **options))
    return {"text": text, "data": dict(load_spec_text(text, "the dumped spec").data)}


METHODS: dict[str, Method] = {
    "walk": _walk,
    "select": _select,
    "query": _select,
    "score": _score,
    "inspect": _inspect,
    "diff": _diff,
    "load_spec": _load_spec,
    "generate_spec": _generate_spec,
    "dump_spec": _dump_spec,
}
