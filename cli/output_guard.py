"""No output of any command replaces one of its inputs, a part of a store, or a file of another kind."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from tagcorpus.engine.errors import UsageError

if TYPE_CHECKING:
    from tagcorpus.corpus_tools.store import Store

_Command = TypeVar("_Command", bound=Callable[..., Any])

_OUTPUTS = ("output", "report_file")
_WRITES_PDF = ("strip", "correct")
_REWRITTEN = ("update",)
"""`spec --update` is there to replace its input."""
_FOLDERS_OF_TEXT = ("expected", "actual")
_TEXT_DOCUMENTS = (".md", ".markdown", ".txt")


def guarded(command: _Command) -> _Command:
    """Checks before the command starts. Its parameters in `_OUTPUTS` are written, and any other path is read."""

    @wraps(command)
    def checking(*args: Any, **options: Any) -> Any:
        _guard_outputs(click.get_current_context())
        return command(*args, **options)

    return cast(_Command, checking)


def _guard_outputs(context: click.Context) -> None:
    outputs = _outputs(context)
    if len({path.resolve() for path in outputs.values()}) < len(outputs) and _format(context) != "json":
        raise UsageError(f"{outputs['output']}: is named by both --report and --output")
    for name, path in outputs.items():
        if path.is_file():
            if any(each.is_file() and path.samefile(each) for each in _inputs(context, path)):
                raise UsageError(f"{path}: is an input, and the output would overwrite it; name another file")
            _require_own_kind(context, path, "json" if name == "report_file" else _format(context))
            # `spec` may replace a store's draft, and its kind keeps it from everything else there.
            if context.info_name != "spec":
                _spare_stores(path, filter(_holds_documents, path.resolve().parents))


def guard_store(context: click.Context, store: "Store") -> None:
    """A store's baseline is a run report like any other, so its kind does not protect it."""
    from tagcorpus.corpus_tools.store.folder import FolderStore

    if isinstance(store, FolderStore):
        for path in filter(Path.is_file, _outputs(context).values()):
            _spare_stores(path, [store.root])


def _spare_stores(path: Path, roots: Iterable[Path]) -> None:
    from tagcorpus.corpus_tools.store import layout

    if any(path.resolve().is_relative_to((root / part).resolve()) for root in roots for part in layout.PARTS):
        raise UsageError(f"{path}: is part of the store, and the output would overwrite it")


def _holds_documents(folder: Path) -> bool:
    """Whether it is a store, which need not be one that the command was told of."""
    from tagcorpus.corpus_tools.store import layout

    return any(
        meta.with_name(layout.SOURCE).exists() for meta in folder.glob(f"{layout.DOCS}*/{layout.META}")
    )


def _outputs(context: click.Context) -> dict[str, Path]:
    """A device or a pipe loses nothing."""
    named = {name: path for name in _OUTPUTS if isinstance(path := context.params.get(name), Path)}
    return {name: path for name, path in named.items() if path.is_file() or not path.exists()}


def _format(context: click.Context) -> str:
    name: str = "json" if context.info_name == "schema" else context.params.get("output_format", "")
    return name


def _inputs(context: click.Context, output: Path) -> Iterator[Path]:
    for name, value in context.params.items():
        if name == "baseline" and value:
            yield Path(value)
        elif name not in (*_OUTPUTS, *_REWRITTEN):
            given = value if isinstance(value, tuple) else [value]
            yield from (each for each in given if isinstance(each, Path))
        is_document = name in _FOLDERS_OF_TEXT and output.suffix.lower() in _TEXT_DOCUMENTS
        if is_document and output.resolve().is_relative_to(value.resolve()):
            yield output


def _require_own_kind(context: click.Context, path: Path, output_format: str) -> None:
    from tagcorpus.cli import file_kinds as kinds

    command = context.command_path.partition(" ")[2]
    if command in _WRITES_PDF:
        kind = kinds.PDF
    elif command == "spec":
        kind = kinds.SPEC  # Of specs it replaces only drafts, which it sees to itself.
    else:
        kind = (
            kinds.json_of(command)
            if output_format == "json"
            else kinds.OF_FORMAT.get(output_format, kinds.TEXT)
        )
    found = kinds.kind_of(path, command)
    # Text under such a name is a report that was cut short, or one for which --format was forgotten.
    named_for = path.suffix.lower() == {"junit": ".xml"}.get(output_format, f".{output_format}")
    if found == kinds.TEXT and named_for and kind not in (kinds.PDF, kinds.SPEC):
        return
    if command == "strip" and found == kinds.PDF and _is_tagged(path, context.params["password"]):
        found, kind = "a tagged PDF", "an untagged one"
    if found not in (None, kind):
        raise UsageError(
            f"{path}: is {found}, and {kind} would overwrite it; delete it, or name another file"
        )


def _is_tagged(path: Path, password: str | None) -> bool:
    import pikepdf

    from tagcorpus.engine.readers.pdf.unlocking import unlocked

    with suppress(pikepdf.PdfError, pikepdf.PasswordError), unlocked(path.read_bytes(), password) as pdf:
        return "/StructTreeRoot" in pdf.Root
    return False
