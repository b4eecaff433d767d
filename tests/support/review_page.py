"""Finding one's way around the review page."""

from playwright.sync_api import expect

from support.browser import accessibility_violations

expect.set_options(timeout=30_000)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def card(page, name):
    return page.locator("#cards .head").filter(has=page.get_by_text(name, exact=True))


def tab(page, name):
    return page.get_by_role("tab", name=name)


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert accessibility_violations(page) == {}, scheme


def row(page, text):
    return page.get_by_role("treeitem").filter(has_text=text).last


def approve(page, *, overruling=None):
    """`overruling` is some of the text of the objections that are expected."""
    button(page, "Approve…").click()
    page.get_by_label("Your name").fill("model")
    page.get_by_label("Where the document came from").fill("synthetic")
    button(page, "Approve").click()
    if overruling:
        expect(page.get_by_role("dialog")).to_contain_text(overruling)
        page.get_by_label("I have read these").check()
        button(page, "Approve anyway").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
