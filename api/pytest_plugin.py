"""The pytest plugin: the `assert_tags` fixture and `--tagcorpus-update`.

pytest imports this in every run, so all the work is imported only when the fixture is used.
"""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from tagcorpus._assert_tags import AssertTags

NOTE = "tagcorpus"
"""The name of the user property by which a test, in whichever process, tells what it did to a spec."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("tagcorpus").addoption(
        "--tagcorpus-update",
        action="store_true",
        help="Draft the specs that assert_tags finds missing, and refresh what tagcorpus drafted in the others.",
    )


@pytest.fixture
def assert_tags(request: pytest.FixtureRequest) -> "AssertTags":
    """Assert a PDF's tags: `assert_tags(pdf, "invoice.yaml")` or `assert_tags(pdf, "count(H1) == 1")`."""
    from tagcorpus._assert_tags import AssertTags

    return AssertTags(request, lambda note: request.node.user_properties.append((NOTE, note)))


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    if not config.getoption("--tagcorpus-update"):
        return
    reports = (report for group in terminalreporter.stats.values() for report in group)
    notes = {
        note for report in reports for name, note in getattr(report, "user_properties", ()) if name == NOTE
    }
    terminalreporter.section("tagcorpus")
    for line in sorted(notes) or ["no spec changed"]:
        terminalreporter.line(line)
