"""The most that a call can cost, and the refusal of one whose cost has no known bound."""

import base64
import io
import threading
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tagcorpus.corpus_tools.recording.calls import Blob, Call, Refusal, canonical_json, leaves
from tagcorpus.corpus_tools.recording.charges import Charge, is_count
from tagcorpus.corpus_tools.recording.misses import TOKEN_LIMIT_FIELDS, plain_name
from tagcorpus.corpus_tools.recording.prices import Price, Prices, with_geography

# A token is never less than a byte. The rest are ceilings on what the services add or count.
HIDDEN_PROMPT_TOKENS = 1000
IMAGE_TOKENS = 5000
PDF_PAGE_TOKENS = 10_000
TEXTRACT_MAX_PAGES = 3000
_CLIENT_TOOLS = ("custom", "function", "bash", "text_editor", "computer", "browser", "memory", "wait")
"""The types of tool that the caller runs. Any other is run, and charged for, by the service."""
_CHARGED_APART = {
    "mcpservers": "a tool that the service runs",
    "guardrailconfig": "a guardrail",
    "xamznbedrockguardrailidentifier": "a guardrail",
}
_HELD_BY_THE_SERVICE = (["thread", "previousmessageid"], ["resumption", "token"], ["promptvariables"])
_PREMIUM_SETTINGS = {"priority", "optimized", "fast"}
_PREMIUM_FIELDS = {
    "speed",
    "servicetier",
    "performanceconfig",
    "xamznbedrockservicetier",
    "xamznbedrockperformanceconfiglatency",
}
_TEXTRACT_FEATURES = {"Text": "text", "Expense": "expense", "ID": "identity", "Lending": "lending"}
_PDF_LOCK = threading.Lock()


def model_price(call: Call, prices: Prices, region: str = "") -> Price:
    """The price of the model with the request's settings. Refuses what that price would not cover."""
    price = prices.require(call.model, region)
    for path, value in leaves(call.request):
        names = [plain_name(step) for step in path if isinstance(step, str)]
        if not names or not isinstance(value, str):
            continue
        if (extra := _charged_apart(names, value)) and not price.call:
            raise Refusal(
                f"{call.title} was not sent: {extra} has no worst-case cost; "
                f'set call under [recording.prices."{call.model}"]'
            )
        if price.configured:
            continue
        if value in _PREMIUM_SETTINGS and _PREMIUM_FIELDS.intersection(names[:2]):
            raise Refusal(
                f"{call.model} has no known price at the {value} tier, so it was not called; "
                f'set input and output under [recording.prices."{call.model}"]'
            )
        if names == ["inferencegeo"]:
            price = with_geography(price, value)
        if "context-1m" in value and "anthropicbeta" in names:
            price = replace(price, max_input_tokens=1_000_000)
    return price


def _charged_apart(names: list[str], value: str) -> str | None:
    if names[:3] == ["toolconfig", "tools", "systemtool"] or (
        names[-2:] == ["tools", "type"] and len(names) <= 3 and not value.startswith(_CLIENT_TOOLS)
    ):
        return "a tool that the service runs"
    return (
        "a fallback model that the service chooses"
        if names == ["fallbacks"]
        else _CHARGED_APART.get(names[0])
    )


def worst_case(call: Call, price: Price, prices: Prices, region: str = "") -> Charge:
    """The cost if the model, and then each of the request's fallbacks, uses all that it may."""
    if not price.by_token:
        return Charge(call.model, {"calls": 1}, price.call, estimate=True)
    listed = call.request.get("fallbacks")
    fallbacks = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    # Unless the request says otherwise, a workspace may keep inference to one country.
    geography = None if call.service == "bedrock" else call.request.get("inference_geo") or "workspace"
    units: Counter[str] = Counter()
    cost = 0.0
    for each in (price, *(prices.require(str(each.get("model")), region) for each in fallbacks)):
        most = _most_units(call, each)
        units.update(most)
        cost += with_geography(each, geography).cost(most)
    return Charge(call.model, dict(units), round(cost, 10), estimate=True)


def _most_units(call: Call, price: Price) -> dict[str, int]:
    tokens = HIDDEN_PROMPT_TOKENS + len(canonical_json(call.request))
    tokens += sum(_blob_tokens(blob) or price.max_input_tokens for blob in call.blobs)
    limits, answers, passes, kind = [], 1, 1, "input_tokens"
    for path, value in leaves(call.request):
        names = [plain_name(step) for step in path]
        if names and names[-1] in TOKEN_LIMIT_FIELDS and "messages" not in names and is_count(value):
            limits.append(value)
        elif names == ["n"] and is_count(value):
            answers = value
        elif "cachepoint" in names or "cachecontrol" in names:
            kind = "cache_write_1h_tokens" if value == "1h" or "1h" in kind else "cache_write_tokens"
        elif "contextmanagement" in names and names[-1] == "type" and str(value).startswith("compact"):
            passes = 2
        elif value and any(names[: len(field)] == field for field in _HELD_BY_THE_SERVICE):
            tokens = price.max_input_tokens
        elif names[-2:] == ["s3location", "uri"] or (
            names[-2:] == ["source", "type"] and value in ("url", "file")
        ):
            tokens += IMAGE_TOKENS if "image" in names else price.max_input_tokens
    return {
        kind: passes * min(tokens, price.max_input_tokens),
        "output_tokens": passes * answers * max(limits, default=price.max_output_tokens),
    }


def _blob_tokens(blob: Blob) -> int | None:
    if blob.kind == "image":
        return IMAGE_TOKENS
    pages = count_pages(decoded(blob)) if blob.kind == "pdf" else None
    return pages * PDF_PAGE_TOKENS if pages else None


def decoded(blob: Blob) -> bytes:
    try:
        return base64.b64decode(blob.base64)
    except ValueError:
        return b""


def count_pages(data: bytes) -> int | None:
    """The pages of a PDF or a TIFF, or 1 for anything else; None if it cannot be read."""
    if data[:4] in (b"II*\0", b"MM\0*"):
        return _tiff_pages(data)
    if b"%PDF-" not in data[:1024]:
        return 1
    import pikepdf

    try:
        with _PDF_LOCK, pikepdf.open(io.BytesIO(data)) as pdf:
            return len(pdf.pages)
    except (pikepdf.PdfError, pikepdf.PasswordError):
        return None


def _tiff_pages(data: bytes) -> int:
    def number(start: int, size: int) -> int:
        return int.from_bytes(data[start : start + size], "little" if data[:1] == b"I" else "big")

    pages, directory = 0, number(4, 4)
    while directory and pages < TEXTRACT_MAX_PAGES:
        pages, directory = pages + 1, number(directory + 2 + 12 * number(directory, 2), 4)
    return max(pages, 1)


def textract_charge(operation: str, request: Mapping[str, Any], pages: int, prices: Prices) -> Charge:
    listed = request.get("FeatureTypes")
    features = {str(feature).lower() for feature in listed} if isinstance(listed, list) else set()
    features |= {
        feature for word, feature in _TEXTRACT_FEATURES.items() if word in operation.replace("_", "")
    }
    if request.get("AdaptersConfig"):
        features = (features - {"queries"}) | {"adapters"}
    cost = round(pages * prices.textract_page(features), 10)
    return Charge(f"textract:{'+'.join(sorted(features))}", {"pages": pages}, cost)
