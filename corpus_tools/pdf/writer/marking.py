"""Putting marks into the content of pages, and into the forms and appearances that they draw."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Dictionary, Stream

from tagcorpus.corpus_tools.pdf.writer.labels import UNMARKED, Claim, Label, Labels, Span
from tagcorpus.corpus_tools.pdf.writer.marks import span_opener
from tagcorpus.corpus_tools.pdf.writer.nesting import Step, wrap
from tagcorpus.corpus_tools.pdf.writer.objects import indirect_annotation, name_object, text_bytes
from tagcorpus.corpus_tools.pdf.writer.splitting import split_shown
from tagcorpus.engine.model import Content, Gloss
from tagcorpus.engine.readers.pdf import trace
from tagcorpus.engine.readers.pdf.objects import entries

_PATH_OPERATORS = frozenset([b"m", b"l", b"c", b"v", b"y", b"h", b"re", b"W", b"W*"])
_ENCODING_KEYS = ("/Length", "/Filter", "/DecodeParms", "/DL")


@dataclass(eq=False)
class Numbering:
    """A stream that numbers MCIDs."""

    page: int
    form: Any = None
    annotation: Any = None
    """The one whose appearance `form` is, or is drawn by."""
    owners: list[Any] = field(default_factory=list)
    """For each MCID, the first element that claims it."""


class Place(NamedTuple):
    part: int
    serial: int
    numbering: Numbering
    mcid: int


class Marker:
    """Marks a PDF that has no tagging, and remembers where each content went."""

    def __init__(self, pdf: pikepdf.Pdf, labels: Labels, tags: dict[Content, str]) -> None:
        self.places: dict[Content, list[Place]] = defaultdict(list)
        self.numberings: list[Numbering] = []
        self._pdf, self._labels, self._tags = pdf, labels, tags
        self._spoken: set[int] = set()
        self._form_names = (f"/Marked{number}" for number in itertools.count())

    def mark_page(self, page: Any, traced: trace.PageTrace) -> None:
        self._by_serial = self._labels.by_page[traced.number]
        self._following = self._labels.following[traced.number]
        numbering = Numbering(traced.number)
        steps = [*self._empty_steps(-1), *self._steps(traced.content, numbering)]
        if any(step.label not in (None, UNMARKED) or step.operator == b"Do" for step in steps):
            page["/Contents"] = self._pdf.make_stream(self._marked(steps, numbering))
        for index, appearance in traced.appearances.items():
            steps_run = appearance.steps
            serials = (
                range(steps_run[0].serial, steps_run[-1].serial + steps_run[-1].count)
                if steps_run
                else range(0)
            )
            if serials and self._only_label(serials) != UNMARKED:
                annotation = indirect_annotation(self._pdf, page, index)
                _set_appearance(annotation, self._marked_copy(appearance, traced.number, annotation))

    def _marked_copy(self, form: trace.StreamTrace, page: int, annotation: Any) -> Any:
        """A copy, since a form may be drawn again under other tags."""
        copy = self._pdf.make_stream(b"")
        if not isinstance(form.resources, Dictionary):
            form.resources = Dictionary()
        numbering = Numbering(page, copy, annotation)
        copy.write(self._marked(self._steps(form, numbering), numbering))
        for key, value in entries(form.stream).items():
            if key not in _ENCODING_KEYS and value is not None:
                copy[key] = value
        if "/Resources" not in copy and "/XObject" in form.resources:
            copy["/Resources"] = form.resources
        return copy

    def _steps(self, stream: trace.StreamTrace, numbering: Numbering) -> list[Step]:
        steps: list[Step] = []
        for traced in stream.steps:
            instruction = traced.instruction
            step = Step(instruction.operator, stream.data[instruction.start : instruction.end])
            serials = range(traced.serial, traced.serial + traced.count)
            if not serials:
                steps.append(step)
            elif (label := self._only_label(serials)) is not None or not (traced.form or traced.codes):
                path = _take_path(steps)
                source = b"\n".join([*path, step.source])
                steps.append(Step(b"", source, label or self._label(serials[0]), serials[0]))
                steps += self._empty_steps(serials[-1])
            elif traced.form:
                name = self._add_form(
                    stream, self._marked_copy(traced.form, numbering.page, numbering.annotation)
                )
                steps.append(Step(b"Do", f"{name} Do".encode(), UNMARKED))
            else:
                steps += self._split(traced, serials)
        unread = stream.data[stream.steps[-1].instruction.end :] if stream.steps else stream.data
        return [*steps, Step(b"", unread)]

    def _label(self, serial: int) -> Label:
        return self._by_serial.get(serial, UNMARKED)

    def _only_label(self, serials: range) -> Label | None:
        """The label of all these serials, if one mark can hold them."""
        first = self._label(serials[0])
        if self._following and any(serial in self._following for serial in serials[:-1]):
            return None
        get = self._by_serial.get
        return first if all(get(serial, UNMARKED) == first for serial in serials) else None

    def _empty_steps(self, serial: int) -> list[Step]:
        return [Step(b"", b"", label, serial) for label in self._following.get(serial, ())]

    def _split(self, traced: trace.Step, serials: range) -> Iterator[Step]:
        cuts = [s for s in serials[1:] if self._label(s) != self._label(s - 1) or s - 1 in self._following]
        pieces = list(itertools.pairwise([serials.start, *cuts, serials.stop]))
        lengths = [sum(map(len, traced.codes[a - serials.start : b - serials.start])) for a, b in pieces]
        for (start, stop), source in zip(pieces, split_shown(traced.instruction, lengths), strict=True):
            yield Step(b"", source, self._label(start), start)
            yield from self._empty_steps(stop - 1)

    def _add_form(self, stream: trace.StreamTrace, form: Any) -> str:
        if not isinstance(stream.resources.get("/XObject"), Dictionary):
            stream.resources["/XObject"] = Dictionary()
        forms = stream.resources["/XObject"]
        name = next(name for name in self._form_names if name not in forms)
        forms[name] = form
        return name

    def _marked(self, steps: list[Step], numbering: Numbering) -> bytes:
        def open_tag(key: tuple[tuple[Claim, ...], bool], inside: Sequence[Step]) -> bytes:
            claims, artifact = key
            if not claims:
                return b"/Artifact BMC"
            mcid = len(numbering.owners)
            numbering.owners.append(None)
            serial = next(step.serial for step in inside if step.label is not None)
            for claim in claims:
                self.places[claim.content].append(Place(claim.part, serial, numbering, mcid))
            tag = name_object("Artifact" if artifact else self._tags[claims[0].content])
            return b"%s <</MCID %d>> BDC" % (tag.unparse(), mcid)

        steps = wrap(steps, lambda label: label[:2] if label.claims or label.artifact else None, open_tag)
        if any(step.label and step.label.span for step in steps):
            steps = wrap(steps, lambda label: label if label.span else None, self._open_span)
        if numbering.owners:
            self.numberings.append(numbering)
        return b"\n".join(step.source for step in steps)

    def _open_span(self, label: Label, inside: Sequence[Step]) -> bytes:
        span = label.span or Span(None, None, 0)
        gloss = span.gloss or Gloss()
        texts = {"Lang": span.lang, "Alt": gloss.alt, "E": gloss.expansion}
        strings = {key: text_bytes(text) for key, text in texts.items() if text is not None}
        if span.actual is not None:
            strings["ActualText"] = b"" if span.number in self._spoken else text_bytes(span.actual)
            self._spoken.add(span.number)
        return span_opener(strings)


def _take_path(steps: list[Step]) -> list[bytes]:
    """No mark may stand between a path's construction and its painting."""
    path = []
    while steps and steps[-1].operator in _PATH_OPERATORS:
        path.append(steps.pop().source)
    return path[::-1]


def _set_appearance(annotation: Any, form: Any) -> None:
    """The dictionaries are copied, since annotations may share them."""
    appearances = entries(annotation["/AP"])
    if not isinstance(appearances["/N"], Stream):
        states = Dictionary(
            {key: value for key, value in entries(appearances["/N"]).items() if value is not None}
        )
        states[annotation["/AS"]] = form
        form = states
    annotation["/AP"] = Dictionary(
        {key: v for key, v in {**appearances, "/N": form}.items() if v is not None}
    )
