"""Links, notes, captions, contents entries, fields and languages that are lost."""

from itertools import pairwise

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described, spoken_text
from tagcorpus.engine.edit.cutting import run_together, unwrapped
from tagcorpus.engine.edit.editing import Kid
from tagcorpus.engine.model import Annotation, Content, Element, Node, View, roles
from tagcorpus.engine.text import quoted


def _spoken(view: View, *wanted: str) -> list[Node]:
    return [node for node in sites.editable(view, *wanted) if spoken_text(node)]


def _annotations(node: Node, subtype: str) -> list[Annotation]:
    return [each for each in node.annotations if each.subtype == subtype and not each.hidden]


def _links(view: View) -> list[Node]:
    """Those that say something and lead somewhere."""
    links = [link for link in sites.editable(view, "Link") if link.text]
    return [link for link in links if any(each.target for each in _annotations(link, "Link"))]


def _notes(view: View) -> list[Node]:
    return _spoken(view, *sorted(roles.NOTES))


def _captions(view: View) -> list[Node]:
    return _spoken(view, "Caption")


def _held_captions(view: View) -> list[Node]:
    """Those that stand in or beside a figure or table, and not at the end already."""
    things = {"Figure", "Table"}
    beside = {
        caption
        for parent in dict.fromkeys(caption.parent for caption in _captions(view) if caption.parent)
        for pair in pairwise(parent.children)
        for caption, other in (pair, pair[::-1])
        if other.role in things or parent.role in things
    }
    body = sites.spoken_children(view.root)
    last = body[-1].order if body else 0
    return [caption for caption in _captions(view) if caption in beside and caption.end <= last]


def _entries(view: View) -> list[Node]:
    return [
        entry
        for entry in _spoken(view, "TOCI")
        if entry.nearest("TOC") and not sites.holds_role(entry, "TOCI")
    ]


def _inner_contents(view: View) -> list[Node]:
    return [toc for toc in _spoken(view, "TOC") if toc.parent and toc.parent.role == "TOC"]


def _fields(view: View) -> list[Node]:
    return [form for form in sites.editable(view, "Form") if _annotations(form, "Widget")]


def _primary(lang: str | None) -> str:
    return (lang or "").strip().lower().replace("_", "-").partition("-")[0]


def _foreign_passages(view: View) -> list[tuple[Element, Node]]:
    """Each element whose Lang gives letters another language than they would inherit, with their node."""
    found: dict[Element, Node] = {}
    stack: list[tuple[Kid, str, Element | None]] = [(view.root.element, _primary(view.document.lang), None)]
    while stack:
        item, lang, origin = stack.pop()
        if isinstance(item, Element):
            if item.lang:
                origin = item if _primary(item.lang) != lang else None
                lang = _primary(item.lang)
            stack.extend((kid, lang, origin) for kid in reversed(item.kids))
        elif isinstance(item, Content) and origin is not None and origin not in found:
            piece = view.claims.get(item)
            if piece and not piece.hidden and _inherits_for_letters(item, piece.spoken):
                found[origin] = piece.block.node
    return list(found.items())


def _inherits_for_letters(content: Content, spoken: str) -> bool:
    return any(map(str.isalpha, spoken)) and not any(run.lang for run in content.runs)


def _paragraphs_with_language(view: View) -> list[Node]:
    return [
        paragraph
        for paragraph in view.derived(sites.paragraphs)
        if paragraph.lang
        and not any(element.lang for element in list(paragraph.element.elements())[1:])
        and any(_inherits_for_letters(piece.content, piece.spoken) for piece in paragraph.pieces)
    ]


@fault(_links, codes=["link_missing"], diff="link changed", strict_only=True)
def link_lost(edit: RandomEdit, link: Node) -> Damage:
    """A link is made plain text, and its annotation is left out of the tree."""
    for annotation in link.annotations:
        edit.remove(annotation)
    edit.retag(link.element, "Span", alt=None)
    return Damage(f"{described(link)} made plain text", (link,))


@fault(_links, codes=["link_broken"], diff="link changed", strict_only=True)
def link_annotation_lost(edit: RandomEdit, link: Node) -> Damage:
    """A Link no longer owns its annotation."""
    for annotation in link.annotations:
        edit.remove(annotation)
    return Damage(f"{described(link)} parted from its annotation", (link,))


@fault(_notes, codes=["note_missing"], diff="retagged", strict_only=True)
def note_lost(edit: RandomEdit, note: Node) -> Damage:
    """A note is made a paragraph."""
    edit.retag(note.element, "P")
    return Damage(f"{described(note)} made a P", (note,))


@fault(_captions, codes=["caption_missing"], diff="retagged|hidden", strict_only=True)
def caption_lost(edit: RandomEdit, caption: Node) -> Damage:
    """A caption is made a paragraph."""
    edit.retag(caption.element, "P")
    return Damage(f"{described(caption)} made a P", (caption,))


@fault(_held_captions, codes=["caption_detached", "order_changed"], diff="moved", strict_only=True)
def caption_moved(edit: RandomEdit, caption: Node) -> Damage:
    """A caption is read at the end of the document, away from its figure or table."""
    edit.remove(caption.element)
    edit.add_after(sites.spoken_children(edit.view.root)[-1].element, caption.element)
    return Damage(f"{described(caption)} moved to the end", (caption,))


@fault(_entries, codes=["toc_entry_missing"], diff="retagged", strict_only=True)
def contents_entry_lost(edit: RandomEdit, entry: Node) -> Damage:
    """An entry of a table of contents is made a paragraph."""
    edit.put(entry.element, edit.new("P", run_together(edit, entry.element)))
    return Damage(f"{described(entry)} made a P", (entry,))


@fault(_inner_contents, codes=["list_nesting_wrong"], diff="nesting changed", strict_only=True)
def contents_flattened(edit: RandomEdit, toc: Node) -> Damage:
    """The entries under an entry of a table of contents move up to its level."""
    edit.put(toc.element, *unwrapped(edit, toc.element))
    return Damage(f"{described(toc)} flattened", (toc,))


@fault(_fields, codes=["field_missing"], diff="field changed", strict_only=True)
def field_lost(edit: RandomEdit, form: Node) -> Damage:
    """A field's widget is in no Form element."""
    widget = _annotations(form, "Widget")[0]
    if edit.random.random() < 0.5:
        edit.remove(widget)
    edit.retag(form.element, "Span")
    label = widget.accessible_name or widget.field_name or ""
    return Damage(f"the field {quoted(label, 40)} taken out of its Form", (form,), widget.page)


@fault(_foreign_passages, codes=["language_wrong", "no_lang"], diff="language changed", strict_only=True)
def language_lost(edit: RandomEdit, site: tuple[Element, Node]) -> Damage:
    """A passage in another language loses its Lang."""
    element, block = site
    edit.update(element, lang=None)
    return Damage(f"Lang {quoted(element.lang or '')} lost at {described(block)}", (block,))


@fault(_paragraphs_with_language, codes=["language_wrong"], diff="language changed", strict_only=True)
def language_changed(edit: RandomEdit, paragraph: Node) -> Damage:
    """A paragraph is given the wrong language."""
    lang = "hu" if _primary(paragraph.lang) == "fi" else "fi"
    edit.update(paragraph.element, lang=lang)
    return Damage(f'{described(paragraph)} given Lang "{lang}"', (paragraph,))
