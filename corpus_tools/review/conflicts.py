"""Merging a reviewer's edits with what someone else saved meanwhile, three ways from the text that both began with."""

from collections import Counter

from tagcorpus.corpus_tools.drafting.checksums import checksums_in, with_checksums, without_checksums
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.spec.protection import REVIEW_KEYS
from tagcorpus.engine.spec.yaml.edits import YamlEditor
from tagcorpus.engine.spec.yaml.merging import merged, restore_comments, rewrite


def with_own_edits(theirs: str, mine: str, base: str, limits: Limits, *, mine_wins: bool = False) -> str:
    """Their text with my edits and comments. Where both changed one value, theirs stands unless `mine_wins`."""
    editor, edited, start = (YamlEditor(without_checksums(text), limits) for text in (theirs, mine, base))
    value = merged(start.spelt(), editor.spelt(), edited.spelt(), theirs_win=mine_wins)
    # Who approved it, or that nobody has, is for the stored spec to say.
    rewrite(
        editor, {key: editor.value((key,)) if key in REVIEW_KEYS else item for key, item in value.items()}
    )
    old = Counter(remark for _, remark in start.comments())
    added = []
    for key, remark in edited.comments():
        old[remark] -= 1
        added += [(key, remark)] * (old[remark] < 0)
    restore_comments(editor, added)

    stored, own, first = map(checksums_in, (theirs, mine, base))
    if editor.text == without_checksums(theirs):
        return theirs
    if stored and own and first and own.entries != first.entries:
        entries = own.entries if stored.entries == first.entries else own.entries | stored.entries
        return with_checksums(editor.text, stored._replace(entries=entries), "edited")
    return with_checksums(editor.text, stored, "edited") if stored else editor.text
