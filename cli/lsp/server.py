"""The Language Server Protocol's side: messages in, and diagnostics, fixes, offers and manual entries out."""

import asyncio
import os
import sys
from bisect import bisect_left
from contextlib import redirect_stdout
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from tagcorpus.cli.lsp.guide import Guide, Kind
from tagcorpus.engine.errors import InputError, TagcorpusError
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.files import read_bytes
from tagcorpus.engine.ir import Diagnostic, Span
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.discovery import is_other_yaml
from tagcorpus.engine.spec.lint.fixing import fixed, split_lines, start_in
from tagcorpus.engine.spec.lint.linter import lint_text

_PAUSE_SECONDS = 0.03
"""Changes that come closer together than this are linted once."""
_KINDS: dict[Kind, lsp.CompletionItemKind] = {
    "key": lsp.CompletionItemKind.Property,
    "value": lsp.CompletionItemKind.EnumMember,
    "keyword": lsp.CompletionItemKind.Keyword,
    "role": lsp.CompletionItemKind.Class,
    "attribute": lsp.CompletionItemKind.Field,
    "variable": lsp.CompletionItemKind.Variable,
}
_FIX_ALL = lsp.CodeActionKind.SourceFixAll


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


class SpecServer(LanguageServer):
    def __init__(self, limits: Limits) -> None:
        super().__init__(
            "tagcorpus", version("tagcorpus"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full
        )
        self._limits = limits
        self._guide = Guide(default_registry())
        self._found: dict[str, list[Diagnostic]] = {}
        """The problems of each open spec's present text."""
        self._stale: dict[str, None] = {}

    def lines(self, uri: str) -> list[str]:
        return split_lines(self.workspace.get_text_document(uri).source)

    def changed(self, uri: str) -> None:
        """Lint it again soon, and then each open spec that may extend it."""
        if not self._stale:
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._publish)
        others = (each.uri for each in self.workspace.text_documents.values() if "extends" in each.source)
        for each in (uri, *others):
            self._stale[each] = None
            self._found.pop(each, None)

    def _publish(self) -> None:
        stale, self._stale = self._stale, {}
        documents = {each.uri: each for each in self.workspace.text_documents.values()}
        for uri in stale:
            lines = self.lines(uri) if uri in documents else []
            shown = [self._shown(each, uri, lines) for each in self._problems(uri)] if lines else []
            number = documents[uri].version if lines else None
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, shown, number))

    def _path(self, uri: str) -> str:
        return self.workspace.get_text_document(uri).path

    def _problems(self, uri: str) -> list[Diagnostic]:
        if uri not in self._found:
            content, path = _encoded(self.workspace.get_text_document(uri).source), self._path(uri)
            self._found[uri] = [] if is_other_yaml(content, path, self._limits) else self._lint(content, path)
        return self._found[uri]

    def _lint(self, content: bytes, path: str) -> list[Diagnostic]:
        def read(location: str) -> bytes:
            """An extended spec as the editor has it, saved or not."""
            file = os.path.normpath(Path(path).parent / location)
            for each in self.workspace.text_documents.values():
                if each.path == file:
                    return _encoded(each.source)
            if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises on too long a name
                raise InputError(f"{file}: no such file")
            return read_bytes(file, self._limits.spec_bytes)

        try:
            return lint_text(content, path, read=read, limits=self._limits)
        except TagcorpusError as error:
            return [Diagnostic(Span(path), "error", "cannot-evaluate", str(error))]

    def _range(self, lines: list[str], number: int, start: int, end: int) -> lsp.Range:
        units, line = self.workspace.position_codec.client_num_units, lines[number].rstrip("\r\n")
        return lsp.Range(lsp.Position(number, units(line[:start])), lsp.Position(number, units(line[:end])))

    def _place(self, lines: list[str], problem: Diagnostic, length: int) -> lsp.Range:
        number = min(problem.span.line, len(lines)) - 1
        start = start_in(lines[number], problem)
        return self._range(lines, number, start, start + length)

    def _shown(self, problem: Diagnostic, uri: str, lines: list[str]) -> lsp.Diagnostic:
        severity = (
            lsp.DiagnosticSeverity.Error if problem.severity == "error" else lsp.DiagnosticSeverity.Warning
        )
        if problem.file == self._path(uri):
            place = self._place(lines, problem, problem.span.length)
            return lsp.Diagnostic(place, problem.with_hint, severity, problem.code, source="tagcorpus")
        # A problem of an extended spec stands at `extends`, with a link to its own line.
        number = next((n for n, line in enumerate(lines) if line.startswith("extends")), 0)
        there = lsp.Position(problem.span.line - 1, 0)
        link = lsp.Location(from_fs_path(problem.file) or uri, lsp.Range(there, there))
        return lsp.Diagnostic(
            self._range(lines, number, 0, len(lines[number])),
            f"{Path(problem.file).name}:{problem.span.line}: {problem.with_hint}",
            severity,
            problem.code,
            source="tagcorpus",
            related_information=[lsp.DiagnosticRelatedInformation(link, problem.message)],
        )

    def _cursor(self, uri: str, position: lsp.Position) -> tuple[list[str], int, int]:
        lines = self.lines(uri)
        number = min(position.line, len(lines) - 1)
        units, line = self.workspace.position_codec.client_num_units, lines[number].rstrip("\r\n")
        return (
            lines,
            number,
            bisect_left(range(len(line)), position.character, key=lambda end: units(line[:end])),
        )

    def fixes(self, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
        uri, actions = params.text_document.uri, []
        lines, path = self.lines(uri), self._path(uri)
        fixable = [(each, each.fix) for each in self._problems(uri) if each.fix and each.file == path]
        for problem, fix in fixable:
            if params.range.start.line <= problem.span.line - 1 <= params.range.end.line:
                edit = lsp.WorkspaceEdit(
                    {uri: [lsp.TextEdit(self._place(lines, problem, len(fix.old)), fix.new)]}
                )
                shown = [self._shown(problem, uri, lines)]
                title = f"Change `{fix.old}` to `{fix.new}`"
                actions.append(lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, shown, True, edit=edit))
        wanted = params.context.only or [""]
        if fixable and any(_FIX_ALL.value.startswith(kind) for kind in wanted):
            content, _ = fixed(_encoded("".join(lines)), path, lambda each: self._lint(each, path))
            pairs = enumerate(zip(lines, split_lines(content.decode()), strict=True))
            edits = [
                lsp.TextEdit(self._range(lines, n, 0, len(old)), new.rstrip("\r\n"))
                for n, (old, new) in pairs
                if old != new
            ]
            actions.append(
                lsp.CodeAction(
                    "Fix all that has one clear answer", _FIX_ALL, edit=lsp.WorkspaceEdit({uri: edits})
                )
            )
        return [each for each in actions if any((each.kind or "").startswith(kind) for kind in wanted)]

    def completions(self, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
        lines, number, column = self._cursor(params.text_document.uri, params.position)
        length, offers = self._guide.offers(lines, number, column)
        place = self._range(lines, number, column - length, column)
        return [
            lsp.CompletionItem(
                each.word,
                kind=_KINDS[each.kind],
                documentation=_markdown(each.meaning) if each.meaning else None,
                text_edit=lsp.TextEdit(place, each.word),
            )
            for each in offers
        ]

    def hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        uri = params.text_document.uri
        lines, number, column = self._cursor(uri, params.position)
        start, end, meaning = self._guide.meaning(lines, number, column) or (column, column, "")
        codes = dict.fromkeys(
            each.code
            for each in self._problems(uri)
            if each.span[:2] == (self._path(uri), number + 1)
            and 0 <= column - start_in(lines[number], each) < each.span.length
        )
        texts = [
            meaning,
            *(
                f"`{code}`: {self._guide.lint_codes[code]}"
                for code in codes
                if code in self._guide.lint_codes
            ),
        ]
        text = "\n\n".join(filter(None, texts))
        return (
            lsp.Hover(_markdown(text), self._range(lines, number, start, end) if meaning else None)
            if text
            else None
        )


def serve(limits: Limits) -> None:
    server = SpecServer(limits)
    for event in ("didOpen", "didChange", "didSave", "didClose"):
        server.feature(f"textDocument/{event}")(lambda params: server.changed(params.text_document.uri))
    kinds = lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix, _FIX_ALL])
    triggers = lsp.CompletionOptions(trigger_characters=["[", ":", "{", "."])
    # pygls marks the function that it is given, which a bound method does not allow.
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, kinds)(partial(SpecServer.fixes, server))
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(partial(SpecServer.completions, server))
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(partial(SpecServer.hover, server))
    # The protocol gets an output of its own: pygls closes it, and a plugin that prints must not get into it.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as output, redirect_stdout(sys.stderr):
        server.start_io(stdout=output)
