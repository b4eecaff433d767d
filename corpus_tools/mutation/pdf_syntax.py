"""The legal spellings of /K, /Pg, MCIDs and content streams."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Pdf

_STREAM_PARTS = 3

ObjectId = tuple[int, int]


class _Found(NamedTuple):
    element: Any
    kids: list[Any]
    page: Any
    """Its own or inherited; None if it has neither."""
    inherited: Any


def _is_element(kid: Any) -> bool:
    return isinstance(kid, Dictionary) and "/S" in kid


def _is_reference(kid: Any) -> bool:
    return isinstance(kid, Dictionary) and "/S" not in kid


def _kids(element: Any) -> list[Any]:
    kids = element.get("/K")
    return [] if kids is None else list(kids.as_list()) if isinstance(kids, Array) else [kids]


def _elements(pdf: Pdf) -> list[_Found]:
    root = pdf.Root.get("/StructTreeRoot")
    pending = [(kid, None) for kid in _kids(root)] if isinstance(root, Dictionary) else []
    found, seen = [], set()
    while pending:
        element, inherited = pending.pop()
        if not _is_element(element) or (element.is_indirect and element.objgen in seen):
            continue
        seen.add(element.objgen)
        page = element.get("/Pg", inherited)
        found.append(
            _Found(element, _kids(element), page if isinstance(page, Dictionary) else None, inherited)
        )
        pending.extend((kid, found[-1].page) for kid in found[-1].kids)
    return found


def _same_page(a: Any, b: Any) -> bool:
    return isinstance(a, Dictionary) and isinstance(b, Dictionary) and a.objgen == b.objgen


def kids_in_arrays(pdf: Pdf) -> None:
    for found in _elements(pdf):
        found.element.K = Array(found.kids)


def kids_bare(pdf: Pdf) -> None:
    for found in _elements(pdf):
        if len(found.kids) == 1 and found.kids[0] is not None:
            found.element.K = found.kids[0]


def mcids_as_references(pdf: Pdf) -> None:
    for element, kids, page, _ in _elements(pdf):
        if page is None or not kids:  # An empty element has only its /Pg to say where it is.
            continue
        kids = [Dictionary(Type=Name.MCR, MCID=kid) if isinstance(kid, int) else kid for kid in kids]
        for kid in kids:
            if isinstance(kid, Dictionary) and "/Pg" not in kid:
                kid.Pg = page
        element.K = Array(kids)
        if "/Pg" in element:
            del element.Pg


def _is_page_mcid(kid: Any) -> bool:
    return _is_reference(kid) and isinstance(kid.get("/MCID"), int) and "/Stm" not in kid


def mcids_as_numbers(pdf: Pdf) -> None:
    for element, kids, page, _ in _elements(pdf):
        if page is None and all(_is_reference(kid) and "/Pg" in kid for kid in kids) and kids:
            page = element.Pg = kids[0].Pg
        if kids:
            element.K = Array(
                [
                    kid.MCID if _is_page_mcid(kid) and _same_page(kid.get("/Pg", page), page) else kid
                    for kid in kids
                ]
            )


def pages_inherited(pdf: Pdf) -> None:
    for found in _elements(pdf):
        if "/Pg" in found.element and _same_page(found.page, found.inherited):
            del found.element.Pg


def _instructions(page: pikepdf.Page) -> list[Any] | None:
    """None if the content is too damaged to be written back as it is."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            return list(pikepdf.parse_content_stream(page))
        except (pikepdf.PdfError, UserWarning, TypeError):
            return None


def _claims(pdf: Pdf) -> Iterator[tuple[ObjectId, int, _Found, int]]:
    """Each claim on an MCID of a page's own stream: the page, the MCID, the element and which kid."""
    for found in _elements(pdf):
        for index, kid in enumerate(found.kids):
            if isinstance(kid, int) and found.page is not None:
                yield found.page.objgen, kid, found, index
            elif _is_page_mcid(kid) and isinstance(page := kid.get("/Pg", found.page), Dictionary):
                yield page.objgen, kid.MCID, found, index


def _marks(instructions: list[Any]) -> list[Any]:
    """The property lists that are written in the content and hold an MCID."""
    lists = (each.operands[-1] for each in instructions if str(each.operator) == "BDC" and each.operands)
    return [each for each in lists if isinstance(each, Dictionary) and isinstance(each.get("/MCID"), int)]


def _parent_arrays(pdf: Pdf) -> dict[ObjectId, Any]:
    """The ParentTree's array for each page that has one to itself."""
    tree = pdf.Root.get("/StructTreeRoot", Dictionary()).get("/ParentTree")
    entries: dict[Any, Any] = {}
    pending, seen = [tree], set()
    while pending:
        node = pending.pop()
        if isinstance(node, Dictionary) and not (node.is_indirect and node.objgen in seen):
            seen.add(node.objgen)
            numbers = list(node.get("/Nums", Array()).as_list())
            entries.update(zip(numbers[::2], numbers[1::2], strict=False))
            pending.extend(node.get("/Kids", Array()).as_list())
    keys = {page.obj.objgen: page.obj.get("/StructParents") for page in pdf.pages}
    uses = Counter(keys.values())
    return {
        page: entries[key]
        for page, key in keys.items()
        if uses[key] == 1 and isinstance(entries.get(key), Array)
    }


def mcids_renumbered(pdf: Pdf) -> None:
    claims = defaultdict(list)
    for page_id, mcid, found, index in _claims(pdf):
        claims[page_id].append((mcid, found, index))
    arrays = _parent_arrays(pdf)
    for page in pdf.pages:
        parents = arrays.get(page.obj.objgen)
        instructions = None if parents is None else _instructions(page)
        if parents is None or instructions is None:
            continue
        marks = _marks(instructions)
        numbers = sorted({mark.MCID for mark in marks if 0 <= mark.MCID < len(parents)})
        new = dict(zip(numbers, reversed(numbers), strict=True))
        for mark in marks:
            mark.MCID = new.get(mark.MCID, mark.MCID)
        page.Contents = pdf.make_stream(pikepdf.unparse_content_stream(instructions))
        before = list(parents.as_list())
        for old, number in new.items():
            parents[number] = before[old]
        for mcid, found, index in claims[page.obj.objgen]:
            _renumber(found, index, new.get(mcid, mcid))


def _renumber(found: _Found, index: int, mcid: int) -> None:
    if not isinstance(found.kids[index], int):
        found.kids[index].MCID = mcid
    elif isinstance(found.element.K, Array):
        found.element.K[index] = mcid
    else:
        found.element.K = mcid


def streams_cut(pdf: Pdf) -> None:
    for page in pdf.pages:
        instructions = _instructions(page)
        if instructions:
            step = len(instructions) // _STREAM_PARTS + 1
            parts = (instructions[start : start + step] for start in range(0, len(instructions), step))
            page.Contents = Array([pdf.make_stream(pikepdf.unparse_content_stream(part)) for part in parts])


def streams_joined(pdf: Pdf) -> None:
    for page in pdf.pages:
        page.contents_coalesce()
