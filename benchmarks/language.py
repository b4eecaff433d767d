"""How `each` and `unique` scale, and how quickly the language server answers.

    python benchmarks/language.py

Each assertion is timed in CPU seconds on 2,500 and on 10,000 matches, so a ratio of 4 is in step with them and 16 is
quadratic. The server's time is from a change to its diagnostics, against a run of `check` on the same 2,000 lines.
Each time is the best of three. Exits 1 if a ratio is over 6, or if the server is the slower.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest_lsp
from lsprotocol import types as lsp

import tagcorpus

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.language import LINEAR_ASSERTIONS, berths

COMMAND = [sys.executable, "-m", "tagcorpus"]
TURNS = 3


def cpu_seconds(source, statement):
    document = replace(source)  # A copy has no indexes yet.
    document.view()
    start = time.process_time()
    assert tagcorpus.score(document, {"spec_version": 1, "assert": [statement]})
    return time.process_time() - start


def scaling():
    sources, ratios = (berths(2500), berths(10_000)), []
    for statement in LINEAR_ASSERTIONS:
        turns = [[cpu_seconds(source, statement) for source in sources] for _ in range(TURNS)]
        few, many = map(min, zip(*turns, strict=True))
        ratios.append(many / few)
        print(f"{many:5.2f} s  {many / few:4.1f}×  {statement}")
    return max(ratios)


def long_spec(mistake):
    headings = "".join(f'    - {{H2: "Berth {n}"}}\n' for n in range(1000))
    assertions = "".join(f'  - exists H2[text="Berth {n}"] + Table\n' for n in range(995))
    return f"spec_version: 1\noutline:\n  exact:\n{headings}assert:\n{assertions}  - no Tabel{mistake}\n"


async def server_seconds(path):
    client = await pytest_lsp.ClientServerConfig(server_command=[*COMMAND, "lsp"]).start()
    await client.initialize_session(
        lsp.InitializeParams(capabilities=pytest_lsp.client_capabilities("neovim"))
    )
    uri, times = path.as_uri(), []
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "yaml", 0, "")))
    await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    for turn in range(1, TURNS + 1):
        change, start = lsp.TextDocumentContentChangeWholeDocument(long_spec(turn)), time.perf_counter()
        client.text_document_did_change(
            lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(turn, uri), [change])
        )
        await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        times.append(time.perf_counter() - start)
        assert [f"Tabel{turn}" in each.message for each in client.diagnostics[uri]] == [True]
    await client.shutdown_session()
    await client.stop()
    return min(times)


def check_seconds(path):
    start = time.perf_counter()
    assert subprocess.run([*COMMAND, "check", path], capture_output=True, check=False).returncode == 1
    return time.perf_counter() - start


def main():
    worst = scaling()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.yaml")
        path.write_text(long_spec(0))
        server, check = asyncio.run(server_seconds(path)), min(check_seconds(path) for _ in range(TURNS))
    print(f"diagnostics {server:.2f} s, check {check:.2f} s: {server / check:.2f}×")
    return int(worst > 6 or server > check)


if __name__ == "__main__":
    sys.exit(main())
