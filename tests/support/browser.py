"""A real browser, and the files from npm that judge our pages and reports."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from support.environment import ROOT, unavailable

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def npm_file(path):
    """A file of a package that `.ci/run` installs."""
    file = Path(os.environ.get("TAGCORPUS_NODE_MODULES", ROOT / ".work/node/node_modules"), path)
    if not file.is_file():
        unavailable(f"{path} (npm)")
    return file


@contextmanager
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        unavailable("Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


def accessibility_violations(page):
    """What axe-core finds, by rule. It is evaluated, not loaded, so the page's own policy stays in force."""
    page.evaluate(npm_file("axe-core/axe.min.js").read_text(encoding="utf-8") + ";null")
    found = page.evaluate("axe.run()")["violations"]
    return {rule["id"]: [node["html"][:200] for node in rule["nodes"]] for rule in found}


@contextmanager
def firefox():
    """Playwright drives only a Firefox of its own, so this one goes through Selenium."""
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if program is None or driver is None:
        unavailable("Firefox and geckodriver")
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in ("--headless", "--width=1400", "--height=1000"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser
