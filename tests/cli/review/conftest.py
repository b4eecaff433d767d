from contextlib import ExitStack

import pytest

from support.browser import chromium
from support.corpora import enter_project
from support.reviewing import ingest_three, serving


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a service's page. A script error, a breach of the policy or a request elsewhere fails the test."""
    faults = []

    def open_page(service, **options):
        server = stack.enter_context(serving(service))
        page = stack.enter_context(
            browser.new_context(**{"viewport": {"width": 1400, "height": 900}, **options})
        ).new_page()
        page.server, page.requested = server, []
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
        page.on("request", lambda each: page.requested.append(each.url))
        page.on("request", lambda each: each.url.startswith(server.url) or faults.append(each.url))
        page.goto(server.url)
        page.wait_for_selector("#cards li, tbody tr")
        return page

    with ExitStack() as stack:
        yield open_page
    assert not faults


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    return tmp_path / "store", ingest_three(tmp_path / "store")
