"""Taking a PDF's password off for a moment, and putting it on what is made from that copy."""

import io

import pikepdf

from tagcorpus.corpus_tools.pdf.writer.objects import needs_password, save
from tagcorpus.engine.limits import Limits
from tagcorpus.engine.readers.pdf.opening import guarded, open_pdf


def decrypted(data: bytes, name: str, password: str | None, limits: Limits) -> bytes:
    """The same bytes every time, so that a tagger's recorded calls still match."""
    with open_pdf(data, name, password=password, limits=limits) as pdf, guarded(name, limits):
        return save(pdf, decrypt=True) if needs_password(pdf) else data


def encrypted(data: bytes, name: str, password: str, limits: Limits) -> bytes:
    with open_pdf(data, name, password=password, limits=limits) as pdf, guarded(name, limits):
        buffer, encryption = io.BytesIO(), pikepdf.Encryption(user=password, owner=password)
        pdf.save(buffer, encryption=encryption, compress_streams=False, fix_metadata_version=False)
    return buffer.getvalue()
