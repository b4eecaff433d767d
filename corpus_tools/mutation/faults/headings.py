"""Faults of the outline, and running text that joins it."""

from dataclasses import replace

from tagcorpus.corpus_tools.mutation import sites
from tagcorpus.corpus_tools.mutation.kinds import Damage, fault
from tagcorpus.corpus_tools.mutation.random_edits import RandomEdit
from tagcorpus.corpus_tools.mutation.sites import described
from tagcorpus.engine.edit.cutting import run_together
from tagcorpus.engine.model import Content, Marking, Node, View
from tagcorpus.engine.text import quoted, squash, with_article

MARGIN_SHARE = 0.1
"""Of a page's height, at its top and at its bottom."""


def _section_headings(view: View) -> list[Node]:
    title = view.derived(sites.title_of)
    return [heading for heading in sites.headings(view) if heading is not title]


def _numbered_headings(view: View) -> list[Node]:
    return [heading for heading in _section_headings(view) if heading.level]


def _headings_with_sequel(view: View) -> list[tuple[Node, Node]]:
    wanted = set(_section_headings(view))
    parents = dict.fromkeys(heading.parent for heading in view.headings if heading.parent)
    return [
        (first, second)
        for parent in parents
        for first, second in sites.neighbours(sites.spoken_children(parent))
        if first in wanted and sites.is_body_text(second) and sites.has_words(second)
    ]


def _plain_paragraphs(view: View) -> list[Node]:
    title = view.derived(sites.title_of)
    return [paragraph for paragraph in view.derived(sites.paragraphs) if paragraph is not title]


def _margin_artifacts(view: View) -> list[tuple[Content, Node]]:
    """Each running header or footer, with the last part of the body that starts on its page."""
    last_on = {node.page: node for node in view.root.children if sites.is_editable(node)}
    return [
        (content, last_on[page.number])
        for page in view.document.pages
        if page.number in last_on
        for content in page.contents
        if content.artifact
        and content.box is not None
        and (content.box[3] < MARGIN_SHARE * page.height or content.box[1] > (1 - MARGIN_SHARE) * page.height)
        and squash(content.spoken)
        and view.marking(content) is Marking.ARTIFACT
    ]


def _plausible_heading(edit: RandomEdit, near: Node) -> str:
    """The role of the heading before, so that no skipped level gives the fault away."""
    earlier = [heading.role for heading in edit.view.headings if heading.order <= near.order]
    return earlier[-1] if earlier and earlier[-1] != "Title" else "H1"


def _tag_artifact(edit: RandomEdit, content: Content, after: Node, role: str) -> Damage:
    tagged = replace(content, artifact=False)
    edit.repaint(content, [tagged])
    edit.add_after(after.element, edit.new(role, [tagged]))
    return Damage(f"running text {quoted(content.spoken, 40)} made {with_article(role)}", page=content.page)


@fault(_section_headings, codes=["heading_missing"], diff="retagged")
def heading_demoted(edit: RandomEdit, heading: Node) -> Damage:
    """A heading is made a paragraph."""
    edit.retag(heading.element, "P")
    return Damage(f"{described(heading)} made a P", (heading,))


@fault(_numbered_headings, codes=["heading_level_wrong"], diff="retagged")
def heading_level_moved(edit: RandomEdit, heading: Node) -> Damage:
    """A heading moves up or down one level."""
    level = heading.level or 1
    moved = 2 if level == 1 else level - 1 if level >= 6 else level + edit.random.choice([-1, 1])
    edit.retag(heading.element, f"H{moved}")
    return Damage(f"{described(heading)} made an H{moved}", (heading,))


@fault(_headings_with_sequel, codes=["blocks_merged"], diff="merged")
def heading_merged(edit: RandomEdit, pair: tuple[Node, Node]) -> Damage:
    """A heading takes in the block that follows it."""
    heading, sequel = pair
    edit.put(heading.element, edit.new(heading.role, run_together(edit, heading.element, sequel.element)))
    edit.remove(sequel.element)
    return Damage(f"{described(heading)} merged with {described(sequel)}", pair)


@fault(_plain_paragraphs, codes=["heading_extra"], diff="retagged")
def paragraph_made_heading(edit: RandomEdit, paragraph: Node) -> Damage:
    """A paragraph is made a heading."""
    role = _plausible_heading(edit, paragraph)
    edit.retag(paragraph.element, role)
    return Damage(f"{described(paragraph)} made {with_article(role)}", (paragraph,))


@fault(_margin_artifacts, codes=["heading_extra", "margin_text_tagged"], diff="extra")
def footer_made_heading(edit: RandomEdit, site: tuple[Content, Node]) -> Damage:
    """A running header or footer is made a heading."""
    return _tag_artifact(edit, *site, _plausible_heading(edit, site[1]))


@fault(_margin_artifacts, codes=["text_extra", "margin_text_tagged"], diff="extra", strict_only=True)
def footer_made_paragraph(edit: RandomEdit, site: tuple[Content, Node]) -> Damage:
    """A running header or footer is made a paragraph."""
    return _tag_artifact(edit, *site, "P")
