"""The review page loses nobody's work, and says what it has done."""

import pytest
from playwright.sync_api import expect
from ruamel.yaml import YAML

from support.commands import tagcorpus
from support.corpora import enter_project, tagged_pdf
from support.environment import ROOT
from support.review_page import approve, assert_accessible, button, card, row, tab
from support.reviewing import FARES, corpus_service, file_service
from support.s3 import BUCKET, point_at, s3_server
from tagcorpus.corpus_tools.store import open_store

SETTLED = FARES[: FARES.index("review_flags")]
WITHOUT_COUNT = SETTLED.replace("  - count(H2) == 1\n", "")


@pytest.fixture
def edited(visit, tmp_path):
    """A page on which the second assertion was deleted, and the file of its spec."""
    page = visit(file_service(tmp_path, spec=SETTLED))
    page.on("dialog", lambda dialog: dialog.accept())
    card(page, "assert-2").click()
    button(page, "Delete").dblclick()
    expect(page.locator("#score")).to_contain_text("3 of 3 pass")
    return page, tmp_path / "fares.yaml"


def meet_conflict(page, spec, theirs):
    spec.write_text(theirs)
    button(page, "Save draft").click()
    button(page, "Open the new version").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert spec.read_text() == theirs


def saved(page, spec):
    button(page, "Save draft").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    return spec.read_text()


def test_a_conflict_loses_neither_side(edited):
    page, spec = edited
    meet_conflict(page, spec, SETTLED.replace("newsletter", "other"))
    assert saved(page, spec) == WITHOUT_COUNT.replace("newsletter", "other")


def test_approving_says_that_it_drops_edits_that_clash(edited):
    page, spec = edited
    meet_conflict(page, spec, SETTLED.replace("count(H2) == 1", '{that: "count(H2) == 1", advisory: true}'))
    expect(page.locator("#differences b")).to_have_text(["assert[1]"])
    assert_accessible(page)
    approve(page, overruling="edits met a conflict")
    assert "advisory: true" in spec.read_text()


def test_a_reload_opens_a_broken_file_as_it_was_mended(edited):
    page, spec = edited
    meet_conflict(page, spec, f"{SETTLED}a: [")
    expect(page.locator("#differences-about")).to_contain_text("set aside")
    spec.write_text(f"# Mended.\n{SETTLED}")
    page.reload()
    expect(page.locator("#score")).to_contain_text("3 of 3 pass")
    assert saved(page, spec) == f"# Mended.\n{WITHOUT_COUNT}"


def test_undo_and_typing_outlive_a_reload_and_edits_can_be_discarded(edited):
    page, _ = edited
    tab(page, "Add").click()
    page.get_by_label("Selector or assertion").fill("count(P) >")
    page.reload()
    expect(page.get_by_label("Selector or assertion")).to_have_value("count(P) >")
    for name, text in [("Undo", SETTLED), ("Redo", WITHOUT_COUNT)]:
        button(page, name).click()
        expect(page.locator("#yaml")).to_have_value(text)
    button(page, "Discard…").click()
    button(page, "Discard").click()
    expect(page.locator("#yaml")).to_have_value(SETTLED)
    expect(page.locator("#saved")).to_have_text("Saved")


def test_one_assertion_is_typed_after_another(edited):
    page, spec = edited
    row(page, "Fares").click()
    button(page, "Add an assertion").click()
    for number, typed in enumerate(["exists H1 and not exists L", "each P satisfies exists H2"], 2):
        page.keyboard.type(f"{typed}\n")
        expect(page.locator("#added")).to_contain_text(f"Added as assert-{number}: {typed}")
        expect(page.get_by_label("Selector or assertion")).to_have_value("")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("Fares")
    statements = YAML(typ="safe").load(saved(page, spec))["assert"]
    assert statements[1:] == ["exists H1 and not exists L", "each P satisfies exists H2"]


def test_a_failing_spec_is_approved_only_by_a_tick_and_the_notice_goes_with_an_edit(visit, tmp_path):
    page = visit(file_service(tmp_path, spec=SETTLED.replace("count(H2)", "count(Table)")))
    button(page, "Approve…").click()
    page.get_by_label("Your name").fill("model")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("assert-2 fails")
    asked = len(page.requested)
    page.keyboard.press("Enter")
    expect(page.get_by_label("I have read these")).to_be_focused()
    assert not [url for url in page.requested[asked:] if url.endswith("approve")]
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Approved, and saved")
    card(page, "assert-2").click()
    button(page, "Delete").click()
    expect(page.locator("#notice")).to_be_empty()


def test_at_twice_the_size_the_chosen_row_and_an_error_are_in_view(visit, tmp_path):
    service = file_service(tmp_path, (ROOT / "examples/documents/newsletter.pdf").read_bytes(), None)
    page = visit(service, viewport={"width": 640, "height": 360}, device_scale_factor=2)
    page.get_by_role("tree").focus()
    page.evaluate("scrollBy(0, -200)")
    for key in ["ArrowDown"] * 14 + ["End"] + ["ArrowUp"] * 14:
        page.keyboard.press(key)
        expect(page.get_by_role("treeitem", selected=True)).to_be_in_viewport(ratio=0.9)
    page.server.shutdown()
    page.server.server_close()
    page.keyboard.press("Control+s")
    expect(page.locator("#alert .banner")).to_be_in_viewport(ratio=1)


def test_a_corpus_in_s3_is_merged_approved_and_rejected(visit, tmp_path, monkeypatch):
    enter_project(tmp_path, monkeypatch)
    with s3_server(tmp_path) as endpoint:
        point_at(monkeypatch, endpoint)
        location = f"s3://{BUCKET}/review"
        store = open_store(location)
        for name in ("alpha", "beta"):
            store.create(f"inbox/newsletter/{name}.pdf", tagged_pdf(name.title()))
        assert tagcorpus("ingest", "--store", location, "--jobs", 1).code == 0
        service = corpus_service(location)
        key = f"docs/{service.queue()[0]['id']}/spec.yaml"
        page = visit(service)
        page.get_by_role("link", name="alpha.pdf").click()
        row(page, "Fares").click()
        page.keyboard.press("p")
        expect(page.locator("#score")).to_contain_text("1 correction")
        stored = store.get(key)
        store.create("house.yaml", b"spec_version: 1\nassert: [exists H1]\n")
        assert store.replace(key, b"extends: [../../house.yaml]\n" + stored.data, stored.version)
        button(page, "Save draft").click()
        button(page, "Open the new version").click()
        expect(card(page, "house:assert-1")).to_contain_text("Passes")
        approve(page)
        expect(page.get_by_role("heading", level=1)).to_have_text("beta.pdf")
        spec = YAML(typ="safe").load(store.read(key))
        assert (spec["reviewed_by"], spec["extends"]) == ("model", ["../../house.yaml"])
        assert spec["corrections"] == [{"page": 1, "text": "Fares", "role": "P"}]
        assert spec["outline"]["exact"] == [{"H1": "Alpha"}]

        button(page, "Reject…").click()
        page.get_by_label("Reason").fill("a scan")
        button(page, "Reject").click()
        expect(page.locator("#tally")).to_contain_text("0 of 1 document waiting, and 1 rejected")
        page.go_back()
        expect(page.locator("#alert")).to_contain_text("no longer in the corpus")
        expect(page.locator("#panes")).to_be_hidden()
