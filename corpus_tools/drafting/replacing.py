"""Which spec files may be drafted again in place, and where the draft of any other goes."""

from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path, PurePath
from typing import NamedTuple

from tagcorpus.corpus_tools.drafting import draft_spec
from tagcorpus.corpus_tools.drafting.checksums import checksums_in, is_untouched, with_checksums
from tagcorpus.corpus_tools.drafting.updating import Depth, corrections_of, drafter_of, updated
from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.edit.corrections import answer_key
from tagcorpus.engine.errors import InputError, OutputError
from tagcorpus.engine.files import read_bytes, write_whole
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.model import Document
from tagcorpus.engine.spec.data import Data
from tagcorpus.engine.spec.load import load_spec_text
from tagcorpus.engine.spec.protection import REVIEW_KEYS, is_protected
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.spec.yaml.file_form import in_form_of


class Update(NamedTuple):
    file: Path
    """Where the new text is: the spec's own file, or one beside it."""
    old: str
    new: str


def is_replaceable(content: bytes, *, beside: bool = False) -> bool:
    """Whether tagcorpus wrote the whole file, as a spec or as the draft `beside` one, and nobody changed it."""
    try:
        text = decode_text(content, "spec")
    except InputError:
        return False
    return not text.strip() or is_untouched(text) or (beside and is_untouched(text, beside=True))


def _names_beside(name: str) -> Iterator[str]:
    path = PurePath(name)
    for number in count(1):
        yield f"{path.stem}.generated{f'-{number}' * (number > 1)}{path.suffix}"


def name_beside(name: str, read: Callable[[str], bytes | None]) -> str:
    """`spec.generated.yaml`, or the next such name if someone's work is in that one."""
    found = ((each, read(each)) for each in _names_beside(name))
    return next(each for each, content in found if content is None or is_replaceable(content, beside=True))


def depth_beside(name: str, read: Callable[[str], bytes | None], least: Depth) -> Depth:
    """`least`, or deeper if the draft is that a new one beside the spec would replace."""
    content = read(name_beside(name, read))
    found = checksums_in(decode_text(content, name)) if content else None
    return Depth(least.strict or found.strict, least.portable or found.portable) if found else least


def _update_of(
    text: str, file: Path, source: Document, depth: Depth, limits: Limits, data: Data | None
) -> str:
    """Raises `SpecError` if the spec is invalid, or a correction does not apply."""
    if not text.strip():
        return draft_spec(source, strict=depth.strict, portable=depth.portable).text
    spec = load_spec_text(text, str(file), data=data, limits=limits)
    answer_key(source, spec)
    return updated(
        text, drafter_of(source, limits), lambda _: corrections_of(spec.data), limits, deeper=depth
    )


def update_file(
    file: Path,
    source: Document,
    depth: Depth,
    limits: Limits,
    output: Path | None = None,
    data: Data | None = None,
) -> Update:
    """A reviewed spec stays as it is, and its update goes beside it as a draft."""
    content = read_bytes(file, limits.spec_bytes)
    old = decode_text(content, str(file))

    def read_beside(name: str) -> bytes | None:
        return _read(file.with_name(name))

    if is_protected(content) and output is None:
        depth = depth_beside(file.name, read_beside, depth)
    new, target = _update_of(old, file, source, depth, limits, data), output or file
    if is_protected(content):
        editor = YamlEditor(new, limits)
        if editor.value() == YamlEditor(old, limits).value() and target == file:
            return Update(file, old, old)
        for key in REVIEW_KEYS:
            editor.set((key,), None)
        checksums = checksums_in(new)
        new = with_checksums(editor.text, checksums, "beside") if checksums else editor.text
        if target == file:
            target = file.with_name(name_beside(file.name, read_beside))
    if target == file and read_bytes(file) != content:
        raise OutputError(f"{file}: changed while it was being drafted, so nothing was written")
    if target != file or new != old:
        write_whole(target, in_form_of(content, new))
    return Update(target, old, new)


def _read(file: Path) -> bytes | None:
    return read_bytes(file) if file.exists() else None
