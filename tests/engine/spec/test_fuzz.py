"""A slice of benchmarks/fuzz_specs.py."""

from collections import Counter

import pytest

from support.spec_fuzzing import KINDS, run_case


@pytest.mark.parametrize("kind", KINDS)
def test_damage_yields_only_diagnostics(kind):
    endings = Counter(run_case(kind, seed) for seed in range(400))
    assert min(endings["invalid"], endings["scored"]) > 30
