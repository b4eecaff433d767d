"""The most that a call can cost, and what its reply says that it did."""

import base64
import io
import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tagcorpus.corpus_tools.recording.calls import Blob, Call, Refusal, canonical_json, leaves
from tagcorpus.corpus_tools.recording.misses import TOKEN_LIMIT_FIELDS, plain_name
from tagcorpus.corpus_tools.recording.prices import Price, Prices, Units

# A token is never less than a byte. The rest are ceilings on what the services add or count.
HIDDEN_PROMPT_TOKENS = 1000
IMAGE_TOKENS = 5000
PDF_PAGE_TOKENS = 10_000
TEXTRACT_MAX_PAGES = 3000
_SERVER_TOOLS = ("web_search", "web_fetch", "code_execution", "tool_search", "advisor")
_PREMIUM_SETTINGS = {"priority", "optimized", "fast"}
_PREMIUM_FIELDS = {
    "speed",
    "servicetier",
    "performanceconfig",
    "xamznbedrockservicetier",
    "xamznbedrockperformanceconfiglatency",
}
_USAGE_FIELDS = {
    "inputtokens": "input_tokens",
    "inputtokencount": "input_tokens",
    "prompttokens": "input_tokens",
    "outputtokens": "output_tokens",
    "outputtokencount": "output_tokens",
    "completiontokens": "output_tokens",
    "cachereadinputtokens": "cache_read_tokens",
    "cachereadinputtokencount": "cache_read_tokens",
    "cachewriteinputtokens": "cache_write_tokens",
    "cachewriteinputtokencount": "cache_write_tokens",
    "cachecreationinputtokens": "cache_write_tokens",
}
_TEXTRACT_FEATURES = {"Text": "text", "Expense": "expense", "ID": "identity", "Lending": "lending"}
_PDF_LOCK = threading.Lock()


class Charge(NamedTuple):
    model: str
    units: Units
    cost: float
    estimate: bool = False


def model_price(call: Call, prices: Prices) -> Price:
    price = prices.require(call.model)
    for path, value in leaves(call.request):
        names = [plain_name(step) for step in path if isinstance(step, str)]
        if not names or not isinstance(value, str):
            continue
        on_server = names[0] == "mcpservers" or (
            names == ["tools", "type"] and value.startswith(_SERVER_TOOLS)
        )
        if on_server and not price.call:
            raise Refusal(
                f"{call.title} was not sent: a tool that the service runs has no worst-case cost; "
                f'set call under [recording.prices."{call.model}"]'
            )
        if price.configured:
            continue
        if value in _PREMIUM_SETTINGS and _PREMIUM_FIELDS.intersection(names[:2]):
            raise Refusal(
                f"{call.model} has no known price at the {value} tier, so it was not called; "
                f'set input and output under [recording.prices."{call.model}"]'
            )
        if names == ["inferencegeo"] and value != "global":
            price = replace(price, factor=1.1)
        if "context-1m" in value and "anthropicbeta" in names:
            price = replace(price, max_input_tokens=1_000_000)
    return price


def worst_case(call: Call, price: Price) -> Charge:
    if not price.by_token:
        return Charge(call.model, {"calls": 1}, price.call, estimate=True)
    tokens = HIDDEN_PROMPT_TOKENS + len(canonical_json(call.request))
    tokens += sum(_blob_tokens(blob) or price.max_input_tokens for blob in call.blobs)
    limits, answers, kind = [], 1, "input_tokens"
    for path, value in leaves(call.request):
        names = [plain_name(step) for step in path]
        if names and names[-1] in TOKEN_LIMIT_FIELDS and "messages" not in names and _is_count(value):
            limits.append(value)
        elif names == ["n"] and _is_count(value):
            answers = value
        elif "cachepoint" in names or "cachecontrol" in names:
            kind = "cache_write_1h_tokens" if value == "1h" or "1h" in kind else "cache_write_tokens"
        elif names[-2:] == ["s3location", "uri"] or (
            names[-2:] == ["source", "type"] and value in ("url", "file")
        ):
            tokens += IMAGE_TOKENS if "image" in names else price.max_input_tokens
    units = {
        kind: min(tokens, price.max_input_tokens),
        "output_tokens": answers * max(limits, default=price.max_output_tokens),
    }
    return Charge(call.model, units, price.cost(units), estimate=True)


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


def _is_count(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= 0


def reported_units(messages: Iterable[Mapping[str, Any]], headers: Mapping[str, str]) -> Units | None:
    """Token counts from a reply or the events of a stream, where later counts replace earlier ones."""
    prefix = "x-amzn-bedrock-"
    reports: list[Any] = [
        {name.removeprefix(prefix): int(value) for name, value in headers.items() if value.isdecimal()}
    ]
    for message in messages:
        for holder in (message, message.get("message"), message.get("metadata")):
            if isinstance(holder, dict):
                reports += [holder.get("usage"), holder.get("amazon-bedrock-invocationMetrics")]
    units: dict[str, int] = {}
    for report in reports:
        if isinstance(report, dict):
            for name, count in report.items():
                if _is_count(count) and (unit := _USAGE_FIELDS.get(plain_name(name))):
                    units[unit] = count
            if hour := _written_for_an_hour(report):
                units["cache_write_1h_tokens"] = hour
    if "input_tokens" not in units:
        return None
    if "cache_write_1h_tokens" in units:
        units["cache_write_tokens"] = max(
            units.get("cache_write_tokens", 0) - units["cache_write_1h_tokens"], 0
        )
    return {unit: count for unit, count in units.items() if count or not unit.startswith("cache")}


def _written_for_an_hour(report: dict[str, Any]) -> int:
    creation, details = report.get("cache_creation"), report.get("cacheDetails")
    counts = [creation.get("ephemeral_1h_input_tokens")] if isinstance(creation, dict) else []
    if isinstance(details, list):
        counts += [d.get("inputTokens") for d in details if isinstance(d, dict) and d.get("ttl") == "1h"]
    return sum(count for count in counts if isinstance(count, int))


def token_charge(worst: Charge, price: Price, units: Units | None, model: str) -> Charge:
    """What a finished call cost. One that does not say is put down at its worst case."""
    if units is not None:
        return Charge(model, units, price.cost(units))
    return worst._replace(estimate=price.by_token)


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


def reported_pages(reply: Any) -> int | None:
    metadata = reply.get("DocumentMetadata") if isinstance(reply, dict) else None
    pages = metadata.get("Pages") if isinstance(metadata, dict) else None
    return pages if _is_count(pages) else None
