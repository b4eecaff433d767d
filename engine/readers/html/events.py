"""Turns HTML's tags and text, as they come, into a tree."""

from dataclasses import dataclass, field
from urllib.parse import unquote

from tagcorpus.engine.model import Annotation, roles
from tagcorpus.engine.readers.html import vocabulary
from tagcorpus.engine.readers.html.vocabulary import Attributes
from tagcorpus.engine.readers.numerals import BULLET, numeral, whole_number
from tagcorpus.engine.readers.pageless import Branch, Look, TreeBuilder
from tagcorpus.engine.text import collapse


@dataclass(slots=True)
class _Counter:
    numbering: str
    next: int = 1
    of_notes: bool = False
    step: int = 1

    def label(self, value: str | None) -> str:
        number = whole_number(value, self.next)
        self.next = number + self.step
        if self.numbering in ("Disc", "None"):
            return BULLET if self.numbering == "Disc" else ""
        return numeral(number, self.numbering) + ("" if self.of_notes else ".")


@dataclass(slots=True)
class _Scope:
    """What holds inside one open tag."""

    look: Look = field(default_factory=Look)
    verbatim: bool = False
    unread: bool = False
    in_notes: bool = False
    layout_table: bool = False
    counter: _Counter | None = None
    spanning: list[tuple[Branch, int, int]] = field(default_factory=list)
    """Each cell of this row group that spans rows, with the number above it and its `rowspan`."""
    group: "_Scope | None" = None
    rows: int = 0
    branch: Branch | None = None
    figure: Branch | None = None
    """The picture that a `title` in here describes."""
    title: list[str] | None = None

    def inner(self) -> "_Scope":
        return _Scope(
            self.look,
            self.verbatim,
            self.unread,
            self.in_notes,
            self.layout_table,
            self.counter,
            group=self.group,
        )


