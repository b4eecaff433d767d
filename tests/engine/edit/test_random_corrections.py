from random import Random

import pytest

from support.correcting import assert_written_faithfully, randomly_corrected
from support.environment import ROOT
from tagcorpus.engine.readers.pdf.reader import read_pdf


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["checklist", "fares", "form", "formulas", "newsletter"])
def test_the_written_key_has_the_same_pixels_and_reads_back_as_the_corrected_tree(name, seed):
    data = (ROOT / f"examples/documents/{name}.pdf").read_bytes()
    key, made = randomly_corrected(read_pdf(data, name), Random(f"{name} {seed}"), 12)
    assert len(made) == 12
    assert_written_faithfully(data, key, made)
