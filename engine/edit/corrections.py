"""A spec's `corrections`, which turn a source into the answer key."""

from collections.abc import Iterable
from dataclasses import replace

from tagcorpus.engine.analysis.languages import is_language_tag, primary
from tagcorpus.engine.edit import of_artifacts, of_blocks, of_groups
from tagcorpus.engine.edit.editing import Edit
from tagcorpus.engine.edit.targets import FINDERS, CannotCorrect, Correction, chosen_by, find
from tagcorpus.engine.ir import Diagnostic, Span, Spec, SpecError
from tagcorpus.engine.model import Document
from tagcorpus.engine.text import quoted

_ACTIONS = (
    *("role", "join", "split_before", "split", "move_after", "move_before", "artifact", "make"),
    *("header_rows", "header_columns", "join_rows", "alt", "lang"),
)


def action_of(correction: Correction) -> str:
    """The one key that says what it does. Raises `CannotCorrect` for what is wrong on any document."""
    named = [key for key in _ACTIONS if key in correction]
    if named == ["header_rows", "header_columns"]:
        return "header_rows"
    if not named:
        raise CannotCorrect(f"say what it should be, with one of {', '.join(f'`{key}`' for key in _ACTIONS)}")
    if len(named) > 1:
        raise CannotCorrect(f"it has both `{named[0]}` and `{named[1]}`: write a correction for each")
    if "columns" in correction and correction.get("make") != "table":
        raise CannotCorrect("`columns` goes with `make: table`")
    if isinstance(role := correction.get("role"), str):
        of_blocks.require_role(role)
    if isinstance(lang := correction.get("lang"), str) and not (
        is_language_tag(lang) and len(primary(lang)) <= 3
    ):
        raise CannotCorrect(f"`lang` takes a language tag such as fr or en-GB, not {quoted(lang)}")
    return named[0]


def corrected_by(document: Document, correction: Correction) -> Document:
    """The document with one correction made. Raises `CannotCorrect`."""
    action = action_of(correction)
    value = correction.get(action)
    if action == "lang" and not any(key in correction for key in (*FINDERS, "page")):
        return replace(document, lang=value)
    edit = Edit(document.view(), prune=True)
    if action == "artifact" and not value:
        of_artifacts.bring_back(edit, correction)
        return edit.finish()
    parts = chosen_by(edit.view, correction)
    match action, value:
        case "role", str(role):
            of_blocks.set_role(edit, parts, role)
        case "alt" | "lang", str(text):
            of_blocks.describe(edit, parts, **{action: text})
        case "join", True:
            of_blocks.join(edit, parts)
        case "split_before", _:
            of_blocks.split_before(edit, parts, correction[action])
        case "split", str(by):
            of_blocks.split(edit, parts, by)
        case "move_after" | "move_before", _:
            anchor = find(edit.view, correction[action], correction.get("page"))
            of_blocks.move(edit, parts, anchor, after=action == "move_after")
        case "artifact", True:
            of_artifacts.make_artifacts(edit, parts)
        case "make", "list":
            of_groups.make_list(edit, parts)
        case "make", "sublist":
            of_groups.make_sublist(edit, parts)
        case "make", "table":
            of_groups.make_table(edit, parts, correction.get("columns"))
        case "make", "paragraphs":
            of_groups.make_paragraphs(edit, parts)
        case "header_rows" | "header_columns", _:
            of_groups.set_headers(
                edit, parts, correction.get("header_rows"), correction.get("header_columns")
            )
        case "join_rows", True:
            of_groups.join_rows(edit, parts)
        case _:
            raise CannotCorrect(f"`{action}` cannot be {value!r}")
    return edit.finish()


def corrected(
    document: Document, corrections: Iterable[Correction]
) -> tuple[Document, dict[int, CannotCorrect]]:
    """Each is made on the tree that those before it left. Those that could not be are given by their index."""
    failures = {}
    for index, correction in enumerate(corrections):
        try:
            document = corrected_by(document, correction)
        except CannotCorrect as error:
            failures[index] = error
    return document, failures


def answer_key(source: Document, spec: Spec) -> Document:
    """The source as the spec corrects it. Raises `SpecError`, with the line of each correction that fails."""
    key, failures = corrected(source, spec.data.get("corrections") or ())
    if failures:
        raise SpecError(tuple(failed_correction(spec, index, error) for index, error in failures.items()))
    return key


def failed_correction(spec: Spec, index: int, error: CannotCorrect) -> Diagnostic:
    place = spec.spans.get(("corrections", index)) or Span(spec.file)
    lines = spec.text.split("\n")
    excerpt = lines[place.line - 1].rstrip() if spec.text else ""
    message = f"this correction does not apply: {error}"
    return Diagnostic(place, "error", "bad-correction", message, excerpt=excerpt)
