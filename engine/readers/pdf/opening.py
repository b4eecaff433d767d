"""Opening a PDF, with one clear sentence for each way in which that fails."""

from io import BytesIO

import pikepdf

from tagcorpus.engine.errors import InputError, LimitError, PasswordError
from tagcorpus.engine.limits import DEFAULT_LIMITS, Limits


def open_pdf(
    data: bytes, name: str, *, password: str | None = None, limits: Limits = DEFAULT_LIMITS
) -> pikepdf.Pdf:
    if not data:
        raise InputError(f"{name}: is empty")
    if len(data) > limits.file_bytes:
        raise LimitError(f"{name}: is larger than the limit of {limits.file_bytes:,} bytes")
    try:
        pdf = pikepdf.open(BytesIO(data), password=password or "")
    except pikepdf.PasswordError:
        fault = "the password is wrong" if password else "is password-protected, and no password was given"
        raise PasswordError(f"{name}: {fault}") from None
    except pikepdf.PdfError as error:
        raise InputError(f"{name}: is truncated or damaged") from error
    if len(pdf.pages) > limits.pages:
        raise LimitError(f"{name}: has more than the limit of {limits.pages:,} pages")
    return pdf
