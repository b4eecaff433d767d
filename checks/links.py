"""`links`: text that is a working link to a target."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from tagcorpus.checks.shared.expected import Matches, Text, literal, or_pattern, shown, text_from
from tagcorpus.checks.shared.pattern_entries import PatternEntries, entry_text
from tagcorpus.engine.analysis.links import Link, link_key, links_of, stray_annotations
from tagcorpus.engine.analysis.lookup import find_text, whereabouts_of
from tagcorpus.engine.analysis.text_search import on_page
from tagcorpus.engine.errors import CannotEvaluate
from tagcorpus.engine.evaluation import shapes
from tagcorpus.engine.evaluation.check import Check, Context, Finding, Manual, Rule, Source, Violation
from tagcorpus.engine.faults import Impact, Place
from tagcorpus.engine.model import Annotation, Passage, View
from tagcorpus.engine.records import record
from tagcorpus.engine.text import quoted

_WORKS, _TARGET, _TEXT = ("annotation",), ("target",), ("text",)
_NO_SUBJECT = "a link needs `text` or `target`"


@record
class LinkEntry:
    text: str
    key: str
    target: Text | None
    page: int | None

    def allows(self, target: str | None, context: Context) -> bool:
        if isinstance(self.target, Matches):
            return target is not None and context.pattern(self.target.source).search(target)
        return self.target in (None, target)


class _Serving:
    """Which entries the document's links serve. Each stretch of link text serves one."""

    def __init__(self, context: Context) -> None:
        self.paged = context.view.paged
        self.served: set[LinkEntry] = set()
        self.spare = dict.fromkeys(links_of(context.view))
        equal: dict[object, deque[Link]] = defaultdict(deque)
        for link in self.spare:
            if link.fault is None:
                equal[link.key, link.target, link.page].append(link)
        entries: list[LinkEntry] = [entry for rank in context.rivals("links") for entry in rank]
        for entry in entries:
            if twins := equal.get((entry.key, entry.target, entry.page if self.paged else None)):
                del self.spare[twins.popleft()]
                self.served.add(entry)
        self._spare_on: dict[int | None, list[Link]] = defaultdict(list)
        for link in self.spare:
            for page in self._pages(link):
                self._spare_on[page].append(link)
        self._serve_parts([entry for entry in entries if entry not in self.served], context)

    def _serve_parts(self, entries: list[LinkEntry], context: Context) -> None:
        chains = _chains(link for link in self.spare if link.fault is None)
        texts = ["".join(link.key for link in chain) for chain in chains]
        by_place: dict[tuple[str | None, int | None], list[int]] = defaultdict(list)
        for index, chain in enumerate(chains):
            pages = {page for link in chain for page in self._pages(link)}
            for place in product({None, chain[0].target}, pages):
                by_place[place].append(index)
        taken = set()
        for entry in sorted(entries, key=lambda entry: (-len(entry.key), isinstance(entry.target, Matches))):
            for index in by_place[literal(entry.target) or None, entry.page if self.paged else None]:
                if not entry.allows(chains[index][0].target, context):
                    continue
                if entry.key in texts[index] if entry.key else index not in taken:
                    texts[index] = texts[index].replace(entry.key, "\0", 1)
                    taken.add(index)
                    self.served.add(entry)
                    break

    def _pages(self, link: Link) -> set[int | None]:
        """The values of an entry's `page` that it can serve."""
        return {None, link.page, *link.node.pages} if self.paged else {None}

    def near(self, entry: LinkEntry) -> list[Link]:
        """The links that no entry took whole, on this one's page."""
        return self._spare_on[entry.page if self.paged else None]


def _chains(links: Iterable[Link]) -> list[list[Link]]:
    """A link that runs over two lines is often two elements."""
    chains: list[list[Link]] = []
    for link in links:
        last = chains[-1][-1] if chains else None
        pieces = link.node.view.pieces
        if (
            last is not None
            and last.target == link.target
            and not any(
                pieces[at].spoken.strip() for at in range(last.node.pieces.stop, link.node.pieces.start)
            )
        ):
            chains[-1].append(link)
        else:
            chains.append([link])
    return chains


