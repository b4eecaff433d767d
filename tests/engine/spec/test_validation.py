"""Our validator's verdicts are those of jsonschema."""

import copy
import random

import pytest
from jsonschema import Draft202012Validator

from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.spec.analysis import analyse
from tagcorpus.engine.spec.schema import spec_schema
from tagcorpus.engine.spec.source import SpecSource
from tagcorpus.engine.spec.validation import Validator
from tagcorpus.engine.spec.yaml.reader import read_yaml

SCALARS = [None, True, False, 0, 1, 2, -1, 1.0, 2.5, "", "a", "ab", "1"]
KEYS = ["a", "b", "1", "x1"]
TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"]


def random_value(rng, depth=2):
    kind = rng.randrange(4 if depth else 2)
    if kind < 2:
        return rng.choice(SCALARS)
    if kind == 2:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(4))}


def random_schema(rng, depth=2):
    def inner():
        return random_schema(rng, depth - 1) if depth and rng.random() < 0.85 else rng.random() < 0.5

    def small():
        return rng.randrange(3)

    makers = {
        "type": lambda: rng.choice([rng.choice(TYPES), rng.sample(TYPES, 4)]),
        "enum": lambda: [random_value(rng, 1) for _ in range(6)],
        "const": lambda: random_value(rng, 1),
        "pattern": lambda: rng.choice(["^a", "b$"]),
        "required": lambda: rng.sample(KEYS, 1),
        "properties": lambda: {key: inner() for key in rng.sample(KEYS, 2)},
        "patternProperties": lambda: {"1": inner()},
        "uniqueItems": lambda: True,
        "multipleOf": lambda: 2,
        **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], small),
        **{f"{end}{of}": small for end in ("min", "max") for of in ("Length", "Items", "Properties")},
        **dict.fromkeys(
            ["items", "additionalProperties", "propertyNames", "not", "unevaluatedProperties"], inner
        ),
        **dict.fromkeys(["anyOf", "oneOf", "allOf", "prefixItems"], lambda: [inner(), inner()]),
    }
    return {name: makers[name]() for name in rng.sample(sorted(makers), rng.randint(1, 4))}


@pytest.mark.parametrize("seed", range(4))
def test_random_schemas(seed):
    rng, verdicts = random.Random(seed), set()
    for _ in range(250):
        schema = random_schema(rng)
        peer = Draft202012Validator(schema)
        for value in (random_value(rng) for _ in range(12)):
            validator = Validator(SpecSource("-"), as_typed=False)
            validator.validate(value, schema)
            assert (not validator.mismatches) == peer.is_valid(value), (schema, value)
            verdicts.add(not validator.mismatches)
    assert verdicts == {True, False}


def damaged(rng, value):
    value = copy.deepcopy(value)
    holder = value
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.85):
            break
        holder = holder[key]
    change = rng.randrange(5)
    if change == 0:
        del holder[key]
    else:
        holder["stray" if change == 1 and isinstance(holder, dict) else key] = random_value(rng, 1)
    return value


@pytest.mark.parametrize("key", default_registry().checks)
def test_the_published_schema_agrees_with_loading(key):
    registry, rng = default_registry(), random.Random(key)
    peer = Draft202012Validator(spec_schema(registry))
    example = read_yaml(registry.checks[key].manual.example, key).value
    assert peer.is_valid({"spec_version": 1, **example})
    beyond_schema = {
        "not-compiled",
        "cannot-evaluate",
        "cannot-fail",
        "cannot-pass",
        *registry.checks[key].lint_codes,
    }
    for _ in range(40):
        value = {"spec_version": 1, **damaged(rng, example)}
        analysis = analyse(SpecSource(key, value=value), registry)
        errors = [each for each in analysis.fatal + analysis.local if each.code not in beyond_schema]
        # What was loaded, in which a number that stands for text is text.
        assert (not errors) == peer.is_valid(analysis.spec.data), value