class HtmlEvents:
    def __init__(self, builder: TreeBuilder, field_labels: dict[str, str]) -> None:
        self._field_labels = field_labels
        self.lang: str | None = None
        self.title: str | None = None
        self._builder = builder
        self._scopes = [_Scope()]

    def start(self, tag: str, attributes: Attributes) -> None:
        outer = self._scopes[-1]
        scope = outer.inner()
        self._scopes.append(scope)
        self._builder.check_depth(len(self._scopes) - 1)
        if tag in ("html", "body"):
            self.lang = vocabulary.language_of(attributes) or self.lang
        elif tag == "title" and (outer.figure or not outer.unread):
            scope.title, scope.figure = [], outer.figure
        elif not scope.unread:
            self._start_content(tag, attributes, scope)

    def end(self) -> None:
        scope = self._scopes.pop()
        if scope.title is not None:
            title = collapse("".join(scope.title))
            if scope.figure is not None:
                scope.figure.alt = scope.figure.alt or title
            else:
                self.title = self.title or title
        for cell, above, rows in scope.spanning:
            # A span ends with its row group, and one of 0 reaches that far.
            cell.attributes.pop("RowSpan", None)
            self._builder.set_spans(cell, min(rows or scope.rows, scope.rows - above), 1)
        if scope.branch is not None:
            self._builder.close(scope.branch)

    def data(self, text: str) -> None:
        scope = self._scopes[-1]
        if scope.title is not None:
            scope.title.append(text)
        elif not scope.unread:
            self._builder.text(text, scope.look, verbatim=scope.verbatim)

    def _start_content(self, tag: str, attributes: Attributes, scope: _Scope) -> None:
        style = vocabulary.inline_style(attributes)
        if vocabulary.is_unread(tag, attributes, style):
            scope.unread = True
            return
        scope.look = vocabulary.look_of(tag, style, scope.look)
        scope.in_notes = scope.in_notes or vocabulary.aria_role(attributes) == "doc-endnotes"
        if tag == "br":
            self._builder.text("\n", scope.look, verbatim=scope.verbatim)
        role = self._role_here(tag, attributes, scope)
        if role == "Figure":
            alt = attributes.get("aria-label") or attributes.get("alt") or attributes.get("title")
            scope.figure, scope.unread = self._builder.figure(tag, alt), True
            scope.figure.id = attributes.get("id")
        elif role is not None:
            self._open(role, tag, attributes, scope)
        for name in (attributes.get("id"), attributes.get("name") if tag == "a" else None):
            if name and role not in ("LI", "Note"):
                self._builder.anchor(name)

    def _role_here(self, tag: str, attributes: Attributes, scope: _Scope) -> str | None:
        role = vocabulary.role_of(tag, attributes)
        if tag == "table":
            scope.layout_table, scope.group = role != "Table", None
        if scope.layout_table and role in roles.TABLE_PARTS and not vocabulary.aria_role(attributes):
            return "Div"
        if tag == "code" and (scope.verbatim or not self._builder.current.in_block):
            return None
        if scope.in_notes and role == "L":
            scope.counter = _Counter("Decimal", of_notes=True)
            return "Div"
        return "Note" if role == "LI" and scope.in_notes else role

    def _open(self, role: str, tag: str, attributes: Attributes, scope: _Scope) -> None:
        builder = self._builder
        scope.branch = branch = builder.open(role, tag, inline=tag == "code")
        branch.lang, branch.id = vocabulary.language_of(attributes), attributes.get("id")
        scope.verbatim = scope.verbatim or tag == "pre"
        if role == "L":
            numbering = branch.attributes["ListNumbering"] = vocabulary.numbering_of(tag, attributes)
            step = -1 if "reversed" in attributes else 1
            scope.counter = _Counter(numbering, whole_number(attributes.get("start"), 1), step=step)
        elif role in ("LI", "Note"):
            self._start_item(branch, attributes, scope)
        elif role in roles.CELLS:
            self._describe_cell(branch, attributes, scope)
        elif role == "TR" and scope.group is not None:
            scope.group.rows += 1
        elif role in roles.ROW_GROUPS:
            scope.group = scope
        elif role == "Table" and attributes.get("summary"):
            branch.attributes["Summary"] = attributes["summary"]
        elif role == "Link":
            target = attributes["href"].strip()
            target = unquote(target) if target.startswith("#") else target
            builder.annotate(Annotation("Link", target=target or None, contents=attributes.get("title")))
        elif role == "Span":
            branch.attributes |= vocabulary.span_attributes(tag)
        elif role == "Reference":
            branch.cites = unquote(attributes.get("href", "")).removeprefix("#")
        elif role == "Formula":
            branch.alt, branch.mathml = (
                attributes.get("aria-label") or attributes.get("alttext"),
                tag == "math",
            )
        elif role == "Form":
            name = (
                attributes.get("aria-label")
                or self._field_labels.get(branch.id or "")
                or attributes.get("title")
            )
            builder.annotate(Annotation("Widget", field_name=attributes.get("name"), accessible_name=name))
            scope.unread = True

    def _start_item(self, item: Branch, attributes: Attributes, scope: _Scope) -> None:
        if item.id:
            self._builder.anchor(item.id)
        label = attributes.get("data-label", "") if item.role == "Note" else ""
        if scope.counter is not None and (item.role == "LI" or scope.counter.of_notes):
            label = scope.counter.label(attributes.get("value"))
        scope.counter, scope.in_notes = None, False
        if label:
            self._builder.label(label)
        if item.role == "LI":
            self._builder.open("LBody")

    def _describe_cell(self, cell: Branch, attributes: Attributes, scope: _Scope) -> None:
        rows, columns = (
            whole_number(attributes.get(name) or attributes.get(f"aria-{name}"), 1)
            for name in ("rowspan", "colspan")
        )
        self._builder.set_spans(cell, rows, columns)
        if rows != 1 and scope.group is not None:
            scope.group.spanning.append((cell, scope.group.rows - 1, rows))
        by_role = {"columnheader": "col", "rowheader": "row"}.get(vocabulary.aria_role(attributes), "")
        if side := vocabulary.SCOPES.get(attributes.get("scope", by_role).lower()):
            cell.attributes["Scope"] = side
        if headers := attributes.get("headers", "").split():
            cell.attributes["Headers"] = tuple(headers)
