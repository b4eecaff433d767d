"""Opening a PDF's bytes with the password that a user typed."""

from contextlib import suppress
from io import BytesIO

import pikepdf


def unlocked(data: bytes, password: str | None, *, suppress_warnings: bool = True) -> pikepdf.Pdf:
    """The password is used only if it is needed, or pikepdf would print a warning.

    AES-256 takes it in UTF-8, and the older ciphers in PDFDocEncoding, which qpdf leaves to its caller.
    """
    attempts = [b""]
    for encoding in ("utf-8", "pdfdoc") if password else ():
        with suppress(UnicodeEncodeError):
            attempts.append((password or "").encode(encoding))
    *earlier, last = dict.fromkeys(attempts)
    for attempt in earlier:
        with suppress(pikepdf.PasswordError):
            return pikepdf.open(BytesIO(data), password=attempt, suppress_warnings=suppress_warnings)
    return pikepdf.open(BytesIO(data), password=last, suppress_warnings=suppress_warnings)
