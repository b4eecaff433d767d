"""GitHub Flavored Markdown, read through the HTML that it stands for."""

import re
from collections import UserDict
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from tagcorpus.engine.decoding import decode_text
from tagcorpus.engine.document import Document
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.html import parse_html
from tagcorpus.engine.readers.pageless import TreeBuilder
from tagcorpus.engine.text import collapse

MAX_NESTING = 100
"""The parser recurses on nesting, and drops in silence what lies deeper than it is told to go."""

_FRONT_MATTER = re.compile(
    r"\A\n*(?:---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\.\.\.|\+\+\+)[ \t]*(?:\n|\Z)", re.DOTALL
)
_SETTING = re.compile(r"""["']?([\w][\w .-]*?)["']?[ \t]*(?::(?=\s|$)|=)(.*)""")
_LOOKS_LIKE_TEX = re.compile(r"[\\^_={]|[A-Za-z] ?[<>] ?\w$|^[A-Za-z](?![A-Za-z])[\w +*/(),-]{0,12}$")
_TASK_BOXES = {"[ ] ": "☐", "[x] ": "☒", "[X] ": "☒"}
_PAGE_BREAK = re.compile(r"^\f+", re.MULTILINE)
_SHOWN_AS_TEXT = "title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext"
_FILTERED_TAG = re.compile(rf"<(?=/?(?:{_SHOWN_AS_TEXT})(?![^\s/>]))", re.IGNORECASE)
_SWALLOWING_TAG = re.compile(
    rf"<(/?)({_SHOWN_AS_TEXT}|select|template|noscript|svg|math|audio|video|canvas|datalist|dialog)(?![^\s/>])",
    re.IGNORECASE,
)


class _NoteLabels(UserDict[str, int]):
    """The footnote plugin's table of labels, made to ignore case as GitHub does."""

    def __contains__(self, label: object) -> bool:
        return str(label).casefold() in self.data

    def __getitem__(self, label: str) -> int:
        return self.data[label.casefold()]

    def __setitem__(self, label: str, place: int) -> None:
        self.data[label.casefold()] = place


def read_markdown(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Document:
    settings, body = split_front_matter(decode_text(data, name))
    parser, environment = _parser(), dict[str, Any](footnotes={"refs": _NoteLabels(), "list": {}})
    try:
        # Converters begin a page with a form feed, which would hide a heading or a table row behind it.
        tokens = parser.parse(_PAGE_BREAK.sub("", body), environment)
        too_deep = any(token.level >= MAX_NESTING - 1 for token in tokens)
    except RecursionError:
        too_deep = True
    if too_deep:
        raise LimitError(f"{name}: is nested deeper than the limit of {MAX_NESTING} for Markdown")
    builder = TreeBuilder(name, limits)
    _show_task_boxes(tokens)
    shown = _without_blank_headers(_without_uncited_notes(tokens, environment["footnotes"]["refs"]))
    markup = parser.renderer.render(shown, parser.options, environment)
    parse_html(f"<!doctype html><body>{_with_unclosed_tags_as_text(markup)}".encode(), builder, "utf-8")
    return builder.finish(lang=settings.get("lang") or settings.get("language"), title=settings.get("title"))


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its settings, and the text after it. Prose between two rules is not front matter."""
    match = _FRONT_MATTER.match(text)
    if match is None or (match[1] or "").startswith("\n"):
        return {}, text
    lines = [line for line in (match[1] or "").splitlines() if line.strip() and not line.startswith("#")]
    found = [_SETTING.fullmatch(line) for line in lines if not line.startswith((" ", "\t", "- ", "[", "]"))]
    if not all(found) or (match[1] and not found):
        return {}, text
    entries = (entry.partition("\n") for entry in re.split(r"\n(?![ \t])", "\n".join(lines)))
    settings = {
        setting[1].lower(): _scalar(f"{setting[2]}\n{continued}")
        for first, _, continued in entries
        if (setting := _SETTING.fullmatch(first))
    }
    return settings, text[match.end() :]


def _scalar(text: str) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        value = YAML(typ="base").load(text)
    except (YAMLError, RecursionError):
        value = None
    return collapse(value if isinstance(value, str) else text)


def _with_unclosed_tags_as_text(markup: str) -> str:
    """A stray `<svg>` or `<style>` in a document's words would hide all that follows it."""
    last_close = {tag[2].lower(): tag.start() for tag in _SWALLOWING_TAG.finditer(markup) if tag[1]}

    def mended(tag: re.Match[str]) -> str:
        return tag[0] if tag.start() <= last_close.get(tag[2].lower(), -1) else f"&lt;{tag[0][1:]}"

    return _SWALLOWING_TAG.sub(mended, markup)


def _show_task_boxes(tokens: list[Token]) -> None:
    """`[x]` at the start of an item is a ticked box. It is written as Word and PDF producers write it."""
    for item, paragraph, inline in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (item.type, paragraph.type) == ("list_item_open", "paragraph_open") and inline.children:
            first = inline.children[0]
            if first.type == "text" and (box := _TASK_BOXES.get(inline.content[:4].replace("\t", " "))):
                first.content = box + first.content[3:]


def _without_uncited_notes(tokens: list[Token], places: _NoteLabels) -> list[Token]:
    kept: list[Token] = []
    starts: list[int] = []
    for token in tokens:
        if token.type == "footnote_reference_open":
            starts.append(len(kept))
        kept.append(token)
        if token.type == "footnote_reference_close":
            start = starts.pop()
            if places[f":{kept[start].meta['label']}"] < 0:
                del kept[start:]
    return kept


def _without_blank_headers(tokens: list[Token]) -> list[Token]:
    """A pipe table must have a header row, so converters write a blank one for a table that has none."""
    kept: list[Token] = []
    start = 0
    for token in tokens:
        if token.type == "thead_open":
            start = len(kept)
        kept.append(token)
        if token.type == "thead_close" and not any(inner.content for inner in kept[start:]):
            del kept[start:]
    return kept


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_blank_lines=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    # Nothing is displayed or followed here, so every link is kept, and as it was written.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for kind in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(kind, _formula)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("html_inline", _inline_html)
    parser.add_render_rule("footnote_ref", _note_reference)
    parser.add_render_rule("footnote_reference_open", _note)
    parser.add_render_rule("footnote_reference_close", lambda *_: "</aside>")
    return parser


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    """In HTML an empty alt marks decoration; in Markdown it is a picture that nobody described."""
    alt = renderer.renderInlineAsText(tokens[index].children or [], options, environment)
    return f'<img alt="{escape(alt)}">' if alt else "<img>"


def _formula(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    token = tokens[index]
    if token.type == "math_inline" and not _LOOKS_LIKE_TEX.search(token.content):
        return f"${_parser().renderInline(token.content, environment)}$"  # Two amounts of money.
    source = escape(token.content.strip())
    return f'<span role="math" aria-label="{source}">{source}</span>'


def _inline_html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    """GitHub shows a tag such as `<title>` in a sentence as text."""
    return _FILTERED_TAG.sub("&lt;", tokens[index].content)


def _note_reference(
    renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any
) -> str:
    number = tokens[index].meta["id"] + 1
    return f'<a role="doc-noteref" href="#note:{number}">{number}</a>'


def _note(renderer: Any, tokens: Sequence[Token], index: int, options: Any, environment: Any) -> str:
    label = tokens[index].meta["label"]
    number = environment["footnotes"]["refs"][f":{label}"] + 1
    return f'<aside role="doc-footnote" id="note:{number}" data-label="{number}">'