def _violation(entry: LinkEntry, serving: _Serving, context: Context) -> Violation:
    near, target = serving.near(entry), shown(entry.target or "", 100)
    for link in sorted(near, key=lambda link: link.key != entry.key):
        if entry.key in link.key and (entry.key or not link.key):
            name = f"the Link {quoted(link.text)}{on_page(link.page)}"
            if link.fault:
                return Violation(
                    f"{name} {link.fault}", link.node, code="link_broken", subject=_WORKS, covers=[_TARGET]
                )
            if not entry.allows(link.target, context):
                leads = f"to {quoted(link.target, 100)}" if link.target else "nowhere"
                reason = f"{name} leads {leads}, not to {target}"
                return Violation(reason, link.node, code="link_target_wrong", subject=_TARGET)
    if not entry.key:
        reason = f"no Link{on_page(entry.page)} leads to {target}"
        return Violation(reason, code="link_missing", subject=(), places=_annotation_places(entry, context))
    for link in near:
        if entry.target and entry.allows(link.target, context):
            reason = f"the Link to {target} reads {quoted(link.text)}, not {quoted(entry.text)}"
            reason += on_page(link.page)
            return Violation(reason, link.node, code="link_missing", subject=_TEXT, impact=Impact.MODERATE)
    unit = find_text(context.view, entry.text, entry.page)
    reason = f"{quoted(entry.text)} is in no Link{on_page(entry.page)}; {whereabouts_of(unit)}"
    places = _annotation_places(entry, context)
    return Violation(
        reason, unit.block if unit else None, entry.page, code="link_missing", subject=(), places=places
    )


def _strays(view: View) -> dict[tuple[str | None, int | None], Annotation]:
    strays = stray_annotations(view)[::-1]
    return {(each.target, page): each for each in strays for page in (each.page, None)}


def _annotation_places(entry: LinkEntry, context: Context) -> list[Place]:
    """Where the link should be: at an annotation with its target that no Link owns."""
    stray = context.view.derived(_strays).get((literal(entry.target) or None, entry.page))
    page, box = (stray.page, stray.box) if stray else (entry.page, None)
    return [Place(page, box, expected=True)] if page else []


_PATTERNS = PatternEntries[LinkEntry](
    "links",
    lambda entry, context: (
        each.text
        for each in links_of(context.view)
        if entry.allows(each.target, context) and entry.page in (None, each.page)
    ),
    lambda entry, text: replace(entry, text=text, key=link_key(text)),
)


class LinksCheck(Check[LinkEntry]):
    key = "links"
    order = 210
    topics = ("links",)
    schema = shapes.array(
        "Text that must be a working link.",
        shapes.assertion(
            "One link.",
            {
                "text": or_pattern(shapes.text("What the link says. Left out for a link that has no text.")),
                "page": shapes.page(),
                "target": or_pattern(
                    {**shapes.text("A URI, a file, or `#page=3` inside the document."), "minLength": 1}
                ),
            },
        ),
        minimum=1,
    )
    lint_codes = {"link-without-subject": "An entry of `links` needs `text` or `target`."}  # noqa: RUF012
    manual = Manual(
        "Text is in a Link that owns its annotation and leads to its target.",
        """\
Passes when `text` is in a `Link` on `page` that owns its link annotation, and that annotation leads to `target`:
a URI exactly as the file has it, or `#page=3` for a place in the document. Links that follow one another with one
target count as one, and each stretch of link text serves one entry. Text is compared as in `flow`, less dot
leaders. In a format without pages, `page` is ignored.""",
        """\
links:
  - {text: "timetable", target: "https://example.org/times", page: 1}
  - {text: "Fares", target: "#page=2"}
""",
    )

    def compile(self, value: Any) -> Iterator[Rule[LinkEntry]]:
        for index, entry in enumerate(value):
            text = entry_text(entry.get("text", ""))
            target = text_from(entry["target"]) if "target" in entry else None
            yield Rule(LinkEntry(text, link_key(text), target, entry.get("page")), (index,), "link-#")

    def evaluate(self, params: LinkEntry, context: Context) -> Iterator[Violation]:
        params, context = _PATTERNS.settled(params, context)
        if not params.key and not params.target:
            raise CannotEvaluate(_NO_SUBJECT)
        serving = context.shared(_Serving)
        if params not in serving.served:
            yield _violation(params, serving, context)

    def asks(self, params: LinkEntry, context: Context) -> int:
        return len((_WORKS, _TARGET, _TEXT))

    def locate(self, params: LinkEntry, context: Context) -> list[Passage]:
        params, context = _PATTERNS.settled(params, context)
        links = links_of(context.view)
        return [each.node for each in links if each.key == params.key and params.page in (None, each.page)]

    def lint(self, params: LinkEntry, spec: Mapping[str, Any]) -> Iterator[Finding]:
        if not params.key and not params.target:
            yield Finding("link-without-subject", _NO_SUBJECT)

    def draft(self, source: Source) -> Iterator[Any]:
        if not source.strict:
            return
        entries = []
        for link in links_of(source.view):
            if not link.fault and (link.key or link.target):
                fields = {"text": link.key and link.text, "target": link.target, "page": link.page}
                if source.portable and (link.target or "").startswith("#page="):
                    # The page changes with the layout, and so may a number that the link ends with.
                    fields["target"] = None
                    if not link.key or link.key[-1].isdigit():
                        continue
                entries.append({name: value for name, value in fields.items() if value})
        if entries:
            yield entries


CHECK = LinksCheck()
