import json

import pytest
from hypothesis import assume, given, reject
from hypothesis import strategies as st
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.compat import StringIO

from tagcorpus.engine.errors import LimitError
from tagcorpus.engine.ir import SpecError
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.load import load_spec
from tagcorpus.engine.spec.protection import is_protected
from tagcorpus.engine.spec.source import Spans
from tagcorpus.engine.spec.yaml.reader import read_yaml

texts = st.text("ab1 .:#-,'\"é😀\n[{", max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9) | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


@given(values, st.booleans())
def test_values_are_those_that_ruamel_wrote(value, flow):
    writer, stream = YAML(typ="safe", pure=True), StringIO()
    writer.default_flow_style = flow
    writer.dump({"key": value}, stream)
    try:
        assume(writer.load(stream.getvalue()) == {"key": value})
    except YAMLError:
        reject()  # It writes a few keys, such as ":1", in a way that it cannot read.
    assert read_yaml(stream.getvalue(), "-").value == {"key": value}


SAMPLE = "é😀: [1, 'two', {three: 3.5}]\nlist:\n  - &first {a: no}\n  - {<<: *first, b: 2024-01-02}\n"


def test_the_pure_parser_gives_the_same_values_and_places():
    fast = read_yaml(SAMPLE, "-")
    pure = read_yaml(SAMPLE + "# \ufeff is beyond the C parser", "-")
    assert fast.value == {
        "é😀": [1, "two", {"three": 3.5}],
        "list": [{"a": "no"}, {"a": "no", "b": "2024-01-02"}],
    }
    assert (pure.value, dict(Spans(pure))) == (fast.value, dict(Spans(fast)))
    assert Spans(fast)["é😀", 2, "three"] == ("-", 1, 24, 3)
    assert Spans(fast)["list", 1, "a"] == ("-", 3, 16, 2)


@pytest.mark.parametrize("indent", [None, 2])
def test_json_is_yaml(indent):
    value = {"text": "𝑥 😀 é /", "list": [1e-7, -2, None, {"1": True}]}
    assert read_yaml(json.dumps(value, indent=indent, separators=(",", ":")), "-").value == value


def test_a_key_of_its_own_beats_a_merged_one_and_an_earlier_merge_a_later():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"
    assert read_yaml(text, "-").value["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("a:\n\tb: 1\n", (2, 1), "indent with spaces"),
        ("a:\n  b: 1\n\u00a0\u00a0c: [1\n", (3, 1), "U+00A0"),
        ("a: [1, 2\nb: 3\n", (1, 4), "close each bracket"),
        ('a: "open\nb: 3\n', (1, 4), "close the quote"),
        ("a: Note: fares\n", (1, 8), 'a: "Note: fares"'),
        ("a: “Note: fares”\n", (1, 9), 'a: "Note: fares"'),
        ("a:\n  - {H2: Route #4}\nb: 1\n", (2, 5), '- {H2: "Route #4"}'),
        ("a:\n  - {that: no P[page=2], id: x}\n", (2, 16), 'that: "no P[page=2]"'),
        ('a: "^page\\d+"\n', (1, 11), "single quotes"),
        ("a: 1\n b: 2\n", (2, 3), "indent"),
        ("```yaml\na: 1\n```\n", (1, 1), "Markdown fence"),
        ("a: *nowhere\n", (1, 4), "no anchor"),
        ("a: &loop [*loop]\n", (1, 11), "no anchor"),
        ("a: !!python/object:os.system x\n", (1, 4), "no YAML tags"),
        ("a: 1\n---\nb: 2\n", (3, 1), "second YAML document"),
        ("a: {<<: 5}\n", (1, 9), "merges a mapping"),
        ("{[a]: 1}\n", (1, 2), "a key must be text"),
        ("a: b\x00c\n", (1, 5), "U+0000"),
        ("a: 1\nb: café\n".encode("cp1252"), (2, 1), "save the file as UTF-8"),
        (b"%PDF-1.7\n\xe2\xe3", (1, 1), "a PDF, not a spec"),
    ],
)
def test_what_is_not_yaml_gets_its_cause(text, place, words):
    with pytest.raises(SpecError) as caught:
        read_yaml(text, "spec.yaml")
    (error,) = caught.value.diagnostics
    assert words in str(caught.value)
    assert error.span[1:3] == place


def alias_bomb(levels, opening="[", item="*a{}", closing="]"):
    rows = [f"a{n + 1}: &a{n + 1} {opening}{', '.join([item.format(n)] * 9)}{closing}" for n in range(levels)]
    return "\n".join(["a0: &a0 {lol: lol}", *rows])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (alias_bomb(30), "spec_bytes"),
        (alias_bomb(30, "{<<: [", closing="]}"), "spec_bytes"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 400}]", "spec_bytes"),
        ("[" * 100_000, "spec_depth"),
        ("- " * 101 + "x", "spec_depth"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)), "spec_depth"),
    ],
    ids=["aliases", "merges", "long text", "brackets", "dashes", "depth by aliases"],
)
def test_past_a_limit_the_answer_names_it(text, limit):
    with pytest.raises(LimitError, match=limit):
        read_yaml(text, "spec.yaml")


def test_just_under_the_limits_the_value_is_right():
    value = read_yaml("[" * 100 + "7" + "]" * 100, "-").value
    for _ in range(100):
        (value,) = value
    assert value == 7
    text = "a: &a [1, 2]\nb: [*a, *a]"
    size = len(text) + 2 * len("&a [1, 2]")
    assert read_yaml(text, "-", Limits(spec_bytes=size)).value["b"] == [[1, 2], [1, 2]]
    with pytest.raises(LimitError):
        read_yaml(text, "-", Limits(spec_bytes=size - 1))


def test_a_dict_has_the_same_limits():
    bomb, loop = ["lol"], {}
    for _ in range(30):
        bomb = [bomb] * 9
    loop["self"] = loop
    with pytest.raises(LimitError, match="spec_bytes"):
        load_spec({"spec_version": 1, "assert": bomb})
    with pytest.raises(LimitError, match="spec_depth"):
        load_spec(loop)


@pytest.mark.parametrize(
    ("content", "protected"),
    [
        (b"reviewed_by: null\nreviewed_at:\nunknown: 1", False),
        (b"", False),
        (b"reviewed_by: qa", True),
        (b"reviewed_at: 2024-13-45", True),
        (b"Reviewed-By: qa", True),
        (b"<<: {reviewed_by: qa}", True),
        (b"reviewed_by: null\nreviewed_by: qa", True),
        ("reviewed_by: qa".encode("utf-16"), True),
        (b"a: [", True),
        (b"\xff\xff", True),
        (b"some notes", True),
    ],
)
def test_protection(content, protected):
    assert is_protected(content) is protected
