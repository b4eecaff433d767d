"""How much one page may decode, and how much repeated work the document may ask for."""

from collections.abc import Container
from typing import Any

from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.resources import Form, Shared
from tagcorpus.engine.readers.pdf.state import Abandoned
from tagcorpus.engine.readers.pdf.streams import BrokenStream, StreamTooLong, decode_stream
from tagcorpus.engine.readers.pdf.tokens import operations

# Work is counted in operators. These take about as long as so many of them.
_DRAWING_COST = 12
PAINTING_COST = 4
_BYTES_PER_OPERATOR = 32


class Spent:
    """What one page has taken from the document's budget."""

    def __init__(self) -> None:
        self.work = 0
        self.decoded: dict[int, int] = {}
        """The size of each stream that it decoded: its own, and the forms that it was the first to draw."""

    def at_most(self, read_before: Container[int]) -> int:
        """The work if those streams had not been free. Two bytes make at most one operator and one run."""
        again = (size for number, size in self.decoded.items() if number in read_before)
        return self.work + sum(_DRAWING_COST + (2 + PAINTING_COST) * size // 2 for size in again)


class Allowance:
    """Each method raises Abandoned past a limit."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._room = shared.limits.page_content_bytes
        self.spent = Spent()

    def page_data(self, contents: Any) -> tuple[bytes, list[str]]:
        """The page's streams joined, and what is wrong with them."""
        parts, faults = [], []
        for stream in objects.items(contents):
            number = objects.object_number(stream)
            again = number in self._shared.streams_read
            if again:
                self.spend(_DRAWING_COST)
            data, fault = self._decode(stream, number, "a content stream")
            if again:
                self.spend(len(data) // (_BYTES_PER_OPERATOR // 2))
            parts.append(data)
            faults += [fault] if fault else []
        return b"\n".join(parts), faults

    def form_data(self, form: Form) -> bytes:
        """Decodes a form the first time, and pays for it after that."""
        if form.data is None:
            form.data, form.fault = self._decode(form.stream, form.number, "a form's stream")
            return form.data
        if form.operations is None and isinstance(found := operations(form.data), list):
            form.operations = found
        count = len(form.data) // 4 if form.operations is None else len(form.operations)
        self.spend(_DRAWING_COST + count + len(form.data) // _BYTES_PER_OPERATOR)
        return form.data

    def spend(self, work: int) -> None:
        self._shared.budget -= work
        self.spent.work += work
        if self._shared.budget < 0:
            limit = self._shared.limits.form_operators
            raise Abandoned(
                f"forms and streams that are drawn again take more than the limit of {limit:,} operators"
                " (form_operators)"
            )

    def _decode(self, stream: Any, number: int, what: str) -> tuple[bytes, str | None]:
        self._shared.streams_read.add(number)
        self.spent.decoded[number] = 0
        limit = f"the limit of {self._shared.limits.page_content_bytes:,} bytes a page (page_content_bytes)"
        if self._shared.gave_up:
            raise Abandoned(f"the content is not read, after several streams past {limit}")
        try:
            data, fault = decode_stream(stream, self._room), None
        except StreamTooLong:
            self._shared.refusals += 1
            raise Abandoned(f"the content decodes to more than {limit}") from None
        except BrokenStream as error:
            data, fault = error.partial[: self._room], f"{what} {error}"
        self._room -= len(data)
        self.spent.decoded[number] = len(data)
        return data, fault
