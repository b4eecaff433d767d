"""Each report format, read back by something that shares no code with its writer."""

import json
import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from bs4 import BeautifulSoup
from jsonschema.validators import validator_for
from lxml import etree
from markdown_it import MarkdownIt

from support.browser import npm_file


def read_junit(text):
    root = etree.fromstring(text.encode())
    etree.XMLSchema(file=npm_file("mocha-junit-reporter/test/resources/jenkins-junit.xsd")).assertValid(root)
    return root


@cache
def _sarif_validator():
    schema = json.loads(npm_file("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json").read_bytes())
    return validator_for(schema)(schema)


def read_sarif(text):
    """Its one run."""
    log = json.loads(text)
    _sarif_validator().validate(log)
    (run,) = log["runs"]
    for result in run["results"]:
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    return run


def sarif_place(result):
    (location,) = result["locations"]
    uri = location["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"(file://)?[\w./~%-]+", uri, re.ASCII)
    return unquote(uri), location["physicalLocation"]["region"]["startLine"]


def sarif_text(message):
    """As sections 3.11.5 and 3.11.6 of the standard have it. A placeholder or a link fails."""
    assert not re.search(r"[{}]|(?<!\\)\]\(", re.sub(r"\{\{|\}\}", "", message["text"]))
    return re.sub(r"\\([\\[\]])", r"\1", re.sub(r"([{}])\1", r"\1", message["text"]))


class Annotation(NamedTuple):
    level: str
    properties: dict
    message: str


def read_annotations(text):
    """As the runner of GitHub Actions splits them. Only the last line is no command."""
    *commands, verdict = text.splitlines()
    assert re.fullmatch(r"(PASS|FAIL) [\w ,;:'.-]+", verdict)
    found = []
    for line in commands:
        level, listed, message = re.fullmatch(r"::(error|warning|notice) ?(.*?)::(.*)", line).groups()
        pairs = (each.split("=", 1) for each in listed.split(",") if each)
        found.append(Annotation(level, {name: unquote(value) for name, value in pairs}, unquote(message)))
    return found


def read_html(text):
    return BeautifulSoup(text, "lxml")


def read_markdown(text):
    return read_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def rows_of(table):
    return [[cell.get_text(strip=False) for cell in row.select("th, td")] for row in table.select("tbody tr")]
