"""Two taggings of one page, and what tells them apart."""

import tagcorpus


def seen(right, wrong):
    """The faults that the strict draft of `right` finds in `wrong`, and the changes that `diff` names."""
    right, wrong = tagcorpus.walk(right), tagcorpus.walk(wrong)
    spec = tagcorpus.load_spec(tagcorpus.generate_spec(right, strict=True))
    assert tagcorpus.score(right, spec).failures == []
    failures = tagcorpus.score(wrong, spec).failures
    return [fault for result in failures for fault in result.faults], list(
        tagcorpus.diff(right, wrong).changes
    )
