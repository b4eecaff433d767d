"""Running the content streams of one page: resources, marked content and forms, within the limits."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import pikepdf

from tagcorpus.engine.geometry import Box
from tagcorpus.engine.model.document import Breach
from tagcorpus.engine.readers.pdf import objects
from tagcorpus.engine.readers.pdf.allowance import PAINTING_COST, Allowance
from tagcorpus.engine.readers.pdf.fonts.files import UnreadableFont
from tagcorpus.engine.readers.pdf.marks import WHOLE_OBJECT
from tagcorpus.engine.readers.pdf.matrices import IDENTITY, Matrix, clipped, multiply, transform_box
from tagcorpus.engine.readers.pdf.objects import read_box
from tagcorpus.engine.readers.pdf.properties import read_properties
from tagcorpus.engine.readers.pdf.resources import Form, Resources, Shared
from tagcorpus.engine.readers.pdf.state import Abandoned, Painter, Unreadable, read_numbers, usual_numbers
from tagcorpus.engine.readers.pdf.tokens import BROKEN, last_name, operand_tokens, operations, printable

_PLAIN_MCID = re.compile(rb"/(\w+)\s*<<\s*/MCID\s+(\d{1,9})\s*>>\s*")
_LANG = rb"(?:/Lang\s*\([\w-]*\)\s*)?"
_NUMBERED = re.compile(rb"(/\w+\s*<<\s*%s/MCID\s+)(\d{1,9})(\s*%s>>\s*)" % (_LANG, _LANG))
_FAULTS_PER_PAGE = 100
_UNKNOWN_PER_PAGE = 15
_OPEN_MARKS = 100_000


class Interpreter(Painter):
    def __init__(self, shared: Shared, resources: Resources, page: int, matrix: Matrix, clip: Box) -> None:
        super().__init__(shared, resources, page, matrix, clip)
        self.faults: list[str] = []
        """Why some content was not read."""
        self.gave_up = False
        self._page_resources = resources
        self._appearance_resources = Resources(shared.field_resources, resources)
        self._form_resources: dict[int, Resources] = {}
        self._forms: list[int] = []
        self._open_marks = 0
        """How many open marks belong to the streams that draw this one."""
        self._marks_before_text = 0
        self.allowance = Allowance(shared)
        self._paid = 0
        self._unknown = self._compatible = 0

    def run_page(self, contents: Any) -> None:
        try:
            data, faults = self.allowance.page_data(contents)
            self.faults += faults
            self.run(data, None)
            if self._unknown and not self.canvas.serial:
                self.faults.append("the content stream holds unknown operators and paints nothing")
        except Abandoned as error:
            self.faults.append(str(error))
            self.gave_up = True
        self._unwind()

    def run_appearance(
        self, stream: pikepdf.Stream, rectangle: Box, matrix: Matrix, clip: Box | None
    ) -> None:
        """Fits an annotation's appearance into its rectangle."""
        form = self.shared.form(stream)
        x0, y0, x1, y1 = transform_box(form.box, form.matrix) if form.box else rectangle
        wide = (rectangle[2] - rectangle[0]) / (x1 - x0) if x1 - x0 > 1e-9 else 1.0
        high = (rectangle[3] - rectangle[1]) / (y1 - y0) if y1 - y0 > 1e-9 else 1.0
        self.reset(
            multiply((wide, 0, 0, high, rectangle[0] - x0 * wide, rectangle[1] - y0 * high), matrix), clip
        )
        self.resources = self._page_resources = self._appearance_resources
        try:
            self.draw_form(form)
        except Unreadable as error:
            self.faults.append(f"in an annotation's appearance, {error}")
            self.gave_up |= isinstance(error, Abandoned)
        self._unwind()

    def _unwind(self) -> None:
        self._forms.clear()
        self.saved.clear()
        self.floor = self._open_marks = 0
        self._close_marks()

    def fault(self, message: str) -> None:
        self.faults.append(message)
        if len(self.faults) > _FAULTS_PER_PAGE:
            raise Abandoned("the rest of the page is not read")

    def operations(self, data: bytes, form: Form | None) -> Iterable[tuple[bytes, bytes]]:
        return operations(data) if form is None or form.operations is None else form.operations

    def run(self, data: bytes, form: Form | None) -> None:
        handler_of = _HANDLERS.get
        for operands, operator in self.operations(data, form):
            handler = handler_of(operator, _unknown)
            try:
                # An operator has gone missing if a string reaches one that takes none. 40 and 60 open strings.
                if operands and operator in _TAKE_NO_STRING and (40 in operands or 60 in operands):
                    _refuse_strings(operands)
                if handler is _unknown:
                    self._skip_unknown(operands, operator)
                elif handler is not None:
                    handler(self, operands)
            except Abandoned:
                raise
            except Unreadable as error:
                self.fault(str(error))
            except UnreadableFont as error:
                self.font = f"a font is unreadable: {error}"
                self.fault(f"text cannot be read: {self.font}")
            except (ValueError, OverflowError):
                self.fault(f"the operator {operator.decode()} has the wrong operands")
        self.canvas.flush()

    def _skip_unknown(self, operands: bytes, operator: bytes) -> None:
        """Viewers skip an unknown operator. That is safe unless it swallows text, or is a sign of garbage."""
        if not self._compatible:
            self._unknown += 1
            if (
                self._unknown > _UNKNOWN_PER_PAGE
                or not operator.isalpha()
                or any(c in operands for c in b"(</")
            ):
                raise Unreadable(f"the content has the unknown operator {printable(operator)}")

    def _broken(self, operands: bytes) -> None:
        raise Unreadable(f"a content stream is broken: {operands.decode('latin-1')}")

    def _begin_compatible(self, operands: bytes) -> None:
        self._compatible += 1

    def _end_compatible(self, operands: bytes) -> None:
        self._compatible = max(self._compatible - 1, 0)

    # Resources.

    def _set_font(self, operands: bytes) -> None:
        found = self.resources.fonts.get(operands)
        if found is None:
            *_, name, size = (token for token in operand_tokens(operands) if token[0] != ord("%"))
            font = self.shared.font(self.resources.find("/Font", name))
            if isinstance(font, str):
                font = f"the font {printable(name)} is unreadable: {font}"
            found = self.resources.fonts[operands] = font, read_numbers(size, 1)[0]
        self.font, self.size = found

    def _set_parameters(self, operands: bytes) -> None:
        found = self.resources.parameters.get(operands)
        if found is None:
            found = objects.entries(self.resources.find("/ExtGState", last_name(operands)))
            self.resources.parameters[operands] = found
        if "/LW" in found:
            self.line_width = objects.number(found["/LW"])
        if "/Font" in found:
            font, size = objects.items(found["/Font"])
            self.font, self.size = self.shared.font(font), objects.number(size)

    def _shade(self, operands: bytes) -> None:
        shading = objects.entries(self.resources.find("/Shading", last_name(operands)))
        box = read_box(shading.get("/BBox"), self.ctm)
        self.canvas.graphic("shading", clipped(box, self.clip) if box else self.clip)

    def _draw(self, operands: bytes) -> None:
        found = self.resources.xobjects.get(operands)
        if found is None:
            found = self.resources.xobjects[operands] = self._find_xobject(last_name(operands))
        drawn, claimable = found
        if claimable:
            self.canvas.begin(WHOLE_OBJECT, claimable)
        try:
            if isinstance(drawn, Form):
                self.draw_form(drawn)
            else:
                self.paint_image(shows=drawn)
        finally:
            if claimable:
                self._end_mark()

    def _find_xobject(self, name: bytes) -> tuple[Form | bool, int]:
        stream = self.resources.find("/XObject", name)
        if not isinstance(stream, pikepdf.Stream):
            raise Unreadable(f"the XObject {printable(name)} is missing")
        claimable = objects.object_number(stream) if "/StructParent" in stream else 0
        kind = objects.name(stream.get("/Subtype"))
        if kind == "PS":
            return False, 0
        if kind == "Image" or (kind != "Form" and "/Width" in stream):
            return not self.shared.layers.hides(stream.get("/OC")), claimable
        if "/Ref" in stream:
            self.canvas.note(Breach.REFERENCE_XOBJECT)
        return self.shared.form(stream), claimable

    def draw_form(self, form: Form) -> None:
        if form.number in self._forms:
            raise Unreadable("a form draws itself")
        if len(self._forms) >= self.shared.limits.form_depth:
            raise Abandoned(
                f"forms are nested past the limit of {self.shared.limits.form_depth} (form_depth)"
            )
        again = form.data is not None
        data = self.allowance.form_data(form)
        if form.fault:
            self.fault(form.fault)
        outer = self.resources, self.floor, self._open_marks, self.path
        matrices, unpaid = (self.text_matrix, self.line_matrix), self.canvas.made - self._paid
        self.save()
        self.floor, self._open_marks, self.path = len(self.saved), len(self.canvas.marks), []
        self._forms.append(form.number)
        try:
            self._enter(form)
            self.run(data, form)
        except RecursionError:
            raise Abandoned("forms are nested deeper than Python can follow") from None
        finally:
            self._forms.pop()
            self._close_marks()
            del self.saved[self.floor :]
            self.resources, self.floor, self._open_marks, self.path = outer
            self.text_matrix, self.line_matrix = matrices
            self.restore()
        if again:
            # One operator can make any number of runs.
            made = self.canvas.made - self._paid - unpaid
            self._paid += made
            self.allowance.spend(PAINTING_COST * made)

    def _enter(self, form: Form) -> None:
        self.transform(form.matrix)
        if form.hidden:
            self.clip = None
        elif form.box:
            self.clip_to(transform_box(form.box, self.ctm))
        if form.resources is not None:
            if form.number not in self._form_resources:
                self._form_resources[form.number] = Resources(form.resources, self._page_resources)
            self.resources = self._form_resources[form.number]

    # Marked content.

    def _begin_mark(self, operands: bytes) -> None:
        stream = self._forms[-1] if self._forms else 0
        if len(self.canvas.marks) > _OPEN_MARKS:
            raise Abandoned(f"marked content is nested past the limit of {_OPEN_MARKS:,}")
        plain = _PLAIN_MCID.fullmatch(operands)
        if plain:
            self.canvas.begin(int(plain[2]), stream, plain[1] == b"Artifact")
            return
        numbered = _NUMBERED.fullmatch(operands)
        # Marks that differ only in their MCID share the reading of the rest.
        key = numbered[1] + b"0" + numbered[3] if numbered else operands
        mark = self.resources.marks.get(key)
        if mark is None:
            try:
                mark = read_properties(operands, self.resources, self.shared.layers)
            except (Unreadable, ValueError):
                self.canvas.begin(None, stream)  # Its EMC is still to come.
                raise
            if mark.mcid is None or numbered:
                self.resources.marks[key] = mark
        self.canvas.begin(int(numbered[2]) if numbered else mark.mcid, stream, *mark[1:])

    def _end_mark(self, operands: bytes = b"") -> None:
        if len(self.canvas.marks) > self._open_marks:
            replacement = self.canvas.end()
            if replacement is not None:
                *_, x, y = multiply(self.text_matrix, self.ctm)
                self.canvas.replace(replacement, (x, y))
        else:
            self.canvas.breaches[Breach.MARK_NEVER_OPENED, None] = None

    def _close_marks(self) -> None:
        self.canvas.flush()
        while len(self.canvas.marks) > self._open_marks:
            self.canvas.note(Breach.MARK_LEFT_OPEN)
            self._end_mark()

    def _begin_text(self, operands: bytes) -> None:
        self.text_matrix = self.line_matrix = IDENTITY
        self._marks_before_text = len(self.canvas.marks)

    def _end_text(self, operands: bytes) -> None:
        if len(self.canvas.marks) > self._marks_before_text:
            self.canvas.note(Breach.MARK_CROSSES_TEXT_OBJECT)


