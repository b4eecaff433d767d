"""The CMaps that a PDF may name without embedding. Adobe's tables come from PyMuPDF, on first use."""

from functools import lru_cache
from typing import Any

from tagcorpus.engine.readers.pdf.fonts.cmaps import CMap, IdentityCMap, character

_ONE_BYTE = "00-80 "
# By a part of the name: the codespace, and the codec that reads a code.
_FAMILIES = (
    ("UCS2", "0000-ffff", "utf-16-be"),
    ("UTF16", "0000-d7ff e000-ffff d800dc00-dbffdfff", "utf-16-be"),
    ("UTF32", "00000000-0010ffff", "utf-32-be"),
    ("UTF8", "00-7f c080-dfbf e08080-efbfbf f0808080-f7bfbfbf", "utf-8"),
    ("RKSJ", _ONE_BYTE + "a0-df fd-ff 8140-9ffc e040-fcfc", "cp932"),
    ("GBK2K", "00-7f 81308130-fe39fe39 8140-fefe", "gb18030"),
    ("GBK", _ONE_BYTE + "8140-fefe", "gbk"),
    ("GB", _ONE_BYTE + "a1a1-fefe", "gbk"),
    ("HK", _ONE_BYTE + "8740-fefe", "big5hkscs"),
    ("B5", _ONE_BYTE + "a140-fefe", "cp950"),
    ("CNS-EUC", _ONE_BYTE + "8ea1a1a1-8ea2fefe a1a1-fefe", None),
    ("KSC", _ONE_BYTE + "8141-fefe", "cp949"),
    ("EUC", _ONE_BYTE + "8ea0-8edf a1a1-fefe", "euc_jp"),
)
_COLLECTIONS = ("Japan1", "GB1", "CNS1", "Korea1")


class PredefinedCMap(CMap):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        family = next((family for family in _FAMILIES if family[0] in name), None)
        spaces = family[1] if family else "0000-ffff"
        self._codec = family[2] if family else None
        self.codespaces = [
            (bytes.fromhex(s.split("-")[0]), bytes.fromhex(s.split("-")[1])) for s in spaces.split()
        ]
        self.known = family is not None or _table(name) is not None

    def cid(self, code: int) -> int | None:
        return _look_up(self.name, code)

    def text(self, code: int) -> str | None:
        if self.name.startswith("Adobe-"):
            point = _look_up(self.name, code)
            return None if point is None else character(point)
        if self._codec is None:
            return None
        shortest = min(len(low) for low, _ in self.codespaces)
        try:
            return code.to_bytes(max(shortest, (code.bit_length() + 7) // 8)).decode(self._codec)
        except UnicodeDecodeError:
            return None


def predefined_cmap(name: str) -> CMap | None:
    cmap: CMap
    if name.startswith("Identity"):
        cmap = IdentityCMap()
        cmap.codespaces = [(b"\0\0", b"\xff\xff")]
    else:
        cmap = PredefinedCMap(name)
        if not cmap.known:
            return None
    cmap.vertical = name == "V" or name.endswith("-V")
    return cmap


def collection_text(ordering: str, cid: int) -> str | None:
    """The character of a CID in one of Adobe's collections."""
    point = _look_up(f"Adobe-{ordering}-UCS2", cid) if ordering in _COLLECTIONS and cid else None
    return None if point is None else character(point)


@lru_cache(maxsize=64)
def _table(name: str) -> Any:
    if not (name.isascii() and name.replace("-", "").isalnum()):
        return None
    from pymupdf import mupdf

    try:
        return mupdf.pdf_load_system_cmap(name)
    except mupdf.FzErrorBase:
        return None


def _look_up(name: str, code: int) -> int | None:
    table = _table(name)
    if table is None or code >= 2**32:
        return None
    found: int = table.pdf_lookup_cmap(code)
    return found if found >= 0 else None
