"""Random corrections, and what must hold of the tree and the file that they give."""

from collections import Counter
from contextlib import suppress

from support.rewriting import facts
from tagcorpus.corpus_tools.pdf.writer import write_tagged
from tagcorpus.engine.edit.corrections import corrected_by
from tagcorpus.engine.edit.targets import CannotCorrect, fix, is_blank, target_of
from tagcorpus.engine.readers.pdf.reader import read_pdf
from tagcorpus.engine.rendering import describe_difference


def random_correction(document, random):
    view = document.view()
    blocks = [block for block in view.blocks if not is_blank(block)]
    groups = [node for role in ("L", "Table", "Figure") for node in view.with_role(role)]
    outside = [
        each for page in document.pages for each in page.contents if each.box and each not in view.claims
    ]
    if outside and random.random() < 0.08:
        content = random.choice(outside)
        return {"page": content.page, "box": list(content.box), "artifact": False}
    if not blocks:
        return None
    start = random.randrange(len(blocks))
    stretch = blocks[start : start + random.choice([1, 1, 2, 3, 6])]
    scattered = random.sample(blocks, min(len(blocks), 2))
    parts = random.choice(
        [stretch, stretch, stretch, scattered, random.sample(groups, min(len(groups), random.randint(1, 2)))]
    )
    words = blocks[start].quote.split() or ["none"]
    at = random.randrange(len(words))
    action = random.choice(
        [
            {"role": random.choice(["P", "H1", "H3", "Caption", "TH", "Figure"])},
            {"join": True},
            {"split_before": " ".join(words[at : at + 3])},
            {"split": random.choice(["lines", "columns"])},
            {random.choice(["move_after", "move_before"]): target_of(random.choice(blocks))},
            {"artifact": True},
            *({"make": what} for what in ("list", "sublist", "table", "paragraphs")),
            {"make": "table", "columns": 2},
            {random.choice(["header_rows", "header_columns"]): random.randrange(3)},
            {"join_rows": True},
            {"alt": "A pier"},
            {"lang": "gd"},
        ]
    )
    return next(iter(fix(parts, **action)), None)


def _marks(contents):
    """Each glyph with ink and each graphic, by its page and serial."""
    contents = list(contents)
    glyphs = ((c.page, g.serial) for c in contents for run in c.runs for g in run.glyphs() if g.text.strip())
    return Counter([*glyphs, *((each.page, each.serial) for c in contents for each in c.graphics)])


def _on_pages(document):
    return _marks(content for page in document.pages for content in page.contents)


def randomly_corrected(document, random, count):
    """No correction loses, copies or invents anything, but for what `artifact` takes out or brings in."""
    made = []
    for _ in range(20 * count):
        if len(made) < count and (correction := random_correction(document, random)):
            with suppress(CannotCorrect):
                key = corrected_by(document, correction)
                made.append(correction)
                assert _on_pages(key) == _on_pages(document), made[-1:]
                before, after = (_marks(each.root.contents()) for each in (document, key))
                lost, gained = set(before) - set(after), after - before
                assert not gained or correction.get("artifact") is False, made
                on_pages = {each for page in key.pages for each in page.contents}
                assert not lost or correction.get("artifact") or correction.get("join_rows"), made[-1:]
                assert lost <= set(_marks(each for each in on_pages if each.artifact)), made[-1:]
                uids = [element.uid for element in key.root.elements()]
                assert len(uids) == len(set(uids)), made[-1:]
                document = key
    return document, made


def assert_written_faithfully(data, key, made):
    written = write_tagged(data, key)
    back = read_pdf(written, "key.pdf")
    assert facts(back) == facts(key), made[-1:]
    assert not (back.parent_tree_problems or back.dangling or back.tree_problems or back.unread), made[-1:]
    assert describe_difference(data, written) is None, made
