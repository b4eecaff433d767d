"""HTML as its markup says it: no style sheet is applied, no script runs and nothing is fetched."""

import re

import turbohtml

from tagcorpus.engine.document import Document
from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.html.events import HtmlEvents
from tagcorpus.engine.readers.pageless import TreeBuilder
from tagcorpus.engine.text import collapse

__all__ = ["parse_html", "read_html"]

MAX_NESTING = 500
"""Like a browser, the parser flattens in silence what is nested a little deeper than this."""

# XHTML writes <script/>, which in HTML would take in the rest of the page.
_SELF_CLOSED = re.compile(rb"<(script|style|title|textarea|iframe|a)((?:\s[^<>]*[\"'\s])?)/>", re.IGNORECASE)


def read_html(data: bytes, name: str, *, limits: Limits = DEFAULT_LIMITS) -> Document:
    builder = TreeBuilder(name, limits)
    events = parse_html(data, builder)
    return builder.finish(lang=events.lang, title=events.title)


def parse_html(markup: bytes, builder: TreeBuilder, encoding: str | None = None) -> HtmlEvents:
    """The encoding is found, and sloppy markup mended, by the HTML standard's rules, as in a browser."""
    page = turbohtml.parse(_SELF_CLOSED.sub(rb"<\1\2></\1>", markup), encoding=encoding, positions=False)
    _name_by_reference(page)
    for countdown in page.select("ol[reversed]:not([start])"):
        items = (kid for kid in countdown.children if isinstance(kid, turbohtml.Element) and kid.tag == "li")
        countdown.attrs["start"] = str(sum(1 for _ in items))
    events = HtmlEvents(builder, _field_labels(page))
    stack = [iter(page.children)]
    while stack:
        node = next(stack[-1], None)
        if isinstance(node, turbohtml.Text):
            events.data(node.data)
        elif isinstance(node, turbohtml.Element):
            if len(stack) > MAX_NESTING:
                raise LimitError(f"{builder.name}: is nested deeper than the limit of {MAX_NESTING} for HTML")
            events.start(node.tag, {name: node.attr(name) or "" for name in node.attrs})
            stack.append(iter(_footers_last(node) if node.tag == "table" else node.children))
        elif node is None:
            stack.pop()
            if stack:
                events.end()
    return events


def _footers_last(table: turbohtml.Element) -> list[turbohtml.Node]:
    """HTML 4 has `tfoot` before the body, and browsers show it after."""
    return sorted(table.children, key=lambda kid: isinstance(kid, turbohtml.Element) and kid.tag == "tfoot")


def _name_by_reference(page: turbohtml.Document) -> None:
    """`aria-labelledby` outranks every other source of a name, so its text is put in `aria-label`."""
    named = page.select("[aria-labelledby]")
    by_id = {each.attr("id"): each for each in reversed(page.select("[id]"))} if named else {}
    texts: dict[str, str] = {}
    for element in named:
        ids = [each for each in (element.attr("aria-labelledby") or "").split() if each in by_id]
        for name in ids:
            if name not in texts:
                texts[name] = by_id[name].attr("aria-label") or by_id[name].attr("alt") or by_id[name].text
        if text := collapse(" ".join(texts[name] for name in ids)):
            element.attrs["aria-label"] = text


def _field_labels(page: turbohtml.Document) -> dict[str, str]:
    """The text of each `label`, by the id of its field; one around its field becomes the field's title."""
    labels = {}
    for label in page.select("label"):
        text = collapse(label.text)
        if field_id := label.attr("for"):
            labels[field_id] = text
        elif (field := label.select_one("input, select, textarea")) is not None:
            field.attrs["title"] = collapse(text.replace(collapse(field.text), "", 1))
    return labels
