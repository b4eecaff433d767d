"""Small files that ask for endless work."""

import zlib

from support.pdfs import PdfBuilder, element, marked, show


def deflated(size, byte=b" "):
    """Flate data for `size` MiB, made of one block repeated."""
    packer = zlib.compressobj(9)
    first = packer.compress(byte * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + first[2:] * (size - 1)


def lzw_pack(codes):
    """LZW codes as bytes, with the code widths that EarlyChange 1 gives."""
    bits, size = [], 257
    for code in codes:
        bits.append(f"{code:0{min((size + 1).bit_length(), 12)}b}")
        size = 257 if code == 256 else size + 1
    text = "".join(bits)
    text += "0" * (-len(text) % 8)
    return int(text, 2).to_bytes(len(text) // 8)


def lzw_spaces(size):
    """About `size` MiB."""
    # The table is cleared before it is full, or qpdf would refuse the data. Eight rounds end on a whole byte.
    rounds = lzw_pack([32, *range(258, 4093), 256] * 8)
    return lzw_pack([256] * 8) + rounds * (size // 56 + 1) + lzw_pack([257])


BOMBS = {
    "Flate": lambda size: (deflated(size), "/FlateDecode"),
    "Flate twice": lambda size: (zlib.compress(deflated(size)), "[/FlateDecode /FlateDecode]"),
    "LZW": lambda size: (lzw_spaces(size), "/LZWDecode"),
    "RunLength": lambda size: (
        deflated(size // 64 + 1, b"\x81") + b"\3\0",
        "[/FlateDecode /RunLengthDecode]",
    ),
    "ASCII85": lambda size: (deflated(size // 4, b"z") + b"\3\0", "[/FlateDecode /ASCII85Decode]"),
}


def inflation_bomb(kind, size, pages=1):
    pdf = PdfBuilder()
    data, filters = BOMBS[kind](size)
    bomb = pdf.stream(data, f"/Filter {filters}")
    for _ in range(pages):
        pdf.page(contents=f"[{pdf.stream(marked(0, show('Seen')))} {bomb}]")
    return pdf.build(element("P", 0))


def object_stream_bomb(kind, size):
    """A cross-reference stream that is a bomb."""
    data, filters = BOMBS[kind](size)
    head = f"%PDF-1.7\n1 0 obj\n<</Type /XRef /W [1 2 1] /Size 9 /Root 2 0 R /Filter {filters} /Length {len(data)}>>"
    return head.encode() + b"\nstream\n" + data + b"\nendstream\nendobj\nstartxref\n9\n%%EOF\n"


def lzw_object_stream(size, filters):
    """The catalog is in an LZW stream, followed by `size` MiB of spaces. Object 5 is the filter's name."""
    packed = lzw_pack([*b"1 0 <</Type/Catalog/Pages 2 0 R/Lang(nb)>>".ljust(47), 256])
    packed += lzw_spaces(size) if size else lzw_pack([257])
    head = f"<</Type /ObjStm /N 1 /First 4 /Filter {filters} /Length {len(packed)}>>stream\n"
    sources = {
        2: b"<</Type /Pages /Count 1 /Kids [3 0 R]>>",
        3: b"<</Type /Page /Parent 2 0 R /MediaBox [0 0 9 9]>>",
        4: head.encode() + packed + b"\nendstream",
        5: b"/LZWDecode",
    }
    data, rows = b"%PDF-1.7\n", bytes(6) + b"\2\0\0\0\4\0"
    for number, source in sources.items():
        rows += b"\1" + len(data).to_bytes(4) + b"\0"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, source)
    table = (
        b"6 0 obj\n<</Type /XRef /W [1 4 1] /Size 6 /Root 1 0 R /Length 36>>stream\n%s\nendstream\nendobj\n"
    )
    return data + table % rows + b"startxref\n%d\n%%%%EOF\n" % len(data)


def nested_forms(depth, fan, leaf=None, pages=1):
    pdf = PdfBuilder()
    form = pdf.form(leaf or show("Leaf"))
    for _ in range(depth - 1):
        form = pdf.form("/X Do " * fan, f"/Resources <</XObject <</X {form}>>>>")
    for _ in range(pages):
        pdf.page(marked(0, "/X Do"), resources=f"/XObject <</X {form}>>")
    return pdf.build(element("P", 0))


def deep_tree(depth):
    pdf = PdfBuilder()
    kid = f"<</Type /MCR /Pg {pdf.page(marked(0, show('Deep')))} /MCID 0>>"
    for _ in range(depth):
        kid = pdf.add(f"<</S /Div /K {kid}>>")
    return pdf.build(kid, parent_tree=False)


def endless_cmap():
    """Four billion codes in the codespace, the CIDs, the widths and ToUnicode. It shows "AB"."""
    pdf = PdfBuilder()
    span = "<00000000> <ffffffff>"
    space = f"1 begincodespacerange {span} endcodespacerange"
    encoding = pdf.stream(f"{space} 1 begincidrange {span} 0 endcidrange")
    to_unicode = pdf.stream(f"{space} 1 beginbfrange {span} <0000> endbfrange")
    face = "<</Subtype /CIDFontType2 /W [0 4294967295 500]>>"
    font = pdf.add(
        f"<</Subtype /Type0 /Encoding {encoding} /ToUnicode {to_unicode} /DescendantFonts [{face}]>>"
    )
    pdf.page(marked(0, "BT /C 10 Tf 72 700 Td <0000004100000042> Tj ET"), fonts=f"/C {font}")
    return pdf.build(element("P", 0))


def crowded_page(count):
    pdf = PdfBuilder()
    pdf.page("".join(marked(n, show(f"w{n}", 5 * (n % 100), n // 100 * 0.7, 0.5)) for n in range(count)))
    return pdf.build(element("Document", *(element("P", n) for n in range(count))))
