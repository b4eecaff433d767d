"""One review from end to end in Firefox."""

from ruamel.yaml import YAML
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from support.browser import firefox
from support.environment import ROOT
from support.reviewing import file_service, serving

FIND = "return [...document.querySelectorAll(arguments[0])].find((n) => n.textContent.includes(arguments[1]))"


def test_a_document_is_corrected_and_approved(tmp_path):
    service = file_service(tmp_path, (ROOT / "examples/wrong/newsletter.pdf").read_bytes(), None)
    with serving(service) as server, firefox() as browser:

        def find(selector, text=""):
            return WebDriverWait(browser, 60, 0.1).until(
                lambda _: browser.execute_script(FIND, selector, text)
            )

        def press(*keys):
            ActionChains(browser).send_keys(*keys).perform()

        browser.get(server.url)
        find("#cards .head", "paragraph_looks_like_heading").click()
        press("f")
        find("#score", "1 correction")
        find("#viewport:not([aria-busy]) .label", "14 H2")
        ActionChains(browser).click(find(".outline.heading rect")).send_keys("3").perform()
        find("#score", "2 corrections")
        find("[role=treeitem][aria-selected=true]", "H3 Island Ferry News")
        assert browser.execute_script("return document.querySelector('#sheet img').decode().then(() => true)")

        browser.refresh()
        find("#score", "2 corrections")
        find("#undo").click()
        find("#viewport:not([aria-busy]) .label", "1 H1")
        find("#approve").click()
        press("model", Keys.TAB, "synthetic", Keys.ENTER)
        find("#overrule:not([hidden]) input").click()
        press(Keys.ENTER)
        find("#saved", "Reviewed")
        assert find("#alert").text == ""
    spec = YAML(typ="safe").load(tmp_path / "fares.yaml")
    assert spec["corrections"] == [{"page": 1, "text": "Winter timetable", "role": "H2"}]
    assert (spec["reviewed_by"], {"H2": "Winter timetable"} in spec["outline"]["exact"]) == ("model", True)