def _refuse_strings(operands: bytes) -> None:
    if any(token[0] in b"(<" for token in operand_tokens(operands)):
        raise ValueError("a string is never shown")


def _spacing(index: int, unit: float = 1.0) -> Callable[[Interpreter, bytes], None]:
    return lambda self, operands: self.set_spacing(index, usual_numbers(operands, 1)[0] * unit)


def _unknown(self: Interpreter, operands: bytes) -> None:
    """Stands in the table for an operator that it lacks."""


_OPERATORS: dict[bytes, Callable[[Interpreter, bytes], None] | None] = {
    b"q": Painter.save,
    b"Q": Painter.restore,
    b"cm": Painter.concatenate,
    b"w": Painter.set_line_width,
    b"gs": Interpreter._set_parameters,
    b"m l": Painter.add_point,
    b"c": Painter.add_curve,
    b"v": Painter.add_curve_from,
    b"y": Painter.add_curve_to,
    b"re": Painter.add_rectangle,
    b"W W*": Painter.set_clipping,
    b"f F f*": Painter.fill,
    b"S s B B* b b*": Painter.stroke,
    b"n": Painter.drop_path,
    b"sh": Interpreter._shade,
    b"BI": Painter.paint_image,
    b"Do": Interpreter._draw,
    b"BT": Interpreter._begin_text,
    b"ET": Interpreter._end_text,
    b"Tc": _spacing(0),
    b"Tw": _spacing(1),
    b"Tz": _spacing(2, 0.01),
    b"TL": _spacing(3),
    b"Ts": _spacing(4),
    b"Tf": Interpreter._set_font,
    b"Tr": Painter.set_mode,
    b"Td": Painter.move,
    b"TD": Painter.move_and_lead,
    b"Tm": Painter.set_text_matrix,
    b"T*": Painter.next_line,
    b"Tj TJ": Painter.show,
    b"'": Painter.show_on_next_line,
    b'"': Painter.show_spaced,
    b"BMC BDC": Interpreter._begin_mark,
    b"EMC": Interpreter._end_mark,
    b"BX": Interpreter._begin_compatible,
    b"EX": Interpreter._end_compatible,
    BROKEN: Interpreter._broken,
    b"h J j M d ri i CS cs SC SCN sc scn G g RG rg K k MP DP d0 d1": None,
}
_TAKE_NO_STRING = frozenset(b"q Q BT ET EMC T* cs scn rg g k f n S".split())
_HANDLERS = {operator: handler for names, handler in _OPERATORS.items() for operator in names.split()}
