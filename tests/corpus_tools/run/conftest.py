import shutil
from types import SimpleNamespace

import pytest

from support.corpora import enter_project, ingested, review, warm_up


@pytest.fixture(scope="session")
def golden(tmp_path_factory):
    root = tmp_path_factory.mktemp("golden") / "corpus"
    warm_up()
    ids = ingested(root, {"report": ["Ferries", "Buses"], "flyer": ["Trams"]})
    for title in ("Ferries", "Buses"):
        review(root / "docs" / ids[title] / "spec.yaml")
    return root, ids


@pytest.fixture
def corpus(golden, tmp_path, monkeypatch):
    """In ./corpus: two reviewed reports, `ferries` and `buses`, and a draft flyer, `trams`."""
    root = shutil.copytree(golden[0], enter_project(tmp_path, monkeypatch) / "corpus")
    return SimpleNamespace(root=root, **{title.lower(): doc_id for title, doc_id in golden[1].items()})
