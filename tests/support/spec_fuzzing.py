"""Seeded damage to the manual's specs and assertions. A case raises if anything but a diagnostic comes of it."""

import copy
import random
import re
from functools import cache

from support.environment import ROOT
from support.language import random_assertion
from support.manual import examples, table_selectors
from support.trees import document, el, image, numbered_list, table
from tagcorpus.cli.lsp.guide import Guide
from tagcorpus.engine.errors import InputError, LimitError
from tagcorpus.engine.evaluation.evaluator import evaluate
from tagcorpus.engine.evaluation.excerpts import diagnostic_parts
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.selectors import SelectorError
from tagcorpus.engine.spec.lint.fixing import fixed, split_lines
from tagcorpus.engine.spec.lint.linter import lint_text
from tagcorpus.engine.spec.load import load_spec_text, score_document
from tagcorpus.engine.spec.protection import is_protected
from tagcorpus.engine.spec.yaml.reader import read_yaml
from tagcorpus.grammar.errors import ParseError
from tagcorpus.grammar.parser import parse_assertion, terminals_after

DOCUMENT = document(
    el("H1", "Island Ferry Guide"),
    el("P", "Routes run daily from April."),
    table([["Ticket", "Single fare"], ["Bicycle", "£2.50"]], page=2),
    numbered_list(["Buy a ticket", "Wait at the gate"], page=3),
    el("Figure", image((60, 140, 300, 290)), alt="Map of the routes"),
)
LIMITS = Limits(pattern_seconds=0.2)

_SCRAPS = [
    *"[]{}()<>:,#&*!|~+-=^$/\\\"'%@`?. \t\n\r\x00\x85\u2028\ufeff\u00a0“”é😀0n",
    *(
        ": ",
        "- ",
        " #",
        "---\n",
        "&a ",
        "*a",
        "<<: ",
        "!!str ",
        "!x ",
        "? ",
        "|\n",
        ">-\n",
        "%YAML 1.3\n",
        "\n  ",
    ),
    *(
        "\\U00110000",
        "\\ud800",
        "\\x",
        "null",
        "true",
        ".nan",
        "1e999",
        "9" * 30,
        "-1",
        "0",
        "1.5",
        "{9999}",
        "(?i)",
    ),
    *(
        ":not(",
        ":has(",
        ":nth-child(",
        " is ",
        " before ",
        "count(",
        "[page=",
        "[text~=/",
        "Sect",
        "advisory: true",
    ),
    *(
        " and ",
        " or ",
        "not ",
        "if ",
        " then ",
        "each ",
        " satisfies ",
        "unique ",
        " by ",
        ":scope",
        ":root",
        "==",
    ),
    *("${", "${this.text}", "${this.page}", "${rows}", "${row.item}", "${title.0}", "for: ", "when: ", "..."),
    *(
        "[bold]",
        "[header",
        "extends: ",
        "vars: ",
    ),
]
_VALUES = [
    None,
    True,
    False,
    0,
    -1,
    1,
    2.5,
    10**17,
    1e300,
    float("nan"),
    "",
    " ",
    "x",
    "(",
    "\ud800",
    [],
    {},
    [[]],
    [0],
    {"1": []},
    b"x",
]
_CRASH = re.compile(r"\b[A-Z]\w*(?:Error|Exception|Iteration)\b")


@cache
def _specs():
    codes = [each.code for each in examples("yaml") if not re.search(r"^(repos|jobs|-)", each.code, re.M)]
    codes += [check.manual.example for check in default_registry().checks.values()] * 2
    review = (
        "reviewed_by: qa\nreviewed_at: 2024-03-01\nsource: synthetic\ntolerated: {wrapper_roles: [Div]}\n"
    )
    codes.append(
        f"{review}figures:\n  - &a {{page: 1, near_text: Map}}\n  - {{<<: *a, id: b}}\nreview_flags: [{{code: x}}]"
    )
    return [code if "spec_version" in code else f"spec_version: 1\n{code}" for code in codes]


@cache
def _assertions():
    entries = [entry for code in _specs() for entry in read_yaml(code, "-").value.get("assert", ())]
    return [each if isinstance(each, str) else each["that"] for each in entries] + [
        f"exists {each}" for each in table_selectors()
    ]


def _damaged(rng, text, others):
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 1, 3, 12])
        other = rng.choice(others)
        splice = other[rng.randint(0, len(other)) :][: rng.randrange(40)]
        text = text[:start] + rng.choice(["", splice, rng.choice(_SCRAPS), rng.choice(_SCRAPS)]) + text[end:]
    return text


def _hold_no_crash(messages):
    for message in messages:
        assert not _CRASH.search(message), message


