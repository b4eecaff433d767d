"""The size of the HTML report of a large run, how much of its failures it shows, and how fast it is in Chromium.

The documents of a real run are repeated under new ids, and each copy gets pictures of its own. The run's outputs
must still be in its work folder.
"""

import argparse
import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from tagcorpus.cli.run_output import emit_run
from tagcorpus.corpus_tools.reports.loading import load_report


def time_in_browser(file: Path, executable: str | None) -> None:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        page = browser.new_page()

        def timed(what: str, action: Callable[[], object]) -> None:
            start = time.perf_counter()
            action()
            page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))")
            print(f"{what}: {time.perf_counter() - start:.2f} s, {page.locator('#shown').inner_text()}")

        timed("open", lambda: page.goto(file.resolve().as_uri()))
        timed("unfold a document", lambda: page.locator(".document > summary").last.dispatch_event("click"))
        timed("filter by code", lambda: page.select_option("#code", index=1))
        timed("clear", lambda: page.evaluate("document.forms.filters.reset()"))
        timed("filter by text", lambda: page.fill("[name=text]", "heading"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="the JSON report of a run")
    parser.add_argument("page", type=Path, help="where to write the HTML report")
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--faults", type=int, help="repeat each result's faults until the run has this many")
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="by default the system's")
    options = parser.parse_args()

    run = load_report(options.run)
    copies = zip(range(options.documents), cycle(run.docs))
    docs = [replace(doc, id=f"{doc.type}-{number:010x}") for number, doc in copies]
    if options.faults:
        times = -(-options.faults // sum(len(result.faults) for doc in docs for result in doc.results))
        for doc in docs:
            doc.results = [replace(result, faults=result.faults * times) for result in doc.results]
    start = time.process_time()
    emit_run(replace(run, docs=docs, comparison=None), "html", options.page)
    print(f"written in {time.process_time() - start:.0f} s of CPU")
    time_in_browser(options.page, options.chromium)

    page = BeautifulSoup(options.page.read_bytes(), "lxml")
    failures = [result for doc in docs for result in doc.results if not result.passed]
    with_page = sum(any(each.page and not each.passed for each in doc.results) for doc in docs)
    pictured = sum(bool(each.select_one(".shot")) for each in page.select(".document"))
    print(f"{options.page.stat().st_size / 1e6:.1f} MB for {len(docs)} documents, {len(run.docs)} distinct")
    cards = page.select(".card")
    with_shot = sum(bool(card.select_one(".shot")) for card in cards)
    print(f"{len(failures)} failures: {len(cards)} with a reason, {with_shot} with a page")
    print(f"{sum(len(each.faults) for each in failures)} faults, {len(page.select('g[data-to]'))} outlines")
    print(f"{pictured} of the {with_page} documents that fail on some page show one")


if __name__ == "__main__":
    main()
