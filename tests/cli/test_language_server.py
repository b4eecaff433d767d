"""pytest-lsp's client drives `tagcorpus lsp`, with the capabilities that real editors announce."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types as lsp

pytestmark = pytest.mark.asyncio(loop_scope="module")
CONFIG = pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "tagcorpus", "lsp", "--stdio"])


@pytest_lsp.fixture(
    scope="module", loop_scope="module", config=CONFIG, params=["neovim", "visual-studio-code"]
)
async def client(request, lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities(request.param)
    if capabilities.general:
        capabilities.general.position_encodings = ["utf-16"]
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()
    assert await lsp_client._server.wait() == 0


class Buffer:
    def __init__(self, client, path):
        self.client, self.uri, self.version = client, path.as_uri(), 0
        self.id = lsp.TextDocumentIdentifier(self.uri)

    def type(self, text):
        """Returns the position of the ‸ in it."""
        before = text.partition("‸")[0].split("\n")
        self.text, self.version = text.replace("‸", ""), self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        if self.version == 1:
            item = lsp.TextDocumentItem(self.uri, "yaml", 1, self.text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            change = lsp.TextDocumentContentChangeWholeDocument(self.text)
            versioned = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(versioned, [change]))
        return lsp.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)

    async def problems(self):
        async with asyncio.timeout(60):
            while self.uri not in self.client.diagnostics:
                await asyncio.sleep(0.01)
        return list(self.client.diagnostics.pop(self.uri))

    def edited(self, edits):
        lines = [line.encode("utf-16-le") for line in self.text.split("\n")]
        for edit in edits:
            start, end, line = edit.range.start, edit.range.end, lines[edit.range.start.line]
            lines[start.line] = (
                line[: 2 * start.character] + edit.new_text.encode("utf-16-le") + line[2 * end.character :]
            )
        return "\n".join(line.decode("utf-16-le") for line in lines)

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))


@pytest.fixture
def spec(client, tmp_path):
    return Buffer(client, tmp_path / "my spec é.yaml")


async def test_diagnostics_follow_the_text_and_their_fixes_mend_it(client, spec):
    text = 'spec_version: 1\r\nassert:\r\n  - no P[text="😀"], %s\r\n%s: {max_h1: 1}\r\n'
    at = spec.type(text.replace("😀", "a😀") % ("‸Tabel", "outlin"))
    role, key = await spec.problems()
    assert (role.code, role.range.start, key.code) == ("unknown-role", at, "unknown-key")
    params = lsp.CodeActionParams(spec.id, role.range, lsp.CodeActionContext([role]))
    one, every = await client.text_document_code_action_async(params)
    assert spec.edited(one.edit.changes[spec.uri]) == spec.text.replace("Tabel", "Table")
    mended = spec.edited(every.edit.changes[spec.uri])
    assert mended == text.replace("😀", "a😀") % ("Table", "outline")
    spec.type(mended)
    assert await spec.problems() == []


async def test_an_unsaved_mistake_in_an_extended_spec_shows_at_extends(client, spec, tmp_path):
    (tmp_path / "house.yaml").write_text("spec_version: 1\nassert: [exists H1]\n")
    spec.type("spec_version: 1\nextends: [house.yaml]\n")
    assert await spec.problems() == []
    house = Buffer(client, tmp_path / "house.yaml")
    house.type("spec_version: 1\n\nassert: [exists Tabel]\n")
    (problem,) = await spec.problems()
    link = problem.related_information[0].location
    assert (problem.range.start.line, link.uri, link.range.start.line) == (1, house.uri, 2)
    house.close()
    assert await spec.problems() == []
    spec.close()


async def test_other_yaml_is_left_alone(spec):
    spec.type("jobs: {build: {steps: []}}\n")
    assert await spec.problems() == []


OFFERS = [
    ("outl‸", "outline", "max_h1"),
    ("outline:\n  ‸", "max_h1", "outline"),
    ("tables: [{header_row: true, mi‸", "min_rows", "outline"),
    ("tables:\n- columns: [\n- pages: [1]\n  header_row: ‸", "true", "min_rows"),
    ("invariants:\n  - no_dup‸", "no_duplicate_text", "tables"),
    ("inspect: {no_‸}", "no_lang", "Table"),
    ("inspect:\n  no_lang: ‸", "advisory", "no_lang"),
    ("extends: [tagcorpus:‸", "tagcorpus:recommended", "Table"),
    ("assert:\n  - ‸", "each", "satisfies"),
    ("assert:\n  - exists Table > T‸", "TR", "Sect"),
    ("assert:\n  - each Table ‸", "satisfies", "is"),
    ("assert:\n  - {that: 'no TD[text=\"😀\"][he‸'}", "header", "Table"),
    ("assert:\n  - unique H2 by ‸", "text", "H2"),
    ("assert:\n  - no TR:fi‸", ":first-child", "TR"),
    ("assert:\n  - exists L[numbering=‸", "Decimal", "Row"),
    ("assert:\n  - >-\n    each H2 satisfies\n    exists P[text=${this.‸", "text", "P"),
    ('vars: {rows: null}\ntables:\n  - for: row\n    in: "${‸', "rows", "text"),
    ("vars: {}\ntables:\n  - when: true\n    then:\n      - ‸", "min_rows", "outline"),
    ("vars: {n: 1}\nassert:\n  - count(P) == ${n} ‸", "and", "P"),
]


async def test_completion(client, spec):
    for text, wanted, unwanted in OFFERS:
        at = spec.type(f"spec_version: 1\n{text}\n")
        items = {
            each.label: each
            for each in await client.text_document_completion_async(lsp.CompletionParams(spec.id, at))
        }
        assert wanted in items and unwanted not in items, text
        if wanted == ":first-child":
            assert "- no TR:first-child\n" in spec.edited([items[wanted].text_edit])
    at = spec.type("spec_version: 1\n# outl‸\n")
    assert not await client.text_document_completion_async(lsp.CompletionParams(spec.id, at))


async def test_hover(client, spec):
    for text, words in [
        ("ass‸ert: [exists H1]", "Assertions over CSS-like selectors"),
        ("outline:\n  max‸_h1: 1", "H1"),
        ("inspect: {no_l‸ang: error}", "Remedy"),
        ("assert:\n  - every Table is [reg‸ular]", "as wide as the table"),
        ("assert:\n  - exists :ro‸ot[title]", "The document"),
        ("assert:\n  - uni‸que H2 by text", "same value"),
        ("assert:\n  - no Tab‸el", "`unknown-role`: A role is not a standard one"),
    ]:
        at = spec.type(f"spec_version: 1\n{text}\n")
        hover = await client.text_document_hover_async(lsp.HoverParams(spec.id, at))
        assert hover and words in hover.contents.value, text
