import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.browser import chromium
from support.commands import tagcorpus
from support.corpora import enter_project, ingested, review, scripted_tagger, warm_up
from support.pdfs import paragraphs_pdf

SPEC = """\
spec_version: 1
type: report
document: {pages: 1}
outline:
  exact:
    - {H1: Ferries}
    - {H2: Fares}
lists:
  - {id: steps, pages: [1], min_items: 2, advisory: true}
tables:
  - {id: prices, pages: [1], columns: 2, expected_failure: no tables yet}
"""


def demoted_pdf(title):
    """Looks the same as `tagged_pdf`, but its H2 is a P."""
    return paragraphs_pdf(("H1", title), f"The first paragraph of {title}.", "Fares", "Bicycles go free.")


@pytest.fixture
def project(tmp_path, monkeypatch):
    return enter_project(tmp_path, monkeypatch)


@pytest.fixture
def ferries(project):
    """The arguments of a score with one pass, one failure (line 7), one advisory (9) and one expected (11)."""
    Path("specs").mkdir()
    Path("specs/ferries.yaml").write_text(SPEC)
    Path("ferries.pdf").write_bytes(demoted_pdf("Ferries"))
    return "ferries.pdf", "specs/ferries.yaml"


@pytest.fixture(scope="session")
def compared_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    root = folder / "corpus"
    with pytest.MonkeyPatch.context() as patch:
        enter_project(folder, patch)
        warm_up()
        ids = ingested(root, {"report": ["Ferries", "Buses", "Barges"], "flyer": ["Trams", "Taxis", "Cabs"]})
        for title, doc_id in ids.items():
            Path(f"{title}.pdf").write_bytes(demoted_pdf(title))
            if title != "Cabs":
                review(root / "docs" / doc_id / "spec.yaml")

        def tagger(*demoted, **others):
            return scripted_tagger(root, **{ids[t]: f'cp "{folder}/{t}.pdf" "$2"' for t in demoted}, **others)

        tagcorpus("run", "-j1", "--tagger", tagger("Buses", "Trams"), "--report", "old.json")
        second = tagger("Ferries", "Trams", "Cabs", **{ids["Barges"]: "exit 3"})
        arguments = ("-j1", "--tagger", second, "--baseline", "old.json", "--report", "run.json")
        outcome = tagcorpus("run", *arguments, "--format", "html", "-o", "run.html")
    assert (outcome.code, outcome.out) == (1, "")
    report = json.loads((folder / "run.json").read_bytes())
    return SimpleNamespace(folder=folder, report=report, **{t.lower(): each for t, each in ids.items()})


@pytest.fixture
def run(compared_run, monkeypatch):
    """The folder of run.json and run.html. Against old.json, among reports `ferries` regressed, `barges` crashed
    and `buses` was fixed; among flyers `trams` still fails, `taxis` still passes and `cabs` is a failing draft."""
    enter_project(compared_run.folder, monkeypatch)
    return compared_run


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def opened(browser):
    """Opens a report with the network off. Any request for another file, or complaint of the browser, fails."""
    contexts, complaints = [], []

    def open_report(file, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page, address = contexts[-1].new_page(), Path(file).absolute().as_uri()
        own = (address, "data:")
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.goto(address)
        return page

    yield open_report
    for context in contexts:
        context.close()
    assert not complaints
