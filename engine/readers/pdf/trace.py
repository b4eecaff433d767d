"""Which instruction paints which serials, for those who mark content anew."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pikepdf

from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits
from tagcorpus.engine.readers.pdf.annotations import paint_appearance
from tagcorpus.engine.readers.pdf.interpreter import Interpreter
from tagcorpus.engine.readers.pdf.objects import items
from tagcorpus.engine.readers.pdf.pages import read_sheets
from tagcorpus.engine.readers.pdf.resources import Form, Shared
from tagcorpus.engine.readers.pdf.tokens import Instruction, instructions, shown_tokens, string_bytes

_SHOWING = (b"Tj", b"TJ", b"'", b'"')


@dataclass(slots=True)
class Step:
    instruction: Instruction
    serial: int
    count: int = 0
    """It paints the serials from `serial` on, this many. A path counts at its painting operator."""
    codes: list[bytes] = field(default_factory=list)
    """For text, the bytes of each glyph, through all of its strings."""
    form: "StreamTrace | None" = None
    """For a Do of a form, this drawing of it."""


@dataclass(slots=True)
class StreamTrace:
    stream: pikepdf.Stream | None
    """A form; None for the page's own streams, which are joined with newlines."""
    data: bytes
    resources: Any
    """The resource dictionary in force."""
    steps: list[Step] = field(default_factory=list)
    """Every instruction, painting or not."""


@dataclass(slots=True)
class PageTrace:
    number: int
    content: StreamTrace
    appearances: dict[int, StreamTrace]
    """By the index of the annotation. Their serials follow those of the page's content."""
    faults: list[str]
    """If there are any, the trace is not whole."""


class _Tracer(Interpreter):
    traces: list[StreamTrace]
    """Streams that have been run, and that no step has claimed yet."""

    def operations(self, data: bytes, form: Form | None) -> Iterable[tuple[bytes, bytes]]:
        trace = StreamTrace(form.stream if form else None, data, self.resources.value)
        self.traces.append(trace)
        depth = len(self.traces)
        for instruction in instructions(data):
            step = Step(instruction, self.canvas.serial)
            trace.steps.append(step)
            yield instruction[:2]
            step.count = self.canvas.serial - step.serial
            if len(self.traces) > depth:
                step.form = self.traces.pop()
            elif step.count and instruction.operator in _SHOWING and not isinstance(self.font, str):
                strings = [token for token in shown_tokens(instruction.operands) if token[0] in b"(<"]
                step.codes = [code for token in strings for code in self.font.font.split(string_bytes(token))]


def trace_pages(pdf: pikepdf.Pdf, limits: Limits = DEFAULT_LIMITS) -> Iterator[PageTrace]:
    """Page by page, with the serials that `read_pdf` gives. Each stream is read when it is first needed."""
    shared = Shared(pdf, limits)
    for sheet in read_sheets(pdf):
        tracer = sheet.interpreter(shared, _Tracer)
        tracer.traces = []
        tracer.run_page(sheet.entries.get("/Contents"))
        content = tracer.traces[0] if tracer.traces else StreamTrace(None, b"", None)
        appearances = {}
        for index, annotation in enumerate(items(sheet.entries.get("/Annots"))):
            tracer.traces = []
            paint_appearance(annotation, sheet, tracer)
            if tracer.traces:
                appearances[index] = tracer.traces[0]
        yield PageTrace(sheet.number, content, appearances, tracer.faults)
