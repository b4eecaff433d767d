"""Details of the whole document: whether viewers use its tags, and how one finds one's way in it."""

from collections.abc import Iterator

from tagcorpus.engine.analysis.details.detail import Detail
from tagcorpus.engine.analysis.languages import is_language_tag
from tagcorpus.engine.model import View
from tagcorpus.engine.text import legible


def document_details(view: View) -> Iterator[Detail]:
    document = view.document
    if document.marked:
        yield Detail("marked", "Marked true", may_be_new=True)
    if document.suspects:
        yield Detail("suspects", "Suspects true")
    if document.displays_title and document.title:
        yield Detail("window_title", "title", may_be_new=True)
    if document.lang and not is_language_tag(document.lang):
        yield Detail("malformed_lang", document.lang)
    for lang, page in dict.fromkeys(
        (run.lang, run.page) for piece in view.pieces for run in piece.content.runs if run.lang
    ):
        if not is_language_tag(lang):
            yield Detail("malformed_lang", lang, page=page)
    for page, label in document.page_labels.items():
        if legible(label) and label != str(page):
            yield Detail("page_label", legible(label), page=page, may_be_new=True)
    for sheet in document.pages:
        if sheet.tab_order == "S" and sum(not each.hidden for each in sheet.annotations) > 1:
            yield Detail("tab_order", "structure", page=sheet.number, may_be_new=True)
    above: list[str] = []
    for bookmark in document.bookmarks:
        above[bookmark.level - 1 :] = [legible(bookmark.title)]
        if above[-1]:
            yield Detail("bookmark", above[-1], "".join(above[-2:-1]), bookmark.page, may_be_new=True)