def _fuzz_text(rng):
    text = _damaged(rng, rng.choice(_specs()), _specs())
    content = text.encode(rng.choice(["utf-8"] * 8 + ["utf-16", "cp1252"]), "replace")
    is_protected(content)
    try:
        # Given no data at all, lint would make some up for a template, which loading does not.
        found = lint_text(content, against=DOCUMENT if rng.random() < 0.2 else None, data={}, limits=LIMITS)
    except LimitError:
        return "refused"
    for diagnostic in found:
        assert min(diagnostic.span[1:]) >= 1 and list(diagnostic_parts(diagnostic))
    _hold_no_crash(each.message for each in found)
    errors = any(each.severity == "error" for each in found)
    try:
        spec = load_spec_text(content)
    except SpecError:
        assert errors
        return "invalid"
    report = evaluate(DOCUMENT, spec, limits=LIMITS)
    _hold_no_crash(result.reason for result in report.results)
    if any(each.error for each in spec.assertions):
        assert errors and not report.passed
    return "scored"


def _fuzz_values(rng):
    data = read_yaml(rng.choice(_specs()), "-").value
    for _ in range(rng.randint(1, 2)):
        holder = data
        while holder:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or not holder[key] or rng.random() < 0.15:
                break
            holder = holder[key]
        if key != "spec_version":
            del holder[key]
            if rng.random() < 0.8:
                value = copy.deepcopy(rng.choice(_VALUES))
                holder.insert(key, value) if isinstance(holder, list) else holder.update({key: value})
    report = score_document(DOCUMENT, data, limits=LIMITS)
    _hold_no_crash(result.reason for result in report.results)
    return "invalid" if report.diagnostics else "scored"


def _fuzz_language(rng):
    text = rng.choice(_assertions()) if rng.random() < 0.6 else random_assertion(rng)
    text = _damaged(rng, text, _assertions()) if rng.random() < 0.9 else text
    terminals_after(text)
    try:
        DOCUMENT.select(text.partition(" ")[2])
    except SelectorError as error:
        assert str(error)
    try:
        statement = parse_assertion(text)
    except ParseError as error:
        assert 0 <= error.span[0] <= error.span[1] <= len(text)
        return "invalid"
    assert parse_assertion(str(statement)) == statement
    report = score_document(DOCUMENT, {"spec_version": 1, "assert": [text]}, limits=LIMITS)
    _hold_no_crash(result.reason for result in report.results)
    return "scored"


@cache
def _templates():
    files = [
        (ROOT / "examples/invoice" / name).read_text(encoding="utf-8")
        for name in ("invoice.yaml", "house.yaml")
    ]
    return [*files, *(code for code in _specs() if "\nvars:" in code)]


def _fuzz_template(rng):
    """A template, the spec that it extends, or its data is damaged."""
    texts = [rng.choice(_templates()), _templates()[1].replace("[tagcorpus:recommended]", "[]")]
    row = {"item": "Van", "count": 2, "cost": "1.50", "nights": 1, "rate": "€2", "amount": "€2"}
    data = {"title": "Guide", "berths": [1, 2], "rows": [row], "number": 7, "customer": "Gull", "total": "€2"}
    for _ in range(rng.randint(1, 2)):
        holder = rng.choice([data, data, row, texts, texts])
        if holder is texts:
            index = rng.choice([0, 0, 1])
            texts[index] = _damaged(rng, texts[index], _templates())
        else:
            value = rng.choice([rng.choice(_VALUES), _damaged(rng, "Van", _assertions()), data, [data]])
            holder[rng.choice([*holder, "notes", "appendix"])] = value

    def read(location):
        if location not in ("house.yaml", "spec.yaml"):
            raise InputError(f"{location}: no such file")
        return texts[location == "house.yaml"].encode("utf-8", "replace")

    options = {"read": read, "limits": LIMITS}
    try:
        for given in (None, data):
            found = lint_text(read("spec.yaml"), "spec.yaml", data=given, **options)
            _hold_no_crash(each.message for each in found)
        spec = load_spec_text(read("spec.yaml"), "spec.yaml", data=data, **options)
    except LimitError:
        return "refused"
    except SpecError:
        assert any(each.severity == "error" for each in found)
        return "invalid"
    assert spec.digest
    _hold_no_crash(result.reason for result in evaluate(DOCUMENT, spec, limits=LIMITS).results)
    return "scored"


@cache
def _guide():
    return Guide(default_registry())


def _fuzz_editor(rng):
    """The cursor stands anywhere in a damaged spec, which is then fixed."""
    text = _damaged(rng, rng.choice(_specs()), _specs())
    lines = split_lines(text)
    for _ in range(3):
        number = rng.randrange(len(lines))
        column = rng.randint(0, len(lines[number].rstrip("\r\n")))
        length, _ = _guide().offers(lines, number, column)
        assert 0 <= length <= column
        _guide().meaning(lines, number, column)
    content = text.encode(errors="replace")
    mended, fixes = fixed(content, "<spec>", lint_text)
    assert (mended == content) == (not fixes)
    left = lint_text(mended)
    assert not any(each.fix for each in left)
    return "invalid" if left else "scored"


KINDS = {
    "editor": _fuzz_editor,
    "text": _fuzz_text,
    "values": _fuzz_values,
    "language": _fuzz_language,
    "template": _fuzz_template,
}


def run_case(kind, seed):
    """How the case ended: refused, invalid or scored."""
    return KINDS[kind](random.Random(f"{kind} {seed}"))
