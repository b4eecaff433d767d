"""Link elements, with where their annotations lead."""

from collections import defaultdict

from tagcorpus.engine.analysis.exact import exact_text
from tagcorpus.engine.analysis.lookup import without_leaders
from tagcorpus.engine.geometry import centre, contains
from tagcorpus.engine.model import Annotation, Node, View
from tagcorpus.engine.records import record


@record
class Link:
    node: Node
    text: str
    key: str
    page: int | None
    target: str | None
    fault: str | None
    """Why it does not work as a link."""


def link_key(text: str) -> str:
    return exact_text(without_leaders(text)).replace("-", "")


def links_of(view: View) -> list[Link]:
    """In reading order. A Link whose annotations lead to several targets is there once for each."""
    return view.derived(_find_links)


def stray_annotations(view: View) -> list[Annotation]:
    """Link annotations that no Link owns."""
    owned = {each for node in view.with_role("Link") for each in node.annotations}
    annotations = (each for page in view.document.pages for each in page.annotations)
    return [each for each in annotations if each.subtype == "Link" and not each.hidden and each not in owned]


def _find_links(view: View) -> list[Link]:
    strays: dict[tuple[int, str | None], list[Annotation]] = defaultdict(list)
    for stray in stray_annotations(view):
        strays[stray.page, stray.target].append(stray)
    links = []
    for node in view.with_role("Link"):
        text, page = without_leaders(node.quote), node.page
        key = link_key(text)
        owned = [each for each in node.annotations if each.subtype == "Link" and not each.hidden]
        if not owned:
            links.append(Link(node, text, key, page, None, "owns no annotation"))
        for target in dict.fromkeys(each.target for each in owned):
            partly = any(_lies_over(stray, node, owned) for stray in strays.get((page or 0, target), ()))
            fault = "owns only some of its annotations" if partly else None
            links.append(Link(node, text, key, page, target, fault))
    return links


def _lies_over(stray: Annotation, link: Node, owned: list[Annotation]) -> bool:
    """Whether it covers text of the link that no annotation of the link's own covers."""
    points = [centre(run.box) for run in link.runs if run.page == stray.page and run.text.strip()]
    bare = (point for point in points if not any(each.box and contains(each.box, point) for each in owned))
    return stray.box is not None and any(contains(stray.box, point) for point in bare)
